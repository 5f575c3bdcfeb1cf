/* What each triangle adds to the directions at its corners. */
#ifndef TOONBAKE_OUTLINE_FACE_WEIGHTS_H
#define TOONBAKE_OUTLINE_FACE_WEIGHTS_H

#include "mesh/lanes.h"
#include "mesh/long_loops.h"
#include "mesh/surface.h"

typedef struct tb_weigher {
    const tb_mesh *mesh;
    tb_triangles triangles;
    float scale; /* to a diagonal of about 1, where no product overflows */
    bool by_area;
} tb_weigher;

/* The power of two for `scale`. */
float tb_weigher_scale(double diagonal);

typedef struct tb_weighed_block {
    uint32_t vertices[3][TB_LANES];
    float weights[3][TB_LANES]; /* the corner's angle, or the area; 0 where there is no area */
    tb_lanes normals;           /* of unit length, or zero where there is no area */
} tb_weighed_block;

/* Weighs up to TB_LANES triangles. */
void tb_weigh_triangles(const tb_weigher *weigher, const uint32_t *triangles, int count,
                        tb_weighed_block *block);

/* Lists the triangles that have a marked vertex, and returns how many there are. */
uint32_t tb_list_triangles(const tb_weigher *weigher, const bool *marked, uint32_t *listed);

typedef struct tb_weighed_corner {
    uint32_t triangle;
    int k;
    uint32_t vertex;
    uint32_t next_vertex;
    uint32_t previous_vertex;
    tb_vec3 normal;
    float weight;
} tb_weighed_corner;

/* Goes through the corners of the listed triangles, or with NULL, of all. A cancel ends it early.
 */
TB_INLINE void tb_each_corner(const tb_weigher *weigher, const uint32_t *listed, uint32_t count,
                              void (*visit)(void *, tb_weighed_corner), void *context) {
    for (uint32_t first = 0; first < count && tb_loop_goes_on(first); first += TB_LANES) {
        int size = tb_min_int(TB_LANES, (int)(count - first));
        uint32_t triangles[TB_LANES];
        for (int i = 0; i < size; i++) {
            triangles[i] = listed ? listed[first + i] : first + i;
        }
        tb_weighed_block block;
        tb_weigh_triangles(weigher, triangles, size, &block);
        for (int i = 0; i < size; i++) {
            for (int k = 0; k < 3; k++) {
                visit(context, (tb_weighed_corner){
                                   triangles[i], k, block.vertices[k][i],
                                   block.vertices[(k + 1) % 3][i], block.vertices[(k + 2) % 3][i],
                                   tb_lane(&block.normals, i), block.weights[k][i]});
            }
        }
    }
}

/* A sum holds weighted normals, and in w their weight. */
static inline void tb_add_corner(tb_vec4 *sum, tb_weighed_corner corner) {
    tb_vec4 part = {corner.normal.x, corner.normal.y, corner.normal.z, 1};
    *sum = (tb_vec4){sum->x + part.x * corner.weight, sum->y + part.y * corner.weight,
                     sum->z + part.z * corner.weight, sum->w + part.w * corner.weight};
}

static inline tb_vec3 tb_mean_normal(tb_vec4 sum) {
    return tb_scale(tb_xyz(sum), sum.w > 0 ? 1 / sum.w : 0);
}

/* In a mean normal shorter than this, faces have cancelled each other. */
#define TB_LEAST_MEAN 0.1F

static inline bool tb_has_cancelled(tb_vec4 sum) {
    tb_vec3 mean = tb_mean_normal(sum);
    return sum.w > 0 && tb_dot(mean, mean) < TB_LEAST_MEAN * TB_LEAST_MEAN;
}

#endif
