/* Making a lattice, and halving its edges. */
#include "lightmap/lattice.h"

#include "mesh/long_loops.h"
#include "mesh/weld.h"

#include <stdlib.h>

#define SAME_NORMAL 0.95F /* the cosine between two that share a point */
#define MOST_NORMALS 16   /* that are compared at one position */
#define MOST_POINTS 4000000
#define NO_POINT UINT32_MAX

void tb_lattice_free(tb_lattice *lattice) {
    free(lattice->points);
    free(lattice->triangles);
    *lattice = (tb_lattice){0};
}

/* `latest` starts a list of the points at the position, which `earlier` continues. */
static uint32_t share_point(tb_lattice *self, tb_lattice_point point, uint32_t *latest,
                            uint32_t *earlier) {
    uint32_t other = *latest;
    for (int tried = 0; other != NO_POINT && tried < MOST_NORMALS; tried++) {
        if (tb_dot(self->points[other].normal, point.normal) > SAME_NORMAL) {
            return other;
        }
        other = earlier[other];
    }
    self->points[self->point_count] = point;
    earlier[self->point_count] = *latest;
    *latest = self->point_count;
    return self->point_count++;
}

static tb_status start(const tb_subject *subject, tb_arena *arena, tb_lattice *self, tb_log *log) {
    size_t most = 3 * (size_t)subject->count;
    self->points = tb_alloc(most, sizeof *self->points);
    self->triangles = tb_alloc(subject->count, sizeof *self->triangles);
    tb_vec3 *positions = TB_NEW_UNSET(arena, tb_vec3, most);
    uint32_t *latest = TB_NEW_UNSET(arena, uint32_t, most);
    uint32_t *earlier = TB_NEW_UNSET(arena, uint32_t, most);
    if (!self->points || !self->triangles || !positions || !latest || !earlier) {
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < most && tb_loop_goes_on(i); i++) {
        positions[i] = subject->triangles[i / 3].corners[i % 3];
        latest[i] = NO_POINT;
    }
    TB_TRY(tb_carry_on(log));
    tb_welding welding = {0};
    TB_TRY(tb_weld(positions, (uint32_t)most, TB_WELD_SHARE, arena, &welding, log));
    for (uint32_t i = 0; i < subject->count && tb_loop_goes_on(i); i++) {
        const tb_subject_triangle *source = &subject->triangles[i];
        if (source->sheet == TB_NO_SHEET) {
            continue;
        }
        tb_lattice_triangle *made = &self->triangles[self->triangle_count++];
        made->source = i;
        for (uint32_t k = 0; k < 3; k++) {
            tb_lattice_point point = {source->corners[k], source->normals[k], i};
            made->points[k] =
                share_point(self, point, &latest[welding.leaders[3 * i + k]], earlier);
            made->uvs[k] = source->uvs[k];
        }
    }
    return tb_carry_on(log);
}

tb_status tb_lattice_start(const tb_subject *subject, tb_lattice *lattice, tb_log *log) {
    *lattice = (tb_lattice){0};
    tb_arena arena = {0};
    tb_status status = start(subject, &arena, lattice, log);
    tb_arena_free(&arena);
    return status;
}

/* An edge that is being halved. Each is in the list of its lower point. */
typedef struct cut {
    uint32_t low;
    uint32_t high;
    uint32_t source;
    uint32_t next;
} cut;

typedef struct splitting {
    tb_lattice *lattice;
    uint32_t *lists; /* by point: 1 + its first cut, or 0 */
    cut *cuts;
    uint32_t cut_count;
} splitting;

/* The point that halves the edge from corner `k` to the next, or NO_POINT. */
static uint32_t middle_of(const splitting *self, const tb_lattice_triangle *triangle, int k) {
    uint32_t from = triangle->points[k];
    uint32_t to = triangle->points[(k + 1) % 3];
    uint32_t high = from < to ? to : from;
    for (uint32_t at = self->lists[from < to ? from : to]; at; at = self->cuts[at - 1].next) {
        if (self->cuts[at - 1].high == high) {
            return self->lattice->point_count + at - 1;
        }
    }
    return NO_POINT;
}

