/* Checks a PNG's chunks and reads its tags. stb_image makes the pixels. */
#include "base/bytes.h"
#include "formats/image/codecs.h"
#include "toonbake/tag.h"

#include <libdeflate.h>
#include <limits.h>
#include <stb_image.h>
#include <stdlib.h>

#define HEADER_SIZE 13
#define GAMMA_ONE 100000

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
    *outlen = result == LIBDEFLATE_SUCCESS ? (int)size : 0; /* stb reports too few pixels */
    return rows;
}

static tb_status read_header(tb_span data, size_t file_size, tb_image *image, tb_log *log) {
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

tb_status tb_png_decode(tb_span bytes, tb_image *image, tb_log *log) {
    tb_reader reader = {.bytes = bytes, .big_endian = true};
    tb_span signature = tb_read_span(&reader, strlen(TB_PNG_SIGNATURE));
    if (!reader.overrun && !tb_starts_with(signature, TB_PNG_SIGNATURE)) {
        return tb_fail(log, TB_BAD_INPUT,
                       "the PNG is damaged, as by a copy in text mode; copy it again as binary");
    }
    tb_span type = {0};
    while (!tb_starts_with(type, "IEND")) {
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
            TB_TRY(read_header(data, bytes.size, image, log));
        }
        read_tags(type, data, image);
    }
    return tb_decode_with_stb(bytes, "PNG", image, log);
}
