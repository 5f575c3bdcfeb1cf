/* Text and numbers, alike in every locale. */
#ifndef TOONBAKE_BASE_TEXT_H
#define TOONBAKE_BASE_TEXT_H

#include "base/memory.h"

/* snprintf, with a point for the decimal mark everywhere. */
int tb_format(char *text, size_t size, const char *format, ...) TB_PRINTF(3, 4);
int tb_vformat(char *text, size_t size, const char *format, va_list arguments) TB_PRINTF(3, 0);

/* Reads a decimal number from [text, end) and returns where it stops, or NULL if none starts at
 * `text`. Exact up to 15 digits, and within a few units of a double's last place beyond. */
const char *tb_parse_number(const char *text, const char *end, double *value);

/* Whether all of `text`, but for spaces around it, is one finite number. */
bool tb_text_to_number(const char *text, double *value);

bool tb_is_space(char c);
bool tb_is_letter(char c); /* of ASCII */
static inline bool tb_is_digit(char c) {
    return c >= '0' && c <= '9';
}

char tb_lower(char c);
bool tb_equal_ignoring_case(const char *a, const char *b);
bool tb_starts_ignoring_case(const char *text, const char *word);

/* Whether all of `name` fits a pattern, in which "*" stands for any run of characters and "?" for
 * one. ASCII letters match in either case. */
bool tb_fits_pattern(tb_span pattern, tb_span name);

/* `text` without its UTF-8 byte-order mark. */
tb_span tb_skip_bom(tb_span text);

/* UTF-16 as a UTF-8 string, with U+FFFD for half a pair. NULL if memory runs out. */
char *tb_utf16_text(tb_arena *arena, tb_span units, bool big_endian);

/* Appends UTF-8 text as little-endian UTF-16. */
void tb_append_utf16(tb_buffer *units, tb_span text);

/* Makes `text` UTF-8 in place, with a "?" for each character that is cut short or is none. */
void tb_mend_utf8(char *text);

/* `text` without the spaces around it. */
tb_span tb_trim(tb_span text);
tb_span tb_span_of(const char *text);

/* The ending of an English noun that there are `count` of. */
static inline const char *tb_plural(size_t count) {
    return count == 1 ? "" : "s";
}
/* Lists the names of a table's rows: NULL past the last. */
typedef const char *(*tb_names)(int index);

/* The row with this name in any letter case, or -1. */
int tb_find_name(tb_names names, const char *name);

/* As tb_find_name, but an unknown name fails with `status`, the nearest name and the list. */
tb_status tb_choose(tb_names names, const char *name, int *index, tb_status status, tb_log *log);

#endif
