#include "desk.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

#define NANOSECONDS 1000000000L
#define NAP (NANOSECONDS / 10) /* a signal cannot wake a waiting thread, so it looks this often */

typedef struct errand {
    const char *action;
    tb_span body;
    tb_buffer *reply;
    int status; /* 0 until it is answered */
} errand;

static atomic_bool closed;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t news = PTHREAD_COND_INITIALIZER;
static errand *waiting;

static void close_desk(int number) {
    closed = true;
    signal(number, SIG_DFL);
}

void desk_open(void) {
    signal(SIGINT, close_desk);
    signal(SIGTERM, close_desk);
}

bool desk_is_closed(void *unused) {
    (void)unused;
    return closed;
}

static void wait_for_news(void) {
    struct timespec until = {0};
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (until.tv_nsec + NAP) / NANOSECONDS;
    until.tv_nsec = (until.tv_nsec + NAP) % NANOSECONDS;
    pthread_cond_timedwait(&news, &lock, &until);
}

void desk_work(workshop *shop) {
    pthread_mutex_lock(&lock);
    while (!closed) {
        if (waiting) {
            waiting->status = workshop_answer(shop, waiting->action, waiting->body, waiting->reply);
            waiting = NULL;
            pthread_cond_broadcast(&news);
        }
        wait_for_news();
    }
    pthread_mutex_unlock(&lock);
}

int desk_ask(const char *action, tb_span body, tb_buffer *reply) {
    errand mine = {action, body, reply};
    pthread_mutex_lock(&lock);
    while (mine.status == 0 && !closed) {
        if (!waiting) {
            waiting = &mine;
            pthread_cond_broadcast(&news);
        }
        wait_for_news();
    }
    if (mine.status == 0) {
        waiting = NULL; /* the desk is closed, for the others too */
    }
    pthread_mutex_unlock(&lock);
    return mine.status ? mine.status
                       : HTTP_FAILED; /* NOLINT(*StackAddressEscape): it was taken back */
}
