#include "base/session.h"

#include "base/pool.h"
#include "base/vector.h"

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

int tb_usual_threads(void) {
    return tb_min_int(omp_get_max_threads(), TB_MAX_THREADS);
}

void tb_session_begin(tb_session *session, const tb_host *host, struct job_cache *cache) {
    *session = (tb_session){.host = *host, .cache = cache};
    int threads = host->threads > 0 ? host->threads : tb_usual_threads();
    session->host.threads = tb_min_int(threads, TB_MAX_THREADS);
    omp_init_lock(&session->calling);
    session->outer = tb_session_switch(session);
}

void tb_session_end(tb_session *session) {
    tb_pool_close(session->pool);
    tb_session_switch(session->outer);
    omp_destroy_lock(&session->calling);
}

tb_session *tb_callback_begin(void) {
    omp_set_lock(&current->calling);
    return tb_session_switch(NULL);
}

void tb_callback_end(tb_session *session) {
    tb_session_switch(session);
    omp_unset_lock(&session->calling);
}

static void ask_host(tb_session *session) {
    double now = tb_seconds();
    if (session->asked_at == 0 || now - session->asked_at >= SECONDS_BETWEEN_ASKING) {
        session->asked_at = now;
        if (session->host.cancelled(session->host.user)) {
            session->stopped = true;
        }
    }
}

bool tb_cancelled(void) {
    tb_session *session = current;
    if (!session || !session->host.cancelled || session->finishing) {
        return false;
    }
    if (!session->stopped && omp_test_lock(&session->calling)) {
        tb_session_switch(NULL);
        ask_host(session);
        tb_callback_end(session);
    }
    return session->stopped;
}

void tb_tell_host(tb_message_kind kind, const char *text) {
    if (current && current->host.message) {
        tb_session *session = tb_callback_begin();
        session->host.message(session->host.user, kind, text);
        tb_callback_end(session);
    }
}

static void pass_progress_on(void *context, double fraction) {
    (void)context;
    tb_session *session = tb_callback_begin();
    session->host.progress(session->host.user, fraction);
    tb_callback_end(session);
}

void tb_report_progress(tb_log *log) {
    log->progress = current && current->host.progress ? pass_progress_on : NULL;
}

double tb_seconds(void) {
    return omp_get_wtime();
}
