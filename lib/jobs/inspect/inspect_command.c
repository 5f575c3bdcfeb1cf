#include "jobs/command.h"
#include "jobs/inspect/inspect.h"

typedef struct settings {
    const char *input;
    model_choice choice;
    character_settings assets;
} settings;

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "CHARACTER",
     "A model, a folder that holds one, or one texture", .positional = true, .required = true},
    {"overrides", OPTION_INCLUDE, offsetof(settings, choice), .members = model_override_options},
    {"assets", OPTION_INCLUDE, offsetof(settings, assets), .members = character_options},
    {0},
};

static size_t count_triangles(const character *self) {
    const tb_scene *scene = &self->model.scene;
    size_t triangles = 0;
    for (size_t i = 0; i < self->anatomy->part_count; i++) {
        const tb_anatomy_part *part = &self->anatomy->parts[i];
        const tb_mesh *mesh = &scene->meshes[scene->nodes[part->node].mesh];
        const tb_mesh_run *run = &mesh->runs[part->run];
        triangles += tb_run_end(mesh, run) - tb_run_start(mesh, run) - 2 * (size_t)run->face_count;
    }
    return triangles;
}

static void tell_whole(job *work, const character *self) {
    size_t triangles = count_triangles(self);
    const char *look = tb_look_name((int)self->look.look);
    tb_buffer_print(&work->answer, "%s: %s, %zu triangles, %.3g m tall\n", self->model.path,
                    self->model.traits->name, triangles, (double)self->anatomy->height);
    if (self->scale != 1) {
        tb_buffer_print(&work->answer, "Scale: %g, since %s\n", (double)self->scale,
                        self->scale_evidence);
    }
    tb_buffer_print(&work->answer, "Look: %s, since %s\n", look, self->look.evidence);
    job_set(work, "model", job_json_text(self->model.path));
    job_set(work, "triangles", json_integer((json_int_t)triangles));
    job_set(work, "height", json_real(self->anatomy->height));
    job_set(work, "scale", json_real(self->scale));
    job_set(work, "look", json_string(look));
    job_set(work, "evidence",
            json_pack("{ss ss}", "scale", self->scale_evidence, "look", self->look.evidence));
}

static void tell_missing(job *work, const character *self) {
    json_t *missing = json_array();
    tb_buffer_print(&work->answer,
                    self->missing.count > 0 ? "\nMissing\n" : "\nNothing is missing.\n");
    for (size_t i = 0; i < self->missing.count; i++) {
        tb_buffer_print(&work->answer, "  %s\n", self->missing.items[i]);
        json_array_append_new(missing, job_json_text(self->missing.items[i]));
    }
    job_set(work, "missing", missing);
}

static tb_status inspect(job *work, const settings *chosen, character *self) {
    TB_TRY(character_load(work, chosen->input, &chosen->choice, &chosen->assets, CHARACTER_TEXTURES,
                          self));
    tell_whole(work, self);
    TB_TRY(inspect_model(work, self));
    TB_TRY(inspect_textures(work, self));
    tell_missing(work, self);
    return TB_OK;
}

static tb_status run(job *work, const void *given) {
    const settings *chosen = given;
    if (character_is_image_path(chosen->input)) {
        return inspect_image(work, chosen->input);
    }
    character self = {0};
    tb_status status = inspect(work, chosen, &self);
    character_free(&self);
    return status;
}

const command inspect_command = {
    .name = "inspect",
    .summary = "Say what a character is made of: its parts, face, textures and look",
    .details =
        "Each answer comes with its evidence, and other commands work from the same answers. "
        "The names that it lists are those that `part` takes. Given one texture, it tells "
        "that texture's kind, channel and layout.",
    .example = "inspect character.glb",
    .options = options,
    .settings_size = sizeof(settings),
    .run = run,
};
