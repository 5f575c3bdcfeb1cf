/* What an outline bake into the normals does where toon normals were baked first. */
#ifndef TOONBAKE_OUTLINE_TOON_NORMALS_H
#define TOONBAKE_OUTLINE_TOON_NORMALS_H

#include "mesh/scene.h"

/* If the mesh has toon normals, replaces the outline's `directions`, which are 4 wide, by the
 * mesh's normals at each position where those do not tear. */
tb_status tb_keep_toon_normals(const tb_mesh *mesh, tb_attribute *directions, tb_arena *arena,
                               tb_log *log);

#endif
