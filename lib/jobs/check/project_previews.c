/* The maps that a manifest's previews name, each with what it is drawn on and with. */
#include "jobs/check/project.h"
#include "jobs/preview/channel_file.h"
#include "jobs/preview/settings.h"
#include "jobs/wildcard.h"

#include <string.h>

/* Whether a file that goes with an asset can be read. If it is an output, it is told of apart. */
static bool is_there(project *self, const char *path) {
    return path && job_stat(self->work, path).kind == TB_REGULAR;
}

static tb_status add_map(project *self, const char *path, asset_kind kind, asset **item) {
    *item = NULL;
    /* A file that lends one channel, as in "mask.png:a", is itself of another kind. */
    bool is_whole_file = path && preview_map_path_size(path) == strlen(path);
    TB_TRY(is_whole_file ? project_asset(self, path, item) : TB_OK);
    if (*item) {
        (*item)->hints.as = (int)kind;
    }
    return TB_OK;
}

/* One set of maps that are drawn together, on `parts` of the preview's model. */
static tb_status add_maps(project *self, const preview_settings *shown, const preview_look *look,
                          tb_strings parts) {
    asset *item = NULL;
    TB_TRY(add_map(self, look->skin_lut, ASSET_LUT, &item));
    TB_TRY(add_map(self, look->ramp, ASSET_RAMP, &item));
    TB_TRY(add_map(self, look->lightmap, ASSET_LIGHTMAP, &item));
    if (item && !item->hints.ramp && look->band == PREVIEW_UNSET && is_there(self, look->ramp)) {
        item->hints.ramp = look->ramp;
    }
    TB_TRY(add_map(self, look->face_map, ASSET_FACE, &item));
    if (item && look->face_target != PREVIEW_UNSET) {
        item->hints.face_target = look->face_target;
    }
    if (item && !item->hints.mesh && tb_is_model_path(shown->input) &&
        is_there(self, shown->input)) {
        item->hints.mesh = shown->input;
        item->hints.assets = shown->assets;
        item->hints.choice = shown->choice;
        item->hints.choice.parts = parts;
    }
    return TB_OK;
}

/* Lays an entry of "materials", which may be NULL, over a look. */
static tb_status overlay(project *self, json_t *values, preview_look *look) {
    preview_material material = {0};
    preview_material_defaults(&material);
    TB_TRY(values ? project_apply(self, preview_material_options, values, &material) : TB_OK);
    const char *const *maps = material.maps;
    look->face_map = maps[TB_FACE_MAP];
    look->skin_lut = maps[TB_SKIN_LUT];
    look->ramp = maps[TB_RAMP] ? maps[TB_RAMP] : look->ramp;
    look->lightmap = maps[TB_LIGHTMAP] ? maps[TB_LIGHTMAP] : look->lightmap;
    look->band = material.style.ramp.band >= 0 ? material.style.ramp.band : look->band;
    look->face_target =
        material.style.face.target >= 0 ? material.style.face.target : look->face_target;
    return TB_OK;
}

tb_status project_add_preview(project *self, json_t *values) {
    preview_settings shown;
    preview_defaults(&shown);
    TB_TRY(project_apply(self, preview_options, values, &shown));
    asset *model = project_find(self, shown.input);
    if (model && !model->hints.assets.source) {
        model->hints.assets = shown.assets;
    }
    preview_look common = shown.look;
    TB_TRY(add_maps(self, &shown, &common, shown.choice.parts));
    TB_TRY(overlay(self, json_object_get(shown.materials, "*"), &common));
    TB_TRY(add_maps(self, &shown, &common, (tb_strings){0}));
    const char *name = NULL;
    json_t *entry = NULL;
    json_object_foreach(shown.materials, name, entry) {
        if (strcmp(name, "*") == 0 || strcmp(name, "//") == 0) {
            continue;
        }
        preview_look look = common;
        tb_strings parts = {0};
        /* A pattern or a role serves a whole cast, and leaves it to us to find this one's face. */
        bool names_a_part = !wildcard_in(name) && !tb_starts_ignoring_case(name, "role:");
        if (names_a_part && !tb_strings_add(&parts, &self->work->arena, name)) {
            return tb_out_of_memory(&self->work->log);
        }
        TB_TRY(tb_blame(&self->work->log, overlay(self, entry, &look), name));
        TB_TRY(add_maps(self, &shown, &look, parts));
    }
    return TB_OK;
}
