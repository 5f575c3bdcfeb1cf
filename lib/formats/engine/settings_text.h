/* An engine's file of import settings as a tree of lines, so that one value can change while every
 * other byte stays. It knows as much of Unity's YAML and of Godot's INI as those engines write. */
#ifndef TOONBAKE_FORMATS_ENGINE_SETTINGS_TEXT_H
#define TOONBAKE_FORMATS_ENGINE_SETTINGS_TEXT_H

#include "base/memory.h"
#include "base/text.h"

typedef enum tb_engine { TB_UNITY, TB_GODOT, TB_ENGINE_COUNT } tb_engine;

const char *tb_engine_name(int engine); /* NULL past the last */

/* What follows an asset's whole name in the name of its settings, such as ".meta". */
const char *tb_engine_suffix(tb_engine engine);

/* A line is its head, its value and its tail. An item of a YAML list is a line of its own, with
 * the key "-" and no tail, and its first key follows it. */
typedef struct tb_setting {
    tb_span key; /* empty in a blank line, a comment or the rest of a long value */
    tb_span head;
    tb_span value;
    tb_span tail;
    int indent; /* the key's column; in an INI file, 0 for a section and 1 for a key */
    int number; /* from 1, or 0 for a line that was added */
    struct tb_setting *parent;
    struct tb_setting *last; /* the last line of its block that is not blank */
    struct tb_setting *next;
} tb_setting;

typedef struct tb_settings_text {
    tb_engine engine;
    tb_setting root; /* its head is the byte-order mark */
    const char *newline;
    tb_arena arena;
    int misfit;  /* the number of a line whose block could not take a new line, or 0 */
    bool failed; /* memory ran out */
} tb_settings_text;

/* The lines point into `text`. Free the arena afterwards, whatever the result. */
tb_status tb_settings_parse(tb_engine engine, tb_span text, tb_settings_text *self, tb_log *log);

/* The line that keys parted by dots lead to, or NULL. `block` may be NULL. */
tb_setting *tb_setting_find(tb_setting *block, const char *path);

/* The line of `block` after `line` that has this key, or NULL. Start with `line` at `block`. */
tb_setting *tb_setting_next(const tb_setting *block, const tb_setting *line, tb_span key);

/* Whether the line is there and has this value, with or without quotes. */
bool tb_setting_is(const tb_setting *line, const char *value);

/* Adds a line at the end of a block, or an item for the key "-". NULL if memory runs out. */
tb_setting *tb_setting_add(tb_settings_text *self, tb_setting *block, tb_span key);

/* Copies `value`, and adds the lines that `path` lacks. */
void tb_setting_set(tb_settings_text *self, tb_setting *block, const char *path, const char *value);

void tb_settings_print(const tb_settings_text *self, tb_buffer *text);

#endif
