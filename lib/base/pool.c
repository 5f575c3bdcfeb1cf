#include "base/pool.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Waking a sleeping thread takes about this long, so an idle one first watches for as long. */
#define WATCH_SECONDS 50e-6
#define STACK_SIZE ((size_t)8 << 20)

typedef struct tb_pool {
    pthread_mutex_t lock;
    pthread_cond_t work_came; /* for idle helpers */
    pthread_cond_t changed;   /* for owners that wait for their helpers */
    atomic_uint events;       /* counts both */
    tb_loop *open;            /* the oldest first */
    tb_session *session;
    bool closing;
    int idle;
    int started;
    int most;
    pthread_t threads[];
} tb_pool;

static _Thread_local tb_loop *current_loop;

static void take_counted(tb_loop *self, int worker) {
    while (!self->stopped) {
        uint64_t item = self->next_item++;
        if (item >= self->count) {
            return;
        }
        self->perform(self, (uint32_t)item, worker);
    }
}

static bool take_added(tb_loop *self, uint32_t *item) {
    if (self->added_taken == self->added.size / sizeof *item) {
        return false;
    }
    memcpy(item, self->added.data + sizeof *item * self->added_taken++, sizeof *item);
    return true;
}

/* From here to tb_loop_run, the pool's lock is held on entry and on return. */

static bool has_work(const tb_loop *self) {
    return !self->stopped && (self->next_item < self->count ||
                              self->added_taken < self->added.size / sizeof(uint32_t));
}

static void work_on(tb_pool *pool, tb_loop *self, int worker) {
    tb_loop *outer = current_loop;
    current_loop = self;
    pthread_mutex_unlock(&pool->lock);
    take_counted(self, worker);
    pthread_mutex_lock(&pool->lock);
    for (uint32_t item = 0; take_added(self, &item);) {
        pthread_mutex_unlock(&pool->lock);
        self->perform(self, item, worker);
        pthread_mutex_lock(&pool->lock);
    }
    current_loop = outer;
}

static bool is_within(const tb_loop *self, const tb_loop *ancestor) {
    while (self && self != ancestor) {
        self = self->parent;
    }
    return self == ancestor;
}

/* Helps with the oldest loop that has work left within `ancestor`, or anywhere if that is NULL. */
static bool help(tb_pool *pool, const tb_loop *ancestor) {
    tb_loop *chosen = pool->open;
    while (chosen && !(has_work(chosen) && is_within(chosen, ancestor))) {
        chosen = chosen->next_open;
    }
    if (!chosen) {
        return false;
    }
    chosen->helpers++;
    work_on(pool, chosen, ++chosen->joined);
    if (--chosen->helpers == 0) {
        pool->events++;
        pthread_cond_broadcast(&pool->changed);
    }
    return true;
}

static void await_event(tb_pool *pool, pthread_cond_t *signal) {
    unsigned seen = pool->events;
    pthread_mutex_unlock(&pool->lock);
    double until = tb_seconds() + WATCH_SECONDS;
    while (pool->events == seen && tb_seconds() < until) {
    }
    pthread_mutex_lock(&pool->lock);
    if (pool->events == seen) {
        pthread_cond_wait(signal, &pool->lock);
    }
}

static void *serve(void *given) {
    tb_pool *pool = given;
    tb_session_switch(pool->session);
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        pool->idle--;
        while (help(pool, NULL)) {
        }
        pool->idle++;
        if (!pool->closing) {
            await_event(pool, &pool->work_came);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* Where the system gives no more threads, those that there are do the work. */
static void start_thread(tb_pool *pool) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    if (pthread_create(&pool->threads[pool->started], &attributes, serve, pool) == 0) {
        pool->started++;
        pool->idle++;
    } else {
        pool->most = pool->started;
    }
    pthread_attr_destroy(&attributes);
}

static void call_helpers(tb_pool *pool, uint32_t wanted) {
    pool->events++;
    for (uint32_t i = 0; i < wanted && i < (uint32_t)pool->idle; i++) {
        pthread_cond_signal(&pool->work_came);
    }
    while ((uint32_t)pool->idle < wanted && pool->started < pool->most) {
        start_thread(pool);
    }
    pthread_cond_broadcast(&pool->changed);
}

static tb_loop **link_to(tb_pool *pool, const tb_loop *self) {
    tb_loop **link = &pool->open;
    while (*link != self) {
        link = &(*link)->next_open;
    }
    return link;
}

static void share(tb_pool *pool, tb_loop *self) {
    *link_to(pool, NULL) = self;
    call_helpers(pool, self->count - 1);
    work_on(pool, self, 0);
    while (self->helpers > 0 || has_work(self)) {
        if (!help(pool, self)) {
            await_event(pool, &pool->changed);
        }
    }
    *link_to(pool, self) = self->next_open;
}

static tb_pool *pool_of(tb_session *session, int threads) {
    if (!session->pool) {
        tb_pool *pool = tb_alloc_zeroed(1, sizeof *pool + (size_t)threads * sizeof(pthread_t));
        if (pool) {
            pthread_mutex_init(&pool->lock, NULL);
            pthread_cond_init(&pool->work_came, NULL);
            pthread_cond_init(&pool->changed, NULL);
            pool->session = session;
            pool->most = threads - 1;
        }
        session->pool = pool;
    }
    return session->pool;
}

static void run_alone(tb_loop *self) {
    tb_loop *outer = current_loop;
    current_loop = self->grows ? self : outer;
    take_counted(self, 0);
    for (uint32_t item = 0; take_added(self, &item);) {
        self->perform(self, item, 0);
    }
    current_loop = outer;
}

void tb_loop_run(tb_loop *self, int threads) {
    bool worth_sharing = threads > 1 && (self->count > 1 || (self->grows && self->count > 0));
    tb_session own;
    bool needs_session = worth_sharing && !tb_session_current();
    if (needs_session) {
        tb_session_begin(&own, &(tb_host){0}, NULL);
    }
    tb_pool *pool = worth_sharing ? pool_of(tb_session_current(), threads) : NULL;
    self->parent = current_loop;
    if (pool) {
        pthread_mutex_lock(&pool->lock);
        share(pool, self);
        pthread_mutex_unlock(&pool->lock);
    } else {
        run_alone(self);
    }
    tb_buffer_free(&self->added);
    if (needs_session) {
        tb_session_end(&own);
    }
}

void tb_loop_add(uint32_t item) {
    tb_loop *self = current_loop;
    const tb_session *session = tb_session_current();
    tb_pool *pool = session ? session->pool : NULL;
    if (pool) {
        pthread_mutex_lock(&pool->lock);
    }
    tb_buffer_append(&self->added, &item, sizeof item);
    bool queued = !self->added.failed;
    if (pool) {
        call_helpers(pool, 1);
        pthread_mutex_unlock(&pool->lock);
    }
    if (!queued) {
        self->perform(self, item, 0);
    }
}

void tb_pool_close(tb_pool *pool) {
    if (!pool) {
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pool->events++;
    pthread_cond_broadcast(&pool->work_came);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->started; i++) {
        pthread_join(pool->threads[i], NULL);
    }
    pthread_cond_destroy(&pool->changed);
    pthread_cond_destroy(&pool->work_came);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}
