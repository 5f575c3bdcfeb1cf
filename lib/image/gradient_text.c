/* Colour stop lists in the syntax of CSS Images 4. */
#include "image/gradient.h"

#include "base/bytes.h"
#include "base/text.h"
#include "image/color.h"

#include <float.h>
#include <string.h>

#define FARTHEST_STOP 100 /* CSS lets stops lie outside the line, but not usefully this far */
#define QUOTED 24         /* characters of the text that an error repeats */

typedef struct parser {
    tb_span rest;
    tb_stops stops; /* a position not yet known is NaN */
    float *hints;   /* for each stop, the hint that follows it, or NaN */
    tb_log *log;
} parser;

static tb_span after(tb_span text, size_t count) {
    return tb_trim((tb_span){text.data + count, text.size - count});
}

static bool take(tb_span *text, const char *word) {
    size_t length = strlen(word);
    for (size_t i = 0; i < length; i++) {
        if (i == text->size || tb_lower((char)text->data[i]) != word[i]) {
            return false;
        }
    }
    *text = after(*text, length);
    return true;
}

static int quoted_length(tb_span text) {
    size_t length = 0;
    while (length < text.size && length < QUOTED && text.data[length] != ',') {
        length++;
    }
    return (int)length;
}

/* The stops inside what a browser or a gradient editor copies. */
static tb_status unwrap(tb_span *text, tb_log *log) {
    while (text->size > 0 && strchr(";,", text->data[text->size - 1])) {
        *text = tb_trim((tb_span){text->data, text->size - 1});
    }
    if (!take(text, "linear-gradient")) {
        return TB_OK;
    }
    if (!take(text, "(") || text->size == 0 || text->data[text->size - 1] != ')') {
        return tb_fail(log, TB_BAD_INPUT, "linear-gradient needs ( and ) around its stops");
    }
    *text = tb_trim((tb_span){text->data, text->size - 1});
    bool directed = take(text, "90deg") || (take(text, "to") && take(text, "right"));
    if (directed && take(text, ",")) {
        return TB_OK;
    }
    tb_span probe = *text;
    tb_vec4 color = {0};
    if (tb_color_parse(&probe, &color, NULL) != TB_OK && (directed || !take(&probe, "#"))) {
        return tb_fail(log, TB_BAD_INPUT,
                       "'%.*s' is not a colour; the only direction is 'to right' or 90deg, and "
                       "the key \"blend\" sets the colour space",
                       quoted_length(*text), text->data);
    }
    return TB_OK;
}

/* Leaves `position` NaN, and the text alone, if no number comes next. */
static tb_status read_position(parser *self, float *position) {
    const char *start = (const char *)self->rest.data;
    double value = 0;
    const char *end = tb_parse_number(start, start + self->rest.size, &value);
    *position = NAN;
    if (!end) {
        return TB_OK;
    }
    int length = quoted_length(self->rest);
    self->rest = after(self->rest, (size_t)(end - start));
    bool percent = take(&self->rest, "%");
    value /= percent ? 100 : 1;
    if (percent ? !(fabs(value) <= FARTHEST_STOP) : !(value >= 0 && value <= 1)) {
        return tb_fail(self->log, TB_BAD_INPUT,
                       "'%.*s' is not a position; write a percentage such as 80%%, or a number "
                       "from 0 to 1 such as 0.8",
                       length, start);
    }
    *position = (float)value;
    return TB_OK;
}

/* Six digits with no % are a colour, as painting programs copy it. */
static bool hint_is_next(tb_span text) {
    const char *start = (const char *)text.data;
    double value = 0;
    const char *end = tb_parse_number(start, start + text.size, &value);
    tb_span rest = end ? after(text, (size_t)(end - start)) : text;
    return end && take(&rest, "%");
}

static tb_status read_item(parser *self) {
    size_t count = self->stops.count;
    if (hint_is_next(self->rest)) {
        if (count == 0 || !isnan(self->hints[count - 1])) {
            return tb_fail(self->log, TB_BAD_INPUT,
                           "a position goes after its colour, or alone between two colours");
        }
        return read_position(self, &self->hints[count - 1]);
    }
    tb_stop stop = {0};
    TB_TRY(tb_color_parse(&self->rest, &stop.color, self->log));
    self->rest = tb_trim(self->rest);
    for (int places = 0; places < 2; places++) {
        TB_TRY(read_position(self, &stop.position));
        if (places == 0 || !isnan(stop.position)) {
            self->hints[self->stops.count] = NAN;
            self->stops.items[self->stops.count++] = stop;
        }
    }
    return TB_OK;
}

/* CSS's rules: the ends default to 0 and 1, no stop falls behind an earlier one, and stops with no
 * position are spread evenly. */
