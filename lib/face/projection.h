/* A UV set for a face whose own cannot hold a map: its front view, in a rig's units. */
#ifndef TOONBAKE_FACE_PROJECTION_H
#define TOONBAKE_FACE_PROJECTION_H

#include "face/rig_frame.h"
#include "toonbake/model_file.h"

/* The texture reaches this far each way from between the eyes. */
#define TB_PROJECTION_REACH 1.6F

/* The set that a projection gave to all of the selection, or 0. `intact` tells that no program has
 * changed it since. */
int tb_face_projected_set(const tb_scene *scene, const tb_selection *skin, bool *intact);

bool tb_face_run_is_projected(const tb_mesh *mesh, uint32_t run);

typedef struct tb_face_projection {
    int uv_set; /* the one to write, or 0 for the first with room; then the one that was written */
    tb_edit *edits;
    size_t edit_count;
} tb_face_projection;

/* Projects every run that has the material of the face's skin, or of overlays that hide it. The
 * traits are the output's. */
tb_status tb_face_project(const tb_scene *scene, const tb_anatomy *anatomy,
                          const tb_rig_frame *frame, const tb_model_traits *traits, tb_arena *arena,
                          tb_face_projection *projection, tb_log *log);

#endif
