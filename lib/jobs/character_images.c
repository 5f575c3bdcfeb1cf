#include "jobs/character_images.h"

#include "base/parallel.h"
#include "jobs/cache.h"
#include "jobs/character.h"
#include "recognise/binding.h"

#include <libdeflate.h>
#include <pthread.h>
#include <stdlib.h>

typedef struct image_recipe {
    const char *model_path;
    const tb_picture *picture;
} image_recipe;

static tb_status make_image(job *maker, const void *given, void *value, size_t *bytes) {
    const image_recipe *recipe = given;
    const tb_picture *picture = recipe->picture;
    tb_image *image = value;
    tb_log *log = &maker->log;
    if (picture->bytes.size > 0) {
        job_stat(maker, recipe->model_path);
        tb_status status =
            tb_blame(log, tb_image_decode(picture->bytes, image, log), picture->name);
        TB_TRY(tb_blame(log, status, recipe->model_path));
    } else {
        TB_TRY(job_read_image(maker, picture->path, image, log));
    }
    *bytes += tb_image_row_size(image) * (size_t)image->height;
    return TB_OK;
}

static void release_image(void *value) {
    tb_image_free(value);
}

tb_status character_image(job *work, const tb_model *model, int picture, const tb_image **image,
                          tb_log *log) {
    static const cache_kind kind = {sizeof(tb_image), make_image, release_image};
    image_recipe recipe = {model->path, &model->scene.pictures[picture]};
    tb_span bytes = recipe.picture->bytes;
    *image = NULL;
    if (bytes.size == 0 && !recipe.picture->path) {
        return TB_OK;
    }
    /* Embedded bytes may come from a buffer beside the model, so they are part of the key. */
    tb_arena arena = {0};
    const char *key =
        bytes.size == 0 ? recipe.picture->path
                        : tb_arena_format(&arena, "%s\n%d %zu %x", model->path, picture, bytes.size,
                                          (unsigned)libdeflate_crc32(0, bytes.data, bytes.size));
    const void *value = NULL;
    tb_status status =
        key ? job_cached(work, &kind, key, &recipe, &value, log) : tb_out_of_memory(log);
    tb_arena_free(&arena);
    *image = status == TB_OK ? value : NULL;
    return status;
}

/* A picture that cannot be decoded gives NULL. */
static tb_status decode_if_sound(const character_images *self, int picture, const tb_image **image,
                                 tb_log *log) {
    tb_status status = character_image(self->work, self->model, picture, image, log);
    if (tb_ends_the_run(status)) {
        return status;
    }
    log->error[0] = 0;
    return TB_OK;
}

/* The first thread to ask decodes it, and any other waits for that one. */
typedef struct picture_ahead {
    pthread_mutex_t lock;
    bool is_base_map;
    bool tried;
    const tb_image *image;
} picture_ahead;

/* Unlocks the picture. */
static tb_status decode_locked(const character_images *self, int picture, tb_log *log) {
    picture_ahead *own = &self->ahead[picture];
    tb_status status = own->tried ? TB_OK : decode_if_sound(self, picture, &own->image, log);
    if (!own->tried) {
        own->tried = status == TB_OK;
    }
    pthread_mutex_unlock(&own->lock);
    return status;
}

typedef struct side_by_side {
    character_images *images;
    tb_status (*study)(void *context);
    void *context;
    tb_status studied;
} side_by_side;

/* The first task is the study, and each other is a picture. */
static tb_status study_or_decode(void *context, tb_range range, tb_log *log) {
    side_by_side *self = context;
    if (range.first == 0) {
        return self->studied = self->study(self->context);
    }
    int picture = (int)range.first - 1;
    picture_ahead *own = &self->images->ahead[picture];
    bool is_free = own->is_base_map && pthread_mutex_trylock(&own->lock) == 0;
    return is_free ? decode_locked(self->images, picture, log) : TB_OK;
}

tb_status character_decode_beside(character_images *self, tb_status (*study)(void *context),
                                  void *context) {
    const tb_scene *scene = &self->model->scene;
    const bool *used = tb_materials_in_use(scene, &self->work->arena);
    picture_ahead *ahead = TB_NEW(&self->work->arena, picture_ahead, scene->picture_count);
    if (!used || !ahead) {
        return tb_out_of_memory(&self->work->log);
    }
    for (uint32_t i = 0; i < scene->material_count; i++) {
        int picture = scene->materials[i].textures[TB_BASE_MAP].picture;
        if (used[i] && picture >= 0) {
            ahead[picture].is_base_map = true;
        }
    }
    for (uint32_t i = 0; i < scene->picture_count; i++) {
        pthread_mutex_init(&ahead[i].lock, NULL);
    }
    self->ahead = ahead;
    side_by_side work = {self, study, context, TB_OK};
    tb_log told = {0};
    tb_status status =
        tb_parallel_tasks(1 + scene->picture_count, 1, study_or_decode, &work, &told);
    self->ahead = NULL;
    for (uint32_t i = 0; i < scene->picture_count; i++) {
        pthread_mutex_destroy(&ahead[i].lock);
    }
    TB_TRY(work.studied);
    tb_log_merge(&self->work->log, &told);
    return status;
}

typedef struct decoding {
    const character_images *from;
    const int *pictures;
    const tb_image **images;
} decoding;

/* The first place in the list that asks for the same picture. */
static size_t first_asking(const int *pictures, size_t index) {
    size_t first = 0;
    while (pictures[first] != pictures[index]) {
        first++;
    }
    return first;
}

static tb_status decode_one(void *context, tb_range range, tb_log *log) {
    const decoding *self = context;
    int picture = self->pictures[range.first];
    if (picture < 0 || first_asking(self->pictures, range.first) != range.first) {
        return TB_OK;
    }
    picture_ahead *ahead = self->from->ahead;
    if (!ahead) {
        return decode_if_sound(self->from, picture, &self->images[range.first], log);
    }
    pthread_mutex_lock(&ahead[picture].lock);
    TB_TRY(decode_locked(self->from, picture, log));
    self->images[range.first] = ahead[picture].image;
    return TB_OK;
}

tb_status character_read_pictures(void *context, const int *pictures, size_t count,
                                  const tb_image **images, tb_log *log) {
    decoding work = {context, pictures, images};
    TB_TRY(tb_parallel_tasks((uint32_t)count, 1, decode_one, &work, log));
    for (size_t i = 0; i < count; i++) {
        images[i] = pictures[i] < 0 ? images[i] : images[first_asking(pictures, i)];
    }
    return TB_OK;
}

tb_status character_read_base_maps(void *context, const bool *wanted, const tb_image **images,
                                   tb_log *log) {
    const tb_scene *scene = &((const character_images *)context)->model->scene;
    int *pictures = tb_alloc(scene->material_count, sizeof *pictures);
    if (!pictures) {
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < scene->material_count; i++) {
        pictures[i] = wanted[i] ? scene->materials[i].textures[TB_BASE_MAP].picture : -1;
    }
    tb_status status =
        character_read_pictures(context, pictures, scene->material_count, images, log);
    free(pictures);
    return status;
}
