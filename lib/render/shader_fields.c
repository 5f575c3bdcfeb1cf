#include "render/shader_fields.h"

#include "base/text.h"

#include <stddef.h>
#include <string.h>

#define MAP(name, role, has_mipmaps)                                                               \
    { name, name "_uv", role, has_mipmaps }

const look_map look_maps[] = {
    MAP("base_map", TB_BASE_MAP, true),
    MAP("shade_map", TB_SHADE_MAP, true),
    MAP("shift_map", TB_SHADE_SHIFT_MAP, true),
    MAP("normal_map", TB_NORMAL_MAP, true),
    MAP("emission_map", TB_EMISSION_MAP, true),
    MAP("matcap_map", TB_MATCAP_MAP, false),
    MAP("rim_mask", TB_RIM_MAP, true),
    MAP("toon_map", TB_TOON_MAP, false),
    MAP("light_map", TB_LIGHTMAP, true),
    MAP("face_map", TB_FACE_MAP, false),
    MAP("face_mask", TB_FACE_MASK, true),
    MAP("softness_map", TB_SOFTNESS_MAP, true),
    MAP("curvature_map", TB_CURVATURE_MAP, true),
    MAP("sheen_mask", TB_SHEEN_MASK, true),
    MAP("lines_map", TB_LINES_MAP, false),
    MAP("metal_matcap", TB_METAL_MATCAP, false),
    MAP("eye_highlight_map", TB_EYE_HIGHLIGHT_MAP, true),
    MAP("eye_reflection_map", TB_EYE_REFLECTION_MAP, false),
    MAP("ramp_map", TB_RAMP, false),
    MAP("specular_ramp", TB_SPECULAR_RAMP, false),
    MAP("strand_ramp", TB_STRAND_RAMP, false),
    MAP("rim_ramp", TB_FRESNEL_RAMP, false),
    MAP("skin_lut", TB_SKIN_LUT, false),
    MAP("paint_lut", TB_PAINT_LUT, false),
    MAP("skin_mask", TB_SKIN_MASK, true),
    MAP("detail_map", TB_DETAIL_MAP, true),
    {0},
};

#define AT(field) offsetof(tb_style, field)

