#include "mesh/depth_picture.h"

#include <string.h>

bool tb_depth_picture_create(tb_depth_picture *picture, int side, tb_arena *arena) {
    size_t pixels = (size_t)side * (size_t)side;
    *picture = (tb_depth_picture){side, TB_NEW_UNSET(arena, float, pixels),
                                  TB_NEW_UNSET(arena, uint32_t, pixels)};
    return picture->depths && picture->triangles;
}

void tb_depth_picture_clear(const tb_depth_picture *picture) {
    size_t pixels = (size_t)picture->side * (size_t)picture->side;
    float *depths = picture->depths;
#pragma omp simd
    for (size_t i = 0; i < pixels; i++) {
        depths[i] = -INFINITY;
    }
    memset(picture->triangles, 0xFF, pixels * sizeof *picture->triangles);
}

/* Twice the area that a point spans with an edge, which is positive on the edge's left. */
static inline float left_of(tb_vec3 from, tb_vec3 to, float x, float y) {
    return (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);
}

static inline tb_vec3 areas_at(const tb_vec3 corners[3], float x, float y) {
    return (tb_vec3){left_of(corners[1], corners[2], x, y), left_of(corners[2], corners[0], x, y),
                     left_of(corners[0], corners[1], x, y)};
}

/* The first pixel whose centre is at or past a coordinate. */
static inline int pixel_from(float coordinate, int side) {
    return side - (int)((float)side - tb_clamp(coordinate - 0.5F, 0, (float)side));
}

void tb_depth_picture_draw(const tb_depth_picture *picture, const tb_vec3 corners[3],
                           uint32_t triangle) {
    const tb_vec3 own[3] = {corners[0], corners[1], corners[2]};
    float area = left_of(own[0], own[1], own[2].x, own[2].y);
    if (!(area > 0)) {
        return;
    }
    int side = picture->side;
    tb_vec3 low = tb_min3(own[0], tb_min3(own[1], own[2]));
    tb_vec3 high = tb_max3(own[0], tb_max3(own[1], own[2]));
    tb_vec3 depth_shares = tb_scale((tb_vec3){own[0].z, own[1].z, own[2].z}, 1 / area);
    int left = pixel_from(low.x, side);
    int right = pixel_from(high.x, side);
    for (int y = pixel_from(low.y, side), top = pixel_from(high.y, side); y < top; y++) {
        float *depths = picture->depths + (size_t)y * side;
        uint32_t *triangles = picture->triangles + (size_t)y * side;
#pragma omp simd
        for (int x = left; x < right; x++) {
            tb_vec3 areas = areas_at(own, (float)x + 0.5F, (float)y + 0.5F);
            float depth = tb_dot(areas, depth_shares);
            bool nearest = (tb_min(areas.x, tb_min(areas.y, areas.z)) >= 0) & (depth > depths[x]);
            depths[x] = nearest ? depth : depths[x];
            triangles[x] = nearest ? triangle : triangles[x];
        }
    }
}

tb_vec3 tb_depth_picture_weights(const tb_vec3 corners[3], int x, int y) {
    tb_vec3 areas = areas_at(corners, (float)x + 0.5F, (float)y + 0.5F);
    return tb_scale(areas, 1 / (areas.x + areas.y + areas.z));
}
