#include "conventions/import_needs.h"

#include "conventions/curvature_store.h"
#include "conventions/lut_axes.h"

#include <string.h>

#define AS_STORED (TB_NEED_SIZE | TB_NEED_ANY_SIDE | TB_NEED_EXACT | TB_NEED_CHANNELS)
#define LOOKED_UP (TB_NEED_CLAMP | TB_NEED_NO_MIPMAPS)

/* A face map's wrap is left to its shader: Poiyomi mirrors with -u, which takes Repeat. */
static const struct {
    const char *kind;
    unsigned wanted;
} textures[] = {
    {"face", AS_STORED | TB_NEED_BILINEAR},
    {"ramp", AS_STORED | LOOKED_UP},
    {"lut", AS_STORED | LOOKED_UP | TB_NEED_BILINEAR},
    {"lightmap", AS_STORED},
    {"outline", AS_STORED},
    {"curvature", AS_STORED | TB_NEED_BILINEAR},
    {"lines", AS_STORED | TB_NEED_BILINEAR},
};

static bool holds_srgb(const char *kind, const tb_image *image) {
    tb_lut_axes axes;
    if (strcmp(kind, "lut") == 0 && tb_lut_axes_read(image, TB_LUT_SKIN, &axes, NULL) == TB_OK) {
        return axes.encoding == TB_LUT_SRGB;
    }
    return strcmp(kind, "ramp") == 0 && image->transfer != TB_LINEAR;
}

tb_import_needs tb_import_needs_of_image(const char *path, const char *kind,
                                         const tb_image *image) {
    tb_import_needs needs = {path, .side = tb_max_int(image->width, image->height)};
    for (size_t i = 0; i < TB_COUNT(textures); i++) {
        needs.wanted |= strcmp(kind, textures[i].kind) == 0 ? textures[i].wanted : 0;
    }
    if (needs.wanted == 0) {
        return needs;
    }
    needs.wanted |=
        TB_NEED_HIDDEN_COLOR | (holds_srgb(kind, image) ? TB_NEED_SRGB : TB_NEED_LINEAR);
    if (image->depth >= TB_HALF) { /* floats are not decoded, whatever the sRGB setting */
        needs.wanted |= needs.wanted & TB_NEED_LINEAR ? TB_NEED_LINEAR_FLOATS : 0;
        needs.harmless |= TB_NEED_SRGB | TB_NEED_LINEAR;
    }
    needs.wanted |= tb_image_has_alpha(image) ? TB_NEED_ALPHA : 0;
    needs.harmless |= tb_image_has_alpha(image) ? 0 : TB_NEED_HIDDEN_COLOR;
    if (tb_is_power_of_two(image->width) && tb_is_power_of_two(image->height)) {
        needs.harmless |= TB_NEED_ANY_SIDE;
    }
    return needs;
}

static unsigned needs_of_slot(tb_slot slot) {
    return TB_NEED_EXACT | (slot == TB_UV0 + 1 ? TB_NEED_UV1 | TB_NEED_UV_ORDER : 0);
}

static unsigned needs_of_outline(const tb_scene *scene, const tb_outline_encoding *encoding) {
    unsigned wanted = needs_of_slot(tb_outline_slot(encoding->store));
    if (encoding->store == TB_STORE_NORMAL) {
        return wanted | TB_NEED_NORMALS;
    }
    if (encoding->store == TB_STORE_TANGENT) {
        return wanted | TB_NEED_NORMALS | TB_NEED_FILE_TANGENTS;
    }
    if (encoding->space == TB_OBJECT_SPACE) {
        return wanted;
    }
    bool stored = scene->tangents_used && !encoding->recomputed;
    return wanted | TB_NEED_NORMALS | TB_NEED_UV_ORDER |
           (stored ? TB_NEED_FILE_TANGENTS : TB_NEED_MIKK_TANGENTS);
}

tb_import_needs tb_import_needs_of_scene(const char *path, const tb_scene *scene,
                                         const tb_outline_encoding *stated) {
    tb_import_needs needs = {path, true, stated ? needs_of_outline(scene, stated) : 0};
    for (const tb_mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++) {
        for (tb_outline_store store = TB_STORE_COLOR; store < TB_STORE_TEXTURE; store++) {
            tb_outline_encoding found;
            if (tb_outline_from_tag(&mesh->attributes[tb_outline_slot(store)].tag, store, &found)) {
                needs.wanted |= needs_of_outline(scene, &found);
            }
        }
        tb_curvature_store curvature;
        needs.wanted |= tb_curvature_find(mesh, &curvature) ? needs_of_slot(curvature.slot) : 0;
    }
    if (needs.wanted & TB_NEED_FILE_TANGENTS) { /* a bake in the tangents has replaced the frame */
        needs.wanted &= ~(unsigned)TB_NEED_MIKK_TANGENTS;
    }
    return needs;
}
