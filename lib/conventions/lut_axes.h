/* What a LUT's axes and stored values mean: one definition for the bakers, the preview and check.
 *
 *   kind      u, left to right   v, bottom to top           value
 *   skin      N·L·0.5 + 0.5      curvature, 1/mm            scattered diffuse light
 *   paint     N·L·0.5 + 0.5      N·V                        a colour to multiply by
 *   shadow    shadow value       penumbra width, mm         scattered light
 *   specular  N·H                roughness                  Beckmann's distribution
 *
 * Values stand at texel centres. */
#ifndef TOONBAKE_CONVENTIONS_LUT_AXES_H
#define TOONBAKE_CONVENTIONS_LUT_AXES_H

#include "image/image.h"
#include "toonbake/layouts.h"

#define TB_LUT_FLOOR 0.5F /* the share of a skin's colour that stays where no light arrives */

/* Each gives NULL past the last. */
const char *tb_lut_kind_name(int kind);
const char *tb_lut_encoding_name(int encoding);

/* A kind's usual axes, and its usual encoding at that depth: sRGB in 8 bits, otherwise linear. */
tb_lut_axes tb_lut_axes_defaults(tb_lut_kind kind, tb_depth depth);

/* Refuses, as TB_BAD_USAGE, an encoding that the kind lacks and a range that does not rise. */
tb_status tb_lut_axes_check(const tb_lut_axes *axes, tb_log *log);

/* Records the axes in the image's tag, and sets its transfer. */
void tb_lut_axes_write(const tb_lut_axes *axes, tb_image *image);

/* The import settings in words, such as "sRGB on, Clamp, no compression, no mipmaps". */
const char *tb_lut_import_advice(const tb_lut_axes *axes);

/* What v stands for at the centre of `row`, counted from v = 0. */
static inline double tb_lut_row_value(const tb_lut_axes *axes, int row, int height) {
    return axes->v_range[0] + (axes->v_range[1] - (double)axes->v_range[0]) * (row + 0.5) / height;
}

/* The v at which a curvature, a width or a roughness is found. */
static inline float tb_lut_v(const tb_lut_axes *axes, float value) {
    return (value - axes->v_range[0]) / (axes->v_range[1] - axes->v_range[0]);
}

/* Encodes `values` in place and stores them as `row`, counted from v = 0. They are linear light,
 * but for TB_LUT_BECKMANN they are log₂ P, since P itself underflows a float. */
void tb_lut_store_row(const tb_lut_axes *axes, tb_image *image, int row, float *values);

/* Undoes the encoding and the flip: float RGB in linear light, with v = 0 at the bottom. */
tb_status tb_lut_decode(const tb_image *image, const tb_lut_axes *axes, tb_image *table,
                        tb_log *log);

/* A clamped bilinear tap of a decoded table. */
static inline tb_vec3 tb_lut_tap(const tb_image *table, float u, float v) {
    return tb_xyz(tb_image_sample(table, u, 1 - v));
}

#endif
