#include "outline/outline.h"

#include "base/parallel.h"
#include "mesh/weld.h"
#include "outline/directions.h"
#include "outline/mesh_bake.h"

#include <string.h>

const char *tb_outline_weight_name(int weight) {
    static const char *const names[] = {"angle", "area", "even"};
    return (size_t)weight < TB_COUNT(names) ? names[weight] : NULL;
}

tb_outline_options tb_outline_defaults(void) {
    return (tb_outline_options){.encoding = tb_outline_target_at(0)->encoding,
                                .weld_share = TB_WELD_SHARE,
                                .width = -1,
                                .texture_size = 2048,
                                .uv_width = 2};
}

tb_status tb_outline_check_options(const tb_outline_options *options, tb_log *log) {
    const tb_outline_encoding *encoding = &options->encoding;
    TB_TRY(tb_outline_check_encoding(encoding, log));
    if (!tb_outline_weight_name((int)options->weight)) {
        return tb_fail(log, TB_BAD_USAGE, "there is no such `weight`");
    }
    if (!(options->weld_share >= 0 && options->weld_share <= TB_WIDEST_WELD)) {
        return tb_fail(log, TB_BAD_USAGE, "`weld-radius` must be from 0 to %g", TB_WIDEST_WELD);
    }
    if (options->width_channel < 0 || options->width_channel > 3) {
        return tb_fail(log, TB_BAD_USAGE, "the width map's channel must be from 0 to 3");
    }
    if (options->new_tangents &&
        (encoding->space != TB_TANGENT_SPACE || encoding->store == TB_STORE_TEXTURE)) {
        return tb_fail(log, TB_BAD_USAGE,
                       "`new-tangents` needs a bake in tangent space into the model; leave it out");
    }
    if (tb_outline_writes_width(options) && encoding->store == TB_STORE_TEXTURE) {
        return tb_fail(log, TB_BAD_USAGE,
                       "the width goes into vertex colours, which `store` texture does not write; "
                       "leave it out");
    }
    if (tb_outline_writes_width(options) && encoding->store == TB_STORE_COLOR &&
        strchr(encoding->channels, 'a')) {
        return tb_fail(log, TB_BAD_USAGE,
                       "the width goes into alpha, which `channels` %s takes; choose others",
                       encoding->channels);
    }
    return TB_OK;
}

static tb_status find_directions(tb_mesh_bake *bake, tb_arena *arena, tb_log *log) {
    return bake->directions.values
               ? TB_OK
               : tb_smooth_mesh(bake->mesh, bake->options, arena, &bake->directions,
                                &bake->counts.two_sided, log);
}

enum { FRAME_STEP, DIRECTION_STEP, STEP_COUNT };

typedef struct first_steps {
    tb_mesh_bake *bake;
    tb_arena *for_directions;
    tb_arena *for_frames;
} first_steps;

static tb_status take_first_steps(void *context, tb_range steps, tb_log *log) {
    const first_steps *self = context;
    for (uint32_t step = steps.first; step < steps.end; step++) {
        TB_TRY(step == FRAME_STEP ? tb_find_frames(self->bake, self->for_frames, log)
                                  : find_directions(self->bake, self->for_directions, log));
    }
    return TB_OK;
}

static tb_status bake_in(tb_mesh_bake *bake, tb_arena *scratch, tb_arena *arena, tb_log *log) {
    const tb_outline_encoding *encoding = &bake->options->encoding;
    /* About half of each first step is serial, so on a large mesh they run side by side. */
    first_steps steps = {bake, encoding->space == TB_TANGENT_SPACE ? scratch : arena, arena};
    uint32_t steps_per_thread = bake->mesh->corner_count < TB_ITEMS_PER_RANGE ? STEP_COUNT : 1;
    TB_TRY(tb_parallel_tasks(STEP_COUNT, steps_per_thread, take_first_steps, &steps, log));
    TB_TRY(tb_encode_directions(bake, arena, log));
    return encoding->store == TB_STORE_TEXTURE ? TB_OK : tb_make_edits(bake, arena, log);
}

