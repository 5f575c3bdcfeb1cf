/* The header and the five sections of a PSD. */
#include "formats/psd/document.h"

#define FARTHEST (1 << 20) /* pixels from the canvas; a PSB reaches 300,000 */
#define GREY_MODE 1
#define RGB_MODE 3
#define MOST_CHANNELS 56
#define PROFILE_RESOURCE 1039
#define VERSION_RESOURCE 1057

bool tb_is_psd(tb_span bytes) {
    return tb_starts_with(bytes, "8BPS");
}

psd_box tb_psd_read_box(tb_reader *reader) {
    int edges[4];
    for (size_t i = 0; i < TB_COUNT(edges); i++) {
        edges[i] = tb_clamp_int((int)tb_read_int(reader, 4), -FARTHEST, FARTHEST);
    }
    return (psd_box){edges[1], edges[0], edges[3], edges[2]};
}

bool tb_psd_key_in(const char *key, const char *keys) {
    for (size_t at = 0, end = strlen(keys); at < end; at += 5) {
        if (memcmp(key, keys + at, 4) == 0) {
            return true;
        }
    }
    return false;
}

bool tb_psd_next_block(tb_reader *reader, const psd_file *file, psd_block *block) {
    const size_t least_size = 12;
    /* Writers disagree on whether a length counts its padding. */
    while (tb_reader_left(reader) > 0 && reader->bytes.data[reader->at] == 0) {
        reader->at++;
    }
    if (tb_reader_left(reader) < least_size) {
        return false;
    }
    bool wide = tb_starts_with(tb_read_span(reader, 4), "8B64");
    memcpy(block->key, tb_read_span(reader, 4).data, 4);
    block->key[4] = 0;
    wide |= tb_psd_key_in(block->key, "LMsk,Lr16,Lr32,Layr,Mt16,Mt32,Mtrn,Alph,FMsk,lnk2,lnk3,lnkE,"
                                      "FEid,FXid,FELS,PxSD,pths,extd,extn,cinf,artd");
    block->data = psd_read_section(reader, wide ? file->length_size : 4);
    return !reader->overrun;
}

static tb_status refuse_mode(uint64_t mode, tb_log *log) {
    static const char *const names[] = {
        "Bitmap", [2] = "Indexed Color", [4] = "CMYK", [7] = "Multichannel", "Duotone", "Lab"};
    if (mode >= TB_COUNT(names) || !names[mode]) {
        return psd_damaged(log, "its header");
    }
    return tb_fail(log, TB_UNSUPPORTED,
                   "the PSD is in %s mode; choose Image > Mode > RGB or Grayscale and save it",
                   names[mode]);
}

static tb_status read_header(tb_reader *reader, psd_file *file, size_t *channels, tb_log *log) {
    const size_t reserved = 6;
    bool known = tb_is_psd(tb_read_span(reader, 4));
    uint64_t version = tb_read_uint(reader, 2);
    tb_read_span(reader, reserved);
    *channels = tb_read_uint(reader, 2);
    int64_t height = (int64_t)tb_read_uint(reader, 4);
    int64_t width = (int64_t)tb_read_uint(reader, 4);
    uint64_t bits = tb_read_uint(reader, 2);
    uint64_t mode = tb_read_uint(reader, 2);
    if (!known || reader->overrun || version < 1 || version > 2) {
        return psd_damaged(log, "its header");
    }
    if (mode != GREY_MODE && mode != RGB_MODE) {
        return refuse_mode(mode, log);
    }
    file->length_size = 4 * version;
    file->colors = mode == RGB_MODE ? 3 : 1;
    if ((bits != 8 && bits != 16 && bits != 32) || *channels < (size_t)file->colors ||
        *channels > MOST_CHANNELS) {
        return psd_damaged(log, "its header");
    }
    file->depth = bits == 8 ? TB_U8 : bits == 16 ? TB_U16 : TB_FLOAT;
    TB_TRY(tb_image_check_size(width, height, file->colors, file->depth, log));
    file->width = (int)width;
    file->height = (int)height;
    return TB_OK;
}

static void read_resources(tb_span bytes, psd_file *file) {
    tb_reader reader = psd_reader(bytes);
    while (tb_reader_left(&reader) > 0) {
        tb_read_span(&reader, 4);
        uint64_t id = tb_read_uint(&reader, 2);
        tb_read_span(&reader, tb_read_uint(&reader, 1) | 1); /* a name, padded to an even size */
        tb_span data = psd_read_section(&reader, 4);
        tb_read_span(&reader, data.size & 1);
        if (id == PROFILE_RESOURCE) {
            file->transfer = TB_SRGB;
        } else if (id == VERSION_RESOURCE && data.size > 4) {
            file->merged_is_real = data.data[4] != 0;
        }
    }
}

/* Documents of 16 and 32 bits keep their layers in a block after the empty usual place. */
static bool find_layers(tb_span bytes, psd_file *file) {
    if (bytes.size < file->length_size) {
        return true;
    }
    tb_reader reader = psd_reader(bytes);
    file->layer_info = psd_read_section(&reader, file->length_size);
    bool whole = !reader.overrun;
    psd_read_section(&reader, 4); /* the global mask's overlay colour */
    psd_block block;
    while (tb_psd_next_block(&reader, file, &block)) {
        if (tb_psd_key_in(block.key, "Lr16,Lr32,Layr")) {
            file->layer_info = block.data;
        }
        file->matted |= tb_psd_key_in(block.key, "Mtrn,Mt16,Mt32");
    }
    tb_reader count = psd_reader(file->layer_info);
    file->matted |= tb_read_int(&count, 2) < 0;
    return whole;
}

tb_status tb_psd_read_sections(tb_span bytes, psd_file *file, tb_log *log) {
    *file = (psd_file){.merged_is_real = true};
    tb_reader reader = psd_reader(bytes);
    size_t channels = 0;
    TB_TRY(read_header(&reader, file, &channels, log));
    psd_read_section(&reader, 4); /* a palette */
    read_resources(psd_read_section(&reader, 4), file);
    if (file->depth == TB_FLOAT) {
        file->transfer = TB_LINEAR;
    }
    if (!find_layers(psd_read_section(&reader, file->length_size), file) || reader.overrun) {
        return psd_damaged(log, "its layers");
    }
    psd_box canvas = {0, 0, file->width, file->height};
    if (!tb_psd_locate_planes(tb_read_span(&reader, tb_reader_left(&reader)), file, canvas,
                              channels, file->merged, (size_t)file->colors + 1)) {
        return psd_damaged(log, "its merged picture");
    }
    file->merged[PSD_ALPHA] = file->merged[file->colors];
    return TB_OK;
}
