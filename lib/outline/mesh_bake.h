/* The bake of one mesh, step by step. */
#ifndef TOONBAKE_OUTLINE_MESH_BAKE_H
#define TOONBAKE_OUTLINE_MESH_BAKE_H

#include "outline/material_needs.h"
#include "outline/outline.h"

typedef struct tb_mesh_bake {
    const tb_scene *scene;
    const tb_outline_options *options;
    tb_mesh mesh;                 /* a copy, which takes each edit as it is made */
    tb_outline_encoding encoding; /* the options', with the frame that was chosen for this mesh */
    const uint8_t *needs;         /* by run: a tb_material_need for each that its materials have */
    const bool *runs;             /* those that get directions, or NULL for none */
    const bool *width_runs;       /* and those whose width may be written or erased */
    const bool *vertices;         /* those that are selected, or NULL for all of the runs' */
    uint32_t number;              /* of the mesh in the scene */
    tb_attribute directions;
    tb_frames frames;
    tb_attribute encoded;         /* one value for each of the encoding's channels */
    tb_edit edits[TB_SLOT_COUNT]; /* by slot; one without values is no edit */
    tb_outline_counts counts;
} tb_mesh_bake;

/* Whether the materials of any of `runs`, or with NULL of any run, have this need. */
bool tb_bake_has_need(const tb_mesh_bake *bake, const bool *runs, tb_material_need need);

/* Adds an edit to `edits`, over any earlier one to its slot, and to `mesh`. */
tb_status tb_add_edit(tb_mesh_bake *bake, tb_edit edit, tb_arena *arena, tb_log *log);

/* Fills `frames` as far as the encoding needs them, and adds the edits with which every engine will
 * have the same. */
tb_status tb_choose_frames(tb_mesh_bake *bake, tb_arena *arena, tb_log *log);

/* Fills `encoded` from those and `directions`. In object space it shares the directions' indices.
 */
tb_status tb_encode_directions(tb_mesh_bake *bake, tb_arena *arena, tb_log *log);

/* Adds the edit that stores `encoded`, and redoes earlier bakes whose frames have moved since
 * `original`. */
tb_status tb_edit_directions(tb_mesh_bake *bake, const tb_mesh *original, tb_arena *arena,
                             tb_log *log);

/* Adds the edit that stores the width, or that erases an earlier bake's. */
tb_status tb_edit_width(tb_mesh_bake *bake, tb_arena *arena, tb_log *log);

/* Draws what is `encoded` where its UVs put it. `bakes` is by mesh. */
tb_status tb_draw_outline(const tb_scene *scene, const tb_selection *selection,
                          const tb_outline_options *options, const tb_mesh_bake *bakes,
                          tb_image *texture, tb_log *log);

#endif
