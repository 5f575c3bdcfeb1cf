/* The curves are read back from the field, so an editor shows just what is baked. */
#include "face/rig_outline.h"

#include "face/planes.h"
#include "face/rig_parts.h"

#include <string.h>

#define TOLERANCE 1e-3F
#define TERMINATOR_POINTS 65
#define TERMINATOR_REACH 1.4F /* above and below the eyes */
#define GRID 96
#define MARGIN 0.05F /* about a shape's outermost key */
#define SAME_ANGLE 0.1F

static tb_status trace_terminator(const tb_rig *rig, float angle, tb_arena *arena,
                                  tb_rig_outline *outline, tb_log *log) {
    const tb_rig_field *field = NULL;
    tb_rig alone = {.roundness = rig->roundness, .terminator = rig->terminator};
    TB_TRY(tb_rig_field_create(&alone, TOLERANCE, arena, &field, log));
    outline->points = TB_NEW(arena, tb_vec2, TERMINATOR_POINTS);
    if (!outline->points) {
        return tb_out_of_memory(log);
    }
    outline->count = TERMINATOR_POINTS;
    for (size_t i = 0; i < TERMINATOR_POINTS; i++) {
        float y = tb_mix(TERMINATOR_REACH, -TERMINATOR_REACH, (float)i / (TERMINATOR_POINTS - 1));
        outline->points[i] = (tb_vec2){tb_rig_terminator_at(field, angle, y), y};
    }
    /* Handles stand where they are typed, so the keys are read without the roundness. */
    alone.roundness = 0;
    TB_TRY(outline->on_key ? TB_OK : tb_rig_field_create(&alone, TOLERANCE, arena, &field, log));
    for (size_t i = 0; !outline->on_key && i < outline->key->path.count; i++) {
        outline->handles[i].x = tb_rig_terminator_at(field, angle, outline->handles[i].y);
    }
    return TB_OK;
}

typedef struct tracing {
    tb_vec2 low;
    tb_vec2 step;
    tb_image places;
    tb_image plane;
    tb_image mask;
    tb_contours contours;
} tracing;

static tb_vec2 place_of(const tracing *self, tb_vec2 texel) {
    return (tb_vec2){self->low.x + self->step.x * texel.x, self->low.y + self->step.y * texel.y};
}

static tb_status trace_patch(const rig_patch *patch, float angle, tracing *self, tb_log *log) {
    self->low = (tb_vec2){patch->low.x - MARGIN, patch->low.y - MARGIN};
    self->step = (tb_vec2){(patch->high.x + MARGIN - self->low.x) / GRID,
                           (patch->high.y + MARGIN - self->low.y) / GRID};
    TB_TRY(tb_image_create(&self->places, GRID, GRID, 2, TB_FLOAT, log));
    TB_TRY(tb_image_create(&self->plane, GRID, GRID, 1, TB_FLOAT, log));
    for (int y = 0; y < GRID; y++) {
        tb_vec2 *row = tb_image_row(&self->places, y);
        for (int x = 0; x < GRID; x++) {
            row[x] = place_of(self, (tb_vec2){(float)x + 0.5F, (float)y + 0.5F});
        }
    }
    /* The patch is laid over the opposite of its kind: a terminator with one angle everywhere. */
    rig_knot knots[2 * (RIG_ROWS + 1)];
    for (size_t i = 0; i < TB_COUNT(knots); i++) {
        knots[i] = (rig_knot){i % 2 ? TB_RIG_EXTENT : -TB_RIG_EXTENT};
    }
    float ground = patch->sign > 0 ? 0 : TB_FACE_BACK;
    rig_patch only = *patch;
    tb_rig_field field = {2, {ground, ground}, knots, &only, 1};
    TB_TRY(tb_rig_field_draw(&field, &self->places, 1, &self->plane, log));
    float *values = self->plane.pixels;
    for (int i = 0; i < GRID * GRID; i++) {
        values[i] = 0.5F + patch->sign * (values[i] - angle / TB_FACE_BACK) / 2;
    }
    TB_TRY(tb_plane_cut(&self->plane, &(float){0.5F}, 1, &self->mask, log));
    return tb_contours_trace(&self->mask, &self->contours, log);
}

