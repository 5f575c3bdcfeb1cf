/* Gradients: colours along a line from 0 to 1. Colours are sRGB values, and alpha is blended
 * beside them, never multiplied in. */
#ifndef TOONBAKE_IMAGE_GRADIENT_H
#define TOONBAKE_IMAGE_GRADIENT_H

#include "base/memory.h"
#include "image/image.h"

typedef enum tb_blend { TB_BLEND_SRGB, TB_BLEND_LINEAR, TB_BLEND_OKLAB } tb_blend;

const char *tb_blend_name(int blend); /* NULL past the last */

/* From sRGB values to the space in which colours are mixed, and back. */
tb_vec4 tb_blend_enter(tb_blend blend, tb_vec4 color);
tb_vec4 tb_blend_leave(tb_blend blend, tb_vec4 mixed);

/* Hue is in turns, and the rest run from 0 to 1. */
tb_vec3 tb_hsv_to_rgb(tb_vec3 hsv);

/* How one stop gives way to the next. These two lists are in the order of GIMP's. */
typedef enum tb_stop_curve {
    TB_STOP_LINEAR, /* straight to the middle, and straight on from it */
    TB_STOP_POWER,  /* the power curve through the middle, as for a CSS hint */
    TB_STOP_SINE,
    TB_STOP_SPHERE_RISING,
    TB_STOP_SPHERE_FALLING,
    TB_STOP_STEP /* a jump at the middle */
} tb_stop_curve;

typedef enum tb_hue_turn { TB_HUE_NONE, TB_HUE_RISING, TB_HUE_FALLING } tb_hue_turn;

typedef struct tb_stop {
    float position;
    tb_vec4 color;
    float skew; /* the half-way colour lies at 0.5 + skew of the way to the next stop */
    tb_stop_curve curve;
    tb_hue_turn hue; /* if set, the way to the next stop is through HSV */
} tb_stop;

typedef struct tb_stops {
    tb_stop *items; /* positions never fall; two at one place make a hard step */
    size_t count;
} tb_stops;

typedef struct tb_gradient {
    const char *name; /* or NULL */
    tb_stops colors;  /* at least one */
    tb_stops opacity; /* Photoshop's separate track of alphas, or none */
    float smoothness; /* Photoshop's: 0 joins the colours by lines, and 1 by a spline */
    tb_blend blend;
} tb_gradient;

/* Beyond its first and last stops, a gradient keeps their colours. */
tb_vec4 tb_gradient_at(const tb_gradient *gradient, float position);

/* Reads stops as in CSS, such as "#803030, #f0b090 80%, #fff 90%", with or without
 * linear-gradient() around them. A position may also be a number from 0 to 1. */
tb_status tb_gradient_parse(tb_span text, tb_arena *arena, tb_gradient *gradient, tb_log *log);

/* Appends straight stops as such text, with colours rounded to 8 bits. */
void tb_stops_print(tb_stops stops, tb_buffer *text);

/* A stop at the centre of each texel of one row. */
tb_status tb_gradient_from_row(const tb_image *image, int y, tb_arena *arena, tb_gradient *gradient,
                               tb_log *log);

#endif
