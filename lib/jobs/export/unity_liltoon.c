/* Materials for lilToon 2. Its names, guids and formulas were read from its source. It has one
 * shader for each kind of alpha, with an outline and without. */
#include "conventions/outline_encoding.h"
#include "image/color.h"
#include "jobs/export/unity.h"

#define CENTIMETRES 100 /* in a metre; an outline's width is in them */
#define VERSION 45      /* of the materials, so that lilToon does not migrate them */

enum { MASK_IS_SDF = 2 };
enum { DIRECTION_AND_WIDTH = 2 }; /* in the vertex colour */
enum { ADD = 1, MULTIPLY = 3 };

static const tb_vec3 white = {1, 1, 1};

void unity_leave_out_for_liltoon(exporter *from) {
    export_leave_out_used(from, (const char *const[]){"ramp",
                                                      "lightmap",
                                                      "skin-lut",
                                                      "paint-lut",
                                                      "sheen",
                                                      "shift-map",
                                                      "face-mask",
                                                      "sphere",
                                                      "decal",
                                                      "layered",
                                                      "specular",
                                                      "hair-band",
                                                      "strand",
                                                      "metallic",
                                                      "rim",
                                                      "depth-rim",
                                                      "fill",
                                                      "fringe",
                                                      "hair-shadow",
                                                      "alpha-emission",
                                                      "parallax",
                                                      "through-hair",
                                                      "eye-highlight-map",
                                                      "eye-reflection-map",
                                                      "lines-map",
                                                      "detail-map",
                                                      NULL});
}

static void leave_out(const unity_material_draft *draft, const char *key) {
    const unity_export *export = draft->export;
    export_leave_out(export->from, key, (size_t)(draft->from->part - export->look.rest));
}

/* Unity's v runs up. lilToon taps most maps as it does the base map, on the first UV set. */
static tb_vec4 tiling_of(const unity_material_draft *draft, int role) {
    const stage_part *part = draft->from->part;
    const tb_texture *how = &part->style.maps[role];
    bool is_turned = how->transform[0][1] != 0 || how->transform[1][0] != 0;
    if (part->maps[role] && (is_turned || how->uv_set != 0)) {
        leave_out(draft, "a turned texture or a second UV set");
    }
    return (tb_vec4){how->transform[0][0], how->transform[1][1], how->transform[0][2],
                     1 - how->transform[1][1] - how->transform[1][2]};
}

static tb_vec3 tap_table(const stage_map *map, float u, float v) {
    const tb_image *image = &map->sampled.image;
    tb_vec3 color = tb_xyz(tb_image_sample(image, u, v));
    bool is_linear = image->depth != TB_U8 || image->transfer == TB_LINEAR;
    return is_linear ? color : tb_srgb_to_linear3(color);
}

/* The mean, over the part's vertices, of their bands' colours well inside the shadow. */
static tb_vec3 mean_ramp_shade(const stage_part *part) {
    static const float inside[] = {
        [TB_CURVE_SMOOTH] = 0.5F, [TB_CURVE_STRAIGHT] = 0.25F, [TB_CURVE_STARRAIL] = 0.625F};
    tb_ramp_shape shape = tb_part_ramp_shape(part);
    tb_vec3 sum = {0};
    for (uint32_t i = 0; i < part->vertex_count; i++) {
        tb_vec2 uv = part->surface[i].uv[0];
        float id = tb_part_has_ids(part) ? tb_image_sample(&part->maps[TB_LIGHTMAP]->sampled.image,
                                                           tb_repeat(uv.x), tb_repeat(uv.y))
                                               .w
                                         : 1;
        float v = ((float)tb_part_band(part, shape, id) + 0.5F) / (float)shape.bands;
        sum = tb_add(sum, tap_table(part->maps[TB_RAMP], inside[tb_part_ramp_curve(part)], v));
    }
    return tb_scale(sum, 1 / (float)part->vertex_count);
}

