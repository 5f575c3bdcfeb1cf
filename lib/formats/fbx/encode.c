#include "formats/fbx/encode.h"

#include "base/session.h"
#include "base/text.h"
#include "formats/fbx/layers.h"
#include "formats/fbx/records.h"
#include "formats/seal.h"

#include <stdlib.h>

#define FULL_PERCENT 100.0F
#define SCENE_ROOT INT64_C(0)
#define FIRST_ID 1000000 /* nodes, then materials, then all else as it is written */

/* The versions of the records, as Autodesk's SDK has them. */
enum {
    PLAIN_VERSION = 100,
    LAYER_VERSION = 101,
    MATERIAL_VERSION = 102,
    MESH_VERSION = 124,
    MODEL_VERSION = 232,
    SETTINGS_VERSION = 1000
};

typedef struct connection {
    int64_t child;
    int64_t parent;
} connection;

typedef struct encoder {
    fbx_records out;
    const tb_scene *scene;
    int64_t next_id;
    tb_buffer connections;
} encoder;

static int64_t node_id(int node) {
    return node < 0 ? SCENE_ROOT : FIRST_ID + (int64_t)node;
}

static int64_t material_id(const encoder *self, int material) {
    return FIRST_ID + (int64_t)self->scene->node_count + material;
}

static void join(encoder *self, int64_t child, int64_t parent) {
    tb_buffer_append(&self->connections, &(connection){child, parent}, sizeof(connection));
}

/* Opens an object that belongs to `parent`. */
static int64_t open_object(encoder *self, const char *record, const char *name, const char *class,
                           const char *kind, int64_t parent) {
    tb_fbx_open(&self->out, record, "LNS", self->next_id, name, class, kind);
    join(self, self->next_id, parent);
    return self->next_id++;
}

static void put_integer_property(fbx_records *out, const char *name, int value) {
    tb_fbx_leaf(out, "P", "SSSSI", name, "int", "Integer", "", value);
}

static void put_vector_property(fbx_records *out, const char *name, const char *type, tb_vec3 v) {
    tb_fbx_leaf(out, "P", "SSSSDDD", name, type, "", "A", (double)v.x, (double)v.y, (double)v.z);
}

