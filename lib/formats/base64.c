#include "formats/base64.h"

#include "base/text.h"

#include <string.h>

static const char base64_digits[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

bool tb_base64_decode(tb_span text, tb_buffer *bytes) {
    const uint8_t no_digit = 64;
    uint8_t values[256];
    memset(values, no_digit, sizeof values);
    for (uint8_t i = 0; i < no_digit; i++) {
        values[(uint8_t)base64_digits[i]] = i;
    }
    if (!tb_buffer_reserve(bytes, text.size - text.size / 4)) {
        return true;
    }
    uint8_t *out = bytes->data + bytes->size;
    uint32_t bits = 0;
    int held = 0;
    for (size_t i = 0; i < text.size && text.data[i] != '='; i++) {
        uint8_t value = values[text.data[i]];
        if (value != no_digit) {
            bits = bits << 6 | value;
            held += 6;
        } else if (!tb_is_space((char)text.data[i])) {
            return false;
        }
        if (held >= 8) {
            held -= 8;
            *out++ = (uint8_t)(bits >> held);
        }
    }
    bytes->size = (size_t)(out - bytes->data);
    return true;
}

static void append_group(tb_buffer *text, uint32_t bits, int byte_count) {
    char *out = tb_buffer_extend(text, 4);
    for (int i = 0; out && i < 4; i++) {
        out[i] = (char)(i <= byte_count ? base64_digits[bits >> (18 - 6 * i) & 63] : '=');
    }
}

void tb_base64_encode(const tb_span *pieces, size_t count, tb_buffer *text) {
    uint32_t bits = 0;
    int held = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < pieces[i].size; k++) {
            bits = bits << 8 | pieces[i].data[k];
            if (++held == 3) {
                append_group(text, bits, held);
                held = 0;
            }
        }
    }
    if (held > 0) {
        append_group(text, bits << 8 * (3 - held), held);
    }
}
