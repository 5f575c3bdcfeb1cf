/* Cuts contours into few straight edges, by Zhao and Saalfeld's sleeve fitting. */
#include "image/contour_parts.h"

#define TOLERANCE 0.01F /* texels */
/* Points at an end whose chord gives the way on: past the frame, and past a stretch left out. */
#define FRAME_CHORD 24
#define GAP_CHORD 6
#define MOST_PAST_ISLAND 0.125F /* of the image's side: about a band's width */

/* Some points of a loop, which may pass its end. */
typedef struct stretch {
    const tb_image *island;
    const tb_vec2 *loop;
    size_t loop_size;
    size_t first;
    size_t count;
} stretch;

static tb_vec2 point_of(const stretch *self, size_t i) {
    size_t at = self->first + i;
    return self->loop[at < self->loop_size ? at : at - self->loop_size];
}

static float cross(tb_vec2 a, tb_vec2 b) {
    return a.x * b.y - a.y * b.x;
}

/* The last point that one segment from `start` can reach. */
static size_t longest_chord(const stretch *self, size_t start) {
    tb_vec2 origin = point_of(self, start);
    tb_vec2 low = {0, 0}; /* the cone of directions that pass near every point so far */
    tb_vec2 high = {0, 0};
    float farthest = 0;
    size_t end = start + 1;
    for (; end < self->count; end++) {
        tb_vec2 point = point_of(self, end);
        tb_vec2 way = {point.x - origin.x, point.y - origin.y};
        float length = sqrtf(way.x * way.x + way.y * way.y);
        if (length < farthest || cross(low, way) < 0 || cross(way, high) < 0) {
            break;
        }
        farthest = length;
        if (length > TOLERANCE) {
            float slack = TOLERANCE / length;
            tb_vec2 lower = {way.x + way.y * slack, way.y - way.x * slack};
            tb_vec2 higher = {way.x - way.y * slack, way.y + way.x * slack};
            low = cross(low, lower) >= 0 ? lower : low;
            high = cross(higher, high) >= 0 ? higher : high;
        }
    }
    return end - 1;
}

/* Returns the length. */
static float add_scaled(tb_edges *edges, tb_vec2 from, tb_vec2 to, tb_vec2 scale) {
    return tb_edges_add_segment(edges, (tb_vec2){from.x * scale.x, from.y * scale.y},
                                (tb_vec2){to.x * scale.x, to.y * scale.y});
}

/* Without this, texels near an edge's end would measure to that point instead of to its line. The
 * edge goes on by its last chord, or, where that leads out of the frame, by the image's size. */
static void run_on(tb_edges *edges, const tb_contours *contours, const stretch *self, bool at_start,
                   tb_vec2 scale) {
    size_t last = self->count - 1;
    bool framed =
        tb_is_past_frame(contours, point_of(self, at_start ? self->loop_size - 1 : last + 1));
    size_t chord = framed && last >= FRAME_CHORD ? FRAME_CHORD : GAP_CHORD;
    tb_vec2 end = point_of(self, at_start ? 0 : last);
    tb_vec2 inner = point_of(self, at_start ? chord : last - chord);
    tb_vec2 way = {end.x - inner.x, end.y - inner.y};
    bool leaves = tb_is_past_frame(contours, (tb_vec2){end.x + way.x, end.y + way.y});
    float side = (float)tb_max_int(contours->width, contours->height);
    float chords = side / tb_max(sqrtf(way.x * way.x + way.y * way.y), 1);
    float reach = framed && leaves ? chords : 1;
    while (self->island && !framed && reach < MOST_PAST_ISLAND * chords &&
           !tb_on_island(self->island, end.x + way.x * (reach + 1), end.y + way.y * (reach + 1))) {
        reach++;
    }
    if (leaves || !framed) {
        add_scaled(edges, end, (tb_vec2){end.x + way.x * reach, end.y + way.y * reach}, scale);
    }
}

static void add_stretch(tb_edges *edges, const tb_contours *contours, const stretch *self,
                        tb_vec2 scale) {
    size_t last = self->count - 1;
    for (size_t start = 0; start < last;) {
        size_t end = longest_chord(self, start);
        edges->length += add_scaled(edges, point_of(self, start), point_of(self, end), scale);
        start = end;
    }
    if (last >= GAP_CHORD && self->count <= self->loop_size) {
        run_on(edges, contours, self, true, scale);
        run_on(edges, contours, self, false, scale);
    }
}

static bool is_kept(const tb_contours *contours, const bool *keep, size_t point) {
    return (!keep || keep[point]) && !tb_is_past_frame(contours, contours->points[point]);
}

void tb_edges_add(tb_edges *edges, const tb_contours *contours, const bool *keep,
                  const tb_image *island, tb_vec2 scale) {
    for (size_t loop = 0; loop < contours->loop_count; loop++) {
        size_t start = tb_loop_start(contours, loop);
        size_t size = contours->loop_ends[loop] - start;
        stretch run = {island, contours->points + start, size, 0, 0};
        size_t gap = 0;
        while (gap < size && is_kept(contours, keep, start + gap)) {
            gap++;
        }
        if (gap == size) {
            run.count = size + 1;
            add_stretch(edges, contours, &run, scale);
            continue;
        }
        for (size_t step = 0, i = gap; step < size; step++) {
            i = i + 1 < size ? i + 1 : 0;
            if (is_kept(contours, keep, start + i)) {
                run.first = run.count == 0 ? i : run.first;
                run.count++;
            } else if (run.count > 0) {
                add_stretch(edges, contours, &run, scale);
                run.count = 0;
            }
        }
    }
}
