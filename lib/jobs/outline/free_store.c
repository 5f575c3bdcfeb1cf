#include "jobs/outline/free_store.h"

#include "base/text.h"
#include "conventions/curvature_store.h"
#include "mesh/selection.h"

static bool has_place(tb_channels channels, int place) {
    bool found = false;
    for (int k = 0; k < channels.count; k++) {
        found = found || channels.places[k] == place;
    }
    return found;
}

static bool mesh_has_room(const outline_place *place, uint32_t number, tb_slot slot,
                          tb_channels wanted) {
    const tb_mesh *mesh = &place->scene->meshes[number];
    const tb_attribute *attribute = &mesh->attributes[slot];
    tb_channels curvature = tb_channels_of(attribute, TB_CURVATURE_BAKE);
    tb_channels ours = tb_channels_intact(mesh, slot, TB_OUTLINE_BAKE)
                           ? tb_channels_of(attribute, TB_OUTLINE_BAKE)
                           : (tb_channels){0};
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        const tb_mesh_run *run = &mesh->runs[i];
        bool baked = tb_channels_cover(mesh, slot, TB_OUTLINE_BAKE, run);
        for (int k = 0; tb_run_selected(place->selection, number, i) && k < wanted.count; k++) {
            int channel = wanted.places[k];
            bool free =
                (baked && has_place(ours, channel)) ||
                (!has_place(curvature, channel) && tb_channel_is_blank(mesh, slot, run, channel));
            if (!free) {
                return false;
            }
        }
    }
    return true;
}

static bool has_mtoon(const tb_scene *scene) {
    bool found = false;
    for (uint32_t i = 0; i < scene->material_count; i++) {
        found = found || scene->materials[i].toon;
    }
    return found;
}

bool outline_has_room(const outline_place *place, const tb_outline_encoding *encoding) {
    const tb_scene *scene = place->scene;
    tb_slot slot = tb_outline_slot(encoding->store);
    if (slot == TB_COLOR && scene->vrm && !place->recolors_vrm && !has_mtoon(scene)) {
        return false;
    }
    bool room = place->traits->slots >> slot & 1;
    for (uint32_t i = 0; room && slot >= TB_COLOR && i < scene->mesh_count; i++) {
        room = mesh_has_room(place, i, slot, tb_channels_parse(encoding->channels));
    }
    return room;
}

bool outline_find_uv_set(const outline_place *place, tb_outline_encoding *encoding) {
    /* PMX's sets have four channels, of which a texture uses the first two. */
    bool wide = place->traits->uv_width == 4;
    const char *whole = wide && !encoding->y_down ? "rgb" : "rg";
    for (int attempt = 0; attempt < (wide ? 2 : 1); attempt++) {
        tb_format(encoding->channels, sizeof encoding->channels, "%s", attempt == 0 ? whole : "ba");
        for (encoding->store = TB_STORE_UV1; tb_is_uv_store(encoding->store); encoding->store++) {
            if (outline_has_room(place, encoding)) {
                return true;
            }
        }
    }
    encoding->store = TB_STORE_UV1;
    tb_format(encoding->channels, sizeof encoding->channels, "%s", whole);
    return false;
}
