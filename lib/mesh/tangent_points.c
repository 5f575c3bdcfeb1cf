/* Finds the corners that have exactly one position, normal and UV. */
#include "base/bytes.h"
#include "base/kernel.h"
#include "mesh/tangent_work.h"

#include <stdlib.h>

#define KEY_SIZE 8
#define BATCH 256 /* corners whose buckets are fetched before any is used */

typedef struct entry {
    uint32_t hash;
    uint32_t point; /* plus 1; 0 in an empty entry */
} entry;

typedef struct point_table {
    tb_tangent_work *work;
    entry *entries;
    size_t mask;
    size_t used;
    uint32_t *latest; /* by vertex: the last corner that was looked up for it, plus 1 */
    uint32_t scope;   /* the first corner that a point may be shared with */
    bool by_vertex;   /* a vertex has one normal and one UV */
} point_table;

typedef struct key {
    uint32_t words[KEY_SIZE];
} key;

TB_INLINE key key_of(const tb_tangent_work *work, uint32_t corner) {
    tb_vec3 position = tb_corner_position(work->mesh, corner);
    tb_vec3 normal = tb_attribute_vec3(work->normals, corner);
    const float *uv = tb_attribute_at(work->uvs, corner);
    /* Adding zero turns -0 into 0. */
    return (key){{tb_float_bits(position.x + 0), tb_float_bits(position.y + 0),
                  tb_float_bits(position.z + 0), tb_float_bits(normal.x + 0),
                  tb_float_bits(normal.y + 0), tb_float_bits(normal.z + 0),
                  tb_float_bits(uv[0] + 0), tb_float_bits(uv[1] + 0)}};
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

TB_INLINE uint32_t hash_of(const point_table *self, uint32_t corner) {
    key value = key_of(self->work, corner);
    uint64_t hash = self->scope;
    for (int i = 0; i < KEY_SIZE; i += 2) {
        hash = (hash ^ hash >> 29 ^ value.words[i] ^ (uint64_t)value.words[i + 1] << 32) *
               0x9E3779B97F4A7C15U;
    }
    return (uint32_t)((hash ^ hash >> 32) * 0x9E3779B97F4A7C15U >> 32);
}

/* Keeps the table under two thirds full with `more` points added. */
static bool make_room(point_table *self, size_t more) {
    size_t needed = (self->used + more) * 3 / 2 + 1;
    if (needed <= self->mask) {
        return true;
    }
    size_t mask = SIZE_MAX >> __builtin_clzll(needed);
    entry *entries = tb_alloc_zeroed(mask + 1, sizeof *entries);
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

TB_INLINE uint32_t look_up(point_table *self, uint32_t corner, uint32_t hash) {
    tb_tangent_work *work = self->work;
    uint32_t *firsts = tb_group_firsts(work);
    size_t at = hash & self->mask;
    for (; self->entries[at].point; at = (at + 1) & self->mask) {
        uint32_t point = self->entries[at].point - 1;
        if (self->entries[at].hash == hash && firsts[point] >= self->scope &&
            same_point(work, firsts[point], corner)) {
            return point;
        }
    }
    uint32_t point = work->mesh->corner_vertices[corner];
    if (firsts[point] == TB_NO_CORNER) {
        firsts[point] = corner;
    } else {
        point = tb_add_group(work, corner);
    }
    self->entries[at] = (entry){hash, point + 1};
    self->used++;
    return point;
}

/* Most corners repeat the last one of their vertex, and need no look-up. */
static void add_batch(point_table *self, uint32_t first, uint32_t count) {
    tb_tangent_work *work = self->work;
    const uint32_t *vertices = work->mesh->corner_vertices;
    uint32_t sources[BATCH];
    uint32_t novel[BATCH];
    uint32_t hashes[BATCH];
    uint32_t novel_count = 0;
    for (uint32_t corner = first; corner < first + count; corner++) {
        uint32_t *latest = &self->latest[vertices[corner]];
        bool repeats =
            *latest > self->scope && (self->by_vertex || same_bytes(work, *latest - 1, corner));
        *latest = repeats ? *latest : corner + 1;
        sources[corner - first] = *latest - 1;
        novel[novel_count] = corner;
        novel_count += !repeats;
    }
    for (uint32_t i = 0; i < novel_count; i++) {
        hashes[i] = hash_of(self, novel[i]);
        __builtin_prefetch(&self->entries[hashes[i] & self->mask]);
    }
    for (uint32_t i = 0; i < novel_count; i++) {
        work->groups[novel[i]] = look_up(self, novel[i], hashes[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        work->groups[first + i] = work->groups[sources[i]];
    }
}

static bool add_corners(point_table *self, uint32_t first, uint32_t end) {
    self->scope = first;
    for (; first < end; first += BATCH) {
        if (!make_room(self, BATCH) ||
            !tb_buffer_reserve(&self->work->firsts, BATCH * sizeof(uint32_t))) {
            return false;
        }
        add_batch(self, first, end - first < BATCH ? end - first : BATCH);
    }
    return true;
}

bool tb_find_points(tb_tangent_work *work) {
    const tb_mesh *mesh = work->mesh;
    point_table self = {.work = work,
                        .latest = tb_alloc_zeroed(mesh->vertex_count, sizeof(uint32_t)),
                        .by_vertex = work->normals->indices == mesh->corner_vertices &&
                                     work->uvs->indices == mesh->corner_vertices};
    size_t size = mesh->vertex_count * sizeof(uint32_t);
    void *firsts = tb_buffer_extend(&work->firsts, size);
    bool done = firsts && self.latest && make_room(&self, mesh->vertex_count);
    if (done) {
        memset(firsts, 0xFF, size);
    }
    for (uint32_t i = 0; done && work->runs_apart && i < mesh->run_count; i++) {
        const tb_run *run = &mesh->runs[i];
        done = add_corners(&self, tb_face_start(mesh, run->first_face),
                           tb_face_start(mesh, run->first_face + run->face_count));
    }
    done = done && (work->runs_apart || add_corners(&self, 0, mesh->corner_count));
    free(self.entries);
    free(self.latest);
    return done;
}
