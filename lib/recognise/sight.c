/* A plain depth buffer. Triangles take the pixels whose centres they hold, edges included. */
#include "recognise/sight.h"

#include <string.h>

static bool clear(sight *self, tb_arena *arena) {
    size_t count = (size_t)self->width * (size_t)self->height;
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

bool tb_sight_create(sight *self, tb_affine frame, box bounds, int side, tb_arena *arena) {
    const float least_extent = 1e-6F;
    tb_vec3 size = box_size(bounds);
    tb_vec3 middle = box_centre(bounds);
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
static void project(const sight *self, const figure *whole, uint32_t triangle, tb_vec3 at[3]) {
    float scale = 1 / self->step;
    for (int k = 0; k < 3; k++) {
        tb_vec3 point = in_frame(&self->frame, triangle_point(whole, triangle, k));
        at[k] = (tb_vec3){(point.x - self->corner.x) * scale - 0.5F,
                          (point.y - self->corner.y) * scale - 0.5F, point.z};
    }
}

/* Twice the area between a place and the edge from `a` to `b`. */
static float edge_area(tb_vec3 a, tb_vec3 b, float x, float y) {
    return (a.x - x) * (b.y - y) - (a.y - y) * (b.x - x);
}

static tb_vec3 weights_at(const tb_vec3 at[3], float per_area, float x, float y) {
    tb_vec3 areas = {edge_area(at[1], at[2], x, y), edge_area(at[2], at[0], x, y),
                     edge_area(at[0], at[1], x, y)};
    return tb_scale(areas, per_area);
}

/* `painted` is the figure whose alpha cuts the triangle, or NULL. */
static void fill(sight *self, const tb_vec3 at[3], float area, uint32_t triangle,
                 const figure *painted) {
    const float slack = -1e-3F; /* closes the cracks that rounding leaves between meshes */
    tb_vec3 low = tb_min3(at[0], tb_min3(at[1], at[2]));
    tb_vec3 high = tb_max3(at[0], tb_max3(at[1], at[2]));
    int left = (int)(tb_clamp(low.x + slack, -1, (float)self->width) + 1);
    int right = (int)(tb_clamp(high.x - slack, -1, (float)self->width - 1) + 1);
    int bottom = (int)(tb_clamp(low.y + slack, -1, (float)self->height) + 1);
    int top = (int)(tb_clamp(high.y - slack, -1, (float)self->height - 1) + 1);
    float per_area = 1 / area;
    for (int y = bottom; y < top; y++) {
        for (int x = left; x < right; x++) {
            tb_vec3 weights = weights_at(at, per_area, (float)x, (float)y);
            if (tb_min(weights.x, tb_min(weights.y, weights.z)) < slack) {
                continue;
            }
            float depth =
                at[0].z + weights.y * (at[1].z - at[0].z) + weights.z * (at[2].z - at[0].z);
            int pixel = y * self->width + x;
            if (depth > self->depths[pixel] &&
                (!painted || tb_figure_color(painted, triangle, weights).w > 0.5F)) {
                self->depths[pixel] = depth;
                self->triangles[pixel] = triangle;
            }
        }
    }
}

void tb_sight_draw(sight *self, const figure *whole, triangle_list triangles, sight_sides sides) {
    const float least_area = 1e-6F;
    for (uint32_t i = 0; i < triangles.count; i++) {
        tb_vec3 at[3];
        project(self, whole, triangles.items[i], at);
        float area = edge_area(at[1], at[2], at[0].x, at[0].y);
        if ((sides == BOTH_SIDES ? fabsf(area) : area) > least_area) {
            fill(self, at, area, triangles.items[i], sides == SOLID_FRONTS ? whole : NULL);
        }
    }
}

tb_vec3 tb_sight_weights(const sight *self, const figure *whole, uint32_t triangle, int pixel) {
    tb_vec3 at[3];
    project(self, whole, triangle, at);
    int row = pixel / self->width;
    return weights_at(at, 1 / edge_area(at[1], at[2], at[0].x, at[0].y),
                      (float)(pixel % self->width), (float)row);
}
