/* Divides the triangles around each point into fans.
 *
 * At most points, the triangles wind alike and form one ring or one row, which a checksum of their
 * edges shows. Those are taken as one fan, and edges are matched up only at the rest. */
#include "base/hash.h"
#include "base/kernel.h"
#include "mesh/tangent_work.h"

#include <stdlib.h>
#include <string.h>

#define WINDINGS ((uint64_t)15) /* the bits of a balance that hold them */
#define UNMATCHED UINT32_MAX
#define SHORT_LIST 16 /* up to here, sorting by insertion beats qsort */

/* A spoke is an edge at a point: the other end, whether it arrives, and its corner's place. */
#define SPOKE_ARRIVES ((uint64_t)1 << 31)

/* The triangle corners at points that may have several fans. */
typedef struct seams {
    tb_tangent_work *work;
    tb_arena arena;
    /* By point: its triangles' windings, and above them the scrambled ends of the edges that leave
     * it, less those of the edges that arrive. */
    uint64_t *balances;
    uint32_t count;
    uint32_t *corners;    /* in order; an index into this is a "place" */
    uint32_t *neighbours; /* by place, two each: the places across its edges */
    bool *placed;         /* by place: it has its fan */
    uint32_t *remap;      /* by point: first a count, then whether its number has gone to a fan */
} seams;

/* A hash in the upper half, and the point itself below. */
static uint64_t scramble(uint32_t point) {
    return (tb_hash_scramble(point) & ~(uint64_t)UINT32_MAX) | point << 4;
}

static bool is_one_fan(uint64_t balance) {
    return balance == TB_UPRIGHT || balance == TB_MIRRORED;
}

/* In a row, all edges cancel but the first and the last, and either end tells the other. */
static bool ends_row(uint64_t balance, uint32_t end) {
    uint32_t other = ((end << 4) - (uint32_t)(balance & ~WINDINGS)) >> 4;
    return scramble(end) - scramble(other) == (balance & ~WINDINGS);
}

static void weigh_edges(const seams *self) {
    const tb_tangent_work *work = self->work;
    uint64_t *balances = self->balances;
    for (uint32_t triangle = 0; triangle < work->triangles.count; triangle++) {
        const uint32_t *points = work->groups + (size_t)3 * triangle;
        uint8_t winding = work->windings[triangle];
        if (winding != TB_COLLAPSED) {
            uint64_t a = scramble(points[0]);
            uint64_t b = scramble(points[1]);
            uint64_t c = scramble(points[2]);
            balances[points[0]] = (balances[points[0]] + b - c) | winding;
            balances[points[1]] = (balances[points[1]] + c - a) | winding;
            balances[points[2]] = (balances[points[2]] + a - b) | winding;
        }
    }
}

static bool list_corners(seams *self) {
    const tb_tangent_work *work = self->work;
    self->corners =
        tb_arena_adopt(&self->arena, tb_alloc(work->triangles.count, 3 * sizeof(uint32_t)));
    uint8_t *rows = TB_NEW(&self->arena, uint8_t, tb_group_count(work));
    if (!self->corners || !rows) {
        return false;
    }
    const uint32_t *points = work->groups;
    uint32_t open = 0;
    for (uint32_t triangle = 0; triangle < work->triangles.count; triangle++) {
        for (uint32_t t = 3 * triangle; t < 3 * triangle + 3; t++) {
            self->corners[open] = t;
            open +=
                !is_one_fan(self->balances[points[t]]) & (work->windings[triangle] != TB_COLLAPSED);
        }
    }
    for (uint32_t i = 0; i < open; i++) {
        uint32_t t = self->corners[i];
        uint64_t balance = self->balances[points[t]];
        /* If an edge also arrives from the row's end, the row lies on top of a ring. */
        rows[points[t]] |= ends_row(balance, points[t % 3 == 2 ? t - 2 : t + 1]) |
                           ends_row(balance, points[t % 3 == 0 ? t + 2 : t - 1]) << 1;
    }
    for (uint32_t i = 0; i < open; i++) {
        uint32_t t = self->corners[i];
        if (rows[points[t]] != 1 || !is_one_fan(self->balances[points[t]] & WINDINGS)) {
            self->corners[self->count++] = t;
            self->remap[points[t]]++;
        }
    }
    return true;
}

