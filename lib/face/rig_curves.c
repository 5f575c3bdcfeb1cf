/* Turns a rig's control points into what its field is measured from: a table of where each key of
 * the terminator crosses each row, and polylines for the shapes and strokes. */
#include "face/rig_parts.h"

#include <stdlib.h>
#include <string.h>

#define SETTLING 0.3F    /* past its end, a terminator's key turns upright over about this far */
#define LEAST_RISE 1e-3F /* between two of its points */
#define BALL_HEIGHT 1.6F /* from the eyes to the poles of the round head */
#define MOST_PIECES 32   /* in the polyline from one control point to the next */
#define LONE_SLOPE 300   /* degrees for each unit, in a shape with one key */

static int compare_heights(const void *a, const void *b) {
    const tb_rig_point *first = a;
    const tb_rig_point *second = b;
    if (first->y != second->y) {
        return first->y < second->y ? -1 : 1;
    }
    return (first->x > second->x) - (first->x < second->x);
}

/* The run of x over y, from point `from` to point `to`. */
static float lean(const tb_rig_point *points, size_t from, size_t to) {
    return from == to ? 0 : (points[to].x - points[from].x) / (points[to].y - points[from].y);
}

/* The curve's lean at point `at`, for the stretch that starts at point `start`. */
static float lean_at(const tb_rig_point *points, size_t count, size_t at, size_t start) {
    float smooth = lean(points, at > 0 ? at - 1 : at, at + 1 < count ? at + 1 : at);
    return tb_mix(smooth, lean(points, start, start + 1), points[at].corner);
}

/* `points` rise. */
static float crossing(const tb_rig_point *points, size_t count, float y) {
    size_t last = count - 1;
    if (last == 0) {
        return points->x;
    }
    if (y <= points->y || y >= points[last].y) {
        size_t end = y <= points->y ? 0 : last;
        float past = y - points[end].y;
        float leaning = end == 0 ? lean(points, 0, 1) : lean(points, last - 1, last);
        return points[end].x + leaning * SETTLING * past / (SETTLING + fabsf(past));
    }
    size_t i = 0;
    while (points[i + 1].y < y) {
        i++;
    }
    float rise = points[i + 1].y - points[i].y;
    return rig_cubic(points[i].x, points[i + 1].x, lean_at(points, count, i, i) * rise,
                     lean_at(points, count, i + 1, i) * rise, (y - points[i].y) / rise);
}

static tb_status place_key(const tb_rig *rig, int knot, tb_arena *arena, tb_rig_field *field,
                           tb_log *log) {
    const float narrowest = 0.2F; /* the ball is no thinner, so that the neck has a width */
    const tb_rig_key *key = &rig->terminator.keys[knot - 1];
    size_t count = key->path.count;
    tb_rig_point *points = TB_NEW(arena, tb_rig_point, count);
    if (!points) {
        return tb_out_of_memory(log);
    }
    memcpy(points, key->path.points, count * sizeof *points);
    qsort(points, count, sizeof *points, compare_heights);
    for (size_t i = 1; i < count; i++) {
        points[i].y = tb_max(points[i].y, points[i - 1].y + LEAST_RISE);
    }
    field->angles[knot] = key->angle;
    float on_ball = -cosf(tb_radians(key->angle));
    for (int row = 0; row <= RIG_ROWS; row++) {
        float y = tb_mix(-TB_RIG_EXTENT, TB_RIG_EXTENT, (float)row / RIG_ROWS);
        float up = y * y / (BALL_HEIGHT * BALL_HEIGHT);
        float ball = tb_mix(narrowest, 1, expf(-up * (0.6F + up)));
        field->knots[row * field->knot_count + knot].x =
            tb_mix(crossing(points, count, y), on_ball * ball, rig->roundness);
    }
    return TB_OK;
}

/* A key that would cross an earlier one gives way. */
static void order_row(const tb_rig_field *field, rig_knot *knots) {
    const float *angles = field->angles;
    int last = field->knot_count - 1;
    knots[0].x = -TB_RIG_EXTENT;
    knots[last].x = TB_RIG_EXTENT;
    float before = 0;
    for (int k = 0; k < last; k++) {
        float span = angles[k + 1] - angles[k];
        knots[k + 1].x = tb_max(knots[k + 1].x, knots[k].x + span / RIG_STEEPEST);
        float after = span / (knots[k + 1].x - knots[k].x);
        knots[k].slope = k > 0 ? rig_joined_slope(before, after) : after / 2;
        before = after;
    }
    knots[last].slope = before / 2;
}

static tb_status tabulate_terminator(const tb_rig *rig, tb_arena *arena, tb_rig_field *field,
                                     tb_log *log) {
    int count = (int)rig->terminator.count + 2;
    field->knot_count = count;
    field->angles[count - 1] = TB_FACE_BACK;
    field->knots = TB_NEW(arena, rig_knot, (size_t)(RIG_ROWS + 1) * count);
    if (!field->knots) {
        return tb_out_of_memory(log);
    }
    for (int knot = 1; knot < count - 1; knot++) {
        TB_TRY(place_key(rig, knot, arena, field, log));
    }
    for (size_t row = 0; row <= RIG_ROWS; row++) {
        order_row(field, field->knots + row * count);
    }
    return TB_OK;
}

static tb_vec3 corner_of(const tb_rig *rig, const tb_rig_shape *shape, tb_rig_path path,
                         size_t index) {
    tb_vec2 point = tb_rig_shape_point(rig, shape, path.points[index % path.count]);
    return (tb_vec3){point.x, point.y, 0};
}

