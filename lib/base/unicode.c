/* ISO C converts UTF-16 only to the locale's encoding, and we need UTF-8 everywhere. */
#include "base/bytes.h"
#include "base/text.h"

enum { HIGH_HALF = 0xD800, LOW_HALF = 0xDC00, HALF_MASK = 0xFC00, REPLACEMENT = 0xFFFD };

static char *append_code(char *text, uint32_t code) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *text++ = (char)(leads[tail] | code >> 6 * tail);
    while (tail-- > 0) {
        *text++ = (char)(0x80 | (code >> 6 * tail & 0x3F));
    }
    return text;
}

char *tb_utf16_text(tb_arena *arena, tb_span units, bool big_endian) {
    char *text = tb_arena_alloc(arena, units.size / 2 + 1, 3);
    tb_reader reader = {.bytes = units, .big_endian = big_endian};
    for (char *end = text; text && tb_reader_left(&reader) >= 2;) {
        uint32_t code = (uint32_t)tb_read_uint(&reader, 2);
        tb_reader ahead = reader;
        uint32_t next = (uint32_t)tb_read_uint(&ahead, 2);
        if ((code & HALF_MASK) == HIGH_HALF && (next & HALF_MASK) == LOW_HALF) {
            code = 0x10000 + ((code - HIGH_HALF) << 10) + (next - LOW_HALF);
            reader = ahead;
        } else if ((code & HALF_MASK) == HIGH_HALF || (code & HALF_MASK) == LOW_HALF) {
            code = REPLACEMENT;
        }
        end = append_code(end, code);
    }
    return text;
}

void tb_append_utf16(tb_buffer *units, tb_span text) {
    for (size_t at = 0; at < text.size;) {
        uint32_t code = text.data[at++];
        int tail = (code >= 0xC0) + (code >= 0xE0) + (code >= 0xF0);
        code &= tail > 0 ? 0x3FU >> tail : 0xFF;
        for (; tail > 0 && at < text.size; tail--) {
            code = code << 6 | (text.data[at++] & 0x3F);
        }
        if (code >= 0x10000) {
            tb_append_uint(units, HIGH_HALF + ((code - 0x10000) >> 10), 2, false);
            code = LOW_HALF + (code & 0x3FF);
        }
        tb_append_uint(units, code, 2, false);
    }
}

/* The length of the character at `text`, or minus the length of what should have been one. */
static int measure_character(const uint8_t *text) {
    static const uint32_t least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    int length = text[0] < 0x80 ? 1 : __builtin_clz(~((uint32_t)text[0] << 24));
    if (length == 1 || length > 4) {
        return text[0] < 0x80 ? 1 : -1;
    }
    uint32_t point = text[0] & (0x7FU >> length);
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) {
            return -i;
        }
        point = point << 6 | (text[i] & 0x3FU);
    }
    bool half_of_a_pair = point >= 0xD800 && point <= 0xDFFF;
    return point < least_of_length[length] || point > 0x10FFFF || half_of_a_pair ? -length : length;
}

void tb_mend_utf8(char *text) {
    char *kept = text;
    while (*text) {
        int length = measure_character((const uint8_t *)text);
        for (int i = 0; i < length; i++) {
            *kept++ = *text++;
        }
        if (length < 0) {
            *kept++ = '?';
            text -= length;
        }
    }
    *kept = 0;
}
