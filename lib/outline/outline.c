#include "outline/outline.h"

#include "base/parallel.h"
#include "mesh/selected_vertices.h"
#include "mesh/surface.h"
#include "mesh/weld.h"
#include "outline/directions.h"
#include "outline/mesh_bake.h"
#include "outline/toon_normals.h"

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
                                .file = {.slots = (1U << TB_SLOT_COUNT) - 1, .uv_width = 2}};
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

enum { FRAME_STEP, DIRECTION_STEP, STEP_COUNT };

typedef struct first_steps {
    tb_mesh_bake *bake;
    const tb_mesh *original;
    tb_arena *for_directions;
    tb_arena *for_frames;
} first_steps;

static tb_status take_first_steps(void *context, tb_range steps, tb_log *log) {
    const first_steps *self = context;
    tb_mesh_bake *bake = self->bake;
    for (uint32_t step = steps.first; step < steps.end; step++) {
        if (step == FRAME_STEP) {
            TB_TRY(tb_choose_frames(bake, self->for_frames, log));
        } else if (!bake->directions.values) {
            TB_TRY(tb_smooth_mesh(self->original, bake->options, self->for_directions,
                                  &bake->directions, &bake->counts.two_sided, log));
        }
    }
    return TB_OK;
}

/* A shader reads the bake on all of a material, so the vertices that are not selected are given
 * their own normals: their line stays as it was. */
static tb_status spare_other_vertices(tb_mesh_bake *bake, tb_arena *arena, tb_log *log) {
    const tb_mesh *mesh = &bake->mesh;
    tb_attribute normals = {0};
    TB_TRY(tb_mesh_shading_normals(mesh, arena, &normals, log));
    tb_vec4 *values = TB_NEW_UNSET(arena, tb_vec4, mesh->corner_count);
    if (!values) {
        return tb_out_of_memory(log);
    }
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
        memcpy(&values[corner], tb_attribute_at(&bake->directions, corner), sizeof *values);
        tb_vec3 normal = tb_normalize(tb_attribute_vec3(&normals, corner));
        if (!bake->vertices[mesh->corner_vertices[corner]] && tb_dot(normal, normal) > 0) {
            values[corner] = (tb_vec4){normal.x, normal.y, normal.z, 1};
        }
    }
    bake->directions = (tb_attribute){(float *)values, mesh->corner_count, 4};
    return TB_OK;
}

static tb_status bake_in(tb_mesh_bake *bake, tb_arena *scratch, tb_arena *arena, tb_log *log) {
    const tb_mesh original = bake->mesh;
    /* An edit may borrow the directions' indices, unless it has the frames'. */
    bool borrows = bake->encoding.space == TB_OBJECT_SPACE;
    first_steps steps = {bake, &original, borrows ? arena : scratch, arena};
    /* About half of each first step is serial, so on a large mesh they run side by side. */
    uint32_t steps_per_thread = original.corner_count < TB_ITEMS_PER_RANGE ? STEP_COUNT : 1;
    TB_TRY(tb_parallel_tasks(STEP_COUNT, steps_per_thread, take_first_steps, &steps, log));
    if (bake->encoding.store == TB_STORE_NORMAL) {
        TB_TRY(tb_keep_toon_normals(&original, &bake->directions, scratch, log));
    }
    if (bake->vertices && !bake->options->file.per_vertex) {
        TB_TRY(spare_other_vertices(bake, scratch, log));
    }
    TB_TRY(tb_encode_directions(bake, arena, log));
    if (bake->encoding.store == TB_STORE_TEXTURE) {
        return TB_OK;
    }
    TB_TRY(tb_edit_directions(bake, &original, arena, log));
    return bake->width_runs ? tb_edit_width(bake, arena, log) : TB_OK;
}

static tb_status bake_mesh(tb_mesh_bake *bake, tb_arena *arena, tb_log *log) {
    tb_arena scratch = {0};
    tb_status status = bake->runs ? bake_in(bake, &scratch, arena, log) : TB_OK;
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
        corners += bakes[i].runs ? bakes[i].mesh.corner_count : 0;
    }
    uint32_t meshes_per_range = corners < TB_ITEMS_PER_RANGE ? count : 1;
    return tb_parallel_with_progress(count, meshes_per_range, bake_range,
                                     &(mesh_list){bakes, arena}, log);
}

/* Decides which of the selected runs get directions, and which a width. */
static tb_status choose_runs(tb_mesh_bake *bake, const bool *selected, tb_arena *arena,
                             tb_log *log) {
    const tb_outline_options *options = bake->options;
    const tb_mesh *mesh = &bake->mesh;
    bool *runs = TB_NEW(arena, bool, mesh->run_count);
    bool *width_runs = TB_NEW(arena, bool, mesh->run_count);
    if (!runs || !width_runs) {
        return tb_out_of_memory(log);
    }
    bool may_tint =
        bake->scene->vrm && bake->encoding.store == TB_STORE_COLOR && !options->recolors_vrm;
    bool may_fade = options->file.gltf && tb_outline_writes_width(options) && !options->fades_gltf;
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        const tb_mesh_run *run = &mesh->runs[i];
        /* What an earlier bake has coloured is kept up to date. */
        bool tints = may_tint && (bake->needs[i] & TB_SHOWS_COLORS) &&
                     !tb_channels_cover(mesh, TB_COLOR, TB_OUTLINE_BAKE, run);
        bool fades = may_fade && (bake->needs[i] & TB_SHOWS_ALPHA) &&
                     !tb_channels_cover(mesh, TB_COLOR, TB_WIDTH_BAKE, run);
        runs[i] = selected[i] && !tints;
        width_runs[i] = runs[i] && !fades;
        bake->counts.uncolored += selected[i] && tints;
        bake->counts.unfaded += runs[i] && fades;
        bake->counts.corners += runs[i] ? tb_run_end(mesh, run) - tb_run_start(mesh, run) : 0;
    }
    bake->runs = memchr(runs, true, mesh->run_count) ? runs : NULL;
    bake->width_runs = memchr(width_runs, true, mesh->run_count) ? width_runs : NULL;
    bake->counts.meshes = bake->runs != NULL;
    return TB_OK;
}

