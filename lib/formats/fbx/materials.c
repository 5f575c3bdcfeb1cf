/* Materials, and how they use textures. */
#include "formats/fbx/fbx.h"

#define UNSTATED (-1.0F)

typedef struct material_properties {
    tb_vec3 diffuse, emissive, transparent;
    float diffuse_factor, emissive_factor, transparency, opacity;
} material_properties;

typedef struct texture_properties {
    tb_vec3 translation, rotation, scaling;
    float wrap_u, wrap_v;
} texture_properties;

static const fbx_property material_table[] = {
    FBX_PROPERTY("DiffuseColor", material_properties, diffuse),
    FBX_PROPERTY("DiffuseFactor", material_properties, diffuse_factor),
    FBX_PROPERTY("Maya|base_color", material_properties, diffuse),
    FBX_PROPERTY("Maya|baseColor", material_properties, diffuse),
    FBX_PROPERTY("3dsMax|Parameters|base_color", material_properties, diffuse),
    FBX_PROPERTY("3dsMax|main|basecolor", material_properties, diffuse),
    FBX_PROPERTY("EmissiveColor", material_properties, emissive),
    FBX_PROPERTY("EmissiveFactor", material_properties, emissive_factor),
    FBX_PROPERTY("TransparentColor", material_properties, transparent),
    FBX_PROPERTY("TransparencyFactor", material_properties, transparency),
    FBX_PROPERTY("Opacity", material_properties, opacity),
    {0}};

static const fbx_property texture_table[] = {
    FBX_PROPERTY("Translation", texture_properties, translation),
    FBX_PROPERTY("Rotation", texture_properties, rotation),
    FBX_PROPERTY("Scaling", texture_properties, scaling),
    FBX_PROPERTY("WrapModeU", texture_properties, wrap_u),
    FBX_PROPERTY("WrapModeV", texture_properties, wrap_v),
    {0}};

/* The role of a texture on a property, or -1. */
static int role_of(tb_span property) {
    static const struct {
        const char *property;
        tb_texture_role role;
    } roles[] = {{"DiffuseColor", TB_BASE_MAP},
                 {"Maya|TEX_color_map", TB_BASE_MAP},
                 {"Maya|baseColor", TB_BASE_MAP},
                 {"3dsMax|Parameters|base_color_map", TB_BASE_MAP},
                 {"3dsMax|main|base_color_map", TB_BASE_MAP},
                 {"NormalMap", TB_NORMAL_MAP},
                 {"Maya|TEX_normal_map", TB_NORMAL_MAP},
                 {"3dsMax|main|norm_map", TB_NORMAL_MAP},
                 {"EmissiveColor", TB_EMISSION_MAP},
                 {"Maya|TEX_emissive_map", TB_EMISSION_MAP},
                 {"Maya|emissionColor", TB_EMISSION_MAP},
                 {"3dsMax|main|emit_color_map", TB_EMISSION_MAP}};
    for (size_t i = 0; i < TB_COUNT(roles); i++) {
        if (fbx_is(property, roles[i].property)) {
            return (int)roles[i].role;
        }
    }
    return -1;
}

/* A texture names its UV set. A name that the mesh lacks means the first. */
static int uv_set_of(const fbx_document *document, const fbx_node *texture,
                     const fbx_node *geometry) {
    const fbx_node *row = tb_fbx_property(document, texture, "UVSet");
    tb_span wanted = tb_fbx_value(document, row, FBX_PROPERTY_VALUE).body;
    for (int set = 0; geometry && wanted.size > 0 && set < TB_MAX_UV_SETS; set++) {
        const fbx_node *element = tb_fbx_element(geometry, tb_fbx_layer_kind(TB_UV0), set);
        tb_span name = tb_fbx_field(document, element, "Name").body;
        if (name.size == wanted.size && memcmp(name.data, wanted.data, name.size) == 0) {
            return set;
        }
    }
    return 0;
}

static tb_texture read_texture(const fbx_document *document, const fbx_object *object,
                               const fbx_node *geometry) {
    texture_properties p = {.scaling = {1, 1, 1}};
    tb_fbx_read_properties(document, object->node, texture_table, &p);
    float cosine = cosf(tb_radians(p.rotation.z));
    float sine = sinf(tb_radians(p.rotation.z));
    tb_vec2 u = {cosine * p.scaling.x, sine * p.scaling.x}; /* where the axes go, with v up */
    tb_vec2 v = {-sine * p.scaling.y, cosine * p.scaling.y};
    return (tb_texture){
        .picture = object->index,
        .uv_set = uv_set_of(document, object->node, geometry),
        .wrap_u = p.wrap_u != 0 ? TB_CLAMP : TB_REPEAT,
        .wrap_v = p.wrap_v != 0 ? TB_CLAMP : TB_REPEAT,
        .transform = {{u.x, -v.x, v.x + p.translation.x}, {-u.y, v.y, 1 - v.y - p.translation.y}}};
}

