#include "ramp/recover.h"

#include "base/parallel.h"
#include "image/color.h"

#include <string.h>

#define SHARPEN_ROUNDS 5  /* each leaves at most 4 · MITCHELL_SIDE of the error */
#define VISIBLE_LEAK 1.5F /* codes: above the noise */
#define CLEAR_VOTES 4     /* both sides of a step, in two channels */

/* The bands as floats from 0 to 255, in the hypothesis's space. */
typedef struct solution {
    const tb_image *image;
    const hypothesis *account;
    int columns;
    float *values;
} solution;

/* One thread's solver, started when it is first needed. */
typedef struct solver_room {
    solver work;
    observed_row *rows;
    float worst;
} solver_room;

typedef struct solving {
    const solution *solved;
    reading how;
    int tallest;
    solver_room *rooms;
    tb_arena *arena;
} solving;

static tb_status solve_columns(void *context, tb_range range, tb_log *log) {
    const solving *task = context;
    const solution *self = task->solved;
    solver_room *room = &task->rooms[range.worker];
    if (!room->rows) {
        room->rows = TB_NEW(task->arena, observed_row, (size_t)self->image->height);
        if (!room->rows ||
            !tb_solver_start(&room->work, self->image->height, task->tallest, task->arena)) {
            return tb_out_of_memory(log);
        }
        tb_solver_assume(&room->work, self->account);
    }
    for (int first = (int)range.first; first < (int)range.end; first += LANES) {
        int count = tb_min_int(LANES, self->columns - first);
        int columns[LANES];
        for (int lane = 0; lane < LANES; lane++) {
            columns[lane] = first + lane;
        }
        tb_observe(self->image, columns, count, task->how, room->rows);
        tb_solve(&room->work, room->rows, INFINITY);
        room->worst = tb_max(room->work.worst, room->worst);
        for (int band = 0; band < self->account->shape.bands; band++) {
            memcpy(self->values + (size_t)band * (size_t)self->columns + first,
                   room->work.bands[band], (size_t)count * sizeof(float));
        }
    }
    return TB_OK;
}

/* Sets `worst` to the largest error left. */
static tb_status solve_all(const solution *self, int tallest, bool jitter, tb_arena *arena,
                           float *worst, tb_log *log) {
    const tb_resampler *resampler = &self->account->resampler;
    reading how = {resampler->linear_light, resampler->filter == TB_FILTER_MITCHELL,
                   .jitter = jitter};
    int workers = tb_worker_count();
    solving task = {self, how, tallest, TB_NEW(arena, solver_room, (size_t)workers), arena};
    if (!task.rooms) {
        return tb_out_of_memory(log);
    }
    uint32_t grain = LANES * tb_rows_per_range((size_t)LANES * self->image->height);
    TB_TRY(tb_parallel_tasks((uint32_t)self->columns, grain, solve_columns, &task, log));
    *worst = 0;
    for (int i = 0; i < workers; i++) {
        *worst = tb_max(task.rooms[i].worst, *worst);
    }
    return TB_OK;
}

static size_t value_count(const solution *self) {
    return (size_t)self->account->shape.bands * (size_t)self->columns;
}

static float beside(const solution *self, const float *row, int column, int texels) {
    return row[tb_column_beside(self->image, column, texels)];
}

/* Undoes Mitchell's blur along u, by Van Cittert's iteration. `spare` holds one row. */
static void sharpen(const solution *blurred, solution *sharp, float *spare) {
    for (size_t start = 0; start < value_count(blurred); start += (size_t)blurred->columns) {
        float *row = sharp->values + start;
        memcpy(row, blurred->values + start, (size_t)blurred->columns * sizeof *row);
        for (int round = 0; round < SHARPEN_ROUNDS; round++) {
            memcpy(spare, row, (size_t)blurred->columns * sizeof *row);
            for (int i = 0; i < blurred->columns; i++) {
                float bend =
                    beside(sharp, spare, i, -1) + beside(sharp, spare, i, 1) - 2 * spare[i];
                row[i] = blurred->values[start + (size_t)i] - MITCHELL_SIDE * bend;
            }
        }
    }
}

