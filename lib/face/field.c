/* Fills a map a tile at a time. A tile measures only to the edges of the bands that it holds. */
#include "base/kernel.h"
#include "base/parallel.h"
#include "face/easing.h"
#include "face/keys.h"
#include "face/screentone.h"

#include <stdlib.h>
#include <string.h>

#define CURVE_STEPS 256 /* straight pieces of the target's curve in one band */
#define CLOSED (-1)
#define KEPT_BANDS 3
#define SURVEY_STEP 4
#define PROGRESS_STEP 64 /* blocks */
/* A seam's band has half the angles and often much to sweep, so its edge hurries sooner. */
#define SEAM_KNEE 0.25F
#define BLANK_KNEE 0.6F

enum { FROM, TO };

typedef struct band_plan {
    int anchor; /* the end to travel away from, where the other has no edge or is a seam */
    tb_open_band open;
    bool straight; /* the curve is a line */
    float least;   /* the values that round to strictly between the two keys' */
    float most;
    float curve[CURVE_STEPS + 2];
} band_plan;

typedef struct field {
    const tb_keys *keys;
    int band_count;
    bool smooth;
    const tb_image *island;
    tb_image *plane;
    tb_levels levels;
    tb_band_edges edges[TB_KEY_ROOM];
    band_plan plans[TB_KEY_ROOM];
} field;

/* A tile's distances to one end of a band. */
typedef struct measured {
    int tile; /* 0 for none */
    int band;
    float values[TB_TILE_AREA];
} measured;

/* One thread's state. */
typedef struct worker {
    const field *shared;
    bool surveying; /* the first pass only finds how far the open bands travel */
    float farthest[TB_KEY_ROOM];
    uint32_t areas[TB_KEY_ROOM][TB_TRAVEL_BINS];
    tb_edge_cursor cursors[TB_KEY_ROOM][2];
    uint16_t levels[TB_BLOCK][TB_BLOCK];
    float values[TB_BLOCK][TB_BLOCK];
    measured distances[2][KEPT_BANDS]; /* by end: neighbouring bands in a tile share them */
} worker;

static const tb_edges *edges_at(const field *self, int band, int end) {
    return end == FROM ? &self->edges[band].from : &self->edges[band].to;
}

static float span_of(const field *self, int band) {
    return self->keys->angles[band + 1] - self->keys->angles[band];
}

/* NULL if memory runs out. */
static const float *distances_to(worker *self, int band, int end, int x, int y) {
    measured *kept = &self->distances[end][band % KEPT_BANDS];
    int tile = y * TB_MAX_SIDE + x + 1;
    if (kept->tile != tile || kept->band != band) {
        if (!tb_edge_distances(&self->cursors[band][end], x, y, kept->values)) {
            return NULL;
        }
        kept->tile = tile;
        kept->band = band;
    }
    return kept->values;
}

static bool measure_end(worker *self, int band, int end, int x, int y, tb_band_end *out) {
    const field *shared = self->shared;
    int next = end == FROM ? band - 1 : band + 1;
    bool open = shared->plans[band].anchor != CLOSED;
    *out = (tb_band_end){distances_to(self, band, end, x, y), NULL, 1,
                         next < 0 || next >= shared->band_count};
    if (!out->outermost && shared->plans[next].anchor == CLOSED && (shared->smooth || open) &&
        edges_at(shared, next, end)->count > 0) {
        out->beyond = distances_to(self, next, end, x, y);
        out->span_ratio = span_of(shared, band) / span_of(shared, next);
        return out->edge && out->beyond;
    }
    return out->edge != NULL;
}

static bool find_progress(worker *self, int band, int x, int y, float progress[TB_TILE_AREA]) {
    const band_plan *plan = &self->shared->plans[band];
    int anchor = plan->anchor;
    tb_band_end ends[2];
    if (!measure_end(self, band, FROM, x, y, &ends[FROM]) ||
        !measure_end(self, band, TO, x, y, &ends[TO])) {
        return false;
    }
    if (anchor == CLOSED) {
        tb_ease_between(ends, progress);
        return true;
    }
    tb_ease_travel(&ends[anchor], &plan->open, progress);
    tb_ease_open(&ends[anchor], &plan->open, progress);
    /* A seam's edge may be a far speck. It holds the edge back, but never hurries it. */
    const float *near = ends[anchor].edge;
    const float *far = ends[1 - anchor].edge;
#pragma omp simd
    for (int i = 0; i < TB_TILE_AREA; i++) {
        float away = tb_max(near[i] / (near[i] + far[i]), progress[i]);
        progress[i] = anchor == FROM ? away : 1 - away;
    }
    return true;
}

