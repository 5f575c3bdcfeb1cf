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

/* Reads a regular file into `arena`, with a NUL after its last byte. */
TB_API tb_status tb_file_read(const char *path, tb_arena *arena, tb_span *bytes, tb_log *log);

/* Writes the file beside its target, making folders as needed, and then renames it into place. A
 * failure or a kill leaves the old file whole. */
TB_API tb_status tb_file_write(const char *path, tb_span bytes, tb_log *log);

/* The name without its folder and extension. NULL if `path` is, or if memory runs out. */
TB_API const char *tb_path_stem(tb_arena *arena, const char *path);

TB_END_C

#endif
