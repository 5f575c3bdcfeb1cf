/* Painting bands, and the 2-D ramps made from them. */
#include "ramp/ramp.h"

#include "base/kernel.h"
#include "base/parallel.h"
#include "image/color.h"

#include <stdlib.h>
#include <string.h>

#define RGBA 4
#define STRETCH 256 /* texels finished at a time, on the stack */

tb_ramp_options tb_ramp_defaults(void) {
    return (tb_ramp_options){.width = 256, .depth = TB_U8, .blur = 0.5F};
}

/* Where in the gradient the cel steps take their colour at `u`. */
static float stepped(const tb_ramp_band *band, float u) {
    float place = u * (float)band->steps;
    float edge = tb_clamp(floorf(place + 0.5F), 1, (float)(band->steps - 1));
    float half = band->softness / 2;
    float past = half > 0 ? tb_smoothstep(-half, half, place - edge) : (float)(place >= edge);
    return band->steps > 1 ? (edge - 1 + past) / (float)(band->steps - 1) : 0;
}

static tb_vec4 band_at(const tb_ramp_band *band, float u) {
    tb_vec4 color = tb_gradient_at(&band->gradient, band->steps > 0 ? stepped(band, u) : u);
    if (!band->tinted) {
        return color;
    }
    tb_vec3 light = tb_mul(tb_srgb_to_linear3(tb_xyz(color)), tb_srgb_to_linear3(band->tint));
    return tb_blend_leave(TB_BLEND_LINEAR, (tb_vec4){light.x, light.y, light.z, color.w});
}

/* A float RGBA strip to fill, in the space `blend`. */
typedef struct strip_painting {
    const tb_ramp_band *bands;
    tb_blend blend;
    tb_image *strip;
    atomic_bool translucent;
} strip_painting;

static tb_status paint_bands(void *context, tb_range rows, tb_log *log) {
    (void)log;
    strip_painting *self = context;
    bool opaque = true;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        tb_vec4 *row = tb_image_row(self->strip, y);
        for (int x = 0; x < self->strip->width; x++) {
            float u = ((float)x + 0.5F) / (float)self->strip->width;
            row[x] = tb_blend_enter(self->blend, band_at(&self->bands[y], u));
            opaque = opaque && row[x].w >= 1;
        }
    }
    if (!opaque) {
        self->translucent = true;
    }
    return TB_OK;
}

typedef struct surface {
    const tb_image *strip;
    const tb_ramp_options *options;
    /* For blurring: the band summed twice along u, from `margin` texels before its start. Its
     * second difference is the band under a triangle of any width, at one cost. */
    double (*sums)[RGBA];
    int margin;
    tb_image *ramp;
} surface;

static bool sum_twice(surface *self) {
    int width = self->strip->width;
    self->margin = width / 2 + 2;
    int count = width + 2 * self->margin;
    self->sums = tb_alloc_zeroed((size_t)count, sizeof *self->sums);
    const float(*band)[RGBA] = self->strip->pixels;
    double slope[RGBA] = {0};
    for (int i = 0; self->sums && i + 1 < count; i++) {
        for (int c = 0; c < RGBA; c++) {
            slope[c] += band[tb_clamp_int(i - self->margin, 0, width - 1)][c];
            self->sums[i + 1][c] = self->sums[i][c] + slope[c];
        }
    }
    return self->sums != NULL;
}

TB_KERNEL static void blur_stretch(const surface *self, float up, int from, int count,
                                   float (*restrict texels)[RGBA]) {
    double radius = fmax(0.5 * up * tb_saturate(self->options->blur) * self->strip->width, 1);
    int whole = (int)radius;
    double part = radius - whole;
    double scale = 1 / ((1 - part) * whole * whole + part * (whole + 1) * (whole + 1));
    for (int x = 0; x < count; x++) {
        double(*at)[RGBA] = self->sums + self->margin + from + x;
        for (int c = 0; c < RGBA; c++) {
            double inner = at[-whole][c] + at[whole][c];
            double outer = at[-whole - 1][c] + at[whole + 1][c];
            texels[x][c] = (float)((inner + (outer - inner) * part - 2 * at[0][c]) * scale);
        }
    }
}

static void fade_stretch(const tb_image *strip, float up, int from, int count, float *values) {
    float place = (1 - up) * (float)(strip->height - 1);
    int upper = tb_min_int((int)place, strip->height - 2);
    const float *first = tb_image_at(strip, from, upper);
    const float *second = first + RGBA * strip->width;
    for (int i = 0; i < RGBA * count; i++) {
        values[i] = tb_mix(first[i], second[i], place - (float)upper);
    }
}

