/* Decoding a character's large textures would cost more than all the rest of `inspect`. So one is
 * decoded only if it is a ramp or a face map, or if it is small and nothing else tells its kind. */
#include "jobs/character_images.h"
#include "jobs/inspect/inspect.h"

#define LARGEST_UNNAMED_FILE (256 << 10)

const char *inspect_picture_name(character *self, int picture) {
    const tb_picture *shown = &self->model.scene.pictures[picture];
    if (shown->path && shown->bytes.size == 0) {
        return shown->path;
    }
    const char *numbered =
        *shown->name ? NULL : tb_arena_format(&self->model.arena, "image %d", picture);
    return numbered ? numbered : shown->name;
}

static void tell_face_map(job *work, const tb_face_guess *face, json_t *told) {
    static const char letters[] = "rgba";
    char copies[sizeof letters] = "";
    for (int channel = 0, count = 0; channel < 4; channel++) {
        if (face->copies >> channel & 1) {
            copies[count++] = letters[channel];
        }
    }
    const char *target = tb_face_target_name((int)face->target);
    const char *side = face->lit_longest_on_left ? "left" : "right";
    tb_buffer_print(&work->answer, " map in %s, lit longest on the %s, target %s", copies, side,
                    target);
    json_object_update_new(told, json_pack("{ss# ss ss ss}", "channel", &letters[face->channel], 1,
                                           "copies", copies, "target", target, "light_side", side));
}

static void tell_ramp(job *work, const tb_ramp_guess *ramp, json_t *told) {
    tb_ramp_shape shape = ramp->shape;
    const char *layout = tb_ramp_layout_name((int)shape.layout);
    const char *axes = tb_ramp_axes_name((int)shape.axes);
    const char *direction = tb_ramp_direction_name((int)ramp->direction);
    if (shape.axes == TB_RAMP_BANDS) {
        tb_buffer_print(&work->answer, " of %d band%s, layout %s", shape.bands,
                        tb_plural(shape.bands), layout);
    } else {
        tb_buffer_print(&work->answer, " over %s", axes);
    }
    tb_buffer_print(&work->answer, ", lit %s", direction);
    json_object_update_new(told, json_pack("{si ss ss ss}", "bands", shape.bands, "layout", layout,
                                           "axes", axes, "direction", direction));
}

static void tell_details(job *work, const tb_texture_guess *guess, json_t *told) {
    if (guess->kind == TB_TEXTURE_FACE) {
        tell_face_map(work, &guess->face, told);
    } else if (guess->kind == TB_TEXTURE_RAMP) {
        tell_ramp(work, &guess->ramp, told);
    } else if (guess->kind == TB_TEXTURE_LIGHTMAP) {
        const char *layout = tb_lightmap_layout_name((int)guess->lightmap.layout);
        const char *ids = tb_ramp_layout_name((int)guess->lightmap.materials);
        tb_buffer_print(&work->answer, ", layout %s, ids %s", layout, ids);
        json_object_update_new(told, json_pack("{ss ss}", "layout", layout, "ids", ids));
    } else if (guess->kind == TB_TEXTURE_LUT) {
        tb_buffer_print(&work->answer, " for %s", tb_lut_kind_name((int)guess->lut));
        json_object_set_new(told, "lut", json_string(tb_lut_kind_name((int)guess->lut)));
    }
}

/* `image` may be NULL. */
static json_t *tell_texture(job *work, const char *file, const tb_image *image,
                            tb_texture_kind bound_as) {
    tb_texture_guess guess = tb_recognise_texture(image, file, bound_as);
    const char *kind = tb_texture_kind_name((int)guess.kind);
    json_t *told = json_pack("{so ss sb s[] ss}", "file", job_json_text(file), "kind", kind, "sure",
                             guess.sure, "candidates", "evidence", guess.evidence);
    tb_buffer_print(&work->answer, "%s: %s", file, kind);
    if (image) {
        tell_details(work, &guess, told);
    }
    for (int other = 0; other < TB_TEXTURE_KIND_COUNT; other++) {
        if (guess.candidates >> other & 1) {
            json_array_append_new(json_object_get(told, "candidates"),
                                  json_string(tb_texture_kind_name(other)));
            if (other != (int)guess.kind) {
                tb_buffer_print(&work->answer, ", or %s", tb_texture_kind_name(other));
            }
        }
    }
    tb_buffer_print(&work->answer, " (%s)\n", guess.evidence);
    return told;
}

