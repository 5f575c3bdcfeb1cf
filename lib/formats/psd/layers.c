/* The list of layers, and the tree that its dividers make. */
#include "formats/psd/document.h"

#define LEAST_RECORD_SIZE 34

static psd_box join(psd_box a, psd_box b) {
    if (psd_box_is_empty(a) || psd_box_is_empty(b)) {
        return psd_box_is_empty(a) ? b : a;
    }
    return (psd_box){tb_min_int(a.left, b.left), tb_min_int(a.top, b.top),
                     tb_max_int(a.right, b.right), tb_max_int(a.bottom, b.bottom)};
}

/* Colours are numbered from 0, and alpha and the masks from -1 down. */
static int next_channel(tb_reader *channels, const psd_file *file, uint64_t *size) {
    int id = (int)tb_read_int(channels, 2);
    *size = tb_read_uint(channels, file->length_size);
    int place = id < 0 ? PSD_ALPHA - 1 - id : id;
    return id < file->colors && place < PSD_PLANE_COUNT ? place : PSD_NONE;
}

static tb_status read_entry(tb_reader *reader, const psd_file *file, tb_arena *arena,
                            psd_entry *entry, tb_log *log) {
    entry->record.box = tb_psd_read_box(reader);
    entry->channels = tb_read_span(reader, tb_read_uint(reader, 2) * (2 + file->length_size));
    for (tb_reader channels = psd_reader(entry->channels); tb_reader_left(&channels) > 0;) {
        uint64_t size = 0;
        entry->has_second_mask |= next_channel(&channels, file, &size) == PSD_SECOND_MASK;
    }
    return tb_psd_read_properties(reader, file, arena, entry, log);
}

static bool find_pixels(tb_reader *reader, const psd_file *file, psd_entry *entry) {
    psd_record *record = &entry->record;
    for (tb_reader channels = psd_reader(entry->channels); tb_reader_left(&channels) > 0;) {
        uint64_t size = 0;
        int place = next_channel(&channels, file, &size);
        tb_span bytes = tb_read_span(reader, size);
        if (place != PSD_NONE) {
            psd_plane *plane = &record->planes[place];
            psd_box box = place < PSD_MASK ? record->box : plane->box;
            if (!tb_psd_locate_planes(bytes, file, box, 1, plane, 1)) {
                return false;
            }
        }
    }
    bool whole = !reader->overrun;
    for (int c = 0; c < file->colors; c++) {
        whole &= psd_box_is_empty(record->box) || record->planes[c].data.size > 0;
    }
    for (int place = PSD_MASK; place < PSD_PLANE_COUNT; place++) {
        psd_plane *mask = &record->planes[place];
        mask->box = mask->data.size > 0 ? mask->box : (psd_box){0};
    }
    return whole;
}

/* Makes the layers from `first` on that have no group yet the children of `parent`. */
static void adopt(tb_psd *psd, int first, int parent) {
    psd_record *group = psd_record_of(psd, parent);
    group->box = (psd_box){0};
    int *link = &group->first_child;
    for (int i = first; i < psd->layer_count; i++) {
        if (psd->layers[i].parent == TB_PSD_ROOT && i != parent) {
            psd->layers[i].parent = parent;
            group->box = join(group->box, psd->records[i].box);
            psd->layers[i].clipped &= link != &group->first_child; /* nothing is below it */
            *link = i;
            link = &psd->records[i].above;
        }
    }
}

static tb_status build_tree(const psd_entry *entries, size_t count, tb_psd *psd, tb_log *log) {
    psd_box canvas = {0, 0, psd->width, psd->height};
    int starts[TB_MAX_NESTING];
    int depth = 0;
    for (const psd_entry *entry = entries; entry < entries + count; entry++) {
        if (entry->divider) {
            if (depth == TB_MAX_NESTING) {
                return tb_fail(log, TB_UNSUPPORTED, "groups nest over %d deep; ungroup some",
                               TB_MAX_NESTING);
            }
            starts[depth++] = psd->layer_count;
            continue;
        }
        int index = psd->layer_count++;
        psd_record *record = &psd->records[index];
        *record = entry->record;
        record->first_child = record->above = PSD_NONE;
        bool boundless = entry->is_fill && psd_box_is_empty(record->box);
        record->box = boundless ? canvas : psd_box_cut(record->box, canvas);
        psd->layers[index] = entry->layer;
        psd->layers[index].parent = TB_PSD_ROOT;
        if (entry->layer.group) {
            adopt(psd, depth > 0 ? starts[--depth] : index, index);
        }
    }
    *psd_record_of(psd, TB_PSD_ROOT) =
        (psd_record){.opacity = 1, .fill = 1, .first_child = PSD_NONE, .above = PSD_NONE};
    adopt(psd, 0, TB_PSD_ROOT);
    return TB_OK;
}

static tb_status read_entries(tb_reader *reader, const psd_file *file, tb_arena *arena,
                              psd_entry *entries, size_t count, tb_log *log) {
    for (size_t i = 0; i < count; i++) {
        TB_TRY(read_entry(reader, file, arena, &entries[i], log));
    }
    for (size_t i = 0; i < count; i++) {
        if (!find_pixels(reader, file, &entries[i])) {
            return tb_blame(log, psd_damaged(log, "its pixels"), entries[i].layer.name);
        }
    }
    return TB_OK;
}

tb_status tb_psd_open(tb_span bytes, tb_arena *arena, tb_psd *psd, tb_log *log) {
    psd_file file;
    *psd = (tb_psd){0};
    TB_TRY(tb_psd_read_sections(bytes, &file, log));
    tb_reader reader = psd_reader(file.layer_info);
    int64_t signed_count = tb_read_int(&reader, 2);
    size_t count = (size_t)(signed_count < 0 ? -signed_count : signed_count);
    if (count * LEAST_RECORD_SIZE > tb_reader_left(&reader)) {
        return psd_damaged(log, "its layers");
    }
    psd_entry *entries = TB_NEW(arena, psd_entry, count);
    tb_psd_layer *layers = TB_NEW(arena, tb_psd_layer, count);
    psd_record *records = TB_NEW(arena, psd_record, count + 1);
    if (!entries || !layers || !records) {
        return tb_out_of_memory(log);
    }
    *psd = (tb_psd){file.width, file.height, file.colors, file.depth, 0, layers, records + 1};
    TB_TRY(read_entries(&reader, &file, arena, entries, count, log));
    return build_tree(entries, count, psd, log);
}
