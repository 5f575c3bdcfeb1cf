/* Skins and blend shapes. */
#include "formats/fbx/fbx.h"

#define MATRIX_SIZE 16
#define FULL_PERCENT 100.0F

void tb_fbx_want_deformers(fbx_file *file, fbx_array **wanted) {
    static const struct {
        const char *name;
        fbx_class class;
        fbx_number_type type;
    } arrays[] = {{"Indexes", FBX_CLUSTER, FBX_INTEGERS}, {"Weights", FBX_CLUSTER, FBX_FLOATS},
                  {"Transform", FBX_CLUSTER, FBX_FLOATS}, {"FullWeights", FBX_CHANNEL, FBX_FLOATS},
                  {"Indexes", FBX_SHAPE, FBX_INTEGERS},   {"Vertices", FBX_SHAPE, FBX_FLOATS},
                  {"Normals", FBX_SHAPE, FBX_FLOATS}};
    FBX_EACH_OBJECT(object, &file->objects) {
        for (size_t i = 0; i < TB_COUNT(arrays); i++) {
            if (object->class == arrays[i].class) {
                tb_fbx_want(&file->document, wanted, object->node, arrays[i].name, arrays[i].type);
            }
        }
    }
}

static bool take(fbx_object *object, fbx_class class) {
    bool untaken = object && object->class == class && !object->taken;
    if (untaken) {
        object->taken = true;
    }
    return untaken;
}

/* What the file calls Transform leads from the mesh's node to the bone, as they were bound. */
static tb_affine node_to_bone(const fbx_object *cluster) {
    const fbx_array *matrix = fbx_decoded(cluster->node, "Transform");
    if (matrix->count < MATRIX_SIZE) {
        return tb_affine_identity();
    }
    const tb_vec4 *columns = (const tb_vec4 *)matrix->floats;
    return (tb_affine){tb_xyz(columns[0]), tb_xyz(columns[1]), tb_xyz(columns[2]),
                       tb_xyz(columns[3])};
}

static void add_weights(const fbx_object *cluster, uint16_t joint, tb_mesh *mesh) {
    const fbx_array *vertices = fbx_decoded(cluster->node, "Indexes");
    const fbx_array *weights = fbx_decoded(cluster->node, "Weights");
    for (uint32_t i = 0; i < vertices->count && i < weights->count; i++) {
        if (vertices->integers[i] < mesh->vertex_count) {
            tb_influence_add(&mesh->influences[vertices->integers[i]], joint, weights->floats[i]);
        }
    }
}

static void read_skin(fbx_file *file, const fbx_object *object, const tb_node *node,
                      tb_skin *skin) {
    tb_mesh *mesh = &file->scene->meshes[node->mesh];
    uint32_t room = tb_fbx_count_linked(object, FBX_CLUSTER);
    skin->joints = tb_fbx_alloc(&file->document, room, sizeof *skin->joints);
    skin->inverse_binds = tb_fbx_alloc(&file->document, room, sizeof *skin->inverse_binds);
    mesh->influences = tb_fbx_alloc(&file->document, mesh->vertex_count, sizeof *mesh->influences);
    if (file->document.out_of_memory) {
        return;
    }
    FBX_EACH_LINK(link, object) {
        const fbx_object *bone =
            take(link->source, FBX_CLUSTER) ? tb_fbx_linked(link->source, FBX_MODEL) : NULL;
        if (bone && skin->joint_count <= UINT16_MAX) {
            uint32_t joint = skin->joint_count++;
            skin->joints[joint] = bone->index;
            skin->inverse_binds[joint] =
                tb_affine_multiply(node_to_bone(link->source), node->geometry);
            add_weights(link->source, (uint16_t)joint, mesh);
        }
    }
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        tb_influence_normalize(&mesh->influences[vertex]);
    }
}

/* A channel passes through its shapes in turn, and each is whole at its own percentage. */
static float shape_weight(const fbx_array *stops, uint32_t index, uint32_t count, float percent) {
    if (count == 1 || stops->count != count) { /* Blender keeps something else in that array */
        return index + 1 == count ? percent / FULL_PERCENT : 0;
    }
    float stop = stops->floats[index];
    bool falling = percent > stop && index + 1 < count;
    float neighbour = falling ? stops->floats[index + 1] : index > 0 ? stops->floats[index - 1] : 0;
    float weight = (percent - neighbour) / (stop - neighbour);
    bool may_be_negative = index == 0 && !falling;
    return isfinite(weight) && (weight > 0 || may_be_negative) ? weight : 0;
}

