/* Exact distances to segments, a tile at a time. */
#include "base/bytes.h"
#include "base/kernel.h"
#include "image/contour_parts.h"

#include <stdlib.h>
#include <string.h>

#define LANES 8
#define ROUNDING 0.002F /* texels: more than the error of a distance in the largest image */
#define QUARTER (TB_TILE / 2)
#define CROWDED 10   /* edges in a tile, above which it pays to narrow them for each quarter */
#define WITNESSES 32 /* vectors of a long list that are searched for an edge to compare with */
#define BATCH 64     /* vectors that are tested before any is copied */

typedef float lane_floats __attribute__((vector_size(LANES * sizeof(float))));
typedef uint32_t lane_numbers __attribute__((vector_size(LANES * sizeof(uint32_t))));

/* A segment's middle, its unit direction, and half its length. */
enum { X, Y, DX, DY, HALF_LENGTH, FIELDS };

/* A copy of an edge list's pointers, which no store can be thought to change. */
typedef struct columns {
    float *of[FIELDS];
} columns;

TB_INLINE columns columns_of(const tb_edges *edges) {
    columns all;
    for (int field = 0; field < FIELDS; field++) {
        all.of[field] = edges->fields + (size_t)field * edges->capacity;
    }
    return all;
}

static bool grow(tb_edges *edges, size_t count) {
    size_t capacity = count + count / 2 + 8 * (size_t)LANES;
    float *fields = edges->failed ? NULL : tb_alloc(capacity, FIELDS * sizeof *fields);
    if (!fields) {
        edges->failed = true;
        return false;
    }
    for (size_t field = 0; edges->count > 0 && field < FIELDS; field++) {
        memcpy(fields + field * capacity, edges->fields + field * edges->capacity,
               edges->count * sizeof *fields);
    }
    free(edges->fields);
    edges->fields = fields;
    edges->capacity = capacity;
    return true;
}

/* Makes room for `count` edges and the vector after them. */
TB_INLINE bool reserve(tb_edges *edges, size_t count) {
    return count + LANES <= edges->capacity || grow(edges, count);
}

/* The vector after the last edge holds a point that is nearest to nothing. */
TB_INLINE void pad(columns all, size_t count) {
    static const float nowhere[FIELDS] = {TB_FAR, TB_FAR, 1, 0, 0};
    for (int field = 0; field < FIELDS; field++) {
        lane_floats values = (lane_floats){0} + nowhere[field];
        memcpy(all.of[field] + count, &values, sizeof values);
    }
}

float tb_edges_add_segment(tb_edges *edges, tb_vec2 from, tb_vec2 to) {
    if (!reserve(edges, edges->count + 1)) {
        return 0;
    }
    tb_vec2 way = {to.x - from.x, to.y - from.y};
    float length = sqrtf(way.x * way.x + way.y * way.y);
    way = length > 0 ? (tb_vec2){way.x / length, way.y / length} : (tb_vec2){1, 0};
    const float edge[FIELDS] = {(from.x + to.x) / 2, (from.y + to.y) / 2, way.x, way.y, length / 2};
    columns all = columns_of(edges);
    for (int field = 0; field < FIELDS; field++) {
        all.of[field][edges->count] = edge[field];
    }
    pad(all, ++edges->count);
    return length;
}

void tb_edges_free(tb_edges *edges) {
    free(edges->fields);
    *edges = (tb_edges){0};
}

/* From a segment's nearest point to (x, y). */
TB_INLINE tb_vec2 offset_from(columns all, size_t edge, float x, float y) {
    x -= all.of[X][edge];
    y -= all.of[Y][edge];
    float along = x * all.of[DX][edge] + y * all.of[DY][edge];
    along = tb_clamp(along, -all.of[HALF_LENGTH][edge], all.of[HALF_LENGTH][edge]);
    return (tb_vec2){x - along * all.of[DX][edge], y - along * all.of[DY][edge]};
}

TB_INLINE float squared(tb_vec2 v) {
    return v.x * v.x + v.y * v.y;
}

/* Nearly the nearest edge, or in a long list that of a sample. Floats above 0 sort as their bits
 * do, so each distance carries its edge's number in its last bits, and one minimum finds both. */