/* Returns whether a texture drives the transparency. */
static bool read_textures(const fbx_document *document, const fbx_object *object,
                          const fbx_node *geometry, tb_material *material) {
    bool see_through = false;
    FBX_EACH_LINK(link, object) {
        const fbx_object *texture = link->source;
        if (texture->class == FBX_LAYERED_TEXTURE) {
            texture = tb_fbx_linked(texture, FBX_TEXTURE);
        }
        if (!texture || texture->class != FBX_TEXTURE) {
            continue;
        }
        int role = role_of(link->property);
        if (role >= 0 && material->textures[role].picture < 0) {
            material->textures[role] = read_texture(document, texture, geometry);
        }
        see_through |= fbx_is(link->property, "TransparentColor") ||
                       fbx_is(link->property, "TransparencyFactor");
    }
    return see_through;
}

/* A texture takes the place of its property's colour, which exporters leave at any value. The
 * colour stands in for one that is missing. */
static bool has_picture(const tb_scene *scene, const tb_material *material, tb_texture_role role) {
    int index = material->textures[role].picture;
    return index >= 0 && (scene->pictures[index].path || scene->pictures[index].bytes.size > 0);
}

static tb_material read_material(fbx_file *file, const fbx_object *object, material_properties p,
                                 const fbx_node *geometry) {
    fbx_document *document = &file->document;
    const tb_vec3 white = {1, 1, 1};
    tb_material material = tb_material_defaults();
    material.name = tb_fbx_object_name(document, object);
    tb_fbx_read_properties(document, object->node, material_table, &p);
    bool see_through = read_textures(document, object, geometry, &material);
    bool mapped = has_picture(file->scene, &material, TB_BASE_MAP);
    tb_vec3 base = mapped ? white : tb_scale(p.diffuse, p.diffuse_factor);
    tb_vec3 emissive = has_picture(file->scene, &material, TB_EMISSION_MAP) ? white : p.emissive;
    float alpha =
        p.opacity != UNSTATED ? p.opacity : 1 - p.transparency * tb_dot(p.transparent, white) / 3;
    material.base_color = (tb_vec4){base.x, base.y, base.z, see_through ? 1 : tb_saturate(alpha)};
    material.emission = tb_scale(emissive, p.emissive_factor);
    material.alpha_mode = see_through || alpha < 1 ? TB_BLEND : TB_OPAQUE;
    return material;
}

/* Gives a node its materials, and notes for each the first geometry that it is on. */
static void assign(fbx_file *file, const fbx_object *object, int *first_meshes) {
    tb_node *node = &file->scene->nodes[object->index];
    node->materials =
        tb_fbx_alloc(&file->document, tb_fbx_count_linked(object, FBX_MATERIAL), sizeof(int));
    FBX_EACH_LINK(link, object) {
        if (node->materials && link->source->class == FBX_MATERIAL) {
            int material = link->source->index;
            node->materials[node->material_count++] = material;
            first_meshes[material] =
                first_meshes[material] < 0 ? node->mesh : first_meshes[material];
        }
    }
}

void tb_fbx_read_materials(fbx_file *file) {
    fbx_document *document = &file->document;
    tb_scene *scene = file->scene;
    uint32_t count = tb_fbx_number_objects(&file->objects, FBX_MATERIAL);
    scene->materials = tb_fbx_alloc(document, count, sizeof *scene->materials);
    int *first_meshes = tb_fbx_alloc(document, count, sizeof *first_meshes);
    if (document->out_of_memory) {
        return;
    }
    scene->material_count = count;
    memset(first_meshes, -1, count * sizeof *first_meshes);
    FBX_EACH_OBJECT(object, &file->objects) {
        if (object->class == FBX_MODEL) {
            assign(file, object, first_meshes);
        }
    }
    material_properties defaults = {
        .diffuse = {0.8F, 0.8F, 0.8F}, .diffuse_factor = 1, .emissive_factor = 1};
    tb_fbx_read_properties(document, tb_fbx_template(document, "Material"), material_table,
                           &defaults);
    defaults.opacity = UNSTATED;
    FBX_EACH_OBJECT(object, &file->objects) {
        if (object->class == FBX_MATERIAL) {
            int mesh = first_meshes[object->index];
            scene->materials[object->index] = read_material(
                file, object, defaults, mesh < 0 ? NULL : file->geometries[mesh].node);
        }
    }
}
