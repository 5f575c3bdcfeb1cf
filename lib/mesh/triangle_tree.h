/* A bounding volume hierarchy over triangles, for rays and nearest points. */
#ifndef TOONBAKE_MESH_TRIANGLE_TREE_H
#define TOONBAKE_MESH_TRIANGLE_TREE_H

#include "base/memory.h"
#include "base/vector.h"

typedef struct tb_tree_node {
    tb_vec3 low;
    tb_vec3 high;
    uint32_t first; /* a leaf's place in `order`, or the first of two nodes */
    uint32_t count; /* 0 unless it is a leaf */
} tb_tree_node;

typedef struct tb_triangle_tree {
    const tb_vec3 *corners; /* three for each triangle, borrowed */
    uint32_t *order;
    tb_tree_node *nodes; /* the first bounds them all */
} tb_triangle_tree;

/* A point of a triangle. */
typedef struct tb_tree_hit {
    uint32_t triangle;
    tb_vec3 weights;
    float distance; /* INFINITY where a ray misses */
} tb_tree_hit;

/* `count` is at least 1. Queries are exact to about 1e-7, so keep the corners within a few units
 * of the origin. */
tb_status tb_tree_build(const tb_vec3 *corners, uint32_t count, tb_arena *arena,
                        tb_triangle_tree *tree, tb_log *log);

/* Follows corners that have moved. */
void tb_tree_refit(const tb_triangle_tree *tree);

/* The first triangle, from either side, along a unit direction. */
tb_tree_hit tb_tree_cast(const tb_triangle_tree *tree, tb_vec3 origin, tb_vec3 direction);

/* The same for a short ray, which is much faster: it misses all that is farther than `reach`. */
tb_tree_hit tb_tree_cast_within(const tb_triangle_tree *tree, tb_vec3 origin, tb_vec3 direction,
                                float reach);

/* The nearest point, or the first found within `enough`. A good `guess` of the triangle saves most
 * of the search. */
tb_tree_hit tb_tree_nearest(const tb_triangle_tree *tree, tb_vec3 point, uint32_t guess,
                            float enough);

/* The nearest point of one triangle. */
tb_tree_hit tb_tree_project(const tb_triangle_tree *tree, tb_vec3 point, uint32_t triangle);

static inline tb_vec3 tb_tree_point(const tb_triangle_tree *tree, uint32_t triangle,
                                    tb_vec3 weights) {
    const tb_vec3 *corners = tree->corners + 3 * (size_t)triangle;
    return tb_transform_vector(&(tb_affine){corners[0], corners[1], corners[2]}, weights);
}

/* Of twice the triangle's area in length. */
static inline tb_vec3 tb_tree_normal(const tb_triangle_tree *tree, uint32_t triangle) {
    const tb_vec3 *corners = tree->corners + 3 * (size_t)triangle;
    return tb_cross(tb_sub(corners[1], corners[0]), tb_sub(corners[2], corners[0]));
}

#endif
