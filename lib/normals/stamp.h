/* A mark of what a bake was made from and what it gave. Roles are found with the help of textures
 * that a baked model may have left behind, so only this can tell that a bake is already there. */
#ifndef TOONBAKE_NORMALS_STAMP_H
#define TOONBAKE_NORMALS_STAMP_H

#include "normals/normals.h"

/* Of the options and of all the scene's faces, however their vertices are split. */
uint64_t tb_stamp_source(const tb_scene *scene, const tb_normals_options *options);

/* `tag` with the mark of that source and of the mesh's normals. */
tb_tag tb_stamped(tb_tag tag, uint64_t source, const tb_mesh *mesh);

#endif
