#include "jobs/command.h"
#include "jobs/face/map_file.h"
#include "jobs/model_choice.h"
#include "jobs/paint_files.h"

typedef struct settings {
    const char *input;
    const char *output;
    tb_face_mesh_options masks;
    int size;
    tb_face_target_id from;
    model_choice model;
    bool force;
} settings;

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "MAP|MESH",
     "A face map to cut, or a model to shade", .positional = true, .required = true},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "FOLDER",
     "The folder for 01.png, 02.png and so on, the most lit first", .letter = 'o',
     .required = true},
    {"count", OPTION_INT, offsetof(settings, masks.count), "N",
     "How many masks, evenly from 0 to 180 degrees", .low = 2, .high = TB_MAX_KEYS},
    {"size", OPTION_INT, offsetof(settings, size), "N", "The masks' longer side",
     "the map's, or 1024 for a model", .low = 1, .high = TB_MAX_SIDE},
    {"other-side", OPTION_FLAG, offsetof(settings, masks.other_side), NULL,
     "Light the face from the left"},
    {"from", OPTION_CHOICE, offsetof(settings, from), "NAME", "The target that a map was made for",
     "its tag's, or what its channels suggest", .choices = tb_face_target_name},
    {"model", OPTION_INCLUDE, offsetof(settings, model), .members = model_choice_options},
    {"roundness", OPTION_FLOAT, offsetof(settings, masks.roundness), "R",
     "For a model: 0 shades with its smoothed shape, and 1 with a round head", .low = 0, .high = 1},
    {"nose", OPTION_FLOAT, offsetof(settings, masks.nose), "LENGTH",
     "For a model: the nose shadow's length; 0 is none, 1 as artists draw it, 2 as it falls",
     .low = 0, .high = 2},
    {"files", OPTION_INCLUDE, offsetof(settings, force), .members = paint_files_options},
    {0},
};

static void defaults(void *given) {
    ((settings *)given)->masks = tb_face_mesh_defaults();
}

static tb_status shade_model(job *work, const settings *chosen, tb_image *masks) {
    tb_face_mesh_options how = chosen->masks;
    how.width = chosen->size > 0 ? chosen->size : how.width;
    how.height = chosen->size > 0 ? chosen->size : how.height;
    tb_model model = {0};
    tb_face_mesh face = {0};
    tb_status status = map_face_read(work, chosen->input, &chosen->model, &model, &face);
    if (status == TB_OK) {
        status = tb_face_mesh_masks(&face, &how, masks, &work->log);
    }
    tb_model_free(&model);
    return status;
}

static tb_status cut_map(job *work, const settings *chosen, tb_image *masks) {
    map_file map = {0};
    tb_status status =
        map_file_read(work, chosen->input, job_given(work, "from") ? &chosen->from : NULL, &map);
    if (status == TB_OK) {
        tb_face_side side = chosen->masks.other_side ? TB_SIDE_LEFT : TB_SIDE_RIGHT;
        status = tb_face_cut(&map.image, map.convention, side, chosen->size, chosen->masks.count,
                             masks, &work->log);
        tb_blame(&work->log, status, chosen->input);
    }
    tb_image_free(&map.image);
    return status;
}

static const char *mask_path(job *work, const settings *chosen, int number) {
    const char *name =
        tb_arena_format(&work->arena, "%0*d.png", chosen->masks.count < 100 ? 2 : 3, number);
    return tb_path_join(&work->arena, chosen->output, name);
}

static tb_status write_masks(job *work, const settings *chosen, tb_image *masks) {
    int count = chosen->masks.count;
    const char *paths[TB_MAX_KEYS];
    for (int i = 0; i < count; i++) {
        paths[i] = mask_path(work, chosen, i + 1);
    }
    const char *next = mask_path(work, chosen, count + 1);
    if (!next) {
        return tb_out_of_memory(&work->log);
    }
    TB_TRY(paint_files_write(work, paths, masks, count, chosen->force));
    if (tb_file_stat(next).kind != TB_MISSING) {
        tb_warn(&work->log,
                "%s is left from a longer set; remove it and those after it before you "
                "bake this folder",
                next);
    }
    job_set(work, "count", json_integer(count));
    job_say(work,
            "Wrote %d masks of %dx%d to %s, from 0 to 180 degrees. Paint on them, then run "
            "face bake.",
            count, masks->width, masks->height, chosen->output);
    return TB_OK;
}

static tb_status run(job *work, const void *given) {
    const settings *chosen = given;
    size_t count = (size_t)chosen->masks.count;
    tb_image *masks = TB_NEW(&work->arena, tb_image, count);
    if (!masks) {
        return tb_out_of_memory(&work->log);
    }
    TB_TRY((tb_is_model_path(chosen->input) ? shade_model : cut_map)(work, chosen, masks));
    tb_status status = write_masks(work, chosen, masks);
    for (size_t i = 0; i < count; i++) {
        tb_image_free(&masks[i]);
    }
    return status;
}

const command face_masks_command = {
    .name = "face masks",
    .summary = "Make shadow masks to paint on, from a model or from a face map",
    .example = "face masks character.glb --part face -o try/masks --size 512",
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = defaults,
    .run = run,
};
