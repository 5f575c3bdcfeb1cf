/* Resizing, a row at a time. Each thread keeps the old rows that its next new rows will need. */
#include "image/resample.h"

#include "base/kernel.h"
#include "base/parallel.h"
#include "image/color.h"

#include <stdlib.h>
#include <string.h>

#define CACHED_ROWS 64 /* a wider kernel loads some rows again, so that memory stays small */
#define LANES 4        /* a texel is one vector, whatever its channels */

typedef float lanes __attribute__((vector_size(LANES * sizeof(float)), aligned(4), may_alias));

typedef struct axis {
    int reach;
    int *first;
    float *weights;
} axis;

typedef struct plan {
    const tb_image *source;
    tb_image *resized;
    bool linear_light;
    bool across_first; /* the slower, sideways pass goes over whichever has fewer rows */
    axis across;
    axis down;
    float decoded[UINT8_MAX + 1];
} plan;

typedef struct workspace {
    size_t stride; /* of each row below */
    int slots;
    int held[CACHED_ROWS];
    float *cache;
    float *loaded;
    float *summed;
    float *spare;
} workspace;

static bool make_axis(const tb_resampler *given, int from, int to, tb_arena *arena, axis *side) {
    tb_resampler how = *given;
    how.filter = from == to ? TB_FILTER_NEAREST : how.filter;
    side->reach = tb_resample_reach(&how, from, to);
    side->first = TB_NEW(arena, int, (size_t)to);
    side->weights = TB_NEW(arena, float, (size_t)to *(size_t)side->reach);
    for (int i = 0; side->first && side->weights && i < to; i++) {
        float *weights = side->weights + (size_t)i * (size_t)side->reach;
        side->first[i] = tb_resample_weights(&how, from, to, i, weights);
    }
    return side->first && side->weights;
}

/* Lanes beyond a texel's channels read its neighbour, and the next store overwrites them. */
TB_KERNEL static void filter_across(const axis *side, const float *restrict from,
                                    float *restrict to, int width, size_t channels) {
    size_t reach = (size_t)side->reach;
    for (size_t x = 0; x < (size_t)width; x++) {
        const float *weights = side->weights + x * reach;
        const float *texel = from + (size_t)side->first[x] * channels;
        lanes sum = *(const lanes *)texel * weights[0];
        for (size_t i = 1; i < reach; i++) {
            sum += *(const lanes *)(texel + i * channels) * weights[i];
        }
        *(lanes *)(to + x * channels) = sum;
    }
}

TB_KERNEL static void add_row(float *restrict sum, const float *restrict row, float weight,
                              size_t count) {
    for (size_t i = 0; i < count; i++) {
        sum[i] += row[i] * weight;
    }
}

/* Applies a curve to the colours of a row, and not to its alpha. */
static void curve_colors(void (*curve)(float *, size_t), const tb_image *image, float *row,
                         float *spare) {
    size_t channels = (size_t)image->channels;
    size_t alphas = tb_image_has_alpha(image) ? (size_t)image->width : 0;
    for (size_t x = 0; x < alphas; x++) {
        spare[x] = row[x * channels + channels - 1];
    }
    curve(row, (size_t)image->width * channels);
    for (size_t x = 0; x < alphas; x++) {
        row[x * channels + channels - 1] = spare[x];
    }
}

static void load_row(const plan *work, int y, float *row, float *spare) {
    const tb_image *source = work->source;
    if (work->linear_light && source->depth == TB_U8) {
        const uint8_t *codes = tb_image_row(source, y);
        size_t channels = (size_t)source->channels;
        size_t count = (size_t)source->width * channels;
        for (size_t i = 0; i < count; i++) {
            row[i] = work->decoded[codes[i]];
        }
        for (size_t i = channels - 1; tb_image_has_alpha(source) && i < count; i += channels) {
            row[i] = (float)codes[i] / UINT8_MAX;
        }
        return;
    }
    tb_image_load_row(source, y, row);
    if (work->linear_light) {
        curve_colors(tb_srgb_to_linear_all, source, row, spare);
    }
}

