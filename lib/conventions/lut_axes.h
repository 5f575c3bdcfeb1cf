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

#define TB_LUT_FLOOR 0.5F /* the share of a skin's colour that stays where no light arrives */

typedef enum tb_lut_kind { TB_LUT_SKIN, TB_LUT_PAINT, TB_LUT_SHADOW, TB_LUT_SPECULAR } tb_lut_kind;

typedef enum tb_lut_encoding {
    TB_LUT_LINEAR,
    TB_LUT_SRGB,
    TB_LUT_FACEWORKS, /* 2(D − max(N·L, 0)) + 0.5, for skin */
    TB_LUT_BECKMANN   /* 0.5·P^0.1, for specular */
} tb_lut_encoding;

/* Each gives NULL past the last. */
const char *tb_lut_kind_name(int kind);
const char *tb_lut_encoding_name(int encoding);

typedef struct tb_lut_axes {
    tb_lut_kind kind;
    tb_lut_encoding encoding;
    bool flip_v;      /* v rises from the image's top instead */
    float v_range[2]; /* what v = 0 and v = 1 stand for */
    bool ramped;      /* skin: the value is already ramp × mix(floor, 1, D) */
    float floor;
} tb_lut_axes;

/* A kind's usual axes, and its usual encoding at that depth: sRGB in 8 bits, otherwise linear. */
tb_lut_axes tb_lut_axes_defaults(tb_lut_kind kind, tb_depth depth);

/* Refuses, as TB_BAD_USAGE, an encoding that the kind lacks and a range that does not rise. */
tb_status tb_lut_axes_check(const tb_lut_axes *axes, tb_log *log);

/* Records the axes in the image's tag, and sets its transfer. */
void tb_lut_axes_write(const tb_lut_axes *axes, tb_image *image);

/* The axes that the tag states. An untagged image is taken for the kind `assumed` with its usual
 * axes: linear if the file says so, as EXR does, and otherwise sRGB. Fails on another kind of asset
 * and on words that this release does not know. The kind found may differ from `assumed`. */
tb_status tb_lut_axes_read(const tb_image *image, tb_lut_kind assumed, tb_lut_axes *axes,
                           tb_log *log);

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