static void choose_cuts(splitting *self, tb_edge_test *wanted, const void *context) {
    const tb_lattice *lattice = self->lattice;
    for (uint32_t i = 0; i < lattice->triangle_count && tb_loop_goes_on(i); i++) {
        const tb_lattice_triangle *triangle = &lattice->triangles[i];
        for (int k = 0; k < 3; k++) {
            if (wanted(context, triangle, k, (k + 1) % 3) &&
                middle_of(self, triangle, k) == NO_POINT) {
                uint32_t from = triangle->points[k];
                uint32_t to = triangle->points[(k + 1) % 3];
                uint32_t low = from < to ? from : to;
                self->cuts[self->cut_count++] =
                    (cut){low, from < to ? to : from, triangle->source, self->lists[low]};
                self->lists[low] = self->cut_count;
            }
        }
    }
}

/* Halves the longest of the edges that have a middle, and then does so in both halves. */
static void divide(const tb_lattice_point *points, tb_lattice_triangle whole,
                   const uint32_t middles[3], tb_lattice_triangle *made, uint32_t *count) {
    int from = -1;
    float longest = -1;
    for (int k = 0; k < 3; k++) {
        if (middles[k] != NO_POINT) {
            tb_vec3 edge = tb_sub(points[whole.points[k]].position,
                                  points[whole.points[(k + 1) % 3]].position);
            from = tb_dot(edge, edge) > longest ? k : from;
            longest = tb_max(tb_dot(edge, edge), longest);
        }
    }
    if (from < 0) {
        made[(*count)++] = whole;
        return;
    }
    int to = (from + 1) % 3;
    tb_vec2 uv = {(whole.uvs[from].x + whole.uvs[to].x) / 2,
                  (whole.uvs[from].y + whole.uvs[to].y) / 2};
    for (int side = 0; side < 2; side++) {
        int moved = side ? from : to;
        int kept_edge = side ? to : (from + 2) % 3;
        tb_lattice_triangle half = whole;
        half.points[moved] = middles[from];
        half.uvs[moved] = uv;
        uint32_t left[3] = {NO_POINT, NO_POINT, NO_POINT};
        left[kept_edge] = middles[kept_edge];
        divide(points, half, left, made, count);
    }
}

static tb_status apply_cuts(const splitting *self, tb_log *log) {
    tb_lattice *lattice = self->lattice;
    tb_lattice_point *points =
        realloc(lattice->points, ((size_t)lattice->point_count + self->cut_count) * sizeof *points);
    lattice->points = points ? points : lattice->points;
    tb_lattice_triangle *made = tb_alloc(4 * (size_t)lattice->triangle_count, sizeof *made);
    if (!points || !made) {
        free(made);
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < self->cut_count && tb_loop_goes_on(i); i++) {
        const tb_lattice_point *low = &points[self->cuts[i].low];
        const tb_lattice_point *high = &points[self->cuts[i].high];
        points[lattice->point_count + i] =
            (tb_lattice_point){tb_mix3(low->position, high->position, 0.5F),
                               tb_mix3(low->normal, high->normal, 0.5F), self->cuts[i].source};
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < lattice->triangle_count && tb_loop_goes_on(i); i++) {
        const tb_lattice_triangle *whole = &lattice->triangles[i];
        uint32_t middles[3] = {middle_of(self, whole, 0), middle_of(self, whole, 1),
                               middle_of(self, whole, 2)};
        divide(points, *whole, middles, made, &count);
    }
    free(lattice->triangles);
    *lattice = (tb_lattice){lattice->point_count + self->cut_count, count, points, made};
    return tb_carry_on(log);
}

tb_status tb_lattice_split(tb_lattice *lattice, tb_edge_test *wanted, const void *context,
                           tb_log *log) {
    if (lattice->point_count > MOST_POINTS || lattice->triangle_count > 2 * MOST_POINTS) {
        return TB_OK;
    }
    splitting self = {lattice, tb_alloc_zeroed(lattice->point_count, sizeof(uint32_t)),
                      tb_alloc(3 * (size_t)lattice->triangle_count, sizeof(cut))};
    bool has_room = self.lists && self.cuts;
    if (has_room) {
        choose_cuts(&self, wanted, context);
    }
    tb_status status = tb_step_status(has_room, log);
    if (status == TB_OK && self.cut_count > 0) {
        status = apply_cuts(&self, log);
    }
    free(self.lists);
    free(self.cuts);
    return status;
}
