/* Rasterises pieces in one tile. Each edge of a piece has a function of the sample's place that is
 * at least 0 inside, and that changes by a constant from pixel to pixel. The walk steps these, and
 * the nearness, for the eight samples of two pixels at a time. Tests are sign bits, not
 * comparisons, since a compiler can split those over narrower registers. */
#include "render/raster.h"

#include "base/kernel.h"

#include <string.h>

#define PAIR (2 * SAMPLES)
#define FETCHED_AHEAD 8 /* pieces; a tile's lie all over memory */

/* A piece is skipped if it lies behind all samples of the blocks under it. The blocks' farthest
 * samples are found again after so many pieces. */
#define BLOCK 8
#define BLOCKS (TILE / BLOCK)
#define DRAWN_BETWEEN_LOOKS 32

typedef int32_t ints __attribute__((vector_size(4 * PAIR)));
/* Unsigned, since the unused step past the last pixel of a row may overflow. */
typedef uint32_t wrapping __attribute__((vector_size(4 * PAIR)));
typedef float floats __attribute__((vector_size(4 * PAIR)));

/* The edge functions and the nearness at a pair of pixels. */
typedef struct pair {
    wrapping edges[3];
    floats nearness;
} pair;

typedef struct walk {
    pair row;           /* at the start of the row */
    uint32_t across[3]; /* to the next pair */
    uint32_t down[3];
    float nearness_across;
    float nearness_down;
    int left, right, top, bottom; /* in the tile */
} walk;

/* False if the piece misses every sample of the tile. */
TB_INLINE bool start_walk(const bins *from, const piece *shape, int tile, walk *restrict w) {
    /* In eighths of a pixel: the samples of two pixels side by side, or both centres. */
    static const ints spread_x = {3, 7, 1, 5, 11, 15, 9, 13};
    static const ints spread_y = {1, 3, 5, 7, 1, 3, 5, 7};
    static const ints centre_x = {4, 4, 4, 4, 12, 12, 12, 12};
    static const ints centre_y = {4, 4, 4, 4, 4, 4, 4, 4};
    const int64_t far_inside = 1 << 30;
    ints xs = from->port.aliased ? centre_x : spread_x;
    ints ys = from->port.aliased ? centre_y : spread_y;
    int tile_x = tile % from->columns * TILE;
    int tile_y = tile / from->columns * TILE;
    w->left = tb_max_int(shape->box[0] - tile_x, 0) & ~1;
    w->right = tb_min_int(shape->box[1] - tile_x, TILE - 1);
    w->top = tb_max_int(shape->box[2] - tile_y, 0);
    w->bottom = tb_min_int(shape->box[3] - tile_y, TILE - 1);
    int shift = from->grid_bits - __builtin_ctz(SAMPLE_GRID);
    int32_t x = (tile_x + w->left) << from->grid_bits;
    int32_t y = (tile_y + w->top) << from->grid_bits;
    int64_t exact[3];
    for (int k = 0; k < 3; k++) {
        int next = (k + 1) % 3;
        int32_t per_x = shape->y[k] - shape->y[next];
        int32_t per_y = shape->x[next] - shape->x[k];
        bool top_left = per_x > 0 || (per_x == 0 && per_y > 0);
        exact[k] = (int64_t)per_x * (x - shape->x[k]) + (int64_t)per_y * (y - shape->y[k]);
        /* Samples lie whole steps of the sample grid from here, so the bits below a step cannot
         * change the sign. Taking 1 off leaves a sample on the edge to the other triangle. */
        int64_t start = (exact[k] - !top_left) >> shift;
        int64_t gain = (int64_t)tb_max_int(per_x, 0) * (w->right - w->left + 1) +
                       (int64_t)tb_max_int(per_y, 0) * (w->bottom - w->top + 1);
        if (start + gain * SAMPLE_GRID < 0) {
            return false;
        }
        /* An edge so far away would overflow, and excludes no sample, so it is set to 0. */
        int32_t kept = start < far_inside ? 1 : 0;
        w->row.edges[k] =
            (wrapping)((int32_t)start * kept + xs * (per_x * kept) + ys * (per_y * kept));
        w->across[k] = 2 * SAMPLE_GRID * per_x * kept;
        w->down[k] = SAMPLE_GRID * per_y * kept;
    }
    double scale = 1 / (double)(exact[0] + exact[1] + exact[2]);
    double to_second = (shape->nearness[1] - shape->nearness[0]) * scale;
    double to_third = (shape->nearness[2] - shape->nearness[0]) * scale;
    double step = 1 << shift;
    float per_x = (float)(step * (to_second * (shape->y[2] - shape->y[0]) +
                                  to_third * (shape->y[0] - shape->y[1])));
    float per_y = (float)(step * (to_second * (shape->x[0] - shape->x[2]) +
                                  to_third * (shape->x[1] - shape->x[0])));
    double corner = shape->nearness[0] + to_second * (double)exact[2] + to_third * (double)exact[0];
    w->row.nearness = (float)corner + (__builtin_convertvector(xs, floats) * per_x +
                                       __builtin_convertvector(ys, floats) * per_y);
    w->nearness_across = 2 * SAMPLE_GRID * per_x;
    w->nearness_down = SAMPLE_GRID * per_y;
    return true;
}

TB_INLINE void step_across(const walk *w, pair *at) {
    for (int k = 0; k < 3; k++) {
        at->edges[k] += w->across[k];
    }
    at->nearness += w->nearness_across;
}

TB_INLINE void step_down(walk *w) {
    for (int k = 0; k < 3; k++) {
        w->row.edges[k] += w->down[k];
    }
    w->row.nearness += w->nearness_down;
}

