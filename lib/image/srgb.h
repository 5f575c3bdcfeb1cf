/* The sRGB curve of IEC 61966-2-1, inline, for kernels. */
#ifndef TOONBAKE_IMAGE_SRGB_H
#define TOONBAKE_IMAGE_SRGB_H

#include "base/approximate.h"

TB_INLINE float tb_srgb_decode(float encoded) {
    float curved = tb_pow((encoded + 0.055F) / 1.055F, 2.4F);
    return encoded > 0.04045F ? curved : encoded / 12.92F;
}

TB_INLINE float tb_srgb_encode(float linear) {
    float power = tb_pow(linear, 1 / 2.4F);
    float curved = power + 0.055F * (power - 1);
    return linear > 0.0031308F ? curved : linear * 12.92F;
}

#endif
