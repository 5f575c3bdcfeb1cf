#include "jobs/shell_line.h"

#include <string.h>

static bool add_word(json_t *words, tb_arena *arena, const char *start, const char *text) {
    const char *word = tb_arena_format(arena, "%s%s", start, text);
    return word && json_array_append_new(words, json_string_nocheck(word)) == 0;
}

/* A value that starts with a dash must not be taken for a flag. */
static bool add_value(json_t *words, tb_arena *arena, const option *row, const json_t *value) {
    const char *text = json_string_value(value);
    if (!text || (row->type == OPTION_FLAG && strcmp(text, "true") == 0)) {
        return add_word(words, arena, "--", row->name);
    }
    bool dashed = text[0] == '-';
    if (row->positional) {
        return add_word(words, arena, dashed ? "./" : "", text);
    }
    if (dashed || row->type == OPTION_FLAG) {
        const char *flag = tb_arena_format(arena, "--%s=", row->name);
        return flag && add_word(words, arena, flag, text);
    }
    const char letter[] = {row->letter, 0};
    return add_word(words, arena, row->letter ? "-" : "--", row->letter ? letter : row->name) &&
           add_word(words, arena, "", text);
}

json_t *shell_words(const command *chosen, json_t *values) {
    size_t group = strcspn(chosen->name, " ");
    json_t *words = json_pack("[s, s%, s*]", "toonbake", chosen->name, group,
                              chosen->name[group] ? chosen->name + group + 1 : NULL);
    option_rows table;
    options_flatten(chosen->options, &table);
    tb_arena arena = {0};
    bool whole = words != NULL;
    for (const option *row = table.rows; row < table.rows + table.count; row++) {
        json_t *value = json_object_get(values, row->name);
        for (size_t i = 0; whole && i < json_count(value); i++) {
            whole = add_value(words, &arena, row, json_item(value, i));
        }
    }
    tb_arena_free(&arena);
    if (!whole) {
        json_decref(words);
    }
    return whole ? words : NULL;
}

static bool is_utf8(const char *word) {
    json_t *checked = json_string(word);
    bool valid = checked != NULL;
    json_decref(checked);
    return valid;
}

static bool is_ascii(char c) {
    return (c & 0x80) == 0;
}

static bool needs_quotes(const char *word) {
    for (const char *at = word; *at; at++) {
        if (is_ascii(*at) && !tb_is_letter(*at) && !strchr("0123456789-_=+./:", *at)) {
            return true;
        }
    }
    return !*word || !is_utf8(word);
}

#ifdef _WIN32

/* For cmd.exe. Three signs go outside the quotes: there a percent sign starts no variable's name, a
 * backtick no option's, and a quote can be escaped for both cmd.exe and the program. Programs halve
 * the backslashes before a quote. */
static void quote(const char *word, tb_buffer *line) {
    tb_buffer_print(line, "\"");
    size_t backslashes = 0;
    for (const char *at = word;; at++) {
        bool quote_follows = *at == 0 || strchr("%`\"", *at);
        for (size_t i = 0; quote_follows && i < backslashes; i++) {
            tb_buffer_print(line, "\\");
        }
        if (*at == 0) {
            break;
        }
        backslashes = *at == '\\' ? backslashes + 1 : 0;
        if (quote_follows) {
            tb_buffer_print(line, "\"%s%c\"", *at == '"' ? "\\^" : "", *at);
        } else {
            tb_buffer_append(line, at, 1);
        }
    }
    tb_buffer_print(line, "\"");
}

#else

/* For a POSIX shell. Bytes that cannot be shown are made by printf, which would drop a line break,
 * so that stays as it is. A backtick goes outside the quotes, where it starts no option's name. */
static void quote(const char *word, tb_buffer *line) {
    bool utf8 = is_utf8(word);
    tb_buffer_print(line, "'");
    for (const char *at = word; *at; at++) {
        bool is_control = ((uint8_t)*at < ' ' && *at != '\n') || *at == '\x7F';
        if (is_control || (!utf8 && !is_ascii(*at))) {
            tb_buffer_print(line, "'\"$(printf '\\%03o')\"'", (uint8_t)*at);
        } else if (*at == '\'' || *at == '`') {
            tb_buffer_print(line, "'\\%c'", *at);
        } else {
            tb_buffer_append(line, at, 1);
        }
    }
    tb_buffer_print(line, "'");
}

#endif

void shell_line(const json_t *words, tb_buffer *line) {
    for (size_t i = 0; i < json_array_size(words); i++) {
        const char *word = json_string_value(json_array_get(words, i));
        tb_buffer_print(line, "%s", i > 0 ? " " : "");
        if (needs_quotes(word)) {
            quote(word, line);
        } else {
            tb_buffer_print(line, "%s", word);
        }
    }
}
