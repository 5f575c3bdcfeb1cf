#include "jobs/character.h"
#include "jobs/command.h"
#include "jobs/job_output.h"
#include "jobs/outline/destinations.h"
#include "jobs/outline/telling.h"
#include "jobs/outline/width_image.h"
#include "jobs/picture_kinds.h"

typedef struct settings {
    tb_strings inputs;
    const char *output;
    bool in_place;
    outline_choice choice;
    model_choice model;
    const char *width_map;
    tb_outline_options bake;
    bool measures;     /* `width` is auto */
    bool draws_widths; /* the output is a width texture */
} settings;

static const char *channel_name(int index) {
    return (const char *[]){"r", "g", "b", "a", NULL}[index];
}

static const option options[] = {
    {"input", OPTION_INPUTS, offsetof(settings, inputs), "MESH",
     "The models to bake, or their folders: .fbx, .glb, .gltf, .vrm, .pmx or .obj",
     .positional = true, .required = true},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "MESH",
     "The model to write, an image for the texture store or the width, or a folder", .letter = 'o'},
    {"in-place", OPTION_FLAG, offsetof(settings, in_place), NULL, "Replace each input"},
    {"target", OPTION_CHOICE, offsetof(settings, choice.target), "NAME",
     "The shader that reads the bake", .choices = tb_outline_target_name},
    {"store", OPTION_CHOICE, offsetof(settings, choice.store), "STORE",
     "Where the directions go; auto takes a UV set if the target's store is painted",
     "the target's", .choices = outline_store_name},
    {"space", OPTION_CHOICE, offsetof(settings, choice.space), "SPACE",
     "What they are relative to; tangent space follows skinning", "the store's",
     .choices = tb_outline_space_name},
    {"channels", OPTION_TEXT, offsetof(settings, choice.channels), "LETTERS",
     "Three of rgba for a vector, or two for its octahedral map", "rgb, or rg in a UV set"},
    {"weight", OPTION_CHOICE, offsetof(settings, bake.weight), "WEIGHT",
     "How the faces at a position count", .choices = tb_outline_weight_name},
    {"parts", OPTION_INCLUDE, offsetof(settings, model), .members = model_part_options},
    {"replace", OPTION_FLAG, offsetof(settings, bake.replace), NULL,
     "Overwrite painted channels, a UV set in use, or the frame of a normal map"},
    {"new-tangents", OPTION_FLAG, offsetof(settings, bake.new_tangents), NULL,
     "Replace the file's own tangents by MikkTSpace's"},
    {"across-meshes", OPTION_FLAG, offsetof(settings, bake.across_meshes), NULL,
     "Weld between meshes too, as at a neck seam"},
    {"weld-radius", OPTION_FLOAT, offsetof(settings, bake.weld_share), "SHARE",
     "How near positions must be to weld, as a share of the diagonal", .high = 0.01},
    {"width", OPTION_FLOAT, offsetof(settings, bake.width), "WIDTH",
     "The line's width, from 0 to 1, or auto to remove stray ink and thin it at fingers and tips",
     "painted alpha is kept", .high = 1, .word = "auto"},
    {"width-map", OPTION_INPUT, offsetof(settings, width_map), "IMAGE",
     "Take the width from this texture on UV set 0, times `width`"},
    {"width-channel", OPTION_CHOICE, offsetof(settings, bake.width_channel), "CHANNEL",
     "The channel of the width map", .choices = channel_name},
    {"miter", OPTION_FLAG, offsetof(settings, bake.miter), NULL,
     "Widen sharp corners so that the line keeps its width; alpha then holds half the width"},
    {"keep-width", OPTION_FLAG, offsetof(settings, bake.keep_width), NULL,
     "Keep the width that an earlier bake wrote, which a bake without one erases"},
    {"size", OPTION_INT, offsetof(settings, bake.texture_size), "N", "Pixels a side, for a texture",
     .low = 1, .high = TB_MAX_SIDE},
    {0},
};

static void defaults(void *fresh) {
    ((settings *)fresh)->bake = tb_outline_defaults();
}

/* One input on its way to its output. */
typedef struct task {
    const char *input;
    const char *output;
    character shipped; /* loaded only if its anatomy is needed */
    tb_model model;
    tb_selection selection;
    tb_line_widths widths;
    tb_outline_options bake;
} task;

static tb_status recognise(job *self, const settings *chosen, task *work) {
    character *shipped = &work->shipped;
    character_needs needs = chosen->model.roles.count > 0 ? CHARACTER_ANATOMY : CHARACTER_FACE;
    TB_TRY(character_load(self, work->input, &chosen->model, NULL, needs, shipped));
    TB_TRY(model_choice_select(self, &chosen->model, shipped->anatomy, &shipped->model,
                               &work->selection));
    if (!chosen->measures) {
        return TB_OK;
    }
    work->bake.measured = &work->widths;
    if (shipped->anatomy->doubt) {
        job_say(self, "Found no face in %s, so all of it has the widths of a body.", work->input);
    }
    return tb_blame(&self->log,
                    tb_measure_widths(&shipped->model.scene, shipped->anatomy,
                                      &shipped->model.arena, &work->widths, &self->log),
                    work->input);
}

