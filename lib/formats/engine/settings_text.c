#include "formats/engine/settings_text.h"

#include "base/bytes.h"
#include "base/vector.h"

#include <string.h>

#define MAX_LINES (1 << 21) /* a model with thousands of clips has a tenth of this */
#define YAML_STEP 2         /* spaces of indent for each level */
#define ITEM_MARK "- "
#define CONFLICT_MARK "<<<<<<<"

const char *tb_engine_name(int engine) {
    static const char *const names[] = {"unity", "godot", NULL};
    return names[engine];
}

const char *tb_engine_suffix(tb_engine engine) {
    return engine == TB_UNITY ? ".meta" : ".import";
}

static bool is_item(const tb_setting *line) {
    return line->key.size == 1 && line->key.data[0] == '-';
}

static bool same(tb_span a, tb_span b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static const uint8_t *skip(const uint8_t *at, const uint8_t *end, const char *letters) {
    while (at < end && *at && strchr(letters, *at)) {
        at++;
    }
    return at;
}

static const uint8_t *skip_key(const uint8_t *at, const uint8_t *end) {
    return skip(at, end, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_/");
}

/* A line starts with all its bytes in its head. This finds its key, value and tail, if it has the
 * form "key: value", "key=value" or "[key]". */
static void split(tb_engine engine, tb_setting *line) {
    const uint8_t *start = line->head.data;
    const uint8_t *end = start + line->head.size;
    const uint8_t *key = skip(start, end, " \t");
    bool section = engine == TB_GODOT && key < end && *key == '[';
    const uint8_t *key_end = skip_key(key + section, end);
    const uint8_t *mark = skip(key_end, end, " \t");
    const char *expected = engine == TB_UNITY ? ":" : section ? "]" : "=";
    bool has_key = key_end > key + section && tb_starts_with(tb_span_between(mark, end), expected);
    if (!has_key) {
        return;
    }
    const uint8_t *value = skip(mark + 1, end, " \t");
    const uint8_t *comment = memchr(value, engine == TB_UNITY ? '#' : ';', (size_t)(end - value));
    tb_span text = tb_trim(tb_span_between(value, comment ? comment : end));
    value = text.size > 0 ? text.data : value;
    line->key = tb_span_between(key + section, key_end);
    line->indent = engine == TB_UNITY ? line->indent + (int)(key - start) : !section;
    line->head = tb_span_between(start, value);
    line->value = (tb_span){value, text.size};
    line->tail = tb_span_between(value + line->value.size, end);
}

/* A list's items may stand in the column of their key. */
static bool holds(const tb_setting *block, const tb_setting *line) {
    return block->indent < line->indent ||
           (block->indent == line->indent && is_item(line) && !is_item(block));
}

typedef struct parser {
    tb_settings_text *text;
    tb_setting *previous;
    tb_setting *open; /* the last line with a key */
} parser;

static tb_status append(parser *self, tb_setting made, tb_log *log) {
    tb_setting *line = TB_NEW(&self->text->arena, tb_setting, 1);
    if (!line) {
        return tb_out_of_memory(log);
    }
    *line = made;
    self->previous = self->previous->next = line->last = line;
    while (line->key.size > 0 && !holds(self->open, line)) {
        self->open = self->open->parent;
    }
    line->parent = self->open;
    int depth = 0;
    for (tb_setting *block = self->open; block && tb_trim(line->head).size; block = block->parent) {
        block->last = line;
        if (++depth > TB_MAX_NESTING) {
            return tb_fail(log, TB_UNSUPPORTED, "line %d is nested over the limit of %d deep",
                           line->number, TB_MAX_NESTING);
        }
    }
    self->open = line->key.size > 0 ? line : self->open;
    return TB_OK;
}

static tb_status read_line(parser *self, tb_span bytes, int number, tb_log *log) {
    const uint8_t *end = bytes.data + bytes.size;
    const uint8_t *dash = skip(bytes.data, end, " \t");
    tb_setting line = {.head = bytes, .number = number};
    if (tb_starts_with(bytes, CONFLICT_MARK)) {
        return tb_fail(log, TB_BAD_INPUT, "line %d starts a merge conflict; resolve it", number);
    }
    if (self->text->engine == TB_UNITY &&
        tb_starts_with(tb_trim(tb_span_between(dash, end)), ITEM_MARK)) {
        const uint8_t *content = dash + strlen(ITEM_MARK);
        tb_setting item = {{dash, 1}, tb_span_between(bytes.data, content), .number = number};
        item.indent = (int)(dash - bytes.data);
        TB_TRY(append(self, item, log));
        line.head = tb_span_between(content, end);
        line.indent = (int)(content - bytes.data);
    }
    split(self->text->engine, &line);
    return append(self, line, log);
}

/* The first line's ending stands for them all. */
static const char *newline_of(tb_span text) {
    const uint8_t *feed = memchr(text.data, '\n', text.size);
    if (feed) {
        return feed > text.data && feed[-1] == '\r' ? "\r\n" : "\n";
    }
    return memchr(text.data, '\r', text.size) ? "\r" : "\n";
}

static uint8_t last_of_newline(const tb_settings_text *self) {
    return (uint8_t)self->newline[strlen(self->newline) - 1];
}

tb_status tb_settings_parse(tb_engine engine, tb_span text, tb_settings_text *self, tb_log *log) {
    *self = (tb_settings_text){engine, {.indent = -1, .last = &self->root}, "\n"};
    if (text.size == 0) {
        return TB_OK;
    }
    if (memchr(text.data, 0, text.size)) {
        return tb_fail(log, TB_BAD_INPUT, "it is not UTF-8 text; save it as UTF-8");
    }
    const uint8_t *at = tb_skip_bom(text).data;
    const uint8_t *end = text.data + text.size;
    self->newline = newline_of(tb_span_between(at, end));
    self->root.head = tb_span_between(text.data, at);
    parser reading = {self, &self->root, &self->root};
    for (int number = 1; at < end; number++) {
        if (number > MAX_LINES) {
            return tb_fail(log, TB_UNSUPPORTED, "it is over the limit of %d lines", MAX_LINES);
        }
        const uint8_t *stop = memchr(at, last_of_newline(self), (size_t)(end - at));
        stop = stop ? stop + 1 : end;
        TB_TRY(read_line(&reading, tb_span_between(at, stop), number, log));
        at = stop;
    }
    return TB_OK;
}

tb_setting *tb_setting_next(const tb_setting *block, const tb_setting *line, tb_span key) {
    while (block && line != block->last) {
        tb_setting *next = line->next;
        if (next->parent == block && same(next->key, key)) {
            return next;
        }
        line = next;
    }
    return NULL;
}

/* Takes the next key off a path. */
static tb_span next_key(const char **path) {
    tb_span key = {(const uint8_t *)*path, strcspn(*path, ".")};
    *path += key.size + ((*path)[key.size] == '.');
    return key;
}

tb_setting *tb_setting_find(tb_setting *block, const char *path) {
    while (block && *path) {
        block = tb_setting_next(block, block, next_key(&path));
    }
    return block;
}

bool tb_setting_is(const tb_setting *line, const char *value) {
    tb_span text = line ? line->value : (tb_span){0};
    bool is_quoted =
        text.size >= 2 && strchr("\"'", text.data[0]) && text.data[text.size - 1] == text.data[0];
    if (is_quoted) {
        text = (tb_span){text.data + 1, text.size - 2};
    }
    return line && same(text, tb_span_of(value));
}

/* Takes a text that was just allocated, and notes if that failed. */
static tb_span kept(tb_settings_text *self, const char *text) {
    self->failed = self->failed || !text;
    return tb_span_of(text ? text : "");
}

static const tb_setting *last_member(const tb_setting *block) {
    const tb_setting *line = block->last;
    while (line != block && (line->parent != block || line->key.size == 0)) {
        line = line->parent;
    }
    return line == block ? NULL : line;
}

/* A new line takes the indent of its block's last key, so that it does not become its child. */
static int indent_of(const tb_setting *line) {
    const tb_setting *block = line->parent;
    if (last_member(block)) {
        return last_member(block)->indent;
    }
    return block->parent ? block->indent + (is_item(line) ? 0 : YAML_STEP) : 0;
}

/* Whether the block can take the line: it has no value of its own, and does not mix items and keys.
 */
static bool fits(const tb_setting *line) {
    const tb_setting *block = line->parent;
    const tb_setting *member = last_member(block);
    bool bare = block->value.size == 0 || tb_setting_is(block, "[]") || tb_setting_is(block, "{}");
    return bare && (!member || is_item(member) == is_item(line));
}

/* Gives a new line its head and its tail, in the engine's layout. */
static void spell(tb_settings_text *self, tb_setting *line) {
    const tb_setting *block = line->parent;
    tb_arena *arena = &self->arena;
    const char *key = (const char *)line->key.data;
    int size = (int)line->key.size;
    line->tail = tb_span_of(self->newline);
    if (self->engine == TB_GODOT) {
        const char *gap = block->parent || block->last == block ? "" : self->newline;
        const char *form = block->parent ? "%s%.*s=" : "%s[%.*s]";
        line->head = kept(self, tb_arena_format(arena, form, gap, size, key));
        return;
    }
    line->indent = indent_of(line);
    int spaces = is_item(block) && block->last == block ? 0 : line->indent;
    const char *mark = is_item(line) ? " " : ":";
    line->head = kept(self, tb_arena_format(arena, "%*s%.*s%s", spaces, "", size, key, mark));
    line->tail.size = is_item(line) ? 0 : line->tail.size;
}

/* A file's last line may lack its newline, and needs one before another follows it. */
static void end_line(tb_settings_text *self, tb_setting *line) {
    tb_span end = line->tail.size > 0 ? line->tail : line->head;
    bool is_open = end.size > 0 && end.data[end.size - 1] != last_of_newline(self);
    if (line->parent && !is_item(line) && is_open) {
        const char *tail = line->tail.size > 0 ? (const char *)line->tail.data : "";
        line->tail = kept(self, tb_arena_format(&self->arena, "%.*s%s", (int)line->tail.size, tail,
                                                self->newline));
    }
}

tb_setting *tb_setting_add(tb_settings_text *self, tb_setting *block, tb_span key) {
    tb_setting *line = block ? TB_NEW(&self->arena, tb_setting, 1) : NULL;
    if (!line || self->failed) {
        self->failed = true;
        return NULL;
    }
    tb_setting *before = block->last;
    key = kept(self, tb_arena_text(&self->arena, key.data, key.size));
    *line = (tb_setting){key, .parent = block, .last = line, .next = before->next};
    spell(self, line);
    end_line(self, before);
    self->misfit = fits(line) ? self->misfit : tb_max_int(block->number, 1);
    block->value.size = 0;
    before->next = line;
    for (; block && block->last == before; block = block->parent) {
        block->last = line;
    }
    return line;
}

void tb_setting_set(tb_settings_text *self, tb_setting *block, const char *path,
                    const char *value) {
    while (block && *path) {
        tb_span key = next_key(&path);
        tb_setting *line = tb_setting_next(block, block, key);
        block = line ? line : tb_setting_add(self, block, key);
    }
    if (block && !self->failed) {
        block->value = kept(self, tb_arena_text(&self->arena, value, strlen(value)));
    }
}

void tb_settings_print(const tb_settings_text *self, tb_buffer *text) {
    for (const tb_setting *line = &self->root; line; line = line->next) {
        tb_buffer_append(text, line->head.data, line->head.size);
        bool needs_space = line->value.size > 0 && line->head.data[line->head.size - 1] == ':';
        tb_buffer_append(text, " ", needs_space);
        tb_buffer_append(text, line->value.data, line->value.size);
        tb_buffer_append(text, line->tail.data, line->tail.size);
    }
}
