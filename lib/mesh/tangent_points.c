/* Finds the corners that have exactly one position, normal and UV. */
#include "base/bytes.h"
#include "base/hash.h"
#include "base/kernel.h"
#include "mesh/tangent_work.h"

#include <stdlib.h>

#define KEY_SIZE 8
#define BATCH 256      /* corners between checks for room */
#define FILTER_BITS 12 /* at least, for each vertex, so that few are taken for twins by chance */

typedef struct entry {
    uint32_t hash;
    uint32_t point; /* plus 1; 0 in an empty entry */
} entry;

typedef struct point_table {
    tb_tangent_work *work;
    entry *entries;
    size_t mask;
    size_t used;
    bool *twinned;  /* by vertex: another may have the same point */
    uint32_t scope; /* the first corner that a point may be shared with */
    bool by_vertex; /* a vertex has one normal and one UV */
} point_table;

typedef struct key {
    uint32_t words[KEY_SIZE];
} key;

TB_INLINE key make_key(tb_vec3 position, tb_vec3 normal, const float *uv) {
    /* Adding zero turns -0 into 0. */
    return (key){{tb_float_bits(position.x + 0), tb_float_bits(position.y + 0),
                  tb_float_bits(position.z + 0), tb_float_bits(normal.x + 0),
                  tb_float_bits(normal.y + 0), tb_float_bits(normal.z + 0),
                  tb_float_bits(uv[0] + 0), tb_float_bits(uv[1] + 0)}};
}

TB_INLINE key key_of(const tb_tangent_work *work, uint32_t corner) {
    return make_key(tb_corner_position(work->mesh, corner),
                    tb_attribute_vec3(work->normals, corner), tb_attribute_at(work->uvs, corner));
}

TB_INLINE bool same_point(const tb_tangent_work *work, uint32_t a, uint32_t b) {
    key first = key_of(work, a);
    key second = key_of(work, b);
    uint32_t difference = 0;
    for (int i = 0; i < KEY_SIZE; i++) {
        difference |= first.words[i] ^ second.words[i];
    }
    return difference == 0;
}

/* A quicker test for two corners of one vertex, which may miss. */
TB_INLINE bool same_bytes(const tb_tangent_work *work, uint32_t a, uint32_t b) {
    const void *normals[] = {tb_attribute_at(work->normals, a), tb_attribute_at(work->normals, b)};
    const void *uvs[] = {tb_attribute_at(work->uvs, a), tb_attribute_at(work->uvs, b)};
    return memcmp(normals[0], normals[1], sizeof(tb_vec3)) == 0 &&
           memcmp(uvs[0], uvs[1], sizeof(tb_vec2)) == 0;
}

TB_INLINE uint32_t hash_key(key value, uint64_t hash) {
    for (int i = 0; i < KEY_SIZE; i += 2) {
        hash = tb_hash_add(hash, value.words[i] | (uint64_t)value.words[i + 1] << 32);
    }
    return (uint32_t)(tb_hash_add(hash, 0) >> 32);
}

/* As much of the key as a vertex alone tells. */
TB_INLINE key vertex_key(const point_table *self, size_t vertex) {
    const tb_tangent_work *work = self->work;
    if (!self->by_vertex) {
        return make_key(work->mesh->positions[vertex], (tb_vec3){0, 0, 0}, (float[]){0, 0});
    }
    const float *normal = work->normals->values + vertex * work->normals->width;
    return make_key(work->mesh->positions[vertex], (tb_vec3){normal[0], normal[1], normal[2]},
                    work->uvs->values + vertex * work->uvs->width);
}

/* Most vertices have no twin, which two small bit sets show far faster than the table would. */
static bool find_twins(const point_table *self) {
    const tb_tangent_work *work = self->work;
    uint32_t count = work->mesh->vertex_count;
    uint32_t mask = (uint32_t)(UINT64_MAX >> __builtin_clzll((uint64_t)count * FILTER_BITS + 8));
    uint8_t(*seen)[2] = tb_alloc_table(mask / 8 + 1, sizeof *seen); /* once, and again */
    uint32_t *hashes = tb_alloc(count, sizeof *hashes);
    for (uint32_t i = 0; seen && hashes && i < count; i++) {
        hashes[i] = hash_key(vertex_key(self, i), 0) & mask;
    }
    for (uint32_t i = 0; seen && hashes && i < count; i++) {
        uint8_t *bytes = seen[hashes[i] / 8];
        uint8_t bit = (uint8_t)(1U << hashes[i] % 8);
        bytes[1] |= bytes[0] & bit;
        bytes[0] |= bit;
    }
    for (uint32_t i = 0; seen && hashes && i < count; i++) {
        self->twinned[i] = seen[hashes[i] / 8][1] >> hashes[i] % 8 & 1;
    }
    bool done = seen && hashes;
    free(seen);
    free(hashes);
    return done;
}

