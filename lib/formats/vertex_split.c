#include "formats/vertex_split.h"

#include "base/bytes.h"
#include "base/hash.h"
#include "base/kernel.h"
#include "base/parallel.h"

#include <stdlib.h>

#define UNPLACED UINT32_MAX
#define BLOCK 256

/* The attributes that can differ between the corners of one vertex. */
typedef struct comparison {
    const tb_attribute *attributes[TB_SLOT_COUNT];
    int count;
} comparison;

/* Adding zero makes the two zeros one, and bits let NaN equal itself. */
TB_INLINE uint32_t value_bits(float value) {
    return tb_float_bits(value + 0.0F);
}

TB_INLINE bool corners_agree(const comparison *by, uint32_t a, uint32_t b) {
    for (int i = 0; i < by->count; i++) {
        const float *first = tb_attribute_at(by->attributes[i], a);
        const float *second = tb_attribute_at(by->attributes[i], b);
        for (int k = 0; first != second && k < by->attributes[i]->width; k++) {
            if (value_bits(first[k]) != value_bits(second[k])) {
                return false;
            }
        }
    }
    return true;
}

static size_t hash_corner(const comparison *by, uint32_t vertex, uint32_t corner) {
    uint64_t hash = tb_hash_add(0, vertex);
    for (int i = 0; i < by->count; i++) {
        const float *value = tb_attribute_at(by->attributes[i], corner);
        for (int k = 0; k < by->attributes[i]->width; k++) {
            hash = tb_hash_add(hash, value_bits(value[k]));
        }
    }
    return (size_t)(hash >> 32);
}

/* Corners from `start` to `end`. Nearly all have the very indices of their vertex's first, which a
 * pass for each attribute shows sooner than comparing values would. */
static size_t place_block(const tb_split *split, const comparison *by, uint32_t start,
                          uint32_t end) {
    const uint32_t *vertices = split->mesh->corner_vertices + start;
    uint32_t *restrict placed = split->indices + start;
    uint32_t first_vertex = split->first_vertex;
    size_t count = end - start;
    uint32_t firsts[BLOCK];
    uint32_t differences[BLOCK] = {0};
    for (size_t i = 0; i < count; i++) {
        placed[i] = vertices[i] - first_vertex;
        firsts[i] = split->corners[placed[i]];
    }
    for (int k = 0; k < by->count; k++) {
        const uint32_t *indices = by->attributes[k]->indices;
        for (size_t i = 0; i < count; i++) {
            differences[i] |= indices ? indices[start + i] ^ indices[firsts[i]] : 1;
        }
    }
    size_t others = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (differences[i] && !corners_agree(by, firsts[i], start + i)) {
            placed[i] = UNPLACED;
            others++;
        }
    }
    return others;
}

typedef struct placing {
    const tb_split *split;
    const comparison *by;
    uint32_t start; /* the run's first corner */
    atomic_size_t others;
} placing;

static tb_status place_range(void *context, tb_range range, tb_log *log) {
    (void)log;
    placing *self = context;
    uint32_t end = self->start + range.end;
    size_t others = 0;
    for (uint32_t c = self->start + range.first; c < end; c += BLOCK) {
        others += place_block(self->split, self->by, c, end - c < BLOCK ? end : c + BLOCK);
    }
    self->others += others;
    return TB_OK;
}

/* Each vertex keeps its first corner, and those that agree with it. Counts those that do not. */
static tb_status place_agreeing(const tb_split *split, const comparison *by, size_t *others,
                                tb_log *log) {
    const uint32_t *vertices = split->mesh->corner_vertices;
    uint32_t *corners = split->corners;
    uint32_t first = split->first_vertex;
    memset(corners, 0xFF, split->vertex_count * sizeof *corners);
    for (size_t run = split->run_count; run-- > 0;) {
        for (uint32_t start = tb_run_start(split->mesh, &split->runs[run]),
                      c = tb_run_end(split->mesh, &split->runs[run]);
             c-- > start;) {
            corners[vertices[c] - first] = c;
        }
    }
    placing work = {split, by};
    for (size_t run = 0; run < split->run_count; run++) {
        work.start = tb_run_start(split->mesh, &split->runs[run]);
        uint32_t count = tb_run_end(split->mesh, &split->runs[run]) - work.start;
        TB_TRY(tb_parallel_tasks(count, TB_PARALLEL_WORK, place_range, &work, log));
    }
    *others = work.others;
    return TB_OK;
}

/* `table` is a hash set of copies, where 0 is free. */
static uint32_t find_copy(tb_split *split, const comparison *by, uint32_t corner, uint32_t *table,
                          size_t mask) {
    const uint32_t *vertices = split->mesh->corner_vertices;
    size_t at = hash_corner(by, vertices[corner], corner) & mask;
    for (; table[at]; at = (at + 1) & mask) {
        uint32_t other = split->corners[table[at]];
        if (vertices[other] == vertices[corner] && corners_agree(by, other, corner)) {
            return table[at];
        }
    }
    table[at] = split->vertex_count + split->copy_count++;
    split->corners[table[at]] = corner;
    return table[at];
}

static bool place_others(tb_split *split, const comparison *by, size_t count) {
    size_t size = 2;
    while (size < count + count / 2) {
        size *= 2;
    }
    uint32_t *corners = realloc(split->corners, (split->vertex_count + count) * sizeof *corners);
    if (!corners) {
        return false;
    }
    split->corners = corners;
    uint32_t *table = tb_alloc_zeroed(size, sizeof *table);
    if (!table) {
        return false;
    }
    for (size_t run = 0; run < split->run_count; run++) {
        for (uint32_t c = tb_run_start(split->mesh, &split->runs[run]),
                      end = tb_run_end(split->mesh, &split->runs[run]);
             c < end; c++) {
            if (split->indices[c] == UNPLACED) {
                split->indices[c] = find_copy(split, by, c, table, size - 1);
            }
        }
    }
    free(table);
    return true;
}

tb_status tb_split_vertices(tb_split *split, tb_arena *arena, tb_log *log) {
    comparison by = {0};
    for (int slot = 0; slot < TB_SLOT_COUNT; slot++) {
        const tb_attribute *attribute = split->attributes[slot];
        if (attribute && attribute->indices != split->mesh->corner_vertices) {
            by.attributes[by.count++] = attribute;
        }
    }
    split->copy_count = 0;
    split->corners = tb_alloc(split->vertex_count, sizeof *split->corners);
    if (!split->corners) {
        return tb_out_of_memory(log);
    }
    size_t others = 0;
    tb_status status = place_agreeing(split, &by, &others, log);
    bool placed = others == 0 || place_others(split, &by, others);
    split->corners = tb_arena_adopt(arena, split->corners);
    return placed && split->corners ? status : tb_out_of_memory(log);
}

uint32_t *tb_split_chains(const tb_split *split, tb_arena *arena) {
    uint32_t total = split->vertex_count + split->copy_count;
    uint32_t *next = TB_NEW(arena, uint32_t, total);
    for (uint32_t copy = total; next && copy-- > split->vertex_count;) {
        uint32_t source = tb_split_source(split, copy);
        next[copy] = next[source];
        next[source] = copy;
    }
    return next;
}
