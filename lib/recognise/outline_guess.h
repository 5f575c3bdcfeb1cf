/* Whether vertex data with no tag holds another baker's outline directions. */
#ifndef TOONBAKE_RECOGNISE_OUTLINE_GUESS_H
#define TOONBAKE_RECOGNISE_OUTLINE_GUESS_H

#include "conventions/outline_encoding.h"

/* Looks in the colours, which the sRGB curve may have bent, and then in the tangents. */
bool tb_recognise_outline(const tb_mesh *mesh, tb_outline_encoding *encoding);

/* A true tangent is square to its normal, and an outline direction leans along it. */
bool tb_tangents_hold_directions(const tb_mesh *mesh);

/* What the sRGB curve may have done to colours that were meant as data. */
typedef enum tb_bend { TB_UNBENT, TB_SRGB_ENCODED, TB_SRGB_DECODED, TB_BEND_COUNT } tb_bend;

/* The vector that a colour holds, once the bend is undone. */
tb_vec3 tb_unbent_vector(tb_vec3 color, tb_bend undone);

/* Within what storage can do to a unit vector: eight bits cost under 0.01 of its length. */
static inline bool tb_is_about_unit(tb_vec3 vector) {
    const float slack = 0.1F;
    float squared = tb_dot(vector, vector);
    return squared > (1 - slack) * (1 - slack) && squared < (1 + slack) * (1 + slack);
}

#endif
