/* Models: the hierarchy, its transforms and what is visible, and the file's axes and units. */
#include "formats/fbx/fbx.h"

#define CENTIMETRES_PER_METRE 100

/* How a node takes its parent's scale, by the value of InheritType. */
enum { SCALE_IN_OWN_AXES, SCALE_IN_PARENT_AXES, SCALE_WITHOUT_PARENT };

typedef struct model_properties {
    tb_vec3 translation, rotation, scaling;
    tb_vec3 pre_rotation, post_rotation;
    tb_vec3 rotation_offset, rotation_pivot, scaling_offset, scaling_pivot;
    tb_vec3 geometric_translation, geometric_rotation, geometric_scaling;
    float rotation_order, rotation_active, for_limits_only, inherit_type;
    float visibility, show, inherits_visibility;
} model_properties;

#define ROW(name, field) FBX_PROPERTY(name, model_properties, field)

static const fbx_property model_table[] = {ROW("Lcl Translation", translation),
                                           ROW("Lcl Rotation", rotation),
                                           ROW("Lcl Scaling", scaling),
                                           ROW("PreRotation", pre_rotation),
                                           ROW("PostRotation", post_rotation),
                                           ROW("RotationOffset", rotation_offset),
                                           ROW("RotationPivot", rotation_pivot),
                                           ROW("ScalingOffset", scaling_offset),
                                           ROW("ScalingPivot", scaling_pivot),
                                           ROW("GeometricTranslation", geometric_translation),
                                           ROW("GeometricRotation", geometric_rotation),
                                           ROW("GeometricScaling", geometric_scaling),
                                           ROW("RotationOrder", rotation_order),
                                           ROW("RotationActive", rotation_active),
                                           ROW("RotationSpaceForLimitOnly", for_limits_only),
                                           ROW("InheritType", inherit_type),
                                           ROW("Visibility", visibility),
                                           ROW("Show", show),
                                           ROW("Visibility Inheritance", inherits_visibility),
                                           {0}};

/* A node whose parent is placed, and what its own children need of it. */
typedef struct placement {
    const fbx_object *object;
    tb_affine stretch; /* the scale and shear of its world transform, in its own axes */
    tb_vec3 scaling;
    bool lower_detail;
} placement;

static const tb_vec3 unit_axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

static tb_affine scaling_by(tb_vec3 factors) {
    return tb_affine_compose((tb_vec3){0}, (tb_vec4){0, 0, 0, 1}, factors);
}

static tb_affine product(tb_affine a, tb_affine b, tb_affine c) {
    return tb_affine_multiply(a, tb_affine_multiply(b, c));
}

