/* The bake of one mesh, step by step. */
#ifndef TOONBAKE_OUTLINE_MESH_BAKE_H
#define TOONBAKE_OUTLINE_MESH_BAKE_H

#include "outline/outline.h"

#define TB_MOST_EDITS 4 /* normals, tangents, the directions and the width */

typedef struct tb_mesh_bake {
    const tb_scene *scene;
    const tb_outline_options *options;
    const tb_mesh *mesh;
    const bool *runs; /* those that are selected */
    tb_attribute directions;
    tb_frames frames;
    tb_attribute encoded; /* one value for each of the encoding's channels */
    tb_edit edits[TB_MOST_EDITS];
    int edit_count;
    tb_outline_counts counts;
} tb_mesh_bake;

/* Fills `frames`, as far as the encoding needs them. */
tb_status tb_find_frames(tb_mesh_bake *bake, tb_arena *arena, tb_log *log);

/* Fills `encoded` from those and `directions`. In object space it shares the directions' indices.
 */
tb_status tb_encode_directions(tb_mesh_bake *bake, tb_arena *arena, tb_log *log);

/* Fills `edits`. */
tb_status tb_make_edits(tb_mesh_bake *bake, tb_arena *arena, tb_log *log);

/* Draws what is `encoded` where its UVs put it. `bakes` is by mesh. */
tb_status tb_draw_outline(const tb_scene *scene, const tb_selection *selection,
                          const tb_outline_options *options, const tb_mesh_bake *bakes,
                          tb_image *texture, tb_log *log);

#endif
