#include "formats/fbx/value_table.h"

#include "base/bytes.h"
#include "base/hash.h"
#include "mesh/long_loops.h"

#include <stdlib.h>

#define LONGEST_SEARCH 64   /* then a value is stored again, so that any input takes linear time */
#define BATCH 512           /* corners whose buckets are fetched together */
#define UNSOUGHT UINT32_MAX /* for a value that the batch has met, but not yet looked up */

/* Values have numbers from 1 here, so that zeroed memory means none. */
typedef struct finder {
    const tb_mesh *mesh;
    const tb_attribute *attribute;
    bool by_vertex;
    uint32_t *buckets; /* a number, and above it some bits of its hash, which spare comparisons */
    uint32_t number_mask;
    int bucket_bits;
    uint32_t *known;         /* by the attribute's own index, which spares most searches */
    uint32_t *first_corners; /* by number */
    uint32_t count;
    const uint32_t *file_corners; /* or NULL */
    uint32_t *indices;            /* the result */
} finder;

static uint32_t vertex_key(const finder *f, uint32_t corner) {
    return f->by_vertex ? f->mesh->corner_vertices[corner] : 0;
}

static uint64_t hash_of(const finder *f, uint32_t corner) {
    const float *value = tb_attribute_at(f->attribute, corner);
    uint64_t hash = tb_hash_add(0, vertex_key(f, corner));
    for (int k = 0; k < f->attribute->width; k++) {
        hash = tb_hash_add(hash, tb_float_bits(value[k]));
    }
    return hash;
}

static uint32_t *first_bucket(const finder *f, uint64_t hash) {
    return &f->buckets[hash >> (64 - f->bucket_bits)];
}

static bool are_same(const finder *f, uint32_t corner, uint32_t other) {
    const float *value = tb_attribute_at(f->attribute, corner);
    const float *stored = tb_attribute_at(f->attribute, other);
    uint32_t difference = vertex_key(f, other) ^ vertex_key(f, corner);
    for (int k = 0; k < f->attribute->width; k++) {
        difference |= tb_float_bits(stored[k]) ^ tb_float_bits(value[k]);
    }
    return difference == 0;
}

static uint32_t search(finder *f, uint32_t corner, uint64_t hash) {
    uint32_t *bucket = first_bucket(f, hash);
    uint32_t mark = (uint32_t)hash & ~f->number_mask;
    for (int tried = 0; *bucket != 0 && tried < LONGEST_SEARCH; tried++, bucket++) {
        uint32_t number = *bucket & f->number_mask;
        if ((*bucket ^ number) == mark && are_same(f, corner, f->first_corners[number])) {
            return number;
        }
    }
    f->first_corners[++f->count] = corner;
    *bucket = mark | f->count;
    return f->count;
}

/* Looks up the values that some corners are the first to have. The buckets are far larger than the
 * cache, so all are fetched before any is read. */
static void find_new(finder *f, uint32_t first, uint32_t end) {
    uint32_t fresh[BATCH] = {0};
    uint32_t count = 0;
    for (uint32_t corner = first; corner < end; corner++) {
        uint32_t *known = &f->known[tb_attribute_index(f->attribute, corner)];
        fresh[count] = corner;
        count += *known == 0;
        *known |= *known == 0 ? UNSOUGHT : 0;
    }
    uint64_t hashes[BATCH];
    for (uint32_t i = 0; i < count; i++) {
        hashes[i] = hash_of(f, fresh[i]);
        __builtin_prefetch(first_bucket(f, hashes[i]));
    }
    for (uint32_t i = 0; i < count; i++) {
        f->known[tb_attribute_index(f->attribute, fresh[i])] = search(f, fresh[i], hashes[i]);
    }
}

static void put_index(const finder *f, uint32_t corner, uint32_t number) {
    f->indices[f->file_corners ? f->file_corners[corner] : corner] = number - 1;
}

/* Corners that share a value in the attribute may still stand at different vertices. */
static void index_by_vertex(finder *f, uint32_t first, uint32_t end) {
    for (uint32_t corner = first; corner < end; corner++) {
        uint32_t *known = &f->known[tb_attribute_index(f->attribute, corner)];
        if (vertex_key(f, f->first_corners[*known]) != vertex_key(f, corner)) {
            *known = search(f, corner, hash_of(f, corner));
        }
        put_index(f, corner, *known);
    }
}

static void index_by_value(const void *context, uint32_t first, uint32_t end) {
    const finder *f = context;
    for (uint32_t corner = first; corner < end; corner++) {
        put_index(f, corner, f->known[tb_attribute_index(f->attribute, corner)]);
    }
}

/* A cancel leaves the table unfinished. */
static void find_all(finder *f) {
    uint32_t count = f->mesh->corner_count;
    for (uint32_t first = 0; first < count && tb_loop_goes_on(first); first += BATCH) {
        uint32_t end = count - first < BATCH ? count : first + BATCH;
        find_new(f, first, end);
        if (f->by_vertex) {
            index_by_vertex(f, first, end);
        }
    }
    if (!f->by_vertex && !tb_cancelled()) {
        tb_parallel_ranges(count, TB_ITEMS_PER_RANGE, index_by_value, f);
    }
}

static void gather(const finder *f, int width, fbx_value_table *table) {
    for (uint32_t i = 0; i < table->count; i++) {
        const float *value = tb_attribute_at(f->attribute, f->first_corners[i + 1]);
        for (int k = 0; k < width; k++) {
            table->values[(size_t)i * width + k] = k < f->attribute->width ? value[k] : 1;
        }
        if (table->fourths) {
            table->fourths[i] = value[width];
        }
    }
}

fbx_value_table tb_fbx_tabulate(tb_arena *arena, const fbx_geometry *geometry, const tb_mesh *mesh,
                                const tb_attribute *attribute, int width, bool by_vertex) {
    finder f = {mesh, attribute, by_vertex, .bucket_bits = 1};
    size_t expected = (size_t)attribute->count + (by_vertex ? mesh->vertex_count : 0);
    while ((size_t)1 << f.bucket_bits < 2 * expected) {
        f.bucket_bits++;
    }
    while (f.number_mask < mesh->corner_count) {
        f.number_mask = 2 * f.number_mask + 1;
    }
    f.buckets = tb_alloc_table(((size_t)1 << f.bucket_bits) + LONGEST_SEARCH, sizeof(uint32_t));
    f.known = tb_alloc_table(attribute->count, sizeof(uint32_t));
    f.first_corners = tb_alloc(mesh->corner_count + 1, sizeof(uint32_t));
    fbx_value_table table = {.indices = TB_NEW(arena, uint32_t, geometry->file_corner_count)};
    if (f.buckets && f.known && f.first_corners && table.indices) {
        f.file_corners = geometry->file_corners;
        f.indices = table.indices;
        find_all(&f);
        bool is_wider = attribute->width > width;
        table.count = f.count;
        table.fourths = is_wider ? TB_NEW_UNSET(arena, float, f.count) : NULL;
        table.values =
            is_wider && !table.fourths ? NULL : TB_NEW_UNSET(arena, float, (size_t)f.count *width);
    }
    if (table.values) {
        gather(&f, width, &table);
    }
    free(f.buckets);
    free(f.known);
    free(f.first_corners);
    return table;
}
