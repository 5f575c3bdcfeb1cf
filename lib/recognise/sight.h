/* A small picture of some of a figure's triangles, without perspective: at each pixel, which is
 * nearest and how near. */
#ifndef TOONBAKE_RECOGNISE_SIGHT_H
#define TOONBAKE_RECOGNISE_SIGHT_H

#include "recognise/figure.h"

/* It looks against the frame's z, so the nearest depth is the greatest. Row 0 is the lowest. */
typedef struct sight {
    tb_affine frame;
    tb_vec2 corner; /* the lower left one, in the frame */
    float step;     /* the size of a pixel */
    int width;
    int height;
    float *depths;       /* -INFINITY where nothing is */
    uint32_t *triangles; /* NO_INDEX there */
} sight;

/* The last leaves out what is see-through, as far as base maps have been read. */
typedef enum sight_sides { FRONT_SIDES, BOTH_SIDES, SOLID_FRONTS } sight_sides;

/* An empty picture of a box in the frame, of about `side` pixels along its longer side. Its width
 * is odd, so that the box's middle is a column's. False if memory runs out. */
bool tb_sight_create(sight *self, tb_affine frame, tb_box bounds, int side, tb_arena *arena);

/* Another of the same view. */
bool tb_sight_create_like(sight *self, const sight *model, tb_arena *arena);

void tb_sight_draw(sight *self, const figure *whole, triangle_list triangles, sight_sides sides);

/* The weights of a triangle's corners at a pixel's centre. */
tb_vec3 tb_sight_weights(const sight *self, const figure *whole, uint32_t triangle, int pixel);

static inline float column_x(const sight *self, int column) {
    return self->corner.x + ((float)column + 0.5F) * self->step;
}

static inline float row_y(const sight *self, int row) {
    return self->corner.y + ((float)row + 0.5F) * self->step;
}

/* These two give -1, the width or the height for what is off the picture. */
static inline int column_at(const sight *self, float x) {
    return (int)tb_clamp((x - self->corner.x) / self->step + 1, 0, (float)self->width + 1) - 1;
}

static inline int row_at(const sight *self, float y) {
    return (int)tb_clamp((y - self->corner.y) / self->step + 1, 0, (float)self->height + 1) - 1;
}

static inline float depth_of(const sight *self, int column, int row) {
    bool inside = column >= 0 && column < self->width && row >= 0 && row < self->height;
    return inside ? self->depths[row * self->width + column] : -INFINITY;
}

static inline float depth_at(const sight *self, float x, float y) {
    return depth_of(self, column_at(self, x), row_at(self, y));
}

#endif
