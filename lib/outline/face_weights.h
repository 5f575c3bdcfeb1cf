/* What each face adds to the directions at its corners. */
#ifndef TOONBAKE_OUTLINE_FACE_WEIGHTS_H
#define TOONBAKE_OUTLINE_FACE_WEIGHTS_H

#include "toonbake/scene.h"

typedef struct tb_face_weights {
    tb_vec3 *normals; /* by face: of unit length, or zero where it has no area */
    float *weights;   /* by corner: its angle, or its face's area; 0 in a face with no area */
} tb_face_weights;

/* Fills both arrays. `diagonal` is the mesh's. */
void tb_weigh_faces(const tb_mesh *mesh, double diagonal, bool by_area, const tb_face_weights *out);

#endif
