/* glTF materials, MToon 0.x and 1.0, and their pictures, into the scene. */
#include "conventions/mtoon.h"
#include "formats/gltf/document.h"
#include "formats/gltf/uri.h"
#include "formats/references.h"
#include "image/color.h"

#include <string.h>

/* Unity's render queues, which MToon's draw order is stated in. */
#define TRANSPARENT_QUEUE 3000
#define DEPTH_WRITING_QUEUE 2501

static tb_wrap wrap_of(const json_t *sampler, const char *key) {
    int64_t mode = tb_gltf_whole(json_object_get(sampler, key), GLTF_REPEAT);
    return mode == GLTF_CLAMP ? TB_CLAMP : mode == GLTF_MIRROR ? TB_MIRROR : TB_REPEAT;
}

static void choose_texture(const tb_gltf *gltf, const json_t *index, tb_texture *texture) {
    const json_t *json = tb_gltf_item(gltf, "textures", index);
    const json_t *sampler = tb_gltf_item(gltf, "samplers", json_object_get(json, "sampler"));
    texture->picture =
        tb_gltf_index(json_object_get(json, "source"), gltf->model->scene.picture_count);
    texture->wrap_u = wrap_of(sampler, "wrapS");
    texture->wrap_v = wrap_of(sampler, "wrapT");
    texture->nearest = tb_gltf_whole(json_object_get(sampler, "magFilter"), 0) == GLTF_NEAREST;
}

static void set_transform(tb_texture *texture, tb_vec2 offset, float rotation, tb_vec2 scale) {
    float c = cosf(rotation);
    float s = sinf(rotation);
    const float rows[2][3] = {{c * scale.x, s * scale.y, offset.x},
                              {-s * scale.x, c * scale.y, offset.y}};
    memcpy(texture->transform, rows, sizeof rows);
}

static void read_texture(const tb_gltf *gltf, const json_t *owner, const char *key,
                         tb_texture *texture) {
    const json_t *info = json_object_get(owner, key);
    if (!info) {
        return;
    }
    choose_texture(gltf, json_object_get(info, "index"), texture);
    const json_t *transform = tb_gltf_extension(info, "KHR_texture_transform");
    const json_t *set = json_object_get(transform, "texCoord");
    set = set ? set : json_object_get(info, "texCoord");
    texture->uv_set = tb_max_int(tb_gltf_index(set, TB_MAX_UV_SETS), 0);
    tb_vec2 offset = {0, 0};
    tb_vec2 scale = {1, 1};
    tb_gltf_numbers(json_object_get(transform, "offset"), &offset, 2);
    tb_gltf_numbers(json_object_get(transform, "scale"), &scale, 2);
    set_transform(texture, offset, tb_gltf_number(transform, "rotation", 0), scale);
}

static tb_vec3 color_of(const json_t *owner, const char *key, float otherwise) {
    tb_vec3 color = {otherwise, otherwise, otherwise};
    tb_gltf_numbers(json_object_get(owner, key), &color, 3);
    return color;
}

static void read_core(const tb_gltf *gltf, const json_t *json, tb_material *material) {
    const json_t *pbr = json_object_get(json, "pbrMetallicRoughness");
    const json_t *glossy = tb_gltf_extension(json, "KHR_materials_pbrSpecularGlossiness");
    const json_t *strength = tb_gltf_extension(json, "KHR_materials_emissive_strength");
    const char *alpha = tb_gltf_text(json, "alphaMode");
    material->name = tb_gltf_text(json, "name");
    tb_gltf_numbers(json_object_get(glossy, "diffuseFactor"), &material->base_color, 4);
    tb_gltf_numbers(json_object_get(pbr, "baseColorFactor"), &material->base_color, 4);
    material->metallic = tb_gltf_number(pbr, "metallicFactor", glossy ? 0 : 1);
    material->roughness = tb_gltf_number(pbr, "roughnessFactor", 1);
    material->emission = tb_scale(color_of(json, "emissiveFactor", 0),
                                  tb_gltf_number(strength, "emissiveStrength", 1));
    material->alpha_mode = strcmp(alpha, "MASK") == 0    ? TB_CUTOUT
                           : strcmp(alpha, "BLEND") == 0 ? TB_BLEND
                                                         : TB_OPAQUE;
    material->alpha_cutoff = tb_gltf_number(json, "alphaCutoff", material->alpha_cutoff);
    material->double_sided = json_is_true(json_object_get(json, "doubleSided"));
    material->unlit = tb_gltf_extension(json, "KHR_materials_unlit") != NULL;
    read_texture(gltf, glossy, "diffuseTexture", &material->textures[TB_BASE_MAP]);
    read_texture(gltf, pbr, "baseColorTexture", &material->textures[TB_BASE_MAP]);
    read_texture(gltf, json, "normalTexture", &material->textures[TB_NORMAL_MAP]);
    read_texture(gltf, json, "emissiveTexture", &material->textures[TB_EMISSION_MAP]);
}