static void fill_row(const surface *self, tb_image *ramp, int y) {
    float up = ramp->height > 1 ? 1 - (float)y / (float)(ramp->height - 1) : 0;
    size_t channels = (size_t)ramp->channels;
    union {
        tb_vec4 colors[STRETCH];
        float texels[STRETCH][RGBA];
        float values[STRETCH * RGBA];
    } mixed = {.values = {0}};
    for (int from = 0; from < ramp->width; from += STRETCH) {
        int count = tb_min_int(STRETCH, ramp->width - from);
        if (self->sums) {
            blur_stretch(self, up, from, count, mixed.texels);
        } else {
            fade_stretch(self->strip, up, from, count, mixed.values);
        }
        tb_blend blend = self->options->blend;
        for (size_t x = 0; x < (size_t)count; x++) {
            tb_vec4 color = mixed.colors[x];
            color = blend == TB_BLEND_SRGB ? color : tb_blend_leave(blend, color);
            memcpy(mixed.values + x * channels, &color, sizeof color);
        }
        tb_samples_store(tb_image_at(ramp, from, y), ramp->depth, mixed.values,
                         (size_t)count * channels);
    }
}

static tb_status fill_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const surface *self = context;
    for (uint32_t y = rows.first; y < rows.end; y++) {
        fill_row(self, self->ramp, (int)y);
    }
    return TB_OK;
}

static tb_status build_surface(const tb_image *strip, int channels, const tb_ramp_options *options,
                               tb_image *ramp, tb_log *log) {
    int height = options->height ? options->height : options->width;
    TB_TRY(tb_image_create(ramp, options->width, height, channels, options->depth, log));
    surface self = {strip, options, .ramp = ramp};
    tb_status status =
        options->axes == TB_RAMP_SOFTNESS && !sum_twice(&self)
            ? tb_out_of_memory(log)
            : tb_parallel_with_progress((uint32_t)height, tb_rows_per_range((size_t)ramp->width),
                                        fill_rows, &self, log);
    free(self.sums);
    if (status != TB_OK) {
        tb_image_free(ramp);
        return status;
    }
    ramp->transfer = TB_SRGB;
    tb_ramp_tag_write(ramp, (tb_ramp_shape){options->axes, TB_RAMP_PLAIN, 1});
    return TB_OK;
}

static tb_status build_atlas(const tb_image *strip, int channels, const tb_ramp_options *options,
                             tb_image *atlas, tb_log *log) {
    tb_image stored = {0};
    TB_TRY(tb_image_convert(strip, channels, options->depth, &stored, log));
    stored.transfer = TB_SRGB;
    tb_ramp_shape shape = {TB_RAMP_BANDS, options->layout, strip->height};
    tb_status status = tb_ramp_lay_out(&stored, NULL, shape, options->height, atlas, log);
    tb_image_free(&stored);
    return status;
}

static tb_status check_count(int count, tb_ramp_axes axes, tb_log *log) {
    if (count > TB_MAX_BANDS) {
        return tb_fail(log, TB_UNSUPPORTED, "%d bands are over the limit of %d; use two atlases",
                       count, TB_MAX_BANDS);
    }
    if (axes == TB_RAMP_SOFTNESS && count != 1) {
        return tb_fail(log, TB_BAD_INPUT, "a softness ramp takes one band, its hard row, not %d",
                       count);
    }
    if (axes == TB_RAMP_VIEW && count < 2) {
        return tb_fail(log, TB_BAD_INPUT,
                       "a view ramp takes two bands or more: facing first, and grazing last");
    }
    return count > 0 ? TB_OK : tb_fail(log, TB_BAD_INPUT, "there are no bands; add one");
}

tb_status tb_ramp_build(const tb_ramp_band *bands, int count, const tb_ramp_options *options,
                        tb_image *atlas, tb_log *log) {
    *atlas = (tb_image){0};
    TB_TRY(check_count(count, options->axes, log));
    tb_image strip = {0};
    TB_TRY(tb_image_create(&strip, options->width, count, RGBA, TB_FLOAT, log));
    bool banded = options->axes == TB_RAMP_BANDS;
    strip_painting task = {bands, banded ? TB_BLEND_SRGB : options->blend, &strip, false};
    tb_status status = tb_parallel_tasks((uint32_t)count, tb_rows_per_range((size_t)strip.width),
                                         paint_bands, &task, log);
    if (status == TB_OK) {
        int channels = task.translucent ? RGBA : 3;
        status = (banded ? build_atlas : build_surface)(&strip, channels, options, atlas, log);
    }
    tb_image_free(&strip);
    return status;
}
