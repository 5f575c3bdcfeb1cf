/* The lines and words of OBJ and MTL text. A backslash at a line's end joins it to the next. */
#ifndef TOONBAKE_FORMATS_OBJ_LINES_H
#define TOONBAKE_FORMATS_OBJ_LINES_H

#include "base/bytes.h"
#include "base/text.h"

typedef struct tb_obj_line {
    const char *start;
    const char *at;   /* what has not been read of it */
    const char *end;  /* before its line break */
    const char *next; /* after it */
} tb_obj_line;

/* Only the start tells: ZBrush ends its text with a zero byte. */
static inline bool tb_obj_is_binary(tb_span text) {
    const size_t start = 32;
    return memchr(text.data, 0, text.size < start ? text.size : start) != NULL;
}

/* The byte that ends lines: a line feed, unless the text has only carriage returns. */
static inline char tb_obj_newline(tb_span text) {
    return memchr(text.data, '\n', text.size) ? '\n' : '\r';
}

static inline bool tb_obj_is_gap(const char *at, const char *end) {
    return (uint8_t)*at <= ' ' ||
           (*at == '\\' && (at + 1 == end || at[1] == '\r' || at[1] == '\n'));
}

static inline void tb_obj_skip_gaps(tb_obj_line *line) {
    while (line->at < line->end && tb_obj_is_gap(line->at, line->end)) {
        line->at++;
    }
}

static inline tb_obj_line tb_obj_line_at(const char *start, const char *limit, char newline) {
    tb_obj_line line = {start, start, start, start};
    do {
        const char *found = memchr(line.next, newline, (size_t)(limit - line.next));
        line.next = found ? found + 1 : limit;
        line.end = found ? found : limit;
        line.end -= line.end > start && line.end[-1] == '\r';
    } while (line.next < limit && line.end > start && line.end[-1] == '\\' && *start != '#');
    tb_obj_skip_gaps(&line);
    return line;
}

/* Whether a word is left before the line's end or its comment. */
static inline bool tb_obj_has_word(const tb_obj_line *line) {
    return line->at < line->end && *line->at != '#';
}

static inline bool tb_obj_ends_word(const tb_obj_line *line, const char *at) {
    return at == line->end || tb_obj_is_gap(at, line->end) || *at == '#';
}

static inline tb_span tb_obj_word(tb_obj_line *line) {
    const char *start = line->at;
    while (!tb_obj_ends_word(line, line->at)) {
        line->at++;
    }
    tb_span word = {(const uint8_t *)start, (size_t)(line->at - start)};
    tb_obj_skip_gaps(line);
    return word;
}

/* Reads past the next word if it is `keyword`, which is in lower case, in any case. */
static inline bool tb_obj_take(tb_obj_line *line, const char *keyword) {
    const char *at = line->at;
    for (; *keyword; keyword++, at++) {
        if (at == line->end || (*at != *keyword && (*at < 'A' || (*at | ' ') != *keyword))) {
            return false;
        }
    }
    if (!tb_obj_ends_word(line, at)) {
        return false;
    }
    line->at = at;
    tb_obj_skip_gaps(line);
    return true;
}

/* Reads past the next word if it is a number that a float can hold. */
static inline bool tb_obj_number(tb_obj_line *line, float *value) {
    const double largest = 3.4e38;
    double number = 0;
    const char *after = tb_parse_number(line->at, line->end, &number);
    if (!after || !tb_obj_ends_word(line, after) || !(fabs(number) < largest)) {
        return false;
    }
    *value = (float)number;
    line->at = after;
    tb_obj_skip_gaps(line);
    return true;
}

/* Reads up to `most` numbers and returns how many there were. */
static inline int tb_obj_numbers(tb_obj_line *line, float *values, int most) {
    int count = 0;
    while (count < most && line->at < line->end && tb_obj_number(line, &values[count])) {
        count++;
    }
    return count;
}

/* Whether a keyword runs into a non-breaking or a full-width space, as in text from a web page. */
static inline bool tb_obj_has_odd_space(const tb_obj_line *line) {
    const char *at = line->at;
    while (at < line->end && (*at == '_' || (tb_lower(*at) >= 'a' && tb_lower(*at) <= 'z'))) {
        at++;
    }
    tb_span rest = {(const uint8_t *)at, (size_t)(line->end - at)};
    return at > line->at &&
           (tb_starts_with(rest, "\xC2\xA0") || tb_starts_with(rest, "\xE3\x80\x80"));
}

/* The rest as a name, which may hold spaces and #, or stand in quotes. */
static inline tb_span tb_obj_rest(const tb_obj_line *line) {
    tb_span rest = {(const uint8_t *)line->at, (size_t)(line->end - line->at)};
    while (rest.size > 0 && rest.data[rest.size - 1] <= ' ') {
        rest.size--;
    }
    bool quoted = rest.size > 1 && rest.data[0] == '"' && rest.data[rest.size - 1] == '"';
    return quoted ? (tb_span){rest.data + 1, rest.size - 2} : rest;
}

#endif