static void put_settings(fbx_records *out) {
    static const char *const axes[][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    const double centimetres_in_a_unit = 100;
    tb_fbx_open(out, "GlobalSettings", "");
    tb_fbx_leaf(out, "Version", "I", SETTINGS_VERSION);
    tb_fbx_open(out, "Properties70", "");
    for (int axis = 0; axis < 3; axis++) {
        put_integer_property(out, axes[axis][0], axis);
        put_integer_property(out, axes[axis][1], 1);
    }
    tb_fbx_leaf(out, "P", "SSSSD", "UnitScaleFactor", "double", "Number", "",
                centimetres_in_a_unit);
    tb_fbx_close(out);
    tb_fbx_close(out);
    tb_fbx_open(out, "Documents", "");
    tb_fbx_leaf(out, "Count", "I", 1);
    tb_fbx_open(out, "Document", "LSS", (int64_t)FIRST_ID - 1, "", "Scene");
    tb_fbx_leaf(out, "RootNode", "L", SCENE_ROOT);
    tb_fbx_close(out);
    tb_fbx_close(out);
}

/* Readers need the classes here, and take the counts for a hint. */
static void put_definitions(fbx_records *out, const tb_scene *scene) {
    const struct {
        const char *name;
        uint32_t count;
    } classes[] = {{"Model", scene->node_count},
                   {"NodeAttribute", scene->node_count - scene->mesh_count},
                   {"Geometry", scene->mesh_count},
                   {"Material", scene->material_count},
                   {"Deformer", scene->mesh_count}};
    tb_fbx_open(out, "Definitions", "");
    tb_fbx_leaf(out, "Version", "I", PLAIN_VERSION);
    for (size_t i = 0; i < TB_COUNT(classes); i++) {
        tb_fbx_open(out, "ObjectType", "S", classes[i].name);
        tb_fbx_leaf(out, "Count", "I", (int)classes[i].count);
        tb_fbx_close(out);
    }
    tb_fbx_close(out);
}

/* Turns about X, then Y, then Z. X comes from what Z leaves, which holds where Y is a right angle.
 */
static tb_vec3 euler_degrees(const tb_affine *m) {
    float z = atan2f(m->x.y, m->x.x);
    float y = atan2f(-m->x.z, hypotf(m->x.x, m->x.y));
    float x = atan2f(sinf(z) * m->z.x - cosf(z) * m->z.y, cosf(z) * m->y.y - sinf(z) * m->y.x);
    return (tb_vec3){tb_degrees(x), tb_degrees(y), tb_degrees(z)};
}

static void put_node(encoder *self, int index) {
    fbx_records *out = &self->out;
    const tb_node *node = &self->scene->nodes[index];
    const char *kind = node->mesh >= 0 ? "Mesh" : "LimbNode";
    tb_fbx_open(out, "Model", "LNS", node_id(index), node->name, "Model", kind);
    tb_fbx_leaf(out, "Version", "I", MODEL_VERSION);
    tb_fbx_open(out, "Properties70", "");
    put_integer_property(out, "DefaultAttributeIndex", 0);
    tb_fbx_leaf(out, "P", "SSSSI", "InheritType", "enum", "", "", 1);
    put_vector_property(out, "Lcl Translation", "Lcl Translation", node->local.origin);
    put_vector_property(out, "Lcl Rotation", "Lcl Rotation", euler_degrees(&node->local));
    tb_fbx_close(out);
    tb_fbx_close(out);
    join(self, node_id(index), node_id(node->parent));
    for (uint32_t slot = 0; slot < node->material_count; slot++) {
        join(self, material_id(self, node->materials[slot]), node_id(index));
    }
    if (node->mesh < 0) {
        open_object(self, "NodeAttribute", node->name, "NodeAttribute", kind, node_id(index));
        tb_fbx_leaf(out, "TypeFlags", "S", "Skeleton");
        tb_fbx_close(out);
    }
}

static void put_material(encoder *self, int index) {
    fbx_records *out = &self->out;
    const tb_material *material = &self->scene->materials[index];
    tb_fbx_open(out, "Material", "LNS", material_id(self, index), material->name, "Material", "");
    tb_fbx_leaf(out, "Version", "I", MATERIAL_VERSION);
    tb_fbx_leaf(out, "ShadingModel", "S", "lambert");
    tb_fbx_open(out, "Properties70", "");
    put_vector_property(out, "DiffuseColor", "Color", tb_xyz(material->base_color));
    tb_fbx_close(out);
    tb_fbx_close(out);
}

static void open_element(fbx_records *out, const char *element, int number, const char *mapping,
                         bool indexed) {
    char name[sizeof "uv-2147483648"];
    tb_format(name, sizeof name, "uv%d", number);
    tb_fbx_open(out, element, "I", number);
    tb_fbx_leaf(out, "Version", "I", LAYER_VERSION);
    tb_fbx_leaf(out, "Name", "S", strcmp(element, "LayerElementUV") == 0 ? name : "");
    tb_fbx_leaf(out, "MappingInformationType", "S", mapping);
    tb_fbx_leaf(out, "ReferenceInformationType", "S", indexed ? "IndexToDirect" : "Direct");
}

/* As exporters do, colours and UVs are indexed, and directions are not. */
static void put_attribute(fbx_records *out, const tb_mesh *mesh, int slot) {
    const fbx_layer_kind *kind = tb_fbx_layer_kind(slot);
    const tb_attribute *attribute = &mesh->attributes[slot];
    bool indexed = slot >= TB_COLOR;
    open_element(out, kind->element, fbx_layer_number(slot), "ByPolygonVertex", indexed);
    if (indexed) {
        tb_fbx_gather_floats(out, attribute->values, (size_t)attribute->count * kind->width);
    }
    for (uint32_t corner = 0; !indexed && corner < mesh->corner_count; corner++) {
        tb_fbx_gather_floats(out, tb_attribute_at(attribute, corner), 3);
    }
    tb_fbx_array_leaf(out, kind->values, 'd');
    if (indexed) {
        for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
            tb_fbx_gather_integer(out, attribute->indices ? attribute->indices[corner] : corner);
        }
        tb_fbx_array_leaf(out, kind->indices, 'i');
    }
    if (attribute->tag.text[0]) {
        tb_fbx_leaf(out, FBX_TAG_NODE, "S", attribute->tag.text);
    }
    tb_fbx_close(out);
}

