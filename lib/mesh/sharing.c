/* Which corners can share a value. */
#include "mesh/weld.h"

#include "base/kernel.h"

#include <stdlib.h>
#include <string.h>

#define UNSETTLED UINT32_MAX

/* Gives new numbers to the corners that disagree with their value's first. Each is compared with
 * only a few of that value's latest, which keeps the time linear and rarely misses one. */
static tb_status split(uint32_t corner_count, const uint32_t *other, uint32_t disagreeing,
                       tb_arena *arena, tb_sharing *sharing, tb_log *log) {
    const int most_compared = 4;
    size_t room = (size_t)sharing->count + disagreeing;
    uint32_t *indices = TB_NEW_UNSET(arena, uint32_t, corner_count);
    uint32_t *corners = TB_NEW_UNSET(arena, uint32_t, room);
    uint32_t *next = tb_alloc_zeroed(room, sizeof *next); /* 0 ends a list */
    if (!indices || !corners || !next) {
        free(next);
        return tb_out_of_memory(log);
    }
    memcpy(corners, sharing->corners, sharing->count * sizeof *corners);
#pragma omp parallel for if (corner_count > TB_PARALLEL_WORK)
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        uint32_t base = sharing->indices[corner];
        indices[corner] = other[corners[base]] == other[corner] ? base : UNSETTLED;
    }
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
    uint32_t disagreeing = 0;
#pragma omp parallel for reduction(+ : disagreeing) if (corner_count > TB_PARALLEL_WORK)
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        disagreeing += other[corner] != other[corners[indices[corner]]];
    }
    return disagreeing ? split(corner_count, other, disagreeing, arena, sharing, log) : TB_OK;
}
