/* The inside of a tb_rig_field. */
#ifndef TOONBAKE_FACE_RIG_PARTS_H
#define TOONBAKE_FACE_RIG_PARTS_H

#include "base/kernel.h"
#include "face/rig.h"
#include "toonbake/face_target.h"

/* In degrees for each unit. Keys that touch or cross are held this far apart, since a jump in a map
 * shows as a jagged edge. */
#define RIG_STEEPEST 4000.0F

#define RIG_ROWS 1536 /* of the terminator's table, from -TB_RIG_EXTENT to TB_RIG_EXTENT */

/* Where a key crosses a row, and how fast the angle rises there. */
typedef struct rig_knot {
    float x;
    float slope;
} rig_knot;

typedef struct rig_polyline {
    const tb_vec2 *points; /* a closed one repeats its first at the end, and so does a dot */
    size_t count;
} rig_polyline;

/* A shape or a stroke, as rings from the outermost inward. */
typedef struct rig_patch {
    float sign; /* 1 for light and -1 for shadow */
    int ring_count;
    rig_polyline *rings;
    float *angles;     /* by ring, times `sign`, so that they rise inward */
    float radius;      /* of a stroke, whose one ring is open; 0 for a shape */
    float lone_slope;  /* of a patch with one ring */
    tb_vec2 low, high; /* the box about the outermost ring */
} rig_patch;

struct tb_rig_field {
    int knot_count; /* the terminator's keys, and one behind the head at each end */
    float angles[TB_RIG_MOST_KEYS + 2];
    rig_knot *knots; /* by row, then by key */
    rig_patch *patches;
    size_t patch_count;
};

/* The slope between two stretches that keeps a cubic through them monotone (Fritsch and Butland).
 */
TB_INLINE float rig_joined_slope(float before, float after) {
    return 2 * before * after / (before + after);
}

/* Hermite's cubic from `from` to `to` at `t`, with each end's slope over the whole stretch. */
TB_INLINE float rig_cubic(float from, float to, float leaving, float arriving, float t) {
    float rise = to - from;
    float bend = (leaving - rise) * (1 - t) - (arriving - rise) * t;
    return from + t * (rise + (1 - t) * bend);
}

#endif
