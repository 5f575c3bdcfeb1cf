/* The smooth head: a cylinder, and how the mesh leans from it. */
#include "face/mesh_shading.h"

#include <stdlib.h>
#include <string.h>

#define PROFILE_ROWS 32
#define LEAST_FILL 0.3F /* of its box, from the front: a head has 0.75, and less with long ears */
#define TALLEST 2.3F    /* a head with its neck, over its width */

/* In grid cells. */
#define LEAN_BLUR_AROUND 3.5F
#define LEAN_BLUR_UP 7.0F

/* The first loop vectorises, and the second's look-ups do not. */
TB_KERNEL static void shade(const face_shading *restrict shading, const tb_vec3 *restrict points,
                            int count, float *restrict angles) {
    for (int i = 0; i < count; i++) {
        angles[i] = azimuth(points[i].x * shading->side, points[i].z - shading->axis);
    }
    const face_grid *nose = &shading->nose;
    for (int i = 0; i < count; i++) {
        tb_vec3 point = points[i];
        angles[i] = smooth_angle(shading, angles[i], point.y);
        if (point.y > nose->low.y && point.y < nose->low.y + nose->size.y &&
            point.z > shading->axis) {
            angles[i] += grid_at(nose, point.x * shading->side, point.y);
        }
    }
}

void tb_face_shading_angles(const face_shading *shading, const tb_vec3 *points, int count,
                            float *angles) {
    shade(shading, points, count, angles);
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static float quantile(float *values, int count, float share) {
    qsort(values, (size_t)count, sizeof *values, compare_floats);
    return values[(int)(share * (float)(count - 1))];
}

/* The upright cylinder that the head is like. Quantiles leave out the ears and the nose. */
static tb_status fit_cylinder(const face_surface *surface, float *radius, float *axis,
                              tb_log *log) {
    const float wide_rows = 0.65F;
    const float forward_points = 0.9F;
    float reaches[PROFILE_ROWS] = {0};
    float depths[PROFILE_ROWS * PROFILE_ROWS];
    int count = 0;
    for (int cell = 0; cell < PROFILE_ROWS * PROFILE_ROWS; cell++) {
        int row = cell / PROFILE_ROWS;
        tb_tree_hit hit = face_look_at_cell(surface, cell % PROFILE_ROWS, row, PROFILE_ROWS);
        if (hit.distance < INFINITY) {
            tb_vec3 point = tb_tree_point(&surface->tree, hit.triangle, hit.weights);
            reaches[row] = tb_max(reaches[row], fabsf(point.x));
            depths[count++] = point.z;
        }
    }
    *radius = quantile(reaches, PROFILE_ROWS, wide_rows);
    float height = surface->tree.nodes->high.y - surface->tree.nodes->low.y;
    if ((float)count < LEAST_FILL * PROFILE_ROWS * PROFILE_ROWS || height > TALLEST * 2 * *radius) {
        return tb_fail(log, TB_BAD_INPUT,
                       "the chosen parts are not shaped like a head; choose the face's skin with "
                       "`part`");
    }
    *axis = quantile(depths, count, forward_points) - *radius;
    return TB_OK;
}

/* Rays toward the axis find how the outer surface leans from the round one. Steep parts, such as
 * the nose's flanks and the ears, count for little, and holes for nothing. */
static void find_lean(const face_surface *surface, float roundness, face_shading *shading) {
    const float least_weight = 0.02F;
    const tb_tree_node *box = surface->tree.nodes;
    face_grid *lean = &shading->lean;
    face_grid weights = {0};
    lean->low = (tb_vec2){-180, box->low.y};
    lean->size = (tb_vec2){360, box->high.y - box->low.y};
#pragma omp parallel for schedule(dynamic)
    for (int row = 0; row < FACE_GRID; row++) {
        for (int column = 0; column < FACE_GRID; column++) {
            tb_vec2 at = grid_point(lean, column, row);
            tb_vec3 out = tb_direction(at.x * shading->side, 0);
            tb_vec3 start = tb_add_scaled((tb_vec3){0, at.y, shading->axis}, out, FACE_OUTSIDE);
            tb_tree_hit hit = tb_tree_cast(&surface->tree, start, tb_scale(out, -1));
            if (hit.distance < FACE_OUTSIDE) {
                tb_vec3 normal = tb_normalize(tb_tree_normal(&surface->tree, hit.triangle));
                float facing = tb_dot(normal, out);
                float turned = tb_cross(out, normal).y * shading->side * copysignf(1, facing);
                weights.values[row][column] = facing * facing;
                lean->values[row][column] = azimuth(turned, fabsf(facing)) * facing * facing;
            }
        }
    }
    tb_face_grid_blur(lean, LEAN_BLUR_AROUND, LEAN_BLUR_UP);
    tb_face_grid_blur(&weights, LEAN_BLUR_AROUND, LEAN_BLUR_UP);
    for (int row = 0; row < FACE_GRID; row++) {
        for (int column = 0; column < FACE_GRID; column++) {
            lean->values[row][column] *=
                (1 - roundness) / (weights.values[row][column] + least_weight);
        }
        /* Light from the side then parts the face exactly on its midline. */
        float middle =
            (lean->values[row][FACE_GRID / 2 - 1] + lean->values[row][FACE_GRID / 2]) / 2;
        for (int column = 0; column < FACE_GRID; column++) {
            lean->values[row][column] -= middle;
        }
    }
}

tb_status tb_face_shading_create(const face_surface *surface, const tb_face_mesh_options *options,
                                 face_shading *shading, tb_log *log) {
    memset(shading, 0, sizeof *shading);
    shading->side = options->other_side ? -1 : 1;
    float radius = 0;
    TB_TRY(fit_cylinder(surface, &radius, &shading->axis, log));
    find_lean(surface, options->roundness, shading);
    tb_face_shade_nose(surface, options, radius, shading);
    return TB_OK;
}