/* Adds the curve from point `i` to the next, without its start. It passes a smooth point along the
 * line between that point's neighbours. */
static size_t flatten_stretch(const tb_rig *rig, const tb_rig_shape *shape, tb_rig_path path,
                              size_t i, float tolerance, tb_vec2 *points) {
    tb_vec3 from = corner_of(rig, shape, path, i);
    tb_vec3 to = corner_of(rig, shape, path, i + 1);
    tb_vec3 chord = tb_sub(to, from);
    tb_vec3 ways[] = {tb_sub(to, corner_of(rig, shape, path, i + path.count - 1)),
                      tb_sub(corner_of(rig, shape, path, i + 2), from)};
    float bend = 0;
    for (size_t end = 0; end < 2; end++) {
        ways[end] = tb_mix3(tb_scale(tb_normalize(ways[end]), tb_length(chord)), chord,
                            path.points[(i + end) % path.count].corner);
        bend += tb_length(tb_sub(ways[end], chord));
    }
    /* The second derivative is at most 4 bend, and a chord strays by an eighth of that. */
    int pieces = (int)tb_clamp(ceilf(sqrtf(bend / (2 * tolerance))), 1, MOST_PIECES);
    for (int piece = 1; piece <= pieces; piece++) {
        float t = (float)piece / (float)pieces;
        points[piece - 1] = (tb_vec2){rig_cubic(from.x, to.x, ways[0].x, ways[1].x, t),
                                      rig_cubic(from.y, to.y, ways[0].y, ways[1].y, t)};
    }
    points[pieces - 1] = (tb_vec2){to.x, to.y};
    return (size_t)pieces;
}

static void find_box(rig_patch *patch) {
    const rig_polyline *ring = patch->rings;
    patch->low = patch->high = ring->points[0];
    for (const tb_vec2 *point = ring->points; point < ring->points + ring->count; point++) {
        patch->low = (tb_vec2){tb_min(patch->low.x, point->x), tb_min(patch->low.y, point->y)};
        patch->high = (tb_vec2){tb_max(patch->high.x, point->x), tb_max(patch->high.y, point->y)};
    }
}

static bool start_patch(tb_rig_kind kind, size_t rings, tb_arena *arena, rig_patch *patch) {
    *patch =
        (rig_patch){kind == TB_RIG_LIGHT ? 1 : -1, (int)rings, TB_NEW(arena, rig_polyline, rings),
                    TB_NEW(arena, float, rings), .lone_slope = LONE_SLOPE};
    return patch->rings && patch->angles;
}

static tb_status add_shape(const tb_rig *rig, const tb_rig_shape *shape, float tolerance,
                           tb_arena *arena, rig_patch *patch, tb_log *log) {
    size_t rings = shape->outlines.count;
    if (!start_patch(shape->kind, rings, arena, patch)) {
        return tb_out_of_memory(log);
    }
    for (size_t ring = 0; ring < rings; ring++) {
        const tb_rig_key *key = &shape->outlines.keys[patch->sign > 0 ? ring : rings - 1 - ring];
        tb_vec2 *points = TB_NEW(arena, tb_vec2, key->path.count * MOST_PIECES + 1);
        if (!points) {
            return tb_out_of_memory(log);
        }
        size_t count = 1;
        points[0] = tb_rig_shape_point(rig, shape, key->path.points[0]);
        for (size_t i = 0; i < key->path.count; i++) {
            count += flatten_stretch(rig, shape, key->path, i, tolerance, points + count);
        }
        patch->rings[ring] = (rig_polyline){points, count};
        patch->angles[ring] = patch->sign * key->angle;
    }
    find_box(patch);
    return TB_OK;
}

static tb_status add_stroke(const tb_rig_stroke *stroke, tb_arena *arena, rig_patch *patch,
                            tb_log *log) {
    size_t count = stroke->path.count > 1 ? stroke->path.count : 2;
    tb_vec2 *points = TB_NEW(arena, tb_vec2, count);
    if (!start_patch(stroke->kind, 1, arena, patch) || !points) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < count; i++) {
        tb_rig_point point = stroke->path.points[i % stroke->path.count];
        points[i] = (tb_vec2){point.x, point.y};
    }
    patch->rings[0] = (rig_polyline){points, count};
    patch->angles[0] = patch->sign * stroke->angle;
    patch->radius = stroke->radius;
    patch->lone_slope = tb_min(stroke->carry / stroke->radius, RIG_STEEPEST);
    find_box(patch);
    return TB_OK;
}

tb_status tb_rig_field_create(const tb_rig *rig, float tolerance, tb_arena *arena,
                              const tb_rig_field **field, tb_log *log) {
    tb_rig_field *made = TB_NEW(arena, tb_rig_field, 1);
    rig_patch *patches = TB_NEW(arena, rig_patch, rig->shape_count + rig->stroke_count);
    if (!made || !patches) {
        return tb_out_of_memory(log);
    }
    *field = made;
    made->patches = patches;
    for (size_t i = 0; i < rig->shape_count; i++) {
        const tb_rig_shape *shape = &rig->shapes[i];
        if (!shape->of_nose || rig->nose > 0) {
            TB_TRY(add_shape(rig, shape, tolerance, arena, &patches[made->patch_count++], log));
        }
    }
    for (size_t i = 0; i < rig->stroke_count; i++) {
        TB_TRY(add_stroke(&rig->strokes[i], arena, &patches[made->patch_count++], log));
    }
    return tabulate_terminator(rig, arena, made, log);
}
