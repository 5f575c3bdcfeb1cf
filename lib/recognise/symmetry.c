/* Modellers mirror a head, so most of its vertices have an exact twin, which has the same height
 * and depth. Where the frame is askew none has, and the vertices' density is compared instead: they
 * crowd round the eyes and the mouth even on a head as round as a ball. */
#include "recognise/symmetry.h"

#include "recognise/sight.h"

#include <stdlib.h>
#include <string.h>

#define TWIN_CELLS 4096   /* across the triangles: twins fall in one cell */
#define MIDDLE_BINS 1024  /* across them too, for the vote on the midline */
#define ENOUGH_TWINS 0.2F /* as a share of the vertices */
#define MOST_POINTS 6000  /* in the search for a turn */
#define GRID 20           /* cells on each side of the density grid; it must be even */

typedef struct cloud {
    tb_vec3 *points; /* in the frame */
    uint32_t count;
    tb_box bounds;
} cloud;

/* Each place once. Release the points with free(). */
static tb_status gather_cloud(const figure *whole, triangle_list triangles, const tb_affine *frame,
                              cloud *self) {
    bool *taken = tb_alloc_zeroed(whole->point_count, sizeof *taken);
    *self = (cloud){tb_alloc(3 * (size_t)triangles.count, sizeof(tb_vec3)), 0, tb_box_empty()};
    for (uint32_t i = 0; taken && self->points && i < 3 * triangles.count; i++) {
        uint32_t place = triangle_place(whole, triangles.items[i / 3], (int)(i % 3));
        if (!taken[place]) {
            taken[place] = true;
            self->points[self->count] = tb_point_in_frame(frame, whole->points[place]);
            tb_box_grow(&self->bounds, self->points[self->count++]);
        }
    }
    bool gathered = taken && self->points;
    free(taken);
    return gathered ? TB_OK : tb_out_of_memory(whole->log);
}

static float longest_side(tb_box bounds) {
    const float least = 1e-6F;
    return tb_max(tb_box_longest_side(bounds), least);
}

typedef struct twin_slot {
    uint32_t cell; /* 0 while it is free */
    float x;
} twin_slot;

/* Each pair of twins votes for its middle. Returns the share of points in the winning pairs. */
static float vote_on_middle(const cloud *self, twin_slot *slots, size_t capacity, float *middle) {
    uint32_t votes[MIDDLE_BINS + 1] = {0};
    double sums[MIDDLE_BINS + 1] = {0};
    float scale = 1 / longest_side(self->bounds);
    for (uint32_t i = 0; i < self->count; i++) {
        tb_vec3 at = tb_scale(tb_sub(self->points[i], self->bounds.low), scale);
        uint32_t cell =
            1 + (uint32_t)(at.y * TWIN_CELLS) * (TWIN_CELLS + 1) + (uint32_t)(at.z * TWIN_CELLS);
        size_t slot = (cell * 0x9E3779B1U >> 7) & (capacity - 1);
        while (slots[slot].cell && slots[slot].cell != cell) {
            slot = (slot + 1) & (capacity - 1);
        }
        if (slots[slot].cell) {
            float between = (slots[slot].x + self->points[i].x) / 2;
            int bin = (int)(tb_saturate((between - self->bounds.low.x) * scale) * MIDDLE_BINS);
            votes[bin]++;
            sums[bin] += between;
        }
        slots[slot] = (twin_slot){cell, self->points[i].x};
    }
    int best = 0; /* of two bins, since the middle may lie on their border */
    for (int bin = 1; bin < MIDDLE_BINS; bin++) {
        best = votes[bin] + votes[bin + 1] > votes[best] + votes[best + 1] ? bin : best;
    }
    uint32_t pairs = votes[best] + votes[best + 1];
    *middle = pairs > 0 ? (float)((sums[best] + sums[best + 1]) / pairs) : 0;
    return pairs > 0 ? 2 * (float)pairs / (float)self->count : 0;
}

/* The top of a body is its head, whatever its arms do. */
static float middle_of_top(const cloud *self) {
    const float top_share = 0.12F;
    tb_vec3 size = tb_box_size(self->bounds);
    bool is_body = size.y > 2 * size.z;
    float lowest = is_body ? self->bounds.high.y - top_share * size.y : self->bounds.low.y;
    tb_box top = tb_box_empty();
    for (uint32_t i = 0; i < self->count; i++) {
        if (self->points[i].y >= lowest) {
            tb_box_grow(&top, self->points[i]);
        }
    }
    return tb_box_centre(top).x;
}

