#include "character/sculpt.h"

#define NUDGE 0.004F /* of s and t, for the surface's slopes */
#define SMALLEST_AREA 1e-8F

static tb_vec3 slope(const patch *surface, float s, float t, float along_s, float along_t) {
    const void *shape = surface->shape;
    return tb_sub(surface->at(shape, s + along_s, t + along_t).position,
                  surface->at(shape, s - along_s, t - along_t).position);
}

/* Slopes are taken just inside the border, where a tip or a pole still has some. */
static sculpt_vertex vertex_at(const patch *surface, float s, float t) {
    sculpt_vertex vertex = surface->at(surface->shape, s, t);
    s = tb_clamp(s, NUDGE, 1 - NUDGE);
    t = tb_clamp(t, NUDGE, 1 - NUDGE);
    tb_vec3 own = tb_cross(slope(surface, s, t, 0, NUDGE), slope(surface, s, t, NUDGE, 0));
    vertex.normal = tb_normalize(tb_add(tb_normalize(own), vertex.normal));
    return vertex;
}

static void add_triangle(sculpture *self, part kind, uint32_t a, uint32_t b, uint32_t c) {
    const sculpt_vertex *vertices = (const sculpt_vertex *)self->vertices.data;
    tb_vec3 twice_area = tb_cross(tb_sub(vertices[b].position, vertices[a].position),
                                  tb_sub(vertices[c].position, vertices[a].position));
    if (tb_length(twice_area) > SMALLEST_AREA) {
        tb_buffer_append(&self->corners[kind], (uint32_t[]){a, b, c}, 3 * sizeof(uint32_t));
    }
}

static void add_grid(sculpture *self, const patch *surface, float side) {
    uint32_t first = (uint32_t)(self->vertices.size / sizeof(sculpt_vertex));
    uint32_t stride = (uint32_t)surface->columns + 1;
    for (int row = 0; row <= surface->rows; row++) {
        for (int column = 0; column <= surface->columns; column++) {
            float s = (float)column / (float)surface->columns;
            sculpt_vertex vertex =
                vertex_at(surface, side > 0 ? s : 1 - s, (float)row / (float)surface->rows);
            vertex.position.x *= side;
            vertex.normal.x *= side;
            tb_buffer_append(&self->vertices, &vertex, sizeof vertex);
        }
    }
    for (uint32_t row = 0; row < (uint32_t)surface->rows && !self->vertices.failed; row++) {
        for (uint32_t column = 0; column + 1 < stride; column++) {
            uint32_t above = first + row * stride + column;
            uint32_t below = above + stride;
            bool left_half = 2 * column + 1 < stride; /* so that the diagonals are symmetric */
            add_triangle(self, surface->part, above, below, left_half ? below + 1 : above + 1);
            add_triangle(self, surface->part, left_half ? above : below, below + 1, above + 1);
        }
    }
}

void sculpt_patch(sculpture *self, patch surface) {
    add_grid(self, &surface, 1);
    if (surface.mirrored) {
        add_grid(self, &surface, -1);
    }
}

/* `side` is 1 for the outer face and -1 for the inner. */
static sculpt_vertex strand_face(const strand *lock, float s, float t, float side) {
    strand_section section = lock->at(lock->shape, t);
    float across = (2 * s - 1) * side;
    sculpt_vertex vertex = section.middle;
    vertex.position = tb_add_scaled(vertex.position, section.across, across);
    vertex.position = tb_add_scaled(vertex.position, section.out, (1 - across * across) * side);
    vertex.normal = tb_scale(vertex.normal, side);
    vertex.uv.x = area_at(lock->texture, (across + 1) / 2, 0).x;
    return vertex;
}

static sculpt_vertex outer_face(const void *lock, float s, float t) {
    return strand_face(lock, s, t, 1);
}

static sculpt_vertex inner_face(const void *lock, float s, float t) {
    return strand_face(lock, s, t, -1);
}

void sculpt_strand(sculpture *self, strand lock) {
    sculpt_patch(self, (patch){lock.part, 4, lock.rows, outer_face, &lock, lock.mirrored});
    sculpt_patch(self, (patch){lock.part, 2, lock.rows, inner_face, &lock, lock.mirrored});
}

static strand_section ribbon_at(const void *shape, float t) {
    const ribbon *self = shape;
    tb_vec3 along =
        tb_sub(curve_at(&self->path, t + NUDGE, false), curve_at(&self->path, t - NUDGE, false));
    tb_vec3 across = tb_normalize(tb_cross(self->facing, along));
    tb_vec3 size = curve_at(&self->size, t, false);
    return (strand_section){
        .middle = {.position = curve_at(&self->path, t, false),
                   .uv = area_at(self->texture, 0, t),
                   .turn = self->turn},
        .across = tb_scale(across, size.x),
        .out = tb_scale(tb_normalize(tb_cross(along, across)), size.y),
    };
}

void sculpt_ribbon(sculpture *self, part kind, const ribbon *shape, bool mirrored) {
    sculpt_strand(self, (strand){kind, 16, shape->texture, ribbon_at, shape, mirrored});
}

tb_vec3 sculpt_ring(float degrees, float squareness) {
    tb_vec3 way = tb_direction(degrees, 0);
    float radius =
        powf(powf(fabsf(way.x), squareness) + powf(fabsf(way.z), squareness), 1 / squareness);
    return tb_scale(way, 1 / radius);
}
