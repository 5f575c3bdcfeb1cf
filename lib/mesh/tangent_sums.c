/* Adds up the tangents of fans. Threads compute blocks of triangles with vector instructions, and
 * the blocks are added in order, so that the sums never depend on the thread count. */
#include "base/parallel.h"
#include "mesh/corner_angle.h"
#include "mesh/lanes.h"
#include "mesh/tangent_work.h"

#include <stdlib.h>

#define BLOCKS_AT_ONCE 512    /* their results stay in the cache until they are added */
#define RANGE (32 * TB_LANES) /* triangles */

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
    tb_lanes uvs[3];
} inputs;

TB_INLINE void gather_attribute(const tb_mesh *mesh, const tb_attribute *attribute, int components,
                                const uint32_t *corners, const uint32_t *vertices, int count,
                                tb_lanes *to) {
    uint32_t own[TB_LANES];
    bool by_vertex = attribute->indices == mesh->corner_vertices;
    if (!by_vertex) {
        tb_lanes_look_up(attribute->indices, corners, count, own);
    }
    tb_lanes_gather(attribute->values, attribute->width, by_vertex ? vertices : own, components,
                    to);
}

TB_INLINE void gather(const tb_tangent_work *work, uint32_t first, int count, inputs *in) {
    for (int k = 0; k < 3; k++) {
        uint32_t corners[TB_LANES];
        uint32_t vertices[TB_LANES];
        for (int i = 0; i < count; i++) {
            corners[i] = tb_triangle_corner(&work->triangles, first + (uint32_t)i, k);
        }
        tb_lanes_positions(work->mesh, corners, count, vertices, &in->positions[k]);
        gather_attribute(work->mesh, work->normals, 3, corners, vertices, count, &in->normals[k]);
        gather_attribute(work->mesh, work->uvs, 2, corners, vertices, count, &in->uvs[k]);
        for (int i = 0; !work->v_up && i < TB_LANES; i++) {
            in->uvs[k].y[i] = tb_upward_v(false, in->uvs[k].y[i]);
        }
    }
}

/* The triangle's direction of rising u in the plane of each corner's normal, times the corner's
 * angle in that plane. In one loop, each root and quotient would wait for the one before. */
TB_INLINE void weigh_corners(tb_lanes *normals, const tb_lanes *departures,
                             const tb_lanes *arrivals, const tb_lanes *along_u, tb_lanes *out) {
    float sines[TB_LANES];
    float cosines[TB_LANES];
#pragma omp simd
    for (int i = 0; i < TB_LANES; i++) {
        tb_vec3 normal = tb_lane(normals, i);
        tb_lane_put(normals, i, tb_scale(normal, 1 / tb_max(tb_length(normal), FLT_MIN)));
    }
#pragma omp simd
    for (int i = 0; i < TB_LANES; i++) {
        tb_vec3 normal = tb_lane(normals, i);
        tb_vec3 leaving = flatten(tb_lane(departures, i), normal);
        tb_vec3 arriving = flatten(tb_lane(arrivals, i), normal);
        sines[i] = tb_length(tb_cross(leaving, arriving));
        cosines[i] = -tb_dot(leaving, arriving);
    }
    float angles[TB_LANES];
#pragma omp simd
    for (int i = 0; i < TB_LANES; i++) {
        angles[i] = tb_corner_angle(sines[i], cosines[i]);
    }
#pragma omp simd
    for (int i = 0; i < TB_LANES; i++) {
        tb_vec3 u = flatten(tb_lane(along_u, i), tb_lane(normals, i));
        tb_lane_put(out, i, tb_scale(u, angles[i] / tb_max(tb_length(u), FLT_EPSILON)));
    }
}

