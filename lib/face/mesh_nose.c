/* The nose's shadow, and the patch of light on its other flank. */
#include "face/mesh_shading.h"

#define CELLS (FACE_GRID * FACE_GRID)

/* In grid cells. */
#define NOSE_BLUR 1.3F
#define NOSE_MARGIN 5 /* stays 0 after the blur: the edge's value holds for the whole head */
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
    tb_face_grid_blur(nose, NOSE_BLUR, NOSE_BLUR);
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
        const bool open[] = {column != 0, column != FACE_GRID - 1, row != 0, row != FACE_GRID - 1};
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

void tb_face_shade_nose(const face_surface *surface, const tb_face_mesh_options *options,
                        float radius, face_shading *shading) {
    float tip = 0;
    if (options->nose > 0 && find_nose(surface, radius, &tip)) {
        face_grid smooth;
        cast_nose(surface, radius, tip, options->nose, shading, &smooth);
        for (int key = 1; key < options->count - 1; key++) {
            remove_specks(&shading->nose.values[0][0], &smooth.values[0][0],
                          face_key_angle(key, options->count));
        }
    }
}
