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

static tb_status apply_material(preview *self, json_t *values, tb_style *style) {
    job *work = self->work;
    const char *folder = self->settings.folder ? self->settings.folder : work->folder;
    option_source source = {&work->arena, &work->log, folder ? folder : "."};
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

static tb_status apply_settings(preview *self, json_t *values, size_t part) {
    return apply_material(self, values, &self->parts.items[part].style);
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

typedef tb_status entry_action(preview *self, json_t *values, size_t part);

static tb_status apply_entry(preview *self, const char *key, json_t *values, entry_action *action) {
    tb_log *log = &self->work->log;
    if (action == apply_role && !mentions(values, "role")) {
        return TB_OK;
    }
    bool *marks = NULL;
    TB_TRY(strcmp(key, "*") == 0 ? TB_OK
                                 : preview_select(self, (tb_strings){&key, 1}, true, &marks));
    bool used = false;
    for (size_t i = 0; i < self->parts.count; i++) {
        if (!marks || marks[i]) {
            TB_TRY(tb_blame(log, action(self, values, i), key));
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
    return blame_materials(self, apply_entries(self, apply_settings));
}
