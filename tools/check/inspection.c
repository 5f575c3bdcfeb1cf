#include "check/inspection.h"

const option inspection_options[] = {
    {"input", OPTION_INPUTS, offsetof(inspection_settings, inputs), "FILE", "Images and models",
     .positional = true, .required = true},
    {"as", OPTION_CHOICE, offsetof(inspection_settings, hints.as), "KIND", "What the files are",
     "by their tags", .choices = asset_choice_name},
    {0},
};

void inspection_defaults(inspection_settings *settings) {
    settings->hints = asset_of(NULL).hints;
}

tb_status asset_validate(job *work, asset *item) {
    (void)work;
    if (item->kind == ASSET_FACE && item->image.transfer == TB_SRGB) {
        tb_findings_add(&item->findings, TB_CODE_FACE_SRGB, (tb_place){0}, "it is tagged as sRGB");
    }
    return TB_OK;
}

tb_status inspection_run(job *work, const inspection_settings *settings, asset_examiner examine,
                         inspection *self) {
    self->assets = tb_buffer_extend(&self->storage, settings->inputs.count * sizeof(asset));
    if (!self->assets) {
        return tb_out_of_memory(&work->log);
    }
    while (self->count < settings->inputs.count) {
        asset *item = &self->assets[self->count];
        *item = asset_of(settings->inputs.items[self->count++]);
        item->hints = settings->hints;
        TB_TRY(asset_load(work, item));
        TB_TRY(examine(work, item));
        asset_unload(item);
    }
    return TB_OK;
}

tb_status inspection_conclude(job *work, const inspection_settings *settings,
                              const inspection *self) {
    json_t *list = json_array();
    bool failed = false;
    for (const asset *item = self->assets; item < self->assets + self->count; item++) {
        for (size_t i = 0; i < item->findings.count; i++) {
            const tb_finding *finding = &item->findings.items[i];
            const tb_code_row *row = tb_code_get(finding->code);
            failed |= row->severity <= settings->fail_on;
            json_array_append_new(list,
                                  json_pack("{s:s,s:s,s:o,s:o,s:s}", "code", row->name, "severity",
                                            tb_severity_name((int)row->severity), "file",
                                            job_json_text(item->path), "message",
                                            job_json_text(finding->message), "fix", row->fix));
        }
    }
    job_set(work, "findings", list);
    return failed ? tb_fail(&work->log, TB_CHECK_FAILED, "the check failed") : TB_OK;
}

void inspection_free(inspection *self) {
    for (size_t i = 0; i < self->count; i++) {
        asset_free(&self->assets[i]);
    }
    tb_buffer_free(&self->storage);
}
