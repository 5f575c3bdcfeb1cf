/* From an image's columns to what the solver fits. */
#include "ramp/solve.h"

#include "image/srgb.h"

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

/* From how far a value and its neighbours lie from one end of the range. */
static bool is_clipped(float gap, float left, float right, reading how) {
    if (gap == 0 || !how.sideways) {
        return gap == 0;
    }
    return gap <= MITCHELL_SIDE * (left + right) + 0.5F / WHITE || (how.wary && left * right == 0);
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
            float left = sides[0][lane];
            float right = sides[1][lane];
            row->least[lane] = is_clipped(1 - value, 1 - left, 1 - right, how) ? 0 : -WHITE;
            row->most[lane] = is_clipped(value, left, right, how) ? 0 : WHITE;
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
