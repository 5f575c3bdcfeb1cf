#include "jobs/character.h"
#include "jobs/command.h"
#include "jobs/job_output.h"
#include "jobs/picture_kinds.h"
#include "lut/curvature_bake.h"
#include "mesh/uv_raster.h"

#define USUAL_SIZE 1024

typedef struct settings {
    const char *input;
    const char *output;
    model_choice model;
    int store; /* 0: auto */
    int channel;
    int physical;
    float scale;
    int smoothing;
    int uv_set;
    tb_curvature_texture_options texture;
    bool replace;
    bool in_place;
} settings;

/* From "color" on they are in the order of the slots, but for UV set 0. */
static const char *store_name(int store) {
    static const char *const names[] = {"auto", "color", "uv1", "uv2", "uv3",
                                        "uv4",  "uv5",   "uv6", "uv7", NULL};
    return names[store];
}

static const char *slot_name(tb_slot slot) {
    return store_name(slot == TB_COLOR ? 1 : (int)slot - TB_UV0 + 1);
}

static const char *channel_name(int channel) {
    static const char *const names[] = {"r", "g", "b", "a", NULL};
    return names[channel];
}

static const char *units_name(int physical) {
    static const char *const names[] = {"scaled", "physical", NULL};
    return names[physical];
}

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "MESH",
     "The model to measure, or its folder", .positional = true, .required = true},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "MESH|IMAGE",
     "The model with a new vertex channel, or a texture", .letter = 'o', .required = true},
    {"model", OPTION_INCLUDE, offsetof(settings, model), .members = model_part_options},
    {"units", OPTION_CHOICE, offsetof(settings, physical), "NAME",
     "Fill the LUT's v from 0 to 1, or store 1/mm", .choices = units_name},
    {"scale", OPTION_FLOAT, offsetof(settings, scale), "K", "The curvature to store as 1, in 1/mm",
     "the 95th percentile", .low = 1e-6, .high = 1000},
    {"smooth", OPTION_INT, offsetof(settings, smoothing), "PASSES",
     "How often each value moves half-way to its neighbours' mean", .high = 100},
    {"store", OPTION_CHOICE, offsetof(settings, store), "PLACE",
     "For a model: the attribute; auto takes the first unused UV set", .choices = store_name},
    {"channel", OPTION_CHOICE, offsetof(settings, channel), "LETTER", "For a model: its channel",
     "r of a UV set, a of a colour", .choices = channel_name},
    {"replace", OPTION_FLAG, offsetof(settings, replace), NULL,
     "Overwrite a channel that is painted or in use"},
    {"size", OPTION_SIZE, offsetof(settings, texture.size), "N|WxH", "For a texture: its size"},
    {"depth", OPTION_CHOICE, offsetof(settings, texture.depth), "DEPTH",
     "For a texture: bits for each sample", "8, 16 for physical units, and float for .exr",
     .choices = tb_depth_name},
    {"uv", OPTION_INT, offsetof(settings, uv_set), "N", "For a texture: the UV set that it lies on",
     .high = TB_MAX_UV_SETS - 1},
    {"in-place", OPTION_FLAG, offsetof(settings, in_place), NULL,
     "Let the output replace the input"},
    {0},
};

static void defaults(void *memory) {
    *(settings *)memory =
        (settings){.smoothing = TB_CURVATURE_SMOOTHING, .texture.size = {USUAL_SIZE, USUAL_SIZE}};
}

typedef struct measured {
    character shipped; /* loaded only for its roles or its scale */
    tb_model model;
    tb_selection selection;
    tb_curvature curvature;
    tb_curvature_store store;
} measured;

static tb_status choose_place(job *work, const settings *chosen, const tb_model_traits *traits,
                              measured *self) {
    tb_curvature_store *store = &self->store;
    if (chosen->store > 0 ||
        !tb_curvature_free_place(&self->model.scene, &self->selection, traits->slots, store)) {
        store->slot = chosen->store > 1 ? (tb_slot)(TB_UV0 + chosen->store - 1) : TB_COLOR;
        store->channel = store->slot == TB_COLOR && traits->color_width == 4 ? 3 : 0;
    }
    store->channel = job_given(work, "channel") ? chosen->channel : store->channel;
    if (!(traits->slots >> store->slot & 1)) {
        return tb_fail(&work->log, TB_UNSUPPORTED,
                       "%s has no place for %s; choose another `store`, or write a texture",
                       traits->name, slot_name(store->slot));
    }
    if (store->slot == TB_COLOR && store->physical) {
        return tb_fail(&work->log, TB_BAD_USAGE,
                       "a colour's 8 bits are too few for physical units; use a UV set, a texture "
                       "or `scale`");
    }
    return TB_OK;
}

