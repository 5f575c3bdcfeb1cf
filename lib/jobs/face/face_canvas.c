#include "jobs/face/face_canvas.h"

#include "jobs/cache.h"

#include <string.h>

#define BYTES_PER_TEXEL 13 /* its place, the island and the neck */

static tb_status find_cached(job *work, const cache_kind *kind, const face_canvas_request *request,
                             const void **value) {
    tb_buffer key = {0};
    model_choice_print_key(request->choice, &key);
    const char *source = request->source ? request->source : "";
    tb_buffer_print(&key, ";%zu:%s", strlen(source), source);
    tb_buffer_print(&key, ";%d %.9g %d %s", request->size, (double)request->neck, request->textured,
                    request->path);
    tb_status status =
        key.failed ? tb_out_of_memory(&work->log)
                   : job_cached(work, kind, tb_buffer_text(&key), request, value, &work->log);
    tb_buffer_free(&key);
    return status;
}

tb_status face_head_of(job *work, const character *loaded, face_head *head) {
    head->landmarks = loaded->anatomy->landmarks;
    tb_status status = tb_rig_frame_create(&loaded->model.scene, loaded->anatomy, &work->arena,
                                           &head->frame, &work->log);
    return tb_blame(&work->log, status, loaded->model.path);
}

static tb_status make_head(job *maker, const void *recipe, void *value, size_t *bytes) {
    const face_canvas_request *request = recipe;
    character loaded = {0};
    tb_status status = face_character_load(maker, request->path, request->source, request->choice,
                                           CHARACTER_FACE, &loaded);
    if (status == TB_OK) {
        status = face_head_of(maker, &loaded, value);
        *bytes += loaded.model.bytes.size;
    }
    character_free(&loaded);
    return status;
}

tb_status face_head_read(job *work, const face_canvas_request *request, const face_head **head) {
    static const cache_kind kind = {sizeof(face_head), make_head};
    const void *value = NULL;
    TB_TRY(find_cached(work, &kind, request, &value));
    *head = value;
    return TB_OK;
}

static tb_status make_canvas(job *maker, const void *recipe, void *value, size_t *bytes) {
    const face_canvas_request *request = recipe;
    face_canvas *self = value;
    self->face.source = request->source;
    character_needs needs = request->neck > 0 ? CHARACTER_ANATOMY : CHARACTER_FACE;
    TB_TRY(face_character_read(maker, request->path, request->choice,
                               request->textured ? CHARACTER_TEXTURES : needs, &self->face));
    TB_TRY(face_head_of(maker, &self->face.loaded, &self->head));
    self->face.source = NULL; /* a cached value must not point into its recipe */
    *bytes += (size_t)request->size * (size_t)request->size * BYTES_PER_TEXEL;
    return tb_face_canvas_create(&self->face.mesh, &self->head.frame, request->size, request->neck,
                                 &self->canvas, &maker->log);
}

static void release_canvas(void *value) {
    face_canvas *self = value;
    tb_face_canvas_free(&self->canvas);
    character_free(&self->face.loaded);
}

tb_status face_canvas_read(job *work, const face_canvas_request *request,
                           const face_canvas **canvas) {
    static const cache_kind kind = {sizeof(face_canvas), make_canvas, release_canvas};
    const void *value = NULL;
    TB_TRY(find_cached(work, &kind, request, &value));
    *canvas = value;
    return TB_OK;
}