/* lilToon multiplies this by its shadow texture, or where it has none by the base. */
static tb_vec3 shadow_color(const stage_part *part, bool *takes_shade_map) {
    const tb_style *style = &part->style;
    bool borrows =
        (style->model == TB_DIFFUSE_FACE || style->model == TB_DIFFUSE_SKIN) && !style->own_shade;
    *takes_shade_map = false;
    if (part->maps[TB_RAMP] && (borrows || style->model == TB_DIFFUSE_RAMP)) {
        return mean_ramp_shade(part);
    }
    if (part->maps[TB_TOON_MAP] && (borrows || style->model == TB_DIFFUSE_TOON)) {
        return tap_table(part->maps[TB_TOON_MAP], 0.5F, 1);
    }
    *takes_shade_map = part->maps[TB_SHADE_MAP] && !tb_part_shade_is_base(part);
    if (*takes_shade_map || style->shadow_tints_base || tb_part_shade_is_base(part)) {
        return style->shadow_color;
    }
    const float darkest = 0.01F;
    tb_vec3 base = tb_max3(tb_xyz(style->base_color), tb_scale(white, darkest));
    return tb_min3(tb_mul(style->shadow_color, (tb_vec3){1 / base.x, 1 / base.y, 1 / base.z}),
                   white);
}

/* Its border and its blur are on the half-Lambert, which runs from 0 to 1. */
static void put_terminator(unity_material_draft *draft) {
    const float sharp = 0.01F;
    const float soft = 0.3F;
    const tb_style *style = &draft->from->part->style;
    tb_diffuse model = style->model;
    bool by_lut = model == TB_DIFFUSE_SKIN && !style->skin.only_where_marked;
    model = model == TB_DIFFUSE_SKIN && !by_lut ? style->skin.otherwise : model;
    float border = style->squared && model != TB_DIFFUSE_FACE ? sqrtf(0.5F) : 0.5F;
    float blur = by_lut ? soft : sharp;
    if (model == TB_DIFFUSE_TOON) {
        border = 0.5F - style->toon.shift / 2;
        blur = 1 - style->toon.toony;
    } else if (model >= TB_DIFFUSE_PBR && model != TB_DIFFUSE_UNLIT) {
        leave_out(draft, "model");
    }
    unity_put_number(draft, "_UseShadow", model == TB_DIFFUSE_UNLIT ? 0 : 1);
    unity_put_number(draft, "_ShadowBorder", tb_saturate(border));
    unity_put_number(draft, "_ShadowBlur", tb_saturate(blur));
    unity_put_number(draft, "_ShadowBorderRange", 0);
    unity_put_number(draft, "_ShadowReceive", 1 - style->shadow.floor);
}

static void put_shadow(unity_material_draft *draft) {
    const float level_light = 0.001F; /* the least that its slider allows */
    const stage_part *part = draft->from->part;
    bool takes_shade_map = false;
    unity_put_color(draft, "_ShadowColor", shadow_color(part, &takes_shade_map), 1);
    unity_put_color(draft, "_Shadow2ndColor", white, 0);
    if (takes_shade_map) {
        unity_put_texture(draft, "_ShadowColorTex", TB_SHADE_MAP, UNITY_NO_TILING);
    }
    if (takes_shade_map && part->style.shadow_tints_base) {
        leave_out(draft, "shadow-tints-base");
    }
    put_terminator(draft);
    if (part->style.model == TB_DIFFUSE_FACE && part->maps[TB_FACE_MAP]) {
        unity_put_texture(draft, "_ShadowStrengthMask", TB_FACE_MAP, UNITY_NO_TILING);
        unity_put_number(draft, "_ShadowMaskType", MASK_IS_SDF);
        unity_put_number(draft, "_ShadowFlatBlur", level_light);
    }
}

static void put_overlays(unity_material_draft *draft) {
    const stage_part *part = draft->from->part;
    const tb_style *style = &part->style;
    if (part->maps[TB_NORMAL_MAP]) {
        unity_put_number(draft, "_UseBumpMap", 1);
        unity_put_number(draft, "_BumpScale", style->normal_strength);
        unity_put_texture(draft, "_BumpMap", TB_NORMAL_MAP, UNITY_NO_TILING);
    }
    if (part->maps[TB_MATCAP_MAP]) {
        unity_put_number(draft, "_UseMatCap", 1);
        unity_put_number(draft, "_MatCapBlendMode", style->matcap_multiplies ? MULTIPLY : ADD);
        unity_put_color(draft, "_MatCapColor", style->matcap_color, 1);
        unity_put_texture(draft, "_MatCapTex", TB_MATCAP_MAP, UNITY_NO_TILING);
    }
    tb_vec3 glow = tb_scale(style->glow.color, style->glow.strength);
    if (tb_length(glow) > 0) { /* an HDR colour is stored as it is */
        unity_put_number(draft, "_UseEmission", 1);
        unity_put(draft, "_EmissionColor", TB_COLOR_PROPERTY, (tb_vec4){glow.x, glow.y, glow.z, 1});
        unity_put_texture(draft, "_EmissionMap", TB_EMISSION_MAP,
                          tiling_of(draft, TB_EMISSION_MAP));
    }
    if (tb_length(style->rim.toon_color) > 0) { /* a blur of 1 about 0.5 changes nothing */
        unity_put_number(draft, "_UseRim", 1);
        unity_put_color(draft, "_RimColor", style->rim.toon_color, 1);
        unity_put_texture(draft, "_RimColorTex", TB_RIM_MAP, UNITY_NO_TILING);
        unity_put_number(draft, "_RimFresnelPower", style->rim.power);
        unity_put_number(draft, "_RimBorder", 0.5F);
        unity_put_number(draft, "_RimBlur", 1);
        unity_put_number(draft, "_RimShadowMask", 0);
    }
    if (tb_length(style->rim.toon_color) > 0 && style->rim.lift != 0) {
        leave_out(draft, "rim-lift");
    }
}

