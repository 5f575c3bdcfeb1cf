#include "jobs/check/inspection.h"

#include "base/parallel.h"
#include "jobs/check/fix.h"
#include "jobs/check/sidecar.h"
#include "jobs/outline/rebake.h"

#include <string.h>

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

typedef struct examination {
    job *work;
    asset *assets;
} examination;

/* A model's fixes depend on what it holds, which is known only while it is loaded. */
static void plan_rebake(asset *item) {
    json_t *options = json_object();
    const tb_outline_encoding *current = item->has_outline ? &item->outline : NULL;
    if (outline_rebake_options(&item->model, &item->selection, current, options)) {
        item->rebake = json_incref(options);
    }
    json_decref(options);
    const int with_alpha = 4;
    bool holds_width =
        item->model.traits->color_width == with_alpha || item->model.scene.edge_scales;
    for (size_t i = 0; !holds_width && i < item->findings.count; i++) {
        tb_remedy *remedy = &item->findings.items[i].remedy;
        if (strstr(remedy->options, "width=")) {
            *remedy = (tb_remedy){
                "This format holds no width: export the model as FBX or glTF, and check that."};
        }
    }
}

static tb_status examine(job *work, asset *item) {
    tb_status status = asset_load(work, item);
    if (status != TB_OK) {
        item->kind = ASSET_OTHER;
        return status;
    }
    TB_TRY(asset_validate(work, item));
    TB_TRY(sidecar_check(work, item));
    if (item->kind == ASSET_MODEL && fixes_rewrite(item)) {
        plan_rebake(item);
    }
    return work->inputs.failed ? tb_out_of_memory(&work->log) : tb_carry_on(&work->log);
}

/* A folder may well hold sound files in forms that we do not read. */
static void tell_trouble(asset *item, tb_status status, const char *error) {
    if (item->hints.in_folder && status == TB_UNSUPPORTED) {
        tb_findings_add(&item->findings, TB_CODE_FILE_UNRECOGNISED, (tb_place){0}, "%s", error);
        tb_findings_advise(&item->findings, "To have it checked, save it in another form.");
    } else {
        item->trouble = status;
        tb_findings_add(&item->findings, TB_CODE_FILE_UNREADABLE, (tb_place){0}, "%s", error);
    }
}

/* Each asset has a job of its own, so that several are examined at once. */
static tb_status examine_one(void *context, tb_range range, tb_log *log) {
    const examination *self = context;
    asset *item = &self->assets[range.first];
    if (item->missing) {
        return TB_OK;
    }
    job own;
    job_start(&own, self->work->given, self->work->folder);
    own.observer = self->work->observer;
    tb_status status = examine(&own, item);
    asset_unload(item);
    if (status != TB_OK && !tb_ends_the_run(status)) {
        tell_trouble(item, status, own.log.error);
        status = TB_OK;
    }
    tb_log_merge(log, &own.log);
#pragma omp critical(job_inputs)
    tb_buffer_append(&self->work->inputs, own.inputs.data, own.inputs.size);
    job_free(&own);
    return item->findings.storage.failed ? tb_out_of_memory(log) : status;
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

static tb_status apply_waivers(job *work, const inspection_settings *settings, inspection *self) {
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

tb_status inspection_run(job *work, const inspection_settings *settings, inspection *self) {
    TB_TRY(inspection_gather(work, settings, self));
    TB_TRY(inspection_learn_uses(work, self));
    TB_TRY(tb_parallel_with_progress((uint32_t)self->count, 1, examine_one,
                                     &(examination){work, self->assets}, &work->log));
    TB_TRY(apply_waivers(work, settings, self));
    TB_TRY(origins_find(work, self->assets, self->count));
    for (size_t i = 0; i < self->count; i++) {
        TB_TRY(fixes_make(work, &self->assets[i]));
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
