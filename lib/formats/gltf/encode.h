/* A whole scene as a new glTF document. */
#ifndef TOONBAKE_FORMATS_GLTF_ENCODE_H
#define TOONBAKE_FORMATS_GLTF_ENCODE_H

#include "formats/gltf/store.h"

/* As tb_scene_encode_glb, with a blank seal of `kind` and the document's `extras`. Either may be
 * NULL. */
tb_status tb_scene_encode_sealed_glb(const tb_scene *scene, const char *kind, json_t *extras,
                                     tb_buffer *file, tb_log *log);

/* A list of finite numbers. */
json_t *tb_gltf_number_list(const void *floats, size_t count);

/* JSON must be UTF-8, so any other text has its bytes escaped as a URI's are. */
json_t *tb_gltf_string(tb_gltf_store *store, const char *text);

/* Sets a name unless it is empty. */
void tb_gltf_put_name(tb_gltf_store *store, json_t *object, const char *name);

void tb_gltf_encode_materials(tb_gltf_store *store, const tb_scene *scene);

/* Fills the object `json`. Its primitives, one for each run with faces, have no materials yet. */
tb_status tb_gltf_encode_mesh(tb_gltf_store *store, const tb_scene *scene, const tb_mesh *mesh,
                              bool skinned, json_t *json, tb_log *log);

#endif