static int compare_spokes(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static void sort_spokes(uint64_t *spokes, size_t count) {
    if (count > SHORT_LIST) {
        qsort(spokes, count, sizeof *spokes, compare_spokes);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        uint64_t spoke = spokes[i];
        size_t at = i;
        for (; at > 0 && spokes[at - 1] > spoke; at--) {
            spokes[at] = spokes[at - 1];
        }
        spokes[at] = spoke;
    }
}

/* Pairs the nth edge that leaves for a point with the nth that arrives from it. */
static void match_edges(const seams *self, const uint32_t *places, size_t count, uint64_t *spokes) {
    for (size_t i = 0; i < count; i++) {
        uint32_t t = self->corners[places[i]];
        const uint32_t *points = self->work->groups + (t - t % 3);
        spokes[2 * i] = (uint64_t)points[(t + 1) % 3] << 32 | places[i];
        spokes[2 * i + 1] = (uint64_t)points[(t + 2) % 3] << 32 | SPOKE_ARRIVES | places[i];
    }
    sort_spokes(spokes, 2 * count);
    for (size_t leaving = 0, arriving = 0; leaving < 2 * count; leaving++) {
        uint64_t wanted = spokes[leaving] >> 31 | 1;
        if (spokes[leaving] & SPOKE_ARRIVES) {
            continue;
        }
        while (arriving < 2 * count && spokes[arriving] >> 31 < wanted) {
            arriving++;
        }
        if (arriving < 2 * count && spokes[arriving] >> 31 == wanted) {
            size_t from = spokes[leaving] % SPOKE_ARRIVES;
            size_t to = spokes[arriving++] % SPOKE_ARRIVES;
            self->neighbours[2 * from] = (uint32_t)to;
            self->neighbours[2 * to + 1] = (uint32_t)from;
        }
    }
}

static bool find_neighbours(seams *self, uint32_t point_count) {
    uint32_t *ends = self->remap;
    uint32_t largest = 0;
    for (uint32_t point = 0, total = 0; point < point_count; point++) {
        largest = ends[point] > largest ? ends[point] : largest;
        total += ends[point];
        ends[point] = total - ends[point];
    }
    uint32_t *places = TB_NEW(&self->arena, uint32_t, self->count);
    uint64_t *spokes = TB_NEW(&self->arena, uint64_t, (size_t)2 * largest);
    self->neighbours = TB_NEW(&self->arena, uint32_t, (size_t)2 * self->count);
    if (!places || !spokes || !self->neighbours) {
        return false;
    }
    memset(self->neighbours, 0xFF, sizeof(uint32_t) * 2 * self->count);
    for (uint32_t place = 0; place < self->count; place++) {
        places[ends[self->work->groups[self->corners[place]]]++] = place;
    }
    for (uint32_t point = 0, start = 0; point < point_count; point++) {
        if (!tb_loop_goes_on(point)) {
            return false;
        }
        if (ends[point] - start > 1) {
            match_edges(self, places + start, ends[point] - start, spokes);
        }
        start = ends[point];
        ends[point] = 0;
    }
    return true;
}

static void start_fan(seams *self, uint32_t place) {
    tb_tangent_work *work = self->work;
    uint32_t t = self->corners[place];
    uint32_t fan = work->groups[t];
    if (self->remap[fan]++) {
        fan = tb_add_group(work, tb_triangle_corner(&work->triangles, t / 3, (int)(t % 3)));
    }
    work->groups[t] = fan;
    self->placed[place] = true;
}

static void spread_fan(const seams *self, uint32_t from, int side) {
    tb_tangent_work *work = self->work;
    uint32_t fan = work->groups[self->corners[from]];
    uint8_t winding = work->windings[self->corners[from] / 3];
    uint32_t place = self->neighbours[(size_t)2 * from + side];
    while (place != UNMATCHED && !self->placed[place]) {
        uint8_t *other = &work->windings[self->corners[place] / 3];
        *other |= *other == TB_FLAT ? winding : 0;
        if ((*other & winding) == 0) {
            return;
        }
        work->groups[self->corners[place]] = fan;
        self->placed[place] = true;
        place = self->neighbours[(size_t)2 * place + side];
    }
}

/* The order matters, since a flat triangle takes the winding of the first fan to reach it. */
static bool grow_fans(seams *self, uint32_t point_count) {
    tb_tangent_work *work = self->work;
    uint32_t *leftovers = TB_NEW(&self->arena, uint32_t, point_count); /* a fan plus 1 */
    self->placed = TB_NEW(&self->arena, bool, self->count);
    if (!leftovers || !self->placed) {
        return false;
    }
    for (uint32_t place = 0; place < self->count; place++) {
        if (!self->placed[place] && (work->windings[self->corners[place] / 3] & TB_FLAT) == 0) {
            start_fan(self, place);
            spread_fan(self, place, 0);
            spread_fan(self, place, 1);
        }
    }
    for (uint32_t place = 0; place < self->count; place++) {
        uint32_t *group = &work->groups[self->corners[place]];
        if (!self->placed[place]) {
            uint32_t *leftover = &leftovers[*group];
            if (!*leftover) {
                start_fan(self, place);
                *leftover = *group + 1;
            }
            *group = *leftover - 1;
        }
    }
    return !work->firsts.failed;
}

/* A collapsed triangle's corner takes the fan of the first other corner at its point. */
static bool grow_and_lend_fans(seams *self, uint32_t point_count) {
    tb_tangent_work *work = self->work;
    if (!memchr(work->windings, TB_COLLAPSED, work->triangles.count)) {
        return grow_fans(self, point_count);
    }
    uint32_t *lenders = TB_NEW(&self->arena, uint32_t, point_count); /* a triangle corner plus 1 */
    for (uint32_t place = self->count; lenders && place-- > 0;) {
        lenders[work->groups[self->corners[place]]] = self->corners[place] + 1;
    }
    if (!lenders || !grow_fans(self, point_count)) {
        return false;
    }
    for (uint32_t t = 0; t < 3 * work->triangles.count; t++) {
        if (work->windings[t / 3] == TB_COLLAPSED && lenders[work->groups[t]]) {
            work->groups[t] = work->groups[lenders[work->groups[t]] - 1];
        }
    }
    return true;
}

bool tb_find_fans(tb_tangent_work *work) {
    uint32_t point_count = tb_group_count(work);
    seams self = {.work = work, .balances = tb_alloc_table(point_count, sizeof(uint64_t))};
    self.remap = TB_NEW(&self.arena, uint32_t, point_count);
    bool done = self.balances && self.remap;
    if (done) {
        weigh_edges(&self);
        done = !tb_cancelled() && list_corners(&self);
    }
    free(self.balances);
    done = done && find_neighbours(&self, point_count) && grow_and_lend_fans(&self, point_count);
    tb_arena_free(&self.arena);
    return done;
}
