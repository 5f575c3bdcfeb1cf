#include "jobs/face/rig_answer.h"

#include "face/rig_outline.h"
#include "jobs/face/rig_file.h"

#define ROWS_PER_LEVEL 8
#define MOST_LINE_POINTS 96

static json_t *json_place(tb_vec2 place) {
    const double steps = 1e4;
    return json_pack("[ff]", round(place.x * steps) / steps, round(place.y * steps) / steps);
}

static json_t *json_world(const face_head *head, tb_vec2 place) {
    return job_json_vector(
        tb_transform_point(&head->frame.to_world, tb_rig_point_at(&head->frame, place)));
}

static json_t *json_place_of(const face_head *head, tb_vec3 world) {
    return json_place(
        tb_rig_place(&head->frame, tb_transform_point(&head->frame.from_world, world)));
}

void rig_answer_head(job *work, const face_head *head) {
    const tb_rig_frame *frame = &head->frame;
    json_t *levels = json_array();
    for (int row = 0; row <= TB_RIG_FRAME_ROWS; row += ROWS_PER_LEVEL) {
        float height = tb_mix(-TB_RIG_EXTENT, TB_RIG_EXTENT, (float)row / TB_RIG_FRAME_ROWS);
        tb_vec3 level = {height, frame->rows[row].y, frame->rows[row].scale};
        json_array_append_new(levels, job_json_vector(level));
    }
    job_set(work, "frame",
            json_pack("{so so so so so}", "origin", job_json_vector(frame->to_world.origin), "x",
                      job_json_vector(frame->to_world.x), "y", job_json_vector(frame->to_world.y),
                      "z", job_json_vector(frame->to_world.z), "levels", levels));
    json_t *landmarks = json_object();
    for (int i = 0; i < TB_LANDMARK_COUNT; i++) {
        tb_vec3 world = head->landmarks.points[i];
        json_object_set_new(landmarks, tb_landmark_name(i),
                            json_pack("{so so}", "world", job_json_vector(world), "place",
                                      json_place_of(head, world)));
    }
    job_set(work, "landmarks", landmarks);
}

static json_t *json_handles(const face_head *head, const tb_rig *rig, const tb_rig_shape *shape,
                            const tb_rig_outline *outline) {
    json_t *handles = json_array();
    for (size_t i = 0; outline->handles && i < outline->key->path.count; i++) {
        tb_rig_point handle = outline->handles[i];
        tb_vec2 typed = {handle.x, handle.y};
        tb_vec2 drawn = shape ? tb_rig_shape_point(rig, shape, handle) : typed;
        json_t *point = json_place(typed);
        if (handle.corner > 0) {
            json_array_append_new(point, json_real(handle.corner));
        }
        json_array_append_new(handles,
                              json_pack("{so so so}", "point", point, "place", json_place(drawn),
                                        "world", json_world(head, drawn)));
    }
    return handles;
}

static tb_status add_curve(job *work, const face_head *head, const tb_rig *rig,
                           const tb_rig_shape *shape, float angle, json_t *curves) {
    tb_rig_outline outline;
    TB_TRY(tb_rig_outline_at(rig, shape, angle, &work->arena, &outline, &work->log));
    json_t *line = json_array();
    json_t *world = json_array();
    for (size_t i = 0; i < outline.count; i += outline.count / MOST_LINE_POINTS + 1) {
        json_array_append_new(line, json_place(outline.points[i]));
        json_array_append_new(world, json_world(head, outline.points[i]));
    }
    const char *kind = shape ? rig_kind_name((int)shape->kind) : "terminator";
    json_t *curve = json_pack("{ss so so sf sb sf so so so}", "kind", kind, "name",
                              job_json_text(shape && shape->name ? shape->name : kind), "shape",
                              shape ? json_integer(shape - rig->shapes) : json_null(), "key",
                              (double)outline.key->angle, "on_key", outline.on_key, "scale",
                              shape && shape->of_nose ? (double)rig->nose : 1.0, "line", line,
                              "world", world, "handles", json_handles(head, rig, shape, &outline));
    return json_array_append_new(curves, curve) == 0 ? TB_OK : tb_out_of_memory(&work->log);
}

tb_status rig_answer_curves(job *work, const face_head *head, const tb_rig *rig, float angle) {
    json_t *curves = json_array();
    tb_status status = add_curve(work, head, rig, NULL, angle, curves);
    for (size_t i = 0; i < rig->shape_count && status == TB_OK; i++) {
        status = add_curve(work, head, rig, &rig->shapes[i], angle, curves);
    }
    job_set(work, "curves", curves);
    return status;
}

tb_status rig_answer_places(job *work, const face_head *head, const char *list) {
    double *numbers = NULL;
    size_t count = 0;
    if (!options_parse_numbers(list, &work->arena, &numbers, &count) || count % 3 != 0) {
        return tb_fail(&work->log, TB_BAD_USAGE, "`locate` takes three numbers for each point");
    }
    json_t *places = json_array();
    for (const double *at = numbers; at < numbers + count; at += 3) {
        tb_vec3 world = {(float)at[0], (float)at[1], (float)at[2]};
        json_array_append_new(places, json_place_of(head, world));
    }
    job_set(work, "located", places);
    return TB_OK;
}
