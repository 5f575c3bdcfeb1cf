/* An image as the input: what it is, and what to show it on. */
#include "jobs/preview/styles.h"

#include "conventions/line_texture.h"
#include "conventions/lut_axes.h"
#include "conventions/tag.h"
#include "render/stand_in.h"

#define STRIP_ASPECT 2 /* an untagged image this wide for its height is a ramp */
#define SIDE_LIGHT 90  /* degrees: a sphere lit so shows every N.L */
#define PROBES 16      /* along each side, to tell grey from colour */

static bool looks_grey(const tb_image *image) {
    for (int i = 0; i < PROBES * PROBES; i++) {
        tb_vec4 texel = tb_image_texel(image, i % PROBES * image->width / PROBES,
                                       i / PROBES * image->height / PROBES);
        if (fabsf(texel.x - texel.y) + fabsf(texel.y - texel.z) > 0.02F) {
            return false;
        }
    }
    return true;
}

static preview_asset asset_of(const tb_image *image) {
    static const struct {
        const char *kind;
        preview_asset asset;
    } kinds[] = {{"face", PREVIEW_AS_FACE},
                 {"ramp", PREVIEW_AS_RAMP},
                 {"lightmap", PREVIEW_AS_LIGHTMAP},
                 {TB_LINES_KIND, PREVIEW_AS_LINES}};
    for (size_t i = 0; i < TB_COUNT(kinds); i++) {
        if (tb_tag_is(&image->tag, "kind", kinds[i].kind)) {
            return kinds[i].asset;
        }
    }
    if (!image->tag.text[0] && image->width >= STRIP_ASPECT * image->height) {
        return PREVIEW_AS_RAMP;
    }
    if (!image->tag.text[0] && looks_grey(image)) {
        return PREVIEW_AS_FACE;
    }
    tb_lut_axes axes;
    if (tb_lut_axes_read(image, TB_LUT_SKIN, &axes, NULL) != TB_OK || axes.kind > TB_LUT_PAINT) {
        return PREVIEW_AS_TEXTURE;
    }
    return axes.kind == TB_LUT_PAINT ? PREVIEW_AS_PAINT : PREVIEW_AS_LUT;
}

/* A file that is neither kind may well have been meant as a model. */
static tb_status read_input(job *work, const char *path, tb_image *image) {
    tb_log attempt = {0};
    tb_status status = job_read_image(work, path, image, &attempt);
    tb_image_format format = TB_PNG;
    if (status == TB_BAD_INPUT && tb_image_format_for(path, &format, NULL) != TB_OK) {
        return tb_fail(&work->log, status,
                       "%s; or for a model, export GLB, glTF, VRM, FBX, PMX or OBJ", attempt.error);
    }
    return status == TB_OK ? TB_OK : tb_fail(&work->log, status, "%s", attempt.error);
}

static tb_status find_asset(preview *self) {
    tb_image image = {0};
    TB_TRY(read_input(self->work, self->settings.input, &image));
    bool tagged_lut = self->settings.as == PREVIEW_AS_LUT && asset_of(&image) == PREVIEW_AS_PAINT;
    if (self->settings.as == PREVIEW_UNSET && !image.tag.text[0]) {
        job_say(self->work, "%s has no tag, so it is shown as `as` %s.", self->settings.input,
                preview_asset_name((int)asset_of(&image)));
    }
    if (self->settings.as == PREVIEW_UNSET || tagged_lut) {
        self->settings.as = (int)asset_of(&image);
    }
    tb_image_free(&image);
    return TB_OK;
}

tb_status preview_open_stand_in(preview *self) {
    const tb_vec4 skin = {0.96F, 0.77F, 0.66F, 1};
    tb_log *log = &self->work->log;
    preview_settings *settings = &self->settings;
    TB_TRY(find_asset(self));
    preview_look *look = &settings->look;
    const char *texture = NULL;
    const char **places[] = {&look->face_map, &look->ramp,      &look->skin_lut, &look->paint_lut,
                             &look->lightmap, &look->lines_map, &texture};
    *places[settings->as] = settings->input;
    if (settings->as == PREVIEW_AS_LIGHTMAP && look->model == PREVIEW_UNSET) {
        look->model = TB_DIFFUSE_RAMP;
    }
    bool face = settings->as == PREVIEW_AS_FACE;
    if (!face && isnan(settings->light.x) && settings->sweep == 0) {
        self->render.key.direction = (tb_vec2){settings->framing.yaw + SIDE_LIGHT, 0};
    }
    TB_TRY(tb_stand_in_scene(face ? TB_STAND_IN_HEAD : TB_STAND_IN_SPHERE, &self->model.arena,
                             &self->model.scene, log));
    TB_TRY(tb_scene_parts(&self->model.scene, &self->model.arena, &self->parts, log));
    tb_style *style = &self->parts.items->style;
    style->face.sphere = 0;
    if (settings->as == PREVIEW_AS_RAMP && !look->lightmap && !look->night) {
        style->ramp.band = TB_STACKED_BANDS;
    }
    style->base_color = face || settings->as == PREVIEW_AS_LUT ? skin : style->base_color;
    return preview_set_map(self, style, TB_BASE_MAP, texture) ? TB_OK : tb_out_of_memory(log);
}
