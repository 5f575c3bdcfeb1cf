/* What a character ships with, put into the styles of its parts. */
#include "jobs/preview/styles.h"

#include "jobs/preview/unity_style.h"
#include "render/looks.h"
#include "render/parts.h"

static const int map_for_use[TB_USE_COUNT] = {
    [TB_USE_BASE] = TB_BASE_MAP,
    [TB_USE_SHADE] = TB_SHADE_MAP,
    [TB_USE_NORMAL] = TB_NORMAL_MAP,
    [TB_USE_EMISSION] = TB_EMISSION_MAP,
    [TB_USE_MATCAP] = TB_MATCAP_MAP,
    [TB_USE_LIGHTMAP] = TB_LIGHTMAP,
    [TB_USE_RAMP] = TB_RAMP,
    [TB_USE_COOL_RAMP] = TB_RAMP,
    [TB_USE_SPECULAR_RAMP] = TB_SPECULAR_RAMP,
    [TB_USE_FACE_MAP] = TB_FACE_MAP,
    [TB_USE_FACE_MASK] = TB_FACE_MASK,
    [TB_USE_METAL_MATCAP] = TB_METAL_MATCAP,
    [TB_USE_DETAIL] = TB_DETAIL_MAP,
};

const tb_binding *preview_binding(const preview *self, size_t part) {
    int material = tb_part_material(&self->subject.model.scene, &self->parts.items[part]);
    return material >= 0 && self->subject.bindings ? &self->subject.bindings[material] : NULL;
}

/* The scene's material already has the first uses. A game's face mask marks the mouth or the eyes,
 * which the anatomy does here, and not where the map applies. */
static void bind_maps(const tb_binding *binding, tb_style *style) {
    static const tb_use uses[] = {TB_USE_LIGHTMAP, TB_USE_RAMP,         TB_USE_SPECULAR_RAMP,
                                  TB_USE_FACE_MAP, TB_USE_METAL_MATCAP, TB_USE_DETAIL};
    for (size_t i = 0; i < TB_COUNT(uses); i++) {
        style->maps[map_for_use[uses[i]]].picture = binding->maps[uses[i]].picture;
    }
    if (!has_map(style, TB_RAMP)) {
        style->maps[TB_RAMP].picture = binding->maps[TB_USE_COOL_RAMP].picture;
    }
    for (int id = 0; id < TB_MAX_RAMP_IDS; id++) {
        style->ramp.id_bands[id] = (uint8_t)tb_clamp_int(binding->bands[id] + 1, 0, UINT8_MAX);
    }
    style->face.either_side = true;
}

/* Drawn lines have a UV set of their own, where there is a second one. */
static int detail_uv_set(const tb_scene *scene, const tb_part *part) {
    const tb_mesh *mesh = &scene->meshes[scene->nodes[part->node].mesh];
    bool second = tb_run_has(mesh, &mesh->runs[part->run], TB_UV0 + 1) &&
                  !mesh->attributes[TB_UV0 + 1].tag.text[0];
    return second ? 1 : 0;
}

void preview_apply_assets(preview *self) {
    const character *subject = &self->subject;
    const tb_scene *scene = &subject->model.scene;
    bool sides_stated = false;
    for (uint32_t i = 0; i < scene->material_count; i++) {
        sides_stated = sides_stated || scene->materials[i].double_sided;
    }
    for (size_t i = 0; i < self->parts.count; i++) {
        tb_part *part = &self->parts.items[i];
        part->style = tb_part_style(scene, subject->anatomy, part, self->features[i]);
        part->style.hidden = self->shells[i];
        const tb_binding *binding = preview_binding(self, i);
        if (binding) {
            bind_maps(binding, &part->style);
        }
        if (has_map(&part->style, TB_DETAIL_MAP)) {
            part->style.maps[TB_DETAIL_MAP].uv_set = detail_uv_set(scene, part);
        }
        int material = tb_part_material(scene, part);
        tb_look_subject about = {
            self->features[i], material >= 0 && scene->materials[material].toon,
            tb_default_metre(subject->anatomy), self->render.height, sides_stated};
        tb_look_apply(subject->look.look, &about, &part->style);
        unity_read_toon_style(binding ? binding->engine : NULL, scene, &part->style);
    }
}

tb_status preview_require_sure_assets(const preview *self) {
    for (size_t i = 0; i < self->parts.count; i++) {
        const tb_part *part = &self->parts.items[i];
        const tb_binding *binding = part->style.hidden ? NULL : preview_binding(self, i);
        for (int use = 0; binding && use < TB_USE_COUNT; use++) {
            int picture = binding->maps[use].picture;
            if (picture >= 0 && part->style.maps[map_for_use[use]].picture == picture) {
                int material = tb_part_material(&self->subject.model.scene, part);
                TB_TRY(character_require_sure(&self->subject, material, (tb_use)use,
                                              &self->work->log));
            }
        }
    }
    return TB_OK;
}
