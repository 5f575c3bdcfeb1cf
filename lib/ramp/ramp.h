/* Ramp atlases: making them from gradients, laying them out anew, and fitting stops to them.
 * Texel x shows the position (x + ½) / width. Colours are sRGB values. */
#ifndef TOONBAKE_RAMP_RAMP_H
#define TOONBAKE_RAMP_RAMP_H

#include "conventions/ramp_layout.h"
#include "image/gradient.h"

typedef struct tb_ramp_band {
    tb_gradient gradient;
    int steps;      /* so many flat cel steps from the gradient's first colour to its last, or 0 */
    float softness; /* how much of a step its edge takes, from 0 to 1 */
    bool tinted;
    tb_vec3 tint; /* an sRGB colour that multiplies the band in linear light */
} tb_ramp_band;

typedef struct tb_ramp_options {
    int width;
    int height; /* 0 gives tb_ramp_default_height, and for a 2-D ramp the width */
    tb_depth depth;
    tb_ramp_axes axes;
    tb_ramp_layout layout;
    tb_blend blend; /* in which the rows of a 2-D ramp are mixed */
    float blur;     /* TB_RAMP_SOFTNESS: the width in u that a hard edge has on the top row */
} tb_ramp_options;

tb_ramp_options tb_ramp_defaults(void);

/* A tagged RGB image, or RGBA if a band has alpha. `bands` go from the top. TB_RAMP_SOFTNESS blurs
 * its one band more on each row upward, and TB_RAMP_VIEW fades from each band to the next. */
tb_status tb_ramp_build(const tb_ramp_band *bands, int count, const tb_ramp_options *options,
                        tb_image *atlas, tb_log *log);

/* A strip is an image with one row for each band. This one takes the middle row of each. */
tb_status tb_ramp_strip(const tb_image *atlas, tb_ramp_shape shape, tb_image *strip, tb_log *log);

/* A tagged atlas whose band i is row `order[i]` of `strip`, or row i if `order` is NULL. A `height`
 * of 0 is the default. It warns if a tap at a band's centre would read a neighbour too. */
tb_status tb_ramp_lay_out(const tb_image *strip, const int *order, tb_ramp_shape shape, int height,
                          tb_image *atlas, tb_log *log);

/* The order that keeps each material's colours from one layout to another. False if the two have
 * different materials. */
bool tb_ramp_order_between(tb_ramp_layout from, tb_ramp_layout to, int *order);

/* Few straight sRGB stops, with 8-bit colours and short positions, from which tb_ramp_build
 * remakes each of `rows` rows, from `top` down, within one 8-bit code, or if they are dithered,
 * their mean. The rows must agree as for tb_ramp_rows_agree. */
tb_status tb_ramp_fit_stops(const tb_image *image, int top, int rows, tb_arena *arena,
                            tb_stops *stops, tb_log *log);

#endif
