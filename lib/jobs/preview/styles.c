#include "jobs/preview/styles.h"

#include <string.h>

#define HAIR_SHADOW 0.012F /* metres, on a face, where cast shadows are on */

tb_status preview_select(preview *self, tb_strings names, bool **marks) {
    *marks = NULL;
    if (names.count == 0) {
        return TB_OK;
    }
    tb_model *model = &self->model;
    tb_selection selection;
    TB_TRY(tb_scene_select(&model->scene, names.items, names.count, &model->arena, &selection,
                           &self->work->log));
    *marks = TB_NEW(&model->arena, bool, self->parts.count);
    if (!*marks) {
        return tb_out_of_memory(&self->work->log);
    }
    for (size_t i = 0; i < self->parts.count; i++) {
        const tb_part *part = &self->parts.items[i];
        const bool *runs = selection.runs[model->scene.nodes[part->node].mesh];
        (*marks)[i] = runs && runs[part->run];
    }
    return TB_OK;
}

bool preview_set_map(preview *self, tb_style *style, int map, const char *path) {
    if (!path) {
        return true;
    }
    size_t index = 0;
    while (index < self->files.count && strcmp(self->files.items[index], path) != 0) {
        index++;
    }
    style->maps[map].picture = (int)(self->model.scene.picture_count + index);
    return index < self->files.count || tb_strings_add(&self->files, &self->model.arena, path);
}

static bool has_map(const tb_style *style, int map) {
    return style->maps[map].picture >= 0;
}

/* MToon's shade colour stands in for the base, and a face or skin keeps it so, to match the neck.
 * For the other models it tints the base. The ramp and cel models take vertex colours as controls.
 */
