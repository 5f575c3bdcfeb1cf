/* The look-up tables of pre-integrated skin. conventions/lut_axes.h says what their axes mean.
 * Each baker returns a tagged image for tb_image_free, or leaves it empty and fails. */
#ifndef TOONBAKE_LUT_LUT_H
#define TOONBAKE_LUT_LUT_H

#include "conventions/lut_axes.h"
#include "conventions/ramp_layout.h"

#define TB_MAX_GAUSSIANS 32

/* The image to make. */
typedef struct tb_lut_format {
    int size[2];
    tb_depth depth;
    tb_lut_axes axes;
} tb_lut_format;

/* 256×256 in linear floats. For 8 bits, set `axes.encoding` to TB_LUT_SRGB as well. */
tb_lut_format tb_lut_format_defaults(tb_lut_kind kind);

typedef enum tb_profile_kind {
    TB_PROFILE_GAUSSIANS, /* a sum of Gaussians: d'Eon and Luebke's six, or the caller's */
    TB_PROFILE_BURLEY     /* (e^(−d/s) + e^(−d/3s)) / (8π s d) */
} tb_profile_kind;

const char *tb_profile_name(int kind); /* NULL past the last */

typedef struct tb_gaussian {
    float variance; /* mm² */
    float weights[3];
} tb_gaussian;

/* How far light travels under the skin. */
typedef struct tb_profile {
    tb_profile_kind kind;
    int gaussian_count;
    tb_gaussian gaussians[TB_MAX_GAUSSIANS];
    tb_vec3 scatter_color;  /* Burley's s is this linear colour times the distance */
    float scatter_distance; /* mm */
    tb_vec3 tint;           /* multiplies each channel's distances, in either kind */
} tb_profile;

tb_profile tb_profile_defaults(void);

typedef enum tb_skin_surface {
    TB_SURFACE_RING, /* Penner's, with the profile's line integral */
    TB_SURFACE_SPHERE,
    TB_SURFACE_HALF_RING, /* a quarter turn to each side */
    TB_SURFACE_RING_2D,   /* the ring with the sphere's weights, which Burley's lacks */
    TB_SURFACE_HALF_RING_2D
} tb_skin_surface;

const char *tb_skin_surface_name(int surface); /* NULL past the last */

typedef struct tb_skin_lut_options {
    tb_lut_format format; /* `axes.floor` applies with a ramp, which sets `axes.ramped` */
    tb_profile profile;
    tb_skin_surface surface;
    const tb_image *ramp; /* optional; sRGB unless its transfer is TB_LINEAR */
    int ramp_row;
    tb_ramp_curve ramp_curve; /* any but TB_CURVE_OF_LAYOUT */
} tb_skin_lut_options;

tb_skin_lut_options tb_skin_lut_defaults(void);
tb_status tb_skin_lut_bake(const tb_skin_lut_options *options, tb_image *lut, tb_log *log);

/* The shadow value is taken to rise evenly across the penumbra. The light itself rises across its
 * middle 1/sharpen, and scatters from there. Each row is scaled to run from 0 to 1, so that full
 * shadow and full light stay as they are. */
typedef struct tb_shadow_lut_options {
    tb_lut_format format;
    tb_profile profile;
    float sharpen; /* at least 1 */
} tb_shadow_lut_options;

tb_shadow_lut_options tb_shadow_lut_defaults(void);
tb_status tb_shadow_lut_bake(const tb_shadow_lut_options *options, tb_image *lut, tb_log *log);

/* One channel: P = exp(−tan²α / m²) / (m² cos⁴α), where cos α is N·H and m is the roughness. */
tb_status tb_specular_lut_bake(const tb_lut_format *format, tb_image *lut, tb_log *log);

/* An ellipse of colour on a paint LUT. */
typedef struct tb_paint_dot {
    tb_vec2 centre; /* u, v */
    tb_vec2 radii;
    tb_vec3 color;
    float softness; /* the share of the radius that fades */
    float strength;
} tb_paint_dot;

tb_paint_dot tb_paint_dot_defaults(void);

/* Colours are linear. Places and widths are in u. */
typedef struct tb_paint_lut_options {
    tb_lut_format format;
    tb_vec3 sky;      /* where there is no direct light */
    tb_vec3 skin;     /* where it is strong */
    tb_vec3 rim;      /* at the lit silhouette */
    float terminator; /* where sky is half-way to skin */
    float softness;   /* the width of that change */
    float rim_power;  /* of 1 − N·V */
    float rim_strength;
    const tb_paint_dot *dots;
    size_t dot_count;
} tb_paint_lut_options;

tb_paint_lut_options tb_paint_lut_defaults(void);
tb_status tb_paint_lut_bake(const tb_paint_lut_options *options, tb_image *lut, tb_log *log);

/* Thick paint: averages `table`, which is as tb_lut_decode gives it, down to `cells` a side,
 * enlarges that by nearest to the format's size, and blurs it with a box `blur` cells wide. */
typedef struct tb_impasto_options {
    int cells;  /* 0: a cell for each texel, so that the table is only resized and encoded */
    float blur; /* 0 to 1 */
} tb_impasto_options;

tb_impasto_options tb_impasto_defaults(void);
tb_status tb_lut_impasto(const tb_image *table, const tb_impasto_options *options,
                         const tb_lut_format *format, tb_image *lut, tb_log *log);

#endif