static tb_status keep_longest_loop(const tracing *self, tb_arena *arena, tb_rig_outline *outline,
                                   tb_log *log) {
    const tb_vec2 *loop = NULL;
    for (size_t i = 0; i < self->contours.loop_count; i++) {
        size_t start = tb_loop_start(&self->contours, i);
        if (self->contours.loop_ends[i] - start > outline->count) {
            loop = self->contours.points + start;
            outline->count = self->contours.loop_ends[i] - start;
        }
    }
    outline->points = TB_NEW(arena, tb_vec2, outline->count);
    for (size_t i = 0; loop && outline->points && i < outline->count; i++) {
        outline->points[i] = place_of(self, loop[i]);
    }
    return outline->points ? TB_OK : tb_out_of_memory(log);
}

static void move_handles(const tb_rig *rig, const tb_rig_shape *shape, tb_rig_outline *outline) {
    float scale = shape->of_nose ? rig->nose : 1;
    for (size_t i = 0; i < outline->key->path.count; i++) {
        tb_rig_point *handle = &outline->handles[i];
        tb_vec2 from = tb_rig_shape_point(rig, shape, *handle);
        float nearest = INFINITY;
        for (const tb_vec2 *to = outline->points; to < outline->points + outline->count; to++) {
            float distance = hypotf(to->x - from.x, to->y - from.y);
            if (distance < nearest) {
                nearest = distance;
                handle->x = to->x / scale;
                handle->y = TB_RIG_NOSE + (to->y - TB_RIG_NOSE) / scale;
            }
        }
    }
}

static tb_status trace_shape(const tb_rig *rig, const tb_rig_shape *shape, float angle,
                             tb_arena *arena, tb_rig_outline *outline, tb_log *log) {
    tb_rig alone = {.nose = rig->nose, .terminator = rig->terminator, shape, 1};
    alone.terminator.count = 1;
    const tb_rig_field *field = NULL;
    TB_TRY(tb_rig_field_create(&alone, TOLERANCE, arena, &field, log));
    const rig_patch *patch = field->patches;
    /* Before its outermost key, a shape has merged into what lies under it. */
    if (field->patch_count == 0 || patch->sign * angle < patch->angles[0] - SAME_ANGLE) {
        outline->handles = NULL;
        return TB_OK;
    }
    tracing self = {0};
    tb_status status = trace_patch(patch, angle, &self, log);
    if (status == TB_OK) {
        status = keep_longest_loop(&self, arena, outline, log);
    }
    tb_image_free(&self.places);
    tb_image_free(&self.plane);
    tb_image_free(&self.mask);
    tb_contours_free(&self.contours);
    if (status == TB_OK && !outline->on_key) {
        move_handles(rig, shape, outline);
        outline->handles = outline->count > 0 ? outline->handles : NULL;
    }
    return status;
}

tb_status tb_rig_outline_at(const tb_rig *rig, const tb_rig_shape *shape, float angle,
                            tb_arena *arena, tb_rig_outline *outline, tb_log *log) {
    tb_rig_keys curve = shape ? shape->outlines : rig->terminator;
    *outline = (tb_rig_outline){.key = curve.keys};
    float nearest = INFINITY;
    for (const tb_rig_key *key = curve.keys; key < curve.keys + curve.count; key++) {
        float away = fabsf(key->angle - angle);
        /* The point where a shape vanishes has too few handles to lend. */
        away += shape && key->path.count == 1 && away >= SAME_ANGLE ? TB_FACE_BACK : 0;
        if (away < nearest) {
            nearest = away;
            outline->key = key;
        }
    }
    outline->on_key = nearest < SAME_ANGLE;
    tb_rig_path path = outline->key->path;
    outline->handles = TB_NEW(arena, tb_rig_point, path.count);
    if (!outline->handles) {
        return tb_out_of_memory(log);
    }
    memcpy(outline->handles, path.points, path.count * sizeof *path.points);
    return shape ? trace_shape(rig, shape, angle, arena, outline, log)
                 : trace_terminator(rig, angle, arena, outline, log);
}
