/* The assets of a manifest, each with what its steps and previews say of it. */
#include "jobs/check/inspection.h"
#include "jobs/preview/settings.h"
#include "jobs/wildcard.h"

#include <string.h>

typedef struct project {
    job *work;
    inspection *found;
    build_plan plan;
    json_t *numbers; /* from a key to its asset's number */
} project;

static bool runs(const build_step *step, const char *name) {
    return strcmp(step->command->name, name) == 0;
}

/* The asset at a path that starts from the working folder, added if it is new. */
static tb_status asset_at(project *self, const char *path, asset **item) {
    job *work = self->work;
    const char *key = path ? plan_key(&self->plan, &work->arena, path) : NULL;
    const json_t *number = key ? json_object_get(self->numbers, key) : NULL;
    if (number) {
        *item = &self->found->assets[json_integer_value(number)];
        return TB_OK;
    }
    *item = key ? inspection_add(self->found, path) : NULL;
    if (!*item || json_object_set_new_nocheck(
                      self->numbers, key, json_integer((json_int_t)self->found->count - 1)) != 0) {
        return tb_out_of_memory(&work->log);
    }
    (*item)->hints.by_tag = true;
    (*item)->hints.bakes_only = true;
    TB_TRY(origin_in_plan(work, &self->plan, *item));
    (*item)->missing = (*item)->origin.step && job_stat(work, path).kind == TB_MISSING;
    if ((*item)->missing) {
        tb_findings_add(&(*item)->findings, TB_CODE_FILE_MISSING, (tb_place){0},
                        "step '%s' has not written it", (*item)->origin.step);
    }
    return TB_OK;
}

/* Applies values of the manifest as a step's job would, patterns and all. */
static tb_status apply(project *self, const option *table, json_t *values, void *settings) {
    job *work = self->work;
    json_t *given = work->given;
    const char *folder = work->folder;
    work->given = values;
    work->folder = self->plan.folder;
    tb_status status = wildcard_expand_options(work, table);
    option_source source = {&work->arena, &work->log, self->plan.folder};
    status = status == TB_OK ? options_apply(table, work->given, &source, settings) : status;
    work->given = given;
    work->folder = folder;
    return status;
}

static void copy_options(const option *table, json_t *from, json_t *to) {
    option_rows rows = {.count = 0};
    options_flatten(table, &rows);
    for (size_t i = 0; i < rows.count; i++) {
        json_t *value = json_object_get(from, rows.rows[i].name);
        if (value) {
            json_object_set(to, rows.rows[i].name, value);
        }
    }
}

/* The options of a step that mean the same to `check`. */
static tb_status hints_of(project *self, const build_step *step, asset_hints *hints) {
    json_t *values = json_object();
    json_t *mesh = json_object_get(step->values, runs(step, "face draw") ? "input" : "mesh");
    bool bakes_face = runs(step, "face bake");
    if (bakes_face) {
        json_object_set(values, "masks", json_object_get(step->values, "input"));
        copy_options(mask_options, step->values, values);
    }
    if (hints->as == ASSET_FACE && mesh) {
        json_object_set(values, "mesh", mesh);
    }
    if (runs(step, "outline") || json_object_get(values, "mesh")) {
        copy_options(model_choice_options, step->values, values);
    }
    if (json_array_append_new(self->work->documents, values) != 0) {
        return tb_out_of_memory(&self->work->log);
    }
    hints->bakes_only = !runs(step, "outline");
    return tb_blame(&self->work->log, apply(self, asset_hint_options, values, hints), step->name);
}

static tb_status add_models(project *self, const build_step *step, const char *folder) {
    tb_strings paths = {0};
    TB_TRY(tb_folder_list(folder, &self->work->arena, &paths, &self->work->log));
    for (size_t i = 0; i < paths.count; i++) {
        asset *item = NULL;
        if (tb_is_model_path(paths.items[i])) {
            TB_TRY(asset_at(self, paths.items[i], &item));
            TB_TRY(hints_of(self, step, &item->hints));
        }
    }
    return TB_OK;
}

/* Renders, specs and folders of masks or channels only have to be there. */
static tb_status add_output(project *self, const build_step *step, const char *key) {
    const char *path = tb_path_join(&self->work->arena, self->plan.folder, key);
    if (!path) {
        return tb_out_of_memory(&self->work->log);
    }
    tb_file_kind kind = job_stat(self->work, path).kind;
    if (kind == TB_FOLDER) {
        return runs(step, "outline") ? add_models(self, step, path) : TB_OK;
    }
    bool is_asset = asset_path_is_readable(path) && !runs(step, "preview");
    if (kind != TB_MISSING && !is_asset) {
        return TB_OK;
    }
    asset *item = NULL;
    TB_TRY(asset_at(self, path, &item));
    /* A program that saves over an output drops its tag, and the step still tells what it is. */
    for (int as = ASSET_FACE; as < ASSET_MODEL; as++) {
        size_t length = strlen(asset_kind_name(as));
        item->hints.as =
            strncmp(step->command->name, asset_kind_name(as), length) == 0 ? as : item->hints.as;
    }
    const char *last_word = strchr(step->command->name, ' ');
    item->hints.lut_kind = item->hints.as == ASSET_LUT
                               ? tb_find_name(tb_lut_kind_name, last_word + 1)
                               : ASSET_UNSTATED;
    const char *target = json_string_value(json_object_get(step->values, "target"));
    if (target && item->hints.as == ASSET_FACE) {
        item->hints.face_target = tb_find_name(tb_face_target_name, target);
    }
    return item->missing ? TB_OK : hints_of(self, step, &item->hints);
}

