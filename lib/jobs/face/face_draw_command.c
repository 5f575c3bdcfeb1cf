#include "jobs/command.h"
#include "jobs/face/map_file.h"
#include "jobs/face/project_advice.h"
#include "jobs/face/rig_answer.h"
#include "jobs/face/rig_file.h"

typedef struct settings {
    const char *input;
    const char *output;
    rig_choice rig;
    drawn_form map;
    model_choice model;
    float curves;
    const char *locate;
} settings;

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "CHARACTER", "A model, or its folder",
     .positional = true, .required = true},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "MAP|RIG.json",
     "The map to write: .png, .exr or .tga; or the rig, to edit", .letter = 'o'},
    {"rig", OPTION_INCLUDE, offsetof(settings, rig), .members = rig_choice_options},
    {"target", OPTION_CHOICE, offsetof(settings, map.output.target), "NAME",
     "The shader that will read the map",
     "linear, or two-sided for a face that is unwrapped unevenly", .choices = tb_face_target_name},
    {"size", OPTION_INT, offsetof(settings, map.file.size), "N", "The map's side", .low = 1,
     .high = TB_MAX_SIDE},
    {"map", OPTION_INCLUDE, offsetof(settings, map), .members = drawn_form_options},
    {"model", OPTION_INCLUDE, offsetof(settings, model), .members = model_choice_options},
    {"curves", OPTION_FLOAT, offsetof(settings, curves), "DEGREES",
     "For an editor: add the rig's curves at this angle to the JSON answer", "none", .low = 0,
     .high = 180},
    {"locate", OPTION_TEXT, offsetof(settings, locate), "X,Y,Z,...",
     "For an editor: add these points of the world to it, in the rig's units"},
    {0},
};

static void defaults(void *given) {
    ((settings *)given)->map = drawn_form_defaults();
}

static tb_status answer(job *work, const settings *chosen, const face_head *head,
                        const tb_rig *rig) {
    rig_answer_head(work, head);
    TB_TRY(job_given(work, "curves") ? rig_answer_curves(work, head, rig, chosen->curves) : TB_OK);
    return chosen->locate ? rig_answer_places(work, head, chosen->locate) : TB_OK;
}

static tb_status draw_map(job *work, const settings *chosen, const tb_rig *rig) {
    drawn_form form = chosen->map;
    const face_canvas *face = NULL;
    TB_TRY(drawn_form_plan(work, chosen->output, chosen->input, &chosen->model, &form, &face));
    TB_TRY(answer(work, chosen, &face->head, rig));
    job_set(work, "overlap", json_real(face->face.mesh.overlap));
    tb_image map = {0};
    tb_status status = tb_face_draw(&face->canvas, rig, &form.output, &map, &work->log);
    tb_blame(&work->log, status, chosen->input);
    if (status == TB_OK) {
        status = map_file_write(work, chosen->output, &form.file, &map);
    }
    tb_image_free(&map);
    return status;
}

static tb_status run(job *work, const void *given) {
    const settings *chosen = given;
    bool asks = job_given(work, "curves") || chosen->locate;
    if (!chosen->output && !asks) {
        return tb_fail(&work->log, TB_BAD_USAGE,
                       "`output` is missing: name a map to write, or a .json for the rig");
    }
    json_t *document = NULL;
    tb_rig rig;
    TB_TRY(rig_file_read(work, &chosen->rig, &document, &rig));
    if (chosen->output && !tb_path_has_extension(chosen->output, "json")) {
        return project_advice_add(work, command_named("face draw"), chosen->input, chosen->output,
                                  draw_map(work, chosen, &rig));
    }
    const face_head *head = NULL;
    TB_TRY(face_head_read(
        work, &(face_canvas_request){chosen->input, &chosen->model, chosen->map.source}, &head));
    TB_TRY(answer(work, chosen, head, &rig));
    if (!chosen->output) {
        return TB_OK;
    }
    work->kind = "face-rig";
    TB_TRY(rig_file_write(work, chosen->output, document));
    job_say(work, "Wrote %s. Edit its curves, then draw the map with it as `rig`.", chosen->output);
    return TB_OK;
}

const command face_draw_command = {
    .name = "face draw",
    .summary = "Draw an anime face's shadow map (SDF) from the model alone",
    .details = "It finds the face and its landmarks, and lays a rig of curves on them: the "
               "terminator, the nose's shadow and the light on the cheek.",
    .example = "face draw character.glb -o try/drawn.png --size 512",
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = defaults,
    .run = run,
    .spec = &rig_file_spec,
};
