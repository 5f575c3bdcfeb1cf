/* What the command line needs of the system. */
#ifndef TOONBAKE_TOOLS_CLI_PROCESS_H
#define TOONBAKE_TOOLS_CLI_PROCESS_H

#include <toonbake/base.h>

/* Readies the process and its console, and returns the command line as UTF-8, or NULL if memory
 * runs out. */
char **process_start(int *count, char **words, tb_arena *arena);

/* Whether standard error is a terminal that takes colours. */
bool process_has_terminal(void);

/* On a clock that never goes back. */
double process_seconds(void);

#endif
