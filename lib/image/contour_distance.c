/* Exact distances to segments, a tile at a time. */
#include "base/kernel.h"
#include "image/contour_parts.h"

#define LANES 8
#define ROUNDING 0.002F /* texels: more than the error of a distance in the largest image */

typedef struct pack {
    float x[LANES]; /* the middle */
    float y[LANES];
    float dx[LANES]; /* the unit direction */
    float dy[LANES];
    float half_length[LANES];
} pack;

TB_INLINE pack *packs_of(const tb_edges *edges) {
    return (pack *)edges->packs.data;
}

TB_INLINE size_t pack_count(const tb_edges *edges) {
    return (edges->count + LANES - 1) / LANES;
}

TB_INLINE void set_lane(pack *to, size_t lane, float x, float y, float dx, float dy, float half) {
    to->x[lane] = x;
    to->y[lane] = y;
    to->dx[lane] = dx;
    to->dy[lane] = dy;
    to->half_length[lane] = half;
}

/* Spare lanes hold a point that is nearest to nothing. */
TB_INLINE void pad(pack *packs, size_t count) {
    for (size_t lane = count % LANES; lane > 0 && lane < LANES; lane++) {
        set_lane(&packs[count / LANES], lane, TB_FAR, TB_FAR, 1, 0, 0);
    }
}

float tb_edges_add_segment(tb_edges *edges, tb_vec2 from, tb_vec2 to) {
    if (edges->count % LANES == 0 && !tb_buffer_extend(&edges->packs, sizeof(pack))) {
        return 0;
    }
    tb_vec2 way = {to.x - from.x, to.y - from.y};
    float length = sqrtf(way.x * way.x + way.y * way.y);
    way = length > 0 ? (tb_vec2){way.x / length, way.y / length} : (tb_vec2){1, 0};
    set_lane(&packs_of(edges)[edges->count / LANES], edges->count % LANES, (from.x + to.x) / 2,
             (from.y + to.y) / 2, way.x, way.y, length / 2);
    pad(packs_of(edges), ++edges->count);
    return length;
}

/* From a segment's nearest point to (x, y). */
TB_INLINE tb_vec2 offset_from(const pack *from, size_t lane, float x, float y) {
    x -= from->x[lane];
    y -= from->y[lane];
    float along = x * from->dx[lane] + y * from->dy[lane];
    along = tb_clamp(along, -from->half_length[lane], from->half_length[lane]);
    return (tb_vec2){x - along * from->dx[lane], y - along * from->dy[lane]};
}

TB_INLINE float squared(tb_vec2 v) {
    return v.x * v.x + v.y * v.y;
}

TB_INLINE size_t nearest_edge(const tb_edges *edges, float x, float y) {
    float least[LANES];
    uint32_t where[LANES] = {0};
    for (size_t lane = 0; lane < LANES; lane++) {
        least[lane] = INFINITY;
    }
    for (uint32_t i = 0; i < pack_count(edges); i++) {
#pragma omp simd
        for (size_t lane = 0; lane < LANES; lane++) {
            float distance = squared(offset_from(&packs_of(edges)[i], lane, x, y));
            uint32_t nearer = distance < least[lane] ? i : 0;
            where[lane] = nearer > where[lane] ? nearer : where[lane];
            least[lane] = tb_min(distance, least[lane]);
        }
    }
    size_t best = 0;
    for (size_t lane = 1; lane < LANES; lane++) {
        best = least[lane] < least[best] ? lane : best;
    }
    return (size_t)where[best] * LANES + best;
}

/* Keeps the edges that may be nearest within `reach` of (x, y) on each axis. The distance to a
 * segment is convex, so it stays above its tangent plane at the centre. An edge is dropped if that
 * plane is above the distance to the centre's nearest edge at all four corners. */
