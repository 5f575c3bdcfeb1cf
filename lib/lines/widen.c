/* A stroke thinner than a texel is drawn pale, and its half-coverage contour is a row of beads or
 * nothing. Its ink still tells its centre, so it is drawn again there, wider. */
#include "base/kernel.h"
#include "base/parallel.h"
#include "lines/ink.h"

#include <string.h>

#define REACH 2     /* texels to each side of a crest */
#define BAND 32     /* rows in one task */
#define STRETCH 256 /* texels at a time, on the stack */

/* Across the stroke is along `step`, and `other` leads along the stroke. */
typedef struct way {
    ptrdiff_t step;
    ptrdiff_t other;
} way;

static int sum_across(const uint8_t *at, ptrdiff_t step) {
    return at[-step] + at[0] + at[step];
}

/* A slanting stroke is a texel aside in the next row. */
static int sum_widely(const uint8_t *at, ptrdiff_t step) {
    return at[-REACH * step] + sum_across(at, step) + at[REACH * step];
}

/* Whether the ink falls away on one side of a crest, if only to rise to the next stroke. */
static bool falls_away(const uint8_t *at, ptrdiff_t step) {
    return 4 * tb_min_int(at[step], at[REACH * step]) <= 3 * at[0];
}

/* A thin stroke stands out on both sides and goes on at both ends, which grain and JPEG's ringing
 * do not. The pale rim of a wide stroke has much more ink at one end. */
static bool is_thin_stroke(const uint8_t *at, way across, int faintest) {
    int sum = sum_across(at, across.step);
    int before = sum_widely(at - across.other, across.step);
    int after = sum_widely(at + across.other, across.step);
    return sum >= faintest && falls_away(at, across.step) && falls_away(at, -across.step) &&
           2 * tb_min_int(before, after) >= sum &&
           tb_max_int(at[-across.other], at[across.other]) < at[0] + UINT8_MAX / 2;
}

static void redraw(const uint8_t *at, uint8_t *target, ptrdiff_t step) {
    float centre = (float)(at[step] - at[-step]) / (float)sum_across(at, step);
    for (int i = -1; i <= 1; i++) {
        float coverage = tb_saturate((TB_LEAST_STROKE + 1) / 2 - fabsf((float)i - centre));
        target[i * step] =
            (uint8_t)tb_max_int(target[i * step], (int)(coverage * UINT8_MAX + 0.5F));
    }
}

TB_KERNEL static void mark_crests(const uint8_t *row, ptrdiff_t step, int count,
                                  uint8_t *restrict marks) {
    for (int x = 0; x < count; x++) {
        uint16_t sum = (uint16_t)(row[x - step] + row[x] + row[x + step]);
        marks[x] = (row[x] > row[x - step]) & (row[x] >= row[x + step]) &
                   (sum < (uint16_t)(TB_LEAST_STROKE * UINT8_MAX));
    }
}

static void widen_row(const uint8_t *row, int width, way across, int faintest, uint8_t *target) {
    for (int from = REACH; from < width - REACH; from += STRETCH) {
        uint8_t marks[STRETCH];
        int count = tb_min_int(STRETCH, width - REACH - from);
        mark_crests(row + from, across.step, count, marks);
        for (const uint8_t *mark = marks; (mark = memchr(mark, 1, marks + count - mark)); mark++) {
            ptrdiff_t x = from + (mark - marks);
            if (is_thin_stroke(row + x, across, faintest)) {
                redraw(row + x, target + x, across.step);
            }
        }
    }
}

/* A row writes to its neighbours, so the even bands of rows go first, and then the odd ones. */
typedef struct widening {
    const tb_image *ink;
    tb_image *wide;
    int faintest;
    int turn;
} widening;

static tb_status widen_bands(void *context, tb_range pairs, tb_log *log) {
    (void)log;
    const widening *self = context;
    int width = self->ink->width;
    for (int pair = (int)pairs.first; pair < (int)pairs.end; pair++) {
        int top = REACH + (2 * pair + self->turn) * BAND;
        for (int y = top; y < tb_min_int(top + BAND, self->ink->height - REACH); y++) {
            const uint8_t *row = tb_image_row(self->ink, y);
            widen_row(row, width, (way){1, width}, self->faintest, tb_image_row(self->wide, y));
            widen_row(row, width, (way){width, 1}, self->faintest, tb_image_row(self->wide, y));
        }
    }
    return TB_OK;
}

tb_status tb_lines_widen(tb_image *ink, float faintest, tb_log *log) {
    tb_image wide = {0};
    TB_TRY(tb_image_convert(ink, 1, TB_U8, &wide, log));
    widening task = {ink, &wide, (int)(faintest * UINT8_MAX) + 1};
    uint32_t pairs = (uint32_t)ink->height / (2 * BAND) + 1;
    tb_status status = TB_OK;
    for (; status == TB_OK && task.turn < 2; task.turn++) {
        status = tb_parallel_tasks(pairs, 1, widen_bands, &task, log);
    }
    tb_image_free(ink);
    *ink = wide;
    return status;
}
