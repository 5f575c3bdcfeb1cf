/* Small grids of angles about a head. */
#ifndef TOONBAKE_FACE_MESH_GRID_H
#define TOONBAKE_FACE_MESH_GRID_H

#include "base/kernel.h"
#include "base/vector.h"

#define FACE_GRID 96

/* Values at evenly spaced points, from `low` at the first to `low + size` at the last. */
typedef struct face_grid {
    tb_vec2 low;
    tb_vec2 size;
    float values[FACE_GRID][FACE_GRID];
} face_grid;

static inline tb_vec2 grid_point(const face_grid *grid, int column, int row) {
    return (tb_vec2){grid->low.x + grid->size.x * (float)column / (FACE_GRID - 1),
                     grid->low.y + grid->size.y * (float)row / (FACE_GRID - 1)};
}

/* Bilinear, and clamped at the edges. */
TB_INLINE float grid_at(const face_grid *grid, float x, float y) {
    const float last = FACE_GRID - 1;
    float column = tb_clamp((x - grid->low.x) * (last / grid->size.x), 0, last - 1e-3F);
    float row = tb_clamp((y - grid->low.y) * (last / grid->size.y), 0, last - 1e-3F);
    const float *values = &grid->values[0][0];
    int cell = (int)row * FACE_GRID + (int)column;
    float across = column - (float)(int)column;
    return tb_mix(tb_mix(values[cell], values[cell + 1], across),
                  tb_mix(values[cell + FACE_GRID], values[cell + FACE_GRID + 1], across),
                  row - (float)(int)row);
}

/* atan2(x, z) in degrees, by Abramowitz and Stegun's 4.4.47, which vectorises. */
TB_INLINE float azimuth(float x, float z) {
    float t = tb_min(fabsf(x), fabsf(z)) / tb_max(tb_max(fabsf(x), fabsf(z)), 1e-20F);
    float tt = t * t;
    float series = -0.3302995F + tt * (0.1801410F + tt * (-0.0851330F + tt * 0.0208351F));
    float angle = tb_degrees(t * (0.9998660F + tt * series));
    angle = fabsf(x) > fabsf(z) ? 90 - angle : angle;
    return copysignf(z < 0 ? 180 - angle : angle, x);
}

/* A Gaussian of these sigmas, in cells, with zeros beyond the edges. */
void tb_face_grid_blur(face_grid *grid, float across, float up);

#endif
