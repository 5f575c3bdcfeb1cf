#include "formats/gltf/uri.h"

#include "base/text.h"
#include "formats/base64.h"

#include <string.h>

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
        char letter = tb_lower(*path);
        bool plain = (letter >= 'a' && letter <= 'z') || strchr("0123456789/-._~", letter);
        out += tb_format(out, 4, plain ? "%c" : "%%%02X", (uint8_t)*path);
    }
    return uri;
}

bool tb_uri_is_data(const char *uri) {
    return strncmp(uri, "data:", 5) == 0;
}

tb_status tb_uri_decode_data(tb_arena *arena, const char *uri, tb_span *bytes, tb_log *log) {
    static const char marker[] = ";base64,";
    const char *text = strstr(uri, marker);
    if (!text) {
        return tb_fail(log, TB_BAD_INPUT, "the data URI is not base64; export the model again");
    }
    tb_buffer decoded = {0};
    bool sound = tb_base64_decode(tb_span_of(text + strlen(marker)), &decoded);
    const uint8_t *data = tb_arena_adopt(arena, decoded.data);
    if (!data) {
        return tb_out_of_memory(log);
    }
    if (!sound) {
        return tb_fail(log, TB_BAD_INPUT, "its base64 is damaged; export the model again");
    }
    *bytes = (tb_span){data, decoded.size};
    return TB_OK;
}
