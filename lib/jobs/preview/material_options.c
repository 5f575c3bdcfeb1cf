/* The keys of one entry of `materials`. */
#include "jobs/preview/settings.h"

#include "conventions/face_target.h"
#include "conventions/outline_encoding.h"
#include "conventions/ramp_layout.h"

#define AT(field) offsetof(preview_material, style.field)
#define MAP(name, role, help)                                                                      \
    { name, OPTION_INPUT, offsetof(preview_material, maps[role]), "IMAGE", help }
#define FLAG(name, field, help)                                                                    \
    { name, OPTION_FLAG, AT(field), NULL, help }
#define COLOR(name, field, help)                                                                   \
    { name, OPTION_COLOR, AT(field), "COLOR", help, .count = 3, .linear = true }
#define NUMBER(name, field, least, most, help)                                                     \
    { name, OPTION_FLOAT, AT(field), "N", help, .low = (least), .high = (most) }
#define SHARE(name, field, help) NUMBER(name, field, 0, 1, help)
#define STRENGTH(name, field, help) NUMBER(name, field, 0, 1000, help)
#define GLOSS(name, field, help) NUMBER(name, field, 0.01, 10000, help)
#define CHOICE(name, field, names, help, otherwise)                                                \
    { name, OPTION_CHOICE, AT(field), "NAME", help, otherwise, .choices = (names) }

static const char *alpha_mode_name(int mode) {
    static const char *const names[] = {"opaque", "cutout", "blend", NULL};
    return names[mode];
}

static const option surface_options[] = {
    CHOICE("model", model, tb_diffuse_name, "The diffuse model", "what its maps call for"),
    {"role", OPTION_CHOICE, offsetof(preview_material, role), "NAME",
     "What the part is, which chooses its defaults", "as recognised", .choices = tb_feature_name},
    CHOICE("kind", kind, tb_part_kind_name, "The same for hair's shadow and `through-hair` alone",
           "by its role"),
    FLAG("hidden", hidden, "Leave the part out; false shows an effect shell"),
    FLAG("double-sided", double_sided, "Draw back faces too"),
    CHOICE("alpha", alpha_mode, alpha_mode_name, "What alpha does", "the material's"),
    SHARE("alpha-cutoff", alpha_cutoff, "The least alpha that a cut-out keeps"),
    {"draw-order", OPTION_INT, AT(draw_order), "N",
     "Among see-through parts, the highest is in front"},
    {"base-color", OPTION_COLOR, AT(base_color), "COLOR", "Multiplies the base map", .count = 4,
     .linear = true},
    MAP("base-map", TB_BASE_MAP, "The base colour"),
    FLAG("decal", decal, "A blended base map darkens below middle grey, and lightens above it"),
    FLAG("vertex-tint", vertex_tint, "The vertex colour multiplies the base, and drives nothing"),
    COLOR("shadow-color", shadow_color, "The unlit side's colour; cel's first shadow"),
    MAP("shadow-map", TB_SHADE_MAP, "Multiplies it: cel's shadow tint, or MToon's shade texture"),
    FLAG("shadow-tints-base", shadow_tints_base, "The base multiplies it too"),
    MAP("lightmap", TB_LIGHTMAP, "A genshin or ilm lightmap"),
    MAP("normal-map", TB_NORMAL_MAP, "Normals in tangent space, green up"),
    NUMBER("normal-strength", normal_strength, -100, 100, "Scales their tilt"),
    SHARE("sphere", face.sphere, "How far normals turn toward a sphere's"),
    CHOICE("sphere-channel", face.sphere_paint, tb_paint_name, "A vertex channel that scales it",
           NULL),
    {0},
};

