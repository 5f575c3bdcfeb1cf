#include "base/text.h"

#include <limits.h>
#include <math.h>
#include <stb_sprintf.h>
#include <string.h>

int tb_vformat(char *text, size_t size, const char *format, va_list arguments) {
    return stbsp_vsnprintf(text, size < INT_MAX ? (int)size : INT_MAX, format, arguments);
}

int tb_format(char *text, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = tb_vformat(text, size, format, arguments);
    va_end(arguments);
    return length;
}

static bool is_digit(const char *at, const char *end) {
    return at < end && *at >= '0' && *at <= '9';
}

static const char *parse_sign(const char *at, const char *end, bool *negative) {
    *negative = at < end && *at == '-';
    return at < end && (*at == '-' || *at == '+') ? at + 1 : at;
}

static const char *parse_exponent(const char *text, const char *end, int64_t *exponent) {
    const int64_t beyond_any_double = 100000;
    if (text == end || (*text != 'e' && *text != 'E')) {
        return text;
    }
    bool negative = false;
    const char *at = parse_sign(text + 1, end, &negative);
    if (!is_digit(at, end)) {
        return text;
    }
    int64_t written = 0;
    for (; is_digit(at, end); at++) {
        written = written < beyond_any_double ? written * 10 + (*at - '0') : written;
    }
    *exponent += negative ? -written : written;
    return at;
}

static double scale_by_ten(uint64_t digits, int64_t exponent) {
    static const double exact[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (digits == 0) {
        return 0;
    }
    int64_t magnitude = exponent < 0 ? -exponent : exponent;
    double power =
        magnitude < (int64_t)TB_COUNT(exact) ? exact[magnitude] : pow(10, (double)magnitude);
    return exponent < 0 ? (double)digits / power : (double)digits * power;
}

/* Takes eight digits at once, if they are there and fit: most of the time in a large text model
 * goes to long fractions. Each step joins neighbouring groups, of one digit, two and four. */
static bool take_eight_digits(const char *at, const char *end, uint64_t *digits) {
    const uint64_t ones = 0x0101010101010101;
    const uint64_t room = 100000000000;
    uint64_t word = 0;
    if (end - at < (ptrdiff_t)sizeof word || *digits >= room) {
        return false;
    }
    memcpy(&word, at, sizeof word);
    word ^= '0' * ones;
    if (((word + (0x80 - 10) * ones) | word) & 0x80 * ones) {
        return false;
    }
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
    *digits = *digits * 100000000 + (uint32_t)(word * 10000 + (word >> 32));
    return true;
}

const char *tb_parse_number(const char *text, const char *end, double *value) {
    const uint64_t room = UINT64_MAX / 10 - 1;
    bool negative = false;
    const char *at = parse_sign(text, end, &negative);
    if (!is_digit(at, end) && !(at < end && *at == '.' && is_digit(at + 1, end))) {
        return NULL;
    }
    uint64_t digits = 0;
    int64_t exponent = 0;
    for (; is_digit(at, end); at++) {
        if (digits < room) {
            digits = digits * 10 + (uint64_t)(*at - '0');
        } else {
            exponent++;
        }
    }
    if (at < end && *at == '.') {
        for (at++; take_eight_digits(at, end, &digits); at += 8) {
            exponent -= 8;
        }
        for (; is_digit(at, end); at++) {
            if (digits < room) {
                digits = digits * 10 + (uint64_t)(*at - '0');
                exponent--;
            }
        }
    }
    at = parse_exponent(at, end, &exponent);
    double magnitude = scale_by_ten(digits, exponent);
    *value = negative ? -magnitude : magnitude;
    return at;
}

bool tb_text_to_number(const char *text, double *value) {
    tb_span word = tb_trim(tb_span_of(text));
    const char *end = (const char *)word.data + word.size;
    return tb_parse_number((const char *)word.data, end, value) == end && isfinite(*value);
}

bool tb_is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

bool tb_is_letter(char c) {
    return tb_lower(c) >= 'a' && tb_lower(c) <= 'z';
}

char tb_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

bool tb_equal_ignoring_case(const char *a, const char *b) {
    while (*a && tb_lower(*a) == tb_lower(*b)) {
        a++;
        b++;
    }
    return *a == *b;
}

bool tb_starts_ignoring_case(const char *text, const char *word) {
    while (*word && tb_lower(*text) == tb_lower(*word)) {
        text++;
        word++;
    }
    return !*word;
}

tb_span tb_skip_bom(tb_span text) {
    if (text.size >= 3 && memcmp(text.data, "\xEF\xBB\xBF", 3) == 0) {
        return (tb_span){text.data + 3, text.size - 3};
    }
    return text;
}

tb_span tb_trim(tb_span text) {
    while (text.size > 0 && tb_is_space((char)text.data[0])) {
        text.data++;
        text.size--;
    }
    while (text.size > 0 && tb_is_space((char)text.data[text.size - 1])) {
        text.size--;
    }
    return text;
}

tb_span tb_span_of(const char *text) {
    return (tb_span){(const uint8_t *)text, strlen(text)};
}
