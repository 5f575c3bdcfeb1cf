/* Materials, with their MToon values, and pictures into a new glTF document. */
#include "base/bytes.h"
#include "formats/gltf/encode.h"
#include "formats/gltf/uri.h"

#define FARTHEST_QUEUE_OFFSET 9

static json_t *use_extension(tb_gltf_store *store, json_t *owner, const char *name) {
    json_t *root = store->gltf->root;
    const json_t *used = json_object_get(root, "extensionsUsed");
    bool listed = false;
    for (size_t i = 0; i < json_array_size(used); i++) {
        listed = listed || strcmp(json_string_value(json_array_get(used, i)), name) == 0;
    }
    if (!listed) {
        tb_gltf_append(store, root, "extensionsUsed", json_string(name));
    }
    return tb_gltf_member(store, tb_gltf_member(store, owner, "extensions"), name);
}

/* Takes over `item`, and returns its index or that of an equal one. */
static json_int_t add_once(tb_gltf_store *store, const char *list, json_t *item) {
    const json_t *items = tb_gltf_list(store->gltf, list);
    for (size_t i = 0; i < json_array_size(items); i++) {
        if (json_equal(json_array_get(items, i), item)) {
            json_decref(item);
            return (json_int_t)i;
        }
    }
    return (json_int_t)tb_gltf_append(store, store->gltf->root, list, item);
}

static void put_number(tb_gltf_store *store, json_t *object, const char *key, float value) {
    tb_gltf_put(store, object, key, json_real(isfinite(value) ? value : 0));
}

static void put_color(tb_gltf_store *store, json_t *object, const char *key, tb_vec3 color) {
    color = (tb_vec3){tb_saturate(color.x), tb_saturate(color.y), tb_saturate(color.z)};
    tb_gltf_put(store, object, key, tb_gltf_number_list(&color, 3));
}

/* The extension has offset, rotation and scale, and so no shear. */
static void put_transform(tb_gltf_store *store, json_t *info, const float rows[2][3]) {
    if (rows[0][0] == 1 && rows[0][1] == 0 && rows[0][2] == 0 && rows[1][0] == 0 &&
        rows[1][1] == 1 && rows[1][2] == 0) {
        return;
    }
    json_t *json = use_extension(store, info, "KHR_texture_transform");
    float rotation = rows[1][0] == 0 ? 0 : atan2f(-rows[1][0], rows[0][0]);
    float c = cosf(rotation);
    float s = sinf(rotation);
    tb_vec2 offset = {rows[0][2], rows[1][2]};
    tb_vec2 scale = {c * rows[0][0] - s * rows[1][0], s * rows[0][1] + c * rows[1][1]};
    tb_gltf_put(store, json, "offset", tb_gltf_number_list(&offset, 2));
    put_number(store, json, "rotation", rotation);
    tb_gltf_put(store, json, "scale", tb_gltf_number_list(&scale, 2));
}

static void put_texture(tb_gltf_store *store, json_t *owner, const char *key,
                        const tb_texture *texture) {
    static const int wraps[] = {
        [TB_REPEAT] = GLTF_REPEAT, [TB_CLAMP] = GLTF_CLAMP, [TB_MIRROR] = GLTF_MIRROR};
    if (texture->picture < 0) {
        return;
    }
    json_t *sampler =
        json_pack("{si si}", "wrapS", wraps[texture->wrap_u], "wrapT", wraps[texture->wrap_v]);
    if (texture->nearest) {
        tb_gltf_put_whole(store, sampler, "magFilter", GLTF_NEAREST);
    }
    json_t *json = json_pack("{sI si}", "sampler", add_once(store, "samplers", sampler), "source",
                             texture->picture);
    json_t *info = tb_gltf_member(store, owner, key);
    tb_gltf_put(store, info, "index", json_integer(add_once(store, "textures", json)));
    if (texture->uv_set > 0) {
        tb_gltf_put_whole(store, info, "texCoord", (size_t)texture->uv_set);
    }
    put_transform(store, info, texture->transform);
}

