/* What the models in a folder use each image for, which is better evidence of its kind than its
 * looks or its name. */
#include "base/parallel.h"
#include "jobs/character.h"
#include "jobs/check/inspection.h"

typedef struct survey {
    job *work;
    const asset *assets;
    json_t **uses; /* for each asset that is a model: from an image's resolved path to its kind */
} survey;

static bool is_in_folder(const asset *item, bool model) {
    return item->hints.in_folder && tb_is_model_path(item->path) == model;
}

/* An image with several uses keeps the first, so one that any material shows is a base map. */
static tb_status list_uses(job *work, const character *subject, json_t *uses) {
    const tb_scene *scene = &subject->model.scene;
    for (tb_use use = TB_USE_BASE; use < TB_USE_COUNT; use++) {
        for (uint32_t material = 0; material < scene->material_count; material++) {
            int picture = subject->bindings[material].maps[use].picture;
            if (picture < 0 || !scene->pictures[picture].path) {
                continue;
            }
            const char *path = tb_path_resolve(&work->arena, scene->pictures[picture].path);
            bool kept = path && (json_object_get(uses, path) ||
                                 json_object_set_new_nocheck(uses, path,
                                                             json_integer(tb_use_kind(use))) == 0);
            TB_TRY(kept ? TB_OK : tb_out_of_memory(&work->log));
        }
    }
    return TB_OK;
}

/* A model that cannot be read is told of when it is examined. */
static tb_status survey_model(void *context, tb_range range, tb_log *log) {
    const survey *self = context;
    const asset *item = &self->assets[range.first];
    if (!is_in_folder(item, true)) {
        return TB_OK;
    }
    job own;
    job_start(&own, NULL, self->work->folder);
    own.observer = self->work->observer;
    self->uses[range.first] = json_object();
    character subject;
    tb_status status = character_load(&own, item->path, NULL, NULL, CHARACTER_LINKS, &subject);
    status = status == TB_OK ? list_uses(&own, &subject, self->uses[range.first]) : status;
    character_free(&subject);
    job_free(&own);
    return tb_forgive(status, log);
}

static tb_status hand_out(job *work, const json_t *uses, inspection *self) {
    for (asset *item = self->assets; item < self->assets + self->count; item++) {
        if (is_in_folder(item, false)) {
            const char *path = tb_path_resolve(&work->arena, item->path);
            TB_TRY(path ? TB_OK : tb_out_of_memory(&work->log));
            item->hints.used_as = (tb_texture_kind)json_integer_value(json_object_get(uses, path));
        }
    }
    return TB_OK;
}

tb_status inspection_learn_uses(job *work, inspection *self) {
    bool any_image = false;
    for (size_t i = 0; i < self->count; i++) {
        any_image = any_image || is_in_folder(&self->assets[i], false);
    }
    if (!any_image) {
        return TB_OK;
    }
    survey models = {work, self->assets, TB_NEW(&work->arena, json_t *, self->count)};
    if (!models.uses) {
        return tb_out_of_memory(&work->log);
    }
    tb_status status =
        tb_parallel_tasks((uint32_t)self->count, 1, survey_model, &models, &work->log);
    json_t *all = json_object();
    for (size_t i = 0; i < self->count; i++) {
        json_object_update_missing(all, models.uses[i]);
        json_decref(models.uses[i]);
    }
    status = status == TB_OK ? hand_out(work, all, self) : status;
    json_decref(all);
    return status;
}
