/* Not all of a mask's contour is a shadow's edge on its way somewhere. A stretch that a band's two
 * keys share stands still. So does the island's border, which shows as a stretch shared with the
 * outermost key: an edge slides along it, unless it has nowhere else to come from or go to. */
#include "base/parallel.h"
#include "face/keys.h"

#include <stdlib.h>

#define LEAST_CELL 8 /* the side of a grid cell, in steps of the reach */
#define CELLS_A_POINT 4
#define RIM 2.0F  /* texels from the island's border that count as on it */
#define GLIMPSE 4 /* points; a shorter stretch between shared ones is only noise */

typedef enum role { MOVING, BORDER, STILL } role;

/* A contour's points by cell, to ask whether it passes near a place. */
typedef struct grid {
    const tb_contours *contours;
    int columns;
    int rows;
    float cells_per_texel;
    uint32_t *starts;
    tb_vec2 (*segments)[2];
} grid;

static int cell_along(const grid *self, float coordinate, int cells) {
    return (int)tb_clamp(coordinate * self->cells_per_texel, 0, (float)(cells - 1));
}

/* Advances `ends` for each segment in a cell, and stores the segment once there is room. */
static void sort_into_cells(grid *self, uint32_t *ends) {
    const tb_contours *contours = self->contours;
    for (size_t loop = 0; loop < contours->loop_count; loop++) {
        tb_vec2 from = contours->points[contours->loop_ends[loop] - 1];
        for (size_t i = tb_loop_start(contours, loop); i < contours->loop_ends[loop]; i++) {
            tb_vec2 to = contours->points[i];
            if (!tb_is_past_frame(contours, to) && !tb_is_past_frame(contours, from)) {
                uint32_t place = ends[cell_along(self, to.y, self->rows) * self->columns +
                                      cell_along(self, to.x, self->columns)]++;
                if (self->segments) {
                    self->segments[place][0] = from;
                    self->segments[place][1] = to;
                }
            }
            from = to;
        }
    }
}

static bool grid_create(grid *self, const tb_contours *contours, float reach) {
    float area = (float)contours->width * (float)contours->height;
    float side = sqrtf(area / (float)(CELLS_A_POINT * contours->point_count + 1));
    float per_texel = 1 / tb_max(side, LEAST_CELL * reach);
    *self = (grid){contours, (int)((float)contours->width * per_texel) + 1,
                   (int)((float)contours->height * per_texel) + 1, per_texel};
    size_t cells = (size_t)self->columns * (size_t)self->rows;
    self->starts = tb_alloc_zeroed(cells + 2, sizeof *self->starts);
    if (!self->starts) {
        return false;
    }
    sort_into_cells(self, self->starts + 2);
    tb_running_sums(self->starts, cells + 2);
    self->segments = tb_alloc(contours->point_count, sizeof *self->segments);
    if (self->segments) {
        sort_into_cells(self, self->starts + 1);
    }
    return self->segments != NULL;
}

static bool has_edges(const grid *self) {
    return self->starts[self->columns * self->rows] > 0;
}

static bool is_near(const tb_vec2 *ends, tb_vec2 point, float reach) {
    return tb_segment_distance_squared(point, ends[0], ends[1]) < reach * reach;
}

/* A grid, and the segment that was last found in it. */
typedef struct probe {
    const grid *within; /* or NULL, where nothing is */
    uint32_t found;
} probe;

static bool passes_near(probe *with, tb_vec2 point, float reach) {
    const grid *self = with->within;
    if (!self || !has_edges(self)) {
        return false;
    }
    /* Along a shared stretch, it is the last one or the next. */
    uint32_t next = with->found + (with->found + 1 < self->starts[self->columns * self->rows]);
    if (is_near(self->segments[next], point, reach)) {
        with->found = next;
        return true;
    }
    float range = 2.5F * reach; /* a segment is filed under its end, and is under 1.5 long */
    int left = cell_along(self, point.x - range, self->columns);
    int right = cell_along(self, point.x + range, self->columns);
    int bottom = cell_along(self, point.y + range, self->rows);
    for (int y = cell_along(self, point.y - range, self->rows); y <= bottom; y++) {
        const uint32_t *starts = self->starts + y * self->columns;
        for (uint32_t i = starts[left]; i < starts[right + 1]; i++) {
            tb_vec2 end = self->segments[i][1];
            if (tb_max(fabsf(end.x - point.x), fabsf(end.y - point.y)) < range &&
                is_near(self->segments[i], point, reach)) {
                with->found = i;
                return true;
            }
        }
    }
    return false;
}

/* What one key's contour is compared with. */
typedef struct company {
    probe partner;
    probe outermost;
    const tb_image *island; /* or NULL */
    float reach;
} company;

