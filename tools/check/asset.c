#include "check/asset.h"

#include "toonbake/tag.h"

const char *asset_kind_name(int kind) {
    static const char *const names[] = {"face",    "ramp",      "lut",   "lightmap", "model",
                                        "outline", "curvature", "lines", "other",    NULL};
    return names[kind];
}

const char *asset_choice_name(int kind) {
    if (kind > ASSET_MODEL) {
        return NULL;
    }
    return asset_kind_name(kind == ASSET_MODEL ? ASSET_OUTLINE_MAP : kind);
}

asset asset_of(const char *path) {
    return (asset){.path = path,
                   .kind = ASSET_OTHER,
                   .hints = {.as = ASSET_UNSTATED,
                             .face_target = ASSET_UNSTATED,
                             .outline_target = ASSET_UNSTATED}};
}

static tb_status load_model(job *work, asset *self) {
    TB_TRY(model_choice_read(work, self->path, &self->hints.choice, false, &self->model,
                             &self->selection));
    self->kind = ASSET_MODEL;
    const tb_scene *scene = &self->model.scene;
    for (uint32_t i = 0; !self->tagged && i < scene->mesh_count; i++) {
        self->tagged = tb_outline_find(&scene->meshes[i], &self->outline);
    }
    self->has_outline = self->tagged;
    return TB_OK;
}

static tb_status read_convention(asset *self, tb_log *log) {
    const tb_image *image = &self->image;
    switch (self->kind) {
    case ASSET_FACE:
        return tb_face_tag_read(&image->tag, &self->face, log);
    case ASSET_RAMP:
        tb_ramp_shape_of(image, &self->ramp);
        return TB_OK;
    case ASSET_LUT:
        return tb_lut_axes_read(image, TB_LUT_SKIN, &self->lut, log);
    case ASSET_LIGHTMAP:
        return tb_lightmap_layout_read(image, &self->lightmap, log);
    case ASSET_OUTLINE_MAP:
        self->has_outline = tb_outline_from_tag(&image->tag, TB_STORE_TEXTURE, &self->outline);
        return TB_OK;
    default:
        return TB_OK;
    }
}

tb_status asset_load(job *work, asset *self) {
    if (tb_is_model_path(self->path)) {
        return load_model(work, self);
    }
    TB_TRY(job_read_image(work, self->path, &self->image, &work->log));
    char word[TB_TAG_SIZE];
    self->tagged = tb_tag_get(&self->image.tag, "kind", word);
    int kind =
        self->hints.as == ASSET_UNSTATED ? tb_find_name(asset_kind_name, word) : self->hints.as;
    self->kind = kind < 0 || kind == ASSET_MODEL ? ASSET_OTHER : (asset_kind)kind;
    return tb_blame(&work->log, read_convention(self, &work->log), self->path);
}

void asset_unload(asset *self) {
    tb_image_free(&self->image);
    tb_model_free(&self->model);
    self->model = (tb_model){0};
    self->selection = (tb_selection){0};
}

void asset_free(asset *self) {
    asset_unload(self);
    tb_findings_free(&self->findings);
}
