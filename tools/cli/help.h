#ifndef TOONBAKE_TOOLS_CLI_HELP_H
#define TOONBAKE_TOOLS_CLI_HELP_H

#include <toonbake/commands.h>

/* The commands of a group such as "face", or with NULL all of them. */
void help_list(const char *group, tb_arena *arena, tb_buffer *text);

void help_command(const tb_command_info *command, const tb_command_info *common, tb_buffer *text);

#endif