tb_status inspect_image(job *work, const char *path) {
    tb_image image;
    tb_status status = job_read_image(work, path, &image, &work->log);
    if (status == TB_OK) {
        job_set(work, "textures",
                json_pack("[o]", tell_texture(work, path, &image, TB_TEXTURE_UNKNOWN)));
    }
    tb_image_free(&image);
    return status;
}

static void note_use(tb_texture_kind *kinds, int picture, tb_texture_kind kind) {
    if (picture >= 0 && kinds[picture] == TB_TEXTURE_UNKNOWN) {
        kinds[picture] = kind;
    }
}

/* What the materials use each picture as. The first use counts. */
static void find_uses(const character *self, tb_texture_kind *kinds) {
    static const tb_texture_kind others[TB_TEXTURE_ROLE_COUNT] = {
        [TB_SHADE_SHIFT_MAP] = TB_TEXTURE_MASK,
        [TB_RIM_MAP] = TB_TEXTURE_MASK,
        [TB_OUTLINE_WIDTH_MAP] = TB_TEXTURE_MASK,
        [TB_TOON_MAP] = TB_TEXTURE_RAMP};
    const tb_scene *scene = &self->model.scene;
    for (int use = 0; use < TB_USE_COUNT; use++) {
        for (uint32_t i = 0; i < scene->material_count; i++) {
            note_use(kinds, self->bindings[i].maps[use].picture, tb_use_kind((tb_use)use));
        }
    }
    for (uint32_t i = 0; i < scene->material_count; i++) {
        for (int role = 0; role < TB_TEXTURE_ROLE_COUNT; role++) {
            note_use(kinds, scene->materials[i].textures[role].picture, others[role]);
        }
    }
}

static bool is_worth_decoding(job *work, const tb_picture *picture, tb_texture_kind bound_as) {
    tb_texture_kind kind = tb_recognise_texture(NULL, picture->name, bound_as).kind;
    if (kind == TB_TEXTURE_RAMP || kind == TB_TEXTURE_FACE) {
        return bound_as || kind == TB_TEXTURE_RAMP;
    }
    if (bound_as || (kind && kind != TB_TEXTURE_NORMAL)) {
        return false;
    }
    bool in_file = picture->path && picture->bytes.size == 0;
    return (in_file ? job_stat(work, picture->path).size : picture->bytes.size) <=
           LARGEST_UNNAMED_FILE;
}

tb_status inspect_textures(job *work, character *self) {
    tb_scene *scene = &self->model.scene;
    tb_arena *arena = &self->model.arena;
    tb_binder adding = {scene, arena, .picture_room = scene->picture_count};
    for (size_t i = 0; i < self->images.count; i++) {
        tb_binder_picture(&adding, self->images.items[i]);
    }
    uint32_t count = scene->picture_count;
    tb_texture_kind *kinds = TB_NEW(arena, tb_texture_kind, count);
    int *wanted = TB_NEW(arena, int, count);
    const tb_image **images = TB_NEW(arena, const tb_image *, count);
    if (adding.out_of_memory || !kinds || !wanted || !images) {
        return tb_out_of_memory(&work->log);
    }
    find_uses(self, kinds);
    for (uint32_t i = 0; i < count; i++) {
        wanted[i] = is_worth_decoding(work, &scene->pictures[i], kinds[i]) ? (int)i : -1;
    }
    character_images source = {work, &self->model};
    TB_TRY(character_read_pictures(&source, wanted, count, images, &work->log));
    json_t *textures = json_array();
    for (int bound = 1; bound >= 0; bound--) {
        const char *heading =
            bound ? "\nTextures\n" : "\nImages beside them that no material uses\n";
        for (uint32_t i = 0; i < count; i++) {
            const tb_picture *picture = &scene->pictures[i];
            if ((kinds[i] != TB_TEXTURE_UNKNOWN) != bound ||
                (!picture->path && picture->bytes.size == 0)) {
                continue;
            }
            tb_buffer_print(&work->answer, "%s  ", heading);
            heading = "";
            json_t *told =
                tell_texture(work, inspect_picture_name(self, (int)i), images[i], kinds[i]);
            json_object_set_new(told, "bound", json_boolean(bound));
            json_object_set_new(told, "embedded", json_boolean(picture->bytes.size > 0));
            json_array_append_new(textures, told);
        }
    }
    job_set(work, "textures", textures);
    return TB_OK;
}
