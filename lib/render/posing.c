/* Turns bones and sets blend shapes, by name. */
#include "render/stage.h"

#include "base/text.h"

#include <string.h>

static void *copy_of(tb_arena *arena, const void *items, size_t count, size_t size) {
    void *copy = tb_arena_alloc(arena, count, size);
    return copy && count > 0 ? memcpy(copy, items, count * size) : copy;
}

static tb_status no_such(const char *what, const tb_nearest *nearest, tb_log *log) {
    if (!nearest->best) {
        return tb_fail(log, TB_BAD_INPUT, "no %s is named '%s'; check the pose against the model",
                       what, nearest->typed);
    }
    return tb_fail(log, TB_BAD_INPUT, "no %s is named '%s'; did you mean '%s'?", what,
                   nearest->typed, nearest->best);
}

static tb_status turn_bone(const tb_scene *rest, const tb_bone_turn *turn, tb_node *nodes,
                           tb_log *log) {
    tb_affine rotation = tb_affine_multiply(
        tb_affine_rotation((tb_vec3){0, 0, 1}, turn->degrees.z),
        tb_affine_multiply(tb_affine_rotation((tb_vec3){0, 1, 0}, turn->degrees.y),
                           tb_affine_rotation((tb_vec3){1, 0, 0}, turn->degrees.x)));
    tb_nearest nearest = {.typed = turn->name};
    for (uint32_t i = 0; i < rest->node_count; i++) {
        if (strcmp(nodes[i].name, turn->name) == 0) {
            tb_affine axes = rest->nodes[i].world;
            axes.origin = (tb_vec3){0, 0, 0};
            tb_affine own =
                tb_affine_multiply(tb_affine_inverse(axes), tb_affine_multiply(rotation, axes));
            nodes[i].local = tb_affine_multiply(nodes[i].local, own);
            return TB_OK;
        }
        tb_nearest_offer(&nearest, nodes[i].name);
    }
    return no_such("bone or node", &nearest, log);
}

static tb_status set_shape(tb_scene *scene, const tb_shape_weight *weight, tb_log *log) {
    tb_nearest nearest = {.typed = weight->name};
    bool found = false;
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        for (uint32_t k = 0; k < scene->meshes[i].shape_count; k++) {
            tb_shape *shape = &scene->meshes[i].shapes[k];
            if (strcmp(shape->name, weight->name) == 0) {
                shape->weight = weight->weight;
                found = true;
            }
            tb_nearest_offer(&nearest, shape->name);
        }
    }
    return found ? TB_OK : no_such("blend shape", &nearest, log);
}

tb_status tb_pose_scene(const tb_scene *scene, const tb_pose *pose, tb_arena *arena,
                        tb_scene *posed, tb_log *log) {
    *posed = *scene;
    posed->nodes = copy_of(arena, scene->nodes, scene->node_count, sizeof(tb_node));
    posed->meshes = copy_of(arena, scene->meshes, scene->mesh_count, sizeof(tb_mesh));
    if (!posed->nodes || !posed->meshes) {
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        tb_mesh *mesh = &posed->meshes[i];
        mesh->shapes = copy_of(arena, mesh->shapes, mesh->shape_count, sizeof(tb_shape));
        if (!mesh->shapes) {
            return tb_out_of_memory(log);
        }
    }
    for (size_t i = 0; i < pose->shape_count; i++) {
        TB_TRY(set_shape(posed, &pose->shapes[i], log));
    }
    for (size_t i = 0; i < pose->bone_count; i++) {
        TB_TRY(turn_bone(scene, &pose->bones[i], posed->nodes, log));
    }
    return pose->bone_count > 0 ? tb_scene_update(posed, log) : TB_OK;
}