static const float *cached_row(const plan *work, workspace *space, int y) {
    int slot = y % space->slots;
    float *row = space->cache + (size_t)slot * space->stride;
    if (space->held[slot] != y + 1) {
        space->held[slot] = y + 1;
        load_row(work, y, work->across_first ? space->loaded : row, space->spare);
        if (work->across_first) {
            filter_across(&work->across, space->loaded, row, work->resized->width,
                          (size_t)work->source->channels);
        }
    }
    return row;
}

static void resize_row(const plan *work, workspace *space, int y) {
    tb_image *resized = work->resized;
    size_t channels = (size_t)resized->channels;
    size_t count = (size_t)(work->across_first ? resized->width : work->source->width) * channels;
    const float *weights = work->down.weights + (size_t)y * (size_t)work->down.reach;
    float *row = space->summed;
    memset(row, 0, count * sizeof *row);
    for (int i = 0; i < work->down.reach; i++) {
        if (weights[i] != 0) {
            add_row(row, cached_row(work, space, work->down.first[y] + i), weights[i], count);
        }
    }
    if (!work->across_first) {
        filter_across(&work->across, row, space->loaded, resized->width, channels);
        row = space->loaded;
    }
    if (work->linear_light) {
        curve_colors(tb_linear_to_srgb_all, resized, row, space->spare);
    }
    tb_image_store_row(resized, y, row);
}

typedef struct resizing {
    const plan *work;
    workspace *spaces; /* by worker, and made when it first needs one */
    tb_arena *arena;
} resizing;

static tb_status resize_some(void *context, tb_range rows, tb_log *log) {
    const resizing *self = context;
    const plan *work = self->work;
    workspace *space = &self->spaces[rows.worker];
    if (!space->loaded) {
        int width = tb_max_int(work->source->width, work->resized->width);
        space->stride = (size_t)width * (size_t)work->resized->channels + LANES;
        space->slots = tb_min_int(work->down.reach, CACHED_ROWS);
        space->loaded = TB_NEW(self->arena, float, space->stride *(size_t)(space->slots + 3));
        if (!space->loaded) {
            return tb_out_of_memory(log);
        }
        space->summed = space->loaded + space->stride;
        space->spare = space->summed + space->stride;
        space->cache = space->spare + space->stride;
    }
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        TB_TRY(tb_carry_on(log));
        resize_row(work, space, y);
    }
    return TB_OK;
}

/* Each worker gets one long run of rows, since neighbours share the rows that they read. */
static tb_status resize_rows(const plan *work, tb_arena *arena, tb_log *log) {
    const tb_image *resized = work->resized;
    int width = tb_max_int(work->source->width, resized->width);
    bool large = width * tb_max_int(work->source->height, resized->height) > TB_PARALLEL_WORK;
    int workers = tb_worker_count();
    resizing self = {work, TB_NEW(arena, workspace, (size_t)workers), arena};
    int grain = large ? (resized->height + workers - 1) / workers : resized->height;
    return self.spaces ? tb_parallel_tasks((uint32_t)resized->height, (uint32_t)grain, resize_some,
                                           &self, log)
                       : tb_out_of_memory(log);
}

tb_status tb_image_resize(const tb_image *source, int width, int height, const tb_resampler *how,
                          tb_image *resized, tb_log *log) {
    TB_TRY(tb_image_create(resized, width, height, source->channels, source->depth, log));
    resized->transfer = source->transfer;
    resized->tag = source->tag;
    bool mixes =
        how->filter != TB_FILTER_NEAREST && (width != source->width || height != source->height);
    plan work = {source, resized, how->linear_light && mixes, height > source->height};
    for (int code = 0; work.linear_light && code <= UINT8_MAX; code++) {
        work.decoded[code] = tb_srgb_to_linear((float)code / UINT8_MAX);
    }
    tb_arena arena = {0};
    bool planned = make_axis(how, source->width, width, &arena, &work.across) &&
                   make_axis(how, source->height, height, &arena, &work.down);
    tb_status status = planned ? resize_rows(&work, &arena, log) : tb_out_of_memory(log);
    tb_arena_free(&arena);
    if (status != TB_OK) {
        tb_image_free(resized);
    }
    return status;
}
