/* A long call into another library cannot be interrupted. So it runs on a thread of its own, on
 * memory of its own, and a cancelled run leaves it behind to finish and clear up. */
#ifndef TOONBAKE_BASE_ERRAND_H
#define TOONBAKE_BASE_ERRAND_H

#include <stdbool.h>

typedef void tb_errand_step(void *state);

/* Whether the current run can be cancelled at all. If not, a plain call is as good. */
bool tb_errand_is_useful(void);

/* Calls `perform`, which has no session, and returns true when it is done. After a cancel returns
 * false at once: `state` is then the errand's, and goes to `discard` when `perform` returns. */
bool tb_errand_run(tb_errand_step *perform, tb_errand_step *discard, void *state);

/* Waits for every errand that was left behind, so that the host may unload the library. */
void tb_errands_finish(void);

#endif
