#include "formats/gltf/vrm_patch.h"

#include "conventions/mtoon.h"
#include "formats/gltf/vrm_split.h"
#include "image/color.h"

#define MTOON "VRMC_materials_mtoon"
#define TRANSFORM "KHR_texture_transform"

typedef struct toon_material {
    tb_gltf_store *store;
    json_t *core;
    json_t *toon; /* 1.0's extension, or 0.x's properties */
    bool old;
} toon_material;

bool tb_vrm_material_is_old(const tb_model *model, int material) {
    const json_t *materials = tb_gltf_list(model->document, "materials");
    return !tb_gltf_extension(json_array_get(materials, (size_t)material), MTOON);
}

void tb_vrm_plan(tb_model *model, const tb_vrm_change *changes) {
    ((tb_gltf *)model->document)->vrm_changes = changes;
}

static toon_material material_at(tb_gltf_store *store, size_t index) {
    json_t *core = json_array_get(tb_gltf_list(store->gltf, "materials"), index);
    json_t *toon = tb_gltf_extension(core, MTOON);
    return (toon_material){
        store, core, toon ? toon : json_array_get(tb_vrm_old_materials(store->gltf), index), !toon};
}

static json_t *base_texture(const toon_material *self) {
    return json_object_get(json_object_get(self->core, "pbrMetallicRoughness"), "baseColorTexture");
}

/* Adds the picture, and returns a new reference to it for a material. */
static json_t *add_texture(const toon_material *self, const char *use, tb_span png) {
    tb_gltf_store *store = self->store;
    json_t *root = store->gltf->root;
    /* UniVRM names its files after the pictures, so each has a name of its own. */
    size_t image = json_array_size(json_object_get(root, "images"));
    tb_gltf_append(store, root, "images",
                   json_pack("{so ss}", "name",
                             json_sprintf("toonbake_%s_%u", use, (unsigned)image), "mimeType",
                             "image/png"));
    tb_gltf_set_content(store, json_array_get(json_object_get(root, "images"), image),
                        (tb_gltf_content){{png}});
    size_t sampler =
        tb_gltf_append(store, root, "samplers",
                       json_pack("{si si si si}", "magFilter", GLTF_LINEAR, "minFilter",
                                 GLTF_TRILINEAR, "wrapS", GLTF_REPEAT, "wrapT", GLTF_REPEAT));
    size_t texture = tb_gltf_append(
        store, root, "textures",
        json_pack("{sI sI}", "source", (json_int_t)image, "sampler", (json_int_t)sampler));
    json_t *info = json_pack("{sI}", "index", (json_int_t)texture);
    const json_t *moved = tb_gltf_extension(base_texture(self), TRANSFORM);
    if (moved) {
        json_t *copy = json_deep_copy(moved);
        json_object_del(copy, "texCoord");
        tb_gltf_put(store, tb_gltf_member(store, info, "extensions"), TRANSFORM, copy);
    }
    return info;
}

static void put_old(const toon_material *self, const char *group, const char *key, json_t *value) {
    tb_gltf_put(self->store, tb_gltf_member(self->store, self->toon, group), key, value);
}

static void put_old_number(const toon_material *self, const char *key, float value) {
    put_old(self, "floatProperties", key, json_real(value));
}

/* Takes over `info`. */
static void put_texture(const toon_material *self, const char *key, const char *old_key,
                        json_t *info) {
    if (!self->old) {
        tb_gltf_put(self->store, self->toon, key, info);
        return;
    }
    put_old(self, "textureProperties", old_key, json_copy(json_object_get(info, "index")));
    /* UniVRM looks up an offset and a scale for each texture. */
    const json_t *place =
        json_object_get(json_object_get(self->toon, "vectorProperties"), "_MainTex");
    put_old(self, "vectorProperties", old_key,
            place ? json_deep_copy(place) : json_pack("[iiii]", 0, 0, 1, 1));
    json_decref(info);
}

static void put_shade(const toon_material *self, const tb_vrm_change *change) {
    if (change->shade_color && self->old) {
        tb_vec3 color = tb_linear_to_srgb3(*change->shade_color);
        put_old(self, "vectorProperties", "_ShadeColor",
                json_pack("[fffi]", color.x, color.y, color.z, 1));
    } else if (change->shade_color) {
        const tb_vec3 *color = change->shade_color;
        tb_gltf_put(self->store, self->toon, "shadeColorFactor",
                    json_pack("[fff]", color->x, color->y, color->z));
    }
    if (change->shade_from_base && base_texture(self)) {
        put_texture(self, "shadeMultiplyTexture", "_ShadeTexture",
                    json_deep_copy(base_texture(self)));
    }
}

static void put_face(const toon_material *self, const tb_vrm_change *change) {
    tb_gltf_store *store = self->store;
    const tb_mtoon_edges *edges = &change->edges;
    json_t *normals = add_texture(self, "face_normals", change->normals);
    json_t *shift = add_texture(self, "face_shift", change->edge_texture);
    tb_gltf_put(store, self->core, "normalTexture", json_incref(normals));
    if (self->old) {
        tb_vec2 old = tb_mtoon_to_old(-edges->last, TB_MTOON_FACE_TOONY);
        put_texture(self, NULL, "_BumpMap", json_incref(normals));
        put_old(self, "keywordMap", "_NORMALMAP", json_true());
        put_old_number(self, "_BumpScale", 1);
        put_old_number(self, "_ShadingGradeRate", 1);
        put_old_number(self, "_ShadeShift", old.x);
        put_old_number(self, "_ShadeToony", old.y);
    } else {
        tb_gltf_put(store, shift, "scale", json_real(edges->first - edges->last));
        tb_gltf_put(store, self->toon, "shadingShiftFactor", json_real(-edges->first));
        tb_gltf_put(store, self->toon, "shadingToonyFactor", json_real(TB_MTOON_FACE_TOONY));
    }
    json_decref(normals);
    put_texture(self, "shadingShiftTexture", "_ShadingGradeTexture", shift);
    put_shade(self, change);
}

void tb_vrm_apply(tb_gltf_store *store, const tb_vrm_change *changes) {
    for (size_t i = 0; i < store->gltf->model->scene.material_count; i++) {
        if (changes[i].widths.size > 0) {
            toon_material material = material_at(store, i);
            put_texture(&material, "outlineWidthMultiplyTexture", "_OutlineWidthTexture",
                        add_texture(&material, "width", changes[i].widths));
        }
        if (changes[i].normals.size > 0) {
            toon_material face = material_at(store, tb_vrm_set_apart(store, i, &changes[i].face));
            put_face(&face, &changes[i]);
        }
    }
}
