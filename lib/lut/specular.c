/* The Beckmann table of Kelemen and Szirmay-Kalos's specular model, as GPU Gems 3 stores it. */
#include "base/approximate.h"
#include "lut/table.h"

TB_KERNEL static void make_row(const void *context, int row, float *values, float *scratch) {
    (void)scratch;
    const tb_lut_format *format = context;
    int width = format->size[0];
    float roughness = (float)tb_lut_row_value(&format->axes, row, format->size[1]);
    float falloff = -1 / (roughness * roughness * TB_LN2);
    for (int x = 0; x < width; x++) {
        /* In texels these are exact, so that 1 − cos² loses nothing near the peak. */
        float adjacent = (float)x + 0.5F;
        float opposite_squared = ((float)width - adjacent) * ((float)width + adjacent);
        float cosine = adjacent / (float)width;
        values[x] = opposite_squared / (adjacent * adjacent) * falloff -
                    2 * tb_log2(roughness * cosine * cosine);
    }
}

tb_status tb_specular_lut_bake(const tb_lut_format *format, tb_image *lut, tb_log *log) {
    *lut = (tb_image){0};
    TB_TRY(tb_lut_format_check(format, TB_LUT_SPECULAR, log));
    return tb_lut_fill(format, &(tb_lut_rows){make_row, format, 1}, lut, log);
}