static void settle(tb_stops stops, const float *hints, tb_log *log) {
    tb_stop *items = stops.items;
    if (isnan(items[0].position)) {
        items[0].position = 0;
    }
    size_t known = 0;
    for (size_t i = 1; i < stops.count; i++) {
        float from = items[known].position;
        if (isnan(items[i].position) && i + 1 < stops.count) {
            continue;
        }
        if (items[i].position < from && items[i].position != 0) { /* 0 is CSS's idiom for a step */
            tb_warn(log, "a stop at %g%% follows one at %g%%, so it is moved there, as in CSS",
                    100.0 * items[i].position, 100.0 * from);
        }
        items[i].position = tb_max(isnan(items[i].position) ? 1 : items[i].position, from);
        for (size_t j = known + 1; j < i; j++) {
            items[j].position =
                tb_mix(from, items[i].position, (float)(j - known) / (float)(i - known));
        }
        known = i;
    }
    for (size_t i = 0; i + 1 < stops.count; i++) {
        float length = items[i + 1].position - items[i].position;
        if (!isnan(hints[i]) && length > 0) {
            items[i].curve = TB_STOP_POWER;
            items[i].skew = tb_saturate((hints[i] - items[i].position) / length) - 0.5F;
        }
    }
}

/* Web pages paste no-break spaces, and Chinese and Japanese keyboards type wide spaces and marks.
 * The copy has ASCII in their place, or no data if memory runs out. */
static tb_span narrow_marks(tb_span text, tb_arena *arena) {
    static const char *const marks[] = {" \u00A0", " \u3000", ",\uFF0C", "%\uFF05", "#\uFF03"};
    uint8_t *copy = TB_NEW(arena, uint8_t, text.size + 1);
    size_t size = 0;
    for (size_t at = 0; copy && at < text.size; size++) {
        tb_span rest = {text.data + at, text.size - at};
        size_t mark = 0;
        while (mark < TB_COUNT(marks) && !tb_starts_with(rest, marks[mark] + 1)) {
            mark++;
        }
        copy[size] = mark < TB_COUNT(marks) ? (uint8_t)marks[mark][0] : rest.data[0];
        at += mark < TB_COUNT(marks) ? strlen(marks[mark] + 1) : 1;
    }
    return (tb_span){copy, size};
}

tb_status tb_gradient_parse(tb_span text, tb_arena *arena, tb_gradient *gradient, tb_log *log) {
    text = narrow_marks(text, arena);
    if (!text.data) {
        return tb_out_of_memory(log);
    }
    parser self = {.rest = tb_trim(text), .log = log};
    TB_TRY(unwrap(&self.rest, log));
    if (self.rest.size == 0) {
        return tb_fail(log, TB_BAD_INPUT, "there are no stops; write, say, \"#803030, #fff 80%%\"");
    }
    size_t most = 2;
    for (size_t i = 0; i < self.rest.size; i++) {
        most += self.rest.data[i] == ',' ? 2 : 0;
    }
    self.stops.items = TB_NEW(arena, tb_stop, most);
    self.hints = TB_NEW(arena, float, most);
    if (!self.stops.items || !self.hints) {
        return tb_out_of_memory(log);
    }
    for (size_t item = 1; item == 1 || take(&self.rest, ","); item++) {
        tb_status status = read_item(&self);
        if (status == TB_OK && self.rest.size > 0 && self.rest.data[0] != ',') {
            status = tb_fail(log, TB_BAD_INPUT,
                             "'%.*s' is not a position such as 80%%; is a comma missing before it?",
                             quoted_length(self.rest), self.rest.data);
        }
        char place[32];
        tb_format(place, sizeof place, "stop %zu", item);
        TB_TRY(tb_blame(log, status, place));
    }
    if (!isnan(self.hints[self.stops.count - 1])) {
        return tb_fail(log, TB_BAD_INPUT,
                       "the last position has no colour; remove the comma before it");
    }
    settle(self.stops, self.hints, log);
    *gradient = (tb_gradient){.colors = self.stops};
    return TB_OK;
}

/* With the fewest digits that read back as the same position. */
static void print_position(float position, tb_buffer *text) {
    char digits[32];
    double percent = NAN;
    for (int count = FLT_DIG; count <= DBL_DIG && (float)(percent / 100) != position; count++) {
        tb_format(digits, sizeof digits, "%.*g", count, 100.0 * position);
        tb_text_to_number(digits, &percent);
    }
    tb_buffer_print(text, " %s%%", digits);
}

void tb_stops_print(tb_stops stops, tb_buffer *text) {
    for (size_t i = 0; i < stops.count; i++) {
        const tb_stop *stop = &stops.items[i];
        const float values[] = {stop->color.x, stop->color.y, stop->color.z, stop->color.w};
        uint8_t codes[4];
        tb_samples_store(codes, TB_U8, values, TB_COUNT(codes));
        tb_buffer_print(text, "%s#%02x%02x%02x", i > 0 ? ", " : "", codes[0], codes[1], codes[2]);
        if (codes[3] != UINT8_MAX) {
            tb_buffer_print(text, "%02x", codes[3]);
        }
        bool implied = (i == 0 && stop->position == 0) ||
                       (i + 1 == stops.count && (stop->position == 1 || i == 0));
        if (!implied) {
            print_position(stop->position, text);
        }
    }
}
