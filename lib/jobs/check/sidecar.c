#include "jobs/check/sidecar.h"

#include "check/import.h"

tb_status sidecar_read(job *work, const char *asset_path, tb_engine engine, sidecar *self) {
    *self = (sidecar){tb_arena_format(&work->arena, "%s%s", asset_path, tb_engine_suffix(engine))};
    if (!self->path) {
        return tb_out_of_memory(&work->log);
    }
    self->exists = job_stat(work, self->path).kind != TB_MISSING;
    return self->exists ? job_read(work, self->path, &work->arena, &self->text, &work->log) : TB_OK;
}

/* An outline that is only guessed needs nothing: what looks like one may serve a normal map. */
tb_import_needs sidecar_needs(const asset *item) {
    if (item->kind == ASSET_MODEL) {
        bool is_stated = item->hints.outline_target != ASSET_UNSTATED;
        return tb_import_needs_of_scene(item->path, &item->model.scene,
                                        is_stated ? &item->outline : NULL);
    }
    tb_import_needs needs =
        item->kind == ASSET_FACE
            ? tb_import_needs_of_face(item->path, &item->image, item->face, item->packed)
            : tb_import_needs_of_image(item->path, asset_kind_name((int)item->kind), &item->image);
    /* Someone else's texture works with their shader. That may be tuned to a lightmap's values as
     * the sRGB curve bends them, or to channels that the importer has swapped. */
    bool is_guessed = !item->tagged && item->hints.as == ASSET_UNSTATED;
    needs.any_order = is_guessed;
    needs.harmless |= is_guessed && item->kind == ASSET_LIGHTMAP ? TB_NEED_LINEAR : 0;
    bool has_one_band =
        item->kind == ASSET_RAMP && item->ramp.axes == TB_RAMP_BANDS && item->ramp.bands == 1;
    needs.harmless |= has_one_band ? TB_NEED_NO_MIPMAPS : 0;
    return needs;
}

bool sidecar_can_pack(const asset *item) {
    return item->kind == ASSET_FACE && tb_face_target_get(item->face.target)->packs;
}

static void offer_another_plug_ins_bake(asset *item, tb_import_need unmet) {
    tb_outline_encoding bake;
    if (tb_import_find_outline(&item->model.scene, unmet, &bake) &&
        bake.space == TB_TANGENT_SPACE) {
        tb_findings_fix(&item->findings, "outline", "target=%s store=%s channels=%s",
                        unmet == TB_NEED_GLTFAST ? "liltoon" : "gltfast",
                        tb_outline_store_name((int)bake.store), bake.channels);
    } else {
        tb_findings_advise(&item->findings, "Import it with the plug-in that it was baked for.");
    }
}

static void report(asset *item, tb_engine engine, tb_import_fault fault) {
    bool needs_floats = fault.need == TB_NEED_16_BITS && !sidecar_can_pack(item);
    if (needs_floats) {
        tb_format(fault.remedy, sizeof fault.remedy, SIDECAR_FLOATS_REMEDY);
    }
    tb_import_report(&fault, &item->findings);
    if (needs_floats) {
        tb_findings_advise(&item->findings, "Bake the map as an EXR, and use that in Godot.");
    } else if (fault.need == TB_NEED_16_BITS) {
        tb_findings_fix(&item->findings, "face refine", "depth=packed");
    } else if (fault.need & (TB_NEED_GLTFAST | TB_NEED_NOT_GLTFAST)) {
        offer_another_plug_ins_bake(item, fault.need);
    } else {
        tb_findings_fix(&item->findings, "import-settings", "engine=%s",
                        tb_engine_name((int)engine));
    }
}

/* Without an engine's file, `check` warns of the scaling that Unity does by default. */
static void drop_guess_at_scaling(tb_findings *findings) {
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++) {
        if (findings->items[i].code != TB_CODE_RAMP_RESCALED) {
            findings->items[kept++] = findings->items[i];
        }
    }
    findings->count = kept;
    findings->storage.size = kept * sizeof(tb_finding);
}

/* `import-settings` refuses an unfit bake, so until that is mended it is the only finding. */
static void report_all(asset *item, tb_engine engine, const tb_import_fault *faults, size_t count) {
    const unsigned in_the_bake = TB_NEED_16_BITS | TB_NEED_GLTFAST | TB_NEED_NOT_GLTFAST;
    unsigned unmet = 0;
    for (size_t i = 0; i < count; i++) {
        unmet |= faults[i].need;
    }
    unsigned shown = unmet & in_the_bake ? in_the_bake : unmet;
    for (size_t i = 0; i < count; i++) {
        if (faults[i].need & shown) {
            report(item, engine, faults[i]);
        }
    }
    if (!(unmet & TB_NEED_ANY_SIDE)) {
        drop_guess_at_scaling(&item->findings);
    }
}

/* A file that cannot be understood is a finding, and no reason to stop. */
static tb_status audit(asset *item, const tb_import_needs *needs, tb_engine engine, tb_span text) {
    tb_buffer faults = {0};
    tb_log log = {0};
    tb_status status = tb_import_audit(needs, engine, text, &faults, &log);
    if (status == TB_OK) {
        report_all(item, engine, (const tb_import_fault *)faults.data,
                   faults.size / sizeof(tb_import_fault));
    } else {
        tb_findings_add(&item->findings, TB_CODE_IMPORT_UNREADABLE, (tb_place){0},
                        "its %s file was not checked: %s", tb_engine_suffix(engine), log.error);
    }
    tb_buffer_free(&faults);
    return status;
}

tb_status sidecar_check(job *work, asset *item) {
    tb_import_needs needs = sidecar_needs(item);
    for (tb_engine engine = TB_UNITY; needs.wanted && engine < TB_ENGINE_COUNT; engine++) {
        sidecar file;
        TB_TRY(sidecar_read(work, item->path, engine, &file));
        if (file.exists && audit(item, &needs, engine, file.text) == TB_OUT_OF_MEMORY) {
            return tb_out_of_memory(&work->log);
        }
    }
    return item->findings.storage.failed ? tb_out_of_memory(&work->log) : TB_OK;
}
