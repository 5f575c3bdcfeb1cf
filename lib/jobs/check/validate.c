/* Hands a loaded asset, and the files that go with it, to its validator. */
#include "jobs/check/inspection.h"

#include "check/check_assets.h"
#include "jobs/face/face_character.h"
#include "jobs/face/mask_files.h"
#include "jobs/ramp/atlas_file.h"

/* Finds a character's face as the face commands do, and judges its UVs for the asset's convention.
 * The mesh has no `surface` where no map can work. */
static tb_status validate_uvs(job *work, asset *item, const char *path, face_character *face) {
    int warnings = work->log.warning_count;
    tb_status status = face_character_read(work, path, &item->hints.choice, CHARACTER_FACE, face);
    if (status == TB_OK) { /* that mesh takes in lashes and the neck, and only the skin is judged */
        tb_model *model = &face->loaded.model;
        status = tb_face_mesh_of(&model->scene, face->loaded.anatomy, &face->skin, &model->arena,
                                 &face->mesh, &work->log);
    }
    bool refused_for_overlap = status == TB_BAD_INPUT && face->mesh.overlap_cause;
    TB_TRY(refused_for_overlap ? TB_OK : status);
    work->log.warning_count = warnings; /* what a bake would warn of becomes a finding */
    work->log.error[0] = 0;
    item->head = face->loaded.anatomy->head;
    item->scale = face->loaded.scale;
    bool on_other_set =
        item->kind == ASSET_FACE && item->tagged && item->face.uv_set != face->mesh.uv_set;
    if (on_other_set) {
        tb_findings_add(&item->findings, TB_CODE_FACE_UV_SET, (tb_place){0},
                        "it lies on UV set %d, and the face of %s takes its map on set %d",
                        item->face.uv_set, path, face->mesh.uv_set);
    } else {
        tb_check_face_uvs(&face->mesh, !refused_for_overlap, item->face, &item->findings);
    }
    face->mesh.surface = refused_for_overlap || on_other_set ? NULL : face->mesh.surface;
    return TB_OK;
}

static tb_status read_masks(job *work, const asset *item, mask_files *files, tb_face_set *set) {
    const asset_hints *hints = &item->hints;
    tb_face_arrangement how;
    TB_TRY(mask_arrangement(work, &hints->masks_mean, &how));
    mask_request request = {hints->masks, hints->masks_mean.layers, {item->path}, how.invert};
    TB_TRY(mask_files_read(work, &request, files));
    tb_log arranging = {0}; /* its warnings are about the masks, and the bake has given them */
    tb_status status = tb_face_arrange(files->masks, files->count, &how, set, &arranging);
    return status == TB_OK
               ? TB_OK
               : tb_fail(&work->log, status, "%s: %s", hints->masks.items[0], arranging.error);
}

static tb_status validate_face_with(job *work, asset *item, face_character *face,
                                    mask_files *files) {
    const asset_hints *hints = &item->hints;
    tb_face_subject subject = {&item->image, item->face,
                               .masks_side = mask_side(&hints->masks_mean)};
    if (hints->mesh) {
        TB_TRY(validate_uvs(work, item, hints->mesh, face));
        subject.mesh = face->mesh.surface ? &face->mesh : NULL;
    }
    TB_TRY(hints->masks.count > 0 ? read_masks(work, item, files, &subject.masks) : TB_OK);
    return tb_check_face(&subject, &item->findings, &work->log);
}

static tb_status validate_face(job *work, asset *item) {
    face_character face = {0};
    mask_files files = {0};
    tb_status status = validate_face_with(work, item, &face, &files);
    mask_files_free(&files);
    character_free(&face.loaded);
    return status;
}

static tb_status validate_model_face(job *work, asset *item) {
    int stated = item->hints.face_target;
    item->face = (tb_face_convention){
        stated == ASSET_UNSTATED ? TB_FACE_LINEAR : (tb_face_target_id)stated, 0.5F};
    face_character face = {0};
    tb_status status = validate_uvs(work, item, item->path, &face);
    character_free(&face.loaded);
    return status;
}