static bool survey_band(worker *self, int band, int x, int y) {
    const field *shared = self->shared;
    int anchor = shared->plans[band].anchor;
    tb_band_end end;
    if (anchor == CLOSED) {
        return true;
    }
    if (!measure_end(self, band, anchor, x, y, &end)) {
        return false;
    }
    float travel[TB_TILE_AREA];
    tb_ease_travel(&end, &shared->plans[band].open, travel);
    float scale = (float)shared->keys->contours[0].width / (float)shared->plane->width;
    float farthest = self->farthest[band];
    for (int row = 0; row < TB_TILE; row++) {
        const uint16_t *levels = &self->levels[y % TB_BLOCK + row][x % TB_BLOCK];
        /* Every fourth texel is enough, and the stagger meets every row and column. */
        for (int column = row % SURVEY_STEP; column < TB_TILE; column += SURVEY_STEP) {
            if (levels[column] == band + 1 &&
                (!shared->island ||
                 tb_on_island(shared->island, ((float)(x + column) + 0.5F) * scale,
                              ((float)(y + row) + 0.5F) * scale))) {
                farthest = tb_max(travel[row * TB_TILE + column], farthest);
                self->areas[band][(int)tb_travel_bin(travel[row * TB_TILE + column])]++;
            }
        }
    }
    self->farthest[band] = farthest;
    return true;
}

TB_KERNEL static void encode_band(const band_plan *plan, int level, float *restrict progress,
                                  const uint16_t *levels, float *restrict values) {
    const float *curve = plan->curve;
    float least = plan->least;
    float most = plan->most;
    if (plan->straight) {
        for (int i = 0; i < TB_TILE_AREA; i++) {
            progress[i] = tb_mix(curve[0], curve[CURVE_STEPS], progress[i]);
        }
    } else {
#pragma omp simd
        for (int i = 0; i < TB_TILE_AREA; i++) {
            float place = tb_saturate(progress[i]) * CURVE_STEPS;
            int step = (int)place;
            progress[i] = tb_mix(curve[step], curve[step + 1], place - (float)step);
        }
    }
    for (int y = 0; y < TB_TILE; y++, levels += TB_BLOCK, values += TB_BLOCK) {
#pragma omp simd
        for (int x = 0; x < TB_TILE; x++) {
            float value = tb_clamp(progress[y * TB_TILE + x], least, most);
            float old = values[x];
            values[x] = levels[x] == level ? value : old;
        }
    }
}

/* The least level in a tile that is above `floor`, or more than any level. */
TB_KERNEL static int next_level(const uint16_t *levels, int floor) {
    uint16_t first = (uint16_t)(floor + 1);
    uint16_t least = UINT16_MAX; /* levels below the first wrap around */
    uint16_t tile[TB_TILE_AREA];
    for (size_t y = 0; y < TB_TILE; y++) {
        memcpy(tile + y * TB_TILE, levels + y * TB_BLOCK, TB_TILE * sizeof *tile);
    }
    for (int i = 0; i < TB_TILE_AREA; i++) {
        uint16_t above = (uint16_t)(tile[i] - first);
        least = above < least ? above : least;
    }
    return first + least;
}

static bool fill_tile(worker *self, int x, int y) {
    const uint16_t *levels = &self->levels[y % TB_BLOCK][x % TB_BLOCK];
    for (int level = next_level(levels, 0); level <= self->shared->band_count;
         level = next_level(levels, level)) {
        float progress[TB_TILE_AREA];
        if (self->surveying ? !survey_band(self, level - 1, x, y)
                            : !find_progress(self, level - 1, x, y, progress)) {
            return false;
        }
        if (!self->surveying) {
            encode_band(&self->shared->plans[level - 1], level, progress, levels,
                        &self->values[y % TB_BLOCK][x % TB_BLOCK]);
        }
    }
    return true;
}

