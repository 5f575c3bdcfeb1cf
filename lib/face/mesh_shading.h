/* The last angle at which each point of a head is lit, as an artist would simplify it.
 *
 * It is worked out on two small grids about the head, not on the texture. So seams do not show, and
 * eye sockets, ears and the inside of the mouth shade like the skin in front of them. */
#ifndef TOONBAKE_FACE_MESH_SHADING_H
#define TOONBAKE_FACE_MESH_SHADING_H

#include "face/mesh_grid.h"
#include "face/mesh_surface.h"

typedef struct face_shading {
    float side;     /* 1 for light from +X, or −1; the grids have the light toward their +X */
    float axis;     /* the z of the upright line that the smooth head is round about */
    face_grid lean; /* by azimuth about the axis, and y: degrees by which the normal is turned on */
    face_grid nose; /* by x and y: the degrees that the nose adds, or takes away */
} face_shading;

tb_status tb_face_shading_create(const face_surface *surface, const tb_face_mesh_options *options,
                                 face_shading *shading, tb_log *log);

/* In degrees, and beyond 0 to 180 on the back of the head. */
void tb_face_shading_angles(const face_shading *shading, const tb_vec3 *points, int count,
                            float *angles);

/* mesh_nose.c: fills `nose`, once the rest is there. `radius` is half the head's width. */
void tb_face_shade_nose(const face_surface *surface, const tb_face_mesh_options *options,
                        float radius, face_shading *shading);

/* At an azimuth about the axis, with no nose. */
TB_INLINE float smooth_angle(const face_shading *shading, float around, float y) {
    return 90 + around + grid_at(&shading->lean, around, y);
}

static inline float face_key_angle(int key, int count) {
    return 180 * (float)key / (float)(count - 1);
}

#endif