/* Whether a file that goes with an asset can be read. If it is an output, it is told of apart. */
static bool is_there(project *self, const char *path) {
    return path && job_stat(self->work, path).kind == TB_REGULAR;
}

static tb_status add_map(project *self, const char *path, asset_kind kind, asset **item) {
    *item = NULL;
    TB_TRY(path ? asset_at(self, path, item) : TB_OK);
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
        item->hints.choice = shown->choice;
        item->hints.choice.parts = parts;
    }
    return TB_OK;
}

/* Lays an entry of "materials", which may be NULL, over a look. */
static tb_status overlay(project *self, json_t *values, preview_look *look) {
    preview_material material = {0};
    preview_material_defaults(&material);
    TB_TRY(values ? apply(self, preview_material_options, values, &material) : TB_OK);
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

static tb_status add_preview(project *self, json_t *values) {
    preview_settings shown;
    preview_defaults(&shown);
    TB_TRY(apply(self, preview_options, values, &shown));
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
        if (!tb_strings_add(&parts, &self->work->arena, name)) {
            return tb_out_of_memory(&self->work->log);
        }
        TB_TRY(tb_blame(&self->work->log, overlay(self, entry, &look), name));
        TB_TRY(add_maps(self, &shown, &look, parts));
    }
    return TB_OK;
}

/* A lightmap that no preview pairs goes with its character's ramp, if that has just one. */
static void pair_ramp(project *self, const build_step *packer) {
    const char *member = packer->member ? packer->member : "";
    const json_t *number = json_object_get(self->numbers, packer->outputs.items[0]);
    const asset *ramp = NULL;
    size_t ramps = 0;
    for (const build_step *step = self->plan.steps; step < self->plan.steps + self->plan.step_count;
         step++) {
        const json_t *other =
            step->outputs.count > 0 ? json_object_get(self->numbers, step->outputs.items[0]) : NULL;
        const asset *item = other ? &self->found->assets[json_integer_value(other)] : NULL;
        if (item && item->hints.as == ASSET_RAMP &&
            strcmp(step->member ? step->member : "", member) == 0) {
            ramp = item;
            ramps++;
        }
    }
    asset *lightmap = number ? &self->found->assets[json_integer_value(number)] : NULL;
    if (lightmap && !lightmap->hints.ramp && ramps == 1 && !ramp->missing) {
        lightmap->hints.ramp = ramp->path;
    }
}

static tb_status add_assets(project *self) {
    const build_plan *plan = &self->plan;
    tb_log *log = &self->work->log;
    for (size_t i = 0; i < plan->step_count; i++) {
        const build_step *step = &plan->steps[i];
        for (size_t k = 0; !runs(step, "check") && k < step->outputs.count; k++) {
            TB_TRY(add_output(self, step, step->outputs.items[k]));
        }
    }
    TB_TRY(plan->preview ? tb_blame(log, add_preview(self, plan->preview), "\"preview\"") : TB_OK);
    for (size_t i = 0; i < plan->step_count; i++) {
        const build_step *step = &plan->steps[i];
        TB_TRY(runs(step, "preview") ? tb_blame(log, add_preview(self, step->values), step->name)
                                     : TB_OK);
    }
    for (size_t i = 0; i < plan->step_count; i++) {
        if (runs(&plan->steps[i], "lightmap pack") && plan->steps[i].outputs.count > 0) {
            pair_ramp(self, &plan->steps[i]);
        }
    }
    project_waivers own = {plan->path, plan->folder};
    TB_TRY(waivers_read(self->work, plan->waivers, plan->folder, &own.waivers));
    tb_buffer_append(&self->found->projects, &own, sizeof own);
    return self->found->projects.failed ? tb_out_of_memory(log) : TB_OK;
}

tb_status inspection_add_manifest(job *work, const char *path, inspection *self) {
    project reading = {work, self, .numbers = json_object()};
    self->manifest = self->manifest ? self->manifest : path;
    tb_status status = plan_read(work, path, &reading.plan);
    status = status == TB_OK ? tb_blame(&work->log, add_assets(&reading), path) : status;
    plan_free(&reading.plan);
    json_decref(reading.numbers);
    return status;
}