static const option diffuse_options[] = {
    FLAG("squared", squared, "Square half-Lambert"),
    NUMBER("shift", toon.shift, -2, 2, "toon: added to N.L"),
    MAP("shift-map", TB_SHADE_SHIFT_MAP, "toon: its R is added too"),
    NUMBER("shift-scale", toon.shift_scale, -100, 100, "toon: scales that map"),
    SHARE("toony", toon.toony, "toon: how hard the edge is"),
    MAP("ramp", TB_RAMP, "A ramp atlas or a 2-D ramp"),
    {"night-ramp", OPTION_INPUT, offsetof(preview_material, night_ramp), "IMAGE",
     "What takes its place by night, where that is a texture of its own"},
    CHOICE("ramp-layout", ramp.layout, tb_ramp_layout_name, "Its layout", "by the image"),
    CHOICE("ramp-axes", ramp.axes, tb_ramp_axes_name, "What its v means", "by the image"),
    {"ramp-bands", OPTION_INT, AT(ramp.bands), "N", "Its number of bands", "by the image", .low = 1,
     .high = TB_MAX_BANDS},
    {"band", OPTION_INT, AT(ramp.band), "N", "The band to use, from 0", "by the lightmap",
     .high = TB_MAX_BANDS - 1},
    CHOICE("ramp-curve", ramp.curve, tb_ramp_curve_name, "How h leads to its u", "by its layout"),
    {"id-bands", OPTION_TEXT, offsetof(preview_material, id_bands), "I,J,...",
     "The band by day for each lightmap id, by rising alpha", "the layout's"},
    CHOICE("occlusion-channel", ramp.occlusion_paint, tb_paint_name,
           "ramp: a vertex channel that multiplies lightmap G", NULL),
    FLAG("night", ramp.night, "ramp: use the night bands"),
    FLAG("three-states", ramp.three_states, "ramp: u is min(2h, 1), and G has three states"),
    SHARE("ramp-threshold", ramp.threshold, "ramp: the u from which it is lit"),
    SHARE("ramp-mix", ramp.mix, "ramp: how much of it the dark side takes"),
    STRENGTH("dark", ramp.dark, "ramp: the dark side's intensity"),
    STRENGTH("bright", ramp.bright, "ramp: the lit side's intensity"),
    NUMBER("vertex-shift", ramp.vertex_shift, -1, 1, "ramp: h gains this x (vertex G - 0.5)"),
    SHARE("softness", ramp.softness, "A hard-to-soft ramp's row"),
    MAP("softness-map", TB_SOFTNESS_MAP, "Its R scales that"),
    CHOICE("softness-channel", ramp.softness_paint, tb_paint_name, "A vertex channel that does",
           NULL),
    COLOR("second-shadow-color", cel.second_color, "cel: multiplies the first shadow"),
    SHARE("cel-threshold", cel.threshold, "cel: between lit and the first shadow"),
    SHARE("second-threshold", cel.second_threshold, "cel: between the two shadows"),
    STRENGTH("cel-highlight", cel.highlight, "cel: the highlight's strength"),
    GLOSS("cel-gloss", cel.gloss, "cel: its exponent"),
    MAP("face-map", TB_FACE_MAP, "A face shadow threshold map"),
    CHOICE("face-target", face.target, tb_face_target_name, "How to read it", "its tag, or linear"),
    SHARE("face-fixed-shadow", face.fixed_shadow, "How far lightmap G holds the face dark"),
    MAP("face-mask", TB_FACE_MASK, "Its R is where the map, or the sphere, applies"),
    MAP("skin-lut", TB_SKIN_LUT, "Over N.L and curvature"),
    MAP("paint-lut", TB_PAINT_LUT, "Over N.L and N.V"),
    MAP("skin-mask", TB_SKIN_MASK,
        "Its R is where the part is skin; with none, the lightmap's id tells"),
    SHARE("skin-floor", skin.floor, "skin: what stays where no light arrives"),
    MAP("curvature-map", TB_CURVATURE_MAP, "Curvature that was baked to a texture"),
    NUMBER("curvature-scale", skin.curvature_scale, 0, 1e6, "Multiplies curvature"),
    STRENGTH("sheen", skin.sheen, "skin: a soft highlight"),
    COLOR("sheen-color", skin.sheen_color, "Its colour"),
    MAP("sheen-mask", TB_SHEEN_MASK, "Its R scales it"),
    FLAG("sheen-by-light", skin.sheen_by_light, "It follows N.L, not N.V"),
    SHARE("metallic", pbr.metallic, "pbr: 1 is metal"),
    SHARE("roughness", pbr.roughness, "pbr: 0 is a mirror"),
    SHARE("pbr-ramp", pbr.ramp_mix, "pbr: how much of the diffuse light comes from the ramp"),
    {"steps", OPTION_INT, AT(steps), "N", "bands and pbr: the number of tones",
     "3 for bands, smooth for pbr", .low = 2, .high = 64},
    COLOR("cool-color", cool_color, "tone: away from the light"),
    COLOR("warm-color", warm_color, "tone: toward it"),
    {0},
};

