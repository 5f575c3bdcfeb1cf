/* The painted correction: a ground from sky to skin, a rim that follows the light, and dots. */
#include "base/approximate.h"
#include "image/color.h"
#include "lut/table.h"

#define HARDEST 1e-4F /* the least width of a fade, which is divided by */

static tb_vec3 from_codes(int red, int green, int blue) {
    tb_vec3 codes = {(float)red, (float)green, (float)blue};
    return tb_srgb_to_linear3(tb_scale(codes, 1.0F / UINT8_MAX));
}

/* N·L = N·V where the surface mirrors the light, so a gloss lies near the top right corner. */
tb_paint_dot tb_paint_dot_defaults(void) {
    return (tb_paint_dot){{0.965F, 0.93F}, {0.025F, 0.05F}, {1, 1, 1}, 0.4F, 1};
}

tb_paint_lut_options tb_paint_lut_defaults(void) {
    return (tb_paint_lut_options){.format = tb_lut_format_defaults(TB_LUT_PAINT),
                                  .sky = from_codes(0xDC, 0xE4, 0xFF),
                                  .skin = from_codes(0xFF, 0xF3, 0xEA),
                                  .rim = from_codes(0xFF, 0xB8, 0xC4),
                                  .terminator = 0.5F,
                                  .softness = 0.6F,
                                  .rim_power = 1.5F,
                                  .rim_strength = 1};
}

TB_INLINE void mix_into(float *texel, tb_vec3 color, float share) {
    texel[0] = tb_mix(texel[0], color.x, share);
    texel[1] = tb_mix(texel[1], color.y, share);
    texel[2] = tb_mix(texel[2], color.z, share);
}

TB_INLINE void add_dot(tb_paint_dot dot, float v, int width, float *values) {
    float down = (v - dot.centre.y) / tb_max(dot.radii.y, HARDEST);
    float core = 1 - tb_max(dot.softness, HARDEST);
    if (fabsf(down) >= 1) {
        return;
    }
    for (int x = 0; x < width; x++) {
        float u = ((float)x + 0.5F) / (float)width;
        float across = (u - dot.centre.x) / tb_max(dot.radii.x, HARDEST);
        float cover = tb_smoothstep(1, core, sqrtf(across * across + down * down));
        mix_into(values + 3 * x, dot.color, cover * dot.strength);
    }
}

TB_KERNEL static void make_row(const void *context, int row, float *values, float *scratch) {
    (void)scratch;
    const tb_paint_lut_options paint = *(const tb_paint_lut_options *)context;
    int width = paint.format.size[0];
    float v = (float)tb_lut_row_value(&paint.format.axes, row, paint.format.size[1]);
    float rim = tb_saturate(tb_pow(tb_saturate(1 - v), paint.rim_power) * paint.rim_strength);
    float reach = tb_max(paint.softness, HARDEST) / 2;
    for (int x = 0; x < width; x++) {
        float u = ((float)x + 0.5F) / (float)width;
        float light = tb_smoothstep(paint.terminator - reach, paint.terminator + reach, u);
        tb_vec3 color = tb_mix3(paint.sky, tb_mix3(paint.skin, paint.rim, rim), light);
        values[3 * x] = color.x;
        values[3 * x + 1] = color.y;
        values[3 * x + 2] = color.z;
    }
    for (size_t i = 0; i < paint.dot_count; i++) {
        add_dot(paint.dots[i], v, width, values);
    }
}

tb_status tb_paint_lut_bake(const tb_paint_lut_options *options, tb_image *lut, tb_log *log) {
    *lut = (tb_image){0};
    TB_TRY(tb_lut_format_check(&options->format, TB_LUT_PAINT, log));
    return tb_lut_fill(&options->format, &(tb_lut_rows){make_row, options, 3}, lut, log);
}