static tb_status plan_bakes(const tb_scene *scene, const tb_selection *selection,
                            const tb_outline_options *options, tb_arena *arena, tb_mesh_bake *bakes,
                            tb_outline_counts *counts, tb_log *log) {
    tb_attribute *directions = TB_NEW(arena, tb_attribute, scene->mesh_count);
    uint8_t **needs = tb_material_needs(scene, arena);
    if (!directions || !needs) {
        return tb_out_of_memory(log);
    }
    if (options->across_meshes) {
        TB_TRY(tb_smooth_across(scene, options, arena, directions, &counts->two_sided, log));
    }
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        const tb_mesh *mesh = &scene->meshes[i];
        if (mesh->face_count > 0 && mesh->run_count == 0) {
            return tb_fail(log, TB_BAD_USAGE, "mesh %u has faces but no run that covers them", i);
        }
        if (options->across_meshes && !directions[i].values && selection->runs[i]) {
            tb_warn(log,
                    "mesh '%s' is hidden or shown in several places, so it is welded on its own",
                    mesh->name);
        }
        bakes[i] = (tb_mesh_bake){scene,
                                  options,
                                  *mesh,
                                  options->encoding,
                                  needs[i],
                                  .number = i,
                                  .directions = directions[i]};
        if (mesh->face_count > 0 && selection->runs[i]) {
            TB_TRY(choose_runs(&bakes[i], selection->runs[i], arena, log));
            TB_TRY(tb_selected_vertices(scene, selection, i, arena, &bakes[i].vertices, log));
        }
    }
    return TB_OK;
}

static void add_counts(const tb_mesh_bake *bake, tb_outline_counts *sum) {
    sum->meshes += bake->counts.meshes;
    sum->corners += bake->counts.corners;
    sum->two_sided += bake->counts.two_sided;
    sum->fallbacks += bake->frames.fallbacks;
    sum->redone += bake->counts.redone;
    sum->imported += bake->encoding.imported;
    sum->foreign_tangents += bake->counts.foreign_tangents;
    sum->uncolored += bake->counts.uncolored;
    sum->unfaded += bake->counts.unfaded;
}

static tb_status collect(const tb_scene *scene, const tb_mesh_bake *bakes, tb_arena *arena,
                         tb_outline_result *result, tb_log *log) {
    tb_buffer edits = {0};
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        add_counts(&bakes[i], &result->counts);
        for (int slot = 0; slot < TB_SLOT_COUNT; slot++) {
            tb_edit edit = bakes[i].edits[slot];
            edit.mesh = i;
            if (edit.attribute.values && tb_edit_changes(&scene->meshes[i], &edit)) {
                tb_buffer_append(&edits, &edit, sizeof edit);
            }
        }
    }
    result->edit_count = edits.size / sizeof(tb_edit);
    result->edits = edits.data ? tb_arena_adopt(arena, edits.data) : NULL;
    return edits.failed || (edits.data && !result->edits) ? tb_out_of_memory(log) : TB_OK;
}

static tb_status check_width_map(const tb_scene *scene, const tb_selection *selection,
                                 const tb_outline_options *options, tb_log *log) {
    for (uint32_t i = 0; options->width_map && i < scene->mesh_count; i++) {
        const tb_mesh *mesh = &scene->meshes[i];
        if (selection->runs[i] && mesh->face_count > 0 && !mesh->attributes[TB_UV0].values) {
            return tb_fail(
                log, TB_BAD_INPUT,
                "mesh '%s' has no UVs for the width map to lie on; unwrap it, or leave it "
                "out with `part`",
                mesh->name);
        }
    }
    return TB_OK;
}

tb_status tb_outline_bake(const tb_scene *scene, const tb_selection *selection,
                          const tb_outline_options *options, tb_arena *arena,
                          tb_outline_result *result, tb_log *log) {
    *result = (tb_outline_result){0};
    TB_TRY(tb_outline_check_options(options, log));
    TB_TRY(check_width_map(scene, selection, options, log));
    if (scene->vrm && options->encoding.store == TB_STORE_TANGENT) {
        return tb_fail(log, TB_BAD_INPUT,
                       "UniVRM drops a VRM's tangents, so no shader would get the bake; use "
                       "`target` mtoon or `target` univrm, or bake an FBX of the model");
    }
    tb_mesh_bake *bakes = TB_NEW(arena, tb_mesh_bake, scene->mesh_count);
    TB_TRY(bakes ? plan_bakes(scene, selection, options, arena, bakes, &result->counts, log)
                 : tb_out_of_memory(log));
    TB_TRY(bake_meshes(bakes, scene->mesh_count, arena, log));
    TB_TRY(collect(scene, bakes, arena, result, log));
    if (result->counts.meshes == 0 && result->counts.uncolored > 0) {
        return tb_fail(log, TB_BAD_INPUT,
                       "no chosen material is MToon, so VRM viewers would show the directions as "
                       "colours; use `target` univrm to colour it for a Unity shader, `target` "
                       "mtoon to smooth its normals, or `store` auto for a UV set");
    }
    return options->encoding.store == TB_STORE_TEXTURE
               ? tb_draw_outline(scene, selection, options, bakes, &result->texture, log)
               : TB_OK;
}
