/* The direction in which each corner is pushed out. */
#ifndef TOONBAKE_OUTLINE_DIRECTIONS_H
#define TOONBAKE_OUTLINE_DIRECTIONS_H

#include "outline/outline.h"

/* Fills `directions`, 4 wide: a finite unit vector in the mesh's space, and the length of its
 * miter. Adds to `two_sided`. */
tb_status tb_smooth_mesh(const tb_mesh *mesh, const tb_outline_options *options, tb_arena *arena,
                         tb_attribute *directions, size_t *two_sided, tb_log *log);

/* For a host's own arrays. Of `mesh` it reads only the positions and the faces, which it checks.
 * Either output may be NULL, and has three floats for each vertex or corner. A vertex that both
 * sides of a sheet share gets the direction of one, and a vertex away from all faces gets some unit
 * vector. */
tb_status tb_smooth_bare_mesh(const tb_mesh *mesh, tb_outline_weight weight, float weld_share,
                              float *by_vertex, float *by_corner, tb_log *log);

/* As tb_smooth_mesh, for all meshes that just one visible node shows, welded together where they
 * stand. `directions` is by mesh, and is left alone for the others. */
tb_status tb_smooth_across(const tb_scene *scene, const tb_outline_options *options,
                           tb_arena *arena, tb_attribute *directions, size_t *two_sided,
                           tb_log *log);

#endif
