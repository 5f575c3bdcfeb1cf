/* Everything that is written from the option tables, but for the help. */
#ifndef TOONBAKE_JOBS_REFERENCE_REFERENCE_H
#define TOONBAKE_JOBS_REFERENCE_REFERENCE_H

#include "jobs/command.h"

void reference_markdown(tb_buffer *text);
void reference_man(tb_buffer *text);
void reference_bash(tb_buffer *text);
void reference_zsh(tb_buffer *text);
void reference_fish(tb_buffer *text);

/* The JSON schema of toonbake.json. */
void reference_schema(tb_buffer *text);
void reference_controls(tb_buffer *text);

#endif
