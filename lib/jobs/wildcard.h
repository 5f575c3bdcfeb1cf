/* Path patterns, with forward slashes. "*" and "?" match within a name, in any letter case, but not
 * a leading dot. A name of two stars matches any number of folders. */
#ifndef TOONBAKE_JOBS_WILDCARD_H
#define TOONBAKE_JOBS_WILDCARD_H

#include "job.h"

bool wildcard_in(const char *text);
bool wildcard_matches(const char *pattern, const char *path);

/* Adds the matches that exist, in sorted order. They start from `folder`, as `pattern` does, and
 * leave it out. A path that exists as it is spelled is its own one match. */
tb_status wildcard_expand(job *work, const char *folder, const char *pattern, tb_strings *matches);

/* Points `work->given` at a copy whose inputs have their patterns expanded. cmd.exe leaves that to
 * us, and so does a manifest. */
tb_status wildcard_expand_options(job *work, const option *table);

#endif