static int queue_of(const json_t *owner, const char *key, float otherwise) {
    const float beyond_any_queue = 10000;
    return (int)tb_clamp(tb_gltf_number(owner, key, otherwise), -beyond_any_queue,
                         beyond_any_queue);
}

static void read_mtoon(const tb_gltf *gltf, const json_t *json, tb_material *material) {
    const char *mode = tb_gltf_text(json, "outlineWidthMode");
    bool writes_depth = json_is_true(json_object_get(json, "transparentWithZWrite"));
    material->toon = true;
    material->unlit = false; /* only the fallback for viewers without MToon */
    material->draw_order = queue_of(json, "renderQueueOffsetNumber", 0) +
                           (writes_depth ? DEPTH_WRITING_QUEUE - TRANSPARENT_QUEUE : 0);
    material->shade_color = color_of(json, "shadeColorFactor", 1);
    material->shade_shift = tb_gltf_number(json, "shadingShiftFactor", 0);
    material->shade_shift_scale =
        tb_gltf_number(json_object_get(json, "shadingShiftTexture"), "scale", 1);
    material->toony = tb_gltf_number(json, "shadingToonyFactor", material->toony);
    material->matcap_color = color_of(json, "matcapFactor", 1);
    material->rim_color = color_of(json, "parametricRimColorFactor", 0);
    material->rim_power =
        tb_gltf_number(json, "parametricRimFresnelPowerFactor", material->rim_power);
    material->rim_lift = tb_gltf_number(json, "parametricRimLiftFactor", 0);
    material->outline_mode = strcmp(mode, "worldCoordinates") == 0    ? TB_WORLD_WIDTH
                             : strcmp(mode, "screenCoordinates") == 0 ? TB_SCREEN_WIDTH
                                                                      : TB_NO_WIDTH;
    material->outline_width = tb_gltf_number(json, "outlineWidthFactor", 0);
    material->outline_color = color_of(json, "outlineColorFactor", 0);
    tb_texture *textures = material->textures;
    read_texture(gltf, json, "shadeMultiplyTexture", &textures[TB_SHADE_MAP]);
    read_texture(gltf, json, "shadingShiftTexture", &textures[TB_SHADE_SHIFT_MAP]);
    read_texture(gltf, json, "matcapTexture", &textures[TB_MATCAP_MAP]);
    read_texture(gltf, json, "rimMultiplyTexture", &textures[TB_RIM_MAP]);
    read_texture(gltf, json, "outlineWidthMultiplyTexture", &textures[TB_OUTLINE_WIDTH_MAP]);
}

/* The main texture's offset and scale, with v up as in Unity, move all but the matcap. */
static void read_old_mtoon_textures(const tb_gltf *gltf, const json_t *json,
                                    tb_material *material) {
    static const char *const names[TB_TEXTURE_ROLE_COUNT] = {[TB_BASE_MAP] = "_MainTex",
                                                             [TB_SHADE_MAP] = "_ShadeTexture",
                                                             [TB_NORMAL_MAP] = "_BumpMap",
                                                             [TB_EMISSION_MAP] = "_EmissionMap",
                                                             [TB_MATCAP_MAP] = "_SphereAdd",
                                                             [TB_RIM_MAP] = "_RimTexture",
                                                             [TB_OUTLINE_WIDTH_MAP] =
                                                                 "_OutlineWidthTexture"};
    const json_t *textures = json_object_get(json, "textureProperties");
    tb_vec4 place = {0, 0, 1, 1};
    tb_gltf_numbers(json_object_get(json_object_get(json, "vectorProperties"), "_MainTex"), &place,
                    4);
    for (int role = 0; role < TB_TEXTURE_ROLE_COUNT; role++) {
        const json_t *index = names[role] ? json_object_get(textures, names[role]) : NULL;
        if (index) {
            choose_texture(gltf, index, &material->textures[role]);
        }
        if (index && role != TB_MATCAP_MAP) {
            set_transform(&material->textures[role], (tb_vec2){place.x, 1 - place.y - place.w}, 0,
                          (tb_vec2){place.z, place.w});
        }
    }
}

