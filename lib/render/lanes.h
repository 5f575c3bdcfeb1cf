/* Fragments are shaded in batches, one array for each quantity, so that every loop vectorises. */
#ifndef TOONBAKE_RENDER_LANES_H
#define TOONBAKE_RENDER_LANES_H

#include "mesh/lanes.h"

#define LANES TB_LANES
#define LANE_GROUP 8 /* a batch is padded to a multiple of this, so that no loop has a tail */

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is a name that is being declared */
#define EACH_LANE(i, count) for (int i = 0; i < ((count) & -LANE_GROUP); i++)

typedef struct lanes4 {
    tb_lanes rgb;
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

TB_INLINE void add_to_lane(tb_lanes *lanes, int i, tb_vec3 value) {
    tb_lane_put(lanes, i, tb_add(tb_lane(lanes, i), value));
}

TB_INLINE tb_vec3 grey(float value) {
    return (tb_vec3){value, value, value};
}

TB_INLINE void fill_lanes(tb_lanes *lanes, int count, tb_vec3 value) {
    EACH_LANE(i, count) {
        tb_lane_put(lanes, i, value);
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
