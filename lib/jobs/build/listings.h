/* The folders that steps list, read once for all of them until a step writes. A step does not see
 * the outputs of steps that it does not need, or its listing would depend on who ran first. All
 * calls are safe on several threads. */
#ifndef TOONBAKE_JOBS_BUILD_LISTINGS_H
#define TOONBAKE_JOBS_BUILD_LISTINGS_H

#include "jobs/build/ledger.h"

#include <stdatomic.h>

typedef struct listings {
    const build_plan *plan;
    struct listing *folders;
    atomic_uint writes; /* how often they were forgotten */
} listings;

/* The paths in `folder` that the step sees, sorted. They last as long as `arena`. */
tb_status listings_paths(listings *self, const build_step *step, const char *folder,
                         tb_arena *arena, tb_strings *paths, tb_log *log);

/* Of those paths' names, but for any that start with a dot, as files half written do, and the
 * folders that a build makes for its outputs. */
digest listings_digest(listings *self, const build_step *step, const char *folder, tb_arena *arena);

/* Call after writing, and at the end. */
void listings_forget(listings *self);

#endif
