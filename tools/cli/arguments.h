/* From the words of a command line to a command and its options. */
#ifndef TOONBAKE_TOOLS_CLI_ARGUMENTS_H
#define TOONBAKE_TOOLS_CLI_ARGUMENTS_H

#include <toonbake/commands.h>

typedef struct invocation {
    const tb_command_info *command; /* NULL where the words name none, or only a group of them */
    const char *group;              /* the first word of that group, or NULL */
    const tb_command_info *common;  /* the options that every command takes, which follow */
    bool help;
    bool json;
    bool quiet;
    int threads;
    tb_setting *settings; /* the command's own */
    size_t setting_count;
} invocation;

/* `words` leaves out the program's name. `call` starts zeroed, and points into `arena`. */
tb_status arguments_parse(int count, char **words, tb_arena *arena, invocation *call, tb_log *log);

/* What follows `group` and a space in a command's name, or NULL. */
const char *verb_in_group(const char *name, const char *group);

#endif
