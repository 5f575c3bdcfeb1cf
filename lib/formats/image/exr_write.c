/* Writing OpenEXR: uncompressed scan lines, since ZIP takes many times longer than any bake and
 * saves little on floats. tinyexr's writer copies the image four times and rounds a half's ties
 * away from zero, where OpenEXR rounds them to even. */
#include "base/bytes.h"
#include "base/kernel.h"
#include "base/parallel.h"
#include "conventions/tag.h"
#include "formats/image/codecs.h"

#define LINE_HEADER_SIZE 8 /* its y and its size */
#define OFFSET_SIZE 8
#define CHANNEL_SIZE 18 /* with a name of one letter */

enum { EXR_HALF = 1, EXR_FLOAT = 2 };

/* To the nearest half, and ties to the even one. A NaN keeps what it can of its payload. */
TB_INLINE uint16_t to_half(float value) {
    const uint32_t infinity = 0x7F800000;
    const uint32_t overflow = 0x47800000;     /* 2^16 */
    const uint32_t least_normal = 0x38800000; /* 2^−14 */
    const uint32_t rebias = (127U - 15) << 23;
    uint32_t bits = tb_float_bits(value);
    uint32_t size = bits & INT32_MAX;
    uint32_t normal = (size - rebias + 0xFFF + (size >> 13 & 1)) >> 13;
    /* Beside 0.5, a float's last place is a subnormal half's, so the sum rounds for us. */
    uint32_t subnormal = tb_float_bits(tb_float_from_bits(size) + 0.5F) - tb_float_bits(0.5F);
    uint32_t payload = size >> 13 & 0x3FF;
    uint32_t special = 0x7C00 | (size > infinity ? payload | (payload == 0) : 0);
    uint32_t finite = size < least_normal ? subnormal : normal;
    return (uint16_t)((bits >> 16 & 0x8000) | (size < overflow ? finite : special));
}

/* EXR lists channels by name, which is the reverse of our order: A, then B, G, R or Y. */
TB_INLINE void split_line(const float *restrict texels, size_t width, size_t channels, bool half,
                          uint8_t *restrict planes) {
    for (size_t c = 0; c < channels; c++) {
        const float *samples = texels + (channels - 1 - c);
        for (size_t x = 0; half && x < width; x++) {
            uint16_t rounded = to_half(samples[x * channels]);
            memcpy(planes + (c * width + x) * sizeof rounded, &rounded, sizeof rounded);
        }
        for (size_t x = 0; !half && x < width; x++) {
            memcpy(planes + (c * width + x) * sizeof(float), samples + x * channels, sizeof(float));
        }
    }
}

/* A constant number of channels lets each loop vectorise. */
TB_KERNEL static void write_line(const tb_image *image, int y, uint8_t *planes) {
    const float *texels = tb_image_row(image, y);
    size_t width = (size_t)image->width;
    bool half = image->depth == TB_HALF;
    switch (image->channels) {
    case 1:
        split_line(texels, width, 1, half, planes);
        break;
    case 2:
        split_line(texels, width, 2, half, planes);
        break;
    case 3:
        split_line(texels, width, 3, half, planes);
        break;
    default:
        split_line(texels, width, 4, half, planes);
    }
}

static void add_attribute(tb_buffer *file, const char *name, const char *type, const void *value,
                          size_t size) {
    tb_buffer_append(file, name, strlen(name) + 1);
    tb_buffer_append(file, type, strlen(type) + 1);
    tb_append_uint(file, size, 4, false);
    tb_buffer_append(file, value, size);
}

static void add_header(const tb_image *image, tb_buffer *file) {
    static const char *const names[] = {"", "Y", "AY", "BGR", "ABGR"};
    static const uint8_t zeros[8] = {0};
    uint8_t channels[4 * CHANNEL_SIZE + 1] = {0};
    for (int c = 0; c < tb_min_int(image->channels, 4); c++) {
        const int32_t type_and_sampling[] = {image->depth == TB_HALF ? EXR_HALF : EXR_FLOAT, 0, 1,
                                             1};
        channels[c * CHANNEL_SIZE] = (uint8_t)names[image->channels][c];
        memcpy(channels + c * CHANNEL_SIZE + 2, type_and_sampling, sizeof type_and_sampling);
    }
    const int32_t window[] = {0, 0, image->width - 1, image->height - 1};
    const float one = 1;
    tb_buffer_append(file, "v/1\x01\x02\0\0\0", 8);
    add_attribute(file, "channels", "chlist", channels, (size_t)image->channels * CHANNEL_SIZE + 1);
    add_attribute(file, "compression", "compression", zeros, 1);
    add_attribute(file, "dataWindow", "box2i", window, sizeof window);
    add_attribute(file, "displayWindow", "box2i", window, sizeof window);
    add_attribute(file, "lineOrder", "lineOrder", zeros, 1);
    add_attribute(file, "pixelAspectRatio", "float", &one, sizeof one);
    add_attribute(file, "screenWindowCenter", "v2f", zeros, sizeof zeros);
    add_attribute(file, "screenWindowWidth", "float", &one, sizeof one);
    if (image->tag.text[0]) {
        add_attribute(file, TB_TAG_KEY, "string", image->tag.text, strlen(image->tag.text));
    }
    tb_buffer_append(file, zeros, 1);
}

typedef struct writing {
    const tb_image *image;
    size_t header_size;
    size_t line_size;
    uint8_t *offsets; /* the table, which the lines follow */
} writing;

static tb_status write_lines(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const writing *self = context;
    for (size_t y = rows.first; y < rows.end; y++) {
        size_t offset = (size_t)self->image->height * OFFSET_SIZE + y * self->line_size;
        uint8_t *line = self->offsets + offset;
        tb_store_uint(self->offsets + y * OFFSET_SIZE, self->header_size + offset, OFFSET_SIZE,
                      false);
        tb_store_uint(line, y, 4, false);
        tb_store_uint(line + 4, self->line_size - LINE_HEADER_SIZE, 4, false);
        write_line(self->image, (int)y, line + LINE_HEADER_SIZE);
    }
    return TB_OK;
}

tb_status tb_exr_encode(const tb_image *image, tb_buffer *file, tb_log *log) {
    size_t start = file->size;
    add_header(image, file);
    size_t planes_size = tb_image_row_size(image) / (image->depth == TB_HALF ? 2 : 1);
    writing work = {image, file->size - start, LINE_HEADER_SIZE + planes_size};
    work.offsets = tb_buffer_extend(file, (size_t)image->height * (OFFSET_SIZE + work.line_size));
    if (!work.offsets) {
        return tb_out_of_memory(log);
    }
    return tb_parallel_tasks((uint32_t)image->height, tb_rows_per_range((size_t)image->width),
                             write_lines, &work, log);
}