tb_status tb_centre_frame(const figure *whole, triangle_list triangles, tb_affine *frame,
                          float *share) {
    cloud points;
    tb_status status = gather_cloud(whole, triangles, frame, &points);
    size_t capacity = 1;
    while (capacity < 2 * (size_t)points.count) {
        capacity *= 2;
    }
    twin_slot *slots = tb_alloc_zeroed(capacity, sizeof *slots);
    *share = 0;
    if (status == TB_OK && slots && points.count > 0) {
        float middle = 0;
        *share = vote_on_middle(&points, slots, capacity, &middle);
        middle = *share >= ENOUGH_TWINS ? middle : middle_of_top(&points);
        frame->origin = tb_add_scaled(frame->origin, frame->x, middle);
    }
    status = status == TB_OK && !slots ? tb_out_of_memory(whole->log) : status;
    free(slots);
    free(points.points);
    return status;
}

/* A plane, by its yaw and roll in degrees, and its offset in hundredths of the cloud's size. */
typedef struct plane {
    float values[3];
} plane;

static tb_affine plane_frame(const cloud *self, plane at) {
    tb_affine frame = tb_affine_multiply(tb_affine_rotation((tb_vec3){0, 1, 0}, at.values[0]),
                                         tb_affine_rotation((tb_vec3){0, 0, 1}, at.values[1]));
    float offset = at.values[2] * longest_side(self->bounds) / 100;
    frame.origin = tb_add_scaled(tb_box_centre(self->bounds), frame.x, offset);
    return frame;
}

/* The share of the points that have a twin within a cell, of `cells` across the cloud. */
static float likeness(const cloud *self, plane at, int cells) {
    float excess[GRID][GRID][GRID / 2 + 1]; /* of the right side over the left */
    memset(excess, 0, sizeof excess);
    tb_affine frame = plane_frame(self, at);
    float scale = (float)cells / longest_side(self->bounds);
    const float half = GRID / 2.0F;
    for (uint32_t i = 0; i < self->count; i++) {
        tb_vec3 point = tb_scale(tb_point_in_frame(&frame, self->points[i]), scale);
        float *row = excess[(int)tb_clamp(point.y + half, 0, GRID - 1)]
                           [(int)tb_clamp(point.z + half, 0, GRID - 1)];
        float out = tb_min(fabsf(point.x), half - 1);
        int cell = (int)out;
        float side = point.x < 0 ? -1 : 1;
        row[cell] += cell > 0 ? side * ((float)cell + 1 - out) : 0;
        row[cell + 1] += side * (out - (float)cell);
    }
    float unmatched = 0;
    for (int y = 0; y < GRID; y++) {
        for (int z = 0; z < GRID; z++) {
            for (int x = 0; x <= GRID / 2; x++) {
                unmatched += fabsf(excess[y][z][x]);
            }
        }
    }
    return 1 - unmatched / (float)self->count;
}

/* Tries a step each way in each value, for as long as one helps. */
static float descend(const cloud *self, plane *at, float step, int cells) {
    const int most_rounds = 6;
    float best = likeness(self, *at, cells);
    bool moved = true;
    for (int round = 0; moved && round < most_rounds; round++) {
        moved = false;
        for (int move = 0; move < 6; move++) {
            plane tried = *at;
            tried.values[move / 2] += (move % 2 ? step : -step) * (move / 2 == 2 ? 0.5F : 1);
            float score = likeness(self, tried, cells);
            if (score > best) {
                best = score;
                *at = tried;
                moved = true;
            }
        }
    }
    return best;
}

static bool find_turn(const cloud *self, tb_affine *found) {
    const float clear_gain = 0.1F;
    const float least_likeness = 0.6F;
    const int coarse = GRID / 2;
    plane start = {{0, 0, -tb_box_centre(self->bounds).x * 100 / longest_side(self->bounds)}};
    plane best = start;
    float score = 0;
    for (int yaw = -2; yaw <= 2; yaw++) {
        plane tried = {{15.0F * (float)yaw, 0, 0}};
        float reached = descend(self, &tried, 5, coarse);
        best = reached > score ? tried : best;
        score = tb_max(reached, score);
    }
    for (int halvings = 0; halvings < 4; halvings++) {
        score = descend(self, &best, 2.5F / (float)(1 << halvings), GRID);
    }
    *found = plane_frame(self, best);
    return score > least_likeness && score > likeness(self, start, GRID) + clear_gain;
}

tb_status tb_turn_frame(const figure *whole, triangle_list triangles, tb_affine *frame,
                        bool *turned) {
    cloud points;
    tb_status status = gather_cloud(whole, triangles, frame, &points);
    *turned = false;
    if (status == TB_OK && points.count > 0) {
        uint32_t stride = (points.count - 1) / MOST_POINTS + 1;
        points.count /= stride;
        for (uint32_t i = 0; i < points.count; i++) {
            points.points[i] = points.points[i * stride];
        }
        tb_affine found;
        *turned = find_turn(&points, &found);
        *frame = *turned ? tb_affine_multiply(*frame, found) : *frame;
    }
    free(points.points);
    return status;
}
