/* Colours in the syntax of CSS Color 4. */
#include "image/color.h"

#include "base/text.h"

#include <string.h>

static const struct {
    const char *name;
    const char *digits;
} named_colors[] = {
    {"black", "000"},     {"white", "fff"},    {"gray", "808080"},      {"grey", "808080"},
    {"silver", "c0c0c0"}, {"red", "f00"},      {"maroon", "800000"},    {"orange", "ffa500"},
    {"yellow", "ff0"},    {"olive", "808000"}, {"lime", "0f0"},         {"green", "008000"},
    {"cyan", "0ff"},      {"aqua", "0ff"},     {"teal", "008080"},      {"blue", "00f"},
    {"navy", "000080"},   {"magenta", "f0f"},  {"fuchsia", "f0f"},      {"purple", "800080"},
    {"pink", "ffc0cb"},   {"brown", "a52a2a"}, {"transparent", "0000"},
};

static const char hex_digits[] = "0123456789abcdef";

static bool parse_hex(const char *digits, tb_vec4 *color) {
    size_t length = strlen(digits);
    if (strspn(digits, hex_digits) != length ||
        (length != 3 && length != 4 && length != 6 && length != 8)) {
        return false;
    }
    size_t width = length > 4 ? 2 : 1;
    float values[4] = {0, 0, 0, 1};
    for (size_t i = 0; i * width < length; i++) {
        ptrdiff_t high = strchr(hex_digits, digits[i * width]) - hex_digits;
        ptrdiff_t low = strchr(hex_digits, digits[i * width + width - 1]) - hex_digits;
        values[i] = (float)(high * 16 + low) / UINT8_MAX;
    }
    *color = (tb_vec4){values[0], values[1], values[2], values[3]};
    return true;
}

static const char *skip(const char *at, const char *end, const char *marks) {
    while (at < end && (tb_is_space(*at) || (*at && strchr(marks, *at)))) {
        at++;
    }
    return at;
}

/* Reads "(R, G, B[, A])", and returns what follows it or NULL. */
static const char *parse_arguments(const char *at, const char *end, tb_vec4 *color) {
    float values[4] = {0, 0, 0, 1};
    at = skip(at, end, "");
    if (at == end || *at != '(') {
        return NULL;
    }
    size_t count = 0;
    for (at = skip(at + 1, end, ""); count < 4 && at < end && *at != ')'; count++) {
        double value = 0;
        at = tb_parse_number(at, end, &value);
        if (!at) {
            return NULL;
        }
        double whole = count < 3 ? UINT8_MAX : 1;
        value /= at < end && *at == '%' ? 100 : whole;
        if (value < 0 || value > 1) {
            return NULL;
        }
        values[count] = (float)value;
        at = skip(at, end, "%,/");
    }
    *color = (tb_vec4){values[0], values[1], values[2], values[3]};
    return count >= 3 && at < end && *at == ')' ? at + 1 : NULL;
}

static tb_status parse_word(const char *word, tb_vec4 *color, tb_log *log) {
    if (word[0] == '#') {
        return parse_hex(word + 1, color)
                   ? TB_OK
                   : tb_fail(log, TB_BAD_INPUT,
                             "'%s' is not a colour: write 3, 4, 6 or 8 digits from 0-9 and a-f "
                             "after the #",
                             word);
    }
    if (strlen(word) >= 6 && parse_hex(word, color)) {
        return TB_OK;
    }
    tb_nearest nearest = {.typed = word};
    tb_nearest_offer(&nearest, "rgb");
    for (size_t i = 0; i < TB_COUNT(named_colors); i++) {
        if (strcmp(word, named_colors[i].name) == 0 && parse_hex(named_colors[i].digits, color)) {
            return TB_OK;
        }
        tb_nearest_offer(&nearest, named_colors[i].name);
    }
    return tb_fail(log, TB_BAD_INPUT,
                   "'%s' is not a colour; write #rrggbb, rgb(R, G, B) or a name such as '%s'", word,
                   nearest.best);
}

tb_status tb_color_parse(tb_span *text, tb_vec4 *color, tb_log *log) {
    const char *end = (const char *)text->data + text->size;
    const char *at = skip((const char *)text->data, end, "");
    char word[32] = {0};
    for (size_t i = 0; i + 1 < sizeof word && at < end && skip(at, at + 1, ",(") == at; i++) {
        word[i] = tb_lower(*at++);
    }
    if (strcmp(word, "rgb") == 0 || strcmp(word, "rgba") == 0) {
        at = parse_arguments(at, end, color);
        if (!at) {
            return tb_fail(log, TB_BAD_INPUT,
                           "rgb() takes three numbers from 0 to 255, and may take an alpha from 0 "
                           "to 1, as in rgb(240, 176, 144)");
        }
    } else {
        TB_TRY(parse_word(word, color, log));
    }
    *text = (tb_span){(const uint8_t *)at, (size_t)(end - at)};
    return TB_OK;
}
