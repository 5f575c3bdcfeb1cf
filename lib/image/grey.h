/* From 8-bit texels to grey, for the loops of those who read paintings. */
#ifndef TOONBAKE_IMAGE_GREY_H
#define TOONBAKE_IMAGE_GREY_H

#include "base/kernel.h"

#include <stdint.h>

/* By Rec. 601's weights, as painting programs make grey. */
TB_INLINE uint8_t tb_luma(const uint8_t *texel, int channels) {
    return channels < 3 ? texel[0]
                        : (uint16_t)(77 * texel[0] + 150 * texel[1] + 29 * texel[2] + 128) >> 8;
}

TB_INLINE uint8_t tb_grey_over(uint8_t grey, uint8_t alpha, uint8_t ground) {
    uint16_t sum = (uint16_t)(grey * alpha + ground * (UINT8_MAX - alpha) + UINT8_MAX / 2);
    return (uint8_t)(sum / UINT8_MAX);
}

#endif
