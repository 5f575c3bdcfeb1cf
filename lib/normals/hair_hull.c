/* Hair takes its normals from a smoothed hull. A coarse grid marks the cells that hair passes
 * through, however many layers there are, and the skull fills its inside. That is blurred, and a
 * normal points where the blur falls off. The middle of a sheet or a tail has no such way, so a
 * steady pull is added, away from a line that hangs from the head's centre. */
#include "base/box.h"
#include "base/kernel.h"
#include "base/parallel.h"
#include "normals/body.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#define CELLS_PER_RADIUS 2.5F /* of the blur, which is its standard deviation */
#define BLUR_REACH 7          /* cells */
#define MOST_CELLS 96         /* along a side, however long the hair is */
#define MARGIN 2              /* cells, for the slope at the hair's outermost point */
#define SKULL_SIZE 1.2F       /* in radii of the head */
#define MOST_STEPS 64         /* along a triangle's edge, as it is marked */

/* The pull is about as strong as the fall on the skull. It ends between these distances from its
 * line, in radii of the head, so that a tail which stands apart is shaded as a shape of its own. */
#define PULL 0.6F
#define PULL_WHOLE_TO 2.0F
#define PULL_GONE_AT 4.0F

typedef struct hull {
    const tb_body *body;
    tb_head head;
    float strength;
    float cell; /* its side; the grid lies in the head's frame */
    tb_vec3 origin;
    int size[3];
    float *values;
} hull;

static size_t cell_count(const hull *self) {
    return (size_t)self->size[0] * self->size[1] * self->size[2];
}

static tb_vec3 in_grid(const hull *self, tb_vec3 world) {
    return tb_scale(tb_sub(tb_head_point(&self->head, world), self->origin), 1 / self->cell);
}

static void bound_hair(const tb_body *body, const tb_head *head, tb_box *bounds) {
    for (uint32_t t = 0; t < body->whole.face_count; t++) {
        for (int k = 0; k < 3 && body->triangle_parts[t] == TB_NORMALS_HAIR; k++) {
            tb_box_grow(bounds, tb_head_point(head, tb_body_corner(body, t, k)));
        }
    }
}

/* For hair with no face under it: a ball that fits under its top. */
static tb_head imagined_head(const tb_body *body) {
    const float widths_per_radius = 2.6F;
    tb_head head = {tb_affine_identity()};
    tb_box hair = tb_box_empty();
    bound_hair(body, &head, &hair);
    tb_vec3 size = tb_box_size(hair);
    head.radius = tb_min(size.x, size.z) / widths_per_radius;
    head.radius = head.radius > 0 ? head.radius : tb_length(size) / widths_per_radius;
    head.frame.origin = tb_box_centre(hair);
    head.frame.origin.y = hair.high.y - head.radius * widths_per_radius / 2;
    return head;
}

/* The head's centre is on a cell's, so that symmetric hair gets symmetric normals. */
static void lay_out(hull *self, float blur_radius) {
    float skull = SKULL_SIZE * self->head.radius;
    tb_box all = {{-skull, -skull, -skull}, {skull, skull, skull}};
    bound_hair(self->body, &self->head, &all);
    self->cell = tb_max(blur_radius / CELLS_PER_RADIUS, tb_box_longest_side(all) / MOST_CELLS);
    const float lows[3] = {all.low.x, all.low.y, all.low.z};
    const float highs[3] = {all.high.x, all.high.y, all.high.z};
    float before[3];
    for (int axis = 0; axis < 3; axis++) {
        before[axis] = ceilf(tb_clamp(-lows[axis] / self->cell, 0, MOST_CELLS)) + MARGIN;
        float after = ceilf(tb_clamp(highs[axis] / self->cell, 0, MOST_CELLS)) + MARGIN;
        self->size[axis] = (int)(before[axis] + after) + 1;
    }
    self->origin = tb_scale((tb_vec3){before[0], before[1], before[2]}, -self->cell);
}

/* The eight cells around a point, and the share of each. All have neighbours on every side. */
typedef struct stencil {
    size_t cells[8];
    float shares[8];
} stencil;

static inline stencil stencil_at(const hull *self, tb_vec3 at) {
    const float along[3] = {at.x, at.y, at.z};
    int first[3];
    float shares[3][2];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = (int)tb_clamp(along[axis], 1, (float)self->size[axis] - 3);
        shares[axis][1] = tb_saturate(along[axis] - (float)first[axis]);
        shares[axis][0] = 1 - shares[axis][1];
    }
    stencil around;
    for (int k = 0; k < 8; k++) {
        int x = k & 1;
        int y = k >> 1 & 1;
        int z = k >> 2;
        around.cells[k] =
            ((size_t)(first[2] + z) * self->size[1] + first[1] + y) * self->size[0] + first[0] + x;
        around.shares[k] = shares[0][x] * shares[1][y] * shares[2][z];
    }
    return around;
}

static void add_area(const hull *self, tb_vec3 at, float area) {
    stencil around = stencil_at(self, at);
    for (int k = 0; k < 8; k++) {
        self->values[around.cells[k]] += area * around.shares[k];
    }
}

