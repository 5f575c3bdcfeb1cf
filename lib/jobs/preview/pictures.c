/* Decodes the textures of a preview: the character's own, and the files that its settings name. */
#include "jobs/preview/styles.h"

#include "base/session.h"
#include "face/face.h"
#include "jobs/preview/channel_file.h"
#include "render/careless.h"

#include <string.h>

/* A model's own texture that cannot be had is no reason to show nothing. One that is missing was
 * warned of when the character was loaded. */
static tb_status load_own_picture(const preview *self, int picture, tb_image *image, tb_log *log) {
    const tb_image *shared = NULL;
    tb_log failure = {0};
    tb_status status =
        character_image(self->work, &self->subject.model, picture, &shared, &failure);
    TB_TRY(tb_forgive(status, log));
    if (status != TB_OK) {
        tb_warn(log, "%s: a texture is drawn as a flat colour: %s", self->settings.input,
                failure.error);
        return TB_OK;
    }
    if (!shared) {
        return TB_OK;
    }
    TB_TRY(tb_image_create(image, shared->width, shared->height, shared->channels, shared->depth,
                           log));
    memcpy(image->pixels, shared->pixels, tb_image_row_size(shared) * (size_t)shared->height);
    image->tag = shared->tag;
    /* Model formats say that a colour texture is sRGB, whatever its own file says. */
    image->transfer = TB_UNTAGGED;
    return TB_OK;
}

/* Tags a face map with the channels and the target that it is to be read by. */
static tb_status settle_face_map(const preview *self, int picture, tb_image *map, tb_log *log) {
    int stated = -1;
    for (size_t i = 0; stated < 0 && i < self->parts.count; i++) {
        const tb_style *style = &self->parts.items[i].style;
        stated = style->maps[TB_FACE_MAP].picture == picture ? style->face.target : -1;
        const tb_binding *binding = preview_binding(self, i);
        if (stated < 0 && binding && binding->maps[TB_USE_FACE_MAP].picture == picture &&
            !map->tag.text[0]) {
            stated = binding->face_target;
        }
    }
    tb_face_target_id target = (tb_face_target_id)stated;
    tb_face_convention convention;
    TB_TRY(tb_face_unpack(map, log));
    TB_TRY(tb_face_convention_of(map, stated >= 0 ? &target : NULL, &convention, log));
    tb_face_tag_write(convention, &map->tag);
    return TB_OK;
}

tb_status preview_load_picture(const preview *self, int picture, int map, tb_image *image,
                               const char **name, tb_log *log) {
    const tb_scene *scene = &self->subject.model.scene;
    if ((uint32_t)picture < scene->picture_count) {
        *name = scene->pictures[picture].name;
        TB_TRY(load_own_picture(self, picture, image, log));
    } else {
        *name = self->files.items[(uint32_t)picture - scene->picture_count];
        TB_TRY(preview_read_map(self->work, *name, image, log));
    }
    if (map == TB_FACE_MAP && image->pixels) {
        TB_TRY(tb_blame(log, settle_face_map(self, picture, image, log), *name));
    }
    bool damaged = self->mistakes != 0 && map >= TB_TEXTURE_ROLE_COUNT && image->pixels;
    return damaged ? tb_blame(log, tb_import_carelessly(image, map, self->mistakes, log), *name)
                   : TB_OK;
}
