/* Fragments are shaded in batches, one array for each quantity, so that every loop vectorises. */
#ifndef TOONBAKE_RENDER_LANES_H
#define TOONBAKE_RENDER_LANES_H

#include "base/kernel.h"
#include "toonbake/vector.h"

#define LANES 64
#define LANE_GROUP 8 /* a batch is padded to a multiple of this, so that no loop has a tail */

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is a name that is being declared */
#define EACH_LANE(i, count) for (int i = 0; i < ((count) & -LANE_GROUP); i++)

typedef struct lanes3 {
    float x[LANES];
    float y[LANES];
    float z[LANES];
} lanes3;

typedef struct lanes4 {
    lanes3 rgb;
    float a[LANES];
} lanes4;

/* Places on a texture, and how they change from one pixel to the next. */
typedef struct uv_lanes {
    float u[LANES];
    float v[LANES];
    float du_dx[LANES];
    float dv_dx[LANES];
    float du_dy[LANES];
    float dv_dy[LANES];
} uv_lanes;

TB_INLINE tb_vec3 lane(const lanes3 *lanes, int i) {
    return (tb_vec3){lanes->x[i], lanes->y[i], lanes->z[i]};
}

TB_INLINE void set_lane(lanes3 *lanes, int i, tb_vec3 value) {
    lanes->x[i] = value.x;
    lanes->y[i] = value.y;
    lanes->z[i] = value.z;
}

TB_INLINE void add_to_lane(lanes3 *lanes, int i, tb_vec3 value) {
    set_lane(lanes, i, tb_add(lane(lanes, i), value));
}

TB_INLINE tb_vec3 grey(float value) {
    return (tb_vec3){value, value, value};
}

TB_INLINE void fill_lanes(lanes3 *lanes, int count, tb_vec3 value) {
    EACH_LANE(i, count) {
        set_lane(lanes, i, value);
    }
}

/* Unlike tb_normalize it has no branch. Zero stays zero. */
TB_INLINE tb_vec3 unit(tb_vec3 v) {
    return tb_scale(v, 1 / sqrtf(tb_max(tb_dot(v, v), 1e-30F)));
}

/* The share of a pixel where a value is at least 0, given its change across the pixel. */
TB_INLINE float soft_step(float value, float change) {
    const float tiny = 1e-12F;
    return tb_saturate((value + tiny) / tb_max(change, tiny) + 0.5F);
}

#endif
