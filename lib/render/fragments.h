/* What shows in one tile. A fragment is one triangle in one pixel, and a pixel's colour is the sum
 * of its fragments' colours times their weights. No light changes the weights. */
#ifndef TOONBAKE_RENDER_FRAGMENTS_H
#define TOONBAKE_RENDER_FRAGMENTS_H

#include "render/view.h"

#define NO_INDEX UINT32_MAX

typedef struct fragment {
    const piece *shape;
    uint16_t pixel;
    uint16_t mask;
    float weight;
} fragment;

/* One thread's room. Start it zeroed. */
typedef struct tile_work {
    tile_samples samples;
    float alpha[TILE_PIXELS];
    tb_buffer fragments; /* those of one draw stand together */
    tb_buffer covers;
    tb_buffer layers;
    tb_buffer unsorted;
    tb_buffer cursors;
    uint32_t top_layer[TILE_PIXELS];
    struct batch *lanes;
} tile_work;

tile_work *tb_tile_work_create(void);
void tb_tile_work_free(tile_work *work);

static inline bool tile_is_empty(const view *seen, int tile) {
    return seen->tiles.starts[tile] == seen->tiles.starts[tile + 1];
}

/* Fills `samples`, and keeps the blended layers. These return false if memory runs out. */
bool tb_tile_rasterise(tile_work *work, const view *seen, int tile);

/* Then fills `fragments` and `alpha`. */
bool tb_tile_collect(tile_work *work, const view *seen, int tile);

#endif
