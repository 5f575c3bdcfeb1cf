/* How far through its band's angles a texel is, from its distances to the edges near it. */
#ifndef TOONBAKE_FACE_EASING_H
#define TOONBAKE_FACE_EASING_H

#include "image/contour_parts.h"

/* One end of a band, for one tile. */
typedef struct tb_band_end {
    const float *edge;   /* distances to the band's own edge there */
    const float *beyond; /* to the far edge of the next band that way, or NULL */
    float span_ratio;    /* this band's angles over that band's */
    bool outermost;      /* there is no next band */
} tb_band_end;

/* Between two edges. With `beyond` at neither end, it is the plain ratio of the distances. */
void tb_ease_between(const tb_band_end ends[2], float progress[TB_TILE_AREA]);

/* Away from one edge, at the speed of the band beyond it: 1 is as far as that gets in this band's
 * angles. With no such band it is the distance itself. */
void tb_ease_travel(const tb_band_end *end, float travel[TB_TILE_AREA]);

/* Turns travel into progress that reaches 1 only at the `farthest`, so that no area stays flat. */
void tb_ease_fit(const tb_band_end *end, float farthest, float travel[TB_TILE_AREA]);

#endif
