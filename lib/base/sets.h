/* Sets that merge, for finding what hangs together: Tarjan's union-find with path halving. Each
 * member has an entry in `leaders`, and a set's leader is its least member. */
#ifndef TOONBAKE_BASE_SETS_H
#define TOONBAKE_BASE_SETS_H

#include "base/memory.h"

/* `count` sets of one member each, or NULL if memory runs out. */
static inline uint32_t *tb_sets_create(tb_arena *arena, uint32_t count) {
    uint32_t *leaders = TB_NEW_UNSET(arena, uint32_t, count);
    for (uint32_t i = 0; leaders && i < count; i++) {
        leaders[i] = i;
    }
    return leaders;
}

static inline uint32_t tb_set_leader(uint32_t *leaders, uint32_t member) {
    while (leaders[member] != member) {
        member = leaders[member] = leaders[leaders[member]];
    }
    return member;
}

static inline void tb_sets_merge(uint32_t *leaders, uint32_t a, uint32_t b) {
    a = tb_set_leader(leaders, a);
    b = tb_set_leader(leaders, b);
    leaders[a > b ? a : b] = a > b ? b : a;
}

#endif
