#include "face/mesh_grid.h"

#include <stdlib.h>

static void blur_along(float *values, int step, int line_step, float sigma) {
    float weights[FACE_GRID];
    int reach = (int)(3 * sigma);
    for (int i = 0; i <= reach; i++) {
        weights[i] =
            expf(-(float)(i * i) / (2 * sigma * sigma)) / (sigma * sqrtf(2 * (float)TB_PI));
    }
    for (float *line = values; line < values + FACE_GRID * line_step; line += line_step) {
        float sums[FACE_GRID] = {0};
        for (int offset = -reach; offset <= reach; offset++) {
            int end = tb_min_int(FACE_GRID - offset, FACE_GRID);
            for (int i = tb_max_int(-offset, 0); i < end; i++) {
                sums[i] += line[(i + offset) * step] * weights[abs(offset)];
            }
        }
        for (int i = 0; i < FACE_GRID; i++) {
            line[i * step] = sums[i];
        }
    }
}

void tb_face_grid_blur(face_grid *grid, float across, float up) {
    blur_along(&grid->values[0][0], 1, FACE_GRID, across);
    blur_along(&grid->values[0][0], FACE_GRID, 1, up);
}
