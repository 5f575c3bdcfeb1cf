#include "jobs/preview/questions.h"

#include "base/session.h"
#include "jobs/preview/spots.h"
#include "jobs/preview/styles.h"
#include "jobs/reference/controls.h"
#include "render/parts.h"
#include "render/pick.h"
#include "render/stage.h"

static json_t *json_pair(tb_vec2 v) {
    return json_pack("[ff]", (double)v.x, (double)v.y);
}

static json_t *material_name(const preview *self, size_t part) {
    const tb_scene *scene = &self->subject.model.scene;
    int material = tb_part_material(scene, &self->parts.items[part]);
    return material >= 0 ? job_json_text(scene->materials[material].name) : json_null();
}

static tb_status read_numbers(job *work, const char *name, const char *text, size_t each,
                              double **numbers, size_t *count) {
    if (!options_parse_numbers(text, &work->arena, numbers, count) || *count % each != 0) {
        return tb_fail(&work->log, TB_BAD_USAGE, "`%s` takes %zu numbers for each point", name,
                       each);
    }
    return TB_OK;
}

static json_t *describe_pick(const preview *self, tb_pick found) {
    if (found.part < 0) {
        return json_pack("{sn so?}", "part", "point", job_json_vector(found.point));
    }
    return json_pack("{si so? so ss so? so?}", "part", found.part, "point",
                     job_json_vector(found.point), "material",
                     material_name(self, (size_t)found.part), "role",
                     tb_feature_name((int)self->features[found.part]), "uv", json_pair(found.uv),
                     "band", found.band >= 0 ? json_integer(found.band) : NULL);
}

static tb_status answer_picks(preview *self) {
    const preview_questions *asked = &self->settings.asked;
    double *numbers = NULL;
    size_t count = 0;
    bool *among = NULL;
    TB_TRY(read_numbers(self->work, "pick", asked->pick, 2, &numbers, &count));
    TB_TRY(preview_select(self, asked->among, false, &among));
    json_t *picked = json_array();
    for (size_t i = 0; i < count && tb_carry_on(NULL) == TB_OK; i += 2) {
        tb_vec2 place = {(float)numbers[i], (float)numbers[i + 1]};
        tb_pick found = tb_stage_pick(self->stage, &self->render, place, among);
        json_array_append_new(picked, describe_pick(self, found));
    }
    job_set(self->work, "picked", picked);
    return tb_carry_on(&self->work->log);
}

static tb_status answer_places(preview *self) {
    double *numbers = NULL;
    size_t count = 0;
    TB_TRY(read_numbers(self->work, "locate", self->settings.asked.locate, 3, &numbers, &count));
    json_t *located = json_array();
    for (const double *at = numbers; at < numbers + count; at += 3) {
        tb_vec3 point = {(float)at[0], (float)at[1], (float)at[2]};
        tb_vec2 place;
        bool in_front = tb_stage_place_of(self->stage, &self->render, point, &place);
        json_t *pair = in_front ? json_pair(place) : NULL;
        json_array_append_new(located, pair ? pair : json_null());
    }
    job_set(self->work, "located", located);
    return TB_OK;
}

const char *preview_picture_name(const preview *self, int picture) {
    const tb_scene *scene = &self->subject.model.scene;
    if ((uint32_t)picture >= scene->picture_count) {
        return self->files.items[(uint32_t)picture - scene->picture_count];
    }
    const tb_picture *own = &scene->pictures[picture];
    return own->path ? own->path : own->name;
}

/* The character's own holds only while its own ramp for the day does. */
static const char *night_ramp_of(const preview *self, size_t part) {
    const tb_binding *binding = preview_binding(self, part);
    int cool = binding ? binding->maps[TB_USE_COOL_RAMP].picture : -1;
    int ramp = self->parts.items[part].style.maps[TB_RAMP].picture;
    bool holds = cool >= 0 && (ramp == cool || ramp == binding->maps[TB_USE_RAMP].picture);
    return holds && !self->night_ramps[part] ? preview_picture_name(self, cool)
                                             : self->night_ramps[part];
}

/* In the keys of `materials`. */
static json_t *settings_of(const preview *self, size_t part) {
    preview_material material = {self->parts.items[part].style, .role = (int)self->features[part]};
    const stage_part *staged = &self->stage->parts[part];
    if (staged->maps[TB_RAMP]) {
        material.style.ramp.curve = (int)tb_part_ramp_curve(staged);
    }
    json_t *values = controls_values(preview_material_options, &material);
    option_rows rows;
    options_flatten(preview_material_options, &rows);
    for (const option *row = rows.rows; row < rows.rows + rows.count; row++) {
        size_t map = (row->offset - offsetof(preview_material, maps)) / sizeof *material.maps;
        if (row->type == OPTION_INPUT && map < TB_MAP_COUNT && has_map(&material.style, (int)map)) {
            const char *name = preview_picture_name(self, material.style.maps[map].picture);
            json_object_set_new(values, row->name, job_json_text(name ? name : ""));
        }
    }
    const char *night = night_ramp_of(self, part);
    if (night) {
        json_object_set_new(values, "night-ramp", job_json_text(night));
    }
    return values;
}

static void answer_description(const preview *self) {
    const tb_scene *scene = &self->subject.model.scene;
    json_t *parts = json_array();
    for (size_t i = 0; i < self->parts.count; i++) {
        json_array_append_new(parts, json_pack("{so so}", "material", material_name(self, i),
                                               "settings", settings_of(self, i)));
    }
    job_set(self->work, "parts", parts);
    json_t *shapes = json_array();
    for (const tb_mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++) {
        for (size_t i = 0; i < mesh->shape_count; i++) {
            const tb_shape *shape = &mesh->shapes[i];
            json_array_append_new(shapes, json_pack("{so sf}", "name", job_json_text(shape->name),
                                                    "weight", (double)shape->weight));
        }
    }
    job_set(self->work, "shapes", shapes);
    job_set(self->work, "scale", json_real(self->subject.scale));
}

tb_status preview_answer(preview *self) {
    const preview_questions *asked = &self->settings.asked;
    const tb_camera *camera = &self->render.camera;
    job_set(self->work, "camera",
            json_pack("{so? so? so? so?}", "view", json_pair((tb_vec2){camera->yaw, camera->pitch}),
                      "target", job_json_vector(camera->target), "distance",
                      json_real(camera->distance), "light", json_pair(self->render.key.direction)));
    if (asked->describe) {
        answer_description(self);
    }
    TB_TRY(asked->seek ? preview_answer_spots(self) : TB_OK);
    TB_TRY(asked->pick ? answer_picks(self) : TB_OK);
    return asked->locate ? answer_places(self) : TB_OK;
}