TB_INLINE size_t near_edge(columns all, size_t count, float x, float y) {
    const uint32_t number_bits = WITNESSES * LANES - 1;
    uint32_t least[LANES];
    memset(least, UINT8_MAX, sizeof least);
    size_t step = LANES * (1 + count / LANES / WITNESSES);
    uint32_t number = 0;
    for (size_t first = 0; first < count; first += step, number += LANES) {
#pragma omp simd
        for (size_t lane = 0; lane < LANES; lane++) {
            static const uint32_t lanes[LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
            uint32_t key = tb_float_bits(squared(offset_from(all, first + lane, x, y)));
            key = (key & ~number_bits) | number | lanes[lane];
            uint32_t old = least[lane];
            least[lane] = key < old ? key : old;
        }
    }
    uint32_t best = UINT32_MAX;
    for (size_t lane = 0; lane < LANES; lane++) {
        best = least[lane] < best ? least[lane] : best;
    }
    return (best & number_bits) / LANES * step + best % LANES;
}

/* Copies the lanes whose bits are set to consecutive places, with no branch, and returns their
 * number. It writes a whole vector. */
TB_INLINE size_t copy_lanes(columns from, size_t first, unsigned bits, columns to, size_t place) {
    /* For four bits, the numbers of those that are set, as hexadecimal digits. */
    static const uint16_t lists[] = {0x0, 0x0,  0x1,  0x10,  0x2,  0x20,  0x21,  0x210,
                                     0x3, 0x30, 0x31, 0x310, 0x32, 0x320, 0x321, 0x3210};
    uint32_t list = lists[bits % 16] | (lists[bits / 16] + 0x4444U)
                                           << 4 * __builtin_popcount(bits % 16);
    lane_numbers order = (list >> (lane_numbers){0, 4, 8, 12, 16, 20, 24, 28}) % LANES;
    for (int field = 0; field < FIELDS; field++) {
        lane_floats values;
#ifdef __clang__ /* which lacks the shuffle, but finds it in this loop */
        for (int lane = 0; lane < LANES; lane++) {
            values[lane] = from.of[field][first + order[lane]];
        }
#else
        memcpy(&values, from.of[field] + first, sizeof values);
        values = __builtin_shuffle(values, order);
#endif
        memcpy(to.of[field] + place, &values, sizeof values);
    }
    return (size_t)__builtin_popcount(bits);
}

/* The texel centres of a square, and how far their nearest edges can be. */
typedef struct square {
    float x; /* the middle */
    float y;
    float reach;     /* from it, on each axis */
    float bounds[4]; /* at the corners */
    float limit;     /* anywhere */
} square;

/* A bit for each lane whose edge may be nearest somewhere. The distance to a segment is convex, so
 * it stays above its tangent plane at the middle. An edge is dropped if that plane is above the
 * bounds at all four corners. */
TB_INLINE unsigned test_lanes(columns all, size_t first, square in) {
    unsigned keep = 0;
#pragma omp simd reduction(| : keep)
    for (size_t lane = 0; lane < LANES; lane++) {
        static const unsigned bits[LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
        tb_vec2 offset = offset_from(all, first + lane, in.x, in.y);
        /* Both sides are multiplied by the distance, which saves dividing by it. */
        float distance = sqrtf(squared(offset));
        float rising = (offset.x + offset.y) * in.reach;
        float falling = (offset.x - offset.y) * in.reach;
        float bound =
            tb_max(tb_max(in.bounds[0] * distance + rising, in.bounds[3] * distance - rising),
                   tb_max(in.bounds[1] * distance - falling, in.bounds[2] * distance + falling));
        bound = tb_min(bound, in.limit * distance + tb_max(fabsf(rising), fabsf(falling)));
        keep |= squared(offset) <= bound ? bits[lane] : 0;
    }
    return keep;
}

/* Keeps the edges that may be nearest to a texel of a square, and within `limit` of it. */
TB_KERNEL static bool narrow(const tb_edges *from, int left, int top, int side, float limit,
                             tb_edges *to) {
    size_t count = from->count;
    to->count = 0;
    if (!reserve(to, count + LANES)) {
        return false;
    }
    columns source = columns_of(from);
    columns kept = columns_of(to);
    float half = (float)side / 2;
    square in = {(float)left + half, (float)top + half, half - 0.5F, .limit = limit};
    size_t witness = near_edge(source, count, in.x, in.y);
#pragma omp simd
    for (int corner = 0; corner < 4; corner++) {
        static const float across[] = {-1, 1, -1, 1};
        static const float down[] = {-1, -1, 1, 1};
        tb_vec2 offset = offset_from(source, witness, in.x + across[corner] * in.reach,
                                     in.y + down[corner] * in.reach);
        in.bounds[corner] = sqrtf(squared(offset)) + ROUNDING;
    }
    /* Where a copy goes waits on its test, and the next test's loads would wait on that. */
    size_t place = 0;
    for (size_t start = 0; start < count; start += (size_t)BATCH * LANES) {
        unsigned keeps[BATCH];
        size_t tested = 0;
        for (; tested < BATCH && start + tested * LANES < count; tested++) {
            keeps[tested] = test_lanes(source, start + tested * LANES, in);
        }
        for (size_t i = 0; i < tested; i++) {
            place += keeps[i] ? copy_lanes(source, start + i * LANES, keeps[i], kept, place) : 0;
        }
    }
    pad(kept, place);
    to->count = place;
    return true;
}

/* Fills a square of a tile's distances. `side` is a constant. */
TB_INLINE void measure_square(const tb_edges *edges, int left, int top, int side,
                              float *restrict distances) {
    float least[TB_TILE_AREA];
    for (int i = 0; i < side * side; i++) {
        least[i] = TB_FAR * TB_FAR;
    }
    for (size_t i = 0; i < edges->count; i++) {
        columns all = columns_of(edges);
        tb_vec2 way = {all.of[DX][i], all.of[DY][i]};
        tb_vec2 start = {(float)left + 0.5F - all.of[X][i], (float)top + 0.5F - all.of[Y][i]};
        float half_length = all.of[HALF_LENGTH][i];
        float along[TB_TILE];
        float across[TB_TILE];
#pragma omp simd
        for (int column = 0; column < side; column++) {
            along[column] = (start.x + (float)column) * way.x + start.y * way.y;
            across[column] = (start.x + (float)column) * way.y - start.y * way.x;
        }
        for (int row = 0; row < side; row++) {
            float *line = least + row * side;
#pragma omp simd
            for (int column = 0; column < side; column++) {
                float beyond = tb_max(fabsf(along[column]) - half_length, 0);
                line[column] = tb_min(squared((tb_vec2){beyond, across[column]}), line[column]);
                along[column] += way.y;
                across[column] -= way.x;
            }
        }
    }
    for (int row = 0; row < side; row++) {
#pragma omp simd
        for (int column = 0; column < side; column++) {
            distances[row * TB_TILE + column] = sqrtf(least[row * side + column]);
        }
    }
}

TB_KERNEL static void measure_tile(const tb_edges *edges, int left, int top, float *distances) {
    measure_square(edges, left, top, TB_TILE, distances);
}

TB_KERNEL static void measure_quarter(const tb_edges *edges, int left, int top, float *distances) {
    measure_square(edges, left, top, QUARTER, distances);
}

static float limit_of(const tb_edge_cursor *cursor) {
    return cursor->limit > 0 ? cursor->limit + ROUNDING : TB_FAR;
}

const tb_edges *tb_edges_near(tb_edge_cursor *cursor, int x, int y) {
    const tb_edges *edges = cursor->edges;
    size_t few = cursor->limit > 0 ? 0 : 1; /* a lone edge can only be dropped by a limit */
    for (int level = TB_TILE_LEVELS - 1; level >= 0 && edges->count > few; level--) {
        int side = TB_TILE << level;
        if (side >= cursor->side) {
            continue;
        }
        int left = x & -side;
        int top = y & -side;
        int corner = top * TB_MAX_SIDE + left + 1;
        tb_edges *near = &cursor->levels[level].edges;
        if (cursor->levels[level].square != corner) {
            if (!narrow(edges, left, top, side, limit_of(cursor), near)) {
                return NULL;
            }
            cursor->levels[level].square = corner;
        }
        edges = near;
    }
    return edges;
}

bool tb_edge_distances(tb_edge_cursor *cursor, int x, int y, float distances[TB_TILE_AREA]) {
    const tb_edges *edges = tb_edges_near(cursor, x, y);
    if (!edges) {
        return false;
    }
    if (edges->count <= CROWDED) {
        measure_tile(edges, x, y, distances);
        return true;
    }
    for (int row = 0; row < TB_TILE; row += QUARTER) {
        for (int column = 0; column < TB_TILE; column += QUARTER) {
            if (!narrow(edges, x + column, y + row, QUARTER, limit_of(cursor), &cursor->quarter)) {
                return false;
            }
            measure_quarter(&cursor->quarter, x + column, y + row,
                            distances + row * TB_TILE + column);
        }
    }
    return true;
}

void tb_edge_cursor_free(tb_edge_cursor *cursor) {
    for (int level = 0; level < TB_TILE_LEVELS; level++) {
        tb_edges_free(&cursor->levels[level].edges);
    }
    tb_edges_free(&cursor->quarter);
}

int tb_block_count(int side) {
    int across = 1;
    while (across * TB_BLOCK < side) {
        across *= 2;
    }
    return across * across;
}

static int even_bits(unsigned bits) {
    bits &= 0x55555555;
    bits = (bits | bits >> 1) & 0x33333333;
    bits = (bits | bits >> 2) & 0x0F0F0F0F;
    bits = (bits | bits >> 4) & 0x00FF00FF;
    return (int)((bits | bits >> 8) & 0xFFFF);
}

void tb_tile_place(int block, int tile, int *x, int *y) {
    unsigned order = (unsigned)(block * TB_BLOCK_TILES + tile);
    *x = even_bits(order) * TB_TILE;
    *y = even_bits(order >> 1) * TB_TILE;
}
