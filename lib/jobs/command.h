/* The commands: one file for each, in a folder with all that is its own. */
#ifndef TOONBAKE_JOBS_COMMAND_H
#define TOONBAKE_JOBS_COMMAND_H

#include "job.h"
#include "options.h"

/* The build lists `NAME_command` for each FOLDER/NAME_command.c. */
typedef struct command {
    const char *name;    /* one word or two */
    const char *summary; /* one line, with no full stop */
    const char *details; /* a paragraph, or NULL */
    const char *example; /* the words after "toonbake", which work in a folder made by `init` */
    const option *options;
    size_t settings_size;
    void (*defaults)(void *settings); /* gets zeroed memory; optional */
    tb_status (*run)(job *work, const void *settings);
    const option *spec; /* for the reference: a row whose members are its spec's keys */
    const char *kind;   /* of its outputs, for the replace rule; NULL for its name */
} command;

/* Ends with NULL. */
extern const command *const commands[];

/* The name of each command, for tb_choose. */
const char *command_name(int index);

/* `name` must be that of a command. */
const command *command_named(const char *name);

/* Settings with the command's defaults, or NULL if memory runs out. */
void *command_defaults(const command *self, tb_arena *arena);

/* Applies `work->given` to the command's defaults and runs it. */
tb_status command_run(const command *self, job *work);

#endif
