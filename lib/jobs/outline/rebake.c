#include "jobs/outline/rebake.h"

#include "jobs/outline/free_store.h"
#include "mesh/selection.h"
#include "recognise/outline_guess.h"

#include <string.h>

static void set_text(json_t *options, const char *key, const char *text) {
    json_object_set_new(options, key, json_string(text));
}

static void set_flag(json_t *options, const char *key) {
    json_object_set_new(options, key, json_true());
}

/* Whether the encoding's channels hold only directions, however damaged, or nothing. */
static bool holds_no_paint(const tb_mesh *mesh, const bool *runs,
                           const tb_outline_encoding *encoding) {
    tb_slot slot = tb_outline_slot(encoding->store);
    tb_channels channels = tb_channels_parse(encoding->channels);
    bool tagged = tb_channels_of(&mesh->attributes[slot], TB_OUTLINE_BAKE).count > 0;
    tb_outline_encoding guess;
    if (slot < TB_COLOR ||
        (!tagged && tb_recognise_outline(mesh, &guess) && guess.store == encoding->store)) {
        return true;
    }
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        const tb_mesh_run *run = &mesh->runs[i];
        bool overwritten = runs[i] && !tb_channels_cover(mesh, slot, TB_OUTLINE_BAKE, run);
        for (int k = 0; overwritten && k < channels.count; k++) {
            if (!tb_channel_is_blank(mesh, slot, run, channels.places[k])) {
                return false;
            }
        }
    }
    return true;
}

/* Names whatever differs from a default bake. */
static void name_encoding(const tb_model *model, const tb_outline_encoding *encoding,
                          json_t *options) {
    if (encoding->y_down || encoding->gltfast) {
        set_text(options, "target", encoding->y_down ? "unreal" : "gltfast");
    } else if (encoding->recomputed && !model->scene.vrm) {
        set_text(options, "target", "univrm");
    }
    if (encoding->store != TB_STORE_COLOR || encoding->y_down) {
        set_text(options, "store", tb_outline_store_name((int)encoding->store));
    }
    if (encoding->store >= TB_STORE_TANGENT) {
        return;
    }
    if (encoding->space != TB_TANGENT_SPACE) {
        set_text(options, "space", tb_outline_space_name((int)encoding->space));
    }
    bool narrow =
        tb_is_uv_store(encoding->store) && (model->traits->uv_width == 2 || encoding->y_down);
    if (strcmp(encoding->channels, narrow ? "rg" : "rgb") != 0) {
        set_text(options, "channels", encoding->channels);
    }
}

/* How the earlier directions were found, and whether a width came with them. */
static void name_method(const tb_mesh *mesh, tb_slot slot, json_t *options) {
    const tb_tag *tag = &mesh->attributes[slot].tag;
    if (tb_tag_is(tag, TB_OUTLINE_WEIGHT_KEY, "area") ||
        tb_tag_is(tag, TB_OUTLINE_WEIGHT_KEY, "even")) {
        set_text(options, "weight",
                 tb_tag_is(tag, TB_OUTLINE_WEIGHT_KEY, "area") ? "area" : "even");
    }
    if (tb_tag_is(tag, TB_OUTLINE_ACROSS_KEY, "1")) {
        set_flag(options, "across-meshes");
    }
    if (tb_channels_of(&mesh->attributes[TB_COLOR], TB_WIDTH_BAKE).count > 0) {
        set_flag(options, "keep-width");
    }
}

static bool choose_free_store(const outline_place *place, json_t *options) {
    tb_outline_encoding encoding = tb_outline_target_at(0)->encoding;
    if (place->scene->vrm) {
        set_text(options, "target", "mtoon"); /* the only bake that a VRM's own shader reads */
        return true;
    }
    if (outline_has_room(place, &encoding)) {
        return true;
    }
    set_text(options, "store", "auto");
    return outline_find_uv_set(place, &encoding);
}

bool outline_rebake_options(const tb_model *model, const tb_selection *selection,
                            const tb_outline_encoding *current, json_t *options) {
    const tb_scene *scene = &model->scene;
    outline_place place = {scene, selection, model->traits, true};
    if (!current) {
        return choose_free_store(&place, options);
    }
    tb_slot slot = tb_outline_slot(current->store);
    bool can_be_stored = current->store != TB_STORE_TEXTURE && (model->traits->slots >> slot & 1) &&
                         !(scene->vrm && slot == TB_TANGENT);
    if (!can_be_stored) {
        return false;
    }
    bool foreign_tangents = false;
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        const tb_mesh *mesh = &scene->meshes[i];
        if (!selection->runs[i]) {
            continue;
        }
        if (!holds_no_paint(mesh, selection->runs[i], current)) {
            return false;
        }
        name_method(mesh, slot, options);
        foreign_tangents |= slot == TB_TANGENT &&
                            tb_channels_of(&mesh->attributes[slot], TB_OUTLINE_BAKE).count == 0;
    }
    name_encoding(model, current, options);
    if (foreign_tangents || !outline_has_room(&place, current)) {
        set_flag(options, "replace");
    }
    return true;
}
