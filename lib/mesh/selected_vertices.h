/* A selection of faces, for a baker that works on vertices. */
#ifndef TOONBAKE_MESH_SELECTED_VERTICES_H
#define TOONBAKE_MESH_SELECTED_VERTICES_H

#include "mesh/selection.h"

/* By vertex, whether a selected face has it; or NULL, where the selected runs are selected whole.
 */
tb_status tb_selected_vertices(const tb_scene *scene, const tb_selection *selection, uint32_t mesh,
                               tb_arena *arena, const bool **vertices, tb_log *log);

#endif
