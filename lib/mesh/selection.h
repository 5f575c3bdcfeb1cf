/* Which faces a selection holds, and the names that select them.
 *
 * Beside what tb_scene_select promises, NAME#2 is the second material or node of that name, and a
 * part that is nobody's name may be a pattern, in which * and ? match in any letter case. */
#ifndef TOONBAKE_MESH_SELECTION_H
#define TOONBAKE_MESH_SELECTION_H

#include "mesh/scene.h"

/* By face, whether it is selected; or NULL, where all the faces of the selected runs are. */
static inline const bool *tb_selection_faces(const tb_selection *selection, uint32_t mesh) {
    return selection->faces ? selection->faces[mesh] : NULL;
}

/* Whether any face of the run is selected. */
static inline bool tb_run_selected(const tb_selection *selection, uint32_t mesh, uint32_t run) {
    return selection->runs[mesh] && selection->runs[mesh][run];
}

/* `face` is one of the run's, numbered in the whole mesh. */
static inline bool tb_face_selected(const tb_selection *selection, uint32_t mesh, uint32_t run,
                                    uint32_t face) {
    const bool *faces = tb_selection_faces(selection, mesh);
    return tb_run_selected(selection, mesh, run) && (!faces || faces[face]);
}

/* Selects one part, and says whether it matched in place of failing. */
tb_status tb_scene_match(const tb_scene *scene, const char *part, tb_arena *arena,
                         tb_selection *selection, bool *matched, tb_log *log);

/* A name that selects this material and no other: its own, or NAME#N where that is empty or shared.
 * NULL if memory runs out. */
const char *tb_material_label(const tb_scene *scene, int material, tb_arena *arena);

#endif