static void set_model(tb_style *style, tb_diffuse model) {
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

/* Which parts a map is for, where --part does not say: those of these kinds, if there are any. */
static unsigned kinds_for(const preview *self, unsigned wanted) {
    for (size_t i = 0; i < self->parts.count; i++) {
        if (wanted >> self->parts.items[i].style.kind & 1) {
            return wanted;
        }
    }
    return ~0U;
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

static bool apply_look_to(preview *self, const preview_look *look, bool face, bool skin,
                          bool chosen, tb_style *style) {
    if (look->ramp && (style->model == TB_DIFFUSE_TOON || style->model == TB_DIFFUSE_UNLIT)) {
        set_model(style, TB_DIFFUSE_RAMP);
    }
    if (skin && (look->skin_lut || look->paint_lut) && style->model != TB_DIFFUSE_FACE) {
        set_model(style, TB_DIFFUSE_SKIN);
        style->face.sphere = 0; /* a soft light needs no help, and would not match the neck's */
    }
    if (look->model != PREVIEW_UNSET) {
        set_model(style, (tb_diffuse)look->model);
    }
    if (face && look->face_map) {
        set_model(style, TB_DIFFUSE_FACE);
    }
    style->face.target =
        look->face_target != PREVIEW_UNSET ? look->face_target : style->face.target;
    style->ramp.band = look->band != PREVIEW_UNSET ? look->band : style->ramp.band;
    style->ramp.night = style->ramp.night || look->night;
    apply_lines(look, style);
    skin = skin || style->model == TB_DIFFUSE_SKIN;
    return preview_set_map(self, style, TB_FACE_MAP, face ? look->face_map : NULL) &&
           preview_set_map(self, style, TB_RAMP, look->ramp) &&
           preview_set_map(self, style, TB_SKIN_LUT, skin ? look->skin_lut : NULL) &&
           preview_set_map(self, style, TB_PAINT_LUT, skin ? look->paint_lut : NULL) &&
           preview_set_map(self, style, TB_SKIN_MASK, look->skin_mask) &&
           preview_set_map(self, style, TB_LIGHTMAP, look->lightmap) &&
           preview_set_map(self, style, TB_CURVATURE_MAP, look->curvature_map) &&
           preview_set_map(self, style, TB_LINES_MAP, chosen ? look->lines_map : NULL) &&
           preview_set_map(self, style, TB_HULL_MAP, look->outline_map);
}

/* --part says where the face map goes, or with none, where the skin LUTs go. */
static tb_status apply_look(preview *self, const preview_look *look) {
    unsigned faces = kinds_for(self, 1U << TB_FACE);
    unsigned skins = kinds_for(self, 1U << TB_FACE | 1U << TB_SKIN);
    bool names_skin = self->chosen && !self->settings.look.face_map;
    for (size_t i = 0; i < self->parts.count; i++) {
        tb_style *style = &self->parts.items[i].style;
        bool chosen = !self->chosen || self->chosen[i];
        bool face = self->chosen ? chosen : faces >> style->kind & 1;
        bool skin = names_skin ? chosen : skins >> style->kind & 1;
        if (!apply_look_to(self, look, face, skin, chosen, style)) {
            return tb_out_of_memory(&self->work->log);
        }
    }
    return TB_OK;
}

static bool mentions(json_t *values, const char *name) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(values, key, value) {
        if (option_key_is(key, name) && !json_is_null(value)) {
            return true;
        }
    }
    return false;
}

/* What some keys imply, set first so that the entry's own keys can say otherwise. */
static void apply_implied(json_t *values, tb_style *style) {
    static const struct {
        const char *key;
        tb_diffuse model;
    } models[] = {{"ramp", TB_DIFFUSE_RAMP},
                  {"paint-lut", TB_DIFFUSE_SKIN},
                  {"skin-lut", TB_DIFFUSE_SKIN},
                  {"face-map", TB_DIFFUSE_FACE}};
    for (size_t i = 0; i < TB_COUNT(models); i++) {
        if (mentions(values, models[i].key)) {
            set_model(style, models[i].model);
        }
    }
    const char *named = json_string_value(json_object_get(values, "model"));
    if (named && tb_find_name(tb_diffuse_name, named) >= 0) {
        set_model(style, (tb_diffuse)tb_find_name(tb_diffuse_name, named));
    }
    if (mentions(values, "outline-width")) {
        style->lines.outline =
            style->lines.outline == TB_NO_OUTLINE ? TB_HULL : style->lines.outline;
        style->lines.units = TB_PIXEL_UNITS;
        style->lines.least_pixels = 0;
    }
    style->skin.floor_is_shade = style->skin.floor_is_shade && !mentions(values, "skin-floor");
    if (mentions(values, "shadow-color") || mentions(values, "shadow-map")) {
        style->own_shade = true;
    }
    style->lines.from_base = style->lines.from_base && !mentions(values, "outline-color");
    style->vertex_tint = style->vertex_tint && !mentions(values, "base-map") &&
                         !mentions(values, "sphere-channel") &&
                         !mentions(values, "softness-channel");
    if (mentions(values, "emission-map") && tb_length(style->glow.color) == 0) {
        style->glow.color = (tb_vec3){1, 1, 1};
    }
}

static tb_status read_id_bands(preview *self, const char *text, tb_ramp_style *ramp) {
    double *bands = NULL;
    size_t count = 0;
    bool valid =
        options_parse_numbers(text, &self->work->arena, &bands, &count) && count <= TB_MAX_RAMP_IDS;
    for (size_t i = 0; valid && i < count; i++) {
        valid = bands[i] >= 0 && bands[i] < UINT8_MAX && bands[i] == floor(bands[i]);
        ramp->id_bands[i] = valid ? (uint8_t)(bands[i] + 1) : 0;
    }
    return valid ? TB_OK
                 : tb_fail(&self->work->log, TB_BAD_INPUT,
                           "\"id-bands\": expected up to %d bands from 0, such as [0, 3, 2, 4, 1]",
                           TB_MAX_RAMP_IDS);
}

static tb_status apply_material(preview *self, json_t *values, tb_style *style) {
    job *work = self->work;
    const char *folder = self->settings.folder ? self->settings.folder : work->folder;
    option_source source = {&self->model.arena, &work->log, folder ? folder : "."};
    preview_material material = {*style};
    apply_implied(values, &material.style);
    TB_TRY(options_apply(preview_material_options, values, &source, &material));
    *style = material.style;
    TB_TRY(material.id_bands ? read_id_bands(self, material.id_bands, &style->ramp) : TB_OK);
    for (int map = 0; map < TB_MAP_COUNT; map++) {
        if (!preview_set_map(self, style, map, material.maps[map])) {
            return tb_out_of_memory(&work->log);
        }
    }
    return TB_OK;
}

static tb_status apply_entry(preview *self, const char *name, json_t *values) {
    bool *marks = NULL;
    TB_TRY(preview_select(self, (tb_strings){&name, strcmp(name, "*") != 0}, &marks));
    for (size_t i = 0; i < self->parts.count; i++) {
        if (!marks || marks[i]) {
            TB_TRY(tb_blame(&self->work->log,
                            apply_material(self, values, &self->parts.items[i].style), name));
        }
    }
    return TB_OK;
}

/* "*" goes first wherever it stands, and the rest in their order. */
static tb_status apply_materials(preview *self) {
    json_t *materials = self->settings.materials;
    if (materials && !json_is_object(materials)) {
        return tb_fail(&self->work->log, TB_BAD_INPUT,
                       "expected an object, {\"NAME\": {...}, ...}");
    }
    json_t *values = json_object_get(materials, "*");
    TB_TRY(values ? apply_entry(self, "*", values) : TB_OK);
    const char *name = NULL;
    json_object_foreach(materials, name, values) {
        if (strcmp(name, "*") != 0 && strcmp(name, "//") != 0) {
            TB_TRY(apply_entry(self, name, values));
        }
    }
    return TB_OK;
}

tb_status preview_apply_styles(preview *self) {
    const preview_settings *settings = &self->settings;
    tb_log *log = &self->work->log;
    for (size_t i = 0; settings->render.cast_shadows && i < self->parts.count; i++) {
        tb_style *style = &self->parts.items[i].style;
        style->shadow.hair_offset =
            style->kind == TB_FACE || style->kind == TB_EYE ? HAIR_SHADOW : 0;
    }
    TB_TRY(apply_look(self, &settings->look));
    tb_status status = tb_blame(log, apply_materials(self), "\"materials\"");
    TB_TRY(settings->source ? tb_blame(log, status, settings->source) : status);
    TB_TRY(apply_look(self, &settings->flags));
    for (size_t i = 0; i < self->parts.count; i++) {
        tb_style *style = &self->parts.items[i].style;
        style->hidden = style->hidden || (settings->only && self->chosen && !self->chosen[i]);
        if (style->model == TB_DIFFUSE_FACE && !has_map(style, TB_FACE_MAP) &&
            style->face.sphere == 0) {
            style->face.sphere = 1;
        }
    }
    return TB_OK;
}
