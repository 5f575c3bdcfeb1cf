/* Powers in plain arithmetic, for inner loops. Unlike libm's, they vectorise and give the same
 * bits on every machine. Each is good to about 2e-7 of its result, times the exponent's size. */
#ifndef TOONBAKE_BASE_APPROXIMATE_H
#define TOONBAKE_BASE_APPROXIMATE_H

#include "base/bytes.h"
#include "base/kernel.h"
#include "base/vector.h"

#define TB_LN2 0.69314718F
#define TB_MANTISSA_BITS 23

/* For x > 0, by the series of atanh on a mantissa between √½ and √2. */
TB_INLINE float tb_log2(float x) {
    const uint32_t root_half = 0x3F3504F3;
    int32_t exponent = (int32_t)(tb_float_bits(x) - root_half) >> TB_MANTISSA_BITS;
    float m = tb_float_from_bits(tb_float_bits(x) - ((uint32_t)exponent << TB_MANTISSA_BITS));
    float z = (m - 1) / (m + 1);
    float zz = z * z;
    float series = 1 + zz * (1.0F / 3 + zz * (1.0F / 5 + zz * (1.0F / 7)));
    return (float)exponent + z * series * (2 / TB_LN2);
}

/* By Taylor's series about the nearest whole power. It stays within the normal floats. */
TB_INLINE float tb_exp2(float x) {
    const int bias = 127;
    float clamped = tb_clamp(x, (float)(1 - bias), (float)bias);
    int32_t biased = (int32_t)(clamped + ((float)bias + 0.5F));
    float t = (clamped - (float)(biased - bias)) * TB_LN2;
    float tail = 1.0F / 24 + t * (1.0F / 120 + t * (1.0F / 720));
    float series = 1 + t * (1 + t * (1.0F / 2 + t * (1.0F / 6 + t * tail)));
    return series * tb_float_from_bits((uint32_t)biased << TB_MANTISSA_BITS);
}

/* For x ≥ 0. */
TB_INLINE float tb_pow(float x, float exponent) {
    return tb_exp2(tb_log2(x) * exponent);
}

#endif