/* lilToon's lines have a width in the world, so ours is taken as the preview's camera sees it. A
 * line that is made from the base is near to its square. */
static void put_outline(unity_material_draft *draft) {
    const float darkening = 0.8F;
    const tb_style *style = &draft->from->part->style;
    const tb_line_style *lines = &style->lines;
    const tb_render_options *render = &draft->export->from->shown.render;
    float metres = lines->width;
    if (lines->units != TB_WORLD_UNITS) {
        metres *= 2 * render->camera.half_height /
                  (lines->units == TB_PIXEL_UNITS ? (float)render->height : 1);
        leave_out(draft, "outline-units");
    }
    unity_put_number(draft, "_OutlineWidth", metres * draft->export->widest * CENTIMETRES);
    unity_put_number(draft, "_OutlineFixWidth", lines->units == TB_WORLD_UNITS ? 0 : 1);
    unity_put_number(draft, "_OutlineZBias", lines->recess * metres);
    unity_put_number(draft, "_OutlineVertexR2Width", DIRECTION_AND_WIDTH);
    tb_vec3 base = tb_xyz(style->base_color);
    tb_vec3 tint = lines->from_base ? tb_scale(tb_mul(base, base), darkening) : white;
    unity_put_color(draft, "_OutlineColor", tb_mul(lines->color, tint), style->base_color.w);
    if (lines->from_base || style->alpha_mode != TB_OPAQUE) {
        /* Hue, saturation, value and gamma. A gamma near 0 leaves only the texture's alpha. */
        const float flat = 0.01F;
        unity_put_texture(draft, "_OutlineTex", TB_BASE_MAP, tiling_of(draft, TB_BASE_MAP));
        unity_put(draft, "_OutlineTexHSVG", TB_COLOR_PROPERTY,
                  (tb_vec4){0, 1, 1, lines->from_base ? 2 : flat});
    }
}

void unity_fill_liltoon(unity_material_draft *draft) {
    static const char *const shaders[][2] = {
        [TB_OPAQUE] = {"df12117ecd77c31469c224178886498e", "efa77a80ca0344749b4f19fdd5891cbe"},
        [TB_CUTOUT] = {"85d6126cae43b6847aff4b13f4adb8ec", "3b4aa19949601f046a20ca8bdaee929f"},
        [TB_BLEND] = {"165365ab7100a044ca85fc8c33548a62", "3c79b10c7e0b2784aaa4c2f8dd17d55e"}};
    const float faintest = 0.001F;
    const stage_part *part = draft->from->part;
    const tb_style *style = &part->style;
    draft->material.shader_guid = shaders[style->alpha_mode][draft->from->outline_name != NULL];
    unity_put_number(draft, "_lilToonVersion", VERSION);
    unity_put_color(draft, "_Color", tb_xyz(style->base_color), style->base_color.w);
    unity_put_texture(draft, "_MainTex", TB_BASE_MAP, tiling_of(draft, TB_BASE_MAP));
    unity_put_number(draft, "_Cutoff",
                     style->alpha_mode == TB_BLEND ? faintest : style->alpha_cutoff);
    unity_put_number(draft, "_FlipNormal", style->double_sided);
    put_shadow(draft);
    put_overlays(draft);
    if (draft->from->outline_name) {
        put_outline(draft);
    }
    if (style->vertex_tint && (part->painted[0] || part->painted[1] || part->painted[2])) {
        leave_out(draft, "vertex-tint");
    }
}
