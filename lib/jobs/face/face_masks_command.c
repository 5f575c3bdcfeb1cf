#include "formats/psd/psd.h"
#include "jobs/command.h"
#include "jobs/face/mask_origin.h"
#include "jobs/face/mask_output.h"
#include "jobs/face/project_advice.h"
#include "jobs/face/rig_file.h"

#define USUAL_COUNT 9

typedef struct settings {
    const char *input;
    const char *output;
    int count;
    bool other_side;
    rig_choice rig;
    int size;
    tb_face_target_id from;
    const char *mesh;
    model_choice model;
} settings;

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "MAP|CHARACTER",
     "A face map to cut, or a model or its folder to draw a rig on", .positional = true,
     .required = true},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "FOLDER|FILE.psd",
     "The folder for 01.png, 02.png and so on, the most lit first; or one layered file",
     .letter = 'o', .required = true},
    {"count", OPTION_INT, offsetof(settings, count), "N",
     "How many masks, evenly from 0 to 180 degrees", .low = 2, .high = TB_MAX_KEYS},
    {"size", OPTION_INT, offsetof(settings, size), "N", "The masks' longer side",
     "the map's, or 1024 for a model", .low = 1, .high = TB_MAX_SIDE},
    {"other-side", OPTION_FLAG, offsetof(settings, other_side), NULL,
     "Light the face from the left"},
    {"from", OPTION_CHOICE, offsetof(settings, from), "NAME", "The target that a map was made for",
     "its tag's, or what its channels suggest", .choices = tb_face_target_name},
    {"mesh", OPTION_INPUT, offsetof(settings, mesh), "CHARACTER",
     "For a map that goes into a PSD: the character whose texture and UV lines are the guide"},
    {"model", OPTION_INCLUDE, offsetof(settings, model), .members = model_choice_options},
    {"rig", OPTION_INCLUDE, offsetof(settings, rig), .members = rig_choice_options},
    {0},
};

static void defaults(void *given) {
    ((settings *)given)->count = USUAL_COUNT;
}

static tb_face_side side_of(const settings *chosen) {
    return chosen->other_side ? TB_SIDE_LEFT : TB_SIDE_RIGHT;
}

static tb_status draw_masks(job *work, const settings *chosen, bool layered,
                            const face_character **face, tb_image *masks) {
    json_t *document = NULL;
    tb_rig rig;
    TB_TRY(rig_file_read(work, &chosen->rig, &document, &rig));
    int size = chosen->size > 0 ? chosen->size : FACE_USUAL_SIZE;
    const face_canvas *drawn = NULL;
    tb_status status = face_canvas_read(
        work,
        &(face_canvas_request){chosen->input, &chosen->model, NULL, size, .textured = layered},
        &drawn);
    TB_TRY(project_advice_add(work, command_named("face masks"), chosen->input, chosen->output,
                              status));
    *face = &drawn->face;
    /* As `face bake` has it, the right of a face that is unwrapped in mirror image is the image's.
     */
    bool left = chosen->other_side != drawn->face.mesh.reversed;
    return tb_face_draw_masks(&drawn->canvas, &rig, left ? TB_SIDE_LEFT : TB_SIDE_RIGHT,
                              chosen->count, masks, &work->log);
}

static tb_status cut_map(job *work, const settings *chosen, tb_image *masks) {
    map_file map = {0};
    tb_status status =
        map_file_read(work, chosen->input, job_given(work, "from") ? &chosen->from : NULL, &map);
    if (status == TB_OK) {
        status = tb_face_cut(&map.image, map.convention, side_of(chosen), chosen->size,
                             chosen->count, masks, &work->log);
        tb_blame(&work->log, status, chosen->input);
    }
    if (status == TB_OK) {
        status = mask_origin_make(&map, side_of(chosen), masks, &masks[chosen->count], &work->log);
    }
    tb_image_free(&map.image);
    return status;
}

static tb_status make_masks(job *work, const settings *chosen, face_character *face,
                            new_masks *masks) {
    const char *input = chosen->input;
    bool layered = tb_is_psd_path(chosen->output);
    bool from_model = tb_is_model_path(input) || job_stat(work, input).kind == TB_FOLDER;
    if (tb_path_has_extension(chosen->output, "psb")) {
        return tb_fail(&work->log, TB_BAD_USAGE, "%s: end the name in .psd", chosen->output);
    }
    if (chosen->mesh && (from_model || !layered)) {
        return tb_fail(&work->log, TB_BAD_USAGE,
                       "`mesh` gives the guide for a map that is cut into a .psd; drop it here");
    }
    const face_character *guide = chosen->mesh ? face : NULL;
    if (chosen->mesh) {
        TB_TRY(face_character_read(work, chosen->mesh, &chosen->model, CHARACTER_TEXTURES, face));
    }
    TB_TRY(from_model ? draw_masks(work, chosen, layered, &guide, masks->images)
                      : cut_map(work, chosen, masks->images));
    TB_TRY(layered ? mask_output_document(work, chosen->output, masks, guide)
                   : mask_output_folder(work, chosen->output, masks));
    job_set(work, "count", json_integer(masks->count));
    job_say(work,
            from_model ? "Wrote %d masks of %dx%d to %s, from 0 to 180 degrees. Paint on them, "
                         "then run face bake."
                       : "Wrote %d masks of %dx%d to %s, from 0 to 180 degrees. Paint on them, "
                         "then run face bake with this map as `base`.",
            masks->count, masks->images->width, masks->images->height, chosen->output);
    return TB_OK;
}

static tb_status run(job *work, const void *given) {
    face_character face = {0};
    new_masks masks = {.count = ((const settings *)given)->count};
    tb_status status = make_masks(work, given, &face, &masks);
    for (size_t i = 0; i < TB_COUNT(masks.images); i++) {
        tb_image_free(&masks.images[i]);
    }
    character_free(&face.loaded);
    return status;
}

const command face_masks_command = {
    .name = "face masks",
    .summary = "Make shadow masks to paint on, from a model or from a face map",
    .example = "face masks character.glb -o try/masks --size 512",
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = defaults,
    .run = run,
};