static void put_binormals(fbx_records *out, const tb_mesh *mesh) {
    const tb_attribute *tangents = &mesh->attributes[TB_TANGENT];
    open_element(out, tb_fbx_binormals.element, 0, "ByPolygonVertex", false);
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
        tb_vec3 binormal =
            tb_scale(tb_cross(tb_attribute_vec3(&mesh->attributes[TB_NORMAL], corner),
                              tb_attribute_vec3(tangents, corner)),
                     tb_attribute_at(tangents, corner)[3]);
        tb_fbx_gather_floats(out, &binormal, 3);
    }
    tb_fbx_array_leaf(out, tb_fbx_binormals.values, 'd');
    tb_fbx_close(out);
}

static void put_slots(fbx_records *out, const tb_mesh *mesh) {
    open_element(out, "LayerElementMaterial", 0, "ByPolygon", true);
    for (const tb_mesh_run *run = mesh->runs; run < mesh->runs + mesh->run_count; run++) {
        for (uint32_t face = 0; face < run->face_count; face++) {
            tb_fbx_gather_integer(out, (uint32_t)run->material_slot);
        }
    }
    tb_fbx_array_leaf(out, "Materials", 'i');
    tb_fbx_close(out);
}

static void put_layer_entry(fbx_records *out, const char *element, int layer) {
    tb_fbx_open(out, "LayerElement", "");
    tb_fbx_leaf(out, "Type", "S", element);
    tb_fbx_leaf(out, "TypedIndex", "I", layer);
    tb_fbx_close(out);
}

/* Layer 0 lists one element of each kind, and each later one a UV set. */
static void put_layer(fbx_records *out, const tb_mesh *mesh, int layer) {
    tb_fbx_open(out, "Layer", "I", layer);
    tb_fbx_leaf(out, "Version", "I", PLAIN_VERSION);
    for (int slot = 0; slot < TB_SLOT_COUNT; slot++) {
        if (mesh->attributes[slot].values && fbx_layer_number(slot) == layer) {
            put_layer_entry(out, tb_fbx_layer_kind(slot)->element, layer);
        }
    }
    if (layer == 0 && mesh->attributes[TB_TANGENT].values) {
        put_layer_entry(out, tb_fbx_binormals.element, layer);
    }
    if (layer == 0) {
        put_layer_entry(out, "LayerElementMaterial", layer);
    }
    tb_fbx_close(out);
}

static tb_status put_geometry(fbx_records *out, const tb_mesh *mesh, tb_log *log) {
    tb_fbx_gather_floats(out, mesh->positions, (size_t)3 * mesh->vertex_count);
    tb_fbx_array_leaf(out, "Vertices", 'd');
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
        uint32_t vertex = mesh->corner_vertices[corner];
        tb_fbx_gather_integer(out, corner % 3 == 2 ? ~vertex : vertex);
    }
    tb_fbx_array_leaf(out, "PolygonVertexIndex", 'i');
    tb_fbx_leaf(out, "GeometryVersion", "I", MESH_VERSION);
    for (int slot = 0; slot < TB_SLOT_COUNT; slot++) {
        TB_TRY(tb_carry_on(log));
        if (mesh->attributes[slot].values) {
            put_attribute(out, mesh, slot);
        }
    }
    if (mesh->attributes[TB_TANGENT].values) {
        put_binormals(out, mesh);
    }
    put_slots(out, mesh);
    for (int layer = 0; layer < TB_MAX_UV_SETS; layer++) {
        if (layer == 0 || mesh->attributes[TB_UV0 + layer].values) {
            put_layer(out, mesh, layer);
        }
    }
    return TB_OK;
}

