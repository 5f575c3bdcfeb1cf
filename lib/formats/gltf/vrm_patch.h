/* Changes to the MToon materials of a VRM, 0.x or 1.0. */
#ifndef TOONBAKE_FORMATS_GLTF_VRM_PATCH_H
#define TOONBAKE_FORMATS_GLTF_VRM_PATCH_H

#include "conventions/mtoon_shading.h"
#include "formats/model_file.h"

/* What to do to one material. The textures are PNG files, and an empty one changes nothing. They
 * lie on the first UV set, moved as the base texture is, since UniVRM moves them all alike. */
typedef struct tb_vrm_change {
    tb_span widths;
    /* The rest is for these faces alone. If the material has others, these get a copy of it, which
     * its expressions bind too. */
    tb_selection face;
    tb_span normals;
    tb_span edge_texture;
    tb_mtoon_edges edges;
    const tb_vec3 *shade_color; /* optional */
    bool shade_from_base;       /* the base texture becomes the shade texture too */
} tb_vrm_change;

/* Whether a material of a VRM is MToon 0.x's, and not 1.0's. */
bool tb_vrm_material_is_old(const tb_model *model, int material);

/* Has tb_model_patch make the changes, of which there is one for each material. They must last
 * until then. The model must be a VRM. */
void tb_vrm_plan(tb_model *model, const tb_vrm_change *changes);

/* For tb_gltf_patch. */
struct tb_gltf_store;
void tb_vrm_apply(struct tb_gltf_store *store, const tb_vrm_change *changes);

#endif
