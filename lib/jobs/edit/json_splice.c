#include "jobs/edit/json_splice.h"

#include "base/json_print.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define PRINT_FLAGS (JSON_ENCODE_ANY | JSON_REAL_PRECISION(15))
#define NO_INDEX SIZE_MAX

tb_status json_pointer_keys(const char *pointer, tb_arena *arena, tb_strings *keys, tb_log *log) {
    *keys = (tb_strings){0};
    if (*pointer && *pointer != '/') {
        return tb_fail(log, TB_BAD_USAGE, "a place starts with a slash, as in /preview/light");
    }
    while (*pointer) {
        size_t size = strcspn(++pointer, "/");
        char *key = tb_arena_text(arena, pointer, size);
        if (!tb_strings_add(keys, arena, key)) {
            return tb_out_of_memory(log);
        }
        for (const char *end = pointer + size; pointer < end; pointer++) {
            bool escape = pointer[0] == '~' && (pointer[1] == '0' || pointer[1] == '1');
            *key++ = (char)(escape ? "~/"[*++pointer - '0'] : *pointer);
        }
        *key = 0;
    }
    return keys->count <= TB_MAX_NESTING
               ? TB_OK
               : tb_fail(log, TB_UNSUPPORTED, "it is over %d keys deep", TB_MAX_NESTING);
}

static size_t index_of(const char *key) {
    bool digits = *key && !key[strspn(key, "0123456789")];
    return digits ? (size_t)strtoull(key, NULL, 10) : NO_INDEX;
}

json_t *json_value_at(json_t *document, tb_strings keys) {
    for (size_t i = 0; i < keys.count; i++) {
        document = json_is_array(document) ? json_array_get(document, index_of(keys.items[i]))
                                           : json_object_get(document, keys.items[i]);
    }
    return document;
}

/* The text is known to be valid, so these need no bounds. */

static const char *after_space(const char *at) {
    return at + strspn(at, " \t\r\n");
}

static const char *after_string(const char *at) {
    for (at++; *at != '"'; at++) {
        at += *at == '\\';
    }
    return at + 1;
}

static const char *after_value(const char *at) {
    if (!strchr("{[\"", *at)) {
        return at + strcspn(at, ",]} \t\r\n");
    }
    int depth = 0;
    do {
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        at = *at == '"' ? after_string(at) : at + 1;
    } while (depth > 0);
    return at;
}

/* An item of a list, or a key with its value. */
typedef struct member {
    const char *gap; /* the space before it, after the comma or the bracket */
    const char *start;
    const char *value;
    const char *end; /* NULL where there is no member */
} member;

/* `mark` is the bracket or the comma before it, or else the closing bracket. */
static member member_after(const char *mark, bool keyed) {
    member found = {mark + 1};
    if (*mark == '}' || *mark == ']') {
        return found;
    }
    found.start = found.value = after_space(found.gap);
    if (*found.start != '}' && *found.start != ']') {
        found.value = keyed ? after_space(after_space(after_string(found.start)) + 1) : found.start;
        found.end = after_value(found.value);
    }
    return found;
}

static bool has_key(member item, const char *key) {
    size_t size = (size_t)(after_string(item.start) - item.start);
    json_t *own = json_loadb(item.start, size, JSON_DECODE_ANY, NULL);
    bool same = own && strcmp(json_string_value(own), key) == 0;
    json_decref(own);
    return same;
}

/* Where a key leads in one object or list. */
typedef struct place {
    const char *open;
    member previous; /* the last of all, if none is found */
    member found;
    size_t count; /* of the members before `found` */
} place;

static place find(const char *open, const char *key) {
    bool keyed = *open == '{';
    place at = {open, .found = member_after(open, keyed)};
    size_t index = keyed ? NO_INDEX : index_of(key);
    while (at.found.end && !(keyed ? has_key(at.found, key) : at.count == index)) {
        at.previous = at.found;
        at.found = member_after(after_space(at.found.end), keyed);
        at.count++;
    }
    return at;
}

static void append_between(tb_buffer *out, const char *from, const char *to) {
    tb_buffer_append(out, from, (size_t)(to - from));
}

