/* A new FBX of a whole scene. */
#ifndef TOONBAKE_FORMATS_FBX_ENCODE_H
#define TOONBAKE_FORMATS_FBX_ENCODE_H

#include "base/memory.h"
#include "mesh/scene.h"

/* Fills an empty buffer with a binary file that has a blank seal of `kind`. Of a material it has
 * the name and the colour.
 *
 * The scene must be a plain one: in glTF's space, with v up, and with no scale on any node. Each
 * mesh is of triangles, and is on one node at the origin. Its skin is bound as the joints stand. */
tb_status tb_scene_encode_fbx(const tb_scene *scene, const char *kind, tb_buffer *file,
                              tb_log *log);

#endif