const look_field look_fields[] = {
    {"base_color", AT(base_color), LOOK_COLOR_WITH_ALPHA},
    {"alpha_cutoff", AT(alpha_cutoff)},
    {"decal", AT(decal), LOOK_SWITCH},
    {"vertex_tint", AT(vertex_tint), LOOK_SWITCH},
    {"shadow_color", AT(shadow_color), LOOK_COLOR},
    {"shadow_tints_base", AT(shadow_tints_base), LOOK_SWITCH},
    {"normal_strength", AT(normal_strength)},
    {"sphere", AT(face.sphere)},
    {"sphere_channel", AT(face.sphere_paint), LOOK_CHANNEL},
    {"squared", AT(squared), LOOK_SWITCH},
    {"shift", AT(toon.shift)},
    {"shift_scale", AT(toon.shift_scale)},
    {"toony", AT(toon.toony)},
    {"cool_color", AT(cool_color), LOOK_COLOR},
    {"warm_color", AT(warm_color), LOOK_COLOR},
    {"second_shadow_color", AT(cel.second_color), LOOK_COLOR},
    {"cel_threshold", AT(cel.threshold)},
    {"second_threshold", AT(cel.second_threshold)},
    {"metallic", AT(pbr.metallic)},
    {"roughness", AT(pbr.roughness)},
    {"pbr_ramp", AT(pbr.ramp_mix)},
    {"occlusion_channel", AT(ramp.occlusion_paint), LOOK_CHANNEL},
    {"three_states", AT(ramp.three_states), LOOK_SWITCH},
    {"ramp_threshold", AT(ramp.threshold)},
    {"ramp_mix", AT(ramp.mix)},
    {"dark", AT(ramp.dark)},
    {"bright", AT(ramp.bright)},
    {"softness", AT(ramp.softness)},
    {"softness_channel", AT(ramp.softness_paint), LOOK_CHANNEL},
    {"face_whole", AT(face.whole), LOOK_SWITCH},
    {"face_fixed_shadow", AT(face.fixed_shadow)},
    {"sheen", AT(skin.sheen)},
    {"sheen_color", AT(skin.sheen_color), LOOK_COLOR},
    {"sheen_by_light", AT(skin.sheen_by_light), LOOK_SWITCH},
    {"specular_color", AT(specular.color), LOOK_COLOR},
    {"layered", AT(specular.layered)},
    {"layered_width", AT(specular.width)},
    {"metal_gloss", AT(specular.metal_gloss)},
    {"metal_cut", AT(specular.metal_cut)},
    {"cel_gloss", AT(cel.gloss)},
    {"highlight_of_base", AT(cel.highlight_in_any_model), LOOK_SWITCH},
    {"specular", AT(specular.blinn)},
    {"gloss", AT(specular.gloss)},
    {"hair_band", AT(specular.hair_band)},
    {"hair_range", AT(specular.hair_range)},
    {"hair_view_range", AT(specular.hair_view_range)},
    {"hair_dark", AT(specular.hair_dark)},
    {"strand", AT(specular.strand)},
    {"strand_gloss", AT(specular.strand_gloss)},
    {"strand_shift", AT(specular.strand_shift)},
    {"strand_along_u", AT(specular.strand_along_u), LOOK_SWITCH},
    {"matcap_color", AT(matcap_color), LOOK_COLOR},
    {"matcap_multiplies", AT(matcap_multiplies), LOOK_SWITCH},
    {"rim", AT(rim.fresnel)},
    {"rim_power", AT(rim.power)},
    {"rim_lift", AT(rim.lift)},
    {"rim_from", AT(rim.from)},
    {"rim_to", AT(rim.to)},
    {"rim_color", AT(rim.lit_color), LOOK_COLOR},
    {"rim_dark_color", AT(rim.dark_color), LOOK_COLOR},
    {"toon_rim_color", AT(rim.toon_color), LOOK_COLOR},
    {"depth_rim", AT(rim.depth)},
    {"depth_rim_gap", AT(rim.depth_gap)},
    {"fill", AT(rim.fill)},
    {"fill_color", AT(rim.fill_color), LOOK_COLOR},
    {"emission_color", AT(glow.color), LOOK_COLOR},
    {"emission", AT(glow.strength)},
    {"alpha_emission", AT(glow.by_alpha)},
    {"alpha_emission_color", AT(glow.alpha_color), LOOK_COLOR},
    {"shadow_floor", AT(shadow.floor)},
    {"fringe", AT(shadow.fringe)},
    {"fringe_color", AT(shadow.fringe_color), LOOK_COLOR},
    {"parallax", AT(eye.parallax)},
    {"eye_highlight", AT(eye.highlight)},
    {"eye_reflection", AT(eye.reflection)},
    {"through_hair", AT(eye.through_hair)},
    {"through_depth", AT(eye.through_depth)},
    {"lines", AT(lines.inner)},
    {"lines_color", AT(lines.inner_color), LOOK_COLOR},
    {"outline_thin_from", AT(lines.thin_from)},
    {"outline_recess", AT(lines.recess)},
    {"outline_color", AT(lines.color), LOOK_COLOR},
    {"outline_from_base", AT(lines.from_base), LOOK_SWITCH},
    {0},
};

/* Those that have another name had it in 0.1.0, or have it all over Unity, or give way to such a
 * one. */
unity_name unity_property_of(const char *field) {
    static const char *const others[][2] = {{"ramp_map", "_Ramp"},
                                            {"light_map", "_Lightmap"},
                                            {"lines_map", "_Lines"},
                                            {"outline_color", "_OutlineTint"},
                                            {"alpha_cutoff", "_Cutoff"},
                                            {"lines", "_LinesStrength"},
                                            {"skin_floor", "_SkinFloorShare"},
                                            {"face_size", ""},
                                            {"lines_size", ""},
                                            {"depth_rim", ""},
                                            {"depth_rim_width", ""},
                                            {"depth_rim_gap", ""},
                                            {"fill", ""},
                                            {"fill_width", ""},
                                            {"fill_color", ""},
                                            {"hair_shadow", ""},
                                            {"through_hair", ""},
                                            {"through_depth", ""}};
    unity_name name = {"_"};
    for (size_t i = 0; i < TB_COUNT(others); i++) {
        if (strcmp(field, others[i][0]) == 0) {
            tb_format(name.text, UNITY_NAME_SIZE, "%s", others[i][1]);
            return name;
        }
    }
    size_t size = 1;
    for (const char *at = field; *at && size + 1 < UNITY_NAME_SIZE; at++) {
        bool starts_word = at == field || at[-1] == '_';
        if (*at != '_') {
            name.text[size++] = (char)(starts_word ? *at - 'a' + 'A' : *at);
        }
    }
    return name;
}
