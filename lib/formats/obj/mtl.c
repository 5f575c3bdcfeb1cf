/* Material libraries. One that is missing costs only the looks, so it gets a warning. */
#include "formats/obj/document.h"
#include "formats/references.h"

typedef struct library_reader {
    tb_obj *obj;
    const char *path;
    tb_material *material; /* or NULL for one that no face uses */
    json_t *picture_numbers;
    tb_buffer pictures;
    bool failed;
} library_reader;

bool tb_obj_library_names(tb_model *model, tb_obj_line line, tb_strings *names) {
    tb_arena *arena = &model->arena;
    tb_span rest = tb_obj_rest(&line);
    const char *whole = tb_arena_text(arena, rest.data, rest.size);
    *names = (tb_strings){0};
    /* The format parts names with spaces, but exporters write names that hold them. */
    bool several = whole && !tb_reference_find(model, model->path, whole);
    while (several && tb_obj_has_word(&line)) {
        tb_span word = tb_obj_word(&line);
        const char *name = tb_arena_text(arena, word.data, word.size);
        several = tb_strings_add(names, arena, name) && tb_path_has_extension(name, "mtl");
    }
    if (several) {
        return true;
    }
    *names = (tb_strings){0};
    return tb_strings_add(names, arena, whole);
}

static int picture_number(library_reader *self, const char *name) {
    tb_model *model = self->obj->model;
    tb_picture picture = {name, tb_picture_find(model, self->path, name)};
    picture.path = picture.path ? picture.path : tb_picture_find(model, model->path, name);
    const char *key = picture.path ? picture.path : name;
    const json_t *known = json_object_get(self->picture_numbers, key);
    if (known) {
        return (int)json_integer_value(known);
    }
    int number = (int)json_object_size(self->picture_numbers);
    self->failed |=
        json_object_set_new_nocheck(self->picture_numbers, key, json_integer(number)) != 0;
    tb_buffer_append(&self->pictures, &picture, sizeof picture);
    return number;
}

tb_span tb_obj_read_map(tb_obj_line *line, tb_texture *texture) {
    float offset[3] = {0, 0, 0};
    float scale[3] = {1, 1, 1};
    float unused[3];
    while (line->at < line->end && *line->at == '-') {
        if (tb_obj_take(line, "-o")) {
            tb_obj_numbers(line, offset, 3);
        } else if (tb_obj_take(line, "-s")) {
            tb_obj_numbers(line, scale, 3);
        } else if (tb_obj_take(line, "-clamp")) {
            texture->wrap_u = texture->wrap_v =
                tb_starts_with(tb_obj_word(line), "on") ? TB_CLAMP : TB_REPEAT;
        } else {
            tb_obj_word(line);
            if (tb_obj_numbers(line, unused, 3) == 0) {
                tb_obj_word(line);
            }
        }
    }
    const float rows[2][3] = {{scale[0], 0, offset[0]}, {0, scale[1], 1 - scale[1] - offset[1]}};
    memcpy(texture->transform, rows, sizeof rows);
    return tb_obj_rest(line);
}

static void read_map(library_reader *self, tb_obj_line *line, tb_texture_role role) {
    tb_texture texture = self->material->textures[role];
    tb_span rest = tb_obj_read_map(line, &texture);
    const char *name = tb_arena_text(&self->obj->model->arena, rest.data, rest.size);
    self->failed |= !name;
    if (name && *name) {
        texture.picture = picture_number(self, name);
        self->material->textures[role] = texture;
    }
}

static tb_vec3 read_color(tb_obj_line *line, tb_vec3 otherwise) {
    float rgb[3];
    int count = tb_obj_numbers(line, rgb, 3);
    return count == 3                             ? (tb_vec3){rgb[0], rgb[1], rgb[2]}
           : count == 1 && !tb_obj_has_word(line) ? (tb_vec3){rgb[0], rgb[0], rgb[0]}
                                                  : otherwise;
}

