#include "jobs/check/inspection.h"

#include <stdlib.h>

#define AT(field) offsetof(inspection_settings, field)

static const char *failing_name(int severity) {
    return severity < TB_NOTE ? tb_severity_name(severity) : NULL;
}

const option inspection_options[] = {
    {"input", OPTION_INPUTS, AT(inputs), "FILE|toonbake.json",
     "Images, models, folders of them, or manifests", .positional = true, .required = true},
    {"fail-on", OPTION_CHOICE, AT(fail_on), "SEVERITY",
     "The mildest finding that gives exit code 1", .choices = failing_name},
    {"hints", OPTION_INCLUDE, AT(hints), .members = asset_hint_options},
    {"waivers", OPTION_LIST, AT(waivers), "LIST", "Findings to accept", "the manifest's",
     .members = waiver_options, .item_size = sizeof(waiver)},
    {0},
};

void inspection_defaults(inspection_settings *settings) {
    settings->hints = asset_of(NULL).hints;
}

asset *inspection_add(inspection *self, const char *path) {
    asset *item = path ? tb_buffer_extend(&self->storage, sizeof *item) : NULL;
    if (item) {
        *item = asset_of(path);
        self->assets = (asset *)self->storage.data;
        self->count++;
    }
    return item;
}

static tb_status add_file(job *work, const char *path, const asset_hints *hints, inspection *self) {
    asset *item = inspection_add(self, path);
    if (!item) {
        return tb_out_of_memory(&work->log);
    }
    item->hints = *hints;
    return TB_OK;
}

static tb_status add_folder(job *work, const char *folder, const asset_hints *hints,
                            inspection *self) {
    const char *manifest = tb_path_join(&work->arena, folder, "toonbake.json");
    if (manifest && job_stat(work, manifest).kind == TB_REGULAR) {
        return inspection_add_manifest(work, manifest, self);
    }
    tb_strings paths = {0};
    TB_TRY(job_list_folder(work, folder, &paths));
    size_t before = self->count;
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        tb_image_format format = TB_PNG;
        bool wanted = tb_is_model_path(path) || tb_image_format_for(path, &format, NULL) == TB_OK;
        TB_TRY(wanted && tb_path_name(path)[0] != '.' ? add_file(work, path, hints, self) : TB_OK);
    }
    return self->count > before
               ? TB_OK
               : tb_fail(&work->log, TB_BAD_INPUT,
                         "%s: the folder has no toonbake.json, image or model; name the files",
                         folder);
}

/* What a wildcard takes in beside the assets. */
static bool is_companion(const char *path) {
    return tb_path_has_extension(path, "meta") || tb_path_has_extension(path, "import") ||
           tb_path_has_extension(path, "html");
}

static tb_status gather(job *work, const inspection_settings *settings, inspection *self) {
    for (size_t i = 0; i < settings->inputs.count; i++) {
        const char *path = settings->inputs.items[i];
        if (tb_path_has_extension(path, "json")) {
            TB_TRY(inspection_add_manifest(work, path, self));
        } else if (tb_file_stat(path).kind == TB_FOLDER) {
            TB_TRY(add_folder(work, path, &settings->hints, self));
        } else if (!is_companion(path)) {
            TB_TRY(add_file(work, path, &settings->hints, self));
        }
    }
    return self->count > 0 || self->manifest
               ? TB_OK
               : tb_fail(&work->log, TB_BAD_INPUT,
                         "%s: this is no asset; name the image or model that it goes with",
                         settings->inputs.items[0]);
}

typedef struct outcome {
    tb_status status;
    tb_log log;
} outcome;

static void examine_one(job *work, asset_examiner examine, asset *item, outcome *result) {
    job own;
    job_start(&own, work->given, work->folder);
    own.observer = work->observer;
    tb_status status = asset_load(&own, item);
    item->kind = status == TB_OK ? item->kind : ASSET_OTHER;
    status = status == TB_OK ? examine(&own, item) : status;
    if (status == TB_OK && (item->findings.storage.failed || own.inputs.failed)) {
        status = tb_out_of_memory(&own.log);
    }
    asset_unload(item);
    if (status != TB_OK) {
        result->status = status;
        tb_findings_add(&item->findings, TB_CODE_FILE_UNREADABLE, (tb_place){0}, "%s",
                        own.log.error);
    }
    if (status != TB_OK || own.log.warning_count > 0) {
        result->log = own.log;
    }
#pragma omp critical(job_inputs)
    tb_buffer_append(&work->inputs, own.inputs.data, own.inputs.size);
    job_free(&own);
}

static tb_status examine_all(job *work, asset_examiner examine, inspection *self) {
    outcome *outcomes = tb_alloc_zeroed(self->count, sizeof *outcomes);
    if (!outcomes) {
        return tb_out_of_memory(&work->log);
    }
    /* A lone file stays outside a parallel region, so that its own loops have the threads. */
    if (self->count == 1 && !self->assets->missing) {
        examine_one(work, examine, self->assets, outcomes);
    } else {
#pragma omp parallel for schedule(dynamic)
        for (size_t i = 0; i < self->count; i++) {
            if (!self->assets[i].missing) {
                examine_one(work, examine, &self->assets[i], &outcomes[i]);
            }
            tb_progress(&work->log, (double)i / (double)self->count);
        }
    }
    for (size_t i = 0; i < self->count; i++) {
        tb_log_merge(&work->log, &outcomes[i].log);
        self->trouble = self->trouble == TB_OK ? outcomes[i].status : self->trouble;
    }
    free(outcomes);
    return TB_OK;
}

static tb_status note_unused(job *work, const project_waivers *project, inspection *self) {
    asset *manifest = NULL;
    for (size_t i = 0; i < project->waivers.count; i++) {
        const waiver *rule = &project->waivers.items[i];
        if (rule->used) {
            continue;
        }
        manifest = manifest ? manifest : inspection_add(self, project->manifest);
        if (!manifest) {
            return tb_out_of_memory(&work->log);
        }
        tb_findings_add(&manifest->findings, TB_CODE_WAIVER_UNUSED, (tb_place){0},
                        "waiver %zu, for %s in %s, matches no finding", i + 1,
                        tb_code_name((int)rule->code), rule->file ? rule->file : "any file");
    }
    return TB_OK;
}

tb_status inspection_run(job *work, const inspection_settings *settings, asset_examiner examine,
                         inspection *self) {
    TB_TRY(gather(work, settings, self));
    TB_TRY(examine_all(work, examine, self));
    const project_waivers *projects = (const project_waivers *)self->projects.data;
    size_t project_count = self->projects.size / sizeof *projects;
    for (size_t i = 0; i < self->count; i++) {
        TB_TRY(waivers_apply(work, settings->waivers, work->folder ? work->folder : ".",
                             &self->assets[i]));
        for (size_t k = 0; k < project_count; k++) {
            TB_TRY(waivers_apply(work, projects[k].waivers, projects[k].folder, &self->assets[i]));
        }
    }
    for (size_t k = 0; k < project_count; k++) {
        TB_TRY(note_unused(work, &projects[k], self));
    }
    return TB_OK;
}

void inspection_free(inspection *self) {
    for (size_t i = 0; i < self->count; i++) {
        asset_free(&self->assets[i]);
    }
    tb_buffer_free(&self->storage);
    tb_buffer_free(&self->projects);
}
