/* Smooths a plane with an à-trous filter. Its taps come in opposite pairs, so a slope stays as it
 * is, and a pair that straddles a jump or a crease is left out. To take bands out, the taps spread
 * only until they span a band, and no value leaves the range that rounds to its own. */
#include "base/kernel.h"
#include "base/parallel.h"
#include "face/planes.h"

#include <stdlib.h>
#include <string.h>

#define WIDEST_STRIDE 64
#define CREASE 1.5F  /* bands by which a pair may bend */
#define SPANNED 3.5F /* bands across the taps, beyond which they spread no further */
#define CODES (UINT16_MAX + 1)
#define JUMP 0.0625F /* a pair that bends by more lies across an edge that stands still */

static int compare_gaps(const void *a, const void *b) {
    return *(const uint16_t *)a - *(const uint16_t *)b;
}

/* The median gap between the values in use: 1/255 for an 8-bit map, whatever file it is in now. */
static tb_status find_band_height(const tb_image *plane, float *height, tb_log *log) {
    const size_t fewest_gaps = 8; /* fewer are a mask's jumps, and no bands */
    uint16_t *table = tb_alloc_zeroed(CODES, sizeof *table);
    if (!table) {
        return tb_out_of_memory(log);
    }
    const float *values = plane->pixels;
    for (size_t i = 0; i < (size_t)plane->width * (size_t)plane->height; i++) {
        table[(int)(values[i] * UINT16_MAX + 0.5F)] = 1;
    }
    size_t gaps = 0;
    for (int code = 0, last = -1; code < CODES; code++) {
        if (table[code] && last >= 0) {
            table[gaps++] = (uint16_t)(code - last);
        }
        last = table[code] ? code : last;
    }
    qsort(table, gaps, sizeof *table, compare_gaps);
    uint16_t median = table[gaps / 2];
    *height = gaps < fewest_gaps ? 1.0F / UINT8_MAX : (float)median / UINT16_MAX;
    free(table);
    return TB_OK;
}

typedef struct pass {
    const tb_image *original;
    float crease;  /* the most that a pair may bend */
    float slack;   /* the most that a value may move from the original */
    float spanned; /* wide taps that differ by this much leave their texel alone */
    const tb_image *source;
    int stride;
    tb_image *filtered;
} pass;

TB_INLINE float pull(float centre, float a, float b, float crease) {
    float bend = a + b - 2 * centre;
    return fabsf(bend) < crease ? bend : 0;
}

/* `across` is the stride, or less at the image's side. */
TB_INLINE float filter_texel(const pass *self, const float *above, const float *row,
                             const float *below, int x, int across, float original) {
    float centre = row[x];
    float crease = self->crease;
    float straight = pull(centre, row[x - across], row[x + across], crease) +
                     pull(centre, above[x], below[x], crease);
    float slanted = pull(centre, above[x - across], below[x + across], crease) +
                    pull(centre, above[x + across], below[x - across], crease);
    float span = fabsf(row[x + across] - row[x - across]) + fabsf(below[x] - above[x]);
    float value = span < self->spanned ? centre + straight / 8 + slanted / 16 : centre;
    float slack = original > 0 && original < 1 ? self->slack : 0; /* never and always lit stay so */
    return tb_clamp(value, original - slack, original + slack);
}

TB_KERNEL static void filter_row(pass self, int y, float *restrict out) {
    int width = self.source->width;
    int down = tb_min_int(self.stride, tb_min_int(y, self.source->height - 1 - y));
    const float *above = tb_image_row(self.source, y - down);
    const float *row = tb_image_row(self.source, y);
    const float *below = tb_image_row(self.source, y + down);
    const float *original = tb_image_row(self.original, y);
    int margin = tb_min_int(self.stride, (width + 1) / 2);
    for (int x = 0; x < margin; x++) {
        int far = width - 1 - x;
        out[x] = filter_texel(&self, above, row, below, x, x, original[x]);
        out[far] = filter_texel(&self, above, row, below, far, x, original[far]);
    }
#pragma omp simd
    for (int x = margin; x < width - margin; x++) {
        out[x] = filter_texel(&self, above, row, below, x, self.stride, original[x]);
    }
}

static tb_status filter_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const pass *self = context;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        filter_row(*self, y, tb_image_row(self->filtered, y));
    }
    return TB_OK;
}

static tb_status filter(tb_image *plane, pass self, const int *strides, size_t count, tb_log *log) {
    const int widest_plain_stride = 2;
    float spanned = self.spanned;
    tb_image turns[2] = {{0}, {0}};
    TB_TRY(tb_image_create(&turns[0], plane->width, plane->height, 1, TB_FLOAT, log));
    tb_status status = tb_image_create(&turns[1], plane->width, plane->height, 1, TB_FLOAT, log);
    self.source = plane;
    for (size_t i = 0; status == TB_OK && i < count; i++) {
        self.stride = strides[i];
        self.spanned = self.stride > widest_plain_stride ? spanned : INFINITY;
        self.filtered = &turns[i % 2];
        status = tb_each_row(plane, filter_rows, &self, log);
        self.source = self.filtered;
    }
    size_t last = (count - 1) % 2;
    tb_image_free(&turns[1 - last]);
    tb_image_free(plane);
    *plane = turns[last];
    return status;
}

tb_status tb_plane_remove_bands(tb_image *plane, tb_log *log) {
    static const int strides[] = {1, 1, 2, 4, 8, 16, 32, WIDEST_STRIDE, 8, 4, 2, 1};
    float band = 0;
    TB_TRY(find_band_height(plane, &band, log));
    return filter(plane, (pass){plane, CREASE * band, band / 2, SPANNED * band}, strides,
                  TB_COUNT(strides), log);
}

/* A pass adds half its stride's square to the variance. Each stride is used twice before the next,
 * so that wide taps never see what narrow ones have not smoothed. */
tb_status tb_plane_smooth(tb_image *plane, int radius, tb_log *log) {
    int strides[32];
    size_t count = 0;
    for (int left = 2 * radius * radius; left > 0 && count < TB_COUNT(strides); count++) {
        strides[count] = tb_min_int(1 << count / 2, (int)sqrtf((float)left));
        left -= strides[count] * strides[count];
    }
    return count > 0 ? filter(plane, (pass){plane, JUMP, 1, INFINITY}, strides, count, log) : TB_OK;
}
