/* A hard edge says only that the contour passes between two texels. Each point takes its place from
 * the widest smoothing that still passes between all such pairs near it, so that long stairs become
 * slopes. No smoothing reaches across a corner. */
#include "image/contour_parts.h"

#include <stdlib.h>

#define WIDEST_RADIUS 32
#define TOLERANCE 0.1 /* texels by which a smoothing may miss a pair */
#define LEAST_HARD_SHARE 0.25
#define CORNER_REACH 4 /* points to each side, over which a turn of 60 degrees is a corner */

typedef struct place {
    double x, y;
} place;

static bool is_midway(float coordinate) {
    return coordinate == (float)(int)coordinate;
}

/* A box filter around the loop. */
static void blur(const place *in, place *out, size_t count, size_t radius) {
    place sum = {0, 0};
    for (size_t i = count - radius; i <= count + radius; i++) {
        sum = (place){sum.x + in[i % count].x, sum.y + in[i % count].y};
    }
    double weight = 1.0 / (double)(2 * radius + 1);
    size_t entering = radius + 1;
    size_t leaving = count - radius;
    for (size_t i = 0; i < count; i++) {
        out[i] = (place){sum.x * weight, sum.y * weight};
        sum.x += in[entering].x - in[leaving].x;
        sum.y += in[entering].y - in[leaving].y;
        entering = entering + 1 < count ? entering + 1 : 0;
        leaving = leaving + 1 < count ? leaving + 1 : 0;
    }
}

/* Tukey's twicing of a triangle filter, which does not shrink curves. */
static void smooth(const place *raw, place *out, place *scratch, size_t count, size_t radius) {
    place *twice = scratch + count;
    blur(raw, scratch, count, radius);
    blur(scratch, out, count, radius);
    blur(out, scratch, count, radius);
    blur(scratch, twice, count, radius);
    for (size_t i = 0; i < count; i++) {
        out[i] = (place){2 * out[i].x - twice[i].x, 2 * out[i].y - twice[i].y};
    }
}

/* Slides a point between its two texels onto the smoothed loop. False if the loop misses them. */
static bool project(place raw, place on_loop, place tangent, place *moved) {
    const double reach = 0.5 - TB_CENTRE_CLEARANCE;
    double miss = (on_loop.x - raw.x) * tangent.y - (on_loop.y - raw.y) * tangent.x;
    bool along_x = is_midway((float)raw.x);
    double gain = along_x ? tangent.y : (is_midway((float)raw.y) ? -tangent.x : 0);
    double slide = gain != 0 ? miss / gain : 0;
    slide = slide > reach ? reach : (slide < -reach ? -reach : slide);
    *moved = along_x ? (place){raw.x + slide, raw.y} : (place){raw.x, raw.y + slide};
    double left = miss - slide * gain;
    return left * left < TOLERANCE * TOLERANCE * (tangent.x * tangent.x + tangent.y * tangent.y);
}

static void find_corners(const place *raw, size_t count, bool *corners) {
    for (size_t i = 0; i < count; i++) {
        place before = raw[i >= CORNER_REACH ? i - CORNER_REACH : i + count - CORNER_REACH];
        place after = raw[i + CORNER_REACH < count ? i + CORNER_REACH : i + CORNER_REACH - count];
        place in = {raw[i].x - before.x, raw[i].y - before.y};
        place out = {after.x - raw[i].x, after.y - raw[i].y};
        corners[i] = fabs(in.x * out.y - in.y * out.x) > sqrt(3) * (in.x * out.x + in.y * out.y);
    }
}

/* Moves the points that have no miss and no corner within `guard` points. False if there are none.
 */
static bool adopt(const place *raw, const bool *corners, const place *loop, place *moved,
                  size_t count, size_t guard, tb_vec2 *points) {
    bool any = false;
    size_t clear = 0;
    size_t middle = count - guard;
    for (size_t step = 0, i = 0; step < count + 2 * guard; step++) {
        size_t next = i + 1 < count ? i + 1 : 0;
        place before = loop[i > 0 ? i - 1 : count - 1];
        place tangent = {loop[next].x - before.x, loop[next].y - before.y};
        clear = !corners[i] && project(raw[i], loop[i], tangent, &moved[i]) ? clear + 1 : 0;
        if (clear > 2 * guard) {
            points[middle] = (tb_vec2){(float)moved[middle].x, (float)moved[middle].y};
            any = true;
        }
        i = next;
        middle = middle + 1 < count ? middle + 1 : 0;
    }
    return any;
}

bool tb_loop_smooth(tb_vec2 *points, size_t count) {
    const size_t points_for_each_radius = 12;
    size_t hard = 0;
    for (size_t i = 0; i < count; i++) {
        hard += is_midway(points[i].x) || is_midway(points[i].y);
    }
    if (count < points_for_each_radius || (double)hard < LEAST_HARD_SHARE * (double)count) {
        return true;
    }
    place *raw = tb_alloc_zeroed(count, 4 * sizeof *raw + sizeof(bool));
    if (!raw) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        raw[i] = (place){points[i].x, points[i].y};
    }
    place *loop = raw + count;
    place *scratch = loop + count;
    bool *corners = (bool *)(scratch + 2 * count);
    find_corners(raw, count, corners);
    for (size_t radius = 1; radius <= WIDEST_RADIUS && radius * points_for_each_radius <= count;
         radius *= 2) {
        smooth(raw, loop, scratch, count, radius);
        if (!adopt(raw, corners, loop, scratch, count, 2 * radius, points)) {
            break;
        }
    }
    free(raw);
    return true;
}
