/* What each triangle adds to the directions at its corners. */
#ifndef TOONBAKE_OUTLINE_FACE_WEIGHTS_H
#define TOONBAKE_OUTLINE_FACE_WEIGHTS_H

#include "mesh/lanes.h"
#include "toonbake/surface.h"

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

#endif
