/* What the tool needs of the system, beyond the library's files. */
#ifndef TOONBAKE_TOOLS_CLI_HOST_H
#define TOONBAKE_TOOLS_CLI_HOST_H

#include "base/memory.h"

#include <stdio.h>

/* Readies the process and its console, and returns the command line as UTF-8, or NULL if memory
 * runs out. */
char **host_start(int *count, char **words, tb_arena *arena);

/* Whether standard error is a terminal that takes colours. */
bool host_has_terminal(void);

/* Opens a file for appending, once no other process holds it so. Closing it, or dying, lets the
 * next one in. NULL, with errno set, on failure. */
FILE *host_open_alone(const char *path);
bool host_empty_file(FILE *file);

/* On the clock of tb_file_info. */
int64_t host_nanoseconds(void);
void host_sleep(int milliseconds);

#endif
