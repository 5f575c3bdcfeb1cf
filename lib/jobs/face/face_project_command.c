#include "face/projection.h"
#include "jobs/command.h"
#include "jobs/face/face_canvas.h"
#include "jobs/job_output.h"

typedef struct settings {
    const char *input;
    const char *output;
    int uv_set;
    model_choice model;
    bool in_place;
} settings;

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "CHARACTER", "A model, or its folder",
     .positional = true, .required = true},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "MESH",
     "The copy to write, in the model's format; an OBJ becomes a .glb", .letter = 'o',
     .required = true},
    {"uv", OPTION_INT, offsetof(settings, uv_set), "N", "The UV set to write; 1 is TEXCOORD1",
     "the first that is free", .low = 1, .high = TB_MAX_UV_SETS - 1},
    {"model", OPTION_INCLUDE, offsetof(settings, model), .members = model_choice_options},
    {"in-place", OPTION_FLAG, offsetof(settings, in_place), NULL,
     "Let the output replace the input"},
    {0},
};

/* The character is shared and cannot be patched, so its file is read again as `copy`. */
static tb_status project(job *work, const settings *chosen, character *loaded, tb_model *copy) {
    face_head head;
    TB_TRY(face_character_load(work, chosen->input, NULL, &chosen->model, CHARACTER_FACE, loaded));
    TB_TRY(face_head_of(work, loaded, &head));
    const char *path = loaded->model.path;
    TB_TRY(job_read_model(work, path, false, copy));
    const tb_model_traits *traits = NULL;
    TB_TRY(tb_model_output_traits(copy, chosen->output, &traits, &work->log));
    tb_scene placed = loaded->model.scene;
    placed.meshes = copy->scene.meshes;
    /* An OBJ that becomes a GLB keeps a baked set as it is, so that takes the way up of glTF. */
    placed.v_up = placed.v_up && !tb_path_has_extension(path, "obj");
    tb_face_projection made = {chosen->uv_set};
    tb_status status = tb_face_project(&placed, loaded->anatomy, &head.frame, traits, &copy->arena,
                                       &made, &work->log);
    TB_TRY(tb_blame(&work->log, status, path));
    work->in_place = chosen->in_place;
    TB_TRY(job_write_model(work, chosen->output, copy, made.edits, made.edit_count));
    job_set(work, "uv", json_integer(made.uv_set));
    job_say(work,
            "Wrote %s: the face's front view is in UV set %d, and all else is as it was. Draw the "
            "map on this copy, and import it with Generate Lightmap UVs off.",
            chosen->output, made.uv_set);
    return TB_OK;
}

static tb_status run(job *work, const void *chosen) {
    character loaded = {0};
    tb_model copy = {0};
    tb_status status = project(work, chosen, &loaded, &copy);
    tb_model_free(&copy);
    character_free(&loaded);
    return status;
}

const command face_project_command = {
    .name = "face project",
    .summary = "Give a face with mirrored or overlapping UVs a set that can hold a face map",
    .details = "The new set is a front view. The other face commands use it when they are given "
               "the copy, and their maps are tagged with its number.",
    .example = "face project character.glb -o try/projected.glb",
    .options = options,
    .settings_size = sizeof(settings),
    .run = run,
};
