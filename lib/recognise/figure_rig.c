/* What bones and blend shapes say of a figure's points. */
#include "mesh/surface.h"
#include "recognise/figure.h"

#define UNVISITED (-2)

/* A blink's lids are the vertices that it moves at least this share as far as any. */
#define LID_TRAVEL 0.4F

/* Bones that no file declares are known by their names. */
static void find_bones(const tb_scene *scene, bool *is_head, bool *is_eye) {
    for (uint32_t i = 0; i < scene->node_count; i++) {
        tb_hint hint = scene->nodes[i].mesh < 0 ? tb_name_hint(scene->nodes[i].name) : TB_HINT_NONE;
        is_head[i] = scene->head >= 0 ? (int)i == scene->head : hint == TB_HINT_HEAD;
        is_eye[i] = hint == TB_HINT_EYE || (int)i == scene->eyes[0] || (int)i == scene->eyes[1];
    }
}

/* Each node takes the answer of the first one above it that has one, so all are visited once. */
static void find_heads(const tb_scene *scene, const bool *is_head, int *heads) {
    for (uint32_t i = 0; i < scene->node_count; i++) {
        heads[i] = is_head[i] ? (int)i : UNVISITED;
    }
    for (uint32_t i = 0; i < scene->node_count; i++) {
        int known = (int)i;
        while (known >= 0 && heads[known] == UNVISITED) {
            known = scene->nodes[known].parent;
        }
        for (int node = (int)i; node != known; node = scene->nodes[node].parent) {
            heads[node] = known < 0 ? -1 : heads[known];
        }
    }
}

/* Some exporters list every vertex in every shape, most of them with no offset. */
static void mark_shape(const tb_shape *shape, uint8_t *motion) {
    const float noise = 0.05F;
    float farthest = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        farthest = tb_max(tb_dot(shape->offsets[i], shape->offsets[i]), farthest);
    }
    unsigned far_motion = tb_name_mentions(shape->name, TB_HINT_BLINK) ? MOVED_BY_BLINK : 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        float travel = tb_dot(shape->offsets[i], shape->offsets[i]);
        motion[shape->vertices[i]] |= travel > noise * noise * farthest ? MOVED_BY_SHAPE : 0;
        motion[shape->vertices[i]] |= travel > LID_TRAVEL * LID_TRAVEL * farthest ? far_motion : 0;
    }
}

tb_status tb_figure_read_rig(figure *self) {
    const tb_scene *scene = self->scene;
    bool *is_head = TB_NEW(&self->scratch, bool, scene->node_count);
    bool *is_eye = TB_NEW(&self->scratch, bool, scene->node_count);
    self->heads = TB_NEW(&self->scratch, int, scene->node_count);
    self->bones = TB_NEW(&self->scratch, int, self->point_count);
    self->motion = TB_NEW(&self->scratch, uint8_t, self->point_count);
    if (!is_head || !is_eye || !self->heads || !self->bones || !self->motion) {
        return tb_out_of_memory(self->log);
    }
    find_bones(scene, is_head, is_eye);
    find_heads(scene, is_head, self->heads);
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const tb_node *node = &scene->nodes[i];
        if (node->mesh < 0 || node->hidden) {
            continue;
        }
        const tb_mesh *mesh = &scene->meshes[node->mesh];
        uint32_t first = self->first_points[i];
        for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
            int joint = tb_strongest_joint(scene, node, vertex);
            int bone = joint < 0 ? (int)i : scene->skins[node->skin].joints[joint];
            self->bones[first + vertex] = bone;
            self->motion[first + vertex] = is_eye[bone] ? MOVED_BY_EYE_BONE : 0;
        }
        for (uint32_t k = 0; k < mesh->shape_count; k++) {
            TB_TRY(tb_carry_on(self->log));
            mark_shape(&mesh->shapes[k], self->motion + first);
        }
    }
    return TB_OK;
}

/* The axis of `transform`, or its opposite, that points most nearly along `wanted`. */
static tb_vec3 nearest_axis(const tb_affine *transform, tb_vec3 wanted) {
    const tb_vec3 axes[] = {transform->x, transform->y, transform->z};
    tb_vec3 best = wanted;
    float closest = 0;
    for (size_t i = 0; i < TB_COUNT(axes); i++) {
        tb_vec3 axis = tb_normalize(axes[i]);
        float cosine = tb_dot(axis, wanted);
        if (fabsf(cosine) > closest) {
            closest = fabsf(cosine);
            best = tb_scale(axis, cosine < 0 ? -1 : 1);
        }
    }
    return best;
}

/* A head is modelled along its mesh's axes, but files differ in which. */
tb_affine tb_figure_turn(const figure *self, uint32_t triangle) {
    const tb_scene *scene = self->scene;
    uint32_t index = self->anatomy->parts[self->triangles[triangle].part].node;
    const tb_node *node = &scene->nodes[index];
    uint32_t vertex = self->triangles[triangle].points[0] - self->first_points[index];
    tb_affine moved = tb_joint_transform(scene, node, tb_strongest_joint(scene, node, vertex));
    tb_vec3 up = nearest_axis(&moved, (tb_vec3){0, 1, 0});
    tb_vec3 right = tb_normalize(tb_cross(up, nearest_axis(&moved, (tb_vec3){0, 0, 1})));
    return tb_length(right) > 0 ? (tb_affine){right, up, tb_cross(right, up)}
                                : tb_affine_identity();
}
