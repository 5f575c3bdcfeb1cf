/* Blend shapes and linear blend skinning. */
#include "base/parallel.h"
#include "mesh/surface.h"

#include <string.h>

tb_affine tb_posed_transform(const tb_posed_mesh *posed, uint32_t vertex) {
    if (!posed->joints) {
        return posed->rigid;
    }
    const tb_influence *influence = &posed->influences[vertex];
    tb_affine sum = {0};
    bool moved = false;
    for (int k = 0; k < TB_INFLUENCES; k++) {
        float weight = influence->weights[k];
        if (weight > 0 && influence->joints[k] < posed->joint_count) {
            const tb_affine *joint = &posed->joints[influence->joints[k]];
            sum.x = tb_add_scaled(sum.x, joint->x, weight);
            sum.y = tb_add_scaled(sum.y, joint->y, weight);
            sum.z = tb_add_scaled(sum.z, joint->z, weight);
            sum.origin = tb_add_scaled(sum.origin, joint->origin, weight);
            moved = true;
        }
    }
    return moved ? sum : posed->rigid;
}

static bool pose_joints(const tb_scene *scene, const tb_skin *skin, tb_arena *arena,
                        tb_posed_mesh *posed) {
    posed->joint_count = skin->joint_count;
    posed->joints = TB_NEW(arena, tb_affine, skin->joint_count);
    for (uint32_t i = 0; posed->joints && i < skin->joint_count; i++) {
        int joint = skin->joints[i];
        posed->joints[i] =
            joint < 0 ? posed->rigid
                      : tb_affine_multiply(scene->nodes[joint].world, skin->inverse_binds[i]);
    }
    return posed->joints != NULL;
}

static void add_offsets(const tb_shape *shape, const tb_vec3 *offsets, tb_vec3 *values) {
    for (uint32_t i = 0; i < shape->count; i++) {
        uint32_t vertex = shape->vertices[i];
        values[vertex] = tb_add_scaled(values[vertex], offsets[i], shape->weight);
    }
}

static bool apply_shapes(const tb_mesh *mesh, tb_arena *arena, tb_posed_mesh *posed) {
    for (uint32_t i = 0; i < mesh->shape_count; i++) {
        const tb_shape *shape = &mesh->shapes[i];
        if (shape->weight == 0) {
            continue;
        }
        add_offsets(shape, shape->offsets, posed->positions);
        if (shape->normal_offsets) {
            if (!posed->normal_offsets) {
                posed->normal_offsets = TB_NEW(arena, tb_vec3, mesh->vertex_count);
            }
            if (!posed->normal_offsets) {
                return false;
            }
            add_offsets(shape, shape->normal_offsets, posed->normal_offsets);
        }
    }
    return true;
}

static tb_status move_vertices(void *context, tb_range range, tb_log *log) {
    (void)log;
    const tb_posed_mesh *posed = context;
    for (uint32_t vertex = range.first; vertex < range.end; vertex++) {
        tb_affine transform = tb_posed_transform(posed, vertex);
        posed->positions[vertex] = tb_transform_point(&transform, posed->positions[vertex]);
    }
    return TB_OK;
}

tb_status tb_node_pose(const tb_scene *scene, const tb_node *node, tb_arena *arena,
                       tb_posed_mesh *posed, tb_log *log) {
    const tb_mesh *mesh = &scene->meshes[node->mesh];
    *posed = (tb_posed_mesh){.positions = TB_NEW(arena, tb_vec3, mesh->vertex_count),
                             .rigid = tb_affine_multiply(node->world, node->geometry),
                             .influences = mesh->influences};
    bool skinned = node->skin >= 0 && mesh->influences;
    if (!posed->positions ||
        (skinned && !pose_joints(scene, &scene->skins[node->skin], arena, posed))) {
        return tb_out_of_memory(log);
    }
    if (mesh->vertex_count > 0) {
        memcpy(posed->positions, mesh->positions, mesh->vertex_count * sizeof(tb_vec3));
    }
    if (!apply_shapes(mesh, arena, posed)) {
        return tb_out_of_memory(log);
    }
    return tb_parallel_tasks(mesh->vertex_count, TB_ITEMS_PER_RANGE, move_vertices, posed, log);
}

int tb_strongest_joint(const tb_scene *scene, const tb_node *node, uint32_t vertex) {
    const tb_influence *influences = scene->meshes[node->mesh].influences;
    if (node->skin < 0 || !influences) {
        return -1;
    }
    const tb_influence *moved = &influences[vertex];
    int strongest = 0;
    for (int k = 1; k < TB_INFLUENCES; k++) {
        strongest = moved->weights[k] > moved->weights[strongest] ? k : strongest;
    }
    const tb_skin *skin = &scene->skins[node->skin];
    uint32_t joint = moved->joints[strongest];
    bool usable = joint < skin->joint_count && skin->joints[joint] >= 0;
    return moved->weights[strongest] > 0 && usable ? (int)joint : -1;
}

tb_affine tb_joint_transform(const tb_scene *scene, const tb_node *node, int joint) {
    if (joint < 0) {
        return tb_affine_multiply(node->world, node->geometry);
    }
    const tb_skin *skin = &scene->skins[node->skin];
    return tb_affine_multiply(scene->nodes[skin->joints[joint]].world, skin->inverse_binds[joint]);
}
