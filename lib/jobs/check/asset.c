#include "jobs/check/asset.h"

#include "check/check_assets.h"
#include "conventions/tag.h"
#include "jobs/picture_kinds.h"
#include "recognise/outline_guess.h"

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

bool asset_path_is_readable(const char *path) {
    return tb_is_model_path(path) || picture_kind_of(path) == FLAT_PICTURE;
}

asset asset_of(const char *path) {
    return (asset){.path = path,
                   .kind = ASSET_OTHER,
                   .scale = 1,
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
        self->has_outline = tb_recognise_outline(&scene->meshes[i], &self->outline);
    }
    return TB_OK;
}

static tb_status read_face_convention(asset *self, tb_log *log) {
    tb_face_target_id stated = (tb_face_target_id)self->hints.face_target;
    self->packed = tb_face_is_packed(&self->image.tag);
    TB_TRY(tb_face_unpack(&self->image, log));
    return tb_face_convention_of(
        &self->image, self->hints.face_target == ASSET_UNSTATED ? NULL : &stated, &self->face, log);
}

static tb_status read_convention(asset *self, tb_log *log) {
    const tb_image *image = &self->image;
    int lut_kind = self->hints.lut_kind;
    switch (self->kind) {
    case ASSET_FACE:
        return read_face_convention(self, log);
    case ASSET_RAMP: {
        tb_ramp_guess guess = tb_recognise_ramp(image, self->path);
        self->ramp = guess.shape;
        self->ramp_direction = guess.direction;
        return TB_OK;
    }
    case ASSET_LUT:
        return tb_lut_axes_read(image,
                                lut_kind == ASSET_UNSTATED ? tb_recognise_lut(image, self->path)
                                                           : (tb_lut_kind)lut_kind,
                                &self->lut, log);
    case ASSET_LIGHTMAP:
        self->lightmap = tb_recognise_lightmap(image, self->path).layout;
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

asset_kind asset_kind_of_texture(tb_texture_kind kind) {
    int found = tb_find_name(asset_kind_name, tb_texture_kind_name((int)kind));
    return found < 0 ? ASSET_OTHER : (asset_kind)found;
}

/* Options that only one kind has tell what an image is, where nothing else does. */
static asset_kind kind_by_options(const asset_hints *hints) {
    if (hints->masks.count > 0 || hints->mesh || hints->face_target != ASSET_UNSTATED) {
        return ASSET_FACE;
    }
    if (hints->ramp) {
        return ASSET_LIGHTMAP;
    }
    if (hints->bands) {
        return ASSET_RAMP;
    }
    return hints->lut_kind != ASSET_UNSTATED ? ASSET_LUT : ASSET_OTHER;
}

/* A wrong guess would bury the real findings, so a doubtful one holds only for a file that the user
 * has named, and who is then told of it. */
static asset_kind guess_kind(const asset *self) {
    const asset_hints *hints = &self->hints;
    asset_kind seen = hints->by_tag ? ASSET_OTHER : asset_kind_of_texture(self->looks.kind);
    if (hints->in_folder) {
        return self->looks.sure ? seen : ASSET_OTHER;
    }
    asset_kind implied = kind_by_options(hints);
    bool seen_wins = seen != ASSET_OTHER && (self->looks.sure || implied == ASSET_OTHER);
    return seen_wins ? seen : implied;
}

static tb_status recognise(asset *self, tb_log *log) {
    self->looks = tb_recognise_texture(&self->image, self->path, self->hints.used_as);
    self->tagged = self->looks.tagged;
    int stated = self->hints.as == ASSET_MODEL ? ASSET_OUTLINE_MAP : self->hints.as;
    if (self->tagged) {
        self->kind = asset_kind_of_texture(self->looks.kind);
    } else {
        self->kind = stated == ASSET_UNSTATED ? guess_kind(self) : (asset_kind)stated;
    }
    if (stated != ASSET_UNSTATED && stated != (int)self->kind) {
        char word[TB_TAG_SIZE];
        tb_tag_get(&self->image.tag, "kind", word);
        return tb_fail(log, TB_BAD_INPUT, "it was baked as '%s', so it cannot be checked as '%s'",
                       word, asset_kind_name(stated));
    }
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
    json_decref(self->rebake);
}
