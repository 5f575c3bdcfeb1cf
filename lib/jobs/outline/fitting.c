#include "jobs/outline/fitting.h"

#include <string.h>

static bool is_uv_set(tb_outline_store store) {
    return store >= TB_STORE_UV1 && store < TB_STORE_TANGENT;
}

void outline_choose(const job *self, const outline_choice *choice, tb_outline_encoding *encoding) {
    *encoding = tb_outline_target_at(choice->target)->encoding;
    if (job_given(self, "store")) {
        encoding->store = (tb_outline_store)choice->store;
        bool whole = encoding->store == TB_STORE_TANGENT || encoding->store == TB_STORE_NORMAL;
        encoding->space = whole ? TB_OBJECT_SPACE : TB_TANGENT_SPACE;
        encoding->y_down = encoding->y_down && !whole;
        tb_format(encoding->channels, sizeof encoding->channels,
                  is_uv_set(encoding->store) ? "rg" : "rgb");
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

static bool is_free(const tb_scene *scene, tb_slot slot) {
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        const tb_mesh *mesh = &scene->meshes[i];
        bool ours = tb_channels_of(&mesh->attributes[slot], TB_OUTLINE_BAKE).count > 0;
        for (uint32_t k = 0; !ours && k < 4 * mesh->run_count; k++) {
            if (!tb_channel_is_blank(mesh, slot, &mesh->runs[k / 4], (int)(k % 4))) {
                return false;
            }
        }
    }
    return true;
}

/* The first UV set that is blank or has our earlier bake, or else set 1, to be refused. */
static tb_outline_store free_uv_set(const tb_scene *scene, const tb_model_traits *traits) {
    for (int store = TB_STORE_UV1; store < TB_STORE_TANGENT; store++) {
        tb_slot slot = tb_outline_slot(store);
        if ((traits->slots >> slot & 1) && is_free(scene, slot)) {
            return store;
        }
    }
    return TB_STORE_UV1;
}

static tb_status refuse(job *self, const char *output, const tb_model_traits *traits,
                        const char *what, const char *name) {
    bool has_uvs = traits->slots >> (TB_UV0 + 1) & 1;
    return tb_fail(&self->log, TB_UNSUPPORTED, "%s: %s cannot hold %s%s; %s", output, traits->name,
                   what, name,
                   has_uvs ? "use a UV set that it has, such as `store` uv1, or `store` normal"
                           : "end the output's name in .glb, or use `store` normal or `space` "
                             "object");
}

static tb_status check_fit(job *self, const char *output, const tb_model_traits *traits,
                           const tb_outline_options *options) {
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
    if (!has_alpha &&
        (tb_outline_writes_width(options) || (in_color && strchr(encoding->channels, 'a')))) {
        return tb_fail(&self->log, TB_UNSUPPORTED,
                       "%s: %s has no vertex alpha; leave out the width and channel a", output,
                       traits->name);
    }
    return TB_OK;
}

tb_status outline_fit_format(job *self, const tb_model *model, const char *output,
                             tb_outline_options *options) {
    tb_outline_encoding *encoding = &options->encoding;
    if (encoding->store == TB_STORE_TEXTURE) {
        return TB_OK;
    }
    const tb_model_traits *traits = NULL;
    TB_TRY(tb_model_output_traits(model, output, &traits, &self->log));
    bool becomes_gltf = traits != model->traits;
    options->pins_frames = model->scene.tangents_used || becomes_gltf;
    options->uv_width = traits->uv_width;
    if (encoding->store == TB_STORE_COLOR && !job_given(self, "store") &&
        (traits->slots >> TB_COLOR & 1) == 0) {
        encoding->store = free_uv_set(&model->scene, traits);
    }
    if (is_uv_set(encoding->store) && traits->uv_width == 4 && !job_given(self, "channels") &&
        !encoding->y_down) {
        tb_format(encoding->channels, sizeof encoding->channels, "rgb");
    }
    options->per_vertex = !traits->corner_data && encoding->store != TB_STORE_NORMAL;
    if (options->per_vertex && !job_given(self, "space") && !job_given(self, "target")) {
        encoding->space = TB_OBJECT_SPACE;
    }
    /* Unreal's importer takes 1 - v of every such set, which negates y already. */
    if (is_uv_set(encoding->store) && model->scene.v_up && !becomes_gltf) {
        encoding->y_down = false;
    }
    return check_fit(self, output, traits, options);
}

static bool reads(const tb_outline_target *target, const tb_outline_encoding *encoding) {
    const tb_outline_encoding *own = &target->encoding;
    bool same_store =
        own->store == encoding->store || (is_uv_set(own->store) && is_uv_set(encoding->store));
    return same_store && own->space == encoding->space &&
           strcmp(own->channels, encoding->channels) == 0;
}

const char *outline_advice(const outline_choice *choice, const tb_outline_encoding *encoding) {
    const tb_outline_target *target = tb_outline_target_at(choice->target);
    for (int i = 0; target && !reads(target, encoding); i++) {
        target = tb_outline_target_at(i);
        while (target && target->encoding.y_down) {
            target = tb_outline_target_at(++i);
        }
    }
    if (target) {
        return target->advice;
    }
    return encoding->channels[2] ? "In your shader, the direction is value * 2 - 1."
                                 : "In your shader, decode value * 2 - 1 as an octahedron.";
}
