/* Scan conversion in fixed point, where the test of a texel against a shared edge is exact. */
#include "mesh/uv_raster.h"

#include "base/kernel.h"
#include "mesh/long_loops.h"

#include <stdlib.h>
#include <string.h>

#define SUBTEXELS 256
#define REACH 32.0F /* tiles: farther UVs are pulled in, so that edge functions fit 64 bits */
#define BANDS 8     /* of rows, each drawn by one thread */
#define TRIANGLES_BETWEEN_ASKING 64 /* for a cancel; one may cover a whole band */
#define MOST_WORK 8e9               /* texels drawn, counting each layer of stacked triangles */

/* The origin is the centre of the first texel. */
typedef struct point {
    int64_t x, y;
} point;

static point snap(const tb_uv_raster *raster, tb_vec2 uv) {
    double x = tb_clamp(uv.x, -REACH, REACH) * (double)raster->width - 0.5;
    double y = tb_clamp(uv.y, -REACH, REACH) * (double)raster->height - 0.5;
    return (point){llrint(x * SUBTEXELS), llrint(y * SUBTEXELS)};
}

static int64_t divide_up(int64_t value, int64_t divisor) {
    return value / divisor + (value % divisor > 0);
}

/* The first texel, of `count`, at or past a coordinate. */
static int first_texel(int64_t value, int64_t unit, int count) {
    int64_t texel = divide_up(value, unit);
    return texel < 0 ? 0 : (int)(texel < count ? texel : count);
}

/* The first texel of row `y` that is on or right of an edge that runs down. */
static int crossing(const tb_uv_raster *raster, point top, point bottom, int y) {
    int64_t drop = bottom.y - top.y;
    int64_t x = top.x * drop + (bottom.x - top.x) * ((int64_t)y * SUBTEXELS - top.y);
    return first_texel(x, drop * SUBTEXELS, raster->width);
}

static void order(point *upper, point *lower) {
    if (lower->y < upper->y) {
        point kept = *upper;
        *upper = *lower;
        *lower = kept;
    }
}

static void fill(uint8_t *restrict counts, uint32_t *restrict triangles, int from, int to,
                 uint32_t triangle) {
    for (int x = from; x < to; x++) {
        counts[x] += counts[x] < UINT8_MAX;
        triangles[x] = triangle;
    }
}

static void draw(const tb_uv_raster *raster, uint32_t triangle, int first_row, int end_row) {
    const tb_vec2 *uvs = raster->uvs + 3 * (size_t)triangle;
    point top = snap(raster, uvs[0]);
    point middle = snap(raster, uvs[1]);
    point bottom = snap(raster, uvs[2]);
    order(&top, &middle);
    order(&middle, &bottom);
    order(&top, &middle);
    int end = first_texel(bottom.y, SUBTEXELS, end_row);
    for (int y = tb_max_int(first_texel(top.y, SUBTEXELS, end_row), first_row); y < end; y++) {
        int one = crossing(raster, top, bottom, y);
        int other = (int64_t)y * SUBTEXELS < middle.y ? crossing(raster, top, middle, y)
                                                      : crossing(raster, middle, bottom, y);
        size_t row = (size_t)y * raster->width;
        fill(raster->counts + row, raster->triangles + row, tb_min_int(one, other),
             tb_max_int(one, other), triangle);
    }
}

static double twice_area(const tb_vec2 *uvs) {
    return ((double)uvs[1].x - uvs[0].x) * ((double)uvs[2].y - uvs[0].y) -
           ((double)uvs[2].x - uvs[0].x) * ((double)uvs[1].y - uvs[0].y);
}

static void keep_if_vanished(tb_uv_raster *raster, uint32_t triangle) {
    const tb_vec2 *uvs = raster->uvs + 3 * (size_t)triangle;
    float x = (uvs[0].x + uvs[1].x + uvs[2].x) / 3 * (float)raster->width;
    float y = (uvs[0].y + uvs[1].y + uvs[2].y) / 3 * (float)raster->height;
    if (x >= 0 && x < (float)raster->width && y >= 0 && y < (float)raster->height) {
        size_t texel = (size_t)y * raster->width + (size_t)x;
        if (raster->counts[texel] == 0 && twice_area(uvs) != 0) {
            raster->counts[texel] = 1;
            raster->triangles[texel] = triangle;
        }
    }
}