static bool read_offsets(const fbx_object *object, const tb_mesh *mesh, tb_shape *shape) {
    const fbx_array *vertices = fbx_decoded(object->node, "Indexes");
    const fbx_array *offsets = fbx_decoded(object->node, "Vertices");
    const fbx_array *normals = fbx_decoded(object->node, "Normals");
    shape->count = vertices->count;
    shape->vertices = vertices->integers;
    shape->offsets = (tb_vec3 *)offsets->floats;
    shape->normal_offsets = normals->count / 3 >= shape->count ? (tb_vec3 *)normals->floats : NULL;
    return shape->count == 0 ||
           (vertices->largest < mesh->vertex_count && offsets->count / 3 >= shape->count);
}

static void read_channel(fbx_file *file, const fbx_object *channel, const tb_mesh *mesh,
                         tb_buffer *shapes, tb_buffer *nodes, tb_log *log) {
    static const fbx_property table[] = {{"DeformPercent", 0, sizeof(float)}, {0}};
    fbx_document *document = &file->document;
    double stated = tb_fbx_field(document, channel->node, "DeformPercent").number;
    float percent = fabs(stated) < INT32_MAX ? (float)stated : 0;
    tb_fbx_read_properties(document, channel->node, table, &percent);
    const fbx_array *stops = fbx_decoded(channel->node, "FullWeights");
    uint32_t count = tb_fbx_count_linked(channel, FBX_SHAPE);
    uint32_t index = 0;
    FBX_EACH_LINK(link, channel) {
        if (link->source->class != FBX_SHAPE) {
            continue;
        }
        tb_shape shape = {tb_fbx_object_name(document, index + 1 == count ? channel : link->source),
                          shape_weight(stops, index, count, percent)};
        if (read_offsets(link->source, mesh, &shape)) {
            tb_buffer_append(shapes, &shape, sizeof shape);
            tb_buffer_append(nodes, (const void *)&link->source->node, sizeof(fbx_node *));
        } else {
            tb_warn(log, "blend shape '%s' does not fit its mesh, and is not drawn", shape.name);
        }
        index++;
    }
}

static void read_shapes(fbx_file *file, const fbx_object *geometry, tb_log *log) {
    tb_mesh *mesh = &file->scene->meshes[geometry->index];
    tb_buffer shapes = {0};
    tb_buffer nodes = {0};
    FBX_EACH_LINK(deformer, geometry) {
        if (!take(deformer->source, FBX_BLEND_SHAPE)) {
            continue;
        }
        FBX_EACH_LINK(channel, deformer->source) {
            if (take(channel->source, FBX_CHANNEL)) {
                read_channel(file, channel->source, mesh, &shapes, &nodes, log);
            }
        }
    }
    file->geometries[geometry->index].shapes = (fbx_node **)tb_fbx_keep(&file->document, &nodes);
    mesh->shapes = tb_fbx_keep(&file->document, &shapes);
    mesh->shape_count = (uint32_t)(shapes.size / sizeof *mesh->shapes);
}

void tb_fbx_read_deformers(fbx_file *file, tb_log *log) {
    tb_scene *scene = file->scene;
    scene->skins = tb_fbx_alloc(&file->document, scene->mesh_count, sizeof *scene->skins);
    FBX_EACH_OBJECT(object, &file->objects) {
        fbx_object *geometry = object->class == FBX_MODEL ? tb_fbx_linked(object, FBX_MESH) : NULL;
        if (!geometry || file->document.out_of_memory) {
            continue;
        }
        tb_node *node = &scene->nodes[object->index];
        int *skin = &file->geometries[node->mesh].skin;
        if (take(geometry, FBX_MESH)) {
            fbx_object *deformer = tb_fbx_linked(geometry, FBX_SKIN);
            *skin = take(deformer, FBX_SKIN) ? (int)scene->skin_count++ : -1;
            if (*skin >= 0) {
                read_skin(file, deformer, node, &scene->skins[*skin]);
            }
            read_shapes(file, geometry, log);
        }
        node->skin = *skin;
    }
}
