#include "jobs/command.h"
#include "jobs/face/map_file.h"

typedef struct settings {
    const char *input;
    const char *output;
    const char *from_mesh;
    const char *mesh;
    tb_face_target_id from;
    drawn_form map;
    model_choice from_model;
    model_choice model;
} settings;

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "MAP", "The finished map",
     .positional = true, .required = true},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "MAP",
     "The map to write: .png, .exr or .tga", .letter = 'o', .required = true},
    {"from-mesh", OPTION_INPUT, offsetof(settings, from_mesh), "CHARACTER",
     "The character that the map was made for", .required = true},
    {"mesh", OPTION_INPUT, offsetof(settings, mesh), "CHARACTER",
     "The character that is to have it", .required = true},
    {"from", OPTION_CHOICE, offsetof(settings, from), "NAME",
     "The target that the input was made for", "its tag's, or what its channels suggest",
     .choices = tb_face_target_name},
    {"target", OPTION_CHOICE, offsetof(settings, map.output.target), "NAME",
     "The shader that will read the map",
     "the input's, or two-sided for a face that is unwrapped unevenly",
     .choices = tb_face_target_name},
    {"size", OPTION_INT, offsetof(settings, map.file.size), "N", "The map's side", "the input's",
     .low = 1, .high = TB_MAX_SIDE},
    {"map", OPTION_INCLUDE, offsetof(settings, map), .members = drawn_form_options},
    {"from-part", OPTION_TEXTS, offsetof(settings, from_model.parts), "NAME",
     "As `part`, for the old character"},
    {"from-landmark", OPTION_TEXTS, offsetof(settings, from_model.landmarks), "NAME=X,Y",
     "As `landmark`, for the old character"},
    {"model", OPTION_INCLUDE, offsetof(settings, model), .members = model_choice_options},
    {0},
};

static void defaults(void *given) {
    ((settings *)given)->map = drawn_form_defaults();
}

static tb_status transfer(job *work, const settings *chosen, map_file *old, face_character *face,
                          tb_image *map) {
    TB_TRY(map_file_read(work, chosen->input, job_given(work, "from") ? &chosen->from : NULL, old));
    face_head head;
    TB_TRY(face_character_read(work, chosen->from_mesh, &chosen->from_model, CHARACTER_FACE, face));
    TB_TRY(face_head_of(work, &face->loaded, &head));
    if (old->convention.uv_set != face->mesh.uv_set) {
        return tb_fail(&work->log, TB_BAD_INPUT,
                       "%s lies on UV set %d, but the face of %s uses set %d; give `from-mesh` the "
                       "model that the map was made on",
                       chosen->input, old->convention.uv_set, chosen->from_mesh, face->mesh.uv_set);
    }
    drawn_form form = chosen->map;
    form.output.target = job_given(work, "target") ? form.output.target : old->convention.target;
    form.file.size =
        job_given(work, "size") ? form.file.size : tb_max_int(old->image.width, old->image.height);
    form.file.packed = old->packed && tb_face_target_get(form.output.target)->packs;
    const face_canvas *onto = NULL;
    TB_TRY(drawn_form_plan(work, chosen->output, chosen->mesh, &chosen->model, &form, &onto));
    tb_face_source source = {&old->image, old->convention, &face->mesh, &head.frame};
    TB_TRY(tb_face_transfer(&source, &onto->canvas, &form.output, map, &work->log));
    return map_file_write(work, chosen->output, &form.file, map);
}

static tb_status run(job *work, const void *chosen) {
    map_file old = {0};
    face_character face = {0};
    tb_image map = {0};
    tb_status status = transfer(work, chosen, &old, &face, &map);
    tb_image_free(&map);
    character_free(&face.loaded);
    tb_image_free(&old.image);
    return status;
}

const command face_transfer_command = {
    .name = "face transfer",
    .summary = "Carry a finished face map from one head to another",
    .details = "The shadows keep their places among the eyes, the nose, the mouth and the chin, "
               "whatever the shapes and the UVs. The texture's other channels are not carried.",
    .example = "face transfer out/face.png --from-mesh character.glb --mesh out/character.glb -o "
               "try/carried.png --size 512",
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = defaults,
    .run = run,
};
