/* A read-only folder in memory. As the host's own files, it sees that no path in an
 * input reaches a real file. */
#ifndef TOONBAKE_TESTS_MEMORY_FILES_H
#define TOONBAKE_TESTS_MEMORY_FILES_H

#include "base/memory.h"
#include "toonbake/toonbake.h"

extern const tb_host memory_files_host;

#define MEMORY_FILE_MARK "\n--8<-- "

/* Empties the folder and fills it from one input. The input's start is the file `name`, and each
 * line "--8<-- NAME" in it starts another file. */
void memory_files_load(const char *name, tb_span input);

/* Adds or replaces a file. It borrows both arguments. */
void memory_files_put(const char *path, tb_span bytes);

#endif
