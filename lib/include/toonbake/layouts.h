/* The layouts of ramp atlases, lightmaps and LUTs. */
#ifndef TOONBAKE_LAYOUTS_H
#define TOONBAKE_LAYOUTS_H

#include "toonbake/image.h"

TB_BEGIN_C

typedef enum tb_ramp_layout {
    TB_RAMP_PLAIN, /* any number of bands, with no materials: alpha 1 takes the top one */
    TB_RAMP_GENSHIN,
    TB_RAMP_ORDERED,
    TB_RAMP_STARRAIL
} tb_ramp_layout;

/* What v means. Along u, every ramp runs from unlit to lit. */
typedef enum tb_ramp_axes {
    TB_RAMP_BANDS,    /* an atlas */
    TB_RAMP_SOFTNESS, /* 2-D: the top row is soft and the bottom row is hard */
    TB_RAMP_VIEW      /* 2-D: N·V is 1 on the top row and 0 on the bottom row */
} tb_ramp_axes;

typedef struct tb_ramp_shape {
    tb_ramp_axes axes;
    tb_ramp_layout layout;
    int bands; /* 1 for a 2-D ramp */
} tb_ramp_shape;

typedef enum tb_lightmap_layout { TB_LIGHTMAP_GENSHIN, TB_LIGHTMAP_ILM } tb_lightmap_layout;

typedef enum tb_lut_kind { TB_LUT_SKIN, TB_LUT_PAINT, TB_LUT_SHADOW, TB_LUT_SPECULAR } tb_lut_kind;

typedef enum tb_lut_encoding {
    TB_LUT_LINEAR,
    TB_LUT_SRGB,
    TB_LUT_FACEWORKS, /* 2(D − max(N·L, 0)) + 0.5, for skin */
    TB_LUT_BECKMANN   /* 0.5·P^0.1, for specular */
} tb_lut_encoding;

typedef struct tb_lut_axes {
    tb_lut_kind kind;
    tb_lut_encoding encoding;
    bool flip_v;      /* v rises from the image's top instead */
    float v_range[2]; /* what v = 0 and v = 1 stand for */
    bool ramped;      /* skin: the value is already ramp × mix(floor, 1, D) */
    float floor;
} tb_lut_axes;

/* The axes that the tag states. An untagged image is taken for the kind `assumed` with its usual
 * axes: linear if the file says so, as EXR does, and otherwise sRGB. Fails on another kind of asset
 * and on words that this release does not know. The kind found may differ from `assumed`. */
TB_API tb_status tb_lut_axes_read(const tb_image *image, tb_lut_kind assumed, tb_lut_axes *axes,
                                  tb_log *log);

TB_END_C

#endif
