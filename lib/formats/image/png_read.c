/* Checks a PNG's chunks and reads its tags. stb_image makes the pixels of the rarer kinds, and
 * names the damage in any. */
#include "base/bytes.h"
#include "base/kernel.h"
#include "base/session.h"
#include "conventions/tag.h"
#include "formats/image/codecs.h"
#include "formats/image/image_file.h"
#include "formats/image/png_parts.h"

#include <errno.h>
#include <libdeflate.h>
#include <limits.h>
#include <stb_image.h>
#include <stdlib.h>

#define HEADER_SIZE 13
#define GAMMA_ONE 100000
#define PALETTE_TYPE 3
#define PALETTE_SIZE 256
#define RUN 64 /* texels that are copied at once where they repeat the last so many */

/* The chunks that make the pixels. */
typedef struct png_chunks {
    tb_span palette;
    tb_span opacities;
    tb_buffer packed;
    int samples; /* 0 before the header */
    bool indexed;
    bool unusual;
} png_chunks;

/* stb_image calls this with the exact size of a plain image's rows. Interlacing adds at most a
 * filter byte and a part-filled byte for each row of each pass, which has 15/8 as many rows. */
char *stbi_zlib_decode_malloc_guesssize_headerflag(const char *buffer, int len, int initial_size,
                                                   int *outlen, int parse_header) {
    size_t room = (size_t)(unsigned)initial_size + (size_t)4 * TB_MAX_SIDE;
    char *rows = room < INT_MAX ? tb_alloc(room, 1) : NULL;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    size_t size = 0;
    enum libdeflate_result result = LIBDEFLATE_BAD_DATA;
    if (rows && inflater) {
        result = (parse_header ? libdeflate_zlib_decompress : libdeflate_deflate_decompress)(
            inflater, buffer, (size_t)len, rows, room, &size);
    }
    libdeflate_free_decompressor(inflater);
    errno = rows && inflater ? errno : ENOMEM;
    *outlen = result == LIBDEFLATE_SUCCESS ? (int)size : 0; /* stb reports too few pixels */
    return rows;
}

static tb_status read_header(tb_span data, size_t file_size, png_chunks *chunks, tb_image *image,
                             tb_log *log) {
    static const int samples_by_type[] = {1, 0, 3, 1, 2, 0, 4};
    if (data.size != HEADER_SIZE || data.data[9] >= TB_COUNT(samples_by_type)) {
        return tb_fail(log, TB_BAD_INPUT, "the PNG's header is damaged; save it again");
    }
    uint64_t width = tb_load_uint(data.data, 4, true);
    uint64_t height = tb_load_uint(data.data + 4, 4, true);
    uint64_t bits = data.data[8];
    int samples = samples_by_type[data.data[9]];
    image->depth = bits == 16 ? TB_U16 : TB_U8;
    TB_TRY(tb_image_check_size((int64_t)width, (int64_t)height, samples, image->depth, log));
    if (width * height * (uint64_t)samples * bits / 8 / TB_MAX_DEFLATE_RATIO > file_size) {
        return tb_cut_off(log, "PNG");
    }
    bool whole_bytes = bits == 8 || (bits == 16 && data.data[9] != PALETTE_TYPE);
    bool plain_methods = tb_load_uint(data.data + 10, 3, true) == 0;
    chunks->unusual |= chunks->samples > 0 || !whole_bytes || !plain_methods || samples == 0;
    chunks->indexed = data.data[9] == PALETTE_TYPE;
    chunks->samples = samples;
    image->width = (int)width;
    image->height = (int)height;
    return TB_OK;
}

static void read_tags(tb_span type, tb_span data, tb_image *image) {
    if (tb_starts_with(type, "sRGB") || tb_starts_with(type, "iCCP")) {
        image->transfer = TB_SRGB;
    } else if (tb_starts_with(type, "gAMA") && data.size == 4 && image->transfer == TB_UNTAGGED) {
        image->transfer = tb_load_uint(data.data, 4, true) == GAMMA_ONE ? TB_LINEAR : TB_SRGB;
    } else if (tb_starts_with(type, "tEXt") && data.size >= sizeof TB_TAG_KEY &&
               memcmp(data.data, TB_TAG_KEY, sizeof TB_TAG_KEY) == 0) {
        image->tag =
            tb_tag_from((tb_span){data.data + sizeof TB_TAG_KEY, data.size - sizeof TB_TAG_KEY});
    }
}

static void keep_chunk(tb_span type, tb_span data, png_chunks *chunks) {
    const uint8_t ancillary = 0x20;
    chunks->unusual |= chunks->samples == 0;
    if (tb_starts_with(type, "IDAT")) {
        tb_buffer_append(&chunks->packed, data.data, chunks->unusual ? 0 : data.size);
    } else if (tb_starts_with(type, "PLTE")) {
        chunks->palette = data;
    } else if (tb_starts_with(type, "tRNS")) {
        chunks->opacities = data;
    } else if (!tb_starts_with(type, "IHDR") && !tb_starts_with(type, "IEND")) {
        chunks->unusual |= !(type.data[0] & ancillary);
    }
}

