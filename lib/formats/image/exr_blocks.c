/* tinyexr leaves unset the lines that no block claims, trusts a tile's place, follows wild lengths
 * where an offset is missing, and reads past the end of a short block. */
#include "formats/image/exr_blocks.h"

#include "base/bytes.h"

int tb_exr_block_height(const EXRHeader *header) {
    static const int heights[] = {1, 1, 1, 16, 32};
    return heights[header->compression_type];
}

/* A length of six bits for each symbol; the highest five stand for runs of unused symbols. */
static bool huffman_table_fits(tb_span table, uint64_t symbols) {
    const unsigned short_run = 59;
    const unsigned long_run = 63;
    tb_reader reader = {.bytes = table};
    uint32_t bits = 0;
    int held = 0;
    bool in_long_run = false;
    uint64_t done = 0;
    while (done < symbols && !reader.overrun) {
        int width = in_long_run ? 8 : 6;
        if (held < width) {
            bits = bits << 8 | (uint32_t)tb_read_uint(&reader, 1);
            held += 8;
        }
        held -= width;
        unsigned code = bits >> held & ((1U << width) - 1);
        if (in_long_run) {
            done += code + 2 + long_run - short_run;
        } else if (code != long_run) {
            done += code < short_run ? 1 : code + 2 - short_run;
        }
        in_long_run = !in_long_run && code == long_run;
    }
    return done == symbols && !reader.overrun;
}

/* A part of a bitmap of the values in use, and then Huffman codes. */
static bool piz_is_sound(tb_span data) {
    const uint64_t last_symbol = 1 << 16;
    tb_reader reader = {.bytes = data};
    uint64_t first_byte = tb_read_uint(&reader, 2);
    uint64_t last_byte = tb_read_uint(&reader, 2);
    tb_read_span(&reader, first_byte <= last_byte ? last_byte - first_byte + 1 : 0);
    tb_reader codes = {.bytes = tb_read_span(&reader, tb_read_uint(&reader, 4))};
    uint64_t least = tb_read_uint(&codes, 4);
    uint64_t most = tb_read_uint(&codes, 4);
    tb_read_span(&codes, 4);
    uint64_t bit_count = tb_read_uint(&codes, 4);
    tb_read_span(&codes, 4);
    return !codes.overrun && least <= most && most <= last_symbol &&
           bit_count / 8 <= tb_reader_left(&codes) &&
           huffman_table_fits(tb_read_span(&codes, tb_reader_left(&codes)), most - least + 1);
}

static bool data_is_sound(const EXRHeader *header, tb_reader *block, size_t plain_size) {
    tb_span data = tb_read_span(block, tb_read_uint(block, 4));
    if (block->overrun || header->compression_type == TINYEXR_COMPRESSIONTYPE_NONE) {
        return data.size >= plain_size;
    }
    return data.size == plain_size || header->compression_type != TINYEXR_COMPRESSIONTYPE_PIZ ||
           piz_is_sound(data);
}

static bool is_in_place(const EXRHeader *header, tb_reader *block, int left, int top) {
    if (!header->tiled) {
        return tb_read_int(block, 4) == (int64_t)header->data_window.min_y + top;
    }
    int64_t column = tb_read_int(block, 4);
    int64_t row = tb_read_int(block, 4);
    uint64_t levels = tb_read_uint(block, 8);
    return column * header->tile_size_x == left && row * header->tile_size_y == top && levels == 0;
}

bool tb_exr_blocks_are_sound(const EXRHeader *header, tb_span bytes, const tb_image *image) {
    int across = header->tiled ? header->tile_size_x : image->width;
    int down = header->tiled ? header->tile_size_y : tb_exr_block_height(header);
    size_t texel_size = 0;
    for (int i = 0; i < header->num_channels; i++) {
        texel_size += header->pixel_types[i] == TINYEXR_PIXELTYPE_HALF ? 2 : 4;
    }
    tb_reader table = {.bytes = bytes};
    tb_read_span(&table, EXR_VERSION_SIZE + (uint64_t)header->header_len);
    bool sound = across > 0 && down > 0;
    for (int top = 0; sound && top < image->height; top += down) {
        for (int left = 0; sound && left < image->width; left += across) {
            size_t texels = (size_t)tb_min_int(across, image->width - left) *
                            (size_t)tb_min_int(down, image->height - top);
            uint64_t offset = tb_read_uint(&table, sizeof(uint64_t));
            tb_reader block = {.bytes = bytes};
            tb_read_span(&block, offset);
            sound = offset > 0 && is_in_place(header, &block, left, top) &&
                    data_is_sound(header, &block, texels * texel_size);
        }
    }
    return sound;
}
