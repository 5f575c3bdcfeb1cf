/* The direction in which each corner is pushed out. */
#ifndef TOONBAKE_OUTLINE_DIRECTIONS_H
#define TOONBAKE_OUTLINE_DIRECTIONS_H

#include "outline/outline.h"

/* Fills `directions`, 4 wide: a finite unit vector in the mesh's space, and the length of its
 * miter. Adds to `two_sided`. */
tb_status tb_smooth_mesh(const tb_mesh *mesh, const tb_outline_options *options, tb_arena *arena,
                         tb_attribute *directions, size_t *two_sided, tb_log *log);

/* The same for all meshes that just one visible node shows, welded together where they stand.
 * `directions` is by mesh, and is left alone for the others. */
tb_status tb_smooth_across(const tb_scene *scene, const tb_outline_options *options,
                           tb_arena *arena, tb_attribute *directions, size_t *two_sided,
                           tb_log *log);

#endif
