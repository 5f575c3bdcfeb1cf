/* Stray ink: the hull showing inside the face, at the eyes, the nose and the mouth. */
#include "check/outline_meshes.h"
#include "outline/material_needs.h"
#include "outline/width/widths.h"

#define TOLERATED_SHARE 0.02F /* of the line around the face */

/* Whether its width is settled: measured by us, painted in a texture, or impossible to store, since
 * a glTF would take it for opacity. */
static bool is_settled(const tb_scene *scene, const outline_mesh *item, const tb_mesh *mesh,
                       uint8_t needs, const tb_mesh_run *run) {
    int material = item->node ? tb_run_material(item->node, run) : -1;
    bool measured = tb_tag_is(&mesh->attributes[TB_COLOR].tag, TB_WIDTH_MEASURED_KEY, "1") &&
                    tb_channels_cover(mesh, TB_COLOR, TB_WIDTH_BAKE, run);
    bool mapped =
        material >= 0 && scene->materials[material].textures[TB_OUTLINE_WIDTH_MAP].picture >= 0;
    return measured || mapped || (scene->tangents_used && (needs & TB_SHOWS_ALPHA));
}

/* Leaves 0 where nothing is to be told. False if that is everywhere. */
static bool read_widths(const tb_scene *scene, const outline_mesh *item, const tb_mesh *mesh,
                        const uint8_t *needs, float *widths) {
    bool any = false;
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        const tb_mesh_run *run = &mesh->runs[i];
        if (!item->judged[i] || is_settled(scene, item, mesh, needs[i], run)) {
            continue;
        }
        any = true;
        for (uint32_t corner = tb_run_start(mesh, run); corner < tb_run_end(mesh, run); corner++) {
            widths[mesh->corner_vertices[corner]] =
                tb_outline_read(&item->reader, item->covered[i], corner).width;
        }
    }
    return any;
}

static tb_status measure(const tb_scene *scene, const tb_anatomy *anatomy,
                         const outline_mesh *meshes, tb_arena *arena, tb_stray_ink *ink,
                         tb_log *log) {
    tb_line_widths widths = {TB_NEW(arena, float *, scene->mesh_count)};
    uint8_t **needs = tb_material_needs(scene, arena);
    if (!widths.meshes || !needs) {
        return tb_out_of_memory(log);
    }
    bool any = false;
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        widths.meshes[i] = TB_NEW(arena, float, scene->meshes[i].vertex_count);
        if (!widths.meshes[i]) {
            return tb_out_of_memory(log);
        }
        any |= read_widths(scene, &meshes[i], &scene->meshes[i], needs[i], widths.meshes[i]);
    }
    return any ? tb_find_stray_ink(scene, anatomy, &widths, ink, log) : TB_OK;
}

static bool has_foreign_bake(const tb_scene *scene, const outline_mesh *meshes) {
    bool found = false;
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        found = found || (meshes[i].reader.found && !meshes[i].reader.tagged);
    }
    return found;
}

tb_status tb_check_stray_ink(const tb_scene *scene, const tb_anatomy *anatomy,
                             const outline_mesh *meshes, tb_findings *findings, tb_log *log) {
    tb_arena arena = {0};
    tb_stray_ink ink = {0};
    tb_status status = anatomy->doubt ? TB_OK : measure(scene, anatomy, meshes, &arena, &ink, log);
    tb_arena_free(&arena);
    if (!(ink.share > TOLERATED_SHARE)) {
        return status;
    }
    tb_findings_add(findings, TB_CODE_OUTLINE_STRAY_INK, tb_place_point(ink.place),
                    "the hull shows inside the face, with %.0f%% as much ink as the line around it",
                    100 * ink.share);
    /* MToon reads no alpha, and a bake into the model would replace another baker's directions. */
    if (scene->vrm || has_foreign_bake(scene, meshes)) {
        tb_findings_advise(findings, "Bake a width texture for the face's material, with `width` "
                                     "auto and -o width.png, and assign it.");
    }
    return status;
}
