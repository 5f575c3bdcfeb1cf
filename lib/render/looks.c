#include "render/looks.h"

#include "conventions/ramp_layout.h"

#define HAIR_SHADOW 0.01F /* metres */

static const tb_vec3 white = {1, 1, 1};

static bool is_on_face(const tb_style *style) {
    return style->kind == TB_FACE || style->kind == TB_EYE;
}

/* A bound ramp, lightmap or face map calls for the model that reads it, in any look. */
static void choose_model(tb_style *style) {
    if (has_map(style, TB_FACE_MAP) && is_on_face(style)) {
        tb_style_set_model(style, TB_DIFFUSE_FACE);
    } else if (has_map(style, TB_RAMP) || has_map(style, TB_LIGHTMAP)) {
        tb_style_set_model(style, TB_DIFFUSE_RAMP);
    }
    if (style->kind != TB_FACE && has_map(style, TB_FACE_MAP)) {
        style->maps[TB_FACE_MAP].picture = -1;
        style->face.whole = true;
    }
    if (has_map(style, TB_RAMP)) { /* outside those games, a shipped ramp holds both sides */
        style->ramp.untagged_curve = TB_CURVE_STRAIGHT;
    }
}

/* These games paint the outline's width into vertex alpha, about a usual 0.5. */
static void widen_lines(const tb_look_subject *subject, tb_style *style) {
    const float share = 1.0F / 400; /* of the picture's height */
    style->lines.width = subject->own_toon_values ? style->lines.width : share;
}

/* What Genshin Impact and Star Rail share: lines in a darker tone of the surface, a thin rim of
 * even width, and the fringe's shadow on the forehead. Vertex G and B move neither shadows nor
 * lines. */
static void apply_hoyo(const tb_look_subject *subject, tb_style *style) {
    const float rim_share = 1.0F / 400; /* of the picture's height */
    style->ramp.vertex_shift = 0;
    /* Coats have no lining. One that has would be covered by its lining's back. */
    style->double_sided |= style->kind == TB_OTHER && !subject->sides_stated;
    widen_lines(subject, style);
    style->lines.push = 0;
    style->lines.from_base = true;
    style->lines.color = (tb_vec3){0.2F, 0.13F, 0.14F};
    style->rim.depth = style->kind == TB_EYE || style->alpha_mode == TB_BLEND ? 0 : 0.6F;
    style->rim.depth_width = tb_max(rim_share * (float)subject->picture_height, 1);
    style->rim.depth_gap = 0.08F * subject->metre;
    style->rim.dark_color = (tb_vec3){0.5F, 0.5F, 0.6F};
    style->shadow.hair_offset = style->kind == TB_FACE ? HAIR_SHADOW * subject->metre : 0;
}

static void apply_genshin(const tb_look_subject *subject, tb_style *style) {
    apply_hoyo(subject, style);
    style->ramp.untagged_curve = TB_CURVE_SMOOTH;
    if (!has_map(style, TB_LIGHTMAP) || is_on_face(style)) {
        return;
    }
    style->specular.layered = 0.25F;
    style->specular.hair_band = style->kind == TB_HAIR ? 0.25F : 0;
}

static void apply_starrail(const tb_look_subject *subject, tb_style *style) {
    apply_hoyo(subject, style);
    style->ramp.untagged_layout = TB_RAMP_STARRAIL;
    style->ramp.occlusion_paint = is_on_face(style) ? TB_NO_PAINT : TB_PAINT_R;
    style->cel.highlight_in_any_model = !is_on_face(style);
    style->cel.highlight = 0.8F;
    style->cel.gloss = style->kind == TB_HAIR ? 4 : 10;
    style->eye.through_hair = subject->feature == TB_FEATURE_BROWS ? 0.5F : 0;
}

/* The artist has edited the normals and painted the shadows, so nothing is rounded or shifted. */
static void apply_guilty_gear(const tb_look_subject *subject, tb_style *style) {
    if (style->decal) {
        return;
    }
    tb_style_set_model(style, TB_DIFFUSE_CEL);
    if (has_map(style, TB_SHADE_MAP) && !subject->own_toon_values) {
        style->shadow_color = white;
        style->shadow_tints_base = false;
    }
    style->face.sphere = has_map(style, TB_LIGHTMAP) ? 0 : style->face.sphere;
    style->cel.second_color = (tb_vec3){0.6F, 0.55F, 0.6F};
    style->cel.highlight = 0.25F;
    style->cel.gloss = 4;
    widen_lines(subject, style);
    style->lines.push = 0;
    style->lines.from_base = true;
    style->lines.color = (tb_vec3){0.06F, 0.05F, 0.05F};
    style->lines.inner_color = (tb_vec3){0.01F, 0.008F, 0.008F};
}

/* These two programs' own files state every value, so only a stranger's material is changed. */
static void apply_mtoon(const tb_look_subject *subject, tb_style *style) {
    if (!subject->own_toon_values) {
        style->toon.toony = 0.9F;
    }
}

static void apply_mmd(const tb_look_subject *subject, tb_style *style) {
    if (!subject->own_toon_values) {
        style->toon.toony = 0.9F;
        style->lines.from_base = false;
        style->lines.color = (tb_vec3){0, 0, 0};
    }
}

void tb_look_apply(tb_look look, const tb_look_subject *subject, tb_style *style) {
    static void (*const looks[])(const tb_look_subject *, tb_style *) = {
        [TB_LOOK_GENSHIN] = apply_genshin,
        [TB_LOOK_STARRAIL] = apply_starrail,
        [TB_LOOK_GUILTY_GEAR] = apply_guilty_gear,
        [TB_LOOK_MTOON] = apply_mtoon,
        [TB_LOOK_MMD] = apply_mmd,
    };
    choose_model(style);
    if (looks[look]) {
        looks[look](subject, style);
    }
}
