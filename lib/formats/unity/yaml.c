#include "formats/unity/yaml.h"

#include "base/bytes.h"
#include "formats/engine/import_file.h"

const uint8_t *tb_unity_search(tb_span text, const char *word) {
    size_t length = strlen(word);
    while (text.size >= length) {
        const uint8_t *at = memchr(text.data, word[0], text.size - length + 1);
        if (!at || memcmp(at, word, length) == 0) {
            return at;
        }
        text = tb_span_between(at + 1, text.data + text.size);
    }
    return NULL;
}

bool tb_unity_mentions(tb_span text, const char *guid) {
    return tb_unity_search(text, guid) != NULL;
}

tb_status tb_unity_need_text(tb_span text, tb_log *log) {
    if (tb_starts_with(text, "version https://git-lfs")) {
        return tb_fail(log, TB_BAD_INPUT, "it is a Git LFS pointer; run git lfs pull");
    }
    if (text.size > 0 && memchr(text.data, 0, text.size)) {
        return tb_fail(log, TB_BAD_INPUT,
                       "it is not UTF-8 text; in Unity, set Asset Serialization to Force Text");
    }
    return TB_OK;
}

tb_status tb_unity_need_yaml(tb_span text, tb_log *log) {
    TB_TRY(tb_unity_need_text(text, log));
    return tb_unity_search(text, "\n\t")
               ? tb_fail(log, TB_BAD_INPUT, "it is indented with tabs; save it again from Unity")
               : TB_OK;
}

bool tb_unity_next_object(tb_span *rest, tb_unity_object *object) {
    static const char marker[] = "--- !u!";
    const uint8_t *start = tb_unity_search(*rest, marker);
    if (!start) {
        return false;
    }
    const uint8_t *end = rest->data + rest->size;
    start += strlen(marker);
    const uint8_t *next = tb_unity_search(tb_span_between(start, end), marker);
    tb_span text = tb_span_between(start, next ? next : end);
    const uint8_t *anchor = memchr(text.data, '&', text.size);
    *object =
        (tb_unity_object){(int)(tb_unity_integer(text) & INT16_MAX),
                          anchor ? tb_unity_integer(tb_span_between(anchor + 1, end)) : 0, text};
    *rest = tb_span_between(text.data + text.size, end);
    return true;
}

tb_setting *tb_unity_next_child(const tb_setting *block, const tb_setting *line) {
    while (block && line != block->last) {
        tb_setting *next = line->next;
        if (next->parent == block && next->key.size > 0) {
            return next;
        }
        line = next;
    }
    return NULL;
}

/* From the line's value to the end of the lines that carry it on. */
static tb_span whole_value(const tb_setting *line) {
    if (!line || !line->value.data) {
        return (tb_span){0};
    }
    tb_span end = line->last->tail.data ? line->last->tail : line->last->head;
    return tb_span_between(line->value.data, end.data + end.size);
}

static tb_span field_in(tb_span text, const char *key) {
    const uint8_t *close = text.size > 0 ? memchr(text.data, '}', text.size) : NULL;
    size_t length = strlen(key);
    for (const uint8_t *at = text.data; close && at < close;) {
        const uint8_t *comma = memchr(at + 1, ',', (size_t)(close - at - 1));
        const uint8_t *stop = comma ? comma : close;
        tb_span entry = tb_trim(tb_span_between(at + 1, stop));
        if (entry.size > length && tb_starts_with(entry, key) && entry.data[length] == ':') {
            return tb_trim(tb_span_between(entry.data + length + 1, entry.data + entry.size));
        }
        at = stop;
    }
    return (tb_span){0};
}

tb_span tb_unity_field(const tb_setting *line, const char *key) {
    /* An item that is only a value has no key, and stands on the line after its dash. */
    bool is_bare_item = line && !line->value.data && line->next && line->next->key.size == 0;
    if (!is_bare_item) {
        return field_in(whole_value(line), key);
    }
    tb_span end = line->last->tail.data ? line->last->tail : line->last->head;
    const uint8_t *start = line->next->head.data;
    return line->last == line ? (tb_span){0}
                              : field_in(tb_span_between(start, end.data + end.size), key);
}

float tb_unity_number(tb_span text, float otherwise) {
    if (text.size > 2 && (text.data[0] == '"' || text.data[0] == '\'')) {
        text = (tb_span){text.data + 1, text.size - 2};
    }
    const char *start = (const char *)text.data;
    double value = 0;
    bool parsed = text.size > 0 && tb_parse_number(start, start + text.size, &value);
    const double largest = 1e30;
    return parsed && fabs(value) < largest ? (float)value : otherwise;
}

float tb_unity_line_number(const tb_setting *line, float otherwise) {
    return line ? tb_unity_number(line->value, otherwise) : otherwise;
}