static tb_status validate_outline(job *work, asset *item) {
    const asset_hints *hints = &item->hints;
    bool assumes = hints->as == ASSET_MODEL && !item->has_outline;
    tb_outline_subject subject = {&item->model.scene, &item->selection,
                                  hints->outline_target != ASSET_UNSTATED ? &item->outline : NULL,
                                  assumes ? &tb_outline_target_at(0)->encoding : NULL,
                                  hints->bakes_only};
    return tb_blame(&work->log, tb_check_outline(&subject, &item->findings, &work->log),
                    item->path);
}

/* An EXR is read again, as the sRGB values that ramps are judged by. */
static tb_status validate_ramp(job *work, asset *item) {
    bool has_one_band = item->ramp_direction != TB_RAMP_ACROSS; /* so nothing can bleed */
    if (!tb_check_finite(&item->image, TB_CODE_FILE_NON_FINITE, &item->findings) || has_one_band) {
        return TB_OK;
    }
    tb_image encoded = {0};
    tb_status status = item->image.depth >= TB_HALF ? ramp_read(work, item->path, &encoded) : TB_OK;
    if (status == TB_OK) {
        status = tb_check_ramp(encoded.pixels ? &encoded : &item->image, item->hints.bands,
                               &item->ramp, &item->findings, &work->log);
    }
    tb_image_free(&encoded);
    return status;
}

static tb_status validate_lightmap(job *work, asset *item) {
    tb_image atlas = {0};
    tb_ramp_shape shape = {0};
    tb_status status = item->hints.ramp ? ramp_read(work, item->hints.ramp, &atlas) : TB_OK;
    if (status == TB_OK && atlas.pixels) {
        tb_findings of_ramp = {0}; /* told when the ramp itself is checked */
        status = tb_check_ramp(&atlas, item->hints.bands, &shape, &of_ramp, &work->log);
        tb_findings_free(&of_ramp);
    }
    if (status == TB_OK) {
        tb_check_lightmap(&item->image, item->lightmap, atlas.pixels ? &atlas : NULL, shape,
                          &item->findings);
    }
    tb_image_free(&atlas);
    return status;
}

/* A folder is mostly paint, so there only an image that is likely to be an asset is noted. */
static void note_doubt(asset *item) {
    const tb_texture_guess *looks = &item->looks;
    bool likely = asset_kind_of_texture(looks->kind) != ASSET_OTHER;
    bool passed_over = item->kind == ASSET_OTHER && !item->hints.by_tag && !looks->sure;
    if (passed_over && (likely || !item->hints.in_folder)) {
        tb_log doubt = {0};
        tb_texture_require_sure(looks, "it was not checked", &doubt);
        tb_findings_add(&item->findings, TB_CODE_FILE_UNRECOGNISED, (tb_place){0}, "%s",
                        doubt.error);
    }
}

tb_status asset_validate(job *work, asset *item) {
    switch (item->kind) {
    case ASSET_FACE:
        return validate_face(work, item);
    case ASSET_RAMP:
        return validate_ramp(work, item);
    case ASSET_LUT:
        return tb_check_lut(&item->image, &item->lut, &item->findings, &work->log);
    case ASSET_LIGHTMAP:
        return validate_lightmap(work, item);
    case ASSET_MODEL:
        return item->hints.as == ASSET_FACE ? validate_model_face(work, item)
                                            : validate_outline(work, item);
    case ASSET_OUTLINE_MAP:
        tb_check_outline_map(&item->image, &item->outline, &item->findings);
        return TB_OK;
    default:
        tb_check_finite(&item->image, TB_CODE_FILE_NON_FINITE, &item->findings);
        note_doubt(item);
        return TB_OK;
    }
}
