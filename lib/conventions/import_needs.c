#include "conventions/import_needs.h"

#include "base/file.h"
#include "conventions/curvature_store.h"
#include "conventions/lut_axes.h"
#include "conventions/shading_normals.h"

#include <string.h>

#define AS_STORED (TB_NEED_SIZE | TB_NEED_ANY_SIDE | TB_NEED_EXACT | TB_NEED_CHANNELS)
#define LOOKED_UP (TB_NEED_CLAMP | TB_NEED_NO_MIPMAPS)

enum { RED = 1, GREEN = 2, BLUE = 4, ALPHA = 8, COLOR = RED | GREEN | BLUE };

/* A face map's wrap is left to its shader, which may read it through another texture's sampler. */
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

/* Of a map that has several copies, a shader reads the one that its target names. */
static unsigned channels_of_face(tb_face_convention face, bool packed) {
    unsigned high = 1U << tb_face_channel_of(face, false) | 1U << tb_face_channel_of(face, true);
    const int low_bytes_after = 2; /* R's are in B, and G's in A */
    return packed ? high | high << low_bytes_after : high;
}

static unsigned channels_of(const char *kind, const tb_image *image) {
    bool is_grey_data = image->channels <= 2 && !holds_srgb(kind, image);
    return (is_grey_data ? RED : COLOR) | (tb_image_has_alpha(image) ? ALPHA : 0);
}

/* The needs that cannot harm this very image. */
static unsigned harmless_to(const tb_image *image, unsigned channels) {
    bool is_float = image->depth >= TB_HALF;
    bool reads_color = channels & COLOR;
    unsigned harmless = 0;
    if (is_float || !reads_color) { /* the sRGB curve is applied to neither floats nor alpha */
        harmless |= TB_NEED_SRGB | TB_NEED_LINEAR;
    }
    bool has_alpha = tb_image_has_alpha(image) || channels & ALPHA;
    if (!has_alpha || !reads_color) {
        harmless |= TB_NEED_HIDDEN_COLOR;
    }
    if (tb_is_power_of_two(image->width) && tb_is_power_of_two(image->height)) {
        harmless |= TB_NEED_ANY_SIDE;
    }
    return harmless;
}

static tb_import_needs needs_of_texture(const char *path, const char *kind, const tb_image *image,
                                        unsigned channels) {
    tb_import_needs needs = {path, .side = tb_max_int(image->width, image->height), channels};
    for (size_t i = 0; i < TB_COUNT(textures); i++) {
        needs.wanted |= strcmp(kind, textures[i].kind) == 0 ? textures[i].wanted : 0;
    }
    if (needs.wanted == 0) {
        return needs;
    }
    needs.harmless = harmless_to(image, needs.channels);
    needs.wanted |= TB_NEED_HIDDEN_COLOR | (needs.channels & ALPHA ? TB_NEED_ALPHA : 0);
    if (holds_srgb(kind, image)) {
        needs.wanted |= TB_NEED_SRGB;
    } else {
        needs.wanted |= TB_NEED_LINEAR | (image->depth >= TB_HALF ? TB_NEED_LINEAR_FLOATS : 0);
    }
    return needs;
}

tb_import_needs tb_import_needs_of_image(const char *path, const char *kind,
                                         const tb_image *image) {
    return needs_of_texture(path, kind, image, channels_of(kind, image));
}

tb_import_needs tb_import_needs_of_face(const char *path, const tb_image *image,
                                        tb_face_convention face, bool packed) {
    tb_import_needs needs = needs_of_texture(path, "face", image, channels_of_face(face, packed));
    needs.wanted |= image->depth == TB_U16 && !packed ? TB_NEED_16_BITS : 0;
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
    unsigned plug_in = encoding->gltfast ? TB_NEED_GLTFAST : TB_NEED_NOT_GLTFAST;
    if (encoding->store == TB_STORE_TANGENT) {
        return wanted | TB_NEED_NORMALS | TB_NEED_FILE_TANGENTS | plug_in;
    }
    if (encoding->space == TB_OBJECT_SPACE) {
        return wanted;
    }
    bool in_files_frame = encoding->imported || (scene->tangents_used && !encoding->recomputed);
    return wanted | TB_NEED_NORMALS | TB_NEED_UV_ORDER |
           (in_files_frame ? TB_NEED_FILE_TANGENTS | plug_in : TB_NEED_MIKK_TANGENTS);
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
        if (tb_has_toon_normals(mesh)) {
            needs.wanted |= TB_NEED_NORMALS | (mesh->shape_count > 0 ? TB_NEED_SHAPE_NORMALS : 0);
        }
        tb_curvature_store curvature;
        needs.wanted |= tb_curvature_find(mesh, &curvature) ? needs_of_slot(curvature.slot) : 0;
    }
    if (needs.wanted & TB_NEED_FILE_TANGENTS) { /* one setting serves all meshes of a file */
        needs.wanted &= ~(unsigned)TB_NEED_MIKK_TANGENTS;
    }
    needs.wanted |= needs.wanted && tb_path_has_extension(path, "fbx") ? TB_NEED_IMPORTER : 0;
    return needs;
}

bool tb_import_find_outline(const tb_scene *scene, unsigned needs, tb_outline_encoding *found) {
    for (const tb_mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++) {
        for (tb_outline_store store = TB_STORE_COLOR; store < TB_STORE_TEXTURE; store++) {
            if (tb_outline_from_tag(&mesh->attributes[tb_outline_slot(store)].tag, store, found) &&
                needs_of_outline(scene, found) & needs) {
                return true;
            }
        }
    }
    return false;
}
