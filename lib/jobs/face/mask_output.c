#include "jobs/face/mask_output.h"

#include "formats/psd/psd_write.h"
#include "formats/seal.h"
#include "image/rearrange.h"
#include "image/resample.h"
#include "jobs/face/mask_origin.h"
#include "jobs/job_output.h"
#include "jobs/job_replace.h"

#define TEXTURE_OPACITY 110 /* of 255: enough to find the eyes, and to see the mask below */
#define LINES_OPACITY 90

static int digits_for(int count) {
    return count < 100 ? 2 : 3;
}

static const char *mask_path(job *work, const char *folder, int digits, int number) {
    return tb_path_join(&work->arena, folder,
                        tb_arena_format(&work->arena, "%0*d.png", digits, number));
}

/* The masks of an older set that this one does not replace. They would be baked with it. */
static tb_status find_leftovers(job *work, const char *folder, int count, tb_strings *paths) {
    for (int digits = digits_for(2); digits <= digits_for(TB_MAX_KEYS); digits++) {
        int first = digits == digits_for(count) ? count + 1 : 1;
        for (int number = first; number <= TB_MAX_KEYS && digits_for(number) <= digits; number++) {
            const char *path = mask_path(work, folder, digits, number);
            if (!path || (tb_file_stat(path).kind == TB_REGULAR &&
                          !tb_strings_add(paths, &work->arena, path))) {
                return tb_out_of_memory(&work->log);
            }
        }
    }
    return TB_OK;
}

tb_status mask_output_folder(job *work, const char *folder, const new_masks *masks) {
    int count = masks->count;
    tb_strings leftovers = {0};
    TB_TRY(find_leftovers(work, folder, count, &leftovers));
    for (size_t i = 0; i < leftovers.count; i++) {
        bool own = false;
        TB_TRY(job_is_own_output(work, leftovers.items[i], work->kind, &own));
        if (!own) {
            return tb_fail(&work->log, TB_BAD_INPUT,
                           "%s was painted on or comes from elsewhere, and would be baked with the "
                           "%d new masks; move it away, or choose another folder",
                           leftovers.items[i], count);
        }
    }
    const char *paths[TB_MAX_KEYS + 1];
    for (int i = 0; i < count; i++) {
        paths[i] = mask_path(work, folder, digits_for(count), i + 1);
    }
    paths[count] = tb_path_join(&work->arena, folder, MASK_ORIGIN_FILE);
    TB_TRY(paths[count] ? TB_OK : tb_out_of_memory(&work->log));
    bool has_origin = masks->images[count].pixels != NULL;
    TB_TRY(job_write_images(work, paths, masks->images, (size_t)count + has_origin));
    TB_TRY(has_origin ? TB_OK : job_remove_output(work, paths[count], MASK_ORIGIN_KIND, NULL));
    for (size_t i = 0; i < leftovers.count; i++) {
        TB_TRY(job_remove_output(work, leftovers.items[i], work->kind, NULL));
    }
    if (leftovers.count > 0) {
        job_say(work, "Removed %zu unpainted masks of an older set.", leftovers.count);
    }
    return TB_OK;
}

typedef struct document {
    tb_psd_new_layer layers[TB_MAX_KEYS + 4]; /* with their group, origin and two guides */
    int count;
    tb_image texture;
    tb_image lines;
    tb_buffer bytes;
} document;

/* The first mask is on top, and only the middle one shows. Their names hold their angles. */
static tb_status add_masks(job *work, const tb_image *masks, int count, document *self) {
    for (int i = count - 1; i >= 0; i--) {
        const char *name = tb_arena_format(&work->arena, "%0*d (%.6g°)", digits_for(count), i + 1,
                                           (double)TB_FACE_BACK * i / (count - 1));
        if (!name) {
            return tb_out_of_memory(&work->log);
        }
        self->layers[self->count++] =
            (tb_psd_new_layer){name, &masks[i], .opacity = UINT8_MAX, .hidden = i != count / 2};
    }
    self->layers[self->count++] = (tb_psd_new_layer){"Masks", NULL, count, UINT8_MAX};
    return TB_OK;
}

static tb_status add_origin(job *work, const tb_image *origin, document *self) {
    const char *name = tb_arena_format(&work->arena, MASK_ORIGIN_LAYER "%s", origin->tag.text);
    if (!name) {
        return tb_out_of_memory(&work->log);
    }
    self->layers[self->count++] =
        (tb_psd_new_layer){name, origin, .opacity = UINT8_MAX, .hidden = true, .locked = true};
    return TB_OK;
}

static tb_status fit_texture(const tb_image *texture, const tb_image *mask, tb_image *fitted,
                             tb_log *log) {
    tb_rearrangement opaque = {.channels = "rgb", .depth = TB_U8};
    opaque.curve = texture->transfer == TB_LINEAR ? TB_SRGB : TB_UNTAGGED;
    tb_image colours = {0};
    TB_TRY(tb_image_rearrange(texture, &opaque, &colours, log));
    tb_resampler how = tb_resample_defaults();
    tb_status status = tb_image_resize(&colours, mask->width, mask->height, &how, fitted, log);
    tb_image_free(&colours);
    return status;
}

static tb_status add_guides(job *work, const face_character *face, const tb_image *mask,
                            document *self) {
    const tb_image *texture = NULL;
    TB_TRY(face_character_texture(work, face, &texture));
    if (texture) {
        TB_TRY(fit_texture(texture, mask, &self->texture, &work->log));
        self->layers[self->count++] = (tb_psd_new_layer){
            MASK_GUIDE "texture", &self->texture, .opacity = TEXTURE_OPACITY, .locked = true};
    } else {
        job_say(work, "No texture was found for the face, so the guide has only its UV lines.");
    }
    TB_TRY(tb_face_mesh_uv_lines(&face->mesh, mask->width, mask->height, &self->lines, &work->log));
    self->layers[self->count++] = (tb_psd_new_layer){MASK_GUIDE "UV lines", &self->lines,
                                                     .opacity = LINES_OPACITY, .locked = true};
    return TB_OK;
}

static tb_status write_document(job *work, const char *path, document *self) {
    const char *seal = tb_arena_format(&work->arena, TB_SEAL_MARK "%s" TB_SEAL_BLANK, work->kind);
    if (!seal) {
        return tb_out_of_memory(&work->log);
    }
    tb_status status = tb_psd_encode(self->layers, self->count, seal, &self->bytes, &work->log);
    TB_TRY(tb_blame(&work->log, status, path));
    return job_write(work, path, tb_buffer_span(&self->bytes));
}

tb_status mask_output_document(job *work, const char *path, const new_masks *masks,
                               const face_character *face) {
    document self = {0};
    tb_status status = add_masks(work, masks->images, masks->count, &self);
    const tb_image *origin = &masks->images[masks->count];
    if (status == TB_OK && origin->pixels) {
        status = add_origin(work, origin, &self);
    }
    if (status == TB_OK && face) {
        status = add_guides(work, face, masks->images, &self);
    }
    if (status == TB_OK) {
        status = write_document(work, path, &self);
    }
    tb_image_free(&self.texture);
    tb_image_free(&self.lines);
    tb_buffer_free(&self.bytes);
    return status;
}
