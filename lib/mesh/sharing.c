/* Which corners can share a value. */
#include "mesh/weld.h"

#include "base/parallel.h"

#include <stdlib.h>
#include <string.h>

#define UNSETTLED UINT32_MAX

typedef struct comparison {
    const tb_sharing *sharing;
    const uint32_t *other;
    uint32_t *indices;
    atomic_uint *disagreeing;
} comparison;

static bool agrees_with_first(const comparison *self, uint32_t corner) {
    uint32_t first = self->sharing->corners[self->sharing->indices[corner]];
    return self->other[first] == self->other[corner];
}

static void count_disagreeing(const void *context, uint32_t first, uint32_t end) {
    const comparison *self = context;
    uint32_t count = 0;
    for (uint32_t corner = first; corner < end; corner++) {
        count += !agrees_with_first(self, corner);
    }
    *self->disagreeing += count;
}

static void settle_agreeing(const void *context, uint32_t first, uint32_t end) {
    const comparison *self = context;
    for (uint32_t corner = first; corner < end; corner++) {
        self->indices[corner] =
            agrees_with_first(self, corner) ? self->sharing->indices[corner] : UNSETTLED;
    }
}

/* Gives new numbers to the corners that disagree with their value's first. Each is compared with
 * only a few of that value's latest, which keeps the time linear and rarely misses one. */
static tb_status split(uint32_t corner_count, const uint32_t *other, uint32_t disagreeing,
                       tb_arena *arena, tb_sharing *sharing, tb_log *log) {
    const int most_compared = 4;
    size_t room = (size_t)sharing->count + disagreeing;
    uint32_t *indices = TB_NEW_UNSET(arena, uint32_t, corner_count);
    uint32_t *corners = TB_NEW_UNSET(arena, uint32_t, room);
    uint32_t *next = tb_alloc_table(room, sizeof *next); /* 0 ends a list */
    if (!indices || !corners || !next) {
        free(next);
        return tb_out_of_memory(log);
    }
    memcpy(corners, sharing->corners, sharing->count * sizeof *corners);
    tb_parallel_ranges(corner_count, TB_ITEMS_PER_RANGE, settle_agreeing,
                       &(comparison){sharing, other, indices});
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        if (indices[corner] != UNSETTLED) {
            continue;
        }
        uint32_t base = sharing->indices[corner];
        uint32_t value = base;
        for (int tried = 0; other[corners[value]] != other[corner]; tried++) {
            value = next[value];
            if (value == 0 || tried == most_compared) {
                value = sharing->count++;
                corners[value] = corner;
                next[value] = next[base];
                next[base] = value;
            }
        }
        indices[corner] = value;
    }
    free(next);
    sharing->indices = indices;
    sharing->corners = corners;
    return TB_OK;
}

tb_status tb_share_corners(uint32_t corner_count, const tb_attribute *base, const uint32_t *other,
                           tb_arena *arena, tb_sharing *sharing, tb_log *log) {
    const uint32_t *indices = other ? base->indices : NULL;
    uint32_t count = indices ? base->count : corner_count;
    uint32_t *corners = TB_NEW_UNSET(arena, uint32_t, count);
    if (!corners) {
        return tb_out_of_memory(log);
    }
    memset(corners, 0xFF, count * sizeof *corners);
    for (uint32_t corner = corner_count; corner-- > 0;) {
        corners[indices ? indices[corner] : corner] = corner;
    }
    *sharing = (tb_sharing){indices, count, corners};
    if (!indices || other == indices) {
        return TB_OK;
    }
    atomic_uint disagreeing = 0;
    tb_parallel_ranges(corner_count, TB_ITEMS_PER_RANGE, count_disagreeing,
                       &(comparison){sharing, other, .disagreeing = &disagreeing});
    TB_TRY(tb_carry_on(log));
    return disagreeing ? split(corner_count, other, disagreeing, arena, sharing, log) : TB_OK;
}
