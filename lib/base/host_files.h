/* The files of the current session's host. As in system.h, a failure returns false and sets
 * errno. */
#ifndef TOONBAKE_BASE_HOST_FILES_H
#define TOONBAKE_BASE_HOST_FILES_H

#include "base/file.h"

/* The other calls are only for when this holds. */
bool tb_host_has_files(void);

tb_file_info tb_host_stat(const char *path);

/* `info` is from tb_host_stat, and `data` has room for its size. */
bool tb_host_read(const char *path, tb_file_info info, uint8_t *data);
bool tb_host_list(const char *folder, tb_arena *arena, tb_strings *names);

/* With `bytes.data` NULL, removes the file. */
bool tb_host_write(const char *path, tb_span bytes);

/* As tb_path_resolve. A host has no links, so this goes by the spelling alone. */
const char *tb_host_resolve(tb_arena *arena, const char *path);

#endif
