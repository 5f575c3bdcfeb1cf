/* The rasteriser: projection, clipping, binning into tiles, and four samples for each pixel.
 * Vertices snap to a fixed-point grid and edges follow the top-left rule, so triangles that share
 * an edge cover each sample on it exactly once. */
#ifndef TOONBAKE_RENDER_RASTER_H
#define TOONBAKE_RENDER_RASTER_H

#include "base/memory.h"
#include "base/vector.h"

#define TILE 32
#define TILE_PIXELS (TILE * TILE)
#define SAMPLES 4
#define ALL_SAMPLES ((1 << SAMPLES) - 1)
#define SAMPLE_GRID 8 /* samples lie on eighths of a pixel */

/* The usual rotated grid, from the pixel's top left corner. */
static const int sample_x[SAMPLES] = {3, 7, 1, 5};
static const int sample_y[SAMPLES] = {1, 3, 5, 7};

/* In homogeneous pixels from the picture's centre, y down: it lands on (x / w, y / w). `depth` is
 * its distance along the view, which in perspective is also w. */
typedef struct clip_point {
    float x, y, w, depth;
} clip_point;

/* On the grid. `nearness` is linear across the picture and above 0. */
typedef struct grid_point {
    int32_t x, y;
    float nearness;
    uint32_t outside; /* a bit for each clipping plane that it lies beyond */
} grid_point;

typedef struct viewport {
    int width;
    int height;
    bool aliased;
    bool ortho;
    float near_depth;
    float far_depth; /* nothing is clipped by it, but in an ortho view all must be nearer */
} viewport;

static inline float nearness_at(const viewport *port, float depth) {
    return port->ortho ? port->far_depth - depth : 1 / depth;
}

static inline float depth_at(const viewport *port, float nearness) {
    return port->ortho ? port->far_depth - nearness : 1 / nearness;
}

enum { FRONT_FACES = 1, BACK_FACES = 2 };

/* Triangles to draw alike. The front is counter-clockwise. */
typedef struct draw {
    const clip_point *points; /* by vertex */
    const uint32_t *indices;
    uint32_t vertex_count;
    uint32_t triangle_count;
    int faces;
} draw;

/* A triangle that may cover a sample, wound clockwise. Clipping makes several from one. */
typedef struct piece {
    int32_t x[3];
    int32_t y[3];
    float nearness[3];
    uint32_t draw;
    uint32_t triangle;
    uint16_t box[4]; /* the first and last column, and row, of the pixels that it may touch */
} piece;

typedef struct bins {
    viewport port;
    int grid_bits;
    int columns;
    int rows;
    size_t *starts;       /* into `pieces`, for each tile and the end */
    const piece **pieces; /* in the order of the draws and their triangles */
    tb_arena arena;
} bins;

/* Call tb_arena_free on the bins' arena afterwards, whatever the result. */
tb_status tb_bin_draws(const viewport *port, const draw *draws, size_t count, bins *out,
                       tb_log *log);

/* By pixel, then sample. An empty sample has a nearness of 0. */
typedef struct tile_samples {
    float nearness[TILE_PIXELS * SAMPLES];
    uint32_t owner[TILE_PIXELS * SAMPLES];
} tile_samples;

/* The samples of one pixel that a piece covers. */
typedef struct cover {
    uint32_t owner;
    uint16_t pixel;
    uint16_t mask;
    float nearness[SAMPLES];
} cover;

/* Gives each empty sample to the nearest of the tile's first `count` pieces, and on a tie to the
 * later. An owner is a piece's number in its tile. */
void tb_raster_solids(const bins *from, int tile, uint32_t count, tile_samples *samples);

/* Lists the samples where a piece is at least as near as what they hold, or up to `reach` metres
 * behind, and leaves them as they are. Returns the number of covers, at most TILE_PIXELS. */
int tb_raster_layer(const bins *from, const piece *shape, int tile, uint32_t owner,
                    const tile_samples *samples, float reach, cover *covers);

#endif
