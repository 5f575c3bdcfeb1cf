/* A layer's name, blending, masks and tagged blocks. */
#include "base/text.h"
#include "formats/psd/document.h"

enum { LAYER_HIDDEN = 2 };
enum { MASK_OFF = 2, MASK_FROM_PATH = 8, MASK_HAS_SETTINGS = 16 };
enum { PATH_OFF = 4 };
enum { GROUP_OPEN = 1, GROUP_CLOSED, GROUP_DIVIDER };

/* What the blocks say that can only be judged once all are read. */
typedef struct findings {
    bool has_path;
    psd_mask painted;
    psd_mask with_path; /* the vector mask as pixels */
    char blend[5];
} findings;

static float read_share(tb_reader *reader) {
    return (float)tb_read_uint(reader, 1) / UINT8_MAX;
}

static psd_mask mask_from(int place, uint64_t flags, uint64_t outside, const tb_reader *reader) {
    return (psd_mask){place, !(flags & MASK_OFF) && !reader->overrun, outside ? 1 : 0, 1};
}

/* A layer with both kinds of mask has their product in the first, and the painted one second. */
static void read_masks(tb_span bytes, bool two, psd_record *record, findings *found) {
    tb_reader reader = psd_reader(bytes);
    record->planes[PSD_MASK].box = tb_psd_read_box(&reader);
    uint64_t outside = tb_read_uint(&reader, 1);
    uint64_t flags = tb_read_uint(&reader, 1);
    psd_mask *first = two || (flags & MASK_FROM_PATH) ? &found->with_path : &found->painted;
    *first = mask_from(PSD_MASK, flags, outside, &reader);
    if (two) {
        uint64_t second_flags = tb_read_uint(&reader, 1);
        outside = tb_read_uint(&reader, 1);
        record->planes[PSD_SECOND_MASK].box = tb_psd_read_box(&reader);
        found->painted = mask_from(PSD_SECOND_MASK, second_flags, outside, &reader);
    }
    uint64_t present = flags & MASK_HAS_SETTINGS ? tb_read_uint(&reader, 1) : 0;
    for (int is_path = 0; is_path < 2; is_path++, present >>= 2) {
        psd_mask *mask = is_path ? &found->with_path : &found->painted;
        if (present & 1) {
            mask->density = read_share(&reader);
        }
        if ((present & 2) && tb_read_uint(&reader, sizeof(double)) != 0 && mask->enabled) {
            record->obstacle = "a feathered mask";
        }
    }
}

static bool blends_everywhere(tb_span ranges) {
    for (size_t i = 0; i < ranges.size; i++) {
        if (ranges.data[i] != (i % 4 < 2 ? 0 : UINT8_MAX)) {
            return false;
        }
    }
    return true;
}

/* A reader at the value that follows a descriptor's key and type, or one that is overrun. Our few
 * keys are unique enough to find without walking the descriptor. */
static tb_reader find_value(tb_span bytes, const char *key_and_type) {
    tb_reader reader = psd_reader(bytes);
    while (
        reader.at < bytes.size &&
        !tb_starts_with((tb_span){bytes.data + reader.at, tb_reader_left(&reader)}, key_and_type)) {
        reader.at++;
    }
    tb_read_span(&reader, strlen(key_and_type));
    return reader;
}

static bool has_effects(tb_span bytes) {
    tb_reader master = find_value(bytes, "masterFXSwitchbool");
    return (master.overrun || tb_read_uint(&master, 1)) &&
           !find_value(bytes, "enabbool\x01").overrun;
}

static bool read_double(tb_span bytes, const char *key_and_type, float scale, float *share) {
    tb_reader reader = find_value(bytes, key_and_type);
    uint64_t bits = tb_read_uint(&reader, sizeof bits);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    *share = value > 0 ? (float)fmin(value / scale, 1) : 0;
    return !reader.overrun;
}

/* Grey is stored as a percentage of ink. */
static bool read_color(tb_span bytes, const psd_file *file, float color[3]) {
    if (file->colors == 1) {
        bool found = read_double(bytes, "Gry doub", 100, color);
        color[0] = 1 - color[0];
        return found;
    }
    return read_double(bytes, "Rd  doub", UINT8_MAX, color) &&
           read_double(bytes, "Grn doub", UINT8_MAX, color + 1) &&
           read_double(bytes, "Bl  doub", UINT8_MAX, color + 2);
}

static void read_key(tb_reader *reader, char key[5]) {
    tb_read_span(reader, 4); /* a signature */
    tb_span bytes = tb_read_span(reader, 4);
    if (bytes.size > 0) {
        memcpy(key, bytes.data, bytes.size);
    }
}

