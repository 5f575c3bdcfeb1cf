/* Welding on a hashed grid. Cells are much wider than the radius, so that most positions look in
 * their own cell alone, and only those near a wall look through it. */
#include "toonbake/weld.h"

#include "base/kernel.h"

#include <stdlib.h>
#include <string.h>

#define RADII_PER_CELL 16
#define SMALLEST_SHARE 1e-9 /* keeps cell numbers within 32 bits */
#define LOOK_AHEAD 16       /* positions between fetching a bucket and using it */

/* A position this close to a listed one, in radii, is not listed. That bounds a cell's list. */
#define CROWDED 0.25

typedef struct grid {
    const tb_vec3 *positions;
    uint32_t *leaders;
    uint32_t *buckets; /* the last position listed, plus 1 */
    uint32_t *before;  /* by position: the one listed before it, plus 1 */
    int shift;
    double origin[3];
    double cells_per_unit;
    double radius;
} grid;

static double measure(const tb_vec3 *positions, uint32_t count, tb_vec3 *low) {
    *low = count > 0 ? positions[0] : (tb_vec3){0, 0, 0};
    tb_vec3 high = *low;
    for (uint32_t i = 0; i < count; i++) {
        *low = tb_min3(*low, positions[i]);
        high = tb_max3(high, positions[i]);
    }
    return hypot(hypot((double)high.x - low->x, (double)high.y - low->y), (double)high.z - low->z);
}

typedef struct cell {
    uint32_t x, y, z;
} cell;

/* The cell of a position that is moved by `reach` radii along each axis. */
TB_INLINE cell cell_of(const grid *self, tb_vec3 p, double reach) {
    double shift = 0.5 + reach / RADII_PER_CELL;
    return (cell){(uint32_t)((p.x - self->origin[0]) * self->cells_per_unit + shift),
                  (uint32_t)((p.y - self->origin[1]) * self->cells_per_unit + shift),
                  (uint32_t)((p.z - self->origin[2]) * self->cells_per_unit + shift)};
}

TB_INLINE uint32_t *bucket_of(const grid *self, cell at) {
    uint64_t hash =
        at.x * 0x9E3779B97F4A7C15U + at.y * 0xC2B2AE3D27D4EB4FU + at.z * 0xD6E8FEB86659FD93U;
    return &self->buckets[hash >> self->shift];
}

static uint32_t find_leader(uint32_t *leaders, uint32_t i) {
    while (leaders[i] != i) {
        leaders[i] = leaders[leaders[i]];
        i = leaders[i];
    }
    return i;
}

/* Joins `i` with what is near it in one list. True if it need not be listed itself. */
TB_INLINE bool join_listed(const grid *self, uint32_t i, uint32_t listed) {
    tb_vec3 p = self->positions[i];
    for (; listed; listed = self->before[listed - 1]) {
        tb_vec3 q = self->positions[listed - 1];
        double x = (double)p.x - q.x;
        double y = (double)p.y - q.y;
        double z = (double)p.z - q.z;
        double squared = x * x + y * y + z * z;
        if (squared <= self->radius * self->radius) {
            uint32_t a = find_leader(self->leaders, i);
            uint32_t b = find_leader(self->leaders, listed - 1);
            self->leaders[a < b ? b : a] = a < b ? a : b;
            if (squared <= CROWDED * CROWDED * self->radius * self->radius) {
                return true;
            }
        }
    }
    return false;
}

TB_INLINE void add_position(const grid *self, uint32_t i) {
    cell low = cell_of(self, self->positions[i], -1);
    cell high = cell_of(self, self->positions[i], 1);
    self->leaders[i] = i;
    for (cell at = low; at.z <= high.z; at.z++) {
        for (at.y = low.y; at.y <= high.y; at.y++) {
            for (at.x = low.x; at.x <= high.x; at.x++) {
                if (join_listed(self, i, *bucket_of(self, at))) {
                    return;
                }
            }
        }
    }
    uint32_t *bucket = bucket_of(self, cell_of(self, self->positions[i], 0));
    self->before[i] = *bucket;
    *bucket = i + 1;
}

TB_KERNEL static void add_positions(const grid *self, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count) {
            __builtin_prefetch(bucket_of(self, cell_of(self, self->positions[i + LOOK_AHEAD], 0)));
        }
        add_position(self, i);
    }
    for (uint32_t i = 0; i < count; i++) {
        self->leaders[i] = self->leaders[self->leaders[i]];
    }
}

tb_status tb_weld(const tb_vec3 *positions, uint32_t count, float share, tb_arena *arena,
                  tb_welding *welding, tb_log *log) {
    tb_vec3 low;
    *welding = (tb_welding){TB_NEW(arena, uint32_t, count), measure(positions, count, &low)};
    int bits = 64 - __builtin_clzll(2 * (uint64_t)count + 1);
    double radius = fmax(share, SMALLEST_SHARE) * welding->diagonal;
    grid self = {.positions = positions,
                 .leaders = welding->leaders,
                 .buckets = tb_alloc_zeroed((size_t)1 << bits, sizeof(uint32_t)),
                 .before = tb_alloc(count, sizeof(uint32_t)),
                 .shift = 64 - bits,
                 .origin = {low.x, low.y, low.z},
                 .cells_per_unit = radius > 0 ? 1 / (RADII_PER_CELL * radius) : 0,
                 .radius = radius};
    bool allocated = self.leaders && self.buckets && self.before;
    if (allocated) {
        add_positions(&self, count);
    }
    free(self.buckets);
    free(self.before);
    return allocated ? TB_OK : tb_out_of_memory(log);
}
