#include "jobs/import_settings/sidecar.h"

#include "check/import.h"

tb_status sidecar_read(job *work, const char *asset_path, tb_engine engine, sidecar *self) {
    *self = (sidecar){tb_arena_format(&work->arena, "%s%s", asset_path, tb_engine_suffix(engine))};
    if (!self->path) {
        return tb_out_of_memory(&work->log);
    }
    self->exists = job_stat(work, self->path).kind != TB_MISSING;
    return self->exists ? job_read(work, self->path, &work->arena, &self->text, &work->log) : TB_OK;
}

tb_import_needs sidecar_needs(const asset *item) {
    if (item->kind == ASSET_MODEL) {
        return tb_import_needs_of_scene(item->path, &item->model.scene,
                                        item->has_outline ? &item->outline : NULL);
    }
    return tb_import_needs_of_image(item->path, asset_kind_name((int)item->kind), &item->image);
}

/* That finding is a guess at the engine's settings, which its own file outranks. */
static void drop_guess(tb_findings *findings) {
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++) {
        if (findings->items[i].code != TB_CODE_RAMP_RESCALED) {
            findings->items[kept++] = findings->items[i];
        }
    }
    findings->count = kept;
    findings->storage.size = kept * sizeof(tb_finding);
}

/* A file that cannot be understood is a finding, and no reason to stop. */
static tb_status audit(job *work, const tb_import_needs *needs, tb_engine engine, tb_span text,
                       tb_findings *findings) {
    const char *suffix = tb_engine_suffix(engine);
    tb_buffer faults = {0};
    tb_log log = {0};
    tb_status status = tb_import_audit(needs, engine, text, &faults, &log);
    for (size_t i = 0; i < faults.size / sizeof(tb_import_fault); i++) {
        tb_import_report((const tb_import_fault *)faults.data + i, suffix, findings);
    }
    tb_buffer_free(&faults);
    if (status == TB_OUT_OF_MEMORY) {
        return tb_out_of_memory(&work->log);
    }
    if (status != TB_OK) {
        tb_findings_add(findings, TB_CODE_IMPORT_UNREADABLE, (tb_place){0},
                        "its %s file was not checked: %s", suffix, log.error);
    }
    return TB_OK;
}

tb_status sidecar_check(job *work, asset *item) {
    tb_import_needs needs = sidecar_needs(item);
    for (tb_engine engine = TB_UNITY; needs.wanted && engine < TB_ENGINE_COUNT; engine++) {
        sidecar file;
        TB_TRY(sidecar_read(work, item->path, engine, &file));
        if (!file.exists) {
            continue;
        }
        size_t first = item->findings.count;
        TB_TRY(audit(work, &needs, engine, file.text, &item->findings));
        bool may_scale = false;
        for (size_t i = first; i < item->findings.count; i++) {
            tb_code code = item->findings.items[i].code;
            may_scale |= code == TB_CODE_IMPORT_POWER_OF_TWO || code == TB_CODE_IMPORT_UNREADABLE;
        }
        if (!may_scale) {
            drop_guess(&item->findings);
        }
    }
    return item->findings.storage.failed ? tb_out_of_memory(&work->log) : TB_OK;
}
