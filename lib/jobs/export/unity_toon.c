/* Materials for our own URP shader, samples/shaders/unity/Toon.shader. */
#include "formats/unity/write.h"
#include "jobs/export/unity.h"

#define STORE_IN_UV3 4 /* of _OutlineStore */

void unity_leave_out_for_toon(exporter *from) {
    export_leave_out_used(
        from, (const char *const[]){"depth-rim", "fill", "hair-shadow", "through-hair", NULL});
}

static const char *kept_name(const unity_material_draft *draft, const char *field) {
    return tb_arena_format(&draft->export->from->work->arena, "%s", unity_property_of(field).text);
}

/* The face map was written anew, with a channel for each side. */
static float number_of(const unity_material_draft *draft, const look_value *value) {
    const look_material *from = draft->from;
    int face_map = from->textures[TB_FACE_MAP];
    if (face_map >= 0 && strcmp(value->name, "face_target") == 0) {
        return TB_FACE_TWO_SIDED;
    }
    if (face_map >= 0 && strcmp(value->name, "face_side") == 0) {
        return draft->export->textures[face_map].sides_swapped == from->part->sides_swapped ? 1
                                                                                            : -1;
    }
    bool is_width = strcmp(value->name, "outline_metres") == 0 ||
                    strcmp(value->name, "outline_share") == 0 ||
                    strcmp(value->name, "outline_pixels") == 0;
    return is_width && !from->outline_name ? 0 : value->numbers[0];
}

static void put_value(unity_material_draft *draft, const look_value *value) {
    const char *name = kept_name(draft, value->name);
    const float *numbers = value->numbers;
    tb_vec4 all = {numbers[0], numbers[1], numbers[2], numbers[3]};
    if (name && !*name) {
        return;
    }
    if (value->is_color) {
        unity_put_color(draft, name, tb_xyz(all), value->size == 4 ? all.w : 1);
    } else if (value->size > 1) {
        unity_put(draft, name, TB_COLOR_PROPERTY, all);
    } else {
        unity_put_number(draft, name, number_of(draft, value));
    }
}

/* The shader has the others only with a keyword, to stay within OpenGL's 16 textures. */
static bool is_usual(int role) {
    static const bool usual[TB_MAP_COUNT] = {
        [TB_BASE_MAP] = true,     [TB_SHADE_MAP] = true,  [TB_NORMAL_MAP] = true,
        [TB_EMISSION_MAP] = true, [TB_MATCAP_MAP] = true, [TB_TOON_MAP] = true,
        [TB_LIGHTMAP] = true,     [TB_FACE_MAP] = true,   [TB_LINES_MAP] = true,
        [TB_RAMP] = true,         [TB_SKIN_LUT] = true,   [TB_PAINT_LUT] = true};
    return usual[role];
}

/* Unity mirrors a model in x. These hold until the script that follows the head has run. */
static void put_head(unity_material_draft *draft) {
    const head_frame *head = &draft->export->look.head;
    const tb_vec3 vectors[] = {head->forward, head->right, head->centre};
    static const char *const names[] = {"_HeadForward", "_HeadLeft", "_HeadCentre"};
    for (size_t i = 0; i < TB_COUNT(names); i++) {
        unity_put(draft, names[i], TB_COLOR_PROPERTY,
                  (tb_vec4){0 - vectors[i].x, vectors[i].y, vectors[i].z});
    }
    unity_put_number(draft, "_HeadRadius", head->radius);
}

void unity_fill_toon(unity_material_draft *draft) {
    const look_material *from = draft->from;
    bool has_more = false;
    for (const look_map *map = look_maps; map->name; map++) {
        unity_put_texture(draft, kept_name(draft, map->name), map->role, UNITY_NO_TILING);
        has_more = has_more || (from->textures[map->role] >= 0 && !is_usual(map->role));
    }
    for (size_t i = 0; i < from->values.count; i++) {
        put_value(draft, &from->values.items[i]);
    }
    put_head(draft);
    unity_put_number(draft, "_Shading", UNITY_FULL_SHADING);
    unity_put_number(draft, "_AlphaClip", from->part->style.alpha_mode == TB_CUTOUT ? 1 : 0);
    unity_put_number(draft, "_MoreMaps", has_more);
    unity_put_number(draft, "_FacePacked", 1);
    unity_put_number(draft, "_RampLayout", (float)tb_part_ramp_shape(from->part).layout);
    unity_put_number(draft, "_OutlineStore", STORE_IN_UV3);
    unity_put_number(draft, "_OutlineScale", draft->export->widest);
    draft->material.shader_guid = draft->export->shader_guid;
    draft->material.values.keywords = has_more ? "_MORE_MAPS" : "";
    draft->disabled_pass = from->outline_name ? NULL : "SRPDefaultUnlit";
}
