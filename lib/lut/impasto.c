/* Thick paint. Enlarging by nearest and then blurring with a box narrower than a cell mixes at most
 * two cells along each axis, so both steps are one tap with a flat-topped weight. */
#include "base/memory.h"
#include "image/resample.h"
#include "lut/table.h"

#include <stdlib.h>

tb_impasto_options tb_impasto_defaults(void) {
    return (tb_impasto_options){.blur = 0.25F};
}

typedef struct stroke {
    int first;
    int second;
    float share; /* of the second */
} stroke;

/* The cells under a box about texel `index` of `size`. */
static stroke stroke_at(int index, int size, int cells, float blur) {
    double start = (index + 0.5) * cells / size - blur / 2;
    double overhang = start + blur - (floor(start) + 1);
    int first = (int)floor(start);
    return (stroke){tb_max_int(first, 0), tb_min_int(first + 1, cells - 1),
                    overhang > 0 ? (float)(overhang / blur) : 0};
}

typedef struct canvas {
    float blur;
    const tb_lut_format *format;
    tb_image cells;
    stroke *columns;
} canvas;

static void make_row(const void *context, int row, float *values, float *scratch) {
    const canvas *self = context;
    int height = self->format->size[1];
    stroke down = stroke_at(height - 1 - row, height, self->cells.height, self->blur);
    const float *upper = tb_image_row(&self->cells, down.first);
    const float *lower = tb_image_row(&self->cells, down.second);
    for (int i = 0; i < 3 * self->cells.width; i++) {
        scratch[i] = tb_mix(upper[i], lower[i], down.share);
    }
    for (int x = 0; x < self->format->size[0]; x++) {
        stroke across = self->columns[x];
        for (int c = 0; c < 3; c++) {
            values[3 * x + c] =
                tb_mix(scratch[3 * across.first + c], scratch[3 * across.second + c], across.share);
        }
    }
}

static tb_status paint_cells(canvas *self, tb_image *lut, tb_log *log) {
    int width = self->format->size[0];
    self->columns = tb_alloc((size_t)width, sizeof(stroke));
    if (!self->columns) {
        return tb_out_of_memory(log);
    }
    for (int x = 0; x < width; x++) {
        self->columns[x] = stroke_at(x, width, self->cells.width, self->blur);
    }
    tb_lut_rows rows = {make_row, self, 3, 3 * (size_t)self->cells.width};
    return tb_lut_fill(self->format, &rows, lut, log);
}

tb_status tb_lut_impasto(const tb_image *table, const tb_impasto_options *options,
                         const tb_lut_format *format, tb_image *lut, tb_log *log) {
    *lut = (tb_image){0};
    if (format->axes.kind == TB_LUT_SPECULAR || table->channels != 3 || table->depth != TB_FLOAT) {
        return tb_fail(log, TB_BAD_USAGE, "impasto needs a decoded LUT of colours");
    }
    TB_TRY(tb_lut_format_check(format, format->axes.kind, log));
    int most = tb_min_int(format->size[0], format->size[1]);
    if (options->cells < 0 || options->cells > most) {
        return tb_fail(log, TB_BAD_USAGE, "%d cells do not fit in a LUT of %dx%d; use 1 to %d",
                       options->cells, format->size[0], format->size[1], most);
    }
    canvas self = {tb_saturate(options->blur), format};
    int across = options->cells ? options->cells : format->size[0];
    int down = options->cells ? options->cells : format->size[1];
    tb_resampler mean = {.filter = TB_FILTER_AREA, .widen = true};
    TB_TRY(tb_image_resize(table, across, down, &mean, &self.cells, log));
    tb_status status = paint_cells(&self, lut, log);
    free(self.columns);
    tb_image_free(&self.cells);
    return status;
}
