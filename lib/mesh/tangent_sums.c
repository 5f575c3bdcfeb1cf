/* Adds up the tangents of fans. Threads compute blocks of triangles with vector instructions, and
 * the blocks are added in order, so that the sums never depend on the thread count. */
#include "mesh/corner_angle.h"
#include "mesh/lanes.h"
#include "mesh/tangent_work.h"

#include <stdlib.h>

#define BLOCKS_AT_ONCE 512 /* their results stay in the cache until they are added */

typedef struct block {
    tb_lanes corners[3];
} block;

TB_INLINE tb_vec3 flatten(tb_vec3 v, tb_vec3 normal) {
    return tb_add_scaled(v, normal, -tb_dot(v, normal));
}

/* Small enough to be squared twice over, whatever the model's units. */
TB_INLINE tb_vec3 tame(tb_vec3 v) {
    return tb_scale(v, 1 / tb_max(fabsf(v.x) + fabsf(v.y) + fabsf(v.z), FLT_MIN));
}

typedef struct inputs {
    tb_lanes positions[3];
    tb_lanes normals[3];
    tb_lanes uvs[2]; /* from the first corner to each other one */
} inputs;

TB_INLINE void gather(const tb_tangent_work *work, uint32_t first, int count, inputs *in) {
    for (int i = 0; i < count; i++) {
        uint32_t corners[3];
        for (int k = 0; k < 3; k++) {
            corners[k] = tb_triangle_corner(&work->triangles, first + (uint32_t)i, k);
            tb_lane_put(&in->positions[k], i, tb_corner_position(work->mesh, corners[k]));
            tb_lane_put(&in->normals[k], i, tb_attribute_vec3(work->normals, corners[k]));
        }
        for (int k = 0; k < 2; k++) {
            tb_vec2 step = tb_uv_step(work, corners[0], corners[k + 1]);
            in->uvs[k].x[i] = step.x;
            in->uvs[k].y[i] = step.y;
        }
    }
}

/* The triangle's direction of rising u in the plane of each corner's normal, times the corner's
 * angle in that plane. */
TB_KERNEL static void weigh_block(const tb_tangent_work *work, uint32_t first, int count,
                                  block *out) {
    inputs in;
    tb_lanes edges[3];
    tb_lanes along_u;
    gather(work, first, count, &in);
#pragma omp simd
    for (int i = 0; i < count; i++) {
        tb_vec3 a = tb_sub(tb_lane(&in.positions[1], i), tb_lane(&in.positions[0], i));
        tb_vec3 b = tb_sub(tb_lane(&in.positions[2], i), tb_lane(&in.positions[0], i));
        float area = in.uvs[0].x[i] * in.uvs[1].y[i] - in.uvs[0].y[i] * in.uvs[1].x[i];
        tb_vec3 u = tb_sub(tb_scale(a, in.uvs[1].y[i]), tb_scale(b, in.uvs[0].y[i]));
        tb_lane_put(&along_u, i, tb_scale(tame(u), area > 0 ? 1.0F : -1.0F));
        tb_lane_put(&edges[0], i, tame(a));
        tb_lane_put(&edges[1], i,
                    tame(tb_sub(tb_lane(&in.positions[2], i), tb_lane(&in.positions[1], i))));
        tb_lane_put(&edges[2], i, tame(tb_scale(b, -1)));
    }
    for (int k = 0; k < 3; k++) {
        const tb_lanes *arrivals = &edges[(k + 2) % 3];
#pragma omp simd
        for (int i = 0; i < count; i++) {
            tb_vec3 normal = tb_lane(&in.normals[k], i);
            normal = tb_scale(normal, 1 / tb_max(tb_length(normal), FLT_MIN));
            tb_vec3 leaving = flatten(tb_lane(&edges[k], i), normal);
            tb_vec3 arriving = flatten(tb_lane(arrivals, i), normal);
            tb_vec3 u = flatten(tb_lane(&along_u, i), normal);
            float angle =
                tb_corner_angle(tb_length(tb_cross(leaving, arriving)), -tb_dot(leaving, arriving));
            tb_lane_put(&out->corners[k], i,
                        tb_scale(u, angle / tb_max(tb_length(u), FLT_EPSILON)));
        }
    }
}

static void add_blocks(const tb_tangent_work *work, const block *blocks, uint32_t first,
                       uint32_t count, tb_vec4 *sums) {
    for (uint32_t i = 0; i < count; i++) {
        uint8_t winding = work->windings[first + i];
        for (int k = 0; winding <= TB_MIRRORED && k < 3; k++) {
            tb_vec4 *sum = &sums[work->groups[(size_t)3 * (first + i) + k]];
            tb_vec3 part = tb_lane(&blocks[i / TB_LANES].corners[k], (int)(i % TB_LANES));
            *sum = (tb_vec4){sum->x + part.x, sum->y + part.y, sum->z + part.z,
                             winding == TB_UPRIGHT ? 1.0F : -1.0F};
        }
    }
}

bool tb_sum_fans(const tb_tangent_work *work, tb_vec4 *sums) {
    const uint32_t batch = TB_LANES * BLOCKS_AT_ONCE;
    uint32_t total = work->triangles.count;
    block *blocks = tb_alloc(total < batch ? total / TB_LANES + 1 : BLOCKS_AT_ONCE, sizeof *blocks);
    if (!blocks) {
        return false;
    }
    for (uint32_t first = 0; first < total; first += batch) {
        uint32_t count = total - first < batch ? total - first : batch;
#pragma omp parallel for if (3 * total > TB_PARALLEL_WORK)
        for (uint32_t i = 0; i < count; i += TB_LANES) {
            weigh_block(work, first + i, tb_min_int(TB_LANES, (int)(count - i)),
                        &blocks[i / TB_LANES]);
        }
        add_blocks(work, blocks, first, count, sums);
    }
    free(blocks);
    return true;
}
