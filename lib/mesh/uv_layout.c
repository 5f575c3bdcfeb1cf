/* Gathers the selected triangles and their UVs. */
#include "mesh/selection.h"
#include "mesh/surface.h"
#include "mesh/uv_raster.h"

static bool is_drawn(const tb_scene *scene, const tb_selection *selection, int uv_set,
                     uint32_t mesh, uint32_t run) {
    const tb_mesh *source = &scene->meshes[mesh];
    return tb_run_selected(selection, mesh, run) &&
           tb_run_has(source, &source->runs[run], TB_UV0 + uv_set);
}

static uint32_t run_end(const tb_mesh *mesh, const tb_mesh_run *run) {
    return tb_face_triangle(mesh, run->first_face + run->face_count);
}

bool tb_uv_move_onto_image(tb_vec2 uvs[3]) {
    tb_vec2 tile = {floorf((uvs[0].x + uvs[1].x + uvs[2].x) / 3),
                    floorf((uvs[0].y + uvs[1].y + uvs[2].y) / 3)};
    for (int k = 0; k < 3; k++) {
        uvs[k] = (tb_vec2){uvs[k].x - tile.x, uvs[k].y - tile.y};
    }
    return isfinite(tile.x) && isfinite(tile.y);
}

static tb_status gather_mesh(const tb_scene *scene, const tb_selection *selection, int uv_set,
                             uint32_t index, tb_arena *arena, tb_uv_layout *layout, tb_log *log) {
    const tb_mesh *mesh = &scene->meshes[index];
    tb_triangles triangles = {0};
    TB_TRY(tb_mesh_triangulate(mesh, arena, &triangles, log));
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        if (!is_drawn(scene, selection, uv_set, index, i)) {
            continue;
        }
        const tb_mesh_run *run = &mesh->runs[i];
        uint32_t face = run->first_face;
        for (uint32_t t = tb_face_triangle(mesh, face); t < run_end(mesh, run); t++) {
            face += t == tb_face_triangle(mesh, face + 1);
            if (!tb_face_selected(selection, index, i, face)) {
                continue;
            }
            size_t first = 3 * (size_t)layout->count;
            for (int k = 0; k < 3; k++) {
                uint32_t corner = tb_triangle_corner(&triangles, t, k);
                layout->corners[first + k] = corner;
                layout->uvs[first + k] = tb_corner_uv(scene, mesh, uv_set, corner);
            }
            layout->meshes[layout->count] = index;
            layout->count += tb_uv_move_onto_image(&layout->uvs[first]);
        }
    }
    return TB_OK;
}

tb_status tb_uv_layout_gather(const tb_scene *scene, const tb_selection *selection, int uv_set,
                              tb_arena *arena, tb_uv_layout *layout, tb_log *log) {
    size_t most = 0;
    for (uint32_t index = 0; index < scene->mesh_count; index++) {
        const tb_mesh *mesh = &scene->meshes[index];
        for (uint32_t i = 0; i < mesh->run_count; i++) {
            if (is_drawn(scene, selection, uv_set, index, i)) {
                const tb_mesh_run *run = &mesh->runs[i];
                most += run_end(mesh, run) - tb_face_triangle(mesh, run->first_face);
            }
        }
    }
    *layout = (tb_uv_layout){.meshes = TB_NEW(arena, uint32_t, most),
                             .corners = TB_NEW(arena, uint32_t, 3 * most),
                             .uvs = TB_NEW(arena, tb_vec2, 3 * most)};
    if (!layout->meshes || !layout->corners || !layout->uvs) {
        return tb_out_of_memory(log);
    }
    for (uint32_t index = 0; index < scene->mesh_count; index++) {
        if (selection->runs[index]) {
            TB_TRY(gather_mesh(scene, selection, uv_set, index, arena, layout, log));
        }
    }
    if (layout->count == 0) {
        return tb_fail(log, TB_BAD_INPUT,
                       "the chosen parts have no UVs (uv%d); unwrap them and export with UVs",
                       uv_set);
    }
    return TB_OK;
}

tb_status tb_check_one_texture(const tb_scene *scene, const tb_selection *selection, tb_log *log) {
    const tb_material *first = NULL;
    for (uint32_t n = 0; n < scene->node_count; n++) {
        const tb_node *node = &scene->nodes[n];
        for (uint32_t i = 0; node->mesh >= 0 && i < scene->meshes[node->mesh].run_count; i++) {
            int index = tb_run_material(node, &scene->meshes[node->mesh].runs[i]);
            int picture = index >= 0 ? scene->materials[index].textures[TB_BASE_MAP].picture : -1;
            if (picture < 0 || !tb_run_selected(selection, (uint32_t)node->mesh, i)) {
                continue;
            }
            first = first ? first : &scene->materials[index];
            if (picture != first->textures[TB_BASE_MAP].picture) {
                return tb_fail(
                    log, TB_BAD_INPUT,
                    "materials such as '%s' and '%s' have textures of their own, and would "
                    "lie on each other in one; choose with `part`, or write a model",
                    first->name, scene->materials[index].name);
            }
        }
    }
    return TB_OK;
}
