/* A plain depth buffer. Triangles take the pixels whose centres they hold, edges included. */
#include "recognise/sight.h"

#include "base/bytes.h"
#include "base/kernel.h"

#include <string.h>

#define SPAN 8 /* pixels of a row that are tested at once. The arrays have that many to spare. */
#define SLACK (-1e-3F) /* closes the cracks that rounding leaves between meshes */

static bool clear(sight *self, tb_arena *arena) {
    size_t count = (size_t)self->width * (size_t)self->height + SPAN;
    self->depths = TB_NEW_UNSET(arena, float, count);
    self->triangles = TB_NEW_UNSET(arena, uint32_t, count);
    if (!self->depths || !self->triangles) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        self->depths[i] = -INFINITY;
    }
    memset(self->triangles, 0xFF, count * sizeof *self->triangles);
    return true;
}

bool tb_sight_create(sight *self, tb_affine frame, tb_box bounds, int side, tb_arena *arena) {
    const float least_extent = 1e-6F;
    tb_vec3 size = tb_box_size(bounds);
    tb_vec3 middle = tb_box_centre(bounds);
    float step = tb_max(tb_max(size.x, size.y), least_extent) / (float)side;
    int width = ((int)tb_clamp(size.x / step, 0, (float)side) + 2) | 1;
    int height = (int)tb_clamp(size.y / step, 0, (float)side) + 2;
    tb_vec2 corner = {middle.x - step * (float)width / 2, middle.y - step * (float)height / 2};
    *self = (sight){frame, corner, step, width, height};
    return clear(self, arena);
}

bool tb_sight_create_like(sight *self, const sight *model, tb_arena *arena) {
    *self = *model;
    return clear(self, arena);
}

/* In pixels, with the centre of the first at 0. */
TB_INLINE void project(const sight *self, const figure *whole, uint32_t triangle, tb_vec3 at[3]) {
    float scale = 1 / self->step;
    for (int k = 0; k < 3; k++) {
        tb_vec3 point = tb_point_in_frame(&self->frame, triangle_point(whole, triangle, k));
        at[k] = (tb_vec3){(point.x - self->corner.x) * scale - 0.5F,
                          (point.y - self->corner.y) * scale - 0.5F, point.z};
    }
}

/* Twice the area between a place and the edge from `a` to `b`. */
TB_INLINE float edge_area(tb_vec3 a, tb_vec3 b, float x, float y) {
    return (a.x - x) * (b.y - y) - (a.y - y) * (b.x - x);
}

TB_INLINE tb_vec3 weights_at(const tb_vec3 at[3], float per_area, float x, float y) {
    tb_vec3 areas = {edge_area(at[1], at[2], x, y), edge_area(at[2], at[0], x, y),
                     edge_area(at[0], at[1], x, y)};
    return tb_scale(areas, per_area);
}

typedef struct projected {
    tb_vec3 at[3];
    float per_area;
    uint32_t triangle;
} projected;

TB_INLINE bool is_inside(tb_vec3 weights) {
    return !(tb_min(weights.x, tb_min(weights.y, weights.z)) < SLACK);
}

TB_INLINE float mixed_depth(const tb_vec3 at[3], tb_vec3 weights) {
    return at[0].z + weights.y * (at[1].z - at[0].z) + weights.z * (at[2].z - at[0].z);
}

/* With no branch, so that it is one step of vectors. Pixels from `right` on stay as they are. */
TB_INLINE void fill_span(const projected *shape, int left, int right, int y, float *restrict depths,
                         uint32_t *restrict triangles) {
#pragma omp simd
    for (int i = 0; i < SPAN; i++) {
        tb_vec3 weights = weights_at(shape->at, shape->per_area, (float)(left + i), (float)y);
        float depth = mixed_depth(shape->at, weights);
        int takes = (left + i < right) & is_inside(weights) & (depth > depths[i]);
        uint32_t all_if_taken = 0U - (uint32_t)takes;
        uint32_t old = tb_float_bits(depths[i]);
        uint32_t kept = old ^ ((old ^ tb_float_bits(depth)) & all_if_taken);
        memcpy(&depths[i], &kept, sizeof kept);
        triangles[i] ^= (triangles[i] ^ shape->triangle) & all_if_taken;
    }
}

static void fill_painted_row(sight *self, const projected *shape, int left, int right, int y,
                             const figure *painted) {
    for (int x = left, pixel = y * self->width + left; x < right; x++, pixel++) {
        tb_vec3 weights = weights_at(shape->at, shape->per_area, (float)x, (float)y);
        float depth = mixed_depth(shape->at, weights);
        if (is_inside(weights) && depth > self->depths[pixel] &&
            tb_figure_color(painted, shape->triangle, weights).w > 0.5F) {
            self->depths[pixel] = depth;
            self->triangles[pixel] = shape->triangle;
        }
    }
}

/* `painted` is the figure whose alpha cuts the triangle, or NULL. */
TB_INLINE void fill(sight *self, projected shape, const figure *painted) {
    const tb_vec3 *at = shape.at;
    tb_vec3 low = tb_min3(at[0], tb_min3(at[1], at[2]));
    tb_vec3 high = tb_max3(at[0], tb_max3(at[1], at[2]));
    int left = (int)(tb_clamp(low.x + SLACK, -1, (float)self->width) + 1);
    int right = (int)(tb_clamp(high.x - SLACK, -1, (float)self->width - 1) + 1);
    int bottom = (int)(tb_clamp(low.y + SLACK, -1, (float)self->height) + 1);
    int top = (int)(tb_clamp(high.y - SLACK, -1, (float)self->height - 1) + 1);
    for (int y = bottom; painted && y < top; y++) {
        projected copy = shape; /* so that `shape` can stay in registers */
        fill_painted_row(self, &copy, left, right, y, painted);
    }
    for (int x = left; !painted && x < right; x += SPAN) {
        for (int y = bottom; y < top; y++) {
            int pixel = y * self->width + x;
            fill_span(&shape, x, right, y, self->depths + pixel, self->triangles + pixel);
        }
    }
}

static bool is_cut_by_alpha(const figure *whole, uint32_t triangle) {
    return part_of(whole, triangle)->material->alpha_mode != TB_OPAQUE;
}

TB_KERNEL static void draw(sight *self, const figure *whole, triangle_list triangles,
                           sight_sides sides) {
    const float least_area = 1e-6F;
    for (uint32_t i = 0; i < triangles.count; i++) {
        projected shape = {.triangle = triangles.items[i]};
        project(self, whole, shape.triangle, shape.at);
        float area = edge_area(shape.at[1], shape.at[2], shape.at[0].x, shape.at[0].y);
        if ((sides == BOTH_SIDES ? fabsf(area) : area) > least_area) {
            shape.per_area = 1 / area;
            bool is_cut = sides == SOLID_FRONTS && is_cut_by_alpha(whole, shape.triangle);
            fill(self, shape, is_cut ? whole : NULL);
        }
    }
}

void tb_sight_draw(sight *self, const figure *whole, triangle_list triangles, sight_sides sides) {
    draw(self, whole, triangles, sides);
}

tb_vec3 tb_sight_weights(const sight *self, const figure *whole, uint32_t triangle, int pixel) {
    tb_vec3 at[3];
    project(self, whole, triangle, at);
    int row = pixel / self->width;
    return weights_at(at, 1 / edge_area(at[1], at[2], at[0].x, at[0].y),
                      (float)(pixel % self->width), (float)row);
}
