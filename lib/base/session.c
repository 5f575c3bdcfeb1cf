#include "base/session.h"

#include <omp.h>

/* A host's callback may be slow, as one in Python is, so it is asked no more often than this. */
#define SECONDS_BETWEEN_ASKING 0.002

static _Thread_local tb_session *current;

tb_session *tb_session_current(void) {
    return current;
}

tb_session *tb_session_switch(tb_session *session) {
    tb_session *previous = current;
    current = session;
    return previous;
}

static void ask_host(tb_session *session) {
    double now = tb_seconds();
    if (session->asked_at == 0 || now - session->asked_at >= SECONDS_BETWEEN_ASKING) {
        session->asked_at = now;
        if (session->cancelled(session->user)) {
            session->stopped = true;
        }
    }
}

bool tb_cancelled(void) {
    tb_session *session = current;
    if (!session || !session->cancelled) {
        return false;
    }
    if (!session->stopped && !atomic_flag_test_and_set(&session->asking)) {
        ask_host(session);
        atomic_flag_clear(&session->asking);
    }
    return session->stopped;
}

double tb_seconds(void) {
    return omp_get_wtime();
}
