/* How a texture stores the signed distance to inner lines. It reads like the line art: 0.5 on a
 * stroke's edge, darker inside it, and white from `spread` texels away. Shaders read R. */
#ifndef TOONBAKE_CONVENTIONS_LINE_TEXTURE_H
#define TOONBAKE_CONVENTIONS_LINE_TEXTURE_H

#include "image/image.h"

#define TB_LINES_KIND "lines"
/* In texels. It is the default, and what an untagged texture is taken to have. */
#define TB_LINES_SPREAD 8.0F

/* Distances and the spread are in the texture's own texels. Distance is negative inside a stroke.
 */
static inline float tb_lines_encode(float distance, float spread) {
    return tb_saturate(0.5F + distance * (0.5F / spread));
}

static inline float tb_lines_decode(float value, float spread) {
    return (value - 0.5F) * 2 * spread;
}

/* How much of a pixel is ink, from a filtered `value` and the pixel's width in texels. A pixel so
 * wide that the texture cannot tell stays clear on plain paper. */
static inline float tb_lines_ink(float value, float spread, float footprint) {
    const float sharpest = 1e-3F;
    return tb_saturate(0.5F -
                       tb_lines_decode(value, spread) / tb_clamp(footprint, sharpest, 2 * spread));
}

/* Records the kind and the spread. */
void tb_lines_tag(tb_tag *tag, float spread);

/* The spread that a tag records, or the default. */
float tb_lines_spread(const tb_tag *tag);

#endif
