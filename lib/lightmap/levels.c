#include "lightmap/lightmap.h"

#include "base/kernel.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "image/rearrange.h"

#include <string.h>

#define STRETCH 256 /* texels counted at a time, on the stack */
#define RAREST 2000 /* one texel in so many */
#define NOISE 3     /* codes to each side of a level that count as it */

static void count_row(const tb_image *image, int y, size_t *counts) {
    size_t channels = (size_t)image->channels;
    for (int x = 0; x < image->width; x += STRETCH) {
        size_t count = (size_t)tb_min_int(STRETCH, image->width - x) * channels;
        const uint8_t *codes = tb_image_at(image, x, y);
        uint8_t rounded[STRETCH * 4];
        if (image->depth != TB_U8) {
            float values[STRETCH * 4];
            tb_samples_load(codes, image->depth, values, count);
            tb_samples_store(rounded, TB_U8, values, count);
            codes = rounded;
        }
        for (size_t i = 0; i < count; i += channels) {
            for (size_t c = 0; c < channels; c++) {
                counts[c * TB_CODE_COUNT + codes[i + c]]++;
            }
        }
    }
}

typedef struct census {
    const tb_image *lightmap;
    size_t *counts;
} census;

static void count_rows(const void *context, uint32_t first, uint32_t end) {
    const census *self = context;
    size_t own[4 * TB_CODE_COUNT] = {0};
    for (uint32_t y = first; y < end && !tb_cancelled(); y++) {
        count_row(self->lightmap, (int)y, own);
    }
#pragma omp critical(lightmap_histogram)
    for (size_t i = 0; i < TB_COUNT(own); i++) {
        self->counts[i] += own[i];
    }
}

void tb_lightmap_histogram(const tb_image *lightmap, size_t counts[4][TB_CODE_COUNT]) {
    size_t stored[4 * TB_CODE_COUNT] = {0};
    size_t texels = (size_t)lightmap->width * (size_t)lightmap->height;
    tb_parallel_ranges((uint32_t)lightmap->height, tb_rows_per_range((size_t)lightmap->width),
                       count_rows, &(census){lightmap, stored});
    for (int c = 0; c < 4; c++) {
        int offset = tb_image_channel_offset(lightmap, c);
        if (offset >= 0) {
            memcpy(counts[c], stored + offset * TB_CODE_COUNT, sizeof counts[c]);
        } else {
            memset(counts[c], 0, sizeof counts[c]);
            counts[c][UINT8_MAX] = texels;
        }
    }
}

/* Takes the commonest code and its noise out of `left`. */
static tb_level take_level(size_t left[TB_CODE_COUNT]) {
    int peak = 0;
    for (int code = 1; code < TB_CODE_COUNT; code++) {
        peak = left[code] > left[peak] ? code : peak;
    }
    tb_level level = {peak, peak, peak, 0};
    for (int code = tb_max_int(peak - NOISE, 0); code <= tb_min_int(peak + NOISE, UINT8_MAX);
         code++) {
        if (left[code] > 0) {
            level.low = tb_min_int(level.low, code);
            level.high = tb_max_int(level.high, code);
            level.texels += left[code];
            left[code] = 0;
        }
    }
    return level;
}

/* A level stands out from the codes beside it, and a piece of a gradient does not. */
static bool stands_out(const size_t counts[TB_CODE_COUNT], int code) {
    const size_t ratio = 4;
    size_t below = code > NOISE ? counts[code - NOISE - 1] : 0;
    size_t above = code + NOISE < UINT8_MAX ? counts[code + NOISE + 1] : 0;
    return counts[code] > ratio * below && counts[code] > ratio * above;
}

int tb_lightmap_levels(const size_t counts[TB_CODE_COUNT], tb_level levels[TB_MAX_LEVELS],
                       size_t *rest) {
    size_t left[TB_CODE_COUNT];
    memcpy(left, counts, sizeof left);
    size_t texels = 0;
    int codes = 0;
    for (int code = 0; code < TB_CODE_COUNT; code++) {
        texels += counts[code];
        codes += counts[code] > 0;
    }
    /* Among many codes, the rare ones are soft edges. Among few, each was painted. */
    size_t least = codes > TB_MAX_LEVELS ? texels / RAREST : 0;
    int count = 0;
    *rest = 0;
    for (tb_level level = take_level(left); level.texels > 0; level = take_level(left)) {
        if (count == TB_MAX_LEVELS || level.texels < least || !stands_out(counts, level.code)) {
            *rest += level.texels;
            continue;
        }
        int place = count++;
        for (; place > 0 && levels[place - 1].code > level.code; place--) {
            levels[place] = levels[place - 1];
        }
        levels[place] = level;
    }
    return count;
}
