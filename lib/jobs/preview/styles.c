/* The settings that are common to all parts, and which parts each of their maps is for. */
#include "jobs/preview/styles.h"

#include "face/projection.h"
#include "jobs/preview/channel_file.h"
#include "render/parts.h"

#include <string.h>

#define HAIR_SHADOW 0.012F /* metres, on a face, where cast shadows are on */

bool preview_set_map(preview *self, tb_style *style, int map, const char *path) {
    if (!path) {
        return true;
    }
    size_t index = 0;
    while (index < self->files.count && strcmp(self->files.items[index], path) != 0) {
        index++;
    }
    style->maps[map].picture = (int)(self->subject.model.scene.picture_count + index);
    /* What was assumed of the shipped map does not hold for the user's own. */
    if (map == TB_FACE_MAP) {
        style->face.either_side = false;
    }
    if (map == TB_RAMP) {
        style->ramp.untagged_curve = TB_CURVE_OF_LAYOUT;
    }
    return index < self->files.count || tb_strings_add(&self->files, &self->work->arena, path);
}

static bool has_kind(const preview *self, tb_part_kind kind) {
    for (size_t i = 0; i < self->parts.count; i++) {
        if (self->parts.items[i].style.kind == kind && !self->shells[i]) {
            return true;
        }
    }
    return false;
}

static void apply_lines(const preview_look *look, tb_style *style) {
    tb_line_style *lines = &style->lines;
    if (look->outline_width != PREVIEW_UNSET) {
        bool suits = style->kind != TB_EYE && style->alpha_mode != TB_BLEND;
        lines->outline = lines->outline == TB_NO_OUTLINE && suits ? TB_HULL : lines->outline;
        lines->width = look->outline_width;
        lines->units = TB_PIXEL_UNITS;
        lines->least_pixels = 0;
    }
    lines->outline =
        look->outline != PREVIEW_UNSET ? (tb_outline_style)look->outline : lines->outline;
    lines->target = look->outline_target != PREVIEW_UNSET ? look->outline_target : lines->target;
    lines->unbaked = lines->unbaked || look->unbaked;
}

/* What a part is to the common maps. */
typedef struct part_use {
    bool chosen;
    bool face;
    bool skin;
    bool maybe_skin; /* where a mask or the lightmap's id says so */
} part_use;

static void choose_model(const preview_look *look, part_use use, tb_style *style) {
    bool is_toon = style->model == TB_DIFFUSE_TOON;
    if ((look->ramp && (is_toon || style->model == TB_DIFFUSE_UNLIT)) ||
        (look->lightmap && is_toon && !look->skin_lut && !look->paint_lut)) {
        tb_style_set_model(style, TB_DIFFUSE_RAMP);
    }
    if ((use.skin || use.maybe_skin) && (look->skin_lut || look->paint_lut) &&
        style->model != TB_DIFFUSE_FACE) {
        tb_style_set_model(style, TB_DIFFUSE_SKIN);
        style->skin.only_where_marked = !use.skin;
        style->face.sphere = 0; /* a soft light needs no help, and would not match the neck's */
    }
    if (look->model != PREVIEW_UNSET) {
        tb_style_set_model(style, (tb_diffuse)look->model);
        style->skin.only_where_marked = false;
    }
    if (use.face && look->face_map) {
        tb_style_set_model(style, TB_DIFFUSE_FACE);
    }
}

static bool apply_common_to(preview *self, const preview_look *look, part_use use,
                            tb_style *style) {
    choose_model(look, use, style);
    bool skin = use.skin || style->model == TB_DIFFUSE_SKIN;
    bool whole = preview_set_map(self, style, TB_FACE_MAP, use.face ? look->face_map : NULL) &&
                 preview_set_map(self, style, TB_RAMP, look->ramp) &&
                 preview_set_map(self, style, TB_SKIN_LUT, skin ? look->skin_lut : NULL) &&
                 preview_set_map(self, style, TB_PAINT_LUT, skin ? look->paint_lut : NULL) &&
                 preview_set_map(self, style, TB_SKIN_MASK, look->skin_mask) &&
                 preview_set_map(self, style, TB_LIGHTMAP, look->lightmap) &&
                 preview_set_map(self, style, TB_CURVATURE_MAP, look->curvature_map) &&
                 preview_set_map(self, style, TB_LINES_MAP, use.chosen ? look->lines_map : NULL) &&
                 preview_set_map(self, style, TB_HULL_MAP, look->outline_map);
    style->face.target =
        look->face_target != PREVIEW_UNSET ? look->face_target : style->face.target;
    style->ramp.band = look->band != PREVIEW_UNSET ? look->band : style->ramp.band;
    style->ramp.night = style->ramp.night || look->night;
    apply_lines(look, style);
    return whole;
}

