/* Welding on a hashed grid. Cells are much wider than the radius, so that most positions look in
 * their own cell alone, and only those near a wall look through it. */
#include "mesh/weld.h"

#include "base/hash.h"
#include "base/kernel.h"
#include "mesh/long_loops.h"

#include <stdlib.h>
#include <string.h>

#define RADII_PER_CELL 16
#define SMALLEST_SHARE 1e-9 /* keeps cell numbers within 32 bits */
#define BATCH 64            /* positions whose buckets are fetched before any is used */

/* A position this close to a listed one, in radii, is not listed. That bounds a cell's list. */
#define CROWDED 0.25

/* No surface is wider than so many of its usual edges: a square of the most triangles has 7,000.
 * A mesh that seems to be has a stray face. */
#define MOST_EDGES_ACROSS 1e4
#define EDGE_SAMPLES 64

typedef struct grid {
    const tb_vec3 *positions;
    uint32_t *leaders;
    uint32_t *buckets; /* the last position listed, plus 1 */
    uint32_t *before;  /* by position: the one listed before it, plus 1 */
    uint8_t *filter;   /* 8 bits for each bucket, set for its cells: it stays in the cache */
    int shift;
    double origin[3];
    double cells_per_unit;
    double radius;
} grid;

typedef struct box {
    tb_vec3 low;
    tb_vec3 high;
} box;

/* Around the positions that are `counted`, or with NULL around all. */
TB_INLINE box box_around(const tb_vec3 *positions, uint32_t count, const bool *counted) {
    box bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < count; i++) {
        if (!counted || counted[i]) {
            bounds = (box){tb_min3(bounds.low, positions[i]), tb_max3(bounds.high, positions[i])};
        }
    }
    return bounds.low.x <= bounds.high.x ? bounds : (box){0};
}

static double distance(tb_vec3 a, tb_vec3 b) {
    return hypot(hypot((double)a.x - b.x, (double)a.y - b.y), (double)a.z - b.z);
}

typedef struct cell {
    uint32_t x, y, z;
} cell;

/* A bit of the filter. An eighth of it is the bucket. */
TB_INLINE size_t hash_of(const grid *self, cell at) {
    uint64_t hash = at.x * TB_HASH_FACTOR + at.y * 0xC2B2AE3D27D4EB4FU + at.z * 0xD6E8FEB86659FD93U;
    return hash >> self->shift;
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

TB_INLINE bool join_cell(const grid *self, uint32_t i, size_t hash) {
    return (self->filter[hash / 8] >> hash % 8 & 1) &&
           join_listed(self, i, self->buckets[hash / 8]);
}

typedef struct place {
    cell home;
    cell beyond; /* differs on each axis where a wall is within the radius */
    size_t hash;
} place;

TB_INLINE void add_position(const grid *self, uint32_t i, const place *at) {
    cell home = at->home;
    cell beyond = at->beyond;
    self->leaders[i] = i;
    if (join_cell(self, i, at->hash)) {
        return;
    }
    unsigned walls = (beyond.x != home.x) | (beyond.y != home.y) << 1 | (beyond.z != home.z) << 2;
    for (unsigned axes = walls; axes; axes = (axes - 1) & walls) {
        cell other = {axes & 1 ? beyond.x : home.x, axes & 2 ? beyond.y : home.y,
                      axes & 4 ? beyond.z : home.z};
        if (join_cell(self, i, hash_of(self, other))) {
            return;
        }
    }
    self->before[i] = self->buckets[at->hash / 8];
    self->buckets[at->hash / 8] = i + 1;
    self->filter[at->hash / 8] |= (uint8_t)(1U << at->hash % 8);
}

/* Along one axis, each position's cell, and the one beyond a wall that is within the radius. */
TB_INLINE void find_cells(const grid *self, const float *coordinates, double origin, uint32_t count,
                          uint32_t *restrict home, uint32_t *restrict beyond) {
    const double reach = 1.0 / RADII_PER_CELL;
    double scale = self->cells_per_unit;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        double at = (coordinates[3 * i] - origin) * scale;
        int32_t middle = (int32_t)(at + 0.5);
        home[i] = (uint32_t)middle;
        beyond[i] =
            (uint32_t)((int32_t)(at + (0.5 - reach)) + (int32_t)(at + (0.5 + reach)) - middle);
    }
}