/* All ones at the samples that the piece misses, or where `hidden` has its sign bit. */
#define MISSED(at, hidden)                                                                         \
    (((ints)((at).edges[0] | (at).edges[1] | (at).edges[2]) | (hidden)) >> 31)

TB_INLINE void raster_solid(const bins *from, const piece *shape, int tile, uint32_t owner,
                            tile_samples *restrict samples) {
    walk w;
    if (!start_walk(from, shape, tile, &w)) {
        return;
    }
    for (int y = w.top; y <= w.bottom; y++, step_down(&w)) {
        pair here = w.row;
        for (int x = w.left; x <= w.right; x += 2, step_across(&w, &here)) {
            floats nearness = here.nearness;
            size_t at = (size_t)(y * TILE + x) * SAMPLES;
            floats held;
            ints owners;
            memcpy(&held, &samples->nearness[at], sizeof held);
            memcpy(&owners, &samples->owner[at], sizeof owners);
            ints missed = MISSED(here, ~(ints)(held - nearness));
            held = (floats)(((ints)held & missed) | ((ints)nearness & ~missed));
            owners = (owners & missed) | ((int32_t)owner & ~missed);
            memcpy(&samples->nearness[at], &held, sizeof held);
            memcpy(&samples->owner[at], &owners, sizeof owners);
        }
    }
}

/* Positive floats are in the order of their bits. */
TB_INLINE void find_farthest(const tile_samples *samples, int32_t farthest[BLOCKS][BLOCKS]) {
    for (int row = 0; row < BLOCKS; row++) {
        for (int column = 0; column < BLOCKS; column++) {
            const float *corner =
                &samples->nearness[(size_t)(row * TILE + column) * BLOCK * SAMPLES];
            int32_t least = INT32_MAX;
            for (int y = 0; y < BLOCK; y++) {
                for (int i = 0; i < BLOCK * SAMPLES; i++) {
                    int32_t bits = 0;
                    memcpy(&bits, &corner[y * TILE * SAMPLES + i], sizeof bits);
                    least = tb_min_int(bits, least);
                }
            }
            farthest[row][column] = least;
        }
    }
}

TB_INLINE bool is_hidden(const piece *shape, int left, int top, int32_t farthest[BLOCKS][BLOCKS]) {
    const float rounding = 1.0001F;
    float nearest =
        tb_max(tb_max(shape->nearness[0], shape->nearness[1]), shape->nearness[2]) * rounding;
    int32_t bits = 0;
    memcpy(&bits, &nearest, sizeof bits);
    int last_row = tb_min_int(shape->box[3] - top, TILE - 1) / BLOCK;
    int last_column = tb_min_int(shape->box[1] - left, TILE - 1) / BLOCK;
    for (int row = tb_max_int(shape->box[2] - top, 0) / BLOCK; row <= last_row; row++) {
        for (int column = tb_max_int(shape->box[0] - left, 0) / BLOCK; column <= last_column;
             column++) {
            if (bits >= farthest[row][column]) {
                return false;
            }
        }
    }
    return true;
}

/* Backward, so that surfaces come before their outlines' hulls, which they mostly hide. */
TB_KERNEL static void raster_solids(const bins *from, int tile, uint32_t count,
                                    tile_samples *restrict samples) {
    const piece **pieces = from->pieces + from->starts[tile];
    int left = tile % from->columns * TILE;
    int top = tile / from->columns * TILE;
    int32_t farthest[BLOCKS][BLOCKS] = {0};
    uint32_t drawn = 0;
    for (uint32_t i = count; i-- > 0;) {
        __builtin_prefetch(pieces[i > FETCHED_AHEAD ? i - FETCHED_AHEAD : 0]);
        if (!is_hidden(pieces[i], left, top, farthest)) {
            raster_solid(from, pieces[i], tile, i, samples);
            if (++drawn % DRAWN_BETWEEN_LOOKS == 0) {
                find_farthest(samples, farthest);
            }
        }
    }
}

TB_KERNEL static int raster_layer(const bins *from, const piece *shape, int tile, uint32_t owner,
                                  const tile_samples *samples, float reach,
                                  cover *restrict covers) {
    static const ints bits = {1, 2, 4, 8, 1, 2, 4, 8};
    walk w;
    if (!start_walk(from, shape, tile, &w)) {
        return 0;
    }
    int count = 0;
    for (int y = w.top; y <= w.bottom; y++, step_down(&w)) {
        pair here = w.row;
        for (int x = w.left; x <= w.right; x += 2, step_across(&w, &here)) {
            floats nearness = here.nearness;
            floats held;
            memcpy(&held, &samples->nearness[(size_t)(y * TILE + x) * SAMPLES], sizeof held);
            if (reach > 0) {
                held = from->port.ortho ? held - reach : held / (1 + held * reach);
            }
            ints masks = bits & ~MISSED(here, (ints)(nearness - held));
            for (int k = 0; k < PAIR; k += SAMPLES) {
                int mask = masks[k] | masks[k + 1] | masks[k + 2] | masks[k + 3];
                covers[count] =
                    (cover){owner,
                            (uint16_t)(y * TILE + x + k / SAMPLES),
                            (uint16_t)mask,
                            {nearness[k], nearness[k + 1], nearness[k + 2], nearness[k + 3]}};
                count += mask != 0;
            }
        }
    }
    return count;
}

void tb_raster_solids(const bins *from, int tile, uint32_t count, tile_samples *samples) {
    raster_solids(from, tile, count, samples);
}

int tb_raster_layer(const bins *from, const piece *shape, int tile, uint32_t owner,
                    const tile_samples *samples, float reach, cover *covers) {
    return raster_layer(from, shape, tile, owner, samples, reach, covers);
}
