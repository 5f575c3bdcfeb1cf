#include "formats/gltf/uri.h"

#include "toonbake/text.h"

#include <string.h>

static const char base64_digits[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static int hex_value(char c) {
    static const char digits[] = "0123456789abcdef";
    const char *digit = c ? strchr(digits, tb_lower(c)) : NULL;
    return digit ? (int)(digit - digits) : -1;
}

const char *tb_uri_to_path(tb_arena *arena, const char *uri) {
    char *path = tb_arena_text(arena, uri, strlen(uri));
    if (!path) {
        return NULL;
    }
    char *out = path;
    for (const char *at = uri; *at; at++) {
        bool escape = *at == '%' && hex_value(at[1]) >= 0 && hex_value(at[2]) >= 0;
        *out++ = (char)(escape ? hex_value(at[1]) * 16 + hex_value(at[2]) : *at);
        at += escape ? 2 : 0;
    }
    *out = 0;
    return path;
}

const char *tb_uri_from_path(tb_arena *arena, const char *path) {
    char *uri = tb_arena_alloc(arena, strlen(path) + 1, 3);
    for (char *out = uri; uri && *path; path++) {
        bool plain = *path != '+' && (strchr(base64_digits, *path) || strchr("-._~", *path));
        out += tb_format(out, 4, plain ? "%c" : "%%%02X", (uint8_t)*path);
    }
    return uri;
}

bool tb_uri_is_data(const char *uri) {
    return strncmp(uri, "data:", 5) == 0;
}

tb_status tb_uri_decode_data(tb_arena *arena, const char *uri, tb_span *bytes, tb_log *log) {
    static const char marker[] = ";base64,";
    const uint8_t no_digit = 64;
    const char *text = strstr(uri, marker);
    if (!text) {
        return tb_fail(log, TB_BAD_INPUT, "the data URI is not base64; export the model again");
    }
    text += strlen(marker);
    uint8_t values[256];
    memset(values, no_digit, sizeof values);
    for (uint8_t i = 0; i < no_digit; i++) {
        values[(uint8_t)base64_digits[i]] = i;
    }
    uint8_t *data = tb_arena_alloc(arena, strlen(text) / 4 + 1, 3);
    if (!data) {
        return tb_out_of_memory(log);
    }
    size_t size = 0;
    uint32_t bits = 0;
    for (int held = 0; *text && *text != '='; text++) {
        uint8_t value = values[(uint8_t)*text];
        if (value != no_digit) {
            bits = bits << 6 | value;
            held += 6;
        } else if (!tb_is_space(*text)) {
            return tb_fail(log, TB_BAD_INPUT, "its base64 is damaged; export the model again");
        }
        if (held >= 8) {
            held -= 8;
            data[size++] = (uint8_t)(bits >> held);
        }
    }
    *bytes = (tb_span){data, size};
    return TB_OK;
}

static void append_group(tb_buffer *uri, uint32_t bits, int byte_count) {
    char *out = tb_buffer_extend(uri, 4);
    for (int i = 0; out && i < 4; i++) {
        out[i] = (char)(i <= byte_count ? base64_digits[bits >> (18 - 6 * i) & 63] : '=');
    }
}

void tb_uri_encode_data(const tb_span *pieces, size_t count, tb_buffer *uri) {
    tb_buffer_print(uri, "data:application/octet-stream;base64,");
    uint32_t bits = 0;
    int held = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < pieces[i].size; k++) {
            bits = bits << 8 | pieces[i].data[k];
            if (++held == 3) {
                append_group(uri, bits, held);
                held = 0;
            }
        }
    }
    if (held > 0) {
        append_group(uri, bits << 8 * (3 - held), held);
    }
}