static const option highlight_options[] = {
    COLOR("specular-color", specular.color, "Tints every highlight"),
    STRENGTH("layered", specular.layered, "Highlights chosen by lightmap R"),
    SHARE("layered-width", specular.width, "Their width in N.V"),
    GLOSS("metal-gloss", specular.metal_gloss, "The exponent of metal's lobe"),
    MAP("metal-matcap", TB_METAL_MATCAP, "Metal's matcap"),
    SHARE("metal-cut", specular.metal_cut, "Where its R is stepped"),
    STRENGTH("specular", specular.blinn, "A Blinn-Phong highlight"),
    GLOSS("gloss", specular.gloss, "Its exponent"),
    MAP("specular-ramp", TB_SPECULAR_RAMP, "Maps it to colours"),
    STRENGTH("hair-band", specular.hair_band, "The band of light on hair, by lightmap B"),
    SHARE("hair-range", specular.hair_range, "Its width in N.H"),
    SHARE("hair-view-range", specular.hair_view_range, "Its width in N.V"),
    SHARE("hair-dark", specular.hair_dark, "What is left of a hair highlight in shadow"),
    STRENGTH("strand", specular.strand, "A Kajiya-Kay highlight"),
    GLOSS("strand-gloss", specular.strand_gloss, "Its exponent"),
    NUMBER("strand-shift", specular.strand_shift, -10, 10, "Moves it along the strand"),
    FLAG("strand-along-u", specular.strand_along_u, "Strands run along u, not v"),
    MAP("strand-ramp", TB_STRAND_RAMP, "Maps it to colours"),
    MAP("matcap", TB_MATCAP_MAP, "Added by the normal as the camera sees it"),
    COLOR("matcap-color", matcap_color, "Tints it"),
    FLAG("matcap-multiplies", matcap_multiplies, "It multiplies the base instead"),
    {0},
};

