/* What holds for all of one run: the host's services and the number of threads. It belongs to the
 * calling thread, and parallel loops hand it to their workers, so that code at any depth reaches
 * the host's files and sees a cancel without a parameter for either. */
#ifndef TOONBAKE_BASE_SESSION_H
#define TOONBAKE_BASE_SESSION_H

#include "base/status.h"

#include <stdatomic.h>

typedef struct tb_session {
    bool (*cancelled)(void *user); /* optional */
    void *user;
    int threads; /* or 0 for one on each core */
    atomic_bool stopped;
    atomic_flag asking;
    double asked_at;
} tb_session;

/* NULL outside a run, which means the disk, every core and no cancel. */
tb_session *tb_session_current(void);

/* Returns the session to go back to. */
tb_session *tb_session_switch(tb_session *session);

/* Whether the host has cancelled the run. It costs some tens of nanoseconds. */
bool tb_cancelled(void);

/* Fails once the run is cancelled. Serial work that can last calls it every few milliseconds. */
static inline tb_status tb_carry_on(tb_log *log) {
    return tb_cancelled() ? tb_fail(log, TB_CANCELLED, "cancelled") : TB_OK;
}

/* On a clock that never goes back. */
double tb_seconds(void);

#endif
