/* From projected triangles to lists of pieces for each tile. Vertices snap to a fixed-point grid.
 * A triangle that leaves a guard band round the picture is clipped, and one that faces the wrong
 * way or can touch no sample is dropped. A counting sort then files the rest under each tile that
 * their box overlaps, in the order of the draws, so that the picture does not depend on the
 * threads. */
#include "base/kernel.h"
#include "base/parallel.h"
#include "render/raster.h"

#include <stdlib.h>
#include <string.h>

#define PLANE_COUNT 5
#define MOST_CORNERS (3 + PLANE_COUNT)
#define CHUNK 8192           /* triangles or vertices in one task */
#define MOST_GRID_BITS 8     /* below the pixel */
#define LARGEST_SIDE_BITS 20 /* on the grid, so that edge functions fit 32 bits across a tile */
#define NOT_FINITE (1U << PLANE_COUNT)

/* A stretch of one draw, and the pieces that it gives. */
typedef struct chunk {
    uint32_t draw;
    uint32_t first;
    uint32_t end;
    tb_buffer pieces;
} chunk;

/* Above 0 on the side that is kept. The sides lie half a picture outside it, so that few triangles
 * need clipping. */
TB_INLINE float plane_distance(const viewport *port, clip_point point, int plane) {
    const float distances[PLANE_COUNT] = {
        point.depth - port->near_depth,          (float)port->width * point.w + point.x,
        (float)port->width * point.w - point.x,  (float)port->height * point.w + point.y,
        (float)port->height * point.w - point.y,
    };
    return distances[plane];
}

TB_INLINE int32_t snap(float from_centre, int side, int bits) {
    float place = tb_clamp(from_centre, (float)-side, (float)side) * (float)(1 << bits);
    const float rounder = 3 << 22; /* a float this large has no bits for a fraction */
    return (int32_t)((place + rounder) - rounder) + (side << (bits - 1));
}

TB_INLINE grid_point to_grid(const viewport *port, int bits, clip_point point) {
    uint32_t outside = fabsf(point.x + point.y + point.depth) < INFINITY ? 0 : NOT_FINITE;
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        outside |= plane_distance(port, point, plane) < 0 ? 1U << plane : 0;
    }
    return (grid_point){snap(point.x / point.w, port->width, bits),
                        snap(point.y / point.w, port->height, bits), nearness_at(port, point.depth),
                        outside};
}

TB_KERNEL static void snap_points(viewport port, int bits, const clip_point *points, size_t count,
                                  grid_point *restrict snapped) {
    for (size_t i = 0; i < count; i++) {
        snapped[i] = to_grid(&port, bits, points[i]);
    }
}

/* The pixels along one axis that have a sample from `low` to `high`. False if none. */
TB_INLINE bool span_pixels(const int32_t *places, int bits, int side, uint16_t *span) {
    int32_t margin = (1 << bits) / SAMPLE_GRID;
    int32_t low = tb_min_int(tb_min_int(places[0], places[1]), places[2]);
    int32_t high = tb_max_int(tb_max_int(places[0], places[1]), places[2]);
    int first = tb_max_int((low + margin - 1) >> bits, 0);
    int last = tb_min_int((high - margin) >> bits, side - 1);
    span[0] = (uint16_t)first;
    span[1] = (uint16_t)last;
    return first <= last;
}

TB_INLINE void add_piece(const bins *out, int faces, const grid_point *a, const grid_point *b,
                         const grid_point *c, uint32_t triangle, chunk *task) {
    int64_t area = (int64_t)(b->x - a->x) * (c->y - a->y) - (int64_t)(b->y - a->y) * (c->x - a->x);
    if (area == 0 || !(faces & (area < 0 ? FRONT_FACES : BACK_FACES))) {
        return;
    }
    const grid_point *second = area < 0 ? c : b;
    const grid_point *third = area < 0 ? b : c;
    piece *made = tb_buffer_extend(&task->pieces, sizeof *made);
    if (!made) {
        return;
    }
    *made = (piece){{a->x, second->x, third->x},
                    {a->y, second->y, third->y},
                    {a->nearness, second->nearness, third->nearness},
                    task->draw,
                    triangle};
    if (!span_pixels(made->x, out->grid_bits, out->port.width, made->box) ||
        !span_pixels(made->y, out->grid_bits, out->port.height, made->box + 2)) {
        task->pieces.size -= sizeof *made;
    }
}