static tb_status check_work(const tb_uv_layout *layout, int width, int height, tb_log *log) {
    double layers = 0;
    for (size_t i = 0; i < layout->count; i++) {
        layers += tb_min((float)fabs(twice_area(layout->uvs + 3 * i)) / 2, 1);
    }
    if (layers * width * height > MOST_WORK) {
        return tb_fail(log, TB_UNSUPPORTED,
                       "the UVs cover the texture %.0f times over, which is too many at %dx%d; "
                       "choose fewer parts or a smaller size",
                       layers, width, height);
    }
    return TB_OK;
}

typedef struct drawing {
    const tb_uv_raster *raster;
    uint32_t triangle_count;
} drawing;

static tb_status draw_band(void *context, tb_range rows, tb_log *log) {
    const drawing *self = context;
    /* Backwards, so that the first triangle on a texel is the one that stays. */
    for (uint32_t triangle = self->triangle_count; triangle-- > 0;) {
        draw(self->raster, triangle, (int)rows.first, (int)rows.end);
        if (triangle % TRIANGLES_BETWEEN_ASKING == 0) {
            TB_TRY(tb_carry_on(log));
        }
    }
    return TB_OK;
}

tb_status tb_uv_rasterize(const tb_uv_layout *layout, int width, int height, tb_uv_raster *raster,
                          tb_log *log) {
    *raster = (tb_uv_raster){.width = width, .height = height, .uvs = layout->uvs};
    TB_TRY(tb_image_check_size(width, height, 1, TB_FLOAT, log));
    TB_TRY(check_work(layout, width, height, log));
    size_t texels = (size_t)width * height;
    raster->counts = tb_alloc_zeroed(texels, 1);
    raster->triangles = tb_alloc(texels, sizeof(uint32_t));
    if (!raster->counts || !raster->triangles) {
        tb_uv_raster_free(raster);
        return tb_out_of_memory(log);
    }
    uint32_t band_rows = (uint32_t)(texels > TB_PARALLEL_WORK ? height / BANDS + 1 : height);
    tb_status status = tb_parallel_tasks((uint32_t)height, band_rows, draw_band,
                                         &(drawing){raster, layout->count}, log);
    if (status != TB_OK) {
        tb_uv_raster_free(raster);
        return status;
    }
    for (uint32_t triangle = 0; triangle < layout->count; triangle++) {
        keep_if_vanished(raster, triangle);
    }
    uint32_t covered = 0;
    uint32_t overlapped = 0;
    for (size_t i = 0; i < texels; i++) {
        covered += raster->counts[i] > 0;
        overlapped += raster->counts[i] > 1;
    }
    raster->covered = covered;
    raster->overlapped = overlapped;
    return TB_OK;
}

void tb_uv_raster_free(tb_uv_raster *raster) {
    free(raster->counts);
    free(raster->triangles);
    *raster = (tb_uv_raster){0};
}

/* A triangle's weights along a row, which are linear in x. */
typedef struct weight_line {
    tb_vec3 start;
    tb_vec3 step;
} weight_line;

TB_INLINE weight_line weights_from(const tb_uv_raster *raster, uint32_t triangle, int x, int y) {
    const tb_vec2 *uvs = raster->uvs + 3 * (size_t)triangle;
    double scale = 1 / twice_area(uvs);
    double u = (x + 0.5) / raster->width - uvs[0].x;
    double v = (y + 0.5) / raster->height - uvs[0].y;
    double second_by_u = ((double)uvs[2].y - uvs[0].y) * scale;
    double third_by_u = ((double)uvs[0].y - uvs[1].y) * scale;
    float second = (float)(u * second_by_u + v * ((double)uvs[0].x - uvs[2].x) * scale);
    float third = (float)(u * third_by_u + v * ((double)uvs[1].x - uvs[0].x) * scale);
    tb_vec3 by_u = {(float)(-second_by_u - third_by_u), (float)second_by_u, (float)third_by_u};
    return (weight_line){{1 - second - third, second, third},
                         tb_scale(by_u, 1 / (float)raster->width)};
}

