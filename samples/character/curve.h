/* Smooth curves through a few points. */
#ifndef TOONBAKE_SAMPLES_CURVE_H
#define TOONBAKE_SAMPLES_CURVE_H

#include "base/vector.h"

#define CURVE_POINTS 12

typedef struct curve {
    int count;
    tb_vec3 points[CURVE_POINTS];
} curve;

/* Catmull and Rom's spline, for t from 0 to 1, with the points evenly spaced in t. */
tb_vec3 curve_at(const curve *self, float t, bool closed);

/* The t at which a curve whose y only falls has this y. */
float curve_place_at_height(const curve *self, float y);

#endif
