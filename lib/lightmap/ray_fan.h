/* Many rays from one point, traced through a triangle tree together. */
#ifndef TOONBAKE_LIGHTMAP_RAY_FAN_H
#define TOONBAKE_LIGHTMAP_RAY_FAN_H

#include "mesh/triangle_tree.h"

#define TB_FAN_BUNDLE 8 /* rays that one vector instruction takes */
#define TB_FAN_RAYS 256 /* a bit of a 32-bit word for each bundle */

/* Unit directions about +Z, as dense as the cosine of their angle to it. Those of one bundle are
 * neighbours. */
typedef struct tb_fan_pattern {
    int count;
    float x[TB_FAN_RAYS], y[TB_FAN_RAYS], z[TB_FAN_RAYS];
} tb_fan_pattern;

/* `count` is a power of two from TB_FAN_BUNDLE to TB_FAN_RAYS. */
void tb_fan_pattern_make(int count, tb_fan_pattern *pattern);

/* What stops rays, from either side. */
typedef struct tb_obstacles {
    tb_triangle_tree tree; /* has no nodes if nothing does */
    const bool *has_holes; /* by triangle; only those are asked about */
    bool (*is_solid_at)(const void *context, uint32_t triangle, tb_vec3 weights);
    const void *context;
} tb_obstacles;

typedef struct tb_fan {
    tb_affine frame; /* takes the pattern to the world: unit axes, and the rays' origin */
    float reach;
    bool nearest; /* otherwise a ray ends at any hit, and its length is then negative */
    /* The results: each ray's direction, and its length, which is `reach` if it met nothing. */
    float x[TB_FAN_RAYS], y[TB_FAN_RAYS], z[TB_FAN_RAYS];
    float lengths[TB_FAN_RAYS];
} tb_fan;

void tb_fan_trace(const tb_obstacles *obstacles, const tb_fan_pattern *pattern, tb_fan *fan);

#endif