static void read_block(const psd_block *block, const psd_file *file, psd_entry *entry,
                       findings *found) {
    tb_psd_layer *layer = &entry->layer;
    psd_record *record = &entry->record;
    tb_reader reader = psd_reader(block->data);
    if (tb_psd_key_in(block->key, "lsct,lsdk")) {
        uint64_t type = tb_read_uint(&reader, 4);
        layer->group = type == GROUP_OPEN || type == GROUP_CLOSED;
        entry->divider = type == GROUP_DIVIDER;
        read_key(&reader, found->blend);
    } else if (tb_psd_key_in(block->key, "iOpa")) {
        record->fill = read_share(&reader);
    } else if (tb_psd_key_in(block->key, "vmsk,vsms")) {
        found->has_path = !(tb_read_uint(&reader, 8) & PATH_OFF);
    } else if (tb_psd_key_in(block->key, "SoCo,GdFl,PtFl,vscg")) {
        entry->is_fill = true;
        record->solid = block->key[0] == 'S' && read_color(block->data, file, record->color);
    } else if (tb_psd_key_in(block->key, "lfx2,lmfx,lfxs") && has_effects(block->data)) {
        record->obstacle = "a layer effect";
    } else if (tb_psd_key_in(block->key, "knko") && tb_read_uint(&reader, 1)) {
        record->blend_obstacle = "a knockout";
    } else if (tb_psd_key_in(block->key, "artb,artd,abdd")) {
        record->blend_obstacle = "an artboard's frame";
    } else if (tb_psd_key_in(block->key, "brst") && block->data.size > 0) {
        record->blend_obstacle = "a channel switched off";
    } else if (tb_psd_key_in(block->key, "levl,curv,brit,blnc,hue ,hue2,selc,mixr,grdm,phfl,expA,"
                                         "vibA,thrs,nvrt,post,blwh,clrL")) {
        layer->adjusts = true;
    }
}

/* Shapes and fills usually come with their pixels, which then include their path. */
static void judge(const findings *found, psd_entry *entry) {
    psd_record *record = &entry->record;
    bool has_pixels = !psd_box_is_empty(record->box);
    bool needs_path = found->has_path && !(entry->is_fill && has_pixels);
    bool faint = found->painted.enabled && found->painted.density * found->with_path.density < 1;
    record->mask = needs_path ? found->with_path : found->painted;
    record->solid &= !has_pixels;
    record->passes_through = entry->layer.group && strcmp(found->blend, "pass") == 0;
    if (!tb_psd_find_blend(found->blend, &record->blend)) {
        record->blend_obstacle = "a rare blend mode";
    }
    if (entry->layer.adjusts) {
        record->obstacle = "an adjustment";
    } else if (needs_path && (!found->with_path.enabled || faint)) {
        record->obstacle = "a vector mask";
    } else if (entry->is_fill && !has_pixels && !record->solid) {
        record->obstacle = "a fill with no pixels";
    }
}

/* The older name is in the writer's code page, which the file does not state. */
static char *read_name(tb_span old, tb_span unicode, tb_arena *arena) {
    tb_reader reader = psd_reader(unicode);
    tb_span units = tb_read_span(&reader, 2 * tb_read_uint(&reader, 4));
    char *name = reader.overrun ? tb_arena_text(arena, old.data, old.size)
                                : tb_utf16_text(arena, units, true);
    for (char *c = name; c && *c; c++) {
        if ((uint8_t)*c < ' ' || (reader.overrun && (uint8_t)*c > '~')) {
            *c = '?';
        }
    }
    return name;
}

tb_status tb_psd_read_properties(tb_reader *reader, const psd_file *file, tb_arena *arena,
                                 psd_entry *entry, tb_log *log) {
    tb_psd_layer *layer = &entry->layer;
    psd_record *record = &entry->record;
    findings found = {0};
    read_key(reader, found.blend);
    record->opacity = read_share(reader);
    record->fill = 1;
    layer->clipped = tb_read_uint(reader, 1) != 0;
    layer->hidden = (tb_read_uint(reader, 1) & LAYER_HIDDEN) != 0;
    tb_read_span(reader, 1);

    tb_reader extra = psd_reader(psd_read_section(reader, 4));
    read_masks(psd_read_section(&extra, 4), entry->has_second_mask, record, &found);
    if (!blends_everywhere(psd_read_section(&extra, 4))) {
        record->blend_obstacle = "Blend If ranges";
    }
    tb_span old_name = psd_read_section(&extra, 1);
    tb_span unicode_name = {0};
    psd_block block;
    while (tb_psd_next_block(&extra, file, &block)) {
        unicode_name = tb_psd_key_in(block.key, "luni") ? block.data : unicode_name;
        read_block(&block, file, entry, &found);
    }
    if (reader->overrun || extra.overrun) {
        return psd_damaged(log, "its layers");
    }
    judge(&found, entry);
    layer->name = read_name(old_name, unicode_name, arena);
    return layer->name ? TB_OK : tb_out_of_memory(log);
}
