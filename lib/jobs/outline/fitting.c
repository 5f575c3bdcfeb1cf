#include "jobs/outline/fitting.h"

#include "jobs/outline/free_store.h"

#include <string.h>

const char *outline_store_name(int store) {
    return store == OUTLINE_ANY_STORE ? "auto" : tb_outline_store_name(store);
}

void outline_choose(const job *self, const outline_choice *choice, tb_outline_encoding *encoding) {
    *encoding = tb_outline_target_at(choice->target)->encoding;
    if (job_given(self, "store") && choice->store != OUTLINE_ANY_STORE) {
        encoding->store = (tb_outline_store)choice->store;
        bool whole = encoding->store == TB_STORE_TANGENT || encoding->store == TB_STORE_NORMAL;
        encoding->space = whole ? TB_OBJECT_SPACE : TB_TANGENT_SPACE;
        encoding->y_down = encoding->y_down && !whole;
        tb_format(encoding->channels, sizeof encoding->channels,
                  tb_is_uv_store(encoding->store) ? "rg" : "rgb");
    }
    if (job_given(self, "space")) {
        encoding->space = (tb_outline_space)choice->space;
    }
    /* Too many letters leave none, which is refused later. */
    for (size_t k = 0; choice->channels && k < sizeof encoding->channels; k++) {
        size_t count = strlen(choice->channels);
        bool fits = k < count && count < sizeof encoding->channels;
        encoding->channels[k] = tb_lower((char)(fits ? choice->channels[k] : 0));
    }
}

static tb_status refuse(job *self, const char *output, const tb_model_traits *traits,
                        const char *what, const char *name) {
    bool has_uvs = traits->slots >> (TB_UV0 + 1) & 1;
    return tb_fail(&self->log, TB_UNSUPPORTED, "%s: %s cannot hold %s%s; %s", output, traits->name,
                   what, name,
                   has_uvs ? "use a free UV set with `store` auto, or `store` normal"
                           : "end the output's name in .glb, or use `store` normal or `space` "
                             "object");
}

static tb_status check_fit(job *self, const tb_scene *scene, const char *output,
                           const tb_model_traits *traits, const tb_outline_options *options) {
    const tb_outline_encoding *encoding = &options->encoding;
    if ((traits->slots >> tb_outline_slot(encoding->store) & 1) == 0) {
        return refuse(self, output, traits, "`store` ", tb_outline_store_name(encoding->store));
    }
    bool in_color = encoding->store == TB_STORE_COLOR;
    if (in_color && !traits->corner_data && encoding->space == TB_TANGENT_SPACE) {
        return refuse(self, output, traits, "colours in tangent space, ",
                      "which differ between the corners of a vertex");
    }
    bool has_alpha = (traits->slots >> TB_COLOR & 1) && traits->color_width == 4;
    if (!has_alpha && ((tb_outline_writes_width(options) && !scene->edge_scales) ||
                       (in_color && strchr(encoding->channels, 'a')))) {
        return tb_fail(&self->log, TB_UNSUPPORTED,
                       "%s: %s has no vertex alpha; leave out the width and channel a", output,
                       traits->name);
    }
    return TB_OK;
}

/* Moves the bake to a free UV set, if its own store is missing or the user asked for any. */
static void find_room(const job *self, const outline_choice *choice, const outline_place *place,
                      tb_outline_encoding *encoding) {
    bool any = choice->store == OUTLINE_ANY_STORE;
    bool missing = (place->traits->slots >> tb_outline_slot(encoding->store) & 1) == 0;
    bool moves = any ? missing || !outline_has_room(place, encoding)
                     : missing && encoding->store == TB_STORE_COLOR && !job_given(self, "store");
    if (!moves) {
        return;
    }
    tb_outline_encoding found = *encoding;
    bool has_uv_sets = place->traits->slots >> tb_outline_slot(TB_STORE_UV1) & 1;
    if (!outline_find_uv_set(place, &found) && !(missing && has_uv_sets)) {
        return;
    }
    encoding->store = found.store;
    if (!job_given(self, "space")) {
        encoding->space = TB_TANGENT_SPACE;
    }
    if (!job_given(self, "channels")) {
        memcpy(encoding->channels, found.channels, sizeof encoding->channels);
    }
}

