#include "mesh/surface.h"

#include <string.h>

tb_vec3 tb_face_normal(const tb_mesh *mesh, uint32_t face) {
    uint32_t first = tb_face_start(mesh, face);
    uint32_t end = tb_face_start(mesh, face + 1);
    tb_vec3 origin = tb_corner_position(mesh, first);
    tb_vec3 previous = tb_sub(tb_corner_position(mesh, first + 1), origin);
    tb_vec3 sum = {0, 0, 0};
    for (uint32_t corner = first + 2; corner < end; corner++) {
        tb_vec3 spoke = tb_sub(tb_corner_position(mesh, corner), origin);
        sum = tb_add(sum, tb_cross(previous, spoke));
        previous = spoke;
    }
    return sum;
}

static void fill_run(const tb_mesh *mesh, const tb_mesh_run *run, float *values) {
    bool has_own = tb_run_has(mesh, run, TB_NORMAL);
    for (uint32_t face = run->first_face; face < run->first_face + run->face_count; face++) {
        tb_vec3 flat = tb_normalize(tb_face_normal(mesh, face));
        for (uint32_t c = tb_face_start(mesh, face); c < tb_face_start(mesh, face + 1); c++) {
            tb_vec3 normal = has_own ? tb_attribute_vec3(&mesh->attributes[TB_NORMAL], c) : flat;
            memcpy(values + (size_t)3 * c, &normal, sizeof normal);
        }
    }
}

tb_status tb_mesh_shading_normals(const tb_mesh *mesh, tb_arena *arena, tb_attribute *normals,
                                  tb_log *log) {
    bool complete = true;
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        complete = complete && tb_run_has(mesh, &mesh->runs[i], TB_NORMAL);
    }
    *normals = mesh->attributes[TB_NORMAL];
    if (complete) {
        return TB_OK;
    }
    *normals = (tb_attribute){.values = TB_NEW(arena, float, (size_t)3 * mesh->corner_count),
                              .count = mesh->corner_count,
                              .width = 3};
    if (!normals->values) {
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        fill_run(mesh, &mesh->runs[i], normals->values);
    }
    return TB_OK;
}
