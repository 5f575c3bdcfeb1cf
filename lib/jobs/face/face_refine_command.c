#include "jobs/command.h"
#include "jobs/face/map_file.h"

typedef struct settings {
    const char *input;
    const char *output;
    tb_face_target_id from;
    tb_face_target_id target;
    map_form form;
    bool in_place;
} settings;

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "MAP", "The banded map", .positional = true,
     .required = true},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "MAP",
     "The map to write: .png, .exr or .tga", .letter = 'o', .required = true},
    {"from", OPTION_CHOICE, offsetof(settings, from), "NAME",
     "The target that the input was made for", "its tag's, or linear",
     .choices = tb_face_target_name},
    {"target", OPTION_CHOICE, offsetof(settings, target), "NAME",
     "The shader that will read the map", "the input's", .choices = tb_face_target_name},
    {"map", OPTION_INCLUDE, offsetof(settings, form), .members = map_form_options},
    {"in-place", OPTION_FLAG, offsetof(settings, in_place), NULL,
     "Let the output replace the input"},
    {0},
};

static tb_status refine(job *work, const settings *chosen, map_file *source, tb_image *map) {
    work->in_place = chosen->in_place;
    TB_TRY(map_file_read(work, chosen->input, chosen->from, source));
    tb_face_output output = {job_given(work, "target") ? chosen->target
                                                       : source->convention.target};
    map_form form = chosen->form;
    form.packed = source->packed && tb_face_target_get(output.target)->packs;
    TB_TRY(map_file_plan(work, chosen->output, &form, &output));
    TB_TRY(tb_blame(&work->log,
                    tb_face_refine(&source->image, source->convention, &output, map, &work->log),
                    chosen->input));
    return map_file_write(work, chosen->output, &form, map);
}

static tb_status run(job *work, const void *given) {
    map_file source = {0};
    tb_image map = {0};
    tb_status status = refine(work, given, &source, &map);
    tb_image_free(&source.image);
    tb_image_free(&map);
    return status;
}

const command face_refine_command = {
    .name = "face refine",
    .summary = "Smooth a banded face map, or convert it for another shader",
    .details = "No value moves by more than half a band, and jumps stay sharp.",
    .example = "face refine out/face.png -o try/face.exr --target hoyotoon --size auto",
    .options = options,
    .settings_size = sizeof(settings),
    .run = run,
};
