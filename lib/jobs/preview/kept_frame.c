#include "jobs/preview/kept_frame.h"

#include "base/session.h"
#include "jobs/cache.h"
#include "jobs/preview/depth_maps.h"
#include "jobs/preview/stage_maps.h"
#include "render/paint.h"

typedef struct kept_frame {
    tb_image picture;
    bool *face_tiles;
} kept_frame;

typedef struct frame_recipe {
    const preview *shown;
    const tb_render_options *options;
    bool *is_new; /* set if the frame is painted now, and so with the present face maps */
} frame_recipe;

static tb_status render(const frame_recipe *recipe, face_tiles faces, tb_image *frame,
                        tb_log *log) {
    depth_lender depths = preview_depth_lender(recipe->shown);
    return tb_render_borrowing(recipe->shown->stage, recipe->options, (render_loan){&depths, faces},
                               &recipe->options->key.direction, 1, frame, log);
}

static tb_status make_frame(job *maker, const void *given, void *value, size_t *bytes) {
    const frame_recipe *recipe = given;
    preview shown = *recipe->shown;
    shown.work = maker;
    TB_TRY(preview_depend_on_character(&shown));
    for (size_t i = 0; i < shown.stage->map_count; i++) {
        const stage_map *map = &shown.stage->maps[i];
        TB_TRY(map->role == TB_FACE_MAP ? TB_OK : preview_depend_on_map(&shown, map));
    }
    const tb_log *outer = &recipe->shown->work->log;
    maker->notes.size = 0; /* the stage has said all this */
    maker->log = (tb_log){.progress = outer->progress, .progress_context = outer->progress_context};
    size_t columns = (size_t)recipe->options->width / TILE + 1;
    kept_frame *made = value;
    made->face_tiles = TB_NEW(&maker->arena, bool, columns *(recipe->options->height / TILE + 1));
    if (!made->face_tiles) {
        return tb_out_of_memory(&maker->log);
    }
    TB_TRY(render(recipe, (face_tiles){made->face_tiles}, &made->picture, &maker->log));
    *bytes += tb_image_row_size(&made->picture) * (size_t)made->picture.height;
    *recipe->is_new = true;
    return TB_OK;
}

static void release_frame(void *value) {
    tb_image_free(&((kept_frame *)value)->picture);
}

/* Padding that differs can only make a frame be painted afresh. */
static void print_bytes(tb_buffer *key, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        tb_buffer_print(key, "%02x", ((const uint8_t *)bytes)[i]);
    }
}

static bool has_face_map(const tb_stage *stage) {
    for (size_t i = 0; i < stage->map_count; i++) {
        if (stage->maps[i].role == TB_FACE_MAP) {
            return true;
        }
    }
    return false;
}

bool preview_may_keep(const preview *self) {
    const tb_session *session = tb_session_current();
    return session && session->cache && !self->stands_in && self->mistakes == 0 &&
           preview_frame_count(&self->settings) == 1;
}

tb_status preview_render_keeping(const preview *self, const tb_render_options *options,
                                 tb_image *frame) {
    static const cache_kind kind = {sizeof(kept_frame), make_frame, release_frame, 1};
    tb_log *log = &self->work->log;
    bool is_new = false;
    frame_recipe recipe = {self, options, &is_new};
    if (!has_face_map(self->stage)) {
        return render(&recipe, (face_tiles){0}, frame, log);
    }
    tb_render_options plain = *options;
    plain.lights = NULL;
    tb_buffer key = {0};
    print_bytes(&key, &plain, sizeof plain);
    print_bytes(&key, options->lights, options->light_count * sizeof *options->lights);
    tb_buffer_print(&key, " %s", self->stage_key);
    const void *found = NULL;
    tb_status status = job_cached(self->work, &kind, key.failed ? NULL : tb_buffer_text(&key),
                                  &recipe, &found, log);
    tb_buffer_free(&key);
    TB_TRY(status);
    const kept_frame *kept = found;
    return is_new ? tb_image_convert(&kept->picture, 4, options->depth, frame, log)
                  : render(&recipe, (face_tiles){kept->face_tiles, &kept->picture}, frame, log);
}
