/* The steps behind toonbake/contour.h, for bakers that choose their own edges and texels. */
#ifndef TOONBAKE_IMAGE_CONTOUR_PARTS_H
#define TOONBAKE_IMAGE_CONTOUR_PARTS_H

#include "image/contour.h"

#define TB_HALF_COVERED 128
/* How near a point may come to a texel's centre: four steps of a float in the largest image. */
#define TB_CENTRE_CLEARANCE (1.0F / 256)

/* Moves the points that lie midway between two texels, as those of a hard edge do, along the line
 * between those texels. False if memory runs out. */
bool tb_loop_smooth(tb_vec2 *points, size_t count);

static inline float tb_segment_distance_squared(tb_vec2 point, tb_vec2 from, tb_vec2 to) {
    tb_vec2 along = {to.x - from.x, to.y - from.y};
    tb_vec2 offset = {point.x - from.x, point.y - from.y};
    float t = tb_saturate((offset.x * along.x + offset.y * along.y) /
                          (along.x * along.x + along.y * along.y));
    offset = (tb_vec2){offset.x - t * along.x, offset.y - t * along.y};
    return offset.x * offset.x + offset.y * offset.y;
}

/* Whether the texel under a point, or the nearest one, is on the island. */
static inline bool tb_on_island(const tb_image *island, float x, float y) {
    const uint8_t *row = tb_image_row(island, (int)tb_clamp(y, 0, (float)(island->height - 1)));
    return row[(int)tb_clamp(x, 0, (float)(island->width - 1))] != 0;
}

/* Turns counts into where each one's items end. */
static inline void tb_running_sums(uint32_t *counts, size_t size) {
    for (size_t i = 1; i < size; i++) {
        counts[i] += counts[i - 1];
    }
}

/* Where the rows of texel centres pass in or out of several sets of contours. */
typedef struct tb_crossings {
    uint32_t *row_starts; /* one more than there are rows */
    uint32_t *items;      /* the first texel after it << 16 | the set; in order of x in each row */
} tb_crossings;

/* The sets are stretched to `width` and `height`. False if memory runs out. */
bool tb_crossings_find(const tb_contours *sets, size_t count, int width, int height,
                       tb_crossings *crossings);
void tb_crossings_free(tb_crossings *crossings);

static inline int tb_crossing_x(uint32_t item) {
    return (int)(item >> 16);
}

static inline int tb_crossing_set(uint32_t item) {
    return (int)(item & UINT16_MAX);
}

#define TB_FAR 1e6F /* texels: the distance to no edge at all */

/* Straight segments, with an array for each field so that they load as vectors. Start it zeroed. */
typedef struct tb_edges {
    float *fields;
    size_t capacity;
    size_t count;
    float length; /* of all that tb_edges_add found within the frame */
    bool failed;  /* memory ran out */
} tb_edges;

/* Adds the contours between the points that `keep` marks (NULL: all), times `scale`, in as few
 * segments as stay within a hundredth of a texel. An open end goes straight on: a little way, and
 * further while it is off `island`, which is NULL or an 8-bit grey image of the contours' size. */
void tb_edges_add(tb_edges *edges, const tb_contours *contours, const bool *keep,
                  const tb_image *island, tb_vec2 scale);

/* Returns its length. */
float tb_edges_add_segment(tb_edges *edges, tb_vec2 from, tb_vec2 to);
void tb_edges_free(tb_edges *edges);

#define TB_TILE 16
#define TB_TILE_AREA (TB_TILE * TB_TILE)
#define TB_TILE_LEVELS 11 /* of a quadtree over the largest image */

/* One thread's place in a quadtree over some edges. Each level keeps only the edges that can be
 * nearest somewhere in its square, so a tile costs little when it is near the last one. Zero it
 * and set `edges` and `side`, the image's longer one. */
typedef struct tb_edge_cursor {
    const tb_edges *edges;
    int side;
    float limit; /* unless 0, a distance above it may come out as any other above it */
    struct {
        tb_edges edges;
        int square; /* which one they are for; 0 for none */
    } levels[TB_TILE_LEVELS];
    tb_edges quarter;
} tb_edge_cursor;

/* The edges that matter to the tile whose first texel is (x, y). NULL if memory runs out. */
const tb_edges *tb_edges_near(tb_edge_cursor *cursor, int x, int y);

/* The distances from that tile's texel centres. False if memory runs out. */
bool tb_edge_distances(tb_edge_cursor *cursor, int x, int y, float distances[TB_TILE_AREA]);
void tb_edge_cursor_free(tb_edge_cursor *cursor);

/* Threads take blocks of tiles, and walk both blocks and tiles in Z order, which suits a cursor. */
#define TB_BLOCK 128
#define TB_BLOCK_TILES (TB_BLOCK * TB_BLOCK / TB_TILE_AREA)

/* The count includes blocks that are outside the image. */
int tb_block_count(int side);

/* The first texel of a block's tile. */
void tb_tile_place(int block, int tile, int *x, int *y);

#endif