static void print_key(const char *key, tb_buffer *out) {
    json_t *name = json_string_nocheck(key);
    tb_buffer_print_json(out, name, PRINT_FLAGS);
    tb_buffer_print(out, ": ");
    json_decref(name);
}

/* The value, inside what the keys from `depth` on call for. */
static void print_nested(const json_splice *change, size_t depth, tb_buffer *out) {
    if (depth == change->keys.count) {
        tb_buffer_print_json(out, change->value, PRINT_FLAGS);
        return;
    }
    bool list = strcmp(change->keys.items[depth], "-") == 0;
    tb_buffer_print(out, list ? "[" : "{");
    if (!list) {
        print_key(change->keys.items[depth], out);
    }
    print_nested(change, depth + 1, out);
    tb_buffer_print(out, list ? "]" : "}");
}

/* A comma, and the space that this member has before it. */
static void print_comma_like(member item, tb_buffer *out) {
    tb_buffer_print(out, item.gap == item.start ? ", " : ",");
    append_between(out, item.gap, item.start);
}

/* A line end of the text's own kind, and the indent of the line that `at` is on. */
static void print_line_start(const char *text, const char *at, tb_buffer *out) {
    while (at > text && at[-1] != '\n') {
        at--;
    }
    tb_buffer_print(out, strstr(text, "\r\n") ? "\r\n" : "\n");
    tb_buffer_append(out, at, strspn(at, " \t"));
}

/* Each of these appends up to the end of its change, and returns where the text goes on. */

static const char *add_last(const char *text, place at, const json_splice *change, size_t depth,
                            tb_buffer *out) {
    bool own_line = !at.previous.end && *at.open == '[' && json_is_object(change->value);
    append_between(out, text, at.previous.end ? at.previous.end : at.open + 1);
    if (at.previous.end) {
        print_comma_like(at.previous, out);
    } else if (own_line) {
        print_line_start(text, at.open, out);
        tb_buffer_print(out, "  ");
    }
    if (*at.open == '{') {
        print_key(change->keys.items[depth], out);
    }
    print_nested(change, depth + 1, out);
    if (own_line) {
        print_line_start(text, at.open, out);
    }
    return at.previous.end ? at.previous.end : after_space(at.open + 1);
}

static const char *take_out(const char *text, place at, tb_buffer *out) {
    if (at.previous.end) {
        append_between(out, text, at.previous.end);
        return at.found.end;
    }
    member next = member_after(after_space(at.found.end), *at.open == '{');
    append_between(out, text, next.end ? at.found.start : at.open + 1);
    return next.end ? next.start : after_space(at.found.end);
}

static const char *put(const char *text, place at, const json_splice *change, tb_buffer *out) {
    append_between(out, text, at.found.value);
    tb_buffer_print_json(out, change->value, PRINT_FLAGS);
    if (change->inserts && *at.open == '[') {
        print_comma_like(at.found, out);
        return at.found.start;
    }
    return at.found.end;
}

tb_status json_splice_apply(tb_span text, const json_splice *change, tb_buffer *out, tb_log *log) {
    const char *start = (const char *)text.data;
    const char *const *keys = change->keys.items;
    size_t depth = 0;
    place at = find(after_space((const char *)tb_skip_bom(text).data), keys[0]);
    while (at.found.end && depth + 1 < change->keys.count) {
        if (*at.found.value != '{' && *at.found.value != '[') {
            return tb_fail(log, TB_BAD_INPUT, "\"%s\" is no object or list; set it as a whole",
                           keys[depth]);
        }
        at = find(at.found.value, keys[++depth]);
    }
    bool past_end = *at.open == '[' && !at.found.end && strcmp(keys[depth], "-") != 0 &&
                    index_of(keys[depth]) != at.count;
    if (past_end && change->value) {
        return tb_fail(log, TB_BAD_INPUT,
                       "a list of %zu has no item '%s'; count from 0, or write - for a new last",
                       at.count, keys[depth]);
    }
    const char *rest = start;
    if (at.found.end) {
        rest = change->value ? put(start, at, change, out) : take_out(start, at, out);
    } else if (change->value) {
        rest = add_last(start, at, change, depth, out);
    }
    append_between(out, rest, start + text.size);
    return out->failed ? tb_out_of_memory(log) : TB_OK;
}