static tb_status write_model(job *work, const settings *chosen, measured *self) {
    const tb_model_traits *traits = NULL;
    TB_TRY(tb_model_output_traits(&self->model, chosen->output, &traits, &work->log));
    TB_TRY(tb_blame(&work->log, choose_place(work, chosen, traits, self), chosen->input));
    tb_curvature_edit_options how = {
        self->store, self->store.slot == TB_COLOR ? traits->color_width : traits->uv_width,
        !traits->corner_data, chosen->replace};
    tb_edit *edits = NULL;
    size_t count = 0;
    tb_status status = tb_curvature_edits(&self->model.scene, &self->selection, &self->curvature,
                                          &how, &self->model.arena, &edits, &count, &work->log);
    TB_TRY(tb_blame(&work->log, status, chosen->input));
    work->in_place = chosen->in_place;
    TB_TRY(job_write_model(work, chosen->output, &self->model, edits, count));
    job_set(work, "store", json_string(slot_name(self->store.slot)));
    job_set(work, "channel", json_string(channel_name(self->store.channel)));
    job_say(work, "Wrote %s: curvature in %s.%s, where 1 is %.4g/mm. Import with %s.",
            chosen->output, slot_name(self->store.slot), channel_name(self->store.channel),
            self->store.scale,
            self->store.slot == TB_COLOR ? "vertex colours kept" : "Generate Lightmap UVs off");
    return TB_OK;
}

static tb_status write_texture(job *work, const settings *chosen, measured *self,
                               tb_image *texture) {
    tb_curvature_texture_options how = chosen->texture;
    how.store = self->store;
    how.store.slot = (tb_slot)(TB_UV0 + chosen->uv_set);
    how.depth = !job_given(work, "depth") && how.store.physical ? TB_U16 : how.depth;
    TB_TRY(job_image_depth(work, chosen->output, &how.depth));
    double overlap = 0;
    tb_status status = tb_curvature_texture(&self->model.scene, &self->selection, &self->curvature,
                                            &how, texture, &overlap, &work->log);
    TB_TRY(tb_blame(&work->log, status, chosen->input));
    if (overlap > TB_MIXED_OVERLAP) {
        TB_TRY(tb_blame(&work->log,
                        tb_check_one_texture(&self->model.scene, &self->selection, &work->log),
                        chosen->input));
        tb_warn(&work->log,
                "UVs overlap on %.0f%% of the texels, where the first face wins; that is right "
                "for mirrored halves, and otherwise write a model",
                100 * overlap);
    }
    TB_TRY(job_write_image(work, chosen->output, texture));
    job_set(work, "store", json_string("texture"));
    job_say(work, "Wrote %s: %dx%d curvature, where 1 is %.4g/mm. Import with sRGB off.",
            chosen->output, texture->width, texture->height, how.store.scale);
    return TB_OK;
}

/* Where the user speaks in 1/mm, that is at the size that the character has in its engine. */
static tb_status read_model(job *work, const settings *chosen, measured *self) {
    const char *path = NULL;
    TB_TRY(character_find(work, chosen->input, &path));
    TB_TRY(model_choice_open(work, path, &chosen->model, false, &self->model));
    bool by_role = chosen->model.roles.count > 0;
    bool by_size = chosen->physical || chosen->scale > 0;
    if (by_role || by_size) {
        TB_TRY(character_load(work, chosen->input, &chosen->model, NULL,
                              by_role ? CHARACTER_ANATOMY : CHARACTER_LINKS, &self->shipped));
    }
    if (by_size) {
        self->model.scene.root = self->shipped.model.scene.root;
        TB_TRY(tb_scene_update(&self->model.scene, &work->log));
    }
    return model_choice_select(work, &chosen->model, self->shipped.anatomy, &self->model,
                               &self->selection);
}

static tb_status bake(job *work, const settings *chosen, measured *self, tb_image *texture) {
    bool to_model = tb_is_model_path(chosen->output);
    if (!to_model && !picture_is_writable(chosen->output)) {
        return tb_fail(&work->log, TB_BAD_USAGE,
                       "%s: the extension picks the format; use the model's, .png, .tga or .exr",
                       chosen->output);
    }
    if (chosen->physical && chosen->scale > 0) {
        return tb_fail(&work->log, TB_BAD_USAGE, "physical units have no `scale`; leave out one");
    }
    TB_TRY(read_model(work, chosen, self));
    tb_status status = tb_curvature_measure(&self->model.scene, &self->selection, chosen->smoothing,
                                            &self->model.arena, &self->curvature, &work->log);
    TB_TRY(tb_blame(&work->log, status, chosen->input));
    float scale = chosen->scale > 0 ? chosen->scale : tb_curvature_usual_scale(&self->curvature);
    self->store =
        (tb_curvature_store){.scale = chosen->physical ? 1 : scale, .physical = chosen->physical};
    job_set(work, "scale", json_real(self->store.scale));
    job_set(work, "median", json_real(self->curvature.median));
    job_set(work, "percentile_95", json_real(self->curvature.high));
    return to_model ? write_model(work, chosen, self) : write_texture(work, chosen, self, texture);
}

static tb_status run(job *work, const void *chosen) {
    measured self = {0};
    tb_image texture = {0};
    tb_status status = bake(work, chosen, &self, &texture);
    tb_image_free(&texture);
    tb_model_free(&self.model);
    character_free(&self.shipped);
    return status;
}

const command curvature_command = {
    .name = "curvature",
    .summary = "Bake a model's curvature, for the skin LUT's v",
    .details = "The output's extension picks a vertex channel or a texture. Painted channels, UV "
               "sets in use and an outline bake are kept.",
    .example = "curvature out/character.glb --part face --part skin -o try/curved.glb",
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = defaults,
    .run = run,
};