/* Cuts it into equal triangles no larger than a cell, and adds each at its middle. */
static void mark_triangle(const hull *self, uint32_t triangle) {
    const float third = 1.0F / 3;
    tb_vec3 start = in_grid(self, tb_body_corner(self->body, triangle, 0));
    tb_vec3 u = tb_sub(in_grid(self, tb_body_corner(self->body, triangle, 1)), start);
    tb_vec3 v = tb_sub(in_grid(self, tb_body_corner(self->body, triangle, 2)), start);
    int steps = (int)tb_clamp(ceilf(tb_max(tb_length(u), tb_length(v))), 1, MOST_STEPS);
    u = tb_scale(u, 1 / (float)steps);
    v = tb_scale(v, 1 / (float)steps);
    float area = tb_length(tb_cross(u, v)) / 2;
    tb_vec3 to_middle = tb_scale(tb_add(u, v), third);
    for (int i = 0; i < steps; i++) {
        for (int k = 0; i + k < steps; k++) {
            tb_vec3 corner = tb_add_scaled(tb_add_scaled(start, u, (float)i), v, (float)k);
            add_area(self, tb_add(corner, to_middle), area);
            if (i + k + 1 < steps) {
                add_area(self, tb_add_scaled(corner, to_middle, 2), area);
            }
        }
    }
}

/* A cell is full once a single sheet crosses it. */
static tb_status mark_mass(const hull *self, tb_log *log) {
    for (uint32_t t = 0; t < self->body->whole.face_count; t++) {
        TB_TRY(t % (TB_ITEMS_PER_RANGE / 16) ? TB_OK : tb_carry_on(log));
        if (self->body->triangle_parts[t] == TB_NORMALS_HAIR) {
            mark_triangle(self, t);
        }
    }
    float skull = SKULL_SIZE * self->head.radius / self->cell;
    tb_vec3 centre = tb_scale(self->origin, -1 / self->cell);
    float *value = self->values;
    for (int z = 0; z < self->size[2]; z++) {
        for (int y = 0; y < self->size[1]; y++) {
            for (int x = 0; x < self->size[0]; x++, value++) {
                float out = tb_length(tb_sub((tb_vec3){(float)x, (float)y, (float)z}, centre));
                *value = tb_saturate(*value + tb_saturate(skull - out + 0.5F));
            }
        }
    }
    return TB_OK;
}

/* Along the axis whose cells are `stride` apart and `length` in a line. */
TB_KERNEL static void blur(const float *restrict from, float *restrict to, size_t count,
                           size_t stride, size_t length) {
    const float spread = 2 * CELLS_PER_RADIUS * CELLS_PER_RADIUS;
    size_t block = stride * length;
    memset(to, 0, count * sizeof *to);
    for (int step = -BLUR_REACH; step <= BLUR_REACH; step++) {
        float weight = expf((float)(-step * step) / spread) / sqrtf((float)TB_PI * spread);
        size_t shift = (size_t)abs(step) * stride;
        for (size_t start = 0; shift < block && start < count; start += block) {
            const float *source = from + start + (step > 0 ? shift : 0);
            float *target = to + start + (step < 0 ? shift : 0);
#pragma omp simd
            for (size_t i = 0; i < block - shift; i++) {
                target[i] += weight * source[i];
            }
        }
    }
}

/* The share by which the blur falls off in one of its radii, so that thin hair counts as thick
 * does. */
static tb_vec3 fall_at(const hull *self, tb_vec3 at) {
    ptrdiff_t row = self->size[0];
    ptrdiff_t slice = row * self->size[1];
    stencil around = stencil_at(self, at);
    tb_vec3 fall = {0, 0, 0};
    float density = FLT_MIN;
    for (int k = 0; k < 8; k++) {
        const float *v = self->values + around.cells[k];
        tb_vec3 here = {v[-1] - v[1], v[-row] - v[row], v[-slice] - v[slice]};
        fall = tb_add_scaled(fall, here, around.shares[k]);
        density += *v * around.shares[k];
    }
    return tb_scale(fall, CELLS_PER_RADIUS / 2 / density);
}

static tb_status shade_range(void *context, tb_range sides, tb_log *log) {
    (void)log;
    const hull *self = context;
    for (uint32_t side = sides.first; side < sides.end; side++) {
        if (tb_side_part(self->body, side) != TB_NORMALS_HAIR) {
            continue;
        }
        tb_vec3 world = tb_side_position(self->body, side);
        tb_vec3 away = tb_head_point(&self->head, world);
        away.y = tb_max(away.y, 0);
        float apart = tb_length(away) / self->head.radius;
        float pull = PULL * (1 - tb_smoothstep(PULL_WHOLE_TO, PULL_GONE_AT, apart));
        tb_vec3 normal =
            tb_add_scaled(fall_at(self, in_grid(self, world)), tb_normalize(away), pull);
        tb_body_turn(self->body, side, tb_transform_vector(&self->head.frame, normal),
                     self->strength);
    }
    return TB_OK;
}

tb_status tb_shade_hair(const tb_body *body, const tb_head *head, const tb_normals_options *options,
                        tb_arena *arena, tb_log *log) {
    if (!memchr(body->parts, TB_NORMALS_HAIR, body->whole.vertex_count)) {
        return TB_OK;
    }
    hull self = {body, head ? *head : imagined_head(body), options->hair};
    if (!(self.head.radius > 0)) {
        return TB_OK;
    }
    lay_out(&self, 2 * self.head.radius * options->hair_radius);
    self.values = TB_NEW(arena, float, cell_count(&self));
    float *spare = TB_NEW_UNSET(arena, float, cell_count(&self));
    TB_TRY(self.values && spare ? mark_mass(&self, log) : tb_out_of_memory(log));
    size_t stride = 1;
    for (int axis = 0; axis < 3; stride *= (size_t)self.size[axis++]) {
        float *from = self.values;
        blur(from, spare, cell_count(&self), stride, (size_t)self.size[axis]);
        self.values = spare;
        spare = from;
    }
    return tb_parallel_tasks(body->side_count, TB_ITEMS_PER_RANGE / 4, shade_range, &self, log);
}