static void encode_mtoon(tb_gltf_store *store, const tb_material *material, json_t *json) {
    static const char *const modes[] = {[TB_NO_WIDTH] = "none",
                                        [TB_WORLD_WIDTH] = "worldCoordinates",
                                        [TB_SCREEN_WIDTH] = "screenCoordinates"};
    const tb_texture *textures = material->textures;
    int order = tb_clamp_int(material->draw_order, -FARTHEST_QUEUE_OFFSET, FARTHEST_QUEUE_OFFSET);
    tb_gltf_put(store, json, "specVersion", json_string("1.0"));
    tb_gltf_put(store, json, "renderQueueOffsetNumber", json_integer(order));
    put_color(store, json, "shadeColorFactor", material->shade_color);
    put_texture(store, json, "shadeMultiplyTexture", &textures[TB_SHADE_MAP]);
    put_number(store, json, "shadingShiftFactor", material->shade_shift);
    put_texture(store, json, "shadingShiftTexture", &textures[TB_SHADE_SHIFT_MAP]);
    if (textures[TB_SHADE_SHIFT_MAP].picture >= 0) {
        put_number(store, json_object_get(json, "shadingShiftTexture"), "scale",
                   material->shade_shift_scale);
    }
    put_number(store, json, "shadingToonyFactor", material->toony);
    put_color(store, json, "matcapFactor", material->matcap_color);
    put_texture(store, json, "matcapTexture", &textures[TB_MATCAP_MAP]);
    put_color(store, json, "parametricRimColorFactor", material->rim_color);
    put_texture(store, json, "rimMultiplyTexture", &textures[TB_RIM_MAP]);
    put_number(store, json, "parametricRimFresnelPowerFactor", material->rim_power);
    put_number(store, json, "parametricRimLiftFactor", material->rim_lift);
    tb_gltf_put(store, json, "outlineWidthMode", json_string(modes[material->outline_mode]));
    put_number(store, json, "outlineWidthFactor", material->outline_width);
    put_texture(store, json, "outlineWidthMultiplyTexture", &textures[TB_OUTLINE_WIDTH_MAP]);
    put_color(store, json, "outlineColorFactor", material->outline_color);
}

static void encode_material(tb_gltf_store *store, const tb_material *material, json_t *json) {
    tb_gltf_put_name(store, json, material->name);
    json_t *pbr = tb_gltf_member(store, json, "pbrMetallicRoughness");
    put_color(store, pbr, "baseColorFactor", tb_xyz(material->base_color));
    tb_gltf_append(store, pbr, "baseColorFactor", json_real(tb_saturate(material->base_color.w)));
    put_texture(store, pbr, "baseColorTexture", &material->textures[TB_BASE_MAP]);
    put_number(store, pbr, "metallicFactor", tb_saturate(material->metallic));
    put_number(store, pbr, "roughnessFactor", tb_saturate(material->roughness));
    put_texture(store, json, "normalTexture", &material->textures[TB_NORMAL_MAP]);
    put_texture(store, json, "emissiveTexture", &material->textures[TB_EMISSION_MAP]);
    tb_vec3 emission = material->emission;
    float strength = tb_max(emission.x, tb_max(emission.y, emission.z));
    if (strength > 0) {
        put_color(store, json, "emissiveFactor", tb_scale(emission, 1 / tb_max(strength, 1)));
    }
    if (strength > 1) {
        put_number(store, use_extension(store, json, "KHR_materials_emissive_strength"),
                   "emissiveStrength", strength);
    }
    if (material->alpha_mode != TB_OPAQUE) {
        tb_gltf_put(store, json, "alphaMode",
                    json_string(material->alpha_mode == TB_BLEND ? "BLEND" : "MASK"));
    }
    if (material->alpha_mode == TB_CUTOUT) {
        put_number(store, json, "alphaCutoff", material->alpha_cutoff);
    }
    if (material->double_sided) {
        tb_gltf_put(store, json, "doubleSided", json_true());
    }
    if (material->unlit) {
        use_extension(store, json, "KHR_materials_unlit");
    }
    if (material->toon) {
        encode_mtoon(store, material, use_extension(store, json, "VRMC_materials_mtoon"));
    }
}

static void encode_picture(tb_gltf_store *store, const tb_picture *picture, json_t *json) {
    if (picture->bytes.size == 0) {
        const char *uri = tb_uri_from_path(store->arena, picture->name);
        tb_gltf_put(store, json, "uri", uri ? json_string(uri) : NULL);
        return;
    }
    bool is_jpeg = tb_starts_with(picture->bytes, "\xFF\xD8");
    tb_gltf_put_name(store, json, picture->name);
    tb_gltf_put(store, json, "mimeType", json_string(is_jpeg ? "image/jpeg" : "image/png"));
    tb_gltf_set_content(store, json, (tb_gltf_content){{picture->bytes}});
}

void tb_gltf_encode_materials(tb_gltf_store *store, const tb_scene *scene) {
    for (uint32_t i = 0; i < scene->picture_count; i++) {
        json_t *json = json_object();
        encode_picture(store, &scene->pictures[i], json);
        tb_gltf_append(store, store->gltf->root, "images", json);
    }
    for (uint32_t i = 0; i < scene->material_count; i++) {
        json_t *json = json_object();
        encode_material(store, &scene->materials[i], json);
        tb_gltf_append(store, store->gltf->root, "materials", json);
    }
}