static tb_status read_model(job *self, const settings *chosen, task *work) {
    /* A quick read skips skins, shapes, pictures, and an FBX's own tangents. */
    bool same_format = tb_path_has_extension(work->output, tb_path_extension(work->input));
    bool to_texture = chosen->bake.encoding.store == TB_STORE_TEXTURE;
    bool quick = !chosen->bake.across_meshes && (same_format || to_texture) &&
                 !tb_path_has_extension(work->input, "fbx");
    TB_TRY(model_choice_open(self, work->input, &chosen->model, quick, &work->model));
    return work->selection.runs
               ? TB_OK
               : model_choice_select(self, &chosen->model, NULL, &work->model, &work->selection);
}

static tb_status bake_model(job *self, const settings *chosen, task *work, bool *told_of_tint) {
    if (chosen->measures || chosen->model.roles.count > 0) {
        TB_TRY(recognise(self, chosen, work));
    }
    if (chosen->draws_widths) {
        return outline_write_width_image(self, &work->shipped, &work->selection, work->bake,
                                         work->output);
    }
    TB_TRY(read_model(self, chosen, work));
    tb_model *model = &work->model;
    TB_TRY(outline_fit_format(self, &chosen->choice, model, &work->selection, work->output,
                              &work->bake));
    tb_outline_result result = {0};
    tb_status status = tb_outline_bake(&model->scene, &work->selection, &work->bake, &model->arena,
                                       &result, &self->log);
    TB_TRY(tb_blame(&self->log, status, model->path));
    status = result.texture.pixels
                 ? job_write_image(self, work->output, &result.texture)
                 : job_write_model(self, work->output, model, result.edits, result.edit_count);
    tb_image_free(&result.texture);
    TB_TRY(status);
    outline_tell(
        self,
        &(outline_report){model, work->output, chosen->choice.target, &work->bake, &result.counts},
        told_of_tint);
    return TB_OK;
}

static tb_status bake_all(job *self, const settings *chosen) {
    TB_TRY(tb_outline_check_options(&chosen->bake, &self->log));
    tb_strings outputs = {0};
    bool to_texture = chosen->bake.encoding.store == TB_STORE_TEXTURE || chosen->draws_widths;
    TB_TRY(outline_destinations(self, &chosen->inputs, chosen->output, to_texture, &outputs));
    job_set(self, "models", json_array());
    bool told_of_tint = false;
    for (size_t i = 0; i < outputs.count; i++) {
        task work = {chosen->inputs.items[i], outputs.items[i], .bake = chosen->bake};
        tb_status status = bake_model(self, chosen, &work, &told_of_tint);
        tb_model_free(&work.model);
        character_free(&work.shipped);
        TB_TRY(status);
    }
    return TB_OK;
}

static tb_status find_models(job *self, tb_strings *inputs) {
    tb_strings models = {0};
    for (size_t i = 0; i < inputs->count; i++) {
        const char *path = NULL;
        TB_TRY(character_find(self, inputs->items[i], &path));
        if (!tb_strings_add(&models, &self->arena, path)) {
            return tb_out_of_memory(&self->log);
        }
    }
    *inputs = models;
    return TB_OK;
}

/* A target that reads a texture surprises those who named a model to write. */
static tb_status require_image_for_target(job *self, const settings *chosen) {
    bool implied = chosen->bake.encoding.store == TB_STORE_TEXTURE &&
                   tb_outline_target_at(chosen->choice.target)->encoding.store == TB_STORE_TEXTURE;
    if (!implied || (chosen->output && !tb_is_model_path(chosen->output))) {
        return TB_OK;
    }
    return tb_fail(&self->log, TB_BAD_USAGE,
                   "the target %s reads its outline normals from a texture, and the model stays as "
                   "it is; name an image to write, as in -o outline.png",
                   tb_outline_target_name(chosen->choice.target));
}

static tb_status run(job *self, const void *given) {
    settings chosen = *(const settings *)given;
    self->in_place = chosen.in_place;
    outline_choose(self, &chosen.choice, &chosen.bake.encoding);
    TB_TRY(require_image_for_target(self, &chosen));
    TB_TRY(find_models(self, &chosen.inputs));
    chosen.measures = job_given(self, "width") && !(chosen.bake.width >= 0);
    chosen.draws_widths = chosen.measures && chosen.bake.encoding.store != TB_STORE_TEXTURE &&
                          chosen.output && picture_is_writable(chosen.output);
    tb_image width_map = {0};
    if (chosen.width_map) {
        TB_TRY(job_read_image(self, chosen.width_map, &width_map, &self->log));
        chosen.bake.width_map = &width_map;
    }
    tb_status status = bake_all(self, &chosen);
    tb_image_free(&width_map);
    return status;
}

const command outline_command = {
    .name = "outline",
    .summary = "Bake smoothed normals for outlines that do not tear",
    .details = "Gives all corners at one position the same direction, and stores it beside the "
               "shading normal. The output is the input plus that attribute. Painted channels are "
               "never overwritten without `replace`.",
    .example = "outline character.glb -o try/character.glb",
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = defaults,
    .run = run,
};
