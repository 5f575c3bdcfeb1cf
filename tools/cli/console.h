/* What the user sees: messages and progress on standard error, answers on standard output. */
#ifndef TOONBAKE_TOOLS_CLI_CONSOLE_H
#define TOONBAKE_TOOLS_CLI_CONSOLE_H

#include <toonbake/toonbake.h>

typedef struct console {
    bool quiet;
    bool json;
    double started;
    int shown_percent; /* or -1 */
    bool deaf;         /* standard output took less than it was given */
} console;

console console_start(bool quiet, bool json);

/* A host whose messages go to the console, and on a terminal its progress too. */
tb_host console_host(console *self);

void console_message(void *user, tb_message_kind kind, const char *text);

/* Prints a run's result, with options spelt as flags. */
void console_result(console *self, const char *result_json);

/* Tells of a failure that came before any run, as a run would. */
void console_refuse(console *self, tb_status status, const char *error);

/* The command line counts memory among its limits. */
static inline int exit_code(tb_status status) {
    return status == TB_OUT_OF_MEMORY ? TB_UNSUPPORTED : (int)status;
}

#endif
