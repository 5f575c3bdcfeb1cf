/* The steps of computing tangents. MikkTSpace gives one tangent to each fan: the triangles around
 * a point that are joined by their edges and whose UVs wind the same way. */
#ifndef TOONBAKE_MESH_TANGENT_WORK_H
#define TOONBAKE_MESH_TANGENT_WORK_H

#include "mesh/long_loops.h"
#include "mesh/surface.h"
#include "mesh/weld.h"

/* What a triangle's UVs do. A fan is one of the first two. */
typedef enum tb_winding {
    TB_UPRIGHT = 1,
    TB_MIRRORED = 2,
    TB_FLAT = 4,     /* they span no area: it joins the first fan to reach it, and adds nothing */
    TB_COLLAPSED = 8 /* two corners are at one position: it is in no fan */
} tb_winding;

typedef struct tb_tangent_work {
    const tb_mesh *mesh;
    const tb_attribute *normals;
    const tb_attribute *uvs; /* two channels are read */
    bool v_up;
    bool runs_apart; /* no point is shared between runs */
    tb_triangles triangles;
    uint8_t *windings; /* by triangle */

    /* Points are corners with one position, normal and UV. A point has the number of a vertex that
     * it stands at, or failing that a later one. So do fans, of their points. */
    uint32_t *groups; /* by corner, its point; then by triangle corner, its fan */
    tb_buffer firsts; /* uint32_t by group: one of its corners, or TB_NO_CORNER */
} tb_tangent_work;

static inline uint32_t tb_group_count(const tb_tangent_work *work) {
    return (uint32_t)(work->firsts.size / sizeof(uint32_t));
}

static inline uint32_t *tb_group_firsts(const tb_tangent_work *work) {
    return (uint32_t *)work->firsts.data;
}

/* A new group's number. Check `firsts.failed` before using it. */
static inline uint32_t tb_add_group(tb_tangent_work *work, uint32_t corner) {
    tb_buffer_append(&work->firsts, &corner, sizeof corner);
    return tb_group_count(work) - 1;
}

/* Flipped before any step in v is taken, so that steps are rounded as they are in an importer. */
static inline float tb_upward_v(bool v_up, float v) {
    return v_up ? v : 1 - v;
}

static inline bool tb_same_position(tb_vec3 a, tb_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* These return false if memory runs out or the run is cancelled. */
bool tb_find_triangles(tb_tangent_work *work, tb_arena *arena);
bool tb_find_points(tb_tangent_work *work);

/* Takes points by triangle corner, and leaves fans there. */
bool tb_find_fans(tb_tangent_work *work);

/* Adds up each fan's tangent, not yet of unit length. w gets its sign, and stays 0 in a fan of
 * flat triangles. */
bool tb_sum_fans(const tb_tangent_work *work, tb_vec4 *sums);

#endif
