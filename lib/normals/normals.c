#include "normals/normals.h"

#include "base/parallel.h"
#include "normals/mesh_edits.h"
#include "normals/stamp.h"

#define CLOTH_RADII_PER_HEIGHT 40

tb_normals_options tb_normals_defaults(void) {
    return (tb_normals_options){.face = 1, .hair = 1, .neck = 0.3F, .hair_radius = 0.6F};
}

static bool is_share(float value) {
    return value >= 0 && value <= 1;
}

static tb_status check_options(const tb_normals_options *options, tb_log *log) {
    if (!is_share(options->face) || !is_share(options->hair) || !is_share(options->cloth)) {
        return tb_fail(log, TB_BAD_USAGE, "`face`, `hair` and `cloth` must be from 0 to 1");
    }
    if (!(options->neck >= 0 && options->hair_radius > 0 && options->cloth_radius >= 0)) {
        return tb_fail(log, TB_BAD_USAGE,
                       "`hair-radius` must be above 0, and `neck` and `cloth-radius` at least 0");
    }
    return TB_OK;
}

static tb_status shade(const tb_body *body, const tb_anatomy *anatomy,
                       const tb_normals_options *options, tb_arena *scratch, tb_log *log) {
    if (options->face > 0) {
        TB_TRY(tb_shade_face(body, anatomy, options, scratch, log));
    }
    if (options->hair > 0) {
        TB_TRY(tb_shade_hair(body, anatomy->doubt ? NULL : &anatomy->head, options, scratch, log));
    }
    if (options->cloth > 0) {
        float radius = options->cloth_radius > 0 ? options->cloth_radius
                                                 : anatomy->height / CLOTH_RADII_PER_HEIGHT;
        TB_TRY(tb_shade_cloth(body, radius, options->cloth, scratch, log));
    }
    return tb_settle_sides(body, scratch, log);
}

typedef struct mesh_list {
    const tb_body *body;
    tb_reshading *meshes;
} mesh_list;

static tb_status edit_range(void *context, tb_range meshes, tb_log *log) {
    const mesh_list *self = context;
    for (uint32_t i = meshes.first; i < meshes.end; i++) {
        tb_reshading *mesh = &self->meshes[i];
        tb_status status = tb_edit_normals(mesh, self->body, i, log);
        status = status == TB_OK ? tb_follow_normals(mesh, log) : status;
        tb_arena_free(&mesh->scratch);
        TB_TRY(status);
    }
    return TB_OK;
}

static void collect(const tb_reshading *mesh, uint32_t index, tb_normals_result *result) {
    tb_normals_counts *counts = &result->counts;
    counts->meshes += mesh->counts.meshes;
    counts->shapes += mesh->counts.shapes;
    counts->outlines += mesh->counts.outlines;
    counts->mapped += mesh->counts.mapped;
    counts->inked += mesh->counts.inked;
    for (int slot = 0; slot < TB_SLOT_COUNT; slot++) {
        if (mesh->edits[slot].attribute.values) {
            result->edits[result->edit_count] = mesh->edits[slot];
            result->edits[result->edit_count++].mesh = index;
        }
    }
}

static tb_status make_edits(const tb_scene *scene, const tb_body *body,
                            const tb_normals_options *options, tb_arena *scratch, tb_arena *arena,
                            tb_normals_result *result, tb_log *log) {
    mesh_list list = {body, TB_NEW(scratch, tb_reshading, scene->mesh_count)};
    if (!list.meshes) {
        return tb_out_of_memory(log);
    }
    uint64_t source = tb_stamp_source(scene, options);
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        list.meshes[i] = (tb_reshading){scene, &scene->meshes[i], scene->meshes[i], .arena = arena,
                                        .source = source};
    }
    TB_TRY(tb_parallel_with_progress(scene->mesh_count, 1, edit_range, &list, log));
    size_t baked = 0;
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        baked += list.meshes[i].counts.meshes;
    }
    result->edits = TB_NEW(arena, tb_edit, baked * TB_SLOT_COUNT);
    if (!result->edits) {
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        collect(&list.meshes[i], i, result);
    }
    for (uint32_t place = 0; place < body->whole.vertex_count; place++) {
        result->counts.positions[body->parts[place]] += tb_has_direction(body->normals[place]);
    }
    return TB_OK;
}

tb_status tb_normals_bake(const tb_scene *scene, const tb_anatomy *anatomy,
                          const tb_selection *within, const tb_normals_options *options,
                          tb_arena *arena, tb_normals_result *result, tb_log *log) {
    *result = (tb_normals_result){0};
    TB_TRY(check_options(options, log));
    TB_TRY(options->face > 0 ? tb_anatomy_need_face(anatomy, log) : TB_OK);
    const float strengths[TB_NORMALS_PART_COUNT] = {[TB_NORMALS_CLOTH] = options->cloth,
                                                    [TB_NORMALS_NECK] = options->face,
                                                    [TB_NORMALS_HAIR] = options->hair,
                                                    [TB_NORMALS_FACE] = options->face};
    tb_arena scratch = {0};
    tb_body body;
    tb_status status = tb_body_join(scene, anatomy, within, strengths, &scratch, &body, log);
    status = status == TB_OK ? shade(&body, anatomy, options, &scratch, log) : status;
    status =
        status == TB_OK ? make_edits(scene, &body, options, &scratch, arena, result, log) : status;
    tb_arena_free(&scratch);
    return status;
}
