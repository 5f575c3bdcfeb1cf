/* The names of a style's choices, and its defaults. */
#include "render/style.h"

#include "conventions/lut_axes.h"

const char *tb_diffuse_name(int model) {
    static const char *const names[] = {"toon", "ramp",  "cel",  "face",  "skin",
                                        "pbr",  "bands", "tone", "unlit", NULL};
    return names[model];
}

const char *tb_outline_style_name(int style) {
    static const char *const names[] = {"none", "hull", "depth-bias", NULL};
    return names[style];
}

const char *tb_width_units_name(int units) {
    static const char *const names[] = {"pixels", "world", "share", NULL};
    return names[units];
}

const char *tb_paint_name(int paint) {
    static const char *const names[] = {"none", "r", "g", "b", "a", NULL};
    return names[paint];
}

const char *tb_part_kind_name(int kind) {
    static const char *const names[] = {"other", "hair", "face", "eye", "skin", NULL};
    return names[kind];
}

static const tb_vec3 white = {1, 1, 1};
static const tb_vec3 cool_shadow = {0.56F, 0.56F, 0.7F};

tb_style tb_style_defaults(void) {
    tb_style style = {
        .alpha_cutoff = 0.5F,
        .base_color = {1, 1, 1, 1},
        .shadow_color = cool_shadow,
        .shadow_tints_base = true,
        .cool_color = {0.35F, 0.42F, 0.75F},
        .warm_color = {1, 0.95F, 0.8F},
        .matcap_color = white,
        .normal_strength = 1,
        .toon = {.shift_scale = 1, .toony = 0.97F},
        .ramp = {.layout = -1,
                 .axes = -1,
                 .band = -1,
                 .threshold = 1,
                 .mix = 1,
                 .dark = 1,
                 .bright = 1,
                 .vertex_shift = 0.5F,
                 .softness = 1},
        .cel = {{0.7F, 0.65F, 0.75F},
                .threshold = 0.5F,
                .second_threshold = 0.25F,
                .gloss = 10,
                .highlight = 1},
        .face = {.target = -1},
        .skin = {TB_LUT_FLOOR, .curvature_scale = 1, .sheen_color = {1, 0.8F, 0.7F}},
        .pbr = {.roughness = 1},
        .specular = {white, .width = 0.15F, .metal_gloss = 10, .metal_cut = 0.5F, .gloss = 40,
                     .hair_range = 0.15F, .hair_view_range = 0.6F, .hair_dark = 0.2F,
                     .strand_gloss = 200},
        .rim = {.power = 5,
                .from = 0.05F,
                .to = 0.3F,
                .lit_color = white,
                .dark_color = {0.3F, 0.4F, 0.7F},
                .depth_width = 4,
                .depth_gap = 0.03F,
                .fill_width = 12,
                .fill_color = {1, 0.3F, 0.2F}},
        .glow = {.strength = 1, .alpha_color = white},
        .shadow = {.fringe_color = {1, 0.45F, 0.35F}},
        .eye = {.highlight = 1, .reflection = 1, .through_depth = 0.05F},
        .lines = {TB_HULL, 1.0F / 600, TB_SHARE_UNITS, .least_pixels = 1, .target = -1,
                  .thin_from = 5, .push = 0.02F, .color = {0.08F, 0.06F, 0.07F}, .from_base = true,
                  .inner = 1, .inner_color = {0.02F, 0.015F, 0.02F}},
    };
    for (int role = 0; role < TB_MAP_COUNT; role++) {
        style.maps[role] = (tb_texture){.picture = -1, .transform = {{1, 0, 0}, {0, 1, 0}}};
        bool table = role >= TB_EYE_REFLECTION_MAP && role <= TB_PAINT_LUT;
        if (table || role == TB_METAL_MATCAP || role == TB_FACE_MAP) {
            style.maps[role].wrap_u = style.maps[role].wrap_v = TB_CLAMP;
        }
    }
    return style;
}

/* MToon's shade colour stands in for the base, and a face or skin keeps it so, to match the neck.
 * For the other models it tints the base. The ramp and cel models take vertex colours as controls.
 */
void tb_style_set_model(tb_style *style, tb_diffuse model) {
    bool keeps_shade =
        model == TB_DIFFUSE_TOON || model == TB_DIFFUSE_FACE || model == TB_DIFFUSE_SKIN;
    if (!keeps_shade && !has_map(style, TB_SHADE_MAP)) {
        style->shadow_tints_base = true;
    }
    style->vertex_tint = style->vertex_tint && model != TB_DIFFUSE_RAMP && model != TB_DIFFUSE_CEL;
    if (model == TB_DIFFUSE_SKIN && style->model != TB_DIFFUSE_SKIN) {
        style->skin.otherwise = style->model;
    }
    style->model = model;
}