static role role_of(company *with, const tb_contours *contours, tb_vec2 point) {
    if (tb_is_past_frame(contours, point) || passes_near(&with->partner, point, with->reach)) {
        return STILL;
    }
    if (with->island) {
        float rim = RIM * with->reach;
        int inside = 0;
        for (int corner = 0; corner < 4; corner++) {
            inside += tb_on_island(with->island, point.x + (corner & 1 ? rim : -rim),
                                   point.y + (corner & 2 ? rim : -rim));
        }
        if (inside < 4) {
            return inside > 0 ? BORDER : STILL;
        }
    }
    return passes_near(&with->outermost, point, with->reach) ? BORDER : MOVING;
}

/* Gives each run of `kind` a new role, by its length and by whether a moving run adjoins it. */
static void recast_runs(uint8_t *roles, size_t count, role kind) {
    size_t first = 0;
    while (first < count && roles[first] == kind) {
        first++;
    }
    size_t length = 0;
    for (size_t i = first + 1; first < count && i <= first + count; i++) {
        uint8_t after = roles[i < count ? i : i - count];
        if (after == kind) {
            length++;
            continue;
        }
        if (length > 0) {
            bool slid_along = after == MOVING || roles[(i - length - 1) % count] == MOVING;
            for (size_t j = i - length; (length < GLIMPSE || slid_along) && j < i; j++) {
                roles[j < count ? j : j - count] = STILL;
            }
        }
        length = 0;
    }
}

static bool select_edges(const tb_contours *contours, company *with, tb_vec2 scale,
                         tb_edges *edges) {
    uint8_t *roles = tb_alloc(contours->point_count, sizeof(uint8_t));
    bool *keep = tb_alloc(contours->point_count, sizeof(bool));
    for (size_t loop = 0; roles && keep && loop < contours->loop_count; loop++) {
        size_t start = tb_loop_start(contours, loop);
        size_t end = contours->loop_ends[loop];
        for (size_t i = start; i < end; i++) {
            roles[i] = (uint8_t)role_of(with, contours, contours->points[i]);
        }
        recast_runs(roles + start, end - start, MOVING);
        recast_runs(roles + start, end - start, BORDER);
        for (size_t i = start; i < end; i++) {
            keep[i] = roles[i] != STILL;
        }
    }
    bool ready = roles && keep;
    if (ready) {
        tb_edges_add(edges, contours, keep, with->island, scale);
    }
    free(roles);
    free(keep);
    return ready && !edges->failed;
}

static bool select_band(const tb_keys *keys, const grid *grids, int band, const tb_image *island,
                        tb_vec2 scale, tb_band_edges *edges) {
    int first = 0;
    int last = keys->count - 1;
    while (first < band && !has_edges(&grids[first])) {
        first++;
    }
    while (last > band + 1 && !has_edges(&grids[last])) {
        last--;
    }
    company from = {{&grids[band + 1]}, {first < band ? &grids[first] : NULL}, island, keys->texel};
    company to = {{&grids[band]}, {last > band + 1 ? &grids[last] : NULL}, island, keys->texel};
    if (!select_edges(&keys->contours[band], &from, scale, &edges->from) ||
        !select_edges(&keys->contours[band + 1], &to, scale, &edges->to)) {
        return false;
    }
    if (edges->from.count == 0 && edges->to.count == 0) { /* the band is under a texel wide */
        tb_edges_add(&edges->from, &keys->contours[band], NULL, NULL, scale);
        tb_edges_add(&edges->to, &keys->contours[band + 1], NULL, NULL, scale);
    }
    return !edges->from.failed && !edges->to.failed;
}

typedef struct selection {
    const tb_keys *keys;
    const tb_image *island;
    tb_vec2 scale;
    tb_band_edges *bands;
    grid grids[TB_KEY_ROOM];
} selection;

static tb_status grid_task(void *context, tb_range key, tb_log *log) {
    selection *self = context;
    bool done =
        grid_create(&self->grids[key.first], &self->keys->contours[key.first], self->keys->texel);
    return done ? TB_OK : tb_out_of_memory(log);
}

static tb_status band_task(void *context, tb_range band, tb_log *log) {
    const selection *self = context;
    bool done = select_band(self->keys, self->grids, (int)band.first, self->island, self->scale,
                            &self->bands[band.first]);
    return done ? TB_OK : tb_out_of_memory(log);
}

tb_status tb_moving_edges(const tb_keys *keys, const tb_image *island, tb_vec2 scale,
                          tb_band_edges *bands, tb_log *log) {
    selection self = {keys, island, scale, bands};
    tb_status status = tb_parallel_tasks((uint32_t)keys->count, 1, grid_task, &self, log);
    if (status == TB_OK) {
        status = tb_parallel_tasks((uint32_t)keys->count - 1, 1, band_task, &self, log);
    }
    for (int key = 0; key < keys->count; key++) {
        free(self.grids[key].starts);
        free(self.grids[key].segments);
    }
    return status;
}