/* Always from the kept end, so that both triangles on an edge get the same point. */
static clip_point cut_edge(clip_point kept, float above, clip_point lost, float below) {
    double t = (double)above / ((double)above - below);
    return (clip_point){(float)(kept.x + t * ((double)lost.x - kept.x)),
                        (float)(kept.y + t * ((double)lost.y - kept.y)),
                        (float)(kept.w + t * ((double)lost.w - kept.w)),
                        (float)(kept.depth + t * ((double)lost.depth - kept.depth))};
}

/* One step of Sutherland and Hodgman's algorithm. Returns the new count. */
static int cut_polygon(const viewport *port, int plane, clip_point *corners, int count) {
    clip_point kept[2 * MOST_CORNERS];
    int kept_count = 0;
    for (int i = 0; i < count; i++) {
        clip_point from = corners[i];
        clip_point to = corners[(i + 1) % count];
        float start = plane_distance(port, from, plane);
        float end = plane_distance(port, to, plane);
        if (start >= 0) {
            kept[kept_count++] = from;
        }
        if ((start >= 0) != (end >= 0)) {
            kept[kept_count++] =
                start >= 0 ? cut_edge(from, start, to, end) : cut_edge(to, end, from, start);
        }
    }
    kept_count = tb_min_int(kept_count, MOST_CORNERS);
    memcpy(corners, kept, (size_t)kept_count * sizeof *kept);
    return kept_count;
}

static void add_clipped(const bins *out, const draw *source, uint32_t triangle, chunk *task) {
    clip_point corners[MOST_CORNERS];
    int count = 3;
    for (int k = 0; k < count; k++) {
        corners[k] = source->points[source->indices[3 * triangle + k]];
    }
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        count = cut_polygon(&out->port, plane, corners, count);
    }
    grid_point fan[MOST_CORNERS];
    snap_points(out->port, out->grid_bits, corners, (size_t)count, fan);
    for (int k = 2; k < count; k++) {
        add_piece(out, source->faces, &fan[0], &fan[k - 1], &fan[k], triangle, task);
    }
}

static void set_up_chunk(const bins *out, const draw *source, const grid_point *snapped,
                         chunk *task) {
    tb_buffer_reserve(&task->pieces, (task->end - task->first) * sizeof(piece));
    for (uint32_t triangle = task->first; triangle < task->end; triangle++) {
        const uint32_t *corners = source->indices + (size_t)3 * triangle;
        const grid_point *a = &snapped[corners[0]];
        const grid_point *b = &snapped[corners[1]];
        const grid_point *c = &snapped[corners[2]];
        uint32_t any = a->outside | b->outside | c->outside;
        bool all_beyond_one_plane = a->outside & b->outside & c->outside;
        if (any == 0) {
            add_piece(out, source->faces, a, b, c, triangle, task);
        } else if (!all_beyond_one_plane && !(any & NOT_FINITE)) {
            add_clipped(out, source, triangle, task);
        }
    }
}

/* Cuts the draws' triangles, or their vertices, into tasks. */
static chunk *cut_chunks(const draw *draws, size_t draw_count, bool vertices, tb_arena *arena,
                         size_t *count) {
    size_t room = 0;
    for (size_t i = 0; i < draw_count; i++) {
        room += (vertices ? draws[i].vertex_count : draws[i].triangle_count) / CHUNK + 1;
    }
    chunk *chunks = TB_NEW(arena, chunk, room);
    *count = 0;
    for (uint32_t i = 0; chunks && i < draw_count; i++) {
        uint32_t total = vertices ? draws[i].vertex_count : draws[i].triangle_count;
        for (uint32_t first = 0; first < total; first += CHUNK) {
            chunks[(*count)++] = (chunk){i, first, total - first > CHUNK ? first + CHUNK : total};
        }
    }
    return chunks;
}

/* What the tasks that turn triangles into pieces share. */
typedef struct set_up {
    bins *out;
    const draw *draws;
    const size_t *offsets; /* by draw, into `snapped` */
    grid_point *snapped;
    const chunk *vertex_chunks;
    chunk *triangle_chunks;
} set_up;

static tb_status snap_chunks(void *context, tb_range range, tb_log *log) {
    (void)log;
    const set_up *self = context;
    for (uint32_t i = range.first; i < range.end; i++) {
        const chunk *task = &self->vertex_chunks[i];
        snap_points(self->out->port, self->out->grid_bits,
                    self->draws[task->draw].points + task->first, task->end - task->first,
                    self->snapped + self->offsets[task->draw] + task->first);
    }
    return TB_OK;
}

