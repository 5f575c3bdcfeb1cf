/* From the words of a command line to a command and its options. */
#ifndef TOONBAKE_TOOLS_CLI_ARGUMENTS_H
#define TOONBAKE_TOOLS_CLI_ARGUMENTS_H

#include "jobs/command.h"

/* What every command takes. */
typedef struct common_settings {
    bool help;
    bool json;
    bool quiet;
    int threads;
} common_settings;

extern const option common_options[];

typedef struct invocation {
    const command *command; /* NULL where the words name none, or only a group of them */
    const char *group;      /* the first word of that group, or NULL */
    common_settings common;
    json_t *given; /* the caller makes it, empty */
} invocation;

/* `words` leaves out the program's name. */
tb_status arguments_parse(int count, char **words, tb_arena *arena, invocation *call, tb_log *log);

/* What follows `group` and a space in the command's name, or NULL. */
const char *command_verb(const command *self, const char *group);

#endif