/* Loads a row of a block, with 1 where every key is lit and 0 elsewhere. */
TB_KERNEL static void load_row(worker *self, int left, int y, int columns) {
    const tb_levels *all = &self->shared->levels;
    const tb_level_run *run = all->runs + all->row_starts[y];
    for (size_t count = all->row_starts[y + 1] - all->row_starts[y]; count > 1;
         count -= count / 2) {
        run += run[count / 2 - 1].end <= left ? count / 2 : 0;
    }
    uint16_t *levels = self->levels[y % TB_BLOCK];
    for (int x = 0; x < columns; run++) {
        int end = tb_min_int(run->end - left, columns);
        for (uint16_t level = run->level; x < end; x++) {
            levels[x] = level;
        }
    }
    float *values = self->values[y % TB_BLOCK];
    int band_count = self->shared->band_count;
    for (int x = 0; !self->surveying && x < TB_BLOCK; x++) {
        values[x] = levels[x] > band_count ? 1 : 0;
    }
}

static bool fill_block(worker *self, int block) {
    tb_image *plane = self->shared->plane;
    int left = 0;
    int top = 0;
    tb_tile_place(block, 0, &left, &top);
    int columns = tb_min_int(TB_BLOCK, plane->width - left);
    int rows = tb_min_int(TB_BLOCK, plane->height - top);
    if (columns <= 0 || rows <= 0) {
        return true;
    }
    if (columns < TB_BLOCK || rows < TB_BLOCK) {
        memset(self->levels, 0, sizeof self->levels);
    }
    for (int y = 0; y < rows; y++) {
        load_row(self, left, top + y, columns);
    }
    for (int tile = 0; tile < TB_BLOCK_TILES; tile++) {
        int x = 0;
        int y = 0;
        tb_tile_place(block, tile, &x, &y);
        if (!fill_tile(self, x, y)) {
            return false;
        }
    }
    for (int y = 0; !self->surveying && y < rows; y++) {
        tb_samples_store(tb_image_at(plane, left, top + y), plane->depth, self->values[y],
                         (size_t)columns);
    }
    return true;
}

typedef struct pass {
    field *shared;
    bool surveying;
    int side;         /* the plane's longer one */
    worker **workers; /* each is made by its first block */
    tb_log *progress;
} pass;

static worker *create_worker(const pass *self) {
    worker *own = tb_alloc_zeroed(1, sizeof *own);
    if (own) {
        own->shared = self->shared;
        own->surveying = self->surveying;
        for (int band = 0; band < self->shared->band_count; band++) {
            for (int end = FROM; end <= TO; end++) {
                own->cursors[band][end] =
                    (tb_edge_cursor){edges_at(self->shared, band, end), self->side};
            }
        }
    }
    return own;
}

/* Adds what a worker surveyed to the plans, and frees it. */
static void retire_worker(field *self, worker *own) {
    for (int band = 0; own && band < self->band_count; band++) {
        tb_open_band *open = &self->plans[band].open;
        open->farthest = tb_max(open->farthest, own->farthest[band]);
        for (int bin = 0; bin < TB_TRAVEL_BINS; bin++) {
            open->areas[bin] += own->areas[band][bin];
        }
        tb_edge_cursor_free(&own->cursors[band][FROM]);
        tb_edge_cursor_free(&own->cursors[band][TO]);
    }
    free(own);
}

static tb_status block_task(void *context, tb_range range, tb_log *log) {
    const pass *self = context;
    int block = (int)range.first;
    worker **own = &self->workers[range.worker];
    *own = *own ? *own : create_worker(self);
    if (!self->surveying && block % PROGRESS_STEP == 0) {
        /* Reading the masks was the first half. */
        tb_progress(self->progress, 0.5 + 0.5 * block / tb_block_count(self->side));
    }
    return *own && fill_block(*own, block) ? TB_OK : tb_out_of_memory(log);
}

static tb_status run_pass(field *self, bool surveying, tb_log *log) {
    int count = tb_worker_count();
    pass work = {self, surveying, tb_max_int(self->plane->width, self->plane->height),
                 (worker **)tb_alloc_zeroed((size_t)count, sizeof(worker *)), log};
    if (!work.workers) {
        return tb_out_of_memory(log);
    }
    tb_status status =
        tb_parallel_tasks((uint32_t)tb_block_count(work.side), 1, block_task, &work, log);
    for (int i = 0; i < count; i++) {
        retire_worker(self, work.workers[i]);
    }
    free((void *)work.workers);
    return status;
}

