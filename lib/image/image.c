#include "image/image.h"

#include "base/kernel.h"
#include "base/memory.h"
#include "base/parallel.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define STRETCH 256 /* texels converted at a time, on the stack */

const char *tb_depth_name(int depth) {
    static const char *const names[] = {"8", "16", "half", "float", NULL};
    return names[depth];
}

tb_status tb_image_check_size(int64_t width, int64_t height, int channels, tb_depth depth,
                              tb_log *log) {
    if (width < 1 || height < 1) {
        return tb_fail(log, TB_BAD_INPUT, "an image of %" PRId64 "x%" PRId64 " has no pixels",
                       width, height);
    }
    if (width > TB_MAX_SIDE || height > TB_MAX_SIDE) {
        return tb_fail(log, TB_UNSUPPORTED,
                       "%" PRId64 "x%" PRId64 " is over the limit of %d pixels a side; use a "
                       "smaller size",
                       width, height, TB_MAX_SIDE);
    }
    if ((size_t)(width * height) * (size_t)channels * tb_sample_size(depth) > TB_MAX_BYTES) {
        return tb_fail(log, TB_UNSUPPORTED,
                       "%" PRId64 "x%" PRId64 " with %d channels is over the limit of 2 GiB for "
                       "one image; use a smaller size or depth",
                       width, height, channels);
    }
    return TB_OK;
}

tb_status tb_image_create(tb_image *image, int width, int height, int channels, tb_depth depth,
                          tb_log *log) {
    *image = (tb_image){.width = width, .height = height, .channels = channels, .depth = depth};
    TB_TRY(tb_image_check_size(width, height, channels, depth, log));
    image->pixels = tb_alloc_zeroed((size_t)height, tb_image_row_size(image));
    return image->pixels ? TB_OK : tb_out_of_memory(log);
}

void tb_image_free(tb_image *image) {
    free(image->pixels);
    *image = (tb_image){0};
}

TB_KERNEL static void load_codes(const void *samples, tb_depth depth, float *restrict values,
                                 size_t count) {
    if (depth == TB_U8) {
        for (size_t i = 0; i < count; i++) {
            values[i] = (float)((const uint8_t *)samples)[i] / UINT8_MAX;
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            values[i] = (float)((const uint16_t *)samples)[i] / UINT16_MAX;
        }
    }
}

TB_KERNEL static void store_codes(void *samples, tb_depth depth, const float *restrict values,
                                  size_t count) {
    if (depth == TB_U8) {
        for (size_t i = 0; i < count; i++) {
            ((uint8_t *)samples)[i] = (uint8_t)(tb_saturate(values[i]) * UINT8_MAX + 0.5F);
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            ((uint16_t *)samples)[i] = (uint16_t)(tb_saturate(values[i]) * UINT16_MAX + 0.5F);
        }
    }
}

void tb_samples_load(const void *samples, tb_depth depth, float *values, size_t count) {
    if (depth >= TB_HALF) {
        memcpy(values, samples, count * sizeof(float));
    } else {
        load_codes(samples, depth, values, count);
    }
}

void tb_samples_store(void *samples, tb_depth depth, const float *values, size_t count) {
    if (depth >= TB_HALF) {
        memcpy(samples, values, count * sizeof(float));
    } else {
        store_codes(samples, depth, values, count);
    }
}

void tb_image_load_row(const tb_image *image, int y, float *values) {
    size_t count = (size_t)image->width * (size_t)image->channels;
    tb_samples_load(tb_image_row(image, y), image->depth, values, count);
}

void tb_image_store_row(tb_image *image, int y, const float *values) {
    size_t count = (size_t)image->width * (size_t)image->channels;
    tb_samples_store(tb_image_row(image, y), image->depth, values, count);
}

static tb_vec4 as_rgba(const float *texel, int channels) {
    if (channels <= 2) {
        return (tb_vec4){texel[0], texel[0], texel[0], channels == 2 ? texel[1] : 1};
    }
    return (tb_vec4){texel[0], texel[1], texel[2], channels == 4 ? texel[3] : 1};
}

tb_vec4 tb_image_texel(const tb_image *image, int x, int y) {
    if (image->depth == TB_U8 && image->channels >= 3) { /* as nearly every base map is */
        const uint8_t *codes = tb_image_at(image, x, y);
        const float most = UINT8_MAX;
        float alpha = image->channels == 4 ? (float)codes[3] : most;
        return (tb_vec4){(float)codes[0] / most, (float)codes[1] / most, (float)codes[2] / most,
                         alpha / most};
    }
    float texel[4] = {0};
    tb_samples_load(tb_image_at(image, x, y), image->depth, texel, (size_t)image->channels);
    return as_rgba(texel, image->channels);
}

static tb_vec4 mix4(tb_vec4 a, tb_vec4 b, float t) {
    return (tb_vec4){tb_mix(a.x, b.x, t), tb_mix(a.y, b.y, t), tb_mix(a.z, b.z, t),
                     tb_mix(a.w, b.w, t)};
}

tb_vec4 tb_image_sample(const tb_image *image, float u, float v) {
    float x = tb_clamp(u * (float)image->width - 0.5F, 0, (float)(image->width - 1));
    float y = tb_clamp(v * (float)image->height - 0.5F, 0, (float)(image->height - 1));
    int left = (int)x;
    int top = (int)y;
    int right = tb_min_int(left + 1, image->width - 1);
    int bottom = tb_min_int(top + 1, image->height - 1);
    float across = x - (float)left;
    tb_vec4 upper =
        mix4(tb_image_texel(image, left, top), tb_image_texel(image, right, top), across);
    tb_vec4 lower =
        mix4(tb_image_texel(image, left, bottom), tb_image_texel(image, right, bottom), across);
    return mix4(upper, lower, y - (float)top);
}

static void convert_stretch(const tb_image *source, tb_image *copy, int x, int y) {
    size_t count = (size_t)tb_min_int(STRETCH, source->width - x);
    size_t from = (size_t)source->channels;
    size_t to = (size_t)copy->channels;
    float read[STRETCH * 4];
    float written[STRETCH * 4 + 4];
    tb_samples_load(tb_image_at(source, x, y), source->depth, read, count * from);
    for (size_t i = 0; from != to && i < count; i++) {
        tb_vec4 texel = as_rgba(read + i * from, source->channels);
        texel.y = to == 2 ? texel.w : texel.y;
        memcpy(written + i * to, &texel, sizeof texel);
    }
    tb_samples_store(tb_image_at(copy, x, y), copy->depth, from == to ? read : written, count * to);
}

typedef struct conversion {
    const tb_image *source;
    tb_image *copy;
} conversion;

static tb_status convert_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const conversion *self = context;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        for (int x = 0; x < self->source->width; x += STRETCH) {
            convert_stretch(self->source, self->copy, x, y);
        }
    }
    return TB_OK;
}

tb_status tb_image_fill_rows(tb_image *image, tb_task *fill, void *context, tb_log *log) {
    tb_status status = tb_parallel_tasks(
        (uint32_t)image->height, tb_rows_per_range((size_t)image->width), fill, context, log);
    if (status != TB_OK) {
        tb_image_free(image);
    }
    return status;
}

tb_status tb_image_convert(const tb_image *source, int channels, tb_depth depth, tb_image *copy,
                           tb_log *log) {
    TB_TRY(tb_image_create(copy, source->width, source->height, channels, depth, log));
    copy->transfer = source->transfer;
    copy->tag = source->tag;
    return tb_image_fill_rows(copy, convert_rows, &(conversion){source, copy}, log);
}
