/* A small picture of triangles without perspective: at each pixel, which is nearest and how near.
 * Corners are given in pixels, with y up and z toward the viewer. */
#ifndef TOONBAKE_MESH_DEPTH_PICTURE_H
#define TOONBAKE_MESH_DEPTH_PICTURE_H

#include "base/memory.h"
#include "base/vector.h"

#define TB_NO_TRIANGLE UINT32_MAX

typedef struct tb_depth_picture {
    int side;
    float *depths;       /* -INFINITY where nothing is drawn */
    uint32_t *triangles; /* TB_NO_TRIANGLE there */
} tb_depth_picture;

/* False if memory runs out. Clear it before drawing. */
bool tb_depth_picture_create(tb_depth_picture *picture, int side, tb_arena *arena);
void tb_depth_picture_clear(const tb_depth_picture *picture);

/* Draws a triangle under this number, if its corners run counter-clockwise. */
void tb_depth_picture_draw(const tb_depth_picture *picture, const tb_vec3 corners[3],
                           uint32_t triangle);

/* The weights of a triangle's corners at the centre of a pixel. */
tb_vec3 tb_depth_picture_weights(const tb_vec3 corners[3], int x, int y);

#endif