TB_KERNEL static bool narrow(const tb_edges *from, float x, float y, float reach, tb_edges *to) {
    if (!tb_buffer_reserve(&to->packs, pack_count(from) * sizeof(pack))) {
        return false;
    }
    size_t best = nearest_edge(from, x, y);
    float bounds[4];
    for (int corner = 0; corner < 4; corner++) {
        tb_vec2 offset =
            offset_from(&packs_of(from)[best / LANES], best % LANES,
                        corner & 1 ? x + reach : x - reach, corner & 2 ? y + reach : y - reach);
        bounds[corner] = sqrtf(squared(offset)) + ROUNDING;
    }
    pack *kept = packs_of(to);
    size_t count = 0;
    for (size_t i = 0; i < pack_count(from); i++) {
        const pack *source = &packs_of(from)[i];
        unsigned keep = 0;
#pragma omp simd reduction(| : keep)
        for (unsigned lane = 0; lane < LANES; lane++) {
            static const unsigned bits[LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
            tb_vec2 offset = offset_from(source, lane, x, y);
            /* Both sides are multiplied by the distance, which saves dividing by it. */
            float distance = sqrtf(squared(offset));
            float rising = (offset.x + offset.y) * reach;
            float falling = (offset.x - offset.y) * reach;
            float bound =
                tb_max(tb_max(bounds[0] * distance + rising, bounds[3] * distance - rising),
                       tb_max(bounds[1] * distance - falling, bounds[2] * distance + falling));
            keep |= squared(offset) <= bound ? bits[lane] : 0;
        }
        for (keep |= i == best / LANES ? 1U << best % LANES : 0; keep; keep &= keep - 1) {
            int lane = __builtin_ctz(keep);
            set_lane(&kept[count / LANES], count % LANES, source->x[lane], source->y[lane],
                     source->dx[lane], source->dy[lane], source->half_length[lane]);
            count++;
        }
    }
    pad(kept, count);
    to->count = count;
    return true;
}

TB_KERNEL static void measure(const tb_edges *edges, float x, float y, float *restrict distances) {
    for (int i = 0; i < TB_TILE_AREA; i++) {
        distances[i] = TB_FAR * TB_FAR;
    }
    for (size_t i = 0; i < edges->count; i++) {
        const pack *source = &packs_of(edges)[i / LANES];
        size_t lane = i % LANES;
        tb_vec2 way = {source->dx[lane], source->dy[lane]};
        tb_vec2 start = {x - source->x[lane], y - source->y[lane]};
        float half_length = source->half_length[lane];
        float along[TB_TILE];
        float across[TB_TILE];
#pragma omp simd
        for (int column = 0; column < TB_TILE; column++) {
            along[column] = (start.x + (float)column) * way.x + start.y * way.y;
            across[column] = (start.x + (float)column) * way.y - start.y * way.x;
        }
        for (int row = 0; row < TB_TILE; row++) {
            float *line = distances + row * TB_TILE;
#pragma omp simd
            for (int column = 0; column < TB_TILE; column++) {
                float beyond = tb_max(fabsf(along[column]) - half_length, 0);
                line[column] = tb_min(squared((tb_vec2){beyond, across[column]}), line[column]);
                along[column] += way.y;
                across[column] -= way.x;
            }
        }
    }
    for (int i = 0; i < TB_TILE_AREA; i++) {
        distances[i] = sqrtf(distances[i]);
    }
}

bool tb_edge_distances(tb_edge_cursor *cursor, int x, int y, float distances[TB_TILE_AREA]) {
    const tb_edges *edges = cursor->edges;
    for (int level = TB_TILE_LEVELS - 1; level >= 0 && edges->count > 1; level--) {
        int side = TB_TILE << level;
        if (side >= cursor->side) {
            continue;
        }
        int left = x & -side;
        int top = y & -side;
        int square = top * TB_MAX_SIDE + left + 1;
        tb_edges *near = &cursor->levels[level].edges;
        if (cursor->levels[level].square != square) {
            float half = (float)side / 2;
            if (!narrow(edges, (float)left + half, (float)top + half, half - 0.5F, near)) {
                return false;
            }
            cursor->levels[level].square = square;
        }
        edges = near;
    }
    measure(edges, (float)x + 0.5F, (float)y + 0.5F, distances);
    return true;
}

void tb_edge_cursor_free(tb_edge_cursor *cursor) {
    for (int level = 0; level < TB_TILE_LEVELS; level++) {
        tb_buffer_free(&cursor->levels[level].edges.packs);
    }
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

static bool fill_block(tb_edge_cursor *cursor, int block, const tb_image *inside, tb_image *field) {
    for (int tile = 0; tile < TB_BLOCK_TILES; tile++) {
        int left = 0;
        int top = 0;
        tb_tile_place(block, tile, &left, &top);
        if (left >= field->width || top >= field->height) {
            continue;
        }
        float distances[TB_TILE_AREA];
        if (!tb_edge_distances(cursor, left, top, distances)) {
            return false;
        }
        int columns = tb_min_int(TB_TILE, field->width - left);
        for (int y = 0; y < tb_min_int(TB_TILE, field->height - top); y++) {
            const uint8_t *codes = (const uint8_t *)tb_image_row(inside, top + y) + left;
            float *row = (float *)tb_image_row(field, top + y) + left;
            for (int x = 0; x < columns; x++) {
                float distance = distances[y * TB_TILE + x];
                row[x] = codes[x] >= TB_HALF_COVERED ? distance : -distance;
            }
        }
    }
    return true;
}

tb_status tb_contours_distance(const tb_contours *contours, tb_image *field, tb_log *log) {
    TB_TRY(tb_image_create(field, contours->width, contours->height, 1, TB_FLOAT, log));
    tb_image inside = {0};
    tb_edges edges = {0};
    tb_edges_add(&edges, contours, NULL, (tb_vec2){1, 1});
    bool done = !edges.packs.failed && tb_contours_draw(contours, &inside, log) == TB_OK;
    int side = tb_max_int(field->width, field->height);
    int blocks = done ? tb_block_count(side) : 0;
#pragma omp parallel reduction(&& : done) if (blocks > 1)
    {
        tb_edge_cursor cursor = {&edges, side};
#pragma omp for schedule(dynamic)
        for (int block = 0; block < blocks; block++) {
            done = done && fill_block(&cursor, block, &inside, field);
        }
        tb_edge_cursor_free(&cursor);
    }
    tb_image_free(&inside);
    tb_buffer_free(&edges.packs);
    if (!done) {
        tb_image_free(field);
    }
    return done ? TB_OK : tb_out_of_memory(log);
}