/* The ways around painted channels that this model and its format really have. */
static const char *ways_around_paint(tb_arena *arena, const outline_place *place,
                                     const tb_outline_encoding *encoding) {
    tb_outline_encoding found = *encoding;
    const char *elsewhere = "smooth the normals themselves with `store` normal";
    if (outline_find_uv_set(place, &found)) {
        bool usual = found.channels[0] == 'r';
        elsewhere = tb_arena_format(arena, "bake into a free UV set with `store` %s%s%s",
                                    tb_outline_store_name((int)found.store),
                                    usual ? "" : " `channels` ", usual ? "" : found.channels);
    }
    bool has_four = encoding->store == TB_STORE_COLOR && place->traits->color_width == 4;
    return elsewhere ? tb_arena_format(arena, "%s, %sor overwrite these with `replace`", elsewhere,
                                       has_four ? "pick free channels with `channels`, " : "")
                     : NULL;
}

static tb_status check_target(job *self, const outline_choice *choice,
                              const tb_outline_options *options) {
    const tb_outline_target *target = tb_outline_target_at(choice->target);
    if (tb_outline_writes_width(options) && !target->width_advice &&
        (options->file.slots >> TB_COLOR & 1)) {
        return tb_fail(
            &self->log, TB_BAD_USAGE,
            "the shader of `target` %s ignores vertex alpha, where `miter` and the width "
            "go; leave them out, or write the width as a texture with -o width.png",
            target->name);
    }
    if (options->encoding.gltfast && !options->file.gltf) {
        return tb_fail(&self->log, TB_BAD_USAGE, "glTFast imports only glTF; leave out `target`");
    }
    return TB_OK;
}

tb_status outline_fit_format(job *self, const outline_choice *choice, const tb_model *model,
                             const tb_selection *selection, const char *output,
                             tb_outline_options *options) {
    tb_outline_encoding *encoding = &options->encoding;
    if (encoding->store == TB_STORE_TEXTURE) {
        return TB_OK;
    }
    const tb_model_traits *traits = NULL;
    TB_TRY(tb_model_output_traits(model, output, &traits, &self->log));
    bool becomes_gltf = traits != model->traits;
    const tb_outline_target *target = tb_outline_target_at(choice->target);
    options->recolors_vrm = target->encoding.recomputed;
    /* Godot keeps a glTF's materials until the user replaces them; the other targets name a shader.
     */
    options->fades_gltf = job_given(self, "target") && strcmp(target->name, "godot") != 0;
    outline_place place = {&model->scene, selection, traits, options->recolors_vrm};
    find_room(self, choice, &place, encoding);
    bool names_uv_set = job_given(self, "store") && choice->store != OUTLINE_ANY_STORE &&
                        tb_is_uv_store(encoding->store);
    if (names_uv_set && traits->uv_width == 4 && !job_given(self, "channels") &&
        !encoding->y_down) {
        tb_format(encoding->channels, sizeof encoding->channels, "rgb");
    }
    options->file = (tb_outline_file){traits->slots, traits->uv_width,
                                      !traits->corner_data && encoding->store != TB_STORE_NORMAL,
                                      model->scene.tangents_used || becomes_gltf};
    if (options->file.per_vertex && !job_given(self, "space") && !job_given(self, "target")) {
        encoding->space = TB_OBJECT_SPACE;
    }
    /* Unreal's importer takes 1 - v of every such set, which negates y already. */
    if (tb_is_uv_store(encoding->store) && model->scene.v_up && !becomes_gltf) {
        encoding->y_down = false;
    }
    options->advice = ways_around_paint(&self->arena, &place, encoding);
    TB_TRY(check_target(self, choice, options));
    return check_fit(self, &model->scene, output, traits, options);
}
