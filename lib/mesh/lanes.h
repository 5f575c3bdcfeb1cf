/* A block of vectors with each component in a row of its own, as vector instructions want them. */
#ifndef TOONBAKE_MESH_LANES_H
#define TOONBAKE_MESH_LANES_H

#include "base/kernel.h"
#include "toonbake/vector.h"

#define TB_LANES 64

typedef struct tb_lanes {
    float x[TB_LANES], y[TB_LANES], z[TB_LANES];
} tb_lanes;

TB_INLINE tb_vec3 tb_lane(const tb_lanes *from, int i) {
    return (tb_vec3){from->x[i], from->y[i], from->z[i]};
}

TB_INLINE void tb_lane_put(tb_lanes *to, int i, tb_vec3 v) {
    to->x[i] = v.x;
    to->y[i] = v.y;
    to->z[i] = v.z;
}

#endif