/* Keeps the table under two thirds full with `more` points added. */
static bool make_room(point_table *self, size_t more) {
    size_t needed = (self->used + more) * 3 / 2 + 1;
    if (needed <= self->mask) {
        return true;
    }
    size_t mask = (size_t)(UINT64_MAX >> __builtin_clzll(needed));
    entry *entries = tb_alloc_table(mask + 1, sizeof *entries);
    for (size_t i = 0; entries && self->entries && i <= self->mask; i++) {
        size_t at = self->entries[i].hash & mask;
        while (self->entries[i].point && entries[at].point) {
            at = (at + 1) & mask;
        }
        if (self->entries[i].point) {
            entries[at] = self->entries[i];
        }
    }
    free(self->entries);
    self->entries = entries;
    self->mask = mask;
    return entries != NULL;
}

static uint32_t look_up(point_table *self, uint32_t corner, uint32_t hash) {
    tb_tangent_work *work = self->work;
    uint32_t *firsts = tb_group_firsts(work);
    uint32_t vertex = work->mesh->corner_vertices[corner];
    if (firsts[vertex] != TB_NO_CORNER && firsts[vertex] >= self->scope &&
        same_point(work, firsts[vertex], corner)) {
        return vertex;
    }
    size_t at = hash & self->mask;
    for (; self->entries[at].point; at = (at + 1) & self->mask) {
        uint32_t point = self->entries[at].point - 1;
        if (self->entries[at].hash == hash && firsts[point] >= self->scope &&
            same_point(work, firsts[point], corner)) {
            return point;
        }
    }
    uint32_t point = vertex;
    if (firsts[point] == TB_NO_CORNER) {
        firsts[point] = corner;
    } else {
        point = tb_add_group(work, corner);
    }
    self->entries[at] = (entry){hash, point + 1};
    self->used++;
    return point;
}

/* The table is far larger than the cache, so the corners' entries are fetched together. */
static void look_up_all(point_table *self, const uint32_t *corners, uint32_t count) {
    uint32_t hashes[BATCH];
    for (uint32_t i = 0; i < count; i++) {
        hashes[i] = hash_key(key_of(self->work, corners[i]), self->scope);
        __builtin_prefetch(&self->entries[hashes[i] & self->mask]);
    }
    for (uint32_t i = 0; i < count; i++) {
        self->work->groups[corners[i]] = look_up(self, corners[i], hashes[i]);
    }
}

/* Most corners are the first at a vertex with no twin, or just like the first at theirs. */
TB_INLINE void add_batch(point_table *self, uint32_t first, uint32_t count, bool by_vertex) {
    tb_tangent_work *work = self->work;
    const uint32_t *vertices = work->mesh->corner_vertices;
    const bool *twinned = self->twinned;
    uint32_t *firsts = tb_group_firsts(work);
    uint32_t *groups = work->groups;
    uint32_t scope = self->scope;
    uint32_t open[BATCH];
    uint32_t open_count = 0;
    for (uint32_t corner = first; corner < first + count; corner++) {
        uint32_t point = vertices[corner];
        uint32_t known = firsts[point];
        uint32_t earlier = known < corner ? known : corner;
        bool doubtful = (twinned[point] & (earlier == corner)) | (earlier < scope) |
                        !(by_vertex || same_bytes(work, earlier, corner));
        firsts[point] = doubtful ? known : earlier;
        groups[corner] = point;
        open[open_count] = corner;
        open_count += doubtful;
    }
    look_up_all(self, open, open_count);
}

static bool add_corners(point_table *self, uint32_t first, uint32_t end) {
    self->scope = first;
    for (uint32_t done = 0; first < end; first += BATCH, done += BATCH) {
        if (!tb_loop_goes_on(done) || !make_room(self, BATCH) ||
            !tb_buffer_reserve(&self->work->firsts, BATCH * sizeof(uint32_t))) {
            return false;
        }
        uint32_t count = end - first < BATCH ? end - first : BATCH;
        if (self->by_vertex) {
            add_batch(self, first, count, true);
        } else {
            add_batch(self, first, count, false);
        }
    }
    return true;
}

bool tb_find_points(tb_tangent_work *work) {
    const tb_mesh *mesh = work->mesh;
    point_table self = {.work = work,
                        .twinned = tb_alloc(mesh->vertex_count, sizeof(bool)),
                        .by_vertex = work->normals->indices == mesh->corner_vertices &&
                                     work->uvs->indices == mesh->corner_vertices};
    size_t size = mesh->vertex_count * sizeof(uint32_t);
    void *firsts = tb_buffer_extend(&work->firsts, size);
    bool done = firsts && self.twinned && find_twins(&self);
    /* Corners with values of their own make many points, and growing the table is slow. */
    done = done && (self.by_vertex || make_room(&self, mesh->vertex_count));
    if (done) {
        memset(firsts, 0xFF, size);
    }
    for (uint32_t i = 0; done && work->runs_apart && i < mesh->run_count; i++) {
        const tb_mesh_run *run = &mesh->runs[i];
        done = add_corners(&self, tb_run_start(mesh, run), tb_run_end(mesh, run));
    }
    done = done && (work->runs_apart || add_corners(&self, 0, mesh->corner_count));
    free(self.entries);
    free(self.twinned);
    return done;
}
