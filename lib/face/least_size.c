/* The least size at which a map's edges stay in place. Summed over all thresholds, the difference
 * of two maps is the area between their edges, and the gradient is those edges' length. The ratio
 * of the two is the edges' mean shift. */
#include "base/parallel.h"
#include "face/planes.h"

#include <stdlib.h>

#define WINDOW 32
#define LEAST_SIDE 16
#define JUMP 0.1F /* in one texel: an edge that stands still, such as the island's border */
#define FAINT 0.5 /* the length of edge that a nearly flat window counts as having */

typedef struct shift {
    double area;
    double length;
    bool jumps;
} shift;

static shift add(shift a, shift b) {
    return (shift){a.area + b.area, a.length + b.length, a.jumps || b.jumps};
}

static shift window_shift(const tb_image *plane, const tb_image *copy, int left, int top) {
    int count = tb_min_int(WINDOW + 1, plane->width - left);
    float areas[WINDOW] = {0};
    float lengths[WINDOW] = {0};
    float steepest[WINDOW] = {0};
    for (int y = top; y < tb_min_int(top + WINDOW, plane->height - 1); y++) {
        float rows[3][WINDOW + 1];
        tb_load_stretch(plane, left, y, count, rows[0]);
        tb_load_stretch(plane, left, y + 1, count, rows[1]);
        tb_load_stretch(copy, left, y, count, rows[2]);
        for (int x = 0; x + 1 < count; x++) {
            float slope =
                tb_length((tb_vec3){rows[0][x + 1] - rows[0][x], rows[1][x] - rows[0][x]});
            areas[x] += fabsf(rows[2][x] - rows[0][x]);
            lengths[x] += slope;
            steepest[x] = tb_max(slope, steepest[x]);
        }
    }
    shift sum = {0, 0};
    for (int x = 0; x < WINDOW; x++) {
        sum = add(sum, (shift){areas[x], lengths[x], steepest[x] > JUMP});
    }
    return sum;
}

/* Filtering smears a jump into the windows around it, so those are judged with it. */
static bool edges_stay(const shift *windows, int columns, int rows) {
    shift moving = {0, 0};
    for (int y = 0; y < rows; y++) {
        for (int x = 0; x < columns; x++) {
            shift around = {0, 0};
            for (int row = tb_max_int(y - 1, 0); row < tb_min_int(y + 2, rows); row++) {
                for (int i = tb_max_int(x - 1, 0); i < tb_min_int(x + 2, columns); i++) {
                    around = add(around, windows[row * columns + i]);
                }
            }
            shift own = windows[y * columns + x];
            if (around.jumps ? own.jumps && around.area > TB_FACE_JUMP_SHIFT * around.length
                             : own.area > TB_FACE_LOCAL_SHIFT * fmax(own.length, FAINT)) {
                return false;
            }
            moving = around.jumps ? moving : add(moving, own);
        }
    }
    return moving.area <= TB_FACE_MEAN_SHIFT * moving.length;
}

typedef struct comparison {
    const tb_image *plane;
    const tb_image *copy;
    int columns;
    shift *windows;
} comparison;

static tb_status compare_windows(void *context, tb_range range, tb_log *log) {
    (void)log;
    const comparison *self = context;
    for (int i = (int)range.first; i < (int)range.end; i++) {
        self->windows[i] = window_shift(self->plane, self->copy, i % self->columns * WINDOW,
                                        i / self->columns * WINDOW);
    }
    return TB_OK;
}

static tb_status try_side(const tb_image *plane, int side, bool *stays, tb_log *log) {
    tb_plane_size full = {plane->width, plane->height};
    int columns = (full.width + WINDOW - 1) / WINDOW;
    int rows = (full.height + WINDOW - 1) / WINDOW;
    tb_image copy = {0};
    TB_TRY(tb_plane_resized(plane, tb_plane_size_for(full, side), &copy, log));
    shift *windows = tb_alloc((size_t)columns * (size_t)rows, sizeof *windows);
    tb_status status = windows ? tb_plane_resize(&copy, full, log) : tb_out_of_memory(log);
    if (status == TB_OK) {
        status = tb_parallel_tasks((uint32_t)(columns * rows),
                                   tb_rows_per_range((size_t)WINDOW * WINDOW), compare_windows,
                                   &(comparison){plane, &copy, columns, windows}, log);
    }
    if (status == TB_OK) {
        *stays = edges_stay(windows, columns, rows);
    }
    free(windows);
    tb_image_free(&copy);
    return status;
}

tb_status tb_plane_least_side(const tb_image *plane, int *side, tb_log *log) {
    *side = LEAST_SIDE;
    while (*side < tb_max_int(plane->width, plane->height)) {
        *side *= 2;
    }
    for (bool stays = true; stays && *side > LEAST_SIDE;) {
        TB_TRY(try_side(plane, *side / 2, &stays, log));
        *side /= stays ? 2 : 1;
    }
    return TB_OK;
}
