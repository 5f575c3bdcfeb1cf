/* Filling a LUT, row by row and on all threads. */
#ifndef TOONBAKE_LUT_TABLE_H
#define TOONBAKE_LUT_TABLE_H

#include "lut/lut.h"

/* Sets the `values` of `row`, counted from v = 0, as tb_lut_store_row takes them. */
typedef void (*tb_lut_row_maker)(const void *context, int row, float *values, float *scratch);

typedef struct tb_lut_rows {
    tb_lut_row_maker make;
    const void *context;
    int channels;
    size_t scratch_count; /* floats that each call may use */
} tb_lut_rows;

/* Call before any work that depends on the size or the axes. */
tb_status tb_lut_format_check(const tb_lut_format *format, tb_lut_kind kind, tb_log *log);

tb_status tb_lut_fill(const tb_lut_format *format, const tb_lut_rows *rows, tb_image *lut,
                      tb_log *log);

#endif