TB_KERNEL static void weigh_block(const tb_tangent_work *work, uint32_t first, int count,
                                  block *restrict out) {
    inputs in;
    tb_lanes edges[3];
    tb_lanes along_u;
    gather(work, first, count, &in);
#pragma omp simd
    for (int i = 0; i < TB_LANES; i++) {
        tb_vec3 a = tb_sub(tb_lane(&in.positions[1], i), tb_lane(&in.positions[0], i));
        tb_vec3 b = tb_sub(tb_lane(&in.positions[2], i), tb_lane(&in.positions[0], i));
        tb_vec2 s = {in.uvs[1].x[i] - in.uvs[0].x[i], in.uvs[1].y[i] - in.uvs[0].y[i]};
        tb_vec2 t = {in.uvs[2].x[i] - in.uvs[0].x[i], in.uvs[2].y[i] - in.uvs[0].y[i]};
        float area = s.x * t.y - s.y * t.x;
        tb_vec3 u = tb_sub(tb_scale(a, t.y), tb_scale(b, s.y));
        tb_lane_put(&along_u, i, tb_scale(tame(u), area > 0 ? 1.0F : -1.0F));
        tb_lane_put(&edges[0], i, tame(a));
        tb_lane_put(&edges[1], i,
                    tame(tb_sub(tb_lane(&in.positions[2], i), tb_lane(&in.positions[1], i))));
        tb_lane_put(&edges[2], i, tame(tb_scale(b, -1)));
    }
    for (int k = 0; k < 3; k++) {
        weigh_corners(&in.normals[k], &edges[k], &edges[(k + 2) % 3], &along_u, &out->corners[k]);
    }
}

typedef struct batch {
    uint32_t first;
    uint32_t count;
    block *blocks;
} batch;

/* One batch is added while the next is computed. */
typedef struct summing {
    const tb_tangent_work *work;
    tb_vec4 *sums;
    batch ready;
    batch next;
} summing;

static void add_batch(const summing *self) {
    const batch *ready = &self->ready;
    const uint8_t *windings = self->work->windings + ready->first;
    const uint32_t *fans = self->work->groups + (size_t)3 * ready->first;
    for (size_t i = 0; i < ready->count; i++) {
        uint8_t winding = windings[i];
        for (int k = 0; winding <= TB_MIRRORED && k < 3; k++) {
            tb_vec4 *sum = &self->sums[fans[3 * i + k]];
            tb_vec3 part = tb_lane(&ready->blocks[i / TB_LANES].corners[k], (int)(i % TB_LANES));
            *sum = (tb_vec4){sum->x + part.x, sum->y + part.y, sum->z + part.z,
                             winding == TB_UPRIGHT ? 1.0F : -1.0F};
        }
    }
}

/* The first range stands for the adding, and the others are the next batch's triangles. */
static void add_or_weigh(const void *context, uint32_t first, uint32_t end) {
    const summing *self = context;
    if (first == 0) {
        add_batch(self);
        first = RANGE;
    }
    for (uint32_t i = first - RANGE; i + RANGE < end; i += TB_LANES) {
        weigh_block(self->work, self->next.first + i, tb_min_int(TB_LANES, (int)(end - RANGE - i)),
                    &self->next.blocks[i / TB_LANES]);
    }
}

bool tb_sum_fans(const tb_tangent_work *work, tb_vec4 *sums) {
    const uint32_t most = TB_LANES * BLOCKS_AT_ONCE;
    uint32_t total = work->triangles.count;
    size_t room = total < most ? total / TB_LANES + 1 : BLOCKS_AT_ONCE;
    block *blocks = tb_alloc(2 * room, sizeof(block));
    if (!blocks) {
        return false;
    }
    summing self = {work, sums, {.blocks = blocks}, {.blocks = blocks + room}};
    for (uint32_t first = 0; first < total && !tb_cancelled(); first += most) {
        uint32_t count = total - first < most ? total - first : most;
        self.next = (batch){first, count, self.next.blocks};
        tb_parallel_ranges(RANGE + count, total < most ? RANGE + most : RANGE, add_or_weigh, &self);
        block *spent = self.ready.blocks;
        self.ready = self.next;
        self.next.blocks = spent;
    }
    add_batch(&self);
    free(blocks);
    return self.ready.first + self.ready.count == total;
}
