/* Whole files, read at once and replaced atomically. Paths are UTF-8. Errors name the path. */
#ifndef TOONBAKE_FILE_H
#define TOONBAKE_FILE_H

#include "toonbake/base.h"

TB_BEGIN_C

typedef enum tb_file_kind { TB_MISSING, TB_REGULAR, TB_FOLDER, TB_SPECIAL } tb_file_kind;

typedef struct tb_file_info {
    tb_file_kind kind;
    uint64_t size;
    int64_t modified; /* nanoseconds since 1970 */
    int64_t changed;  /* the same, but set by the system alone, so that a copy cannot keep it */
    uint64_t device;  /* with `id`, the same for all names of one file */
    uint64_t id;
} tb_file_info;

TB_API tb_file_info tb_file_stat(const char *path);

/* A number that changes when a file does. A folder counts as its names, but for those that start
 * with a dot, since its time moves whenever a file in it is replaced. `settled` may be NULL; it is
 * false for a file that was saved so lately that it may change again with the same times. */
TB_API uint64_t tb_file_state(const char *path, bool *settled);

/* Reads a regular file into `arena`, with a NUL after its last byte. */
TB_API tb_status tb_file_read(const char *path, tb_arena *arena, tb_span *bytes, tb_log *log);

/* Writes the file beside its target, making folders as needed, and then renames it into place. A
 * failure or a kill leaves the old file whole. */
TB_API tb_status tb_file_write(const char *path, tb_span bytes, tb_log *log);

/* A file that is not there is no failure. */
TB_API tb_status tb_file_remove(const char *path, tb_log *log);

typedef struct tb_strings {
    const char **items;
    size_t count;
} tb_strings;

/* The paths of a folder's entries, sorted by their bytes. */
TB_API tb_status tb_folder_list(const char *folder, tb_arena *arena, tb_strings *paths,
                                tb_log *log);

/* The absolute path with links followed. The file need not exist. NULL if memory runs out. */
TB_API const char *tb_path_resolve(tb_arena *arena, const char *path);

/* These return NULL if memory runs out, or if a path given to them is NULL. */
TB_API const char *tb_path_folder(tb_arena *arena, const char *path); /* "." for a bare name */
TB_API const char *tb_path_join(tb_arena *arena, const char *folder, const char *path);

/* The name without its folder and extension. NULL if `path` is, or if memory runs out. */
TB_API const char *tb_path_stem(tb_arena *arena, const char *path);

TB_END_C

#endif