static void put_matrix(fbx_records *out, const char *name, const tb_affine *m) {
    const tb_vec3 columns[] = {m->x, m->y, m->z, m->origin};
    for (int i = 0; i < 4; i++) {
        tb_fbx_gather_floats(out, &columns[i], 3);
        tb_fbx_gather_floats(out, &(float){i == 3 ? 1 : 0}, 1);
    }
    tb_fbx_array_leaf(out, name, 'd');
}

/* The vertices that a joint moves, and by how much. */
typedef struct cluster {
    tb_buffer vertices;
    tb_buffer weights;
} cluster;

static void put_cluster(encoder *self, const cluster *moved, int bone, int64_t skin_id) {
    fbx_records *out = &self->out;
    const tb_node *node = &self->scene->nodes[bone];
    size_t count = moved->weights.size / sizeof(float);
    int64_t id = open_object(self, "Deformer", node->name, "SubDeformer", "Cluster", skin_id);
    join(self, node_id(bone), id);
    tb_fbx_leaf(out, "Version", "I", PLAIN_VERSION);
    tb_fbx_leaf(out, "UserData", "SS", "", "");
    for (size_t i = 0; i < moved->vertices.size / sizeof(uint32_t); i++) {
        tb_fbx_gather_integer(out, ((const uint32_t *)moved->vertices.data)[i]);
    }
    tb_fbx_array_leaf(out, "Indexes", 'i');
    tb_fbx_gather_floats(out, moved->weights.data, count);
    tb_fbx_array_leaf(out, "Weights", 'd');
    tb_affine to_bone = tb_affine_inverse(node->world);
    put_matrix(out, "Transform", &to_bone);
    put_matrix(out, "TransformLink", &node->world);
    tb_fbx_close(out);
}

static void put_skin(encoder *self, const tb_mesh *mesh, const tb_skin *skin, int64_t mesh_id) {
    cluster *clusters = tb_alloc_zeroed(skin->joint_count, sizeof *clusters);
    if (!clusters) {
        self->out.file->failed = true;
        return;
    }
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const tb_influence *own = &mesh->influences[vertex];
        for (int k = 0; k < TB_INFLUENCES; k++) {
            if (own->weights[k] > 0) {
                cluster *moved = &clusters[own->joints[k]];
                tb_buffer_append(&moved->vertices, &vertex, sizeof vertex);
                tb_buffer_append(&moved->weights, &own->weights[k], sizeof(float));
            }
        }
    }
    int64_t id = open_object(self, "Deformer", mesh->name, "Deformer", "Skin", mesh_id);
    tb_fbx_leaf(&self->out, "Version", "I", LAYER_VERSION);
    tb_fbx_close(&self->out);
    for (uint32_t joint = 0; joint < skin->joint_count; joint++) {
        cluster *moved = &clusters[joint];
        self->out.file->failed |= moved->vertices.failed || moved->weights.failed;
        if (moved->weights.size > 0) {
            put_cluster(self, moved, skin->joints[joint], id);
        }
        tb_buffer_free(&moved->vertices);
        tb_buffer_free(&moved->weights);
    }
    free(clusters);
}

