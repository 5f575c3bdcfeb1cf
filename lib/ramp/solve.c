/* Projected coordinate descent. K is a narrow band, so a sweep is cheap, and unlike an active-set
 * method it takes clipped values and bounds without cycling. */
#include "ramp/solve.h"

#include "base/kernel.h"
#include "image/srgb.h"

#include <string.h>

#define MOST_SWEEPS 80
#define SETTLED 1e-3F /* the squared step, in codes, at which a solution stands still */
#define PATIENCE 3    /* a fit may yet gain this many times what its last sweep did */

bool tb_solver_start(solver *self, int height, int most_source_rows, tb_arena *arena) {
    self->matrix.height = height;
    self->matrix.weights = TB_NEW(arena, float, (size_t)height *TB_MAX_RESTORED_BANDS);
    self->matrix.taps = TB_NEW(arena, float, (size_t)most_source_rows);
    self->errors = tb_arena_alloc(arena, (size_t)height, sizeof *self->errors);
    return self->matrix.weights && self->matrix.taps && self->errors;
}

void tb_solver_assume(solver *self, const hypothesis *account) {
    mixing *matrix = &self->matrix;
    int height = matrix->height;
    int from = account->source_height;
    matrix->bands = account->shape.bands;
    memset(matrix->weights, 0, (size_t)matrix->bands * (size_t)height * sizeof(float));
    for (int band = 0; band < matrix->bands; band++) {
        matrix->first[band] = height;
        matrix->end[band] = 0;
    }
    int reach = tb_resample_reach(&account->resampler, from, height);
    for (int y = 0; y < height; y++) {
        int first = tb_resample_weights(&account->resampler, from, height, y, matrix->taps);
        first = account->from_corner ? y * from / height : first;
        for (int i = 0; i < reach; i++) {
            if (matrix->taps[i] != 0) {
                int band = tb_ramp_row_band(account->shape, from, first + i);
                matrix->weights[band * height + y] += matrix->taps[i];
                matrix->first[band] = tb_min_int(matrix->first[band], y);
                matrix->end[band] = y + 1;
            }
        }
    }
}

/* From -½ to ½, by a multiplicative hash. */
static float rounding_noise(int column, int y) {
    uint32_t bits = ((uint32_t)column * 0x9E3779B1U) ^ ((uint32_t)y * 0x85EBCA77U);
    bits = (bits ^ (bits >> 15)) * 0x2C1B3C6DU;
    return (float)((bits ^ (bits >> 13)) & UINT16_MAX) / UINT16_MAX - 0.5F;
}

/* A code is worth less light in the dark, so an error in light is weighed by the curve's slope. */
TB_KERNEL static void finish_row(observed_row *restrict row, const int *restrict light) {
    for (int lane = 0; lane < LANES; lane++) {
        float code = row->value[lane];
        float linear = tb_srgb_decode(code / WHITE) * WHITE;
        float slope = tb_max(2.4F * linear / (code + 0.055F * WHITE), 1 / 12.92F);
        row->value[lane] = light[lane] ? linear : code;
        row->weight[lane] /= light[lane] ? slope * slope : 1;
    }
}

static void gather(const tb_image *image, int y, const int *columns, int count, int texels,
                   float *values) {
    const void *row = tb_image_row(image, y);
    union {
        uint8_t bytes[LANES];
        uint16_t words[LANES];
        float floats[LANES];
    } samples = {.floats = {0}};
    for (int lane = 0; lane < count; lane++) {
        int column = tb_column_beside(image, columns[lane], texels);
        if (image->depth == TB_U8) {
            samples.bytes[lane] = ((const uint8_t *)row)[column];
        } else if (image->depth == TB_U16) {
            samples.words[lane] = ((const uint16_t *)row)[column];
        } else {
            samples.floats[lane] = tb_saturate(((const float *)row)[column]);
        }
    }
    tb_samples_load(&samples, image->depth, values, LANES);
}

void tb_observe(const tb_image *image, const int *columns, int count, reading how,
                observed_row *rows) {
    int light[LANES] = {0};
    for (int lane = 0; lane < count; lane++) {
        light[lane] = tb_column_is_light(image, columns[lane], how.linear_light);
    }
    for (int y = 0; y < image->height; y++) {
        observed_row *row = &rows[y];
        float sides[2][LANES] = {{0}};
        gather(image, y, columns, count, 0, row->value);
        for (int side = 0; how.sideways && side < 2; side++) {
            gather(image, y, columns, count, 2 * side - 1, sides[side]);
        }
        for (int lane = 0; lane < LANES; lane++) {
            float value = row->value[lane];
            float drop = 1 - tb_min(sides[0][lane], sides[1][lane]);
            bool hidden = how.sideways && 1 - value <= 2 * MITCHELL_SIDE * drop + 0.5F / WHITE;
            row->least[lane] = value == 1 || hidden ? 0 : -WHITE;
            row->most[lane] = value == 0 ? 0 : WHITE;
            row->weight[lane] = lane < count ? 1 : 0;
            row->value[lane] = value * WHITE;
        }
        for (int lane = 0; how.jitter && lane < count; lane++) {
            row->value[lane] = tb_max(row->value[lane] + rounding_noise(columns[lane], y), 0);
        }
        if (how.linear_light) {
            finish_row(row, light);
        }
    }
}