static const option effect_options[] = {
    STRENGTH("rim", rim.fresnel, "A Fresnel rim"),
    GLOSS("rim-power", rim.power, "Its exponent"),
    NUMBER("rim-lift", rim.lift, -1, 1, "Added to 1 - N.V"),
    SHARE("rim-from", rim.from, "Where its smoothstep starts"),
    SHARE("rim-to", rim.to, "Where that ends"),
    MAP("rim-mask", TB_RIM_MAP, "Multiplies it, and the matcap"),
    MAP("rim-ramp", TB_FRESNEL_RAMP, "Maps it to colours"),
    COLOR("rim-color", rim.lit_color, "Either rim's colour on the lit side"),
    COLOR("rim-dark-color", rim.dark_color, "And on the dark side"),
    COLOR("toon-rim-color", rim.toon_color, "MToon's own rim, which no light changes"),
    STRENGTH("depth-rim", rim.depth, "A rim of even width"),
    STRENGTH("depth-rim-width", rim.depth_width, "Its width in pixels"),
    STRENGTH("depth-rim-gap", rim.depth_gap, "The step in metres that makes it"),
    STRENGTH("fill", rim.fill, "Light that seems to pass through the edge"),
    STRENGTH("fill-width", rim.fill_width, "Its width in pixels"),
    COLOR("fill-color", rim.fill_color, "Its colour"),
    COLOR("emission-color", glow.color, "Light of its own"),
    MAP("emission-map", TB_EMISSION_MAP, "Multiplies it"),
    STRENGTH("emission", glow.strength, "Scales it"),
    STRENGTH("alpha-emission", glow.by_alpha, "Emits base x base alpha"),
    COLOR("alpha-emission-color", glow.alpha_color, "Tints that"),
    STRENGTH("bloom", glow.bloom, "How much of the emission blooms"),
    MAP("bloom-mask", TB_BLOOM_MASK, "Its R is where"),
    SHARE("shadow-floor", shadow.floor, "The light that is left in a cast shadow"),
    STRENGTH("fringe", shadow.fringe, "A coloured border on cast shadows"),
    COLOR("fringe-color", shadow.fringe_color, "Its colour"),
    STRENGTH("hair-shadow", shadow.hair_offset, "How far the hair's shadow falls here, in metres"),
    NUMBER("parallax", eye.parallax, -1, 1, "The iris's depth, in UV units"),
    MAP("eye-highlight-map", TB_EYE_HIGHLIGHT_MAP, "Added on the surface"),
    STRENGTH("eye-highlight", eye.highlight, "Its strength"),
    MAP("eye-reflection-map", TB_EYE_REFLECTION_MAP, "Added as a matcap"),
    STRENGTH("eye-reflection", eye.reflection, "Its strength"),
    SHARE("through-hair", eye.through_hair, "How much of the part shows through hair"),
    STRENGTH("through-depth", eye.through_depth, "From how many metres behind it"),
    {0},
};

static const option line_options[] = {
    CHOICE("outline", lines.outline, tb_outline_style_name, "How it is drawn", "the material's"),
    STRENGTH("outline-width", lines.width, "Its width"),
    CHOICE("outline-units", lines.units, tb_width_units_name,
           "Pixels, metres or a share of the height", "pixels"),
    MAP("outline-width-map", TB_OUTLINE_WIDTH_MAP, "Its G scales the width"),
    NUMBER("outline-thin-from", lines.thin_from, 1e-6, 1e9,
           "The distance from which a vertex G of 1 thins it"),
    STRENGTH("outline-recess", lines.recess, "How many of its widths it is moved back"),
    STRENGTH("outline-push", lines.push, "How many metres a vertex B of 1 moves it back"),
    COLOR("outline-color", lines.color, "Its colour"),
    FLAG("outline-from-base", lines.from_base, "That colour tints the darkened base instead"),
    CHOICE("outline-target", lines.target, tb_outline_target_name,
           "Read directions as this shader does", "by the model's tags"),
    MAP("outline-map", TB_HULL_MAP, "Directions that were baked to a texture"),
    FLAG("unbaked", lines.unbaked, "Draw it as if there were no bake"),
    MAP("lines-map", TB_LINES_MAP, "Inner lines, as a distance texture"),
    MAP("detail-map", TB_DETAIL_MAP, "Drawn lines that multiply the colour"),
    {"detail-uv", OPTION_INT, AT(maps[TB_DETAIL_MAP].uv_set), "N", "Its UV set",
     .high = TB_MAX_UV_SETS - 1},
    SHARE("lines", lines.inner, "The opacity of inner lines"),
    COLOR("lines-color", lines.inner_color, "Their colour"),
    {0},
};

const option preview_material_options[] = {
    {"surface", OPTION_INCLUDE, .members = surface_options},
    {"diffuse", OPTION_INCLUDE, .members = diffuse_options},
    {"highlights", OPTION_INCLUDE, .members = highlight_options},
    {"effects", OPTION_INCLUDE, .members = effect_options},
    {"lines", OPTION_INCLUDE, .members = line_options},
    {0},
};

void preview_material_defaults(void *material) {
    *(preview_material *)material =
        (preview_material){.style = tb_style_defaults(), .role = PREVIEW_UNSET};
}