/* MToon 0.x, restated in the terms of 1.0. Its colours are sRGB, but for the emission. */
static void read_old_mtoon(const tb_gltf *gltf, const json_t *json, tb_material *material) {
    const json_t *floats = json_object_get(json, "floatProperties");
    const json_t *vectors = json_object_get(json, "vectorProperties");
    material->toon = true;
    material->unlit = false;
    material->draw_order = queue_of(json, "renderQueue", TRANSPARENT_QUEUE) - TRANSPARENT_QUEUE;
    if (json_object_get(vectors, "_Color")) {
        tb_gltf_numbers(json_object_get(vectors, "_Color"), &material->base_color, 4);
        tb_vec3 base = tb_srgb_to_linear3(tb_xyz(material->base_color));
        material->base_color = (tb_vec4){base.x, base.y, base.z, material->base_color.w};
    }
    material->emission = color_of(vectors, "_EmissionColor", 0);
    material->shade_color = tb_srgb_to_linear3(color_of(vectors, "_ShadeColor", 1));
    material->rim_color = tb_srgb_to_linear3(color_of(vectors, "_RimColor", 0));
    material->outline_color = tb_srgb_to_linear3(color_of(vectors, "_OutlineColor", 0));
    material->rim_power = tb_gltf_number(floats, "_RimFresnelPower", 1);
    material->rim_lift = tb_gltf_number(floats, "_RimLift", 0);

    float mode = tb_gltf_number(floats, "_OutlineWidthMode", 0);
    material->outline_mode = mode == 1 ? TB_WORLD_WIDTH : mode == 2 ? TB_SCREEN_WIDTH : TB_NO_WIDTH;
    material->outline_width = tb_gltf_number(floats, "_OutlineWidth", 0);
    tb_mtoon_from_old(material, tb_gltf_number(floats, "_ShadeShift", 0),
                      tb_gltf_number(floats, "_ShadeToony", material->toony));

    float blend = tb_gltf_number(floats, "_BlendMode", (float)material->alpha_mode);
    material->alpha_mode = blend >= 2 ? TB_BLEND : blend == 1 ? TB_CUTOUT : TB_OPAQUE;
    material->alpha_cutoff = tb_gltf_number(floats, "_Cutoff", material->alpha_cutoff);
    material->double_sided =
        tb_gltf_number(floats, "_CullMode", material->double_sided ? 0.0F : 2.0F) == 0;
    read_old_mtoon_textures(gltf, json, material);
}

/* A picture that cannot be had is left empty, for whoever needs it to report. */
static tb_status read_picture(const tb_gltf *gltf, const json_t *json, tb_picture *picture,
                              tb_log *log) {
    tb_model *model = gltf->model;
    const char *uri = tb_gltf_text(json, "uri");
    int view = tb_gltf_index(json_object_get(json, "bufferView"), gltf->view_count);
    picture->name = tb_gltf_text(json, "name");
    if (view >= 0) {
        picture->bytes = gltf->views[view].bytes;
    } else if (tb_uri_is_data(uri)) {
        if (!model->options.geometry_only) {
            /* A damaged picture costs only the looks, and counts as missing. */
            model->out_of_memory |=
                tb_uri_decode_data(&model->arena, uri, &picture->bytes, NULL) == TB_OUT_OF_MEMORY;
        }
    } else if (*uri) {
        picture->name = tb_uri_to_path(&model->arena, uri);
        if (!picture->name) {
            return tb_out_of_memory(log);
        }
        picture->path = tb_picture_find(model, model->path, picture->name);
    }
    return TB_OK;
}

tb_status tb_gltf_read_materials(tb_gltf *gltf, tb_log *log) {
    tb_scene *scene = &gltf->model->scene;
    const json_t *images = tb_gltf_list(gltf, "images");
    const json_t *materials = tb_gltf_list(gltf, "materials");
    const json_t *old = json_object_get(tb_gltf_extension(gltf->root, "VRM"), "materialProperties");
    scene->picture_count = (uint32_t)json_array_size(images);
    scene->pictures = TB_NEW(&gltf->model->arena, tb_picture, scene->picture_count);
    scene->material_count = (uint32_t)json_array_size(materials);
    scene->materials = TB_NEW(&gltf->model->arena, tb_material, scene->material_count);
    if (!scene->pictures || !scene->materials) {
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < scene->picture_count; i++) {
        TB_TRY(read_picture(gltf, json_array_get(images, i), &scene->pictures[i], log));
    }
    for (uint32_t i = 0; i < scene->material_count; i++) {
        const json_t *json = json_array_get(materials, i);
        const json_t *mtoon = tb_gltf_extension(json, "VRMC_materials_mtoon");
        tb_material *material = &scene->materials[i];
        *material = tb_material_defaults();
        read_core(gltf, json, material);
        if (mtoon) {
            read_mtoon(gltf, mtoon, material);
        } else if (strcmp(tb_gltf_text(json_array_get(old, i), "shader"), "VRM/MToon") == 0) {
            read_old_mtoon(gltf, json_array_get(old, i), material);
        }
    }
    return TB_OK;
}