static tb_status bake_mesh(tb_mesh_bake *bake, tb_arena *arena, tb_log *log) {
    const tb_mesh *mesh = bake->mesh;
    if (!bake->runs) {
        return TB_OK;
    }
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        const tb_mesh_run *run = &mesh->runs[i];
        uint32_t end = tb_run_end(mesh, run);
        bake->counts.corners += bake->runs[i] ? end - tb_run_start(mesh, run) : 0;
    }
    bake->counts.meshes = 1;
    tb_arena scratch = {0};
    tb_status status = bake_in(bake, &scratch, arena, log);
    tb_arena_free(&scratch);
    return status;
}

typedef struct mesh_list {
    tb_mesh_bake *bakes;
    tb_arena *arena;
} mesh_list;

static tb_status bake_range(void *context, tb_range meshes, tb_log *log) {
    const mesh_list *self = context;
    for (uint32_t i = meshes.first; i < meshes.end; i++) {
        TB_TRY(bake_mesh(&self->bakes[i], self->arena, log));
    }
    return TB_OK;
}

static tb_status bake_meshes(tb_mesh_bake *bakes, uint32_t count, tb_arena *arena, tb_log *log) {
    size_t corners = 0;
    for (uint32_t i = 0; i < count; i++) {
        corners += bakes[i].runs ? bakes[i].mesh->corner_count : 0;
    }
    uint32_t meshes_per_range = corners < TB_ITEMS_PER_RANGE ? count : 1;
    return tb_parallel_with_progress(count, meshes_per_range, bake_range,
                                     &(mesh_list){bakes, arena}, log);
}

static void collect(const tb_mesh_bake *bake, uint32_t mesh, tb_outline_result *result) {
    result->counts.meshes += bake->counts.meshes;
    result->counts.corners += bake->counts.corners;
    result->counts.two_sided += bake->counts.two_sided;
    result->counts.fallbacks += bake->counts.fallbacks;
    for (int i = 0; i < bake->edit_count; i++) {
        if (tb_edit_changes(bake->mesh, &bake->edits[i])) {
            result->edits[result->edit_count] = bake->edits[i];
            result->edits[result->edit_count++].mesh = mesh;
        }
    }
}

tb_status tb_outline_bake(const tb_scene *scene, const tb_selection *selection,
                          const tb_outline_options *options, tb_arena *arena,
                          tb_outline_result *result, tb_log *log) {
    uint32_t count = scene->mesh_count;
    *result = (tb_outline_result){.edits = TB_NEW(arena, tb_edit, (size_t)TB_MOST_EDITS * count)};
    TB_TRY(tb_outline_check_options(options, log));
    tb_mesh_bake *bakes = TB_NEW(arena, tb_mesh_bake, count);
    tb_attribute *directions = TB_NEW(arena, tb_attribute, count);
    if (!result->edits || !bakes || !directions) {
        return tb_out_of_memory(log);
    }
    if (options->across_meshes) {
        TB_TRY(tb_smooth_across(scene, options, arena, directions, &result->counts.two_sided, log));
    }
    for (uint32_t i = 0; i < count; i++) {
        const tb_mesh *mesh = &scene->meshes[i];
        if (mesh->face_count > 0 && mesh->run_count == 0) {
            return tb_fail(log, TB_BAD_USAGE, "mesh %u has faces but no run that covers them", i);
        }
        bakes[i] = (tb_mesh_bake){scene, options, mesh,
                                  mesh->face_count > 0 ? selection->runs[i] : NULL, directions[i]};
    }
    TB_TRY(bake_meshes(bakes, count, arena, log));
    for (uint32_t i = 0; i < count; i++) {
        collect(&bakes[i], i, result);
    }
    return options->encoding.store == TB_STORE_TEXTURE
               ? tb_draw_outline(scene, selection, options, bakes, &result->texture, log)
               : TB_OK;
}
