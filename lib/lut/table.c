#include "lut/table.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <stdlib.h>

#define USUAL_SIZE 256

tb_lut_format tb_lut_format_defaults(tb_lut_kind kind) {
    return (tb_lut_format){
        {USUAL_SIZE, USUAL_SIZE}, TB_FLOAT, tb_lut_axes_defaults(kind, TB_FLOAT)};
}

tb_status tb_lut_format_check(const tb_lut_format *format, tb_lut_kind kind, tb_log *log) {
    if (format->axes.kind != kind) {
        return tb_fail(log, TB_BAD_USAGE, "the axes are a %s LUT's; start from the %s defaults",
                       tb_lut_kind_name((int)format->axes.kind), tb_lut_kind_name((int)kind));
    }
    TB_TRY(tb_lut_axes_check(&format->axes, log));
    int channels = kind == TB_LUT_SPECULAR ? 1 : 3;
    return tb_image_check_size(format->size[0], format->size[1], channels, format->depth, log);
}

typedef struct filling {
    const tb_lut_axes *axes;
    const tb_lut_rows *rows;
    tb_image *lut;
} filling;

static tb_status fill_rows(void *context, tb_range range, tb_log *log) {
    const filling *self = context;
    size_t value_count = (size_t)self->lut->width * (size_t)self->lut->channels;
    float *values = tb_alloc(value_count + self->rows->scratch_count, sizeof(float));
    if (!values) {
        return tb_out_of_memory(log);
    }
    for (int row = (int)range.first; row < (int)range.end; row++) {
        self->rows->make(self->rows->context, row, values, values + value_count);
        tb_lut_store_row(self->axes, self->lut, row, values);
    }
    free(values);
    return TB_OK;
}

tb_status tb_lut_fill(const tb_lut_format *format, const tb_lut_rows *rows, tb_image *lut,
                      tb_log *log) {
    TB_TRY(
        tb_image_create(lut, format->size[0], format->size[1], rows->channels, format->depth, log));
    tb_lut_axes_write(&format->axes, lut);
    filling task = {&format->axes, rows, lut};
    tb_status status = tb_parallel_with_progress(
        (uint32_t)lut->height, tb_rows_per_range((size_t)lut->width), fill_rows, &task, log);
    if (status != TB_OK) {
        tb_image_free(lut);
    }
    return status;
}
