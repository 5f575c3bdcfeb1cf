#include "face/mesh_shading.h"

#include "base/kernel.h"

#include <stdlib.h>
#include <string.h>

#define CELLS (FACE_GRID * FACE_GRID)
#define PROFILE_ROWS 32
#define LEAST_FILL 0.45F /* of its box, from the front: a head has about 0.75, a figure 0.3 */

/* In grid cells. */
#define LEAN_BLUR_AROUND 3.5F
#define LEAN_BLUR_UP 7.0F
#define NOSE_BLUR 1.3F
#define NOSE_MARGIN                                                                                \
    5 /* stays 0 after the blur, since the edge's value holds for the whole head                   \
       */
#define LEAST_SPECK 24

/* In half widths of the head, from the tip of the nose. */
#define NOSE_PROBE 0.16F /* how far to step aside to see whether a point stands out */
#define LEAST_NOSE 0.03F
#define SHADOW_REACH 0.6F
#define LIGHT_REACH 0.409F /* so that the ridge falls midway between two columns */
#define NOSE_ABOVE 0.52F
#define NOSE_BELOW 0.35F

/* Shares of the nose's height. Artists draw its shadow shorter than it falls. With the light behind
 * the cheek, they leave a smaller patch of light on the near flank. */
#define SHADOW 0.5F
#define GLINT 0.12F

/* They also start it sooner, which this power of the angle does. */
#define EARLY_SHADOW 1.3F

