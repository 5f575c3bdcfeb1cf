/* Help text, made from the option tables. */
#ifndef TOONBAKE_TOOLS_CLI_HELP_H
#define TOONBAKE_TOOLS_CLI_HELP_H

#include "jobs/command.h"

/* The commands of one group, or all of them where `group` is NULL. */
void help_list(const char *group, tb_buffer *text);
void help_command(const command *self, tb_buffer *text);

/* "toonbake face bake MASK... -o MAP [options]" */
void help_usage(const command *self, tb_buffer *text);

/* "-o, --output MAP", or "MASK..." */
void help_flag(const option *row, tb_buffer *text);

/* The row's help, its choices, and its default as it stands in `settings`. */
void help_meaning(const option *row, const void *settings, tb_buffer *text);

#endif
