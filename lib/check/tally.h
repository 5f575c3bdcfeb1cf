/* Counts faulty texels by tile, to tell where they are thickest. */
#ifndef TOONBAKE_CHECK_TALLY_H
#define TOONBAKE_CHECK_TALLY_H

#include "check/check.h"
#include "image/image.h"

#define TALLY_TILES 16 /* along each side */

/* Start it with the image's size and the rest zeroed. Threads may fill different rows of tiles. */
typedef struct tally {
    int width;
    int height;
    uint32_t tiles[TALLY_TILES][TALLY_TILES];
} tally;

/* The first texel of a tile, along a side of this size. */
static inline int tally_edge(int size, int tile) {
    return (tile * size + TALLY_TILES - 1) / TALLY_TILES;
}

static inline void tally_add(tally *self, int x, int y) {
    self->tiles[y * TALLY_TILES / self->height][x * TALLY_TILES / self->width]++;
}

/* Counts the faulty texels of row `y`, from `first` up to `end`. */
typedef uint32_t (*tally_counter)(const void *context, int y, int first, int end);

/* Goes over one row in `stride`, on all threads. A cancel cuts the count short, so the caller must
 * pass tb_carry_on before it shows a result. */
tally tb_tally_rows(int width, int height, int stride, tally_counter count, const void *context);

static inline tally tb_tally_image(int width, int height, tally_counter count,
                                   const void *context) {
    return tb_tally_rows(width, height, 1, count, context);
}

size_t tb_tally_count(const tally *self);

/* The tile with the most. */
tb_place tb_tally_place(const tally *self);

static inline double percent_of(size_t part, size_t whole) {
    return whole > 0 ? 100.0 * (double)part / (double)whole : 0;
}

#endif
