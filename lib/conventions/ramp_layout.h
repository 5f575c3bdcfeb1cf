/* Where things are in a ramp atlas: which band a material takes, and which rows hold a band.
 * Bands and rows count from the top, and v runs down from 0 at the top, as in tb_image_sample. */
#ifndef TOONBAKE_CONVENTIONS_RAMP_LAYOUT_H
#define TOONBAKE_CONVENTIONS_RAMP_LAYOUT_H

#include "image/image.h"
#include "toonbake/layouts.h"

#define TB_MAX_BANDS 256
#define TB_MAX_RAMP_MATERIALS 8

typedef struct tb_ramp_material {
    const char *name;
    int code;   /* the lightmap alpha to paint, from 0 to 255 */
    float from; /* the least alpha that is read as this material, since real alpha is noisy */
    int band;   /* by day */
} tb_ramp_material;

/* How a shader finds a band's u from half-Lambert, h = 0.5·N·L + 0.5. */
typedef enum tb_ramp_curve {
    TB_CURVE_OF_LAYOUT, /* in a style: the ramp's own */
    TB_CURVE_SMOOTH,    /* the band is the unlit side alone, and white follows it */
    TB_CURVE_STRAIGHT,  /* u = h, so that the terminator is in the middle */
    TB_CURVE_STARRAIL /* the first quarter is for painted shadow, and the band ends in the light */
} tb_ramp_curve;

const char *tb_ramp_curve_name(int curve); /* NULL past the last */

/* `open` is the lightmap's green times any vertex occlusion: 0.5 where nothing is painted. */
static inline float tb_ramp_starrail_u(float h, float open) {
    const float always_dark = 0.05F;
    const float always_lit = 0.95F;
    float u = open < always_dark ? 0 : 0.25F + 0.75F * tb_saturate(4 * h * open);
    return open > always_lit ? 1 : u;
}

/* The u for a surface with no lightmap. */
static inline float tb_ramp_u(tb_ramp_curve curve, float h) {
    if (curve == TB_CURVE_STARRAIL) {
        return tb_ramp_starrail_u(h, 0.5F);
    }
    return curve == TB_CURVE_STRAIGHT ? h : tb_smoothstep(0, 0.5F, h);
}

typedef struct tb_ramp_layout_row {
    const char *name;
    int bands;      /* or 0 for any number */
    int night;      /* what to add to a day band, or 0 where there are no night bands */
    bool alpha_tap; /* shaders may take v straight from alpha, so those taps are kept pure too */
    int material_count;
    tb_ramp_material materials[TB_MAX_RAMP_MATERIALS]; /* by rising alpha */
    int skin;                                          /* which of them is skin */
    int cloth; /* and which stands for hair and cloth with no lightmap */
    tb_ramp_curve curve;
} tb_ramp_layout_row;

const tb_ramp_layout_row *tb_ramp_layout_get(tb_ramp_layout layout);
const char *tb_ramp_layout_name(int layout); /* NULL past the last */

/* `genshin` for ten bands, and otherwise `plain`. */
tb_ramp_layout tb_ramp_layout_for(int bands);

/* The index into `materials` for a lightmap alpha, or -1 where the layout has none. */
int tb_ramp_material_for(tb_ramp_layout layout, float alpha);

const char *tb_ramp_axes_name(int axes); /* NULL past the last */

/* The lightmap alphas that skin, and hair and cloth, are taken to have where there is no lightmap.
 * In a layout with no materials both are 1, for the first band. */
float tb_ramp_skin_alpha(tb_ramp_layout layout);
float tb_ramp_cloth_alpha(tb_ramp_layout layout);

/* The band that a lightmap alpha selects. */
int tb_ramp_band_for(tb_ramp_shape shape, float alpha, bool night);

/* The v at which a shader taps a band: its centre. */
static inline float tb_ramp_band_v(tb_ramp_shape shape, int band) {
    return ((float)band + 0.5F) / (float)shape.bands;
}

/* The band that row `y` holds in an atlas `height` rows high. */
int tb_ramp_row_band(tb_ramp_shape shape, int height, int y);

/* The least power of two that gives every band two rows. */
int tb_ramp_default_height(int bands);

/* Whether a bilinear tap at each band's centre reads that band alone. */
bool tb_ramp_taps_are_pure(tb_ramp_shape shape, int height);

/* Tags an image as `kind=ramp`, with its shape and its present height. */
void tb_ramp_tag_write(tb_image *atlas, tb_ramp_shape shape);

/* False, with no change to `shape`, unless the tag is a ramp's and makes sense. Its key `rows`
 * is the height that the atlas was made at. */
bool tb_ramp_tag_read(const tb_tag *tag, tb_ramp_shape *shape);

/* Which way an image runs. A MikuMikuDance toon texture is one ramp that is lit at the top. */
typedef enum tb_ramp_course {
    TB_RAMP_ACROSS,
    TB_RAMP_LIT_AT_TOP,
    TB_RAMP_LIT_AT_BOTTOM
} tb_ramp_course;

#endif