int64_t tb_unity_integer(tb_span text) {
    bool negative = text.size > 0 && text.data[0] == '-';
    uint64_t value = 0;
    for (size_t i = negative; i < text.size && tb_is_digit((char)text.data[i]); i++) {
        value = value * 10 + (uint64_t)(text.data[i] - '0');
    }
    return (int64_t)(negative ? 0 - value : value);
}

static int hex_digit(uint8_t c) {
    char letter = tb_lower((char)c);
    if (letter >= 'a' && letter <= 'f') {
        return letter - 'a' + 10;
    }
    return tb_is_digit(letter) ? c - '0' : -1;
}

const char *tb_unity_guid(tb_unity_reader *reader, tb_span text) {
    if (text.size != TB_GUID_DIGITS || tb_starts_with(text, "0000000000000000")) {
        return NULL;
    }
    char *guid = tb_arena_text(reader->arena, text.data, text.size);
    reader->out_of_memory |= !guid;
    for (size_t i = 0; guid && i < text.size; i++) {
        if (hex_digit(text.data[i]) < 0) {
            return NULL;
        }
        guid[i] = tb_lower(guid[i]);
    }
    return guid;
}

/* Reads the digits of \xHH or \uHHHH, and returns how many bytes they are, or 0. */
static size_t read_escape(tb_span text, uint64_t *unit) {
    size_t digits = text.data[0] == 'u' ? 4 : 2;
    if ((text.data[0] != 'u' && text.data[0] != 'x') || text.size <= digits) {
        return 0;
    }
    *unit = 0;
    for (size_t i = 1; i <= digits; i++) {
        if (hex_digit(text.data[i]) < 0) {
            return 0;
        }
        *unit = *unit * 16 + (uint64_t)hex_digit(text.data[i]);
    }
    return digits + 1;
}

/* Appends as UTF-16, which is what the escapes are in. A line break and its indent are a space. */
static void unquote(tb_span text, tb_buffer *units) {
    uint8_t quote = text.data[0];
    size_t plain = 1; /* where the bytes start that are not yet appended */
    size_t i = 1;
    while (i < text.size) {
        uint8_t c = text.data[i];
        bool has_next = i + 1 < text.size;
        bool escapes = has_next && (quote == '"' ? c == '\\' : c == quote && text.data[i + 1] == c);
        if (c == quote && !escapes) {
            break;
        }
        if (!escapes && c != '\r' && c != '\n') {
            i++;
            continue;
        }
        tb_append_utf16(units, (tb_span){text.data + plain, i - plain});
        uint64_t unit = ' ';
        size_t taken = escapes && quote == '"'
                           ? read_escape((tb_span){text.data + i + 1, text.size - i - 1}, &unit)
                           : 0;
        if (escapes && taken == 0) {
            plain = i + 1;
            i += 2;
            continue;
        }
        tb_append_uint(units, unit, 2, false);
        for (i += 1 + taken; !escapes && i < text.size && tb_is_space((char)text.data[i]);) {
            i++;
        }
        plain = i;
    }
    tb_append_utf16(units, (tb_span){text.data + plain, i - plain});
}

const char *tb_unity_text(tb_unity_reader *reader, const tb_setting *line) {
    tb_span text = whole_value(line);
    if (text.size == 0) {
        return "";
    }
    const char *kept = NULL;
    if (text.data[0] == '"' || text.data[0] == '\'') {
        tb_buffer units = {0};
        unquote(text, &units);
        kept = units.failed ? NULL : tb_utf16_text(reader->arena, tb_buffer_span(&units), false);
        tb_buffer_free(&units);
    } else {
        /* The tree takes any # for a comment, but in YAML only one after a space is. */
        bool goes_on = line->tail.size > 0 && line->tail.data[0] == '#';
        text = goes_on ? tb_trim(tb_span_between(text.data, line->tail.data + line->tail.size))
                       : line->value;
        kept = tb_arena_text(reader->arena, text.data, text.size);
    }
    reader->out_of_memory |= !kept;
    return kept ? kept : "";
}

void *tb_unity_keep(tb_unity_reader *reader, tb_buffer *list, size_t item_size, size_t *count) {
    void *items = list->size > 0 ? tb_arena_text(reader->arena, list->data, list->size) : NULL;
    reader->out_of_memory |= list->failed || (list->size > 0 && !items);
    *count = items ? list->size / item_size : 0;
    tb_buffer_free(list);
    return items;
}

tb_status tb_unity_finish(const tb_unity_reader *reader, size_t count, tb_log *log) {
    if (reader->out_of_memory) {
        return tb_out_of_memory(log);
    }
    if (count > TB_UNITY_MAX_ITEMS) {
        return tb_fail(log, TB_UNSUPPORTED, "it is over the limit of %d entries",
                       TB_UNITY_MAX_ITEMS);
    }
    return TB_OK;
}
