/* The `materials` of a preview: from a key to the parts that it stands for, and their settings. */
#include "jobs/preview/styles.h"

#include <string.h>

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
    bool is_skin = mentions(values, "skin-lut") || mentions(values, "paint-lut");
    if (mentions(values, "lightmap") && style->model == TB_DIFFUSE_TOON && !is_skin) {
        tb_style_set_model(style, TB_DIFFUSE_RAMP); /* the toon model has no use for one */
    }
    for (size_t i = 0; i < TB_COUNT(models); i++) {
        if (mentions(values, models[i].key)) {
            tb_style_set_model(style, models[i].model);
        }
    }
    const char *named = json_string_value(json_object_get(values, "model"));
    if (named && tb_find_name(tb_diffuse_name, named) >= 0) {
        tb_style_set_model(style, (tb_diffuse)tb_find_name(tb_diffuse_name, named));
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
    if (is_skin || named) {
        style->skin.only_where_marked = false;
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

static tb_status apply_settings(preview *self, json_t *values, size_t part) {
    job *work = self->work;
    tb_style *style = &self->parts.items[part].style;
    const char *folder = self->settings.folder ? self->settings.folder : work->folder;
    option_source source = {&work->arena, &work->log, folder ? folder : "."};
    preview_material material = {*style};
    apply_implied(values, &material.style);
    TB_TRY(options_apply(preview_material_options, values, &source, &material));
    *style = material.style;
    self->night_ramps[part] = material.night_ramp ? material.night_ramp : self->night_ramps[part];
    TB_TRY(material.id_bands ? read_id_bands(self, material.id_bands, &style->ramp) : TB_OK);
    for (int map = 0; map < TB_MAP_COUNT; map++) {
        if (!preview_set_map(self, style, map, material.maps[map])) {
            return tb_out_of_memory(&work->log);
        }
    }
    return TB_OK;
}

/* Reads an entry on its own, with no part to apply it to. */
static tb_status read_entry(preview *self, json_t *values, preview_material *material) {
    option_source source = {&self->work->arena, &self->work->log, "."};
    preview_material_defaults(material);
    return options_apply(preview_material_options, values, &source, material);
}

static tb_status apply_role(preview *self, json_t *values, size_t part) {
    preview_material material;
    TB_TRY(read_entry(self, values, &material));
    self->features[part] = (tb_feature)material.role;
    return TB_OK;
}

static bool marks_skin(const preview *self, const bool *marks) {
    for (size_t i = 0; i < self->parts.count; i++) {
        tb_part_kind kind = self->parts.items[i].style.kind;
        if ((!marks || marks[i]) && (kind == TB_SKIN || kind == TB_FACE)) {
            return true;
        }
    }
    return false;
}

/* A copy that the job owns, or NULL if memory runs out. */
static json_t *without_luts(job *work, json_t *values) {
    json_t *rest = json_copy(values);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(values, key, value) {
        if (option_key_is(key, "skin-lut") || option_key_is(key, "paint-lut")) {
            json_object_del(rest, key);
        }
    }
    return json_array_append_new(work->documents, rest) == 0 ? rest : NULL;
}

typedef tb_status entry_action(preview *self, json_t *values, size_t part);

static tb_status apply_entry(preview *self, const char *key, json_t *values, entry_action *action) {
    tb_log *log = &self->work->log;
    if (action == apply_role && !mentions(values, "role")) {
        return TB_OK;
    }
    bool *marks = NULL;
    TB_TRY(strcmp(key, "*") == 0 ? TB_OK
                                 : preview_select(self, (tb_strings){&key, 1}, true, &marks));
    /* A blush or a mouth may share the skin's role or material, and would show under its LUT. */
    json_t *on_face = marks_skin(self, marks) ? without_luts(self->work, values) : values;
    if (!on_face) {
        return tb_out_of_memory(log);
    }
    bool used = false;
    for (size_t i = 0; i < self->parts.count; i++) {
        if (!marks || marks[i]) {
            bool lies_on_face = self->parts.items[i].style.kind == TB_EYE;
            TB_TRY(tb_blame(log, action(self, lies_on_face ? on_face : values, i), key));
            used = true;
        }
    }
    /* An entry for another member of the cast is still checked for slips. */
    preview_material unused;
    return used ? TB_OK : tb_blame(log, read_entry(self, values, &unused), key);
}

/* "*" goes first wherever it stands, and the rest in their order. */
static tb_status apply_entries(preview *self, entry_action *action) {
    json_t *materials = self->settings.materials;
    if (materials && !json_is_object(materials)) {
        return tb_fail(&self->work->log, TB_BAD_INPUT,
                       "expected an object, {\"NAME\": {...}, ...}");
    }
    json_t *values = json_object_get(materials, "*");
    TB_TRY(values ? apply_entry(self, "*", values, action) : TB_OK);
    const char *key = NULL;
    json_object_foreach(materials, key, values) {
        if (strcmp(key, "*") != 0 && strcmp(key, "//") != 0) {
            TB_TRY(apply_entry(self, key, values, action));
        }
    }
    return TB_OK;
}

static tb_status blame_materials(preview *self, tb_status status) {
    tb_log *log = &self->work->log;
    tb_blame(log, status, "\"materials\"");
    return self->settings.source ? tb_blame(log, status, self->settings.source) : status;
}

tb_status preview_apply_roles(preview *self) {
    return blame_materials(self, apply_entries(self, apply_role));
}

tb_status preview_apply_materials(preview *self) {
    self->night_ramps = TB_NEW(&self->work->arena, const char *, self->parts.count);
    if (!self->night_ramps) {
        return tb_out_of_memory(&self->work->log);
    }
    TB_TRY(blame_materials(self, apply_entries(self, apply_settings)));
    for (size_t i = 0; i < self->parts.count; i++) {
        tb_style *style = &self->parts.items[i].style;
        if (style->ramp.night && !preview_set_map(self, style, TB_RAMP, self->night_ramps[i])) {
            return tb_out_of_memory(&self->work->log);
        }
    }
    return TB_OK;
}