/* A shape that moves nothing keeps its place in the list with one vertex that stays still. */
static void put_shape(encoder *self, const tb_shape *shape, int64_t deformer) {
    static const tb_vec3 still = {0};
    fbx_records *out = &self->out;
    uint32_t count = shape->count > 0 ? shape->count : 1;
    int64_t channel =
        open_object(self, "Deformer", shape->name, "SubDeformer", "BlendShapeChannel", deformer);
    tb_fbx_leaf(out, "Version", "I", PLAIN_VERSION);
    double percent = (double)(shape->weight * FULL_PERCENT);
    tb_fbx_open(out, "Properties70", "");
    tb_fbx_leaf(out, "P", "SSSSD", "DeformPercent", "Number", "", "A", percent);
    tb_fbx_close(out);
    tb_fbx_leaf(out, "DeformPercent", "D", percent);
    tb_fbx_gather_floats(out, &(float){FULL_PERCENT}, 1);
    tb_fbx_array_leaf(out, "FullWeights", 'd');
    tb_fbx_close(out);
    open_object(self, "Geometry", shape->name, "Geometry", "Shape", channel);
    tb_fbx_leaf(out, "Version", "I", PLAIN_VERSION);
    for (uint32_t i = 0; i < count; i++) {
        tb_fbx_gather_integer(out, i < shape->count ? shape->vertices[i] : 0);
    }
    tb_fbx_array_leaf(out, "Indexes", 'i');
    const tb_vec3 *offsets[] = {shape->offsets, shape->normal_offsets};
    for (int k = 0; k < 2; k++) {
        for (uint32_t i = 0; i < count; i++) {
            tb_fbx_gather_floats(out, offsets[k] && i < shape->count ? &offsets[k][i] : &still, 3);
        }
        tb_fbx_array_leaf(out, k == 0 ? "Vertices" : "Normals", 'd');
    }
    tb_fbx_close(out);
}

static tb_status put_mesh(encoder *self, int index, tb_log *log) {
    const tb_node *node = &self->scene->nodes[index];
    const tb_mesh *mesh = &self->scene->meshes[node->mesh];
    int64_t id = open_object(self, "Geometry", mesh->name, "Geometry", "Mesh", node_id(index));
    TB_TRY(put_geometry(&self->out, mesh, log));
    tb_fbx_close(&self->out);
    if (node->skin >= 0) {
        put_skin(self, mesh, &self->scene->skins[node->skin], id);
    }
    if (mesh->shape_count == 0) {
        return TB_OK;
    }
    int64_t deformer = open_object(self, "Deformer", mesh->name, "Deformer", "BlendShape", id);
    tb_fbx_leaf(&self->out, "Version", "I", PLAIN_VERSION);
    tb_fbx_close(&self->out);
    for (uint32_t i = 0; i < mesh->shape_count; i++) {
        TB_TRY(tb_carry_on(log));
        put_shape(self, &mesh->shapes[i], deformer);
    }
    return TB_OK;
}

static tb_status put_objects(encoder *self, tb_log *log) {
    const tb_scene *scene = self->scene;
    tb_fbx_open(&self->out, "Objects", "");
    for (uint32_t i = 0; i < scene->material_count; i++) {
        put_material(self, (int)i);
    }
    for (uint32_t i = 0; i < scene->node_count; i++) {
        put_node(self, (int)i);
        TB_TRY(scene->nodes[i].mesh >= 0 ? put_mesh(self, (int)i, log) : TB_OK);
    }
    tb_fbx_close(&self->out);
    const connection *all = (const connection *)self->connections.data;
    tb_fbx_open(&self->out, "Connections", "");
    for (size_t i = 0; i < self->connections.size / sizeof *all; i++) {
        tb_fbx_leaf(&self->out, "C", "SLL", "OO", all[i].child, all[i].parent);
    }
    tb_fbx_close(&self->out);
    return self->connections.failed ? tb_out_of_memory(log) : TB_OK;
}

tb_status tb_scene_encode_fbx(const tb_scene *scene, const char *kind, tb_buffer *file,
                              tb_log *log) {
    char seal[sizeof TB_SEAL_MARK + TB_SEAL_KIND_SIZE + sizeof TB_SEAL_BLANK];
    tb_format(seal, sizeof seal, TB_SEAL_MARK "%s" TB_SEAL_BLANK, kind);
    encoder self = {{file}, scene};
    self.next_id = material_id(&self, (int)scene->material_count);
    tb_fbx_start_file(&self.out, seal);
    put_settings(&self.out);
    put_definitions(&self.out, scene);
    tb_status status = put_objects(&self, log);
    tb_fbx_end_file(&self.out);
    tb_buffer_free(&self.connections);
    TB_TRY(status == TB_OK ? tb_carry_on(log) : status);
    if (file->size > UINT32_MAX) {
        return tb_fail(log, TB_UNSUPPORTED, "the model is over 4 GiB as an FBX; export less of it");
    }
    return file->failed ? tb_out_of_memory(log) : TB_OK;
}
