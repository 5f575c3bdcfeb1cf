#include "jobs/character_images.h"

#include "base/parallel.h"
#include "jobs/cache.h"
#include "jobs/character.h"

#include <libdeflate.h>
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
    tb_status status = character_image(self->from->work, self->from->model, picture,
                                       &self->images[range.first], log);
    if (status == TB_CANCELLED || status == TB_OUT_OF_MEMORY) {
        return status;
    }
    log->error[0] = 0;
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
