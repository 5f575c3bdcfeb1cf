/* What holds for all of one run: the host's services and the number of threads. It belongs to the
 * calling thread, and parallel loops hand it to their workers, so that code at any depth reaches
 * the host's files and sees a cancel without a parameter for either. */
#ifndef TOONBAKE_BASE_SESSION_H
#define TOONBAKE_BASE_SESSION_H

#include "base/status.h"

#include "toonbake/toonbake.h"

#include <omp.h>
#include <stdatomic.h>

typedef struct tb_session {
    tb_host host;
    struct job_cache *cache; /* what the context keeps between runs */
    omp_lock_t calling;      /* held during a callback, so that the host sees one at a time */
    atomic_bool stopped;
    bool finishing;       /* set around work that must be done even after a cancel */
    double asked_at;      /* when `cancelled` was last called */
    struct tb_pool *pool; /* its threads, once a loop has wanted any */
    struct tb_session *outer;
} tb_session;

/* Makes a new session the thread's, until it is ended. */
void tb_session_begin(tb_session *session, const tb_host *host, struct job_cache *cache);
void tb_session_end(tb_session *session);

/* One for each core that the process may use, or OMP_NUM_THREADS. */
int tb_usual_threads(void);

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

/* For work that can be done without: TB_OK however it went, unless memory ran out or the run was
 * cancelled. */
static inline tb_status tb_forgive(tb_status status, tb_log *log) {
    return status == TB_OUT_OF_MEMORY ? tb_out_of_memory(log) : tb_carry_on(log);
}
/* Brackets a call to the current session's host. The thread has no session meanwhile, so that a
 * callback may use the library itself. */
tb_session *tb_callback_begin(void);
void tb_callback_end(tb_session *session);

/* Gives the host a message, if it takes them. */
void tb_tell_host(tb_message_kind kind, const char *text);

/* Sends the log's progress to the host. */
void tb_report_progress(tb_log *log);

/* On a clock that never goes back. */
double tb_seconds(void);

#endif
