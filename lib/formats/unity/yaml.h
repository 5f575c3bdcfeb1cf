/* The values of Unity's YAML, on top of its tree of lines. */
#ifndef TOONBAKE_FORMATS_UNITY_YAML_H
#define TOONBAKE_FORMATS_UNITY_YAML_H

#include "formats/engine/settings_text.h"
#include "formats/unity/unity.h"

/* Where `word` first stands in `text`, or NULL. */
const uint8_t *tb_unity_search(tb_span text, const char *word);

/* Refuses a file that Unity saved as binary, with the fix. */
tb_status tb_unity_need_text(tb_span text, tb_log *log);

/* The same, and refuses tabs as an indent: YAML forbids them, and they would hide whole blocks. */
tb_status tb_unity_need_yaml(tb_span text, tb_log *log);

/* One of a file's objects, which start with "--- !u!CLASS &ID". */
typedef struct tb_unity_object {
    int class_id;
    int64_t id;
    tb_span text;
} tb_unity_object;

/* Takes the next object off `rest`. False at the end. */
bool tb_unity_next_object(tb_span *rest, tb_unity_object *object);

/* For all of these, `line` may be NULL. */

/* The next line directly inside `block`, whatever its key. Start with `line` at `block`. */
tb_setting *tb_unity_next_child(const tb_setting *block, const tb_setting *line);

/* A field of a value such as {fileID: 1, guid: ab}, which may go on over several lines. */
tb_span tb_unity_field(const tb_setting *line, const char *key);
float tb_unity_number(tb_span text, float otherwise);
float tb_unity_line_number(const tb_setting *line, float otherwise);
int64_t tb_unity_integer(tb_span text);

/* Collects what a reader makes. Start it with the arena alone. */
typedef struct tb_unity_reader {
    tb_arena *arena;
    bool out_of_memory;
} tb_unity_reader;

/* NULL unless the text is a guid, and not that of Unity's built-in assets. */
const char *tb_unity_guid(tb_unity_reader *reader, tb_span text);

/* A line's value without its quotes and escapes, or "". */
const char *tb_unity_text(tb_unity_reader *reader, const tb_setting *line);

/* Moves a list into the arena, and counts its items. */
void *tb_unity_keep(tb_unity_reader *reader, tb_buffer *list, size_t item_size, size_t *count);

/* Fails if memory ran out, or if `count` is over the limit. */
tb_status tb_unity_finish(const tb_unity_reader *reader, size_t count, tb_log *log);

#endif
