/* The rule that tells Make or Ninja what a build read. */
#ifndef TOONBAKE_JOBS_BUILD_DEPFILE_H
#define TOONBAKE_JOBS_BUILD_DEPFILE_H

#include "jobs/build/run.h"

/* The target is `stamp`, or where that is NULL the steps' outputs. `planned` is the set of paths
 * that the plan was read from. */
tb_status depfile_write(const build_run *run, json_t *planned, const char *path, const char *stamp);

#endif
