#include "outline/outline.h"

#include "base/kernel.h"
#include "mesh/weld.h"
#include "outline/directions.h"
#include "outline/mesh_bake.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#define MESHES_AT_ONCE 64 /* each has a log of its own, so that messages keep their order */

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

/* About half of each step is serial, so they run side by side. Threads that have neither, or have
 * finished theirs, help with the other halves. */
static tb_status find_both(tb_mesh_bake *bake, tb_arena *for_directions, tb_arena *arena,
                           tb_log *log) {
    if (omp_in_parallel() || for_directions == arena ||
        bake->mesh->corner_count < TB_PARALLEL_WORK / 4) {
        TB_TRY(find_directions(bake, for_directions, log));
        return tb_find_frames(bake, arena, log);
    }
    tb_status smoothed = TB_OK;
    tb_status framed = TB_OK;
#pragma omp parallel sections
    {
#pragma omp section
        framed = tb_find_frames(bake, arena, log);
#pragma omp section
        smoothed = find_directions(bake, for_directions, log);
    }
    return smoothed != TB_OK ? smoothed : framed;
}

static tb_status bake_in(tb_mesh_bake *bake, tb_arena *scratch, tb_arena *arena, tb_log *log) {
    const tb_outline_encoding *encoding = &bake->options->encoding;
    TB_TRY(find_both(bake, encoding->space == TB_TANGENT_SPACE ? scratch : arena, arena, log));
    TB_TRY(tb_encode_directions(bake, arena, log));
    return encoding->store == TB_STORE_TEXTURE ? TB_OK : tb_make_edits(bake, arena, log);
}

static tb_status bake_mesh(tb_mesh_bake *bake, tb_arena *arena, tb_log *log) {
    const tb_mesh *mesh = bake->mesh;
    if (!bake->runs) {
        return TB_OK;
    }
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        const tb_run *run = &mesh->runs[i];
        uint32_t end = tb_run_end(mesh, run);
        bake->counts.corners += bake->runs[i] ? end - tb_run_start(mesh, run) : 0;
    }
    bake->counts.meshes = 1;
    tb_arena scratch = {0};
    tb_status status = bake_in(bake, &scratch, arena, log);
    tb_arena_free(&scratch);
    return status;
}

/* Side by side, unless one mesh is most of the work and had better have the threads to itself. */
static bool side_by_side(const tb_mesh_bake *bakes, uint32_t count) {
    size_t total = 0;
    size_t largest = 0;
    for (uint32_t i = 0; i < count; i++) {
        size_t corners = bakes[i].runs ? bakes[i].mesh->corner_count : 0;
        total += corners;
        largest = corners > largest ? corners : largest;
    }
    return total > TB_PARALLEL_WORK / 4 && 4 * largest < 3 * total;
}

static tb_status bake_meshes(tb_mesh_bake *bakes, uint32_t count, tb_arena *arena, tb_log *log) {
    tb_log *logs = tb_alloc_zeroed(MESHES_AT_ONCE, sizeof *logs);
    tb_status status = logs ? TB_OK : tb_out_of_memory(log);
    for (uint32_t first = 0; status == TB_OK && first < count; first += MESHES_AT_ONCE) {
        uint32_t batch = count - first < MESHES_AT_ONCE ? count - first : MESHES_AT_ONCE;
        tb_status statuses[MESHES_AT_ONCE];
        /* An `if` clause would make the regions inside nested ones, which start new threads. */
        if (side_by_side(bakes + first, batch)) {
#pragma omp parallel for schedule(dynamic)
            for (uint32_t i = 0; i < batch; i++) {
                statuses[i] = bake_mesh(&bakes[first + i], arena, &logs[i]);
            }
        } else {
            for (uint32_t i = 0; i < batch; i++) {
                statuses[i] = bake_mesh(&bakes[first + i], arena, &logs[i]);
                tb_progress(log, (first + i + 1.0) / count);
            }
        }
        for (uint32_t i = 0; status == TB_OK && i < batch; i++) {
            status = statuses[i];
            tb_log_merge(log, &logs[i]);
            logs[i].warning_count = 0;
        }
    }
    free(logs);
    return status;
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