/* A file that is no face map is the first thing to put right, so that is said first. */
static tb_status refuse_face_map(preview *self, const char *path) {
    tb_log *log = &self->work->log;
    tb_image map = {0};
    TB_TRY(preview_read_map(self->work, path, &map, log));
    tb_face_convention convention;
    tb_status status = tb_blame(log, tb_face_tag_read(&map.tag, &convention, log), path);
    tb_image_free(&map);
    TB_TRY(status);
    TB_TRY(tb_blame(log, tb_anatomy_need_face(self->subject.anatomy, log), self->settings.input));
    return tb_fail(log, TB_BAD_INPUT,
                   "%s: no part is left with the role face; name one with `part`",
                   self->settings.input);
}

/* Whether cloth may have skin painted on it: by the user's own maps, or beside skin of its
 * material. */
static bool may_hold_skin(const preview *self, const preview_look *look, const tb_part *part) {
    int material = tb_part_material(&self->subject.model.scene, part);
    bool marked = has_map(&part->style, TB_LIGHTMAP) || has_map(&part->style, TB_SKIN_MASK);
    bool beside_skin =
        material >= 0 && tb_material_roles(self->subject.anatomy, material) >> TB_ROLE_SKIN & 1;
    return part->style.kind == TB_OTHER &&
           (look->lightmap || look->skin_mask || (marked && beside_skin));
}

/* An overlay that hides the skin takes the face map too, where a projection has given it the UVs.
 */
static bool shares_face_map(const preview *self, size_t index) {
    const tb_scene *scene = &self->subject.model.scene;
    const tb_part *part = &self->parts.items[index];
    return self->subject.anatomy->is_overlaid && self->features[index] == TB_FEATURE_OVERLAY &&
           tb_face_run_is_projected(&scene->meshes[scene->nodes[part->node].mesh], part->run);
}

/* `part` and `role` say where the face map goes, or with none, where the skin LUTs go. */
static tb_status apply_common(preview *self, const preview_look *look) {
    bool has_face = has_kind(self, TB_FACE);
    if (look->face_map && !self->chosen && !has_face) {
        return refuse_face_map(self, look->face_map);
    }
    bool skin_is_named = self->chosen && !self->settings.look.face_map;
    bool all_is_skin = !skin_is_named && !has_face && !has_kind(self, TB_SKIN);
    if (all_is_skin && (look->skin_lut || look->paint_lut) && !self->stands_in) {
        job_say(
            self->work,
            "No skin was found, so the LUT is on every part; `part` or `skin-mask` can say where.");
    }
    for (size_t i = 0; i < self->parts.count; i++) {
        tb_part *part = &self->parts.items[i];
        tb_part_kind kind = part->style.kind;
        part_use use = {.chosen = !self->chosen || self->chosen[i]};
        use.face = self->chosen ? use.chosen : kind == TB_FACE || shares_face_map(self, i);
        use.skin = skin_is_named ? use.chosen : all_is_skin || kind == TB_FACE || kind == TB_SKIN;
        use.maybe_skin = !skin_is_named && may_hold_skin(self, look, part);
        if (!apply_common_to(self, look, use, &part->style)) {
            return tb_out_of_memory(&self->work->log);
        }
    }
    return TB_OK;
}

/* What follows from all the settings together. */
static void finish_style(const preview *self, size_t index, tb_style *style) {
    if (self->settings.only && self->chosen) {
        style->hidden = !self->chosen[index] || (style->hidden && !self->shells[index]);
    }
    if (style->model == TB_DIFFUSE_FACE && !has_map(style, TB_FACE_MAP) &&
        style->face.sphere == 0) {
        style->face.sphere = 1;
    }
    const tb_binding *binding = preview_binding(self, index);
    int *ramp = &style->maps[TB_RAMP].picture;
    if (style->ramp.night && binding && *ramp == binding->maps[TB_USE_RAMP].picture &&
        binding->maps[TB_USE_COOL_RAMP].picture >= 0) {
        *ramp = binding->maps[TB_USE_COOL_RAMP].picture;
    }
}

tb_status preview_apply_styles(preview *self) {
    const preview_settings *settings = &self->settings;
    float hair_shadow = HAIR_SHADOW * tb_default_metre(self->subject.anatomy);
    for (size_t i = 0; settings->render.cast_shadows && i < self->parts.count; i++) {
        tb_style *style = &self->parts.items[i].style;
        style->shadow.hair_offset =
            style->kind == TB_FACE || style->kind == TB_EYE ? hair_shadow : 0;
    }
    TB_TRY(apply_common(self, &settings->look));
    TB_TRY(preview_apply_materials(self));
    TB_TRY(apply_common(self, &settings->flags));
    for (size_t i = 0; i < self->parts.count; i++) {
        finish_style(self, i, &self->parts.items[i].style);
    }
    return preview_shade_faces(self);
}
