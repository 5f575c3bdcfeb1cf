/* Levels, and the repair of masks that do not nest. */
#include "base/parallel.h"
#include "face/keys.h"

#include <stdlib.h>

typedef struct sweep {
    int count;
    bool lit[TB_KEY_ROOM];
    int lit_count;
    int lit_sum; /* of the lit keys' numbers, which is least when they nest */
} sweep;

static int least_contradicting(const sweep *self) {
    const int vote = 3;
    int best = 0;
    int best_score = 0;
    int score = 0;
    for (int key = 0; key < self->count; key++) {
        /* An end key loses a tie, since only inner keys are promised to come back. */
        int weight = vote - (key == 0 || key == self->count - 1);
        score += self->lit[key] ? weight : -weight;
        best = score > best_score ? key + 1 : best;
        best_score = tb_max_int(score, best_score);
    }
    return best;
}

static int level_of_run(const sweep *self, int start, int end, int y, tb_levels *levels) {
    int length = end - start;
    levels->changing += self->lit_count > 0 && self->lit_count < self->count ? (size_t)length : 0;
    if (2 * self->lit_sum == self->lit_count * (self->lit_count - 1)) {
        return self->lit_count;
    }
    int level = least_contradicting(self);
    levels->contradicted += (size_t)length;
    for (int key = 0; key < self->count; key++) {
        if (self->lit[key] == (key < level)) {
            continue;
        }
        levels->overruled[key] += (size_t)length;
        if (length > levels->worst_length[key]) {
            levels->worst_length[key] = length;
            levels->worst_x[key] = (start + end) / 2;
            levels->worst_y[key] = y;
        }
    }
    return level;
}

tb_status tb_levels_find(const tb_keys *keys, int width, int height, tb_levels *levels,
                         tb_log *log) {
    *levels = (tb_levels){tb_alloc_zeroed((size_t)height + 1, sizeof(uint32_t))};
    tb_crossings crossings = {0};
    if (tb_crossings_find(keys->contours, (size_t)keys->count, width, height, &crossings)) {
        levels->runs =
            tb_alloc(crossings.row_starts[height] + (size_t)height, sizeof(tb_level_run));
    }
    bool ready = levels->row_starts && levels->runs;
    sweep self = {keys->count};
    uint32_t runs = 0;
    for (int y = 0; ready && y < height; y++) {
        uint32_t last = crossings.row_starts[y + 1];
        int start = 0;
        for (uint32_t i = crossings.row_starts[y]; i <= last; i++) {
            int end = i < last ? tb_crossing_x(crossings.items[i]) : width;
            if (end > start) {
                int level = level_of_run(&self, start, end, y, levels);
                levels->runs[runs++] = (tb_level_run){(uint16_t)end, (uint16_t)level};
                levels->areas[level] += (size_t)(end - start);
                start = end;
            }
            if (i < last) {
                int key = tb_crossing_set(crossings.items[i]);
                int change = self.lit[key] ? -1 : 1;
                self.lit[key] = change > 0;
                self.lit_count += change;
                self.lit_sum += change * key;
            }
        }
        levels->row_starts[y + 1] = runs;
    }
    tb_crossings_free(&crossings);
    if (!ready) {
        tb_levels_free(levels);
    }
    return ready ? TB_OK : tb_out_of_memory(log);
}

void tb_levels_free(tb_levels *levels) {
    free(levels->row_starts);
    free(levels->runs);
    levels->row_starts = NULL;
    levels->runs = NULL;
}

static void overrule(uint8_t *restrict codes, int count, bool lit) {
    uint8_t forced = lit ? UINT8_MAX : 0;
    for (int i = 0; i < count; i++) {
        codes[i] = (codes[i] ^ forced) & TB_HALF_COVERED ? forced : codes[i];
    }
}

typedef struct repairs {
    tb_keys *keys;
    const tb_levels *levels;
} repairs;

static tb_status repair_key(void *context, tb_range range, tb_log *log) {
    const repairs *self = context;
    const tb_levels *levels = self->levels;
    int key = (int)range.first;
    if (levels->overruled[key] == 0) {
        return TB_OK;
    }
    tb_contours *contours = &self->keys->contours[key];
    tb_image coverage = {0};
    TB_TRY(tb_contours_draw(contours, &coverage, log));
    for (int y = 0; y < coverage.height; y++) {
        uint8_t *row = tb_image_row(&coverage, y);
        int x = 0;
        for (uint32_t i = levels->row_starts[y]; i < levels->row_starts[y + 1]; i++) {
            overrule(row + x, levels->runs[i].end - x, key < levels->runs[i].level);
            x = levels->runs[i].end;
        }
    }
    tb_contours_free(contours);
    tb_status status = tb_contours_trace(&coverage, contours, log);
    tb_image_free(&coverage);
    return status;
}

static tb_status repair(const tb_face_set *set, const tb_levels *levels, tb_keys *keys,
                        tb_log *log) {
    int worst = 0;
    for (int key = 1; key < keys->count; key++) {
        worst = levels->overruled[key] > levels->overruled[worst] ? key : worst;
    }
    if (2 * levels->contradicted > levels->changing) {
        return tb_fail(log, TB_BAD_INPUT,
                       "the masks do not nest in most of the face (%zu texels), %s least of all; "
                       "give one set, lit from one side, with white for lit in every mask",
                       levels->contradicted, set->masks[worst].name);
    }
    tb_warn(log,
            "the masks do not nest in %zu texels, which take the angle that contradicts the "
            "fewest; %zu are in %s, near x=%d y=%d",
            levels->contradicted, levels->overruled[worst], set->masks[worst].name,
            levels->worst_x[worst], levels->worst_y[worst]);
    return tb_parallel_tasks((uint32_t)keys->count, 1, repair_key, &(repairs){keys, levels}, log);
}

tb_status tb_keys_create(const tb_face_set *set, int width, int height, tb_keys *keys,
                         size_t *repaired, tb_log *log) {
    keys->masks = set->masks;
    for (int key = 0; key < set->count; key++) {
        const tb_face_mask *mask = &set->masks[key];
        TB_TRY(tb_contours_resize(&mask->contours, width, height, &keys->contours[key], log));
        keys->angles[keys->count++] = mask->angle;
        if (mask->dark != mask->light) {
            keys->texel = tb_max(keys->texel, (float)width / (float)mask->contours.width);
        }
    }
    tb_levels levels = {0};
    TB_TRY(tb_levels_find(keys, width, height, &levels, log));
    *repaired += levels.contradicted;
    tb_status status = levels.contradicted > 0 ? repair(set, &levels, keys, log) : TB_OK;
    tb_levels_free(&levels);
    return status;
}

void tb_keys_free(tb_keys *keys) {
    for (int key = 0; key < keys->count; key++) {
        tb_contours_free(&keys->contours[key]);
    }
}
