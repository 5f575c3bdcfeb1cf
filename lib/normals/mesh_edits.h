/* From the body's new normals to the edits of one mesh. */
#ifndef TOONBAKE_NORMALS_MESH_EDITS_H
#define TOONBAKE_NORMALS_MESH_EDITS_H

#include "normals/body.h"

typedef struct tb_reshading {
    const tb_scene *scene;
    const tb_mesh *before;
    tb_mesh after;                /* a copy, which takes each edit as it is made */
    bool *turned;                 /* by corner: its normal has changed */
    bool *turned_runs;            /* those with such a corner */
    tb_edit edits[TB_SLOT_COUNT]; /* by slot; one without values is no edit */
    tb_normals_counts counts;
    tb_arena *arena; /* for the edits */
    tb_arena scratch;
    uint64_t source; /* as tb_stamp_source gives it */
} tb_reshading;

/* Adds the edit of the normals, unless the mesh has them already. */
tb_status tb_edit_normals(tb_reshading *self, const tb_body *body, uint32_t mesh, tb_log *log);

/* Adds the edits that carry tangents, and what is stored relative to them, to the new normals. */
tb_status tb_follow_normals(tb_reshading *self, tb_log *log);

/* Adds an edit of a slot that has none yet, and makes `after` show it. */
tb_status tb_reshading_add(tb_reshading *self, tb_edit edit, tb_log *log);

/* `turned_runs` and those that carry the attribute's tag, which must all go on carrying the same.
 * NULL if memory runs out. */
bool *tb_reshading_runs(const tb_reshading *self, tb_slot slot);

#endif
