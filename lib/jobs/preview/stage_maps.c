#include "jobs/preview/stage_maps.h"

#include "jobs/cache.h"

static tb_status load_picture(void *context, int picture, int map, tb_image *image,
                              const char **name, tb_log *log) {
    return preview_load_picture(context, picture, map, image, name, log);
}

/* The character's own pictures live as long as the job that makes the map, and so as long as the
 * map. One that cannot be read is not lent, and loading it then says why. */
static void lend_picture(void *context, int picture, int map, const tb_image **image) {
    const preview *self = context;
    bool damaged = self->mistakes != 0 && map >= TB_TEXTURE_ROLE_COUNT;
    if ((uint32_t)picture < self->subject.model.scene.picture_count && !damaged) {
        tb_log unheard = {0};
        tb_status status =
            character_image(self->work, &self->subject.model, picture, image, &unheard);
        *image = status == TB_OK ? *image : NULL;
    }
}

static tb_stage_options options_for(preview *self) {
    return (tb_stage_options){self->pose,
                              load_picture,
                              self,
                              .shapes_only = !tb_pass_is_light(self->settings.render.pass),
                              .name = self->settings.input,
                              .lend = lend_picture};
}

typedef struct map_recipe {
    const preview *shown;
    const stage_map *wanted;
    bool of_model; /* it is known by its number among the model's pictures */
} map_recipe;

static tb_status make_map(job *maker, const void *given, void *value, size_t *bytes) {
    const map_recipe *recipe = given;
    preview shown = *recipe->shown;
    shown.work = maker;
    if (recipe->of_model) {
        job_stat(maker, shown.subject.model.path);
    }
    stage_map *map = value;
    *map = *recipe->wanted;
    tb_stage_options options = options_for(&shown);
    TB_TRY(tb_stage_map_load(map, &options, &maker->log));
    *bytes += tb_stage_map_size(map);
    return TB_OK;
}

static void release_map(void *value) {
    tb_texture_free(&((stage_map *)value)->sampled);
}

static tb_status share_map(void *context, stage_map *map, tb_log *log) {
    static const cache_kind kind = {sizeof(stage_map), make_map, release_map};
    const preview *self = context;
    /* How a face map is read depends on the styles too. */
    if (self->stands_in || self->mistakes != 0 || map->role == TB_FACE_MAP) {
        return TB_OK;
    }
    const tb_scene *scene = &self->subject.model.scene;
    uint32_t picture = (uint32_t)map->picture;
    bool own = picture < scene->picture_count;
    const char *file =
        own ? scene->pictures[picture].path : self->files.items[picture - scene->picture_count];
    map_recipe recipe = {self, map, own};
    tb_buffer key = {0};
    tb_buffer_print(&key, "%d %d %s\n%s", map->role, own ? map->picture : -1,
                    own ? self->subject.model.path : "", file ? file : "");
    const void *found = NULL;
    tb_status status = job_cached(self->work, &kind, key.failed ? NULL : tb_buffer_text(&key),
                                  &recipe, &found, log);
    tb_buffer_free(&key);
    if (status == TB_OK) {
        *map = *(const stage_map *)found;
        map->picture = (int)picture; /* a file's number is this preview's own */
        map->shared = true;
    }
    return status;
}

tb_status preview_depend_on_map(preview *self, const stage_map *map) {
    return share_map(self, &(stage_map){.picture = map->picture, .role = map->role},
                     &self->work->log);
}

tb_status preview_create_stage(preview *self, const tb_parts *parts, tb_stage **stage) {
    tb_stage_options options = options_for(self);
    return tb_stage_create_sharing(&self->subject.model.scene, parts, &options, share_map, stage,
                                   &self->work->log);
}
