#include "recognise/binding.h"

#define NO_ROLE (-1)

static const struct {
    const char *name;
    tb_texture_kind kind;
    int role; /* where the scene's material holds it too */
} uses[TB_USE_COUNT + 1] = {
    [TB_USE_BASE] = {"base_map", TB_TEXTURE_BASE, TB_BASE_MAP},
    [TB_USE_SHADE] = {"shade_map", TB_TEXTURE_SHADE, TB_SHADE_MAP},
    [TB_USE_NORMAL] = {"normal_map", TB_TEXTURE_NORMAL, TB_NORMAL_MAP},
    [TB_USE_EMISSION] = {"emission_map", TB_TEXTURE_EMISSION, TB_EMISSION_MAP},
    [TB_USE_MATCAP] = {"matcap", TB_TEXTURE_MATCAP, TB_MATCAP_MAP},
    [TB_USE_LIGHTMAP] = {"lightmap", TB_TEXTURE_LIGHTMAP, NO_ROLE},
    [TB_USE_RAMP] = {"ramp", TB_TEXTURE_RAMP, NO_ROLE},
    [TB_USE_COOL_RAMP] = {"cool_ramp", TB_TEXTURE_RAMP, NO_ROLE},
    [TB_USE_SPECULAR_RAMP] = {"specular_ramp", TB_TEXTURE_RAMP, NO_ROLE},
    [TB_USE_FACE_MAP] = {"face_map", TB_TEXTURE_FACE, NO_ROLE},
    [TB_USE_FACE_MASK] = {"face_mask", TB_TEXTURE_MASK, NO_ROLE},
    [TB_USE_METAL_MATCAP] = {"metal_matcap", TB_TEXTURE_MATCAP, NO_ROLE},
    [TB_USE_DETAIL] = {"detail_map", TB_TEXTURE_MASK, NO_ROLE},
};

const char *tb_use_name(int use) {
    return uses[use].name;
}

tb_texture_kind tb_use_kind(tb_use use) {
    return uses[use].kind;
}

static tb_bound bound_in_model(const tb_scene *scene, int picture) {
    if (picture < 0) {
        return (tb_bound){.picture = -1};
    }
    const tb_picture *named = &scene->pictures[picture];
    if (!named->path && named->bytes.size == 0) {
        return (tb_bound){-1, "the model names it", named->name};
    }
    return (tb_bound){picture, named->bytes.size > 0 ? "the model holds it" : "the model names it"};
}

tb_binding *tb_bind_model(const tb_scene *scene, tb_arena *arena) {
    tb_binding *bindings = TB_NEW(arena, tb_binding, scene->material_count);
    for (uint32_t i = 0; bindings && i < scene->material_count; i++) {
        const tb_texture *textures = scene->materials[i].textures;
        for (int use = 0; use < TB_USE_COUNT; use++) {
            int role = uses[use].role;
            bindings[i].maps[use] = bound_in_model(scene, role < 0 ? -1 : textures[role].picture);
        }
        for (int id = 0; id < TB_MAX_RAMP_MATERIALS; id++) {
            bindings[i].bands[id] = -1;
        }
        bindings[i].face_target = -1;
    }
    return bindings;
}
