/* The sRGB curve of IEC 61966-2-1, inline, for kernels. */
#ifndef TOONBAKE_IMAGE_SRGB_H
#define TOONBAKE_IMAGE_SRGB_H

#include "base/approximate.h"

TB_INLINE float tb_srgb_decode(float encoded) {
    float curved = tb_pow((encoded + 0.055F) / 1.055F, 2.4F);
    return encoded > 0.04045F ? curved : encoded / 12.92F;
}

TB_INLINE float tb_srgb_with_toe(float linear, float curved) {
    return linear > 0.0031308F ? curved : linear * 12.92F;
}

TB_INLINE float tb_srgb_encode(float linear) {
    float power = tb_pow(linear, 1 / 2.4F);
    return tb_srgb_with_toe(linear, power + 0.055F * (power - 1));
}

/* For 0 to 1, within 0.005 of an 8-bit code, at a fraction of the power's cost: a least-squares
 * polynomial in the fourth root. */
TB_INLINE float tb_srgb_encode_roughly(float linear) {
    float t = sqrtf(sqrtf(linear));
    float tail = -0.5589113F + t * (0.2752442F - t * 0.06395F);
    return tb_srgb_with_toe(linear, -0.0617F + t * (0.1653443F + t * (1.2439618F + t * tail)));
}

#endif
