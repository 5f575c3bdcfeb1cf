#include "base/errand.h"

#include "base/memory.h"
#include "base/session.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#define NANOSECONDS_BETWEEN_ASKING 3000000
#define NANOSECONDS_PER_SECOND 1000000000

typedef struct errand {
    tb_errand_step *perform;
    tb_errand_step *discard;
    void *state;
    pthread_t thread;
    bool done;
    bool left_behind;
    struct errand *next;
} errand;

/* The lock guards the list, and every errand's flags. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t one_is_done = PTHREAD_COND_INITIALIZER;
static errand *unjoined;

bool tb_errand_is_useful(void) {
    const tb_session *session = tb_session_current();
    return session && session->host.cancelled && !session->finishing;
}

static void *serve(void *given) {
    errand *self = given;
    self->perform(self->state);
    pthread_mutex_lock(&lock);
    self->done = true;
    bool unwanted = self->left_behind;
    pthread_cond_broadcast(&one_is_done);
    pthread_mutex_unlock(&lock);
    if (unwanted) {
        self->discard(self->state);
    }
    return NULL;
}

static void join(errand *self) {
    pthread_join(self->thread, NULL);
    free(self);
}

static void join_those_left(bool even_unfinished) {
    for (;;) {
        pthread_mutex_lock(&lock);
        errand **link = &unjoined;
        while (*link && !(even_unfinished || (*link)->done)) {
            link = &(*link)->next;
        }
        errand *taken = *link;
        *link = taken ? taken->next : NULL;
        pthread_mutex_unlock(&lock);
        if (!taken) {
            return;
        }
        join(taken);
    }
}

static void wait_a_moment(void) {
    struct timespec until = {0};
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += NANOSECONDS_BETWEEN_ASKING;
    until.tv_sec += until.tv_nsec / NANOSECONDS_PER_SECOND;
    until.tv_nsec %= NANOSECONDS_PER_SECOND;
    pthread_cond_timedwait(&one_is_done, &lock, &until);
}

/* False if the errand is left behind. */
static bool await(errand *self) {
    for (;;) {
        bool cancelled = tb_cancelled(); /* outside the lock, since it calls the host */
        pthread_mutex_lock(&lock);
        if (!self->done && !cancelled) {
            wait_a_moment();
        }
        bool done = self->done;
        if (!done && cancelled) {
            self->left_behind = true;
            self->next = unjoined;
            unjoined = self;
        }
        pthread_mutex_unlock(&lock);
        if (done || cancelled) {
            return done;
        }
    }
}

bool tb_errand_run(tb_errand_step *perform, tb_errand_step *discard, void *state) {
    join_those_left(false);
    errand *self = tb_alloc(1, sizeof *self);
    if (self) {
        *self = (errand){perform, discard, state};
    }
    if (!self || pthread_create(&self->thread, NULL, serve, self) != 0) {
        free(self);
        perform(state);
        return true;
    }
    bool done = await(self);
    if (done) {
        join(self);
    }
    return done;
}

void tb_errands_finish(void) {
    join_those_left(true);
}
