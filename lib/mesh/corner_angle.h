/* The angle of a corner, in plain arithmetic: it vectorises, and is the same on every machine. */
#ifndef TOONBAKE_MESH_CORNER_ANGLE_H
#define TOONBAKE_MESH_CORNER_ANGLE_H

#include "base/kernel.h"
#include "base/vector.h"

#include <float.h>

/* atan2 of a sine that is not negative, within 1e-6, by formula 4.4.49 of Abramowitz and Stegun. */
TB_INLINE float tb_corner_angle(float sine, float cosine) {
    float y = sine;
    float x = fabsf(cosine);
    float t = tb_min(x, y) / tb_max(tb_max(x, y), FLT_MIN);
    float tt = t * t;
    float tail = -0.0752896400F + tt * (0.0429096138F + tt * (-0.0161657367F + tt * 0.0028662257F));
    float middle = 0.1999355085F + tt * (-0.1420889944F + tt * (0.1065626393F + tt * tail));
    float angle = t * (1 + tt * (-0.3333314528F + tt * middle));
    angle = y > x ? (float)(TB_PI / 2) - angle : angle;
    return cosine < 0 ? (float)TB_PI - angle : angle;
}

#endif
