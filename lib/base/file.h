/* Whole files, read at once and replaced atomically. Paths are UTF-8. Errors name the path. */
#ifndef TOONBAKE_BASE_FILE_H
#define TOONBAKE_BASE_FILE_H

#include "base/memory.h"
#include "toonbake/file.h"

#include <string.h>

bool tb_file_same(const tb_file_info *a, const tb_file_info *b);

/* Whether it is the same file, with the same size and times. */
bool tb_file_unchanged(const tb_file_info *before, const tb_file_info *now);

/* A file saved within the last tick of its drive's clock may change again with the same times. */
bool tb_file_has_settled(const tb_file_info *info);

/* A file to be written, in pieces, so that unchanged parts of an input need no copy. */
typedef struct tb_output {
    const char *path;
    const tb_span *pieces;
    size_t piece_count;
    const tb_file_info *expected; /* optional: a target that differs from this is not replaced */
} tb_output;

/* Writes every file beside its target, making folders as needed, and only then renames them into
 * place, in order. A failure or a kill before that leaves the old files whole. */
tb_status tb_file_write_all(const tb_output *outputs, size_t count, tb_log *log);

/* Adds `text` itself, not a copy, to a list that starts zeroed. False if it is NULL or memory runs
 * out. */
bool tb_strings_add(tb_strings *list, tb_arena *arena, const char *text);

static inline bool tb_strings_have(tb_strings list, const char *text) {
    for (size_t i = 0; i < list.count; i++) {
        if (strcmp(list.items[i], text) == 0) {
            return true;
        }
    }
    return false;
}

/* Whether any name in `path`, after its first `from` bytes, is a link. */
bool tb_path_has_link(const char *path, size_t from);

/* What follows the last separator. */
const char *tb_path_name(const char *path);

/* What follows the name's last dot, or "". */
const char *tb_path_extension(const char *path);
bool tb_path_has_extension(const char *path, const char *extension);
/* `extensions` ends with NULL. */
bool tb_path_has_extension_among(const char *path, const char *const *extensions);

/* Whether the name starts with a dot or ends with a tilde. Unity and Godot pass over those. */
bool tb_path_is_hidden(const char *path);

bool tb_path_is_absolute(const char *path);

/* The way from `folder` to `path`, with forward slashes. NULL as for tb_path_join. */
const char *tb_path_relative(tb_arena *arena, const char *folder, const char *path);

/* Whether `path`, with links followed, lies in `folder` or below it. */
bool tb_path_is_inside(const char *folder, const char *path);

#endif