/* Snapping or a vanished triangle may leave a texel's centre outside, and it is folded back in. A
 * flat triangle gives NaN. */
TB_INLINE tb_vec3 weights_at(const weight_line *line, int steps) {
    const float least = 1e-12F;
    tb_vec3 raw = tb_add_scaled(line->start, line->step, (float)steps);
    tb_vec3 kept = {tb_clamp(fabsf(raw.x), least, 1), tb_clamp(fabsf(raw.y), least, 1),
                    tb_clamp(fabsf(raw.z), least, 1)};
    return tb_scale(kept, 1 / (kept.x + kept.y + kept.z));
}

tb_vec3 tb_uv_raster_weights(const tb_uv_raster *raster, int x, int y) {
    weight_line line = weights_from(raster, raster->triangles[(size_t)y * raster->width + x], x, y);
    return weights_at(&line, 0);
}

TB_INLINE void interpolate(const weight_line *line, const float *restrict corners, int channels,
                           int count, float *restrict values) {
    for (int x = 0; x < count; x++) {
        tb_vec3 weights = weights_at(line, x);
        for (int c = 0; c < channels; c++) {
            values[x * channels + c] = corners[c] * weights.x + corners[channels + c] * weights.y +
                                       corners[2 * channels + c] * weights.z;
        }
    }
}

/* The usual widths are spelled out so that they vectorise. */
TB_KERNEL static void interpolate_row(const tb_uv_raster *raster, int y, const float *values,
                                      int channels, float *row) {
    const uint8_t *counts = raster->counts + (size_t)y * raster->width;
    const uint32_t *triangles = raster->triangles + (size_t)y * raster->width;
    for (int x = 0, width = raster->width; x < width;) {
        int start = x++;
        if (counts[start] == 0) {
            continue;
        }
        while (x < width && counts[x] && triangles[x] == triangles[start]) {
            x++;
        }
        weight_line line = weights_from(raster, triangles[start], start, y);
        const float *corners = values + 3 * (size_t)triangles[start] * channels;
        if (channels == 2) {
            interpolate(&line, corners, 2, x - start, row + start * channels);
        } else if (channels == 3) {
            interpolate(&line, corners, 3, x - start, row + start * channels);
        } else {
            interpolate(&line, corners, channels, x - start, row + start * channels);
        }
    }
}

void tb_uv_raster_row(const tb_uv_raster *raster, int y, const float *values, int channels,
                      float *row) {
    memset(row, 0, (size_t)raster->width * channels * sizeof(float));
    interpolate_row(raster, y, values, channels, row);
}

typedef struct painting {
    const tb_uv_raster *raster;
    const float *values;
    tb_image *texture;
} painting;

static tb_status paint_rows(void *context, tb_range rows, tb_log *log) {
    const painting *self = context;
    tb_image *texture = self->texture;
    float *row = tb_alloc((size_t)texture->width * texture->channels, sizeof *row);
    if (!row) {
        return tb_out_of_memory(log);
    }
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        tb_uv_raster_row(self->raster, y, self->values, texture->channels, row);
        tb_image_store_row(texture, y, row);
    }
    free(row);
    return TB_OK;
}

tb_status tb_uv_raster_paint(const tb_uv_raster *raster, const float *values, tb_image *texture,
                             tb_log *log) {
    TB_TRY(tb_parallel_tasks((uint32_t)texture->height, tb_rows_per_range((size_t)texture->width),
                             paint_rows, &(painting){raster, values, texture}, log));
    return tb_pad_islands(texture, raster->counts, log);
}
