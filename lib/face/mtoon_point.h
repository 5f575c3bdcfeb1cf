/* One point of a face: how it should be lit, and the tangent frames that VRM programs have there.
 */
#ifndef TOONBAKE_FACE_MTOON_POINT_H
#define TOONBAKE_FACE_MTOON_POINT_H

#include "face/mtoon_face.h"

typedef struct tb_mtoon_point {
    tb_vec2 uv;
    tb_vec3 normal; /* that MToon should light it with */
    float edge;
    tb_affine frames[TB_UNIVRM + 1]; /* by viewer */
} tb_mtoon_point;

/* For each vertex, the sums over its triangles of the ways in which u grows and v falls. */
typedef struct tb_mtoon_tangent {
    tb_vec3 across;
    tb_vec3 up;
} tb_mtoon_tangent;

/* `tangents` starts zeroed. */
void tb_mtoon_sum_tangents(const tb_mtoon_source *source, tb_mtoon_tangent *tangents);

tb_mtoon_point tb_mtoon_point_at(const tb_mtoon_source *source, const tb_mtoon_tangent *tangents,
                                 uint32_t triangle, tb_vec3 weights);

/* The level lights that reach a point with this unit normal and edge. */
tb_lit_arc tb_mtoon_arc_of(const tb_mtoon_source *source, tb_vec3 normal, float edge);

/* A triangle's sides from its first corner. */
typedef struct tb_mtoon_sides {
    tb_vec3 space[2];
    tb_vec2 uv[2];
    float uv_area; /* doubled, and signed */
} tb_mtoon_sides;

tb_mtoon_sides tb_mtoon_sides_of(const tb_mtoon_source *source, uint32_t triangle);

#endif
