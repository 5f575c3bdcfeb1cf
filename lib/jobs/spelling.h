/* A message names an option between backticks, as in "pass `replace`". */
#ifndef TOONBAKE_JOBS_SPELLING_H
#define TOONBAKE_JOBS_SPELLING_H

#include "base/memory.h"

/* Appends `message` with each option spelt as the command line's flag: "pass --replace". */
void tb_spell_flags(const char *message, tb_buffer *text);

#endif
