/* Names from a user's files, made safe for the files and the texts of an export. */
#ifndef TOONBAKE_JOBS_EXPORT_NAMES_H
#define TOONBAKE_JOBS_EXPORT_NAMES_H

#include "base/memory.h"

#include <jansson.h>

typedef enum name_use { FILE_NAME, BONE_NAME } name_use;

/* `wanted` as UTF-8, with "_" for each sign that cannot stand in such a name, and a number after it
 * if the object `taken` has it in any letter case. It is added there. NULL if memory runs out. */
const char *export_unique_name(tb_arena *arena, json_t *taken, const char *wanted, name_use use);

/* Prints a string literal that JSON and Godot both read. */
void export_print_quoted(tb_buffer *text, const char *name);

#endif
