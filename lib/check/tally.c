#include "check/tally.h"

#include "base/kernel.h"
#include "check/check_assets.h"

#include <float.h>

tally tb_tally_rows(int width, int height, int stride, tally_counter count, const void *context) {
    tally found = {width, height};
#pragma omp parallel for schedule(dynamic) if (width * height / stride > TB_PARALLEL_WORK)
    for (int row = 0; row < TALLY_TILES; row++) {
        for (int y = tally_edge(height, row); y < tally_edge(height, row + 1); y++) {
            for (int column = 0; y % stride == 0 && column < TALLY_TILES; column++) {
                found.tiles[row][column] +=
                    count(context, y, tally_edge(width, column), tally_edge(width, column + 1));
            }
        }
    }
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
