#include "face/screentone.h"

#include "base/kernel.h"
#include "base/session.h"
#include "image/contour_parts.h"

#include <stdlib.h>

#define CELL 16 /* texels a side */
/* A cell is dotted if it changes between lit and dark more often than three edges would make it. */
#define DOTTED_CHANGES 52
#define MANY_CHANGES 32768 /* in all dotted cells; fewer cost little to trace */
#define SAMPLED_ROWS 7     /* one row in so many shows whether to look closer */
#define LIT_MEAN 0.44F     /* not a half, which is just what a checker has */

typedef struct cell {
    float mean;
    bool dotted;
    bool replaced;      /* it or a neighbour is dotted */
    uint16_t lit[CELL]; /* a bit for each texel */
} cell;

struct tb_screentone {
    int width;
    int height;
    int columns;
    int rows;
    cell cells[];
};

/* From each texel to the one before it and the one above. */
TB_KERNEL static uint32_t count_changes(const tb_image *coverage, int y, int first, int end) {
    const uint8_t *row = tb_image_row(coverage, y);
    const uint8_t *above = tb_image_row(coverage, tb_max_int(y - 1, 0));
    uint32_t changes = 0;
    for (int x = tb_max_int(first, 1); x < end; x++) {
        changes += (uint8_t)(((row[x] ^ row[x - 1]) >> 7) + ((row[x] ^ above[x]) >> 7));
    }
    return changes;
}

static const cell *cell_at(const tb_screentone *self, int column, int row) {
    return &self->cells[tb_clamp_int(row, 0, self->rows - 1) * self->columns +
                        tb_clamp_int(column, 0, self->columns - 1)];
}

/* Returns the cell's changes if it is dotted. */
static uint32_t survey_cell(const tb_image *coverage, int left, int top, cell *found) {
    int right = tb_min_int(left + CELL, coverage->width);
    int bottom = tb_min_int(top + CELL, coverage->height);
    uint32_t changes = 0;
    int sum = 0;
    for (int y = top; y < bottom; y++) {
        const uint8_t *row = tb_image_row(coverage, y);
        changes += count_changes(coverage, y, left, right);
        for (int x = left; x < right; x++) {
            sum += row[x];
            found->lit[y - top] |= (uint16_t)((row[x] >= TB_HALF_COVERED) << (x - left));
        }
    }
    found->mean = (float)sum / (float)((right - left) * (bottom - top) * UINT8_MAX);
    found->dotted = changes > DOTTED_CHANGES;
    return found->dotted ? changes : 0;
}

tb_status tb_screentone_find(const tb_image *coverage, tb_screentone **tone, tb_log *log) {
    *tone = NULL;
    size_t changes = 0;
    for (int y = 0; y < coverage->height; y += SAMPLED_ROWS) {
        changes += count_changes(coverage, y, 0, coverage->width);
    }
    if (changes * SAMPLED_ROWS < MANY_CHANGES) {
        return TB_OK;
    }
    int columns = (coverage->width + CELL - 1) / CELL;
    int rows = (coverage->height + CELL - 1) / CELL;
    tb_screentone *self =
        tb_alloc_zeroed(1, sizeof *self + (size_t)columns * (size_t)rows * sizeof(cell));
    if (!self) {
        return tb_out_of_memory(log);
    }
    *self = (tb_screentone){coverage->width, coverage->height, columns, rows};
    changes = 0;
    for (int i = 0; i < columns * rows && !tb_cancelled(); i++) {
        changes += survey_cell(coverage, i % columns * CELL, i / columns * CELL, &self->cells[i]);
    }
    if (changes < MANY_CHANGES) {
        free(self);
        return tb_carry_on(log);
    }
    for (int i = 0; i < columns * rows; i++) {
        for (int near = 0; near < 9; near++) {
            self->cells[i].replaced |=
                cell_at(self, i % columns + near % 3 - 1, i / columns + near / 3 - 1)->dotted;
        }
    }
    *tone = self;
    return tb_carry_on(log);
}

/* Bilinear between the cells' centres. */
static float mean_at(const tb_screentone *self, int x, int y) {
    float across = ((float)x + 0.5F) / CELL + 0.5F;
    float down = ((float)y + 0.5F) / CELL + 0.5F;
    int column = (int)across;
    int row = (int)down;
    across -= (float)column;
    return tb_mix(
        tb_mix(cell_at(self, column - 1, row - 1)->mean, cell_at(self, column, row - 1)->mean,
               across),
        tb_mix(cell_at(self, column - 1, row)->mean, cell_at(self, column, row)->mean, across),
        down - (float)row);
}

void tb_screentone_remove(const tb_screentone *tone, tb_image *coverage) {
    for (int y = 0; y < tone->height; y++) {
        uint8_t *row = tb_image_row(coverage, y);
        const cell *cells = cell_at(tone, 0, y / CELL);
        for (int x = 0; x < tone->width; x++) {
            if (cells[x / CELL].replaced) {
                /* Steepened, so that an edge is about a texel wide again. */
                float cover = tb_saturate((mean_at(tone, x, y) - LIT_MEAN) * CELL + 0.5F);
                row[x] = (uint8_t)(cover * UINT8_MAX + 0.5F);
            }
        }
    }
}

void tb_screentone_restore(const tb_screentone *tone, float dark, float lit, tb_image *plane) {
    if (plane->width != tone->width || plane->height != tone->height) {
        return;
    }
    for (int y = 0; y < tone->height; y++) {
        for (int left = 0; left < tone->width; left += CELL) {
            const cell *own = cell_at(tone, left / CELL, y / CELL);
            if (!own->replaced) {
                continue;
            }
            int count = tb_min_int(CELL, tone->width - left);
            float values[CELL];
            tb_samples_load(tb_image_at(plane, left, y), plane->depth, values, (size_t)count);
            for (int x = 0; x < count; x++) {
                values[x] =
                    own->lit[y % CELL] >> x & 1 ? tb_max(values[x], lit) : tb_min(values[x], dark);
            }
            tb_samples_store(tb_image_at(plane, left, y), plane->depth, values, (size_t)count);
        }
    }
}

void tb_screentone_mark(const tb_screentone *tone, tb_image *coverage) {
    for (int y = 0; tone && y < coverage->height; y++) {
        uint8_t *row = tb_image_row(coverage, y);
        const cell *cells = cell_at(tone, 0, y * tone->height / coverage->height / CELL);
        for (int x = 0; x < coverage->width; x++) {
            if (cells[x * tone->width / coverage->width / CELL].replaced) {
                row[x] = TB_HALF_COVERED;
            }
        }
    }
}
