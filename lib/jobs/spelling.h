/* A message names an option between backticks, as in "pass `replace`". */
#ifndef TOONBAKE_JOBS_SPELLING_H
#define TOONBAKE_JOBS_SPELLING_H

#include "base/memory.h"
#include "toonbake/commands.h"

#endif
