/* Times the outline baker and its steps on a model that is already in memory. */
#include "formats/model_file.h"
#include "mesh/weld.h"
#include "outline/outline.h"
#include "stopwatch.h"

typedef struct subject {
    tb_model model;
    tb_selection selection;
} subject;

static tb_status weld(void *context, tb_log *log) {
    const tb_mesh *mesh = ((subject *)context)->model.scene.meshes;
    tb_arena arena = {0};
    tb_welding welding;
    tb_status status =
        tb_weld(mesh->positions, mesh->vertex_count, TB_WELD_SHARE, &arena, &welding, log);
    tb_arena_free(&arena);
    return status;
}

static tb_status tangents(void *context, tb_log *log) {
    const tb_scene *scene = &((subject *)context)->model.scene;
    tb_arena arena = {0};
    tb_frames frames;
    tb_status status = tb_mesh_frames(scene, scene->meshes, true, &arena, &frames, log);
    tb_arena_free(&arena);
    return status;
}

static tb_status bake(void *context, tb_log *log) {
    const subject *given = context;
    tb_outline_options options = tb_outline_defaults();
    tb_arena arena = {0};
    tb_outline_result result;
    tb_status status =
        tb_outline_bake(&given->model.scene, &given->selection, &options, &arena, &result, log);
    tb_arena_free(&arena);
    return status;
}

int main(int count, char **words) {
    subject given = {0};
    tb_model *model = &given.model;
    bool read =
        count == 2 && tb_model_read(words[1], NULL, model, NULL) == TB_OK &&
        tb_scene_select(&model->scene, NULL, 0, &model->arena, &given.selection, NULL) == TB_OK;
    if (read) {
        time_call("tb_weld", weld, &given);
        time_call("tb_mesh_frames", tangents, &given);
        time_call("tb_outline_bake", bake, &given);
    }
    tb_model_free(model);
    return read ? EXIT_SUCCESS : EXIT_FAILURE;
}