TB_KERNEL static void add_positions(const grid *self, uint32_t count) {
    for (uint32_t first = 0; first < count && tb_loop_goes_on(first); first += BATCH) {
        uint32_t batch = count - first < BATCH ? count - first : BATCH;
        uint32_t home[3][BATCH];
        uint32_t beyond[3][BATCH];
        for (int axis = 0; axis < 3; axis++) {
            find_cells(self, (const float *)&self->positions[first] + axis, self->origin[axis],
                       batch, home[axis], beyond[axis]);
        }
        place places[BATCH];
        for (uint32_t i = 0; i < batch; i++) {
            cell own = {home[0][i], home[1][i], home[2][i]};
            places[i] =
                (place){own, {beyond[0][i], beyond[1][i], beyond[2][i]}, hash_of(self, own)};
            __builtin_prefetch(&self->buckets[places[i].hash / 8]);
            __builtin_prefetch(&self->filter[places[i].hash / 8]);
        }
        for (uint32_t i = 0; i < batch; i++) {
            add_position(self, first + i, &places[i]);
        }
    }
}

/* The caller has set the welding's diagonal. All positions lie in `bounds`. */
static tb_status weld_within(const tb_vec3 *positions, uint32_t count, box bounds, float share,
                             tb_arena *arena, tb_welding *welding, tb_log *log) {
    tb_vec3 low = bounds.low;
    welding->leaders = TB_NEW_UNSET(arena, uint32_t, count);
    int bits = 64 - __builtin_clzll((uint64_t)count + count / 2 + 1);
    double radius = fmax(share * welding->diagonal, SMALLEST_SHARE * distance(low, bounds.high));
    grid self = {.positions = positions,
                 .leaders = welding->leaders,
                 .buckets = tb_alloc_table((size_t)1 << bits, sizeof(uint32_t)),
                 .before = tb_alloc(count, sizeof(uint32_t)),
                 .filter = tb_alloc_table((size_t)1 << bits, 1),
                 .shift = 64 - bits - 3,
                 .origin = {low.x, low.y, low.z},
                 .cells_per_unit = radius > 0 ? 1 / (RADII_PER_CELL * radius) : 0,
                 .radius = radius};
    bool allocated = self.leaders && self.buckets && self.before && self.filter;
    if (allocated) {
        add_positions(&self, count);
    }
    free(self.buckets);
    free(self.before);
    free(self.filter);
    TB_TRY(tb_step_status(allocated, log));
    for (uint32_t i = 0; i < count; i++) {
        self.leaders[i] = self.leaders[self.leaders[i]];
    }
    return TB_OK;
}

tb_status tb_weld(const tb_vec3 *positions, uint32_t count, float share, tb_arena *arena,
                  tb_welding *welding, tb_log *log) {
    box bounds = box_around(positions, count, NULL);
    welding->diagonal = distance(bounds.low, bounds.high);
    return weld_within(positions, count, bounds, share, arena, welding, log);
}

static int compare_lengths(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The upper quartile of a sample, so that neither slivers nor strays decide it. */
static double usual_edge(const tb_mesh *mesh) {
    double lengths[EDGE_SAMPLES] = {0};
    for (uint64_t i = 0; mesh->face_count > 0 && i < EDGE_SAMPLES; i++) {
        uint32_t corner = tb_face_start(mesh, (uint32_t)(i * mesh->face_count / EDGE_SAMPLES));
        lengths[i] =
            distance(tb_corner_position(mesh, corner), tb_corner_position(mesh, corner + 1));
    }
    qsort(lengths, EDGE_SAMPLES, sizeof *lengths, compare_lengths);
    return lengths[3 * EDGE_SAMPLES / 4];
}

static tb_status weld_surface(const tb_mesh *mesh, float share, tb_arena *scratch, tb_arena *arena,
                              tb_welding *welding, tb_log *log) {
    uint32_t count = mesh->vertex_count;
    bool *used = TB_NEW(scratch, bool, count);
    if (!used) {
        return tb_out_of_memory(log);
    }
    const uint32_t *vertices = mesh->corner_vertices;
    for (uint32_t corner = 0, end = mesh->corner_count; corner < end; corner++) {
        used[vertices[corner]] = true;
    }
    box bounds = box_around(mesh->positions, count, used);
    tb_vec3 *positions = mesh->positions;
    if (count > 0 && memchr(used, false, count)) {
        positions = TB_NEW_UNSET(scratch, tb_vec3, count);
        if (!positions) {
            return tb_out_of_memory(log);
        }
        for (uint32_t i = 0; i < count; i++) {
            positions[i] = tb_min3(tb_max3(mesh->positions[i], bounds.low), bounds.high);
        }
    }
    double whole = distance(bounds.low, bounds.high);
    double least = whole * SMALLEST_SHARE / TB_WELD_SHARE;
    welding->diagonal = fmin(whole, fmax(MOST_EDGES_ACROSS * usual_edge(mesh), least));
    return weld_within(positions, count, bounds, share, arena, welding, log);
}

tb_status tb_weld_mesh(const tb_mesh *mesh, float share, tb_arena *arena, tb_welding *welding,
                       tb_log *log) {
    tb_arena scratch = {0};
    tb_status status = weld_surface(mesh, share, &scratch, arena, welding, log);
    tb_arena_free(&scratch);
    return status;
}
