/* Each mistake is applied to a copy of the image, in the order of an engine's importer: rescale,
 * cut to 8 bits, compress, and then decode by the wrong curve. */
#include "render/careless.h"

#include "base/bytes.h"
#include "base/parallel.h"
#include "image/color.h"
#include "image/resample.h"
#include "recognise/ramp_shape.h"
#include "render/stage.h"

#include <stb_dxt.h>

#define BLOCK 4

const char *tb_mistake_name(int mistake) {
    static const char *const names[] = {"rescale", "bc1", "repeat", "srgb", "8-bit", NULL};
    return names[mistake];
}

static tb_status convert(tb_image *image, tb_depth depth, tb_log *log) {
    tb_image copy = {0};
    TB_TRY(tb_image_convert(image, 4, depth, &copy, log));
    tb_image_free(image);
    *image = copy;
    return TB_OK;
}

/* A side goes up to the next power of two from one and a half times the last. */
static int nearest_power(int side) {
    int power = 1;
    while (3 * power <= 2 * side) {
        power *= 2;
    }
    return power;
}

static tb_status rescale(tb_image *image, tb_log *log) {
    tb_resampler how = tb_resample_defaults();
    how.filter = TB_FILTER_MITCHELL;
    tb_image resized = {0};
    TB_TRY(tb_image_resize(image, nearest_power(image->width), nearest_power(image->height), &how,
                           &resized, log));
    tb_image_free(image);
    *image = resized;
    return TB_OK;
}

/* One channel of a block's colour number `index`: its two ends, and the thirds between them. */
static uint8_t block_channel(const uint8_t *block, int channel, unsigned index) {
    static const int shifts[] = {11, 5, 0};
    static const unsigned largest[] = {31, 63, 31};
    static const unsigned thirds[] = {0, 3, 1, 2};
    unsigned ends[2];
    for (size_t k = 0; k < 2; k++) {
        unsigned code = (unsigned)tb_load_uint(block + 2 * k, 2, false) >> shifts[channel];
        ends[k] = ((code & largest[channel]) * 255 + largest[channel] / 2) / largest[channel];
    }
    return (uint8_t)((ends[0] * (3 - thirds[index]) + ends[1] * thirds[index] + 1) / 3);
}

static void compress_block(tb_image *image, int left, int top) {
    uint8_t texels[BLOCK * BLOCK][4];
    uint8_t *places[BLOCK * BLOCK];
    for (int i = 0; i < BLOCK * BLOCK; i++) {
        uint8_t *row = tb_image_row(image, tb_min_int(top + i / BLOCK, image->height - 1));
        places[i] = row + 4 * tb_min_int(left + i % BLOCK, image->width - 1);
        memcpy(texels[i], places[i], 3);
        texels[i][3] = UINT8_MAX;
    }
    uint8_t block[8];
    stb_compress_dxt_block(block, texels[0], 0, STB_DXT_NORMAL);
    uint64_t indices = tb_load_uint(block + 4, 4, false);
    for (int i = 0; i < BLOCK * BLOCK; i++) {
        for (int channel = 0; channel < 3; channel++) {
            places[i][channel] = block_channel(block, channel, indices >> 2 * i & 3);
        }
    }
}

static tb_status compress_block_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    tb_image *image = context;
    for (int top = (int)rows.first; top < (int)rows.end; top += BLOCK) {
        for (int left = 0; left < image->width; left += BLOCK) {
            compress_block(image, left, top);
        }
    }
    return TB_OK;
}

/* Changes the values so that reading them rightly gives what reading them wrongly would. */
static void misread(tb_image *image, bool srgb) {
    tb_vec4 *texels = image->pixels;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        tb_vec3 color = (srgb ? tb_linear_to_srgb3 : tb_srgb_to_linear3)(tb_xyz(texels[i]));
        texels[i] = (tb_vec4){color.x, color.y, color.z, texels[i].w};
    }
}

/* Tags the image with how it is read now, which its new size and depth would hide. */
static tb_status pin_convention(tb_image *image, int map, bool *srgb, tb_log *log) {
    *srgb = tb_map_is_color(map) && image->depth < TB_HALF && image->transfer != TB_LINEAR;
    if (map == TB_SKIN_LUT || map == TB_PAINT_LUT) {
        tb_lut_axes axes;
        TB_TRY(
            tb_lut_axes_read(image, map == TB_SKIN_LUT ? TB_LUT_SKIN : TB_LUT_PAINT, &axes, log));
        tb_lut_axes_write(&axes, image);
        *srgb = axes.encoding == TB_LUT_SRGB;
    } else if (map == TB_RAMP) {
        tb_ramp_shape shape;
        tb_ramp_shape_of(image, &shape);
        if (tb_ramp_course_of(image) == TB_RAMP_ACROSS) {
            tb_ramp_tag_write(image, shape);
        }
    }
    image->transfer = *srgb ? TB_SRGB : TB_LINEAR;
    return TB_OK;
}

tb_status tb_import_carelessly(tb_image *image, int map, unsigned mistakes, tb_log *log) {
    bool srgb = false;
    TB_TRY(pin_convention(image, map, &srgb, log));
    if (mistakes >> TB_MISTAKE_RESCALE & 1) {
        TB_TRY(rescale(image, log));
    }
    if (mistakes & (1U << TB_MISTAKE_8_BIT | 1U << TB_MISTAKE_BC1)) {
        TB_TRY(convert(image, TB_U8, log));
    }
    if (mistakes >> TB_MISTAKE_BC1 & 1) {
        TB_TRY(tb_parallel_tasks((uint32_t)image->height, BLOCK, compress_block_rows, image, log));
    }
    if (mistakes >> TB_MISTAKE_SRGB & 1) {
        TB_TRY(convert(image, TB_FLOAT, log));
        misread(image, srgb);
        TB_TRY(convert(image, TB_U16, log));
    }
    return TB_OK;
}