/* Moves one band by `step`, and its rows' errors with it. */
TB_INLINE void move_band(solver *self, int band, const float *restrict step) {
    const mixing *matrix = &self->matrix;
    for (int y = matrix->first[band]; y < matrix->end[band]; y++) {
        float weight = matrix->weights[band * matrix->height + y];
        float *restrict errors = self->errors[y];
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++) {
            errors[lane] -= weight * step[lane];
        }
    }
}

/* Starts each band at the row under its centre, and sums how stiffly its rows hold it. */
TB_INLINE void begin(solver *self, const observed_row *rows, float (*restrict stiffness)[LANES]) {
    const mixing *matrix = &self->matrix;
    for (int y = 0; y < matrix->height; y++) {
        memcpy(self->errors[y], rows[y].value, sizeof rows[y].value);
    }
    for (int band = 0; band < matrix->bands; band++) {
        int middle = (2 * band + 1) * matrix->height / (2 * matrix->bands);
        memcpy(self->bands[band], rows[middle].value, sizeof rows[middle].value);
        move_band(self, band, rows[middle].value);
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++) {
            stiffness[band][lane] = 1e-6F;
        }
        for (int y = matrix->first[band]; y < matrix->end[band]; y++) {
            float weight = matrix->weights[band * matrix->height + y];
#pragma omp simd
            for (int lane = 0; lane < LANES; lane++) {
                stiffness[band][lane] += weight * weight * rows[y].weight[lane];
            }
        }
    }
}

TB_INLINE void relax_band(solver *self, const observed_row *rows, int band,
                          const float *restrict stiffness, float *restrict moved) {
    const mixing *matrix = &self->matrix;
    float step[LANES] = {0};
    for (int y = matrix->first[band]; y < matrix->end[band]; y++) {
        float weight = matrix->weights[band * matrix->height + y];
        const observed_row *row = &rows[y];
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++) {
            float error = tb_clamp(self->errors[y][lane], row->least[lane], row->most[lane]);
            step[lane] += weight * row->weight[lane] * error;
        }
    }
#pragma omp simd
    for (int lane = 0; lane < LANES; lane++) {
        float old = self->bands[band][lane];
        self->bands[band][lane] = tb_clamp(old + step[lane] / stiffness[lane], 0, WHITE);
        step[lane] = self->bands[band][lane] - old;
        moved[lane] = tb_max(step[lane] * step[lane] * stiffness[lane], moved[lane]);
    }
    move_band(self, band, step);
}

TB_INLINE void measure(solver *self, const observed_row *rows) {
    float sums[LANES] = {0};
    float worst[LANES] = {0};
    for (int y = 0; y < self->matrix.height; y++) {
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++) {
            float error = tb_clamp(self->errors[y][lane], rows[y].least[lane], rows[y].most[lane]);
            float square = error * error * rows[y].weight[lane];
            sums[lane] += square;
            worst[lane] = tb_max(square, worst[lane]);
        }
    }
    self->squares = self->worst = 0;
    for (int lane = 0; lane < LANES; lane++) {
        self->squares += sums[lane];
        self->worst = tb_max(worst[lane], self->worst);
    }
    self->worst = sqrtf(self->worst);
}

TB_KERNEL static void descend(solver *self, const observed_row *rows, float hopeless) {
    float stiffness[TB_MAX_RESTORED_BANDS][LANES];
    begin(self, rows, stiffness);
    float before = INFINITY;
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        float moved[LANES] = {0};
        for (int band = 0; band < self->matrix.bands; band++) {
            relax_band(self, rows, band, stiffness[band], moved);
        }
        measure(self, rows);
        float farthest = 0;
        for (int lane = 0; lane < LANES; lane++) {
            farthest = tb_max(moved[lane], farthest);
        }
        if (farthest < SETTLED || self->squares - PATIENCE * (before - self->squares) > hopeless) {
            return;
        }
        before = self->squares;
    }
}

void tb_solve(solver *self, const observed_row *rows, float hopeless) {
    descend(self, rows, hopeless);
}
