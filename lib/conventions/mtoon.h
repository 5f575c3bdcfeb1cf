/* MToon 0.x's values, restated in the terms of 1.0, which a tb_material holds. */
#ifndef TOONBAKE_CONVENTIONS_MTOON_H
#define TOONBAKE_CONVENTIONS_MTOON_H

#include "mesh/scene.h"

/* The material's outline mode and width must be set, as 0.x states them. */
static inline void tb_mtoon_from_old(tb_material *material, float shade_shift, float shade_toony) {
    /* 0.x states where the fade from shade to light starts, and 1.0 its middle and half-width. */
    float end = tb_mix(1, shade_shift, shade_toony);
    material->toony = tb_saturate(1 - (end - shade_shift) / 2);
    material->shade_shift = tb_clamp(-(shade_shift + end) / 2, -1, 1);
    /* Widths are hundredths of a metre, or of half the picture's height. */
    material->outline_width /= material->outline_mode == TB_SCREEN_WIDTH ? 200.0F : 100.0F;
}

/* The other way: 0.x's shade shift in x, and its shade toony in y. */
static inline tb_vec2 tb_mtoon_to_old(float shade_shift, float toony) {
    float start = -shade_shift - (1 - toony);
    return (tb_vec2){start, tb_saturate(1 - 2 * (1 - toony) / (1 - start))};
}

#endif
