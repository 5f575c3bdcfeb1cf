#include "image/color.h"

#include "image/srgb.h"

float tb_srgb_to_linear(float encoded) {
    return tb_srgb_decode(encoded);
}

float tb_linear_to_srgb(float linear) {
    return tb_srgb_encode(linear);
}

tb_vec3 tb_srgb_to_linear3(tb_vec3 encoded) {
    return (tb_vec3){tb_srgb_to_linear(encoded.x), tb_srgb_to_linear(encoded.y),
                     tb_srgb_to_linear(encoded.z)};
}

tb_vec3 tb_linear_to_srgb3(tb_vec3 linear) {
    return (tb_vec3){tb_linear_to_srgb(linear.x), tb_linear_to_srgb(linear.y),
                     tb_linear_to_srgb(linear.z)};
}

TB_KERNEL static void decode_all(float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        values[i] = tb_srgb_decode(values[i]);
    }
}

TB_KERNEL static void encode_all(float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        values[i] = tb_srgb_encode(values[i]);
    }
}

void tb_srgb_to_linear_all(float *values, size_t count) {
    decode_all(values, count);
}

void tb_linear_to_srgb_all(float *values, size_t count) {
    encode_all(values, count);
}
