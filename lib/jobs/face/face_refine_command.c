#include "check/check_assets.h"
#include "jobs/command.h"
#include "jobs/face/map_file.h"

#define WIDEST_SMOOTHING 32

typedef struct settings {
    const char *input;
    const char *output;
    tb_face_target_id from;
    tb_face_target_id target;
    map_form form;
    tb_face_mending mending;
    tb_face_ends ends;
    bool in_place;
} settings;

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "MAP", "The map to mend", .positional = true,
     .required = true},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "MAP",
     "The map to write: .png, .exr or .tga", .letter = 'o', .required = true},
    {"from", OPTION_CHOICE, offsetof(settings, from), "NAME",
     "The target that the input was made for", "its tag's, or what its channels suggest",
     .choices = tb_face_target_name},
    {"target", OPTION_CHOICE, offsetof(settings, target), "NAME",
     "The shader that will read the map", "the input's", .choices = tb_face_target_name},
    {"map", OPTION_INCLUDE, offsetof(settings, form), .members = map_form_options},
    {"invert", OPTION_FLAG, offsetof(settings, mending.invert), NULL,
     "The input is dark where it should be light"},
    {"mirror", OPTION_FLAG, offsetof(settings, mending.mirror), NULL,
     "The input was made for light from the other side"},
    {"smooth", OPTION_INT, offsetof(settings, mending.smoothing), "TEXELS|auto",
     "Even out jagged shadow edges over this radius; auto finds one that leaves no stairs",
     .low = 0, .high = WIDEST_SMOOTHING, .word = "auto"},
    {"ends", OPTION_CHOICE, offsetof(settings, ends), "ENDS",
     "Whether to change the map so that nothing pops at 0 and 180 degrees",
     .choices = map_ends_name},
    {"in-place", OPTION_FLAG, offsetof(settings, in_place), NULL,
     "Let the output replace the input"},
    {0},
};

static void defaults(void *given) {
    ((settings *)given)->ends = TB_ENDS_PAINTED;
}

/* In a tagged map, `check` takes texels that repeat for padding. So the map is judged with the tag
 * that its source had, or a stranger's stairs would pass for that. */
static tb_status find_stairs(const tb_image *map, tb_tag source_tag, bool *found, tb_log *log) {
    tb_image judged = *map;
    judged.tag = source_tag;
    tb_face_subject subject = {&judged};
    TB_TRY(tb_face_tag_read(&map->tag, &subject.convention, log));
    tb_findings findings = {0};
    tb_status status = tb_check_face(&subject, &findings, log);
    *found = false;
    for (size_t i = 0; i < findings.count; i++) {
        tb_code code = findings.items[i].code;
        *found |=
            code == TB_CODE_FACE_STAIRS || (code == TB_CODE_FACE_BANDING && map->depth != TB_U8);
    }
    tb_findings_free(&findings);
    return status;
}

/* Widens the smoothing by half each time. The first radius at which `check` finds no stairs still
 * leaves a ripple, so the next one is taken. */
static tb_status mend_until_smooth(const map_file *source, tb_face_mending *mending,
                                   const tb_face_output *output, tb_image *map, tb_log *log) {
    int passes = 0;
    for (int radius = 1; radius <= WIDEST_SMOOTHING; radius += tb_max_int(radius / 2, 1)) {
        bool stairs = false;
        mending->smoothing = radius;
        tb_image_free(map);
        TB_TRY(tb_face_mend(&source->image, source->convention, mending, output, map, log));
        TB_TRY(find_stairs(map, source->image.tag, &stairs, log));
        passes += !stairs;
        if (!stairs && passes > 1) {
            return TB_OK;
        }
    }
    return tb_fail(log, TB_BAD_INPUT,
                   "its edges stay jagged at any `smooth`; bake it again from its masks");
}

static tb_status mend(job *work, const settings *chosen, const map_file *source,
                      const tb_face_output *output, bool packed, tb_image *map) {
    tb_face_mending mending = chosen->mending;
    mending.seamless = chosen->ends == TB_ENDS_SEAMLESS;
    mending.bare = packed;
    bool loses_channels = !tb_face_stays_in_place(source->convention, output->target) &&
                          tb_face_has_other_data(&source->image, source->convention);
    if (loses_channels && chosen->in_place) {
        return tb_fail(&work->log, TB_BAD_INPUT,
                       "the target %s needs channels that hold other data here; write the map to "
                       "another file, without `in-place`",
                       tb_face_target_name((int)output->target));
    }
    if (mending.smoothing != OPTION_WORD) {
        return tb_face_mend(&source->image, source->convention, &mending, output, map, &work->log);
    }
    TB_TRY(mend_until_smooth(source, &mending, output, map, &work->log));
    job_set(work, "smooth", json_integer(mending.smoothing));
    job_say(work, "Smoothed the edges over a radius of %d.", mending.smoothing);
    return TB_OK;
}

static tb_status refine(job *work, const settings *chosen, map_file *source, tb_image *map) {
    work->in_place = chosen->in_place;
    TB_TRY(
        map_file_read(work, chosen->input, job_given(work, "from") ? &chosen->from : NULL, source));
    tb_face_output output = {job_given(work, "target") ? chosen->target
                                                       : source->convention.target};
    map_form form = chosen->form;
    form.packed = source->packed && tb_face_target_get(output.target)->packs;
    TB_TRY(map_file_plan(work, chosen->output, &form, &output));
    TB_TRY(
        tb_blame(&work->log, mend(work, chosen, source, &output, form.packed, map), chosen->input));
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
    .summary = "Smooth or mend a face map, or convert it for another shader",
    .details = "Bands go, though no value moves by more than half a band, and jumps stay sharp. "
               "The texture's other channels are kept.",
    .example = "face refine out/face.png -o try/face.exr --target hoyotoon --size auto",
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = defaults,
    .run = run,
};
