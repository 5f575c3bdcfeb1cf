#include "jobs/preview/depth_maps.h"

#include "jobs/cache.h"
#include "jobs/preview/stage_maps.h"

#define MAPS_KEPT 3 /* the light's, and the camera's of the solids and of the hair */

typedef struct depth_recipe {
    const preview *shown;
    const projection *lens;
    view_content content;
} depth_recipe;

/* Of all the textures, only the base map can change what is in front. It counts for an opaque part
 * too, which may be a cut-out whose map has no holes yet. */
static tb_status make_depths(job *maker, const void *given, void *value, size_t *bytes) {
    const depth_recipe *recipe = given;
    preview shown = *recipe->shown;
    shown.work = maker;
    TB_TRY(preview_depend_on_character(&shown));
    for (size_t i = 0; i < shown.stage->part_count; i++) {
        const stage_part *part = &shown.stage->parts[i];
        if (part->maps[TB_BASE_MAP]) {
            TB_TRY(preview_depend_on_map(&shown, part->maps[TB_BASE_MAP]));
        }
    }
    maker->notes.size = 0; /* the stage has said all this */
    maker->log = (tb_log){0};
    const viewport *port = &recipe->lens->port;
    *bytes += (size_t)port->width * (size_t)port->height * SAMPLES * sizeof(uint16_t);
    return tb_depth_map_create(shown.stage, recipe->lens, recipe->content, value, &maker->log);
}

static void release_depths(void *value) {
    tb_depth_map_free(value);
}

static void print_lens(tb_buffer *key, const projection *lens) {
    const viewport *port = &lens->port;
    const tb_vec3 numbers[] = {lens->eye,
                               lens->right,
                               lens->up,
                               lens->forward,
                               {lens->focal, lens->nearest, lens->farthest},
                               {port->near_depth, port->far_depth, 0}};
    tb_buffer_print(key, "%d %d %d %d", port->width, port->height, port->aliased, port->ortho);
    for (size_t i = 0; i < TB_COUNT(numbers); i++) {
        tb_buffer_print(key, " %.9g %.9g %.9g", numbers[i].x, numbers[i].y, numbers[i].z);
    }
}

static tb_status lend(const void *context, const projection *lens, view_content content,
                      depth_map *map, tb_log *log) {
    static const cache_kind kind = {sizeof(depth_map), make_depths, release_depths, MAPS_KEPT};
    const preview *self = context;
    tb_buffer key = {0};
    print_lens(&key, lens);
    tb_buffer_print(&key, " %d %s", content, self->stage_key);
    const void *found = NULL;
    tb_status status = job_cached(self->work, &kind, key.failed ? NULL : tb_buffer_text(&key),
                                  &(depth_recipe){self, lens, content}, &found, log);
    tb_buffer_free(&key);
    TB_TRY(status);
    *map = *(const depth_map *)found;
    map->lent = true;
    return TB_OK;
}

depth_lender preview_depth_lender(const preview *self) {
    return (depth_lender){lend, self};
}
