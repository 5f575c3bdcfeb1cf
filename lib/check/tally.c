#include "check/tally.h"

#include "base/kernel.h"
#include "base/parallel.h"
#include "check/check_assets.h"

#include <float.h>

typedef struct counting {
    tally *found;
    int stride;
    tally_counter count;
    const void *context;
} counting;

static void count_tile_rows(const void *context, uint32_t first, uint32_t end) {
    const counting *self = context;
    int width = self->found->width;
    int height = self->found->height;
    for (int row = (int)first; row < (int)end; row++) {
        for (int y = tally_edge(height, row); y < tally_edge(height, row + 1); y++) {
            if (y % self->stride != 0 || tb_cancelled()) {
                continue;
            }
            for (int column = 0; column < TALLY_TILES; column++) {
                self->found->tiles[row][column] += self->count(
                    self->context, y, tally_edge(width, column), tally_edge(width, column + 1));
            }
        }
    }
}

tally tb_tally_rows(int width, int height, int stride, tally_counter count, const void *context) {
    tally found = {width, height};
    size_t texels_in_tile_row = (size_t)width * (size_t)height / (size_t)stride / TALLY_TILES;
    tb_parallel_ranges(TALLY_TILES, tb_rows_per_range(texels_in_tile_row), count_tile_rows,
                       &(counting){&found, stride, count, context});
    return found;
}

size_t tb_tally_count(const tally *self) {
    size_t count = 0;
    for (int i = 0; i < TALLY_TILES * TALLY_TILES; i++) {
        count += self->tiles[i / TALLY_TILES][i % TALLY_TILES];
    }
    return count;
}

tb_place tb_tally_place(const tally *self) {
    int row = 0;
    int column = 0;
    for (int i = 0; i < TALLY_TILES * TALLY_TILES; i++) {
        if (self->tiles[i / TALLY_TILES][i % TALLY_TILES] > self->tiles[row][column]) {
            row = i / TALLY_TILES;
            column = i % TALLY_TILES;
        }
    }
    int x = tally_edge(self->width, column);
    int y = tally_edge(self->height, row);
    return tb_place_texels(x, y, tally_edge(self->width, column + 1) - x,
                           tally_edge(self->height, row + 1) - y);
}

TB_KERNEL static uint32_t count_non_finite(const void *context, int y, int first, int end) {
    const tb_image *image = context;
    const float *values = tb_image_row(image, y);
    uint32_t count = 0;
    for (int i = first * image->channels; i < end * image->channels; i++) {
        count += !(fabsf(values[i]) <= FLT_MAX);
    }
    return count;
}

bool tb_check_finite(const tb_image *image, tb_code code, tb_findings *findings) {
    if (image->depth < TB_HALF) {
        return true;
    }
    tally found = tb_tally_image(image->width, image->height, count_non_finite, image);
    size_t count = tb_tally_count(&found);
    if (count > 0) {
        tb_findings_add(findings, code, tb_tally_place(&found),
                        "NaN or infinity stands in %zu of its values", count);
    }
    return count == 0;
}
