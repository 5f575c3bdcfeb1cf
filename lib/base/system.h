/* The few operations that differ between systems. Failures return false or NULL and set
 * errno. */
#ifndef TOONBAKE_BASE_SYSTEM_H
#define TOONBAKE_BASE_SYSTEM_H

#include "base/file.h"

#include <stdio.h>

tb_file_info tb_system_stat(const char *path);
bool tb_system_remove(const char *path);
FILE *tb_system_open(const char *path);
bool tb_system_make_folder(const char *path);

/* Adds the names in a folder, in any order, but for "." and "..". */
bool tb_system_list(const char *folder, tb_arena *arena, tb_strings *names);

/* The absolute path of something that exists, with links followed and forward slashes. */
const char *tb_system_resolve(tb_arena *arena, const char *path);

/* What a symbolic link says, or NULL if `path` is none. With `arena` NULL, "" for any link. */
const char *tb_system_read_link(tb_arena *arena, const char *path);

/* Makes a symbolic link, where the system lets anyone do that. */
bool tb_system_link(const char *target, const char *path);

/* Opens a file for appending, unless another holds it so; errno is then EAGAIN. Closing it, or
 * dying, lets the next one in. */
FILE *tb_system_open_alone(const char *path);
bool tb_system_empty(FILE *file);

/* On the clock of tb_file_info. */
int64_t tb_system_nanoseconds(void);
void tb_system_sleep(int milliseconds);

/* A file that is being written beside its target. */
typedef struct tb_draft {
    FILE *stream;
    const char *target;
    const char *path;
    bool named; /* whether anything stands at `path` */
} tb_draft;

bool tb_draft_open(tb_draft *draft, tb_arena *arena, const char *target);

/* Closes the flushed stream and renames the file over its target. */
bool tb_draft_publish(tb_draft *draft);

/* Removes what is left of a draft. Safe on a zeroed or published one. */
void tb_draft_discard(tb_draft *draft);

#endif
