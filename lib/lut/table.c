#include "lut/table.h"

#include "base/kernel.h"
#include "base/memory.h"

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

tb_status tb_lut_fill(const tb_lut_format *format, const tb_lut_rows *rows, tb_image *lut,
                      tb_log *log) {
    TB_TRY(
        tb_image_create(lut, format->size[0], format->size[1], rows->channels, format->depth, log));
    tb_lut_axes_write(&format->axes, lut);
    size_t value_count = (size_t)lut->width * (size_t)lut->channels;
    bool failed = false;
#pragma omp parallel reduction(|| : failed) if (lut->width * lut->height > TB_PARALLEL_WORK)
    {
        float *values = tb_alloc(value_count + rows->scratch_count, sizeof(float));
        failed = !values;
#pragma omp for schedule(dynamic, 16)
        for (int row = 0; row < lut->height; row++) {
            if (values) {
                rows->make(rows->context, row, values, values + value_count);
                tb_lut_store_row(&format->axes, lut, row, values);
            }
        }
        free(values);
    }
    if (failed) {
        tb_image_free(lut);
        return tb_out_of_memory(log);
    }
    return TB_OK;
}
