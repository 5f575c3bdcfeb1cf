/* Smoothed normals for positions and indices that no reader has vouched for. */
#include "outline/directions.h"

#include <string.h>

static tb_status check_mesh(const tb_mesh *mesh, tb_log *log) {
    if (!mesh->positions || !mesh->corner_vertices || mesh->face_count == 0) {
        return tb_fail(log, TB_BAD_USAGE, "the mesh needs positions and at least one face");
    }
    if (mesh->face_count > TB_MAX_TRIANGLES || mesh->vertex_count > 3 * TB_MAX_TRIANGLES) {
        return tb_fail(log, TB_UNSUPPORTED, "the mesh is over the limit of %d triangles; split it",
                       TB_MAX_TRIANGLES);
    }
    if (tb_face_start(mesh, mesh->face_count) != mesh->corner_count) {
        return tb_fail(log, TB_BAD_USAGE, "%u indices do not make %u faces", mesh->corner_count,
                       mesh->face_count);
    }
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
        if (mesh->corner_vertices[corner] >= mesh->vertex_count) {
            return tb_fail(log, TB_BAD_INPUT, "index %u is %u, but there are %u vertices", corner,
                           mesh->corner_vertices[corner], mesh->vertex_count);
        }
    }
    return tb_all_finite((const float *)mesh->positions, (size_t)3 * mesh->vertex_count)
               ? TB_OK
               : tb_fail(log, TB_BAD_INPUT, "a position is NaN or infinite");
}

static void copy_out(const tb_mesh *mesh, const tb_attribute *directions, float *by_vertex,
                     float *by_corner) {
    for (size_t vertex = 0; by_vertex && vertex < mesh->vertex_count; vertex++) {
        const tb_vec4 *found = (const tb_vec4 *)directions->values + vertex;
        tb_vec3 direction = found->w > 0 ? tb_xyz(*found) : (tb_vec3){0, 0, 1};
        memcpy(by_vertex + 3 * vertex, &direction, sizeof direction);
    }
    for (uint32_t corner = 0; by_corner && corner < mesh->corner_count; corner++) {
        memcpy(by_corner + (size_t)3 * corner, tb_attribute_at(directions, corner),
               sizeof(tb_vec3));
    }
}

tb_status tb_smooth_bare_mesh(const tb_mesh *mesh, tb_outline_weight weight, float weld_share,
                              float *by_vertex, float *by_corner, tb_log *log) {
    tb_outline_options options = tb_outline_defaults();
    options.weight = weight;
    options.weld_share = weld_share;
    TB_TRY(tb_outline_check_options(&options, log));
    TB_TRY(check_mesh(mesh, log));
    tb_arena arena = {0};
    tb_attribute directions = {0};
    size_t two_sided = 0;
    tb_status status = tb_smooth_mesh(mesh, &options, &arena, &directions, &two_sided, log);
    if (status == TB_OK) {
        copy_out(mesh, &directions, by_vertex, by_corner);
    }
    tb_arena_free(&arena);
    return status;
}
