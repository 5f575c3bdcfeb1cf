/* The angle of a corner, in plain arithmetic: it vectorises, and is the same on every machine. */
#ifndef TOONBAKE_MESH_CORNER_ANGLE_H
#define TOONBAKE_MESH_CORNER_ANGLE_H

#include "base/kernel.h"
#include "toonbake/vector.h"

#include <float.h>

/* atan2, from 0 to 2π, within 1e-6. The series is that of atan about 0, after two halvings. */
TB_INLINE float tb_corner_angle(float sine, float cosine) {
    float y = fabsf(sine);
    float x = fabsf(cosine);
    float half_x = x + sqrtf(x * x + y * y);
    float t = y / tb_max(half_x + sqrtf(half_x * half_x + y * y), FLT_MIN);
    float tt = t * t;
    float tail = 1.0F / 7 - tt * (1.0F / 9 - tt * (1.0F / 11 - tt * (1.0F / 13)));
    float angle = 4 * t * (1 - tt * (1.0F / 3 - tt * (1.0F / 5 - tt * tail)));
    angle = cosine < 0 ? (float)TB_PI - angle : angle;
    return sine < 0 ? (float)(2 * TB_PI) - angle : angle;
}

#endif
