/* Storing measured curvature, in a vertex channel or in a texture. */
#ifndef TOONBAKE_LUT_CURVATURE_BAKE_H
#define TOONBAKE_LUT_CURVATURE_BAKE_H

#include "conventions/curvature_store.h"
#include "mesh/curvature.h"

/* The scale that stores the 95th percentile as 1. Real skin is flat beside a LUT's 1/mm. */
float tb_curvature_usual_scale(const tb_curvature *curvature);

/* Picks the place that disturbs nothing: that of an earlier bake, or else channel r of the first UV
 * set after set 0 that no selected mesh and no texture uses. `slots` has bit 1 << slot for each
 * that the file can store. False if there is no such place. */
bool tb_curvature_free_place(const tb_scene *scene, const tb_selection *selection, uint32_t slots,
                             tb_curvature_store *store);

typedef struct tb_curvature_edit_options {
    tb_curvature_store store;
    int slot_width;  /* of the attribute, for a mesh that lacks it */
    bool per_vertex; /* the format cannot give one vertex two values */
    bool replace;    /* overwrite what is painted */
} tb_curvature_edit_options;

/* An edit for each mesh that changes. Other channels and bakes are kept. */
tb_status tb_curvature_edits(const tb_scene *scene, const tb_selection *selection,
                             const tb_curvature *curvature,
                             const tb_curvature_edit_options *options, tb_arena *arena,
                             tb_edit **edits, size_t *edit_count, tb_log *log);

typedef struct tb_curvature_texture_options {
    tb_curvature_store store;
    int size[2];
    tb_depth depth;
} tb_curvature_texture_options;

/* A grey texture on the store's UV set, padded past its islands. `overlap` is the share of the
 * covered texels that several triangles lie on, where the first one wins. */
tb_status tb_curvature_texture(const tb_scene *scene, const tb_selection *selection,
                               const tb_curvature *curvature,
                               const tb_curvature_texture_options *options, tb_image *texture,
                               double *overlap, tb_log *log);

#endif
