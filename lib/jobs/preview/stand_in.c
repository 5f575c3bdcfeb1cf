/* An image as the input: what it is, and what to show it on. */
#include "jobs/preview/styles.h"

#include "jobs/picture_kinds.h"
#include "recognise/texture.h"
#include "render/stand_in.h"

#define SIDE_LIGHT 90 /* degrees: a sphere lit so shows every N.L */

static preview_asset asset_of(const tb_texture_guess *guess) {
    switch (guess->kind) {
    case TB_TEXTURE_FACE:
        return PREVIEW_AS_FACE;
    case TB_TEXTURE_RAMP:
        return PREVIEW_AS_RAMP;
    case TB_TEXTURE_LIGHTMAP:
        return PREVIEW_AS_LIGHTMAP;
    case TB_TEXTURE_LINES:
        return PREVIEW_AS_LINES;
    case TB_TEXTURE_LUT:
        if (guess->lut == TB_LUT_SKIN || guess->lut == TB_LUT_PAINT) {
            return guess->lut == TB_LUT_PAINT ? PREVIEW_AS_PAINT : PREVIEW_AS_LUT;
        }
        return PREVIEW_AS_TEXTURE;
    default:
        return PREVIEW_AS_TEXTURE;
    }
}

/* A file that is neither kind may well have been meant as a model. */
static tb_status read_input(job *work, const char *path, tb_image *image) {
    tb_log attempt = {0};
    tb_status status = job_read_image(work, path, image, &attempt);
    if (status == TB_BAD_INPUT && !picture_is_writable(path)) {
        return tb_fail(&work->log, status,
                       "%s; or for a model, export GLB, glTF, VRM, FBX, PMX or OBJ", attempt.error);
    }
    tb_log_merge(&work->log, &attempt);
    return status;
}

static tb_status find_asset(preview *self) {
    preview_settings *settings = &self->settings;
    tb_log *log = &self->work->log;
    tb_image image = {0};
    TB_TRY(read_input(self->work, settings->input, &image));
    tb_texture_guess guess = tb_recognise_texture(&image, settings->input, TB_TEXTURE_UNKNOWN);
    tb_image_free(&image);
    preview_asset asset = asset_of(&guess);
    if (settings->as != PREVIEW_UNSET) {
        bool tagged_paint = guess.tagged && asset == PREVIEW_AS_PAINT;
        settings->as =
            settings->as == PREVIEW_AS_LUT && tagged_paint ? PREVIEW_AS_PAINT : settings->as;
        return TB_OK;
    }
    if (asset != PREVIEW_AS_TEXTURE) {
        TB_TRY(tb_blame(log, tb_texture_require_sure(&guess, "say which with `as`", log),
                        settings->input));
    }
    if (!guess.tagged) {
        job_say(self->work, "%s has no tag, so it is shown as `as` %s: %s.", settings->input,
                preview_asset_name((int)asset), guess.evidence);
    }
    settings->as = (int)asset;
    return TB_OK;
}

static tb_status make_stand_in(preview *self, bool face) {
    tb_model *model = &self->subject.model;
    tb_log *log = &self->work->log;
    tb_anatomy *anatomy = TB_NEW(&model->arena, tb_anatomy, 1);
    self->subject.anatomy = anatomy;
    return anatomy ? tb_stand_in_scene(face ? TB_STAND_IN_HEAD : TB_STAND_IN_SPHERE, &model->arena,
                                       &model->scene, anatomy, log)
                   : tb_out_of_memory(log);
}

tb_status preview_open_stand_in(preview *self) {
    preview_settings *settings = &self->settings;
    TB_TRY(find_asset(self));
    preview_look *look = &settings->look;
    const char **places[] = {
        [PREVIEW_AS_FACE] = &look->face_map,     [PREVIEW_AS_RAMP] = &look->ramp,
        [PREVIEW_AS_LUT] = &look->skin_lut,      [PREVIEW_AS_PAINT] = &look->paint_lut,
        [PREVIEW_AS_LIGHTMAP] = &look->lightmap, [PREVIEW_AS_LINES] = &look->lines_map};
    if (settings->as != PREVIEW_AS_TEXTURE) {
        *places[settings->as] = settings->input;
    }
    if (settings->as == PREVIEW_AS_LIGHTMAP && look->model == PREVIEW_UNSET) {
        look->model = TB_DIFFUSE_RAMP;
    }
    if (settings->as != PREVIEW_AS_FACE && isnan(settings->light.x) && settings->sweep == 0) {
        self->render.key.direction = (tb_vec2){settings->framing.yaw + SIDE_LIGHT, 0};
    }
    return make_stand_in(self, look->face_map != NULL);
}

tb_status preview_dress_stand_in(preview *self) {
    const tb_vec4 skin = {0.96F, 0.77F, 0.66F, 1};
    const preview_settings *settings = &self->settings;
    tb_style *style = &self->parts.items->style;
    style->face.sphere = 0;
    if (settings->as == PREVIEW_AS_RAMP && !settings->look.lightmap && !settings->look.night) {
        style->ramp.band = TB_STACKED_BANDS;
    }
    if (settings->as == PREVIEW_AS_FACE || settings->as == PREVIEW_AS_LUT) {
        style->base_color = skin;
    }
    const char *texture = settings->as == PREVIEW_AS_TEXTURE ? settings->input : NULL;
    return preview_set_map(self, style, TB_BASE_MAP, texture) ? TB_OK
                                                              : tb_out_of_memory(&self->work->log);
}
