/* The threads of one session, which share out its loops. Only parallel.c uses this.
 *
 * The thread that owns a loop works on it too, and at the end waits only for ranges that a helper
 * has begun. So a helper that the system has not run yet, because another program has its core,
 * holds nobody up. OpenMP's loops wait for every thread, and spin while they do. */
#ifndef TOONBAKE_BASE_POOL_H
#define TOONBAKE_BASE_POOL_H

#include "base/memory.h"
#include "base/session.h"

typedef struct tb_loop {
    /* The owner sets these, and zeroes the rest. */
    uint32_t count; /* of its items */
    void (*perform)(struct tb_loop *self, uint32_t item, int worker);
    void *work;
    bool grows; /* by tb_loop_add */

    atomic_bool stopped; /* set it to start no more items */
    atomic_uint_least64_t next_item;
    tb_buffer added; /* items (uint32_t), of which `added_taken` are begun */
    size_t added_taken;
    struct tb_loop *parent; /* the loop whose item started this one */
    struct tb_loop *next_open;
    int helpers; /* at work on it now */
    int joined;  /* ever */
} tb_loop;

/* Performs every item, with up to `threads` threads of the current session, this one included. */
void tb_loop_run(tb_loop *self, int threads);

/* From within an item of a loop that grows: adds another to it. */
void tb_loop_add(uint32_t item);

/* Ends the threads. Safe on NULL. */
void tb_pool_close(struct tb_pool *pool);

#endif