static tb_status set_up_chunks(void *context, tb_range range, tb_log *log) {
    const set_up *self = context;
    for (uint32_t i = range.first; i < range.end; i++) {
        chunk *task = &self->triangle_chunks[i];
        set_up_chunk(self->out, &self->draws[task->draw], self->snapped + self->offsets[task->draw],
                     task);
        if (!tb_arena_adopt(&self->out->arena, task->pieces.data) || task->pieces.failed) {
            return tb_out_of_memory(log);
        }
    }
    return TB_OK;
}

static tb_status set_up_pieces(bins *out, const draw *draws, size_t draw_count, chunk *chunks,
                               size_t chunk_count, tb_log *log) {
    size_t vertex_chunk_count = 0;
    size_t *offsets = TB_NEW(&out->arena, size_t, draw_count + 1);
    set_up self = {out, draws, offsets, .triangle_chunks = chunks};
    self.vertex_chunks = cut_chunks(draws, draw_count, true, &out->arena, &vertex_chunk_count);
    if (!self.vertex_chunks || !offsets) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < draw_count; i++) {
        offsets[i + 1] = offsets[i] + draws[i].vertex_count;
    }
    self.snapped = tb_alloc(offsets[draw_count], sizeof *self.snapped);
    if (!self.snapped) {
        return tb_out_of_memory(log);
    }
    tb_status status = tb_parallel_tasks((uint32_t)vertex_chunk_count, 1, snap_chunks, &self, log);
    if (status == TB_OK) {
        status = tb_parallel_tasks((uint32_t)chunk_count, 1, set_up_chunks, &self, log);
    }
    free(self.snapped);
    return status;
}

/* Counts each tile's pieces in `cursors`, or with a list, files them there. */
TB_INLINE tb_status file_pieces(const bins *out, const chunk *chunks, size_t count, size_t *cursors,
                                const piece **list, tb_log *log) {
    for (size_t i = 0; i < count; i++) {
        TB_TRY(tb_carry_on(log));
        const piece *pieces = (const piece *)chunks[i].pieces.data;
        for (size_t k = 0; k < chunks[i].pieces.size / sizeof *pieces; k++) {
            const uint16_t *box = pieces[k].box;
            for (int row = box[2] / TILE; row <= box[3] / TILE; row++) {
                for (int column = box[0] / TILE; column <= box[1] / TILE; column++) {
                    size_t place = cursors[row * out->columns + column]++;
                    if (list) {
                        list[place] = &pieces[k];
                    }
                }
            }
        }
    }
    return TB_OK;
}

tb_status tb_bin_draws(const viewport *port, const draw *draws, size_t count, bins *out,
                       tb_log *log) {
    *out = (bins){.port = *port,
                  .grid_bits = MOST_GRID_BITS,
                  .columns = (port->width + TILE - 1) / TILE,
                  .rows = (port->height + TILE - 1) / TILE};
    while (tb_max_int(port->width, port->height) << out->grid_bits > 1 << LARGEST_SIDE_BITS) {
        out->grid_bits--;
    }
    size_t tiles = (size_t)out->columns * out->rows;
    size_t chunk_count = 0;
    chunk *chunks = cut_chunks(draws, count, false, &out->arena, &chunk_count);
    out->starts = TB_NEW(&out->arena, size_t, tiles + 2);
    if (!chunks || !out->starts) {
        return tb_out_of_memory(log);
    }
    TB_TRY(set_up_pieces(out, draws, count, chunks, chunk_count, log));
    /* The counts go two places on and are summed, so that starts[tile + 1] is where a tile begins.
     * Filing moves that to where the tile ends, which leaves its beginning in starts[tile]. */
    TB_TRY(file_pieces(out, chunks, chunk_count, out->starts + 2, NULL, log));
    for (size_t tile = 2; tile < tiles + 2; tile++) {
        out->starts[tile] += out->starts[tile - 1];
    }
    if (out->starts[tiles + 1] > TB_MAX_BYTES / sizeof(void *)) {
        return tb_fail(log, TB_UNSUPPORTED,
                       "too many large triangles overlap for a picture of this size; use a "
                       "smaller `size`");
    }
    out->pieces = tb_arena_adopt(&out->arena, tb_alloc(out->starts[tiles + 1], sizeof(void *)));
    if (!out->pieces) {
        return tb_out_of_memory(log);
    }
    return file_pieces(out, chunks, chunk_count, out->starts + 1, out->pieces, log);
}
