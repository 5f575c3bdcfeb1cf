/* How stock MToon holds a face shadow map.
 *
 * MToon is lit where N·L is above an edge. A texel that is lit while a level light goes from
 * azimuth a − h to a + h therefore needs a level normal at azimuth a, and an edge of cos h. The
 * normal goes in the normal texture. The edge goes in 1.0's shading shift texture, or in 0.x's
 * shading grade texture, and VRM programs differ in how they read those:
 *
 *                  shift texture   grade texture   tangents
 *     three-vrm    sRGB            ignored         from each triangle's derivatives
 *     UniVRM       linear          sRGB            smooth, and z is taken to be positive */
#ifndef TOONBAKE_CONVENTIONS_MTOON_SHADING_H
#define TOONBAKE_CONVENTIONS_MTOON_SHADING_H

#include "base/vector.h"

typedef enum tb_mtoon_viewer { TB_ANY_VIEWER, TB_THREE_VRM, TB_UNIVRM } tb_mtoon_viewer;

/* NULL past the last. */
const char *tb_mtoon_viewer_name(int viewer);

/* The fade from shade to light takes 3 degrees of the light's way, which hides 8-bit steps. */
#define TB_MTOON_FACE_TOONY 0.975F

/* The level lights that reach a texel, in degrees. */
typedef struct tb_lit_arc {
    float middle;
    float half;
} tb_lit_arc;

/* From the last angles at which it is lit, each from 0 to 180, toward +X and toward −X. */
tb_lit_arc tb_mtoon_arc(float right, float left);

/* The texture's codes run from the edge `first` to the edge `last`. In 0.x, `last` is the
 * material's own edge, and lower codes only darken. */
typedef struct tb_mtoon_edges {
    tb_mtoon_viewer viewer;
    bool old; /* MToon 0.x */
    float first;
    float last;
} tb_mtoon_edges;

#define TB_HALF_ARCS 181 /* whole degrees */

/* The range that serves the viewer best. `areas` says how much of the face has each half arc. */
tb_mtoon_edges tb_mtoon_fit_edges(const double areas[TB_HALF_ARCS], tb_mtoon_viewer viewer,
                                  bool old);

/* The value to store, from 0 to 1; and the edge that one of the two programs makes of it. */
float tb_mtoon_encode_edge(const tb_mtoon_edges *edges, float edge);
float tb_mtoon_decode_edge(const tb_mtoon_edges *edges, tb_mtoon_viewer reader, float stored);

/* How many degrees to turn the normal of a texel whose arc is wider than the range allows. Cut at
 * both ends, a patch of light beside the nose would become a false shadow under light from the
 * other side, so there the longer end is kept. */
float tb_mtoon_turn(const tb_mtoon_edges *edges, tb_lit_arc arc);

/* The half arc, in degrees, of a level normal with this edge. */
static inline float tb_mtoon_half_arc(float edge) {
    return tb_degrees(acosf(tb_clamp(edge, -1, 1)));
}

#endif