static void read_property(library_reader *self, tb_obj_line *line) {
    tb_material *material = self->material;
    if (tb_obj_take(line, "kd")) {
        tb_vec3 base = read_color(line, tb_xyz(material->base_color));
        material->base_color = (tb_vec4){base.x, base.y, base.z, material->base_color.w};
    } else if (tb_obj_take(line, "ke")) {
        material->emission = read_color(line, material->emission);
    } else if (tb_obj_take(line, "d")) {
        /* Some exporters swap this and the next, and no one means a surface that cannot be seen. */
        float opaque = 1;
        if (tb_obj_number(line, &opaque) && opaque > 0) {
            material->base_color.w = opaque;
        }
    } else if (tb_obj_take(line, "tr")) {
        float clear = 0;
        if (tb_obj_number(line, &clear) && clear < 1 && material->base_color.w == 1) {
            material->base_color.w = 1 - clear;
        }
    } else if (tb_obj_take(line, "pr")) {
        tb_obj_number(line, &material->roughness);
    } else if (tb_obj_take(line, "pm")) {
        tb_obj_number(line, &material->metallic);
    } else if (tb_obj_take(line, "map_kd")) {
        read_map(self, line, TB_BASE_MAP);
    } else if (tb_obj_take(line, "map_ke")) {
        read_map(self, line, TB_EMISSION_MAP);
    } else if (tb_obj_take(line, "norm")) {
        read_map(self, line, TB_NORMAL_MAP);
    } else if (tb_obj_take(line, "map_d")) {
        material->alpha_mode = TB_CUTOUT;
    }
}

/* Importers let a map stand in place of Kd, which Maya then writes as black. */
static void finish(tb_material *material) {
    if (material->textures[TB_BASE_MAP].picture >= 0) {
        material->base_color = (tb_vec4){1, 1, 1, material->base_color.w};
    }
    if (material->base_color.w < 1) {
        material->alpha_mode = TB_BLEND;
    }
}

static tb_status read_library(library_reader *self, const char *name, tb_log *log) {
    tb_model *model = self->obj->model;
    self->path = tb_reference_find(model, model->path, name);
    if (!self->path) {
        tb_warn(log, "%s: its material library %s is missing, so its materials are plain white",
                model->path, name);
        return TB_OK;
    }
    tb_span text = {0};
    TB_TRY(tb_model_read_file(model, self->path, &text, log));
    text = tb_skip_bom(text);
    if (tb_obj_is_binary(text)) {
        tb_warn(log, "%s: this is not UTF-8 text, so its materials are plain white", self->path);
        return TB_OK;
    }
    char newline = tb_obj_newline(text);
    const char *limit = (const char *)text.data + text.size;
    self->material = NULL;
    for (const char *at = (const char *)text.data; at < limit;) {
        tb_obj_line line = tb_obj_line_at(at, limit, newline);
        if (tb_obj_take(&line, "newmtl")) {
            tb_span key = tb_obj_rest(&line);
            const json_t *number =
                json_object_getn(self->obj->material_numbers, (const char *)key.data, key.size);
            self->material = number ? &model->scene.materials[json_integer_value(number)] : NULL;
        } else if (tb_obj_has_odd_space(&line)) {
            tb_warn(log, "%s: a line with a non-breaking or full-width space is skipped; retype it",
                    self->path);
        } else if (self->material) {
            read_property(self, &line);
        }
        at = line.next;
    }
    return TB_OK;
}

/* Each is read once, however often it is named. */
static tb_status read_libraries(library_reader *self, json_t *done, tb_log *log) {
    const tb_obj *obj = self->obj;
    for (size_t i = 0; i < obj->chunk_count; i++) {
        const tb_buffer *statements = &obj->chunks[i].statements;
        for (size_t k = 0; k < statements->size / sizeof(tb_obj_statement); k++) {
            tb_obj_line line = ((const tb_obj_statement *)statements->data)[k].line;
            tb_strings names = {0};
            if (tb_obj_take(&line, "mtllib") && !tb_obj_library_names(obj->model, line, &names)) {
                return tb_out_of_memory(log);
            }
            for (size_t n = 0; n < names.count; n++) {
                if (!json_object_get(done, names.items[n])) {
                    self->failed |=
                        json_object_set_new_nocheck(done, names.items[n], json_true()) != 0;
                    TB_TRY(read_library(self, names.items[n], log));
                }
            }
        }
    }
    return TB_OK;
}

tb_status tb_obj_read_materials(tb_obj *obj, tb_log *log) {
    tb_scene *scene = &obj->model->scene;
    library_reader self = {obj, .picture_numbers = json_object()};
    json_t *done = json_object();
    tb_status status = read_libraries(&self, done, log);
    json_decref(done);
    json_decref(self.picture_numbers);
    scene->picture_count = (uint32_t)(self.pictures.size / sizeof(tb_picture));
    scene->pictures = tb_arena_adopt(&obj->model->arena, self.pictures.data);
    for (uint32_t i = 0; i < scene->material_count; i++) {
        finish(&scene->materials[i]);
    }
    bool failed = self.failed || self.pictures.failed || (scene->picture_count && !scene->pictures);
    return status == TB_OK && failed ? tb_out_of_memory(log) : status;
}
