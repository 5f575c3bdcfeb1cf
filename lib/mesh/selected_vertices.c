#include "mesh/selected_vertices.h"

tb_status tb_selected_vertices(const tb_scene *scene, const tb_selection *selection, uint32_t mesh,
                               tb_arena *arena, const bool **vertices, tb_log *log) {
    *vertices = NULL;
    const bool *faces = tb_selection_faces(selection, mesh);
    if (!faces) {
        return TB_OK;
    }
    const tb_mesh *source = &scene->meshes[mesh];
    bool *marked = TB_NEW(arena, bool, source->vertex_count);
    if (!marked) {
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < source->run_count; i++) {
        const tb_mesh_run *run = &source->runs[i];
        uint32_t end = tb_run_selected(selection, mesh, i) ? run->first_face + run->face_count : 0;
        for (uint32_t face = run->first_face; face < end; face++) {
            *vertices = faces[face] ? *vertices : marked;
            for (uint32_t c = tb_face_start(source, face); c < tb_face_start(source, face + 1);
                 c++) {
                marked[source->corner_vertices[c]] |= faces[face];
            }
        }
    }
    return TB_OK;
}
