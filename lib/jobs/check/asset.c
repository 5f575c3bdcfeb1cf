#include "jobs/check/asset.h"

#include "check/check_assets.h"
#include "conventions/tag.h"
#include "jobs/check/looks.h"

#define AT(field) offsetof(asset_hints, field)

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

const option asset_hint_options[] = {
    {"as", OPTION_CHOICE, AT(as), "KIND", "What the files are", "by tag, name and looks",
     .choices = asset_choice_name},
    {"bands", OPTION_INT, AT(bands), "N", "How many bands the shader takes a ramp to have",
     "as tagged or measured", .low = 1, .high = TB_MAX_BANDS},
    {"ramp", OPTION_INPUT, AT(ramp), "ATLAS", "The ramp that a lightmap's ids select from"},
    {"lut", OPTION_CHOICE, AT(lut_kind), "KIND", "What an untagged LUT holds",
     "by its name, or skin", .choices = tb_lut_kind_name},
    {"outline-target", OPTION_CHOICE, AT(outline_target), "NAME",
     "The shader that reads a model's outline", "by its tag or its values",
     .choices = tb_outline_target_name},
    {"face-target", OPTION_CHOICE, AT(face_target), "NAME", "The shader that reads a face map",
     "by its tag or its channels", .choices = tb_face_target_name},
    {"masks", OPTION_INPUTS, AT(masks), "MASKS",
     "What a face map was baked from, to compare it with"},
    {"masks-mean", OPTION_INCLUDE, AT(masks_mean), .members = mask_options},
    {"mesh", OPTION_INPUT, AT(mesh), "MESH", "The model that a face map is for, to judge its UVs"},
    {"model", OPTION_INCLUDE, AT(choice), .members = model_choice_options},
    {0},
};

asset asset_of(const char *path) {
    return (asset){.path = path,
                   .kind = ASSET_OTHER,
                   .hints = {.as = ASSET_UNSTATED,
                             .face_target = ASSET_UNSTATED,
                             .outline_target = ASSET_UNSTATED,
                             .lut_kind = ASSET_UNSTATED,
                             .masks_mean.light_side = TB_SIDE_UNSTATED}};
}

static tb_status load_model(job *work, asset *self) {
    int as = self->hints.as;
    if (as != ASSET_UNSTATED && as != ASSET_MODEL && as != ASSET_FACE) {
        return tb_fail(&work->log, TB_BAD_INPUT, "%s: this is a model, and no %s; leave out `as`",
                       self->path, asset_kind_name(as));
    }
    TB_TRY(model_choice_read(work, self->path, &self->hints.choice, false, &self->model,
                             &self->selection));
    self->kind = ASSET_MODEL;
    const tb_scene *scene = &self->model.scene;
    for (uint32_t i = 0; !self->tagged && i < scene->mesh_count; i++) {
        self->tagged = tb_outline_find(&scene->meshes[i], &self->outline);
    }
    self->has_outline = self->tagged;
    if (self->hints.outline_target != ASSET_UNSTATED) {
        self->has_outline = true;
        self->outline = tb_outline_target_at(self->hints.outline_target)->encoding;
    }
    for (uint32_t i = 0; !self->has_outline && i < scene->mesh_count; i++) {
        self->has_outline = tb_outline_guess(&scene->meshes[i], &self->outline);
    }
    return TB_OK;
}

static tb_status read_convention(asset *self, tb_log *log) {
    const tb_image *image = &self->image;
    const asset_hints *hints = &self->hints;
    switch (self->kind) {
    case ASSET_FACE:
        TB_TRY(tb_face_tag_read(&image->tag, &self->face, log));
        if (hints->face_target != ASSET_UNSTATED) {
            self->face.target = (tb_face_target_id)hints->face_target;
        } else if (!self->tagged) {
            self->face.target = looks_face_target(image);
        }
        return TB_OK;
    case ASSET_RAMP:
        tb_ramp_shape_of(image, &self->ramp);
        return TB_OK;
    case ASSET_LUT:
        return tb_lut_axes_read(image,
                                hints->lut_kind == ASSET_UNSTATED ? looks_lut_kind(self->path)
                                                                  : (tb_lut_kind)hints->lut_kind,
                                &self->lut, log);
    case ASSET_LIGHTMAP:
        self->lightmap = looks_lightmap_layout(self->path);
        return tb_lightmap_layout_read(image, &self->lightmap, log);
    case ASSET_OUTLINE_MAP:
        self->has_outline = true;
        self->outline = (tb_outline_encoding){TB_STORE_TEXTURE, TB_TANGENT_SPACE, "rgb"};
        tb_outline_from_tag(&image->tag, TB_STORE_TEXTURE, &self->outline);
        return TB_OK;
    default:
        return TB_OK;
    }
}

static tb_status recognise(asset *self, tb_log *log) {
    const asset_hints *hints = &self->hints;
    char word[TB_TAG_SIZE];
    self->tagged = tb_tag_get(&self->image.tag, "kind", word);
    int kind = hints->as == ASSET_MODEL ? ASSET_OUTLINE_MAP : hints->as;
    if (self->tagged) {
        int tagged = tb_find_name(asset_kind_name, word);
        if (kind != ASSET_UNSTATED && kind != tagged) {
            return tb_fail(log, TB_BAD_INPUT,
                           "it was baked as '%s', so it cannot be checked as '%s'", word,
                           asset_kind_name(kind));
        }
        kind = tagged < 0 || tagged == ASSET_MODEL ? ASSET_OTHER : tagged;
    } else if (kind == ASSET_UNSTATED && !hints->by_tag) {
        kind = (int)looks_like(self->path, &self->image);
    }
    /* Flags that only one kind has tell what an image is, where nothing else does. */
    bool unknown = kind == ASSET_OTHER && !self->tagged;
    if (unknown &&
        (hints->masks.count > 0 || hints->mesh || hints->face_target != ASSET_UNSTATED)) {
        kind = ASSET_FACE;
    } else if (unknown && hints->ramp) {
        kind = ASSET_LIGHTMAP;
    } else if (unknown && hints->bands) {
        kind = ASSET_RAMP;
    } else if (unknown && hints->lut_kind != ASSET_UNSTATED) {
        kind = ASSET_LUT;
    }
    self->kind = kind == ASSET_UNSTATED ? ASSET_OTHER : (asset_kind)kind;
    return read_convention(self, log);
}

tb_status asset_load(job *work, asset *self) {
    if (tb_is_model_path(self->path)) {
        return load_model(work, self);
    }
    TB_TRY(job_read_image(work, self->path, &self->image, &work->log));
    return tb_blame(&work->log, recognise(self, &work->log), self->path);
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