static tb_status read_chunks(tb_span bytes, png_chunks *chunks, tb_image *image, tb_log *log) {
    tb_reader reader = {.bytes = bytes, .big_endian = true};
    tb_span signature = tb_read_span(&reader, strlen(TB_PNG_SIGNATURE));
    if (!reader.overrun && !tb_starts_with(signature, TB_PNG_SIGNATURE)) {
        return tb_fail(log, TB_BAD_INPUT,
                       "the PNG is damaged, as by a copy in text mode; copy it again as binary");
    }
    tb_span type = {0};
    while (!tb_starts_with(type, "IEND")) {
        TB_TRY(tb_carry_on(log));
        size_t start = reader.at;
        uint64_t size = tb_read_uint(&reader, 4);
        type = tb_read_span(&reader, 4);
        tb_span data = tb_read_span(&reader, size);
        uint64_t crc = tb_read_uint(&reader, 4);
        if (reader.overrun) {
            return tb_cut_off(log, "PNG");
        }
        if (libdeflate_crc32(0, type.data, type.size + data.size) != crc) {
            return tb_fail(log, TB_BAD_INPUT,
                           "the PNG is damaged: the chunk at byte %zu fails its checksum; copy or "
                           "save it again",
                           start);
        }
        if (tb_starts_with(type, "IHDR")) {
            TB_TRY(read_header(data, bytes.size, chunks, image, log));
        }
        read_tags(type, data, image);
        keep_chunk(type, data, chunks);
    }
    return TB_OK;
}

static uint8_t *look_up(const png_chunks *chunks, const uint8_t *indices, size_t count,
                        size_t channels) {
    uint8_t colors[PALETTE_SIZE][4] = {{0}};
    for (size_t i = 0; i < PALETTE_SIZE && 3 * i + 3 <= chunks->palette.size; i++) {
        memcpy(colors[i], chunks->palette.data + 3 * i, 3);
        colors[i][3] = UINT8_MAX;
    }
    for (size_t i = 0; chunks->opacities.data && i < chunks->opacities.size && i < PALETTE_SIZE;
         i++) {
        colors[i][3] = chunks->opacities.data[i];
    }
    uint8_t *pixels = count * channels <= TB_MAX_BYTES ? tb_alloc(count * channels + 1, 1) : NULL;
    for (size_t start = 0; pixels && start < count; start += RUN) {
        uint8_t *out = pixels + start * channels;
        size_t size = count - start < RUN ? count - start : RUN;
        if (start > 0 && size == RUN && memcmp(indices + start, indices + start - RUN, RUN) == 0) {
            memcpy(out, out - RUN * channels, RUN * channels);
            continue;
        }
        for (size_t i = 0; i < size; i++) {
            memcpy(out + i * channels, colors[indices[start + i]], sizeof colors[0]);
        }
    }
    return pixels;
}

TB_KERNEL static void swap_bytes(uint16_t *samples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        samples[i] = __builtin_bswap16(samples[i]);
    }
}

/* Whole bytes, in plain rows, with no colour key. False for any other file. */
static bool decode_usual(const png_chunks *chunks, tb_image *image) {
    if (chunks->unusual || chunks->packed.failed || chunks->packed.size == 0) {
        return false;
    }
    bool indexed = chunks->indexed;
    if (indexed ? chunks->palette.size == 0 : chunks->opacities.data != NULL) {
        return false;
    }
    size_t texel = (size_t)chunks->samples * tb_sample_size(image->depth);
    size_t count = (size_t)image->width * (size_t)image->height;
    uint8_t *rows = tb_png_unpack_rows(tb_buffer_span(&chunks->packed),
                                       (size_t)image->width * texel, image->height, texel);
    image->channels = chunks->samples;
    image->pixels = rows;
    if (rows && indexed) {
        image->channels = chunks->opacities.data ? 4 : 3;
        image->pixels = look_up(chunks, rows, count, (size_t)image->channels);
        free(rows);
    } else if (rows && image->depth == TB_U16) {
        swap_bytes(image->pixels, count * (size_t)image->channels);
    }
    return image->pixels != NULL;
}

bool tb_png_copy_bare(tb_span bytes, tb_buffer *file) {
    png_chunks chunks = {{0}};
    tb_image header = {0};
    bool is_plain = read_chunks(bytes, &chunks, &header, NULL) == TB_OK && !chunks.unusual &&
                    !chunks.indexed && !chunks.opacities.data && header.depth == TB_U8;
    tb_buffer_free(&chunks.packed);
    if (!is_plain) {
        return false;
    }
    tb_reader reader = {.bytes = bytes, .at = strlen(TB_PNG_SIGNATURE), .big_endian = true};
    tb_buffer_append(file, bytes.data, reader.at);
    for (tb_span type = {0}; !tb_starts_with(type, "IEND");) {
        size_t start = reader.at;
        uint64_t size = tb_read_uint(&reader, 4);
        type = tb_read_span(&reader, 4);
        tb_read_span(&reader, size + 4);
        if (tb_starts_with(type, "IHDR") || tb_starts_with(type, "IDAT") ||
            tb_starts_with(type, "IEND")) {
            tb_buffer_append(file, bytes.data + start, reader.at - start);
        }
    }
    return true;
}

tb_status tb_png_decode(tb_span bytes, tb_image *image, tb_log *log) {
    png_chunks chunks = {{0}};
    tb_status status = read_chunks(bytes, &chunks, image, log);
    tb_tag_take_curve(image);
    bool decoded = status == TB_OK && decode_usual(&chunks, image);
    tb_buffer_free(&chunks.packed);
    status = status == TB_OK && !decoded ? tb_carry_on(log) : status;
    return status != TB_OK || decoded ? status : tb_decode_with_stb(bytes, "PNG", image, log);
}