static tb_vec2 grid_point(const face_grid *grid, int column, int row) {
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

TB_INLINE float smooth_angle(const face_shading *shading, float around, float y) {
    return 90 + around + grid_at(&shading->lean, around, y);
}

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

/* A Gaussian along one axis, with zeros beyond the edges. */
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

static void blur(face_grid *grid, float across, float up) {
    blur_along(&grid->values[0][0], 1, FACE_GRID, across);
    blur_along(&grid->values[0][0], FACE_GRID, 1, up);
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
    if ((float)count < LEAST_FILL * PROFILE_ROWS * PROFILE_ROWS) {
        return tb_fail(log, TB_BAD_INPUT,
                       "the chosen parts are not shaped like a head; choose the face's skin with "
                       "--part");
    }
    *radius = quantile(reaches, PROFILE_ROWS, wide_rows);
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
    blur(lean, LEAN_BLUR_AROUND, LEAN_BLUR_UP);
    blur(&weights, LEAN_BLUR_AROUND, LEAN_BLUR_UP);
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

/* The point of the midline that stands out most from those above, below and beside it. */
static bool find_nose(const face_surface *surface, float radius, float *height) {
    const tb_tree_node *box = surface->tree.nodes;
    const int steps = 2 * FACE_GRID;
    float probe = NOSE_PROBE * radius;
    float best = LEAST_NOSE * radius;
    bool found = false;
    for (int step = 0; step < steps; step++) {
        float y = tb_mix(box->low.y, box->high.y, (float)step / (float)steps);
        float depth = face_depth(surface, 0, y);
        float upright =
            tb_max(face_depth(surface, 0, y - probe), face_depth(surface, 0, y + probe));
        float beside = tb_max(face_depth(surface, -probe, y), face_depth(surface, probe, y));
        float prominence = depth - upright + tb_min(depth - beside, probe) / 2;
        if (prominence > best && isfinite(prominence)) {
            best = prominence;
            *height = y;
            found = true;
        }
    }
    return found;
}

/* The row, on the way from the tip to `end`, where the profile is most hollow. */
static int find_hollow(const float *profile, int tip, int end) {
    int step = end > tip ? 1 : -1;
    int hollow = tip;
    float deepest = -INFINITY;
    while (end != tip && !isfinite(profile[end])) {
        end -= step;
    }
    for (int row = end; row != tip; row -= step) {
        float chord = tb_mix(profile[tip], profile[end], (float)(row - tip) / (float)(end - tip));
        if (isfinite(profile[row]) && chord - profile[row] > deepest + FACE_SAME_POINT) {
            deepest = chord - profile[row];
            hollow = row;
        }
    }
    return hollow;
}

/* For each row of the nose's grid, how far the ridge stands out from the line between the bridge
 * and the base. */
static void measure_ridge(const face_surface *surface, const face_grid *nose, float tip_y,
                          float heights[FACE_GRID]) {
    float profile[FACE_GRID];
    for (int row = 0; row < FACE_GRID; row++) {
        profile[row] = face_depth(surface, 0, grid_point(nose, 0, row).y);
        heights[row] = 0;
    }
    int tip = (int)((tip_y - nose->low.y) / nose->size.y * (FACE_GRID - 1) + 0.5F);
    int base = find_hollow(profile, tip, NOSE_MARGIN);
    int bridge = find_hollow(profile, tip, FACE_GRID - 1 - NOSE_MARGIN);
    for (int row = base + 1; row < bridge; row++) {
        float foot =
            tb_mix(profile[base], profile[bridge], (float)(row - base) / (float)(bridge - base));
        heights[row] = tb_max(profile[row] - foot, 0);
    }
    /* Even a button nose's shadow should taper up the bridge. */
    for (int row = tip + 1, top = FACE_GRID - 1 - NOSE_MARGIN; row < top; row++) {
        float share = (float)(top - row) / (float)(top - tip);
        heights[row] = tb_max(heights[row], heights[tip] * share * share);
    }
}

/* The light's angle when its ray over the ridge lands `distance` away on a flat cheek. The shadow
 * is then the nose's profile, as artists draw it, and not smeared into the eye socket. */
static float shadow_angle(float distance, float height) {
    return 90 * powf(azimuth(distance + FACE_SAME_POINT, height) / 90, EARLY_SHADOW);
}

/* Sets `smooth` to the angles of the same points without a nose. */
static void cast_nose(const face_surface *surface, float radius, float tip, float length,
                      face_shading *shading, face_grid *smooth) {
    face_grid *nose = &shading->nose;
    nose->low = (tb_vec2){-SHADOW_REACH * radius, tip - NOSE_BELOW * radius};
    nose->size =
        (tb_vec2){(SHADOW_REACH + LIGHT_REACH) * radius, (NOSE_BELOW + NOSE_ABOVE) * radius};
    float heights[FACE_GRID];
    measure_ridge(surface, nose, tip, heights);
#pragma omp parallel for schedule(dynamic)
    for (int row = 0; row < FACE_GRID; row++) {
        for (int column = 0; column < FACE_GRID; column++) {
            tb_vec2 at = grid_point(nose, column, row);
            float depth = tb_max(face_depth(surface, at.x * shading->side, at.y), shading->axis);
            float plain = smooth_angle(shading, azimuth(at.x, depth - shading->axis), at.y);
            float shadow = shadow_angle(fabsf(at.x), heights[row] * length * SHADOW);
            float glint = 180 - shadow_angle(fabsf(at.x), heights[row] * length * GLINT);
            float change = at.x < 0 ? tb_min(shadow - plain, 0) : tb_max(glint - plain, 0);
            int inset = tb_min_int(column, FACE_GRID - 1 - column) - NOSE_MARGIN;
            smooth->values[row][column] = plain;
            nose->values[row][column] = change * tb_saturate((float)inset / NOSE_MARGIN);
        }
    }
    blur(nose, NOSE_BLUR, NOSE_BLUR);
}

/* Lists the cells that are joined to `seed` on its side of a key. Returns their number, or 0 if
 * they reach the grid's edge. */
static int flood(const bool *lit, bool *seen, int seed, int16_t *cells) {
    bool enclosed = true;
    int count = 0;
    cells[count++] = (int16_t)seed;
    seen[seed] = true;
    for (int i = 0; i < count; i++) {
        int column = cells[i] % FACE_GRID;
        int row = cells[i] / FACE_GRID;
        const bool open[] = {column > 0, column<FACE_GRID - 1, row> 0, row < FACE_GRID - 1};
        const int steps[] = {-1, 1, -FACE_GRID, FACE_GRID};
        for (int way = 0; way < 4; way++) {
            int next = cells[i] + steps[way];
            enclosed &= open[way];
            if (open[way] && !seen[next] && lit[next] == lit[seed]) {
                seen[next] = true;
                cells[count++] = (int16_t)next;
            }
        }
    }
    return enclosed ? count : 0;
}

/* Pushes each tiny patch of light or shadow at a key to the key's other side. */
static void remove_specks(float *nose, const float *smooth, float key) {
    const float clearance = 0.5F; /* degrees */
    bool lit[CELLS];
    bool seen[CELLS] = {0};
    int16_t cells[CELLS];
    for (int cell = 0; cell < CELLS; cell++) {
        lit[cell] = smooth[cell] + nose[cell] > key;
    }
    for (int seed = 0; seed < CELLS; seed++) {
        int count = seen[seed] ? 0 : flood(lit, seen, seed, cells);
        for (int i = 0; count < LEAST_SPECK && i < count; i++) {
            nose[cells[i]] = key + (lit[seed] ? -clearance : clearance) - smooth[cells[i]];
        }
    }
}

tb_status tb_face_shading_create(const face_surface *surface, const tb_face_mesh_options *options,
                                 face_shading *shading, tb_log *log) {
    memset(shading, 0, sizeof *shading);
    shading->side = options->other_side ? -1 : 1;
    float radius = 0;
    float tip = 0;
    TB_TRY(fit_cylinder(surface, &radius, &shading->axis, log));
    find_lean(surface, options->roundness, shading);
    if (options->nose > 0 && find_nose(surface, radius, &tip)) {
        face_grid smooth;
        cast_nose(surface, radius, tip, options->nose, shading, &smooth);
        for (int key = 1; key < options->count - 1; key++) {
            remove_specks(&shading->nose.values[0][0], &smooth.values[0][0],
                          face_key_angle(key, options->count));
        }
    }
    return TB_OK;
}
