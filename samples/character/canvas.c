#include "character/canvas.h"

#define SEGMENTS 64

/* A mark as straight segments, in texels. */
typedef struct outline {
    bool filled;
    int count;
    tb_vec3 points[SEGMENTS + 1];
    tb_vec3 low;
    tb_vec3 high;
    float softness;
} outline;

static tb_vec3 mark_point(const mark *drawn, int index) {
    const tb_vec3 *points = drawn->shape.points;
    float t = (float)index / SEGMENTS;
    if (drawn->kind == MARK_POLYGON) {
        return points[index % drawn->shape.count];
    }
    if (drawn->kind == MARK_ELLIPSE) {
        tb_vec3 way = tb_direction(360 * (float)(index % SEGMENTS) / SEGMENTS, 0);
        return tb_add(points[0], tb_mul(points[1], (tb_vec3){way.x, way.z, 0}));
    }
    return curve_at(&drawn->shape, t, drawn->kind == MARK_BLOB);
}

static void flatten(const canvas *self, const mark *drawn, float side, outline *flat) {
    float size = (float)self->image->width;
    float scale = fabsf(size * self->cell.height / self->view.height);
    flat->filled = drawn->kind != MARK_STROKE;
    flat->count = drawn->kind == MARK_POLYGON ? drawn->shape.count : SEGMENTS;
    flat->softness = 1 + drawn->blur * scale;
    for (int i = 0; i <= flat->count; i++) {
        tb_vec3 point = mark_point(drawn, i);
        tb_vec2 uv = area_at(self->cell, (side * point.x - self->view.left) / self->view.width,
                             (point.y - self->view.top) / self->view.height);
        point = flat->points[i] = (tb_vec3){uv.x * size, uv.y * size, tb_max(point.z, 0) * scale};
        flat->low = i > 0 ? tb_min3(flat->low, point) : point;
        flat->high = i > 0 ? tb_max3(flat->high, point) : point;
    }
}

/* The segments that matter to one row. */
typedef struct nearby {
    int count;
    int segments[SEGMENTS];
} nearby;

static void find_nearby(const outline *flat, float y, nearby *found) {
    float reach = flat->high.z + flat->softness;
    found->count = 0;
    for (int i = 0; i < flat->count; i++) {
        float from = flat->points[i].y;
        float to = flat->points[i + 1].y;
        if (y >= tb_min(from, to) - reach && y <= tb_max(from, to) + reach) {
            found->segments[found->count++] = i;
        }
    }
}

static float coverage(const outline *flat, const nearby *near, float x, float y) {
    float distance = INFINITY;
    bool inside = false;
    for (int i = 0; i < near->count; i++) {
        tb_vec3 from = flat->points[near->segments[i]];
        tb_vec3 along = tb_sub(flat->points[near->segments[i] + 1], from);
        tb_vec2 to_texel = {x - from.x, y - from.y};
        float t = tb_saturate((to_texel.x * along.x + to_texel.y * along.y) /
                              (along.x * along.x + along.y * along.y));
        tb_vec3 gap = {to_texel.x - t * along.x, to_texel.y - t * along.y, 0};
        distance = tb_min(distance, tb_length(gap) - from.z - t * along.z);
        if ((from.y > y) != (flat->points[near->segments[i] + 1].y > y)) {
            inside ^= to_texel.x < along.x * to_texel.y / along.y;
        }
    }
    float covered = 0.5F + (flat->filled && inside ? distance : -distance) / flat->softness;
    return flat->softness > 1 ? tb_smoothstep(0, 1, covered) : tb_saturate(covered);
}

static float channel(uint32_t color, int index) {
    return (float)(color >> (24 - 8 * index) & UINT8_MAX);
}

static void blend(uint8_t *texel, const mark *drawn, float depth, float covered) {
    uint32_t lower = drawn->lower ? drawn->lower : drawn->color;
    float alpha = covered * tb_mix(channel(drawn->color, 3), channel(lower, 3), depth) / UINT8_MAX;
    float total = alpha + (1 - alpha) * (float)texel[3] / UINT8_MAX;
    for (int c = 0; c < 3 && total > 0; c++) {
        float paint = tb_mix(channel(drawn->color, c), channel(lower, c), depth);
        texel[c] = (uint8_t)(tb_mix(texel[c], paint, alpha / total) + 0.5F);
    }
    texel[3] = (uint8_t)(total * UINT8_MAX + 0.5F);
}

/* The texels of a cell and its margin, as left, top, right and bottom. */
static void bounds(const canvas *self, int box[4]) {
    int size = self->image->width;
    for (int corner = 0; corner < 2; corner++) {
        tb_vec2 uv = area_at(self->cell, (float)corner, (float)corner);
        float outward = corner ? self->margin : -self->margin;
        box[2 * corner] = tb_clamp_int((int)((uv.x + outward) * (float)size + 0.5F), 0, size);
        box[2 * corner + 1] = tb_clamp_int((int)((uv.y + outward) * (float)size + 0.5F), 0, size);
    }
}

static void paint_mark(const canvas *self, const mark *drawn, float side) {
    outline flat = {0};
    outline clip = {0};
    flatten(self, drawn, side, &flat);
    if (drawn->clip) {
        flatten(self, drawn->clip, side, &clip);
    }
    int box[4];
    bounds(self, box);
    float reach = flat.high.z + flat.softness;
    int left = tb_max_int(box[0], (int)(flat.low.x - reach));
    int right = tb_min_int(box[2], (int)(flat.high.x + reach) + 1);
    for (int y = box[1]; y < box[3]; y++) {
        tb_vec2 middle = {0, (float)y + 0.5F};
        nearby near;
        nearby near_clip;
        find_nearby(&flat, middle.y, &near);
        find_nearby(&clip, middle.y, &near_clip);
        float depth = tb_saturate((middle.y - flat.low.y) / (flat.high.y - flat.low.y));
        for (int x = left; x < right && near.count > 0; x++) {
            middle.x = (float)x + 0.5F;
            float covered = coverage(&flat, &near, middle.x, middle.y);
            covered *= drawn->clip ? coverage(&clip, &near_clip, middle.x, middle.y) : 1;
            if (covered > 0) {
                blend((uint8_t *)tb_image_row(self->image, y) + 4 * x, drawn, depth, covered);
            }
        }
    }
}

void canvas_paint(const canvas *self, const mark *marks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        paint_mark(self, &marks[i], 1);
        if (marks[i].mirrored) {
            paint_mark(self, &marks[i], -1);
        }
    }
}

void canvas_set_channel(const canvas *self, int index, uint8_t code) {
    int box[4];
    bounds(self, box);
    for (int y = box[1]; y < box[3]; y++) {
        uint8_t *row = tb_image_row(self->image, y);
        for (int x = box[0]; x < box[2]; x++) {
            row[4 * x + index] = code;
        }
    }
}

void canvas_fill(const canvas *self, uint32_t color) {
    for (int c = 0; c < 4; c++) {
        canvas_set_channel(self, c, (uint8_t)channel(color, c));
    }
}