static tb_affine euler(tb_vec3 degrees, float order) {
    static const char orders[][4] = {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"}; /* first to last */
    const float angles[] = {degrees.x, degrees.y, degrees.z};
    size_t row = order >= 0 && order < 6 ? (size_t)order : 0;
    tb_affine rotation = tb_affine_identity();
    for (const char *letter = orders[row]; *letter; letter++) {
        int axis = *letter - 'x';
        rotation = tb_affine_multiply(tb_affine_rotation(unit_axes[axis], angles[axis]), rotation);
    }
    return rotation;
}

static tb_affine local_rotation(const model_properties *p) {
    if (p->rotation_active == 0 || p->for_limits_only != 0) {
        return euler(p->rotation, 0);
    }
    return product(euler(p->pre_rotation, 0), euler(p->rotation, p->rotation_order),
                   tb_affine_inverse(euler(p->post_rotation, 0)));
}

/* Scales about one pivot, turns about another, and moves. */
static tb_affine local_transform(const model_properties *p, const placement *parent,
                                 placement *own) {
    tb_affine rotation = local_rotation(p);
    tb_affine scaling = scaling_by(p->scaling);
    tb_affine local = tb_affine_multiply(rotation, scaling);
    own->scaling = p->scaling;
    if (p->inherit_type == SCALE_IN_OWN_AXES || p->inherit_type == SCALE_WITHOUT_PARENT) {
        tb_affine undone = p->inherit_type == SCALE_WITHOUT_PARENT
                               ? tb_affine_inverse(scaling_by(parent->scaling))
                               : tb_affine_identity();
        own->stretch = product(parent->stretch, undone, scaling);
        local = product(tb_affine_inverse(parent->stretch), rotation, own->stretch);
    } else {
        own->stretch = product(tb_affine_inverse(rotation), parent->stretch, local);
    }
    tb_vec3 origin = tb_sub(p->scaling_pivot, tb_mul(p->scaling, p->scaling_pivot));
    origin = tb_sub(tb_add(origin, p->scaling_offset), p->rotation_pivot);
    origin = tb_add(tb_transform_vector(&rotation, origin), p->rotation_pivot);
    local.origin = tb_add(origin, tb_add(p->rotation_offset, p->translation));
    return local;
}

static void place(fbx_file *file, model_properties p, const placement *parent, placement *own) {
    tb_node *node = &file->scene->nodes[own->object->index];
    tb_fbx_read_properties(&file->document, own->object->node, model_table, &p);
    node->local = local_transform(&p, parent, own);
    node->geometry =
        tb_affine_multiply(euler(p.geometric_rotation, 0), scaling_by(p.geometric_scaling));
    node->geometry.origin = p.geometric_translation;
    bool parent_hidden = node->parent >= 0 && file->scene->nodes[node->parent].hidden;
    node->hidden = own->lower_detail || p.visibility == 0 || p.show == 0 ||
                   (parent_hidden && p.inherits_visibility != 0);
}

/* Places parents before their children. A loop is never reached, and tb_scene_update refuses it. */
static void place_all(fbx_file *file, placement *queue) {
    model_properties defaults = {.scaling = {1, 1, 1},
                                 .geometric_scaling = {1, 1, 1},
                                 .visibility = 1,
                                 .show = 1,
                                 .inherits_visibility = 1};
    tb_fbx_read_properties(&file->document, tb_fbx_template(&file->document, "Model"), model_table,
                           &defaults);
    const placement root = {.stretch = tb_affine_identity(), .scaling = {1, 1, 1}};
    const tb_node *nodes = file->scene->nodes;
    size_t count = 0;
    FBX_EACH_OBJECT(object, &file->objects) {
        if (object->class == FBX_MODEL && nodes[object->index].parent < 0) {
            queue[count].object = object;
            place(file, defaults, &root, &queue[count++]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const fbx_object *parent = queue[i].object;
        bool levels = fbx_is(tb_fbx_value(&file->document, parent->node, 2).body, "LodGroup");
        size_t first = count;
        FBX_EACH_LINK(link, parent) {
            fbx_object *child = link->source;
            if (child->class == FBX_MODEL && nodes[child->index].parent == parent->index &&
                !child->taken) {
                child->taken = true;
                bool lower_detail = queue[i].lower_detail || (levels && count > first);
                queue[count] = (placement){.object = child, .lower_detail = lower_detail};
                place(file, defaults, &queue[i], &queue[count++]);
            }
        }
    }
}

static void attach(fbx_file *file, const fbx_object *object) {
    tb_node *node = &file->scene->nodes[object->index];
    node->name = tb_fbx_object_name(&file->document, object);
    const fbx_object *mesh = tb_fbx_linked(object, FBX_MESH);
    node->mesh = mesh ? mesh->index : -1;
    FBX_EACH_LINK(link, object) {
        /* A link to a property, such as a camera's target, makes no child. */
        if (link->source->class == FBX_MODEL && link->property.size == 0) {
            file->scene->nodes[link->source->index].parent = object->index;
        }
    }
}

typedef struct global_settings {
    float axes[3]; /* which of the file's axes point right, up and to the front */
    float signs[3];
    float centimetres; /* in a unit */
} global_settings;

static tb_affine root_transform(const fbx_document *document, tb_log *log) {
    static const fbx_property table[] = {
        FBX_PROPERTY("CoordAxis", global_settings, axes[0]),
        FBX_PROPERTY("UpAxis", global_settings, axes[1]),
        FBX_PROPERTY("FrontAxis", global_settings, axes[2]),
        FBX_PROPERTY("CoordAxisSign", global_settings, signs[0]),
        FBX_PROPERTY("UpAxisSign", global_settings, signs[1]),
        FBX_PROPERTY("FrontAxisSign", global_settings, signs[2]),
        FBX_PROPERTY("UnitScaleFactor", global_settings, centimetres),
        {0}};
    global_settings stated = {{0, 1, 2}, {1, 1, 1}, 1};
    tb_fbx_read_properties(document, tb_fbx_child(&document->root, "GlobalSettings"), table,
                           &stated);
    tb_vec3 columns[3] = {{0}};
    for (int i = 0; i < 3; i++) {
        int axis = (int)tb_clamp(stated.axes[i], 0, 2);
        columns[axis] = tb_scale(unit_axes[i], stated.signs[i] < 0 ? -1.0F : 1.0F);
    }
    tb_affine axes = {columns[0], columns[1], columns[2]};
    if (tb_affine_determinant(&axes) == 0) {
        tb_warn(log, "the file gives one axis two directions; taking +Y as up and +Z as the front");
        axes = tb_affine_identity();
    }
    float metres = (stated.centimetres > 0 ? stated.centimetres : 1) / CENTIMETRES_PER_METRE;
    return tb_affine_multiply(scaling_by((tb_vec3){metres, metres, metres}), axes);
}

void tb_fbx_read_nodes(fbx_file *file, tb_log *log) {
    tb_scene *scene = file->scene;
    scene->root = root_transform(&file->document, log);
    uint32_t count = tb_fbx_number_objects(&file->objects, FBX_MODEL);
    scene->nodes = tb_fbx_alloc(&file->document, count, sizeof *scene->nodes);
    placement *queue = tb_fbx_alloc(&file->document, count, sizeof *queue);
    if (!scene->nodes || !queue) {
        return;
    }
    for (; scene->node_count < count; scene->node_count++) {
        scene->nodes[scene->node_count] = tb_node_defaults();
    }
    FBX_EACH_OBJECT(object, &file->objects) {
        if (object->class == FBX_MODEL) {
            attach(file, object);
        }
    }
    place_all(file, queue);
}