/* The nearest value to one side of a key's that the depth can store. */
static float clear_of(double value, int side, tb_depth depth) {
    if (depth >= TB_HALF) {
        const double least_half = 1.0 / (1 << 24);
        double step = depth == TB_HALF ? 1.0 / (1 << 10) : 1.0 / (1 << 21);
        return (float)(value + side * fmax(value * step, least_half));
    }
    const double noise = 0.01; /* of a code, in a shader's own arithmetic */
    double codes = depth == TB_U8 ? UINT8_MAX : UINT16_MAX;
    return (float)(side * (floor(side * value * codes + noise) + 1) / codes);
}

static void plan_band(field *self, int band, const tb_face_target *target) {
    band_plan *plan = &self->plans[band];
    bool from = self->edges[band].from.count > 0;
    bool to = self->edges[band].to.count > 0;
    bool front_seam = band == 0 && self->keys->seam[0];
    bool back_seam = band == self->band_count - 1 && self->keys->seam[1];
    plan->anchor = CLOSED;
    if (from && (!to || back_seam)) {
        plan->anchor = FROM;
    } else if (to && (!from || front_seam)) {
        plan->anchor = TO;
    }
    int next = plan->anchor == FROM ? band - 1 : band + 1;
    plan->open.knee = front_seam || back_seam ? SEAM_KNEE : BLANK_KNEE;
    if (plan->anchor != CLOSED && next >= 0 && next < self->band_count) {
        /* Half its mean width. Where its edges meet, an edge would otherwise never move on. */
        float length = self->edges[next].from.length + self->edges[next].to.length;
        plan->open.least_width = tb_max((float)self->levels.areas[next + 1] / (length + 1), 1);
    }
    double first = self->keys->angles[band];
    double last = self->keys->angles[band + 1];
    for (int step = 0; step <= CURVE_STEPS; step++) {
        plan->curve[step] =
            (float)tb_face_encode(target, first + (last - first) * step / CURVE_STEPS);
    }
    plan->straight = target->threshold == tb_face_target_get(TB_FACE_LINEAR)->threshold;
    plan->least = clear_of(tb_face_encode(target, first), 1, self->plane->depth);
    plan->most = clear_of(tb_face_encode(target, last), -1, self->plane->depth);
    plan->most = tb_max(plan->most, plan->least);
}

static tb_status restore_screentones(const field *self, tb_log *log) {
    const tb_keys *keys = self->keys;
    for (int key = keys->seam[0]; keys->masks && key < keys->count - keys->seam[1]; key++) {
        const tb_screentone *tone = keys->masks[key - keys->seam[0]].tone;
        if (tone) {
            TB_TRY(tb_carry_on(log));
            tb_screentone_restore(tone, key > 0 ? self->plans[key - 1].most : 0,
                                  key < self->band_count ? self->plans[key].least : 1, self->plane);
        }
    }
    return TB_OK;
}

static tb_status fill(field *self, const tb_face_target *target, tb_log *log) {
    const tb_contours *size = &self->keys->contours[0];
    const tb_image *plane = self->plane;
    tb_vec2 scale = {(float)plane->width / (float)size->width,
                     (float)plane->height / (float)size->height};
    TB_TRY(tb_moving_edges(self->keys, self->island, scale, self->edges, log));
    TB_TRY(tb_levels_find(self->keys, plane->width, plane->height, &self->levels, log));
    bool any_open = false;
    for (int band = 0; band < self->band_count; band++) {
        plan_band(self, band, target);
        any_open |= self->plans[band].anchor != CLOSED;
    }
    TB_TRY(any_open ? run_pass(self, true, log) : TB_OK);
    for (int band = 0; band < self->band_count; band++) {
        tb_ease_plan(&self->plans[band].open);
    }
    TB_TRY(run_pass(self, false, log));
    return restore_screentones(self, log);
}

tb_status tb_face_field(const tb_keys *keys, const tb_face_options *options, const tb_image *island,
                        tb_image *plane, tb_log *log) {
    field *self = tb_alloc_zeroed(1, sizeof *self);
    if (!self) {
        return tb_out_of_memory(log);
    }
    self->keys = keys;
    self->band_count = keys->count - 1;
    self->smooth = options->ease == TB_EASE_SMOOTH;
    self->island = island;
    self->plane = plane;
    tb_status status = fill(self, tb_face_target_get(options->output.target), log);
    for (int band = 0; band < self->band_count; band++) {
        tb_edges_free(&self->edges[band].from);
        tb_edges_free(&self->edges[band].to);
    }
    tb_levels_free(&self->levels);
    free(self);
    return status;
}
