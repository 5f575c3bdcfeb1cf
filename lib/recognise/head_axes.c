#include "recognise/head_axes.h"

#include "mesh/surface.h"

/* Faces whose normals add up to this share of their area tell which way they look. */
#define CLEAR_FACING 0.3F

/* Boyer and Moore's majority vote. */
int tb_head_joint(const tb_scene *scene, const tb_node *node, const tb_mesh_run *run) {
    const tb_mesh *mesh = &scene->meshes[node->mesh];
    int leader = -1;
    uint32_t lead = 0;
    for (uint32_t face = run->first_face; face < run->first_face + run->face_count; face++) {
        int joint =
            tb_strongest_joint(scene, node, mesh->corner_vertices[tb_face_start(mesh, face)]);
        if (joint < 0) {
            continue;
        }
        if (scene->skins[node->skin].joints[joint] == scene->head) {
            return joint;
        }
        leader = lead == 0 ? joint : leader;
        lead = joint == leader ? lead + 1 : lead - 1;
    }
    return leader;
}

/* The axis of the mesh that `transform` takes nearest to `wanted`, square to `taken`. */
static tb_vec3 nearest_axis(const tb_affine *transform, tb_vec3 wanted, tb_vec3 taken) {
    static const tb_vec3 axes[] = {{0, 0, 1},  {0, 1, 0},  {1, 0, 0},
                                   {0, 0, -1}, {0, -1, 0}, {-1, 0, 0}};
    tb_vec3 best = axes[0];
    float closest = -INFINITY;
    for (size_t i = 0; i < TB_COUNT(axes); i++) {
        float cosine = tb_dot(tb_normalize(tb_transform_vector(transform, axes[i])), wanted);
        if (cosine > closest && tb_dot(axes[i], taken) == 0) {
            closest = cosine;
            best = axes[i];
        }
    }
    return best;
}

tb_vec3 tb_head_up_axis(const tb_affine *unposed) {
    return nearest_axis(unposed, (tb_vec3){0, 1, 0}, (tb_vec3){0, 0, 0});
}

tb_vec3 tb_head_forward_axis(const tb_affine *unposed, tb_vec3 up, tb_vec3 facing) {
    bool is_clear = tb_length(facing) > CLEAR_FACING;
    tb_vec3 ahead = is_clear ? tb_transform_vector(unposed, facing) : (tb_vec3){0, 0, 1};
    return nearest_axis(unposed, ahead, up);
}
