/* The glTF, GLB and VRM format: nodes, skins and the humanoid, and the format's row. */
#include "formats/gltf/accessor.h"

#include <string.h>

static tb_affine from_columns(const float m[GLTF_MATRIX_SIZE]) {
    return (tb_affine){
        {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

static tb_affine local_transform(const json_t *json) {
    if (json_array_size(json_object_get(json, "matrix")) == GLTF_MATRIX_SIZE) {
        float matrix[GLTF_MATRIX_SIZE] = {0};
        tb_gltf_numbers(json_object_get(json, "matrix"), matrix, GLTF_MATRIX_SIZE);
        return from_columns(matrix);
    }
    tb_vec3 translation = {0, 0, 0};
    tb_vec4 rotation = {0, 0, 0, 1};
    tb_vec3 scale = {1, 1, 1};
    tb_gltf_numbers(json_object_get(json, "translation"), &translation, 3);
    tb_gltf_numbers(json_object_get(json, "rotation"), &rotation, 4);
    tb_gltf_numbers(json_object_get(json, "scale"), &scale, 3);
    return tb_affine_compose(translation, rotation, scale);
}

static void set_weights(tb_mesh *mesh, const json_t *owner) {
    const json_t *weights = json_object_get(owner, "weights");
    for (uint32_t i = 0; i < mesh->shape_count && i < json_array_size(weights); i++) {
        const double far_beyond_use = 1e6;
        double weight = json_number_value(json_array_get(weights, i));
        mesh->shapes[i].weight = fabs(weight) < far_beyond_use ? (float)weight : 0;
    }
}

/* `materials` holds, by mesh, the list that all of its nodes share. */
static tb_status show_mesh(tb_gltf *gltf, const json_t *json, int **materials, tb_node *node,
                           tb_log *log) {
    tb_scene *scene = &gltf->model->scene;
    tb_mesh *mesh = &scene->meshes[node->mesh];
    if (!materials[node->mesh]) {
        int *list = TB_NEW(&gltf->model->arena, int, mesh->run_count);
        if (!list) {
            return tb_out_of_memory(log);
        }
        for (uint32_t run = 0; run < mesh->run_count; run++) {
            const json_t *primitive = gltf->primitives[node->mesh][run].json;
            list[run] =
                tb_gltf_index(json_object_get(primitive, "material"), scene->material_count);
        }
        materials[node->mesh] = list;
        set_weights(mesh, tb_gltf_item(gltf, "meshes", json_object_get(json, "mesh")));
        set_weights(mesh, json);
    }
    node->materials = materials[node->mesh];
    node->material_count = mesh->run_count;
    return TB_OK;
}

static tb_status adopt_children(tb_scene *scene, const json_t *json, uint32_t parent, tb_log *log) {
    const json_t *children = json_object_get(json, "children");
    for (size_t i = 0; i < json_array_size(children); i++) {
        int child = tb_gltf_index(json_array_get(children, i), scene->node_count);
        if (child < 0 || scene->nodes[child].parent >= 0) {
            return tb_gltf_damaged(log, "a child of node %u is missing or has two parents", parent);
        }
        scene->nodes[child].parent = (int)parent;
    }
    return TB_OK;
}

static tb_status read_nodes(tb_gltf *gltf, tb_log *log) {
    tb_scene *scene = &gltf->model->scene;
    const json_t *nodes = tb_gltf_list(gltf, "nodes");
    scene->node_count = (uint32_t)json_array_size(nodes);
    scene->nodes = TB_NEW(&gltf->model->arena, tb_node, scene->node_count);
    int **materials = TB_NEW(&gltf->model->arena, int *, scene->mesh_count);
    if (!scene->nodes || !materials) {
        return tb_out_of_memory(log);
    }
    size_t skin_count =
        gltf->model->options.geometry_only ? 0 : json_array_size(tb_gltf_list(gltf, "skins"));
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const json_t *json = json_array_get(nodes, i);
        tb_node *node = &scene->nodes[i];
        *node = tb_node_defaults();
        node->name = tb_gltf_text(json, "name");
        node->local = local_transform(json);
        node->mesh = tb_gltf_index(json_object_get(json, "mesh"), scene->mesh_count);
        node->skin = tb_gltf_index(json_object_get(json, "skin"), skin_count);
        if (node->mesh >= 0) {
            TB_TRY(show_mesh(gltf, json, materials, node, log));
        }
    }
    for (uint32_t i = 0; i < scene->node_count; i++) {
        TB_TRY(adopt_children(scene, json_array_get(nodes, i), i, log));
    }
    return TB_OK;
}

/* Hides the nodes that the default scene does not reach, or that are switched off. */
static tb_status hide_nodes(tb_gltf *gltf, tb_log *log) {
    tb_scene *scene = &gltf->model->scene;
    const json_t *scenes = tb_gltf_list(gltf, "scenes");
    int shown = tb_gltf_index(json_object_get(gltf->root, "scene"), json_array_size(scenes));
    const json_t *roots = json_object_get(json_array_get(scenes, tb_max_int(shown, 0)), "nodes");
    if (!roots) {
        return TB_OK;
    }
    const json_t **waiting = TB_NEW(&gltf->model->arena, const json_t *, scene->node_count + 1);
    if (!waiting) {
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < scene->node_count; i++) {
        scene->nodes[i].hidden = true;
    }
    waiting[0] = roots;
    for (size_t count = 1; count > 0;) {
        const json_t *list = waiting[--count];
        for (size_t i = 0; i < json_array_size(list); i++) {
            int node = tb_gltf_index(json_array_get(list, i), scene->node_count);
            const json_t *json = tb_gltf_item(gltf, "nodes", json_array_get(list, i));
            const json_t *visibility = tb_gltf_extension(json, "KHR_node_visibility");
            if (node >= 0 && scene->nodes[node].hidden &&
                !json_is_false(json_object_get(visibility, "visible"))) {
                scene->nodes[node].hidden = false;
                waiting[count++] = json_object_get(json, "children");
            }
        }
    }
    return TB_OK;
}

static tb_status read_skin(tb_gltf *gltf, const json_t *json, tb_skin *skin, tb_log *log) {
    tb_arena *arena = &gltf->model->arena;
    const json_t *joints = json_object_get(json, "joints");
    const json_t *binds = json_object_get(json, "inverseBindMatrices");
    tb_accessor accessor = {0};
    if (binds) {
        TB_TRY(tb_accessor_open(gltf, binds, &accessor, log));
    }
    skin->joint_count = (uint32_t)json_array_size(joints);
    if (binds && (accessor.width != GLTF_MATRIX_SIZE || accessor.count < skin->joint_count)) {
        return tb_gltf_damaged(log, "skin '%.100s' lacks bind matrices for its joints",
                               tb_gltf_text(json, "name"));
    }
    skin->joints = TB_NEW(arena, int, skin->joint_count);
    skin->inverse_binds = TB_NEW(arena, tb_affine, skin->joint_count);
    accessor.count = accessor.sparse_count > 0 ? accessor.count : skin->joint_count;
    float *matrices = TB_NEW(arena, float, (size_t)GLTF_MATRIX_SIZE *accessor.count);
    if (!skin->joints || !skin->inverse_binds || !matrices) {
        return tb_out_of_memory(log);
    }
    tb_accessor_read_floats(&accessor, GLTF_MATRIX_SIZE, matrices);
    for (size_t i = 0; i < skin->joint_count; i++) {
        const float *matrix = matrices + i * GLTF_MATRIX_SIZE;
        bool usable = binds && tb_all_finite(matrix, GLTF_MATRIX_SIZE);
        skin->joints[i] = tb_gltf_index(json_array_get(joints, i), gltf->model->scene.node_count);
        skin->inverse_binds[i] = usable ? from_columns(matrix) : tb_affine_identity();
    }
    return TB_OK;
}

static tb_status read_skins(tb_gltf *gltf, tb_log *log) {
    tb_scene *scene = &gltf->model->scene;
    const json_t *skins = tb_gltf_list(gltf, "skins");
    scene->skin_count = (uint32_t)json_array_size(skins);
    scene->skins = TB_NEW(&gltf->model->arena, tb_skin, scene->skin_count);
    if (!scene->skins) {
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < scene->skin_count; i++) {
        TB_TRY(read_skin(gltf, json_array_get(skins, i), &scene->skins[i], log));
    }
    return TB_OK;
}

/* VRM 1.0 has its bones in an object, and 0.x in a list. */
static int humanoid_bone(const tb_scene *scene, const json_t *bones, const char *name) {
    const json_t *bone = json_object_get(bones, name);
    for (size_t i = 0; i < json_array_size(bones); i++) {
        if (strcmp(tb_gltf_text(json_array_get(bones, i), "bone"), name) == 0) {
            bone = json_array_get(bones, i);
        }
    }
    return tb_gltf_index(json_object_get(bone, "node"), scene->node_count);
}

static void read_humanoid(tb_gltf *gltf) {
    tb_scene *scene = &gltf->model->scene;
    const json_t *current = tb_gltf_extension(gltf->root, "VRMC_vrm");
    const json_t *vrm = current ? current : tb_gltf_extension(gltf->root, "VRM");
    const json_t *bones = json_object_get(json_object_get(vrm, "humanoid"), "humanBones");
    scene->vrm = vrm != NULL;
    scene->head = humanoid_bone(scene, bones, "head");
    scene->neck = humanoid_bone(scene, bones, "neck");
    scene->eyes[0] = humanoid_bone(scene, bones, "leftEye");
    scene->eyes[1] = humanoid_bone(scene, bones, "rightEye");
    if (vrm && !current) { /* VRM 0.x faces -Z */
        scene->root.x.x = -1;
        scene->root.z.z = -1;
    }
}

static tb_status read_gltf(tb_model *model, tb_log *log) {
    tb_gltf *gltf = TB_NEW(&model->arena, tb_gltf, 1);
    if (!gltf) {
        return tb_out_of_memory(log);
    }
    gltf->model = model;
    model->document = gltf;
    model->scene.tangents_used = true;
    TB_TRY(tb_gltf_open(gltf, log));
    TB_TRY(tb_gltf_read_meshes(gltf, log));
    TB_TRY(tb_gltf_read_materials(gltf, log));
    TB_TRY(read_nodes(gltf, log));
    TB_TRY(hide_nodes(gltf, log));
    read_humanoid(gltf);
    return model->options.geometry_only ? TB_OK : read_skins(gltf, log);
}

static void release_gltf(tb_model *model) {
    const tb_gltf *gltf = model->document;
    if (gltf) {
        json_decref(gltf->root);
    }
}

const tb_model_format tb_gltf_format = {
    .extensions = {"glb", "gltf", "vrm"},
    .traits = {.name = "glTF",
               .slots = (1U << TB_SLOT_COUNT) - 1,
               .uv_width = 2,
               .color_width = 4,
               .corner_data = true},
    .read = read_gltf,
    .patch = tb_gltf_patch,
    .release = release_gltf,
};
