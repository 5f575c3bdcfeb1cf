/* Gives some faces of a VRM a material of their own. */
#ifndef TOONBAKE_FORMATS_GLTF_VRM_SPLIT_H
#define TOONBAKE_FORMATS_GLTF_VRM_SPLIT_H

#include "formats/gltf/store.h"

/* VRM 0.x's list beside glTF's materials, or NULL. */
static inline json_t *tb_vrm_old_materials(const tb_gltf *gltf) {
    return json_object_get(tb_gltf_extension(gltf->root, "VRM"), "materialProperties");
}

/* Returns a material that only the selected faces have: their own, or else a copy that expressions
 * bind as well. They lose their tangents, which UniVRM ignores, and with which three-vrm cannot
 * draw a normal texture. */
size_t tb_vrm_set_apart(tb_gltf_store *store, size_t material, const tb_selection *selection);

#endif
