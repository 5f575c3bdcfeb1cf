#include "jobs/command.h"
#include "jobs/job_output.h"
#include "jobs/model_choice.h"
#include "jobs/outline/destinations.h"
#include "jobs/outline/telling.h"

typedef struct settings {
    tb_strings inputs;
    const char *output;
    bool in_place;
    outline_choice choice;
    model_choice model;
    const char *width_map;
    tb_outline_options bake;
} settings;

static const char *channel_name(int index) {
    return (const char *[]){"r", "g", "b", "a", NULL}[index];
}

static const option options[] = {
    {"input", OPTION_INPUTS, offsetof(settings, inputs), "MESH",
     "The models to bake: .fbx, .glb, .gltf, .vrm, .pmx or .obj", .positional = true,
     .required = true},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "MESH",
     "The model to write, an image for the texture store, or a folder", .letter = 'o'},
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
     "Write this width, from 0 to 1, into the colour's alpha", "painted alpha is kept", .high = 1},
    {"width-map", OPTION_INPUT, offsetof(settings, width_map), "IMAGE",
     "Take the width from this texture on UV set 0, times `width`"},
    {"width-channel", OPTION_CHOICE, offsetof(settings, bake.width_channel), "CHANNEL",
     "The channel of the width map", .choices = channel_name},
    {"miter", OPTION_FLAG, offsetof(settings, bake.miter), NULL,
     "Widen sharp corners so that the line keeps its width; alpha then holds half the width"},
    {"keep-width", OPTION_FLAG, offsetof(settings, bake.keep_width), NULL,
     "Keep the width that an earlier bake wrote, which a bake without one erases"},
    {"size", OPTION_INT, offsetof(settings, bake.texture_size), "N",
     "Pixels a side, for the texture store", .low = 1, .high = TB_MAX_SIDE},
    {0},
};

static void defaults(void *fresh) {
    ((settings *)fresh)->bake = tb_outline_defaults();
}

static tb_status bake_model(job *self, const settings *chosen, tb_model *model,
                            const tb_selection *selection, const char *output, bool *told) {
    tb_outline_options bake = chosen->bake;
    TB_TRY(outline_fit_format(self, &chosen->choice, model, selection, output, &bake));
    tb_outline_result result = {0};
    tb_log *log = &self->log;
    TB_TRY(tb_blame(log,
                    tb_outline_bake(&model->scene, selection, &bake, &model->arena, &result, log),
                    model->path));
    tb_status status = result.texture.pixels
                           ? job_write_image(self, output, &result.texture)
                           : job_write_model(self, output, model, result.edits, result.edit_count);
    tb_image_free(&result.texture);
    TB_TRY(status);
    outline_tell(
        self, &(outline_report){model, output, chosen->choice.target, &bake, &result.counts}, told);
    return TB_OK;
}

static tb_status bake_all(job *self, const settings *chosen) {
    TB_TRY(tb_outline_check_options(&chosen->bake, &self->log));
    tb_strings outputs = {0};
    bool to_texture = chosen->bake.encoding.store == TB_STORE_TEXTURE;
    TB_TRY(outline_destinations(self, &chosen->inputs, chosen->output, to_texture, &outputs));
    job_set(self, "models", json_array());
    bool told = false;
    for (size_t i = 0; i < outputs.count; i++) {
        const char *input = chosen->inputs.items[i];
        /* A quick read skips skins, shapes, pictures, and an FBX's own tangents. */
        bool same_format = tb_path_has_extension(outputs.items[i], tb_path_extension(input));
        bool geometry_only = !chosen->bake.across_meshes && (same_format || to_texture) &&
                             !tb_path_has_extension(input, "fbx");
        tb_model model = {0};
        tb_selection selection = {0};
        tb_status status =
            model_choice_read(self, input, &chosen->model, geometry_only, &model, &selection);
        if (status == TB_OK) {
            status = bake_model(self, chosen, &model, &selection, outputs.items[i], &told);
        }
        tb_model_free(&model);
        TB_TRY(status);
    }
    return TB_OK;
}

static tb_status run(job *self, const void *given) {
    settings chosen = *(const settings *)given;
    self->in_place = chosen.in_place;
    outline_choose(self, &chosen.choice, &chosen.bake.encoding);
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
