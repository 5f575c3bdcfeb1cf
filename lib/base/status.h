/* Warnings and progress, for the code that makes them. */
#ifndef TOONBAKE_BASE_STATUS_H
#define TOONBAKE_BASE_STATUS_H

#include "toonbake/base.h"

/* Whether a failure is about the run and not about its input, so that nothing may work around it.
 */
static inline bool tb_ends_the_run(tb_status status) {
    return status == TB_CANCELLED || status == TB_OUT_OF_MEMORY;
}

void tb_warn(tb_log *log, const char *format, ...) TB_PRINTF(2, 3);

/* Adds a task's warnings, and its error if `log` has none, to `log`. */
void tb_log_merge(tb_log *log, const tb_log *task);

void tb_progress(tb_log *log, double fraction);

#endif
