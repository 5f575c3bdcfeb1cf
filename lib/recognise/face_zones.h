/* Where things lie on a head, in a portrait's frame: in face widths from the chin, with z toward
 * the viewer. The bounds were chosen on real characters. Each zone is for both sides of the face.
 */
#ifndef TOONBAKE_RECOGNISE_FACE_ZONES_H
#define TOONBAKE_RECOGNISE_FACE_ZONES_H

#include "base/box.h"

/* All of the skull, with its ears. */
#define HEAD_ZONE ((tb_box){{-INFINITY, -INFINITY, -1.8F}, {1.1F, 1.8F, 1}})

/* The face and what a game's shader may lay closely round it. */
#define SHEET_ZONE ((tb_box){{-INFINITY, -0.2F, -1.3F}, {0.7F, 1.4F, INFINITY}})

/* Where a piece may be a feature of the face, with the roots of the tongue and of the eyeballs. */
#define FEATURE_ZONE ((tb_box){{-INFINITY, -0.12F, -0.95F}, {0.68F, 1.1F, INFINITY}})

/* The eyes, with their lashes and brows. */
#define EYE_ZONE ((tb_box){{0.03F, 0.22F, -0.5F}, {0.5F, 0.98F, INFINITY}})

#define MOUTH_ZONE ((tb_box){{-INFINITY, 0.01F, -0.6F}, {0.28F, 0.42F, INFINITY}})
#define EAR_ZONE ((tb_box){{0.38F, -INFINITY, -INFINITY}, {INFINITY, INFINITY, -0.3F}})
#define NECK_ZONE ((tb_box){{-INFINITY, -0.45F, -INFINITY}, {0.45F, 0.4F, INFINITY}})

static inline bool in_zone(tb_box zone, tb_vec3 at) {
    float x = fabsf(at.x);
    return x > zone.low.x && x < zone.high.x && at.y > zone.low.y && at.y < zone.high.y &&
           at.z > zone.low.z && at.z < zone.high.z;
}

#endif
