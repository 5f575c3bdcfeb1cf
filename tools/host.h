/* What the tool needs of the system, beyond the library's files. */
#ifndef TOONBAKE_TOOLS_HOST_H
#define TOONBAKE_TOOLS_HOST_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Opens a file for appending, once no other process holds it so. Closing it, or dying, lets the
 * next one in. NULL, with errno set, on failure. */
FILE *host_open_alone(const char *path);
bool host_empty_file(FILE *file);

/* On the clock of tb_file_info. */
int64_t host_nanoseconds(void);
void host_sleep(int milliseconds);

#endif
