/* The assets of a manifest, each with what its step says of it. */
#include "jobs/check/project.h"

#include "jobs/picture_kinds.h"
#include "jobs/wildcard.h"

#include <string.h>

static bool runs(const build_step *step, const char *name) {
    return strcmp(step->command->name, name) == 0;
}

static asset *asset_with_key(const project *self, const char *key) {
    const json_t *number = key ? json_object_get(self->numbers, key) : NULL;
    return number ? &self->found->assets[json_integer_value(number)] : NULL;
}

asset *project_find(project *self, const char *path) {
    return asset_with_key(self, path ? plan_key(&self->plan, &self->work->arena, path) : NULL);
}

tb_status project_asset(project *self, const char *path, asset **item) {
    job *work = self->work;
    const char *key = path ? plan_key(&self->plan, &work->arena, path) : NULL;
    *item = asset_with_key(self, key);
    if (*item) {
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

tb_status project_apply(project *self, const option *table, json_t *values, void *settings) {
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
    option_rows rows;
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
    /* A map with a base takes only the masks' strokes, and need not match the rest of them. */
    if (runs(step, "face bake") && !json_object_get(step->values, "base")) {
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
    hints->values = values;
    hints->bakes_only = !runs(step, "outline");
    return tb_blame(&self->work->log, project_apply(self, asset_hint_options, values, hints),
                    step->name);
}

static tb_status add_models(project *self, const build_step *step, const char *folder) {
    tb_strings paths = {0};
    TB_TRY(tb_folder_list(folder, &self->work->arena, &paths, &self->work->log));
    for (size_t i = 0; i < paths.count; i++) {
        asset *item = NULL;
        if (tb_is_model_path(paths.items[i])) {
            TB_TRY(project_asset(self, paths.items[i], &item));
            TB_TRY(hints_of(self, step, &item->hints));
        }
    }
    return TB_OK;
}

/* A program that saves over an output drops its tag, and the step still tells what it is: a command
 * of two words is named for the kind that it makes. */
static void note_kind(const build_step *step, asset_hints *hints) {
    const char *name = step->command->name;
    const char *space = strchr(name, ' ');
    for (int kind = ASSET_FACE; space && kind < ASSET_MODEL; kind++) {
        if (strncmp(name, asset_kind_name(kind), (size_t)(space - name)) == 0) {
            hints->as = kind;
        }
    }
    const char *target = json_string_value(json_object_get(step->values, "target"));
    if (space && hints->as == ASSET_LUT) {
        hints->lut_kind = tb_find_name(tb_lut_kind_name, space + 1);
    } else if (target && hints->as == ASSET_FACE) {
        hints->face_target = tb_find_name(tb_face_target_name, target);
    }
}

static const char *first_output(const build_step *step) {
    return step->outputs.count > 0 ? step->outputs.items[0] : "";
}

/* Marks the steps whose models go into this one, directly or by way of other copies. */
static void mark_sources(const build_plan *plan, const build_step *step, bool *marks) {
    const size_t *needs = (const void *)step->needs.data;
    for (size_t i = 0; i < step->needs.size / sizeof *needs; i++) {
        const build_step *source = &plan->steps[needs[i]];
        if (!marks[needs[i]] && !runs(source, "outline") &&
            tb_is_model_path(first_output(source))) {
            marks[needs[i]] = true;
            mark_sources(plan, source, marks);
        }
    }
}

/* By step, whether its model is on its way to an outline step, so that any outline that it has is
 * not the one that is shipped. NULL if memory runs out. */
static bool *find_interim_models(const project *self) {
    const build_plan *plan = &self->plan;
    bool *marks = TB_NEW(&self->work->arena, bool, plan->step_count + 1);
    for (size_t i = 0; marks && i < plan->step_count; i++) {
        const build_step *step = &plan->steps[i];
        if (runs(step, "outline") && !picture_is_writable(first_output(step))) {
            mark_sources(plan, step, marks);
        }
    }
    return marks;
}

/* Renders, specs, interim models and folders of masks or channels only have to be there. */
static tb_status add_output(project *self, const build_step *step, const char *key,
                            bool is_interim) {
    const char *path = tb_path_join(&self->work->arena, self->plan.folder, key);
    if (!path) {
        return tb_out_of_memory(&self->work->log);
    }
    tb_file_kind kind = job_stat(self->work, path).kind;
    if (kind == TB_FOLDER) {
        return runs(step, "outline") ? add_models(self, step, path) : TB_OK;
    }
    bool is_asset = asset_path_is_readable(path) && !runs(step, "preview") && !is_interim;
    if (kind != TB_MISSING && !is_asset) {
        return TB_OK;
    }
    asset *item = NULL;
    TB_TRY(project_asset(self, path, &item));
    note_kind(step, &item->hints);
    return item->missing ? TB_OK : hints_of(self, step, &item->hints);
}

/* The asset that a step writes first, or NULL. */
static asset *output_of(const project *self, const build_step *step) {
    return asset_with_key(self, step->outputs.count > 0 ? step->outputs.items[0] : NULL);
}

static bool same_member(const build_step *a, const build_step *b) {
    return strcmp(a->member ? a->member : "", b->member ? b->member : "") == 0;
}

/* A lightmap that no preview pairs goes with its character's ramp, if that has just one. */
static void pair_ramp(const project *self, const build_step *maker) {
    asset *lightmap = output_of(self, maker);
    if (!lightmap || lightmap->hints.as != ASSET_LIGHTMAP || lightmap->hints.ramp) {
        return;
    }
    const asset *ramp = NULL;
    size_t ramps = 0;
    for (size_t i = 0; i < self->plan.step_count; i++) {
        const build_step *step = &self->plan.steps[i];
        const asset *item = output_of(self, step);
        if (item && item->hints.as == ASSET_RAMP && same_member(step, maker)) {
            ramp = item;
            ramps++;
        }
    }
    if (ramps == 1 && !ramp->missing) {
        lightmap->hints.ramp = ramp->path;
    }
}

static tb_status add_assets(project *self) {
    const build_plan *plan = &self->plan;
    tb_log *log = &self->work->log;
    const bool *interim = find_interim_models(self);
    if (!interim) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < plan->step_count; i++) {
        const build_step *step = &plan->steps[i];
        for (size_t k = 0; !runs(step, "check") && k < step->outputs.count; k++) {
            TB_TRY(add_output(self, step, step->outputs.items[k], interim[i]));
        }
    }
    TB_TRY(plan->preview ? tb_blame(log, project_add_preview(self, plan->preview), "\"preview\"")
                         : TB_OK);
    for (size_t i = 0; i < plan->step_count; i++) {
        const build_step *step = &plan->steps[i];
        TB_TRY(runs(step, "preview")
                   ? tb_blame(log, project_add_preview(self, step->values), step->name)
                   : TB_OK);
    }
    for (size_t i = 0; i < plan->step_count; i++) {
        pair_ramp(self, &plan->steps[i]);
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