static void to_codes(solution *self) {
    bool linear_light = self->account->resampler.linear_light;
    for (size_t i = 0; linear_light && i < value_count(self); i++) {
        if (tb_column_is_light(self->image, (int)(i % (size_t)self->columns), true)) {
            self->values[i] = tb_linear_to_srgb(self->values[i] / WHITE) * WHITE;
        }
    }
}

/* The blur leaks a known share of each hard step into its level sides. This counts the steps that
 * show the leak, less those that lack it. */
static long count_leaks(const solution *self) {
    long votes = 0;
    for (size_t start = 0; start < value_count(self); start += (size_t)self->columns) {
        const float *row = self->values + start;
        for (int i = self->image->channels; i < self->columns - self->image->channels; i++) {
            float left = fabsf(row[i] - beside(self, row, i, -1));
            float right = fabsf(row[i] - beside(self, row, i, 1));
            float leak = tb_max(left, right) * MITCHELL_SIDE / (1 - 2 * MITCHELL_SIDE);
            float share = tb_min(left, right) / tb_max(leak, VISIBLE_LEAK);
            if (leak > VISIBLE_LEAK && share < 1.5F) {
                votes += share > 0.5F ? 1 : -1;
            }
        }
    }
    return votes;
}

/* ImageMagick's and stb's Mitchell blur, so that takes evidence against. stb grows an image with
 * Catmull-Rom and blurs it too, but others do not, so that takes evidence for. */
static bool is_blurred_sideways(const solution *self) {
    const hypothesis *account = self->account;
    if (account->resampler.filter == TB_FILTER_MITCHELL) {
        return count_leaks(self) > -CLEAR_VOTES;
    }
    return account->resampler.filter == TB_FILTER_CATMULL_ROM &&
           account->source_height < self->image->height && count_leaks(self) >= CLEAR_VOTES;
}

static float largest_gap(const solution *first, const solution *second) {
    float most = 0;
    for (size_t i = 0; i < value_count(first); i++) {
        most = tb_max(fabsf(first->values[i] - second->values[i]), most);
    }
    return most;
}

tb_status tb_ramp_recover(search *found, const hypothesis *account, tb_arena *arena,
                          tb_image *strip, recovery *result, tb_log *log) {
    const tb_image *image = found->image;
    /* The bands, and the bands again from a copy with fresh rounding noise: their difference is
     * what such noise does, through clipping and the curve. Then both, sharpened. */
    enum { PLAIN, JITTERED, SHARP, SHARP_JITTERED, KINDS };
    solution solved[KINDS];
    int columns = image->width * image->channels;
    size_t count = (size_t)columns * (size_t)account->shape.bands;
    float *values = TB_NEW(arena, float, KINDS *count + (size_t)columns);
    if (!values) {
        return tb_out_of_memory(log);
    }
    for (size_t kind = 0; kind < KINDS; kind++) {
        solved[kind] = (solution){image, account, columns, values + kind * count};
    }
    int tallest = tb_search_tallest(found);
    *result = (recovery){0};
    float jittered_worst = 0;
    TB_TRY(solve_all(&solved[PLAIN], tallest, false, arena, &result->worst, log));
    TB_TRY(solve_all(&solved[JITTERED], tallest, true, arena, &jittered_worst, log));
    result->sideways = is_blurred_sideways(&solved[PLAIN]);
    if (result->sideways) {
        sharpen(&solved[PLAIN], &solved[SHARP], values + KINDS * count);
        sharpen(&solved[JITTERED], &solved[SHARP_JITTERED], values + KINDS * count);
    }
    solution *chosen = &solved[result->sideways ? SHARP : PLAIN];
    to_codes(chosen);
    to_codes(chosen + 1);
    result->noise = largest_gap(chosen, chosen + 1);

    TB_TRY(tb_image_create(strip, image->width, account->shape.bands, image->channels, image->depth,
                           log));
    for (size_t i = 0; i < count; i++) {
        chosen->values[i] = tb_saturate(chosen->values[i] / WHITE);
    }
    tb_samples_store(strip->pixels, strip->depth, chosen->values, count);
    strip->transfer = image->transfer;
    return TB_OK;
}
