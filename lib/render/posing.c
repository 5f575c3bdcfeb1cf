/* Poses by name, and where they leave the head. */
#include "render/stage.h"

#include "base/text.h"
#include "mesh/surface.h"

#include <string.h>

/* Faces whose normals add up to this share of their number tell which way they look. */
#define CLEAR_FACING 0.3F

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

/* The joint that moves most of a run, by Boyer and Moore's majority vote, or -1. The humanoid's
 * head wins wherever it moves any of it. */
static int head_joint(const tb_scene *scene, const tb_node *node, const tb_mesh_run *run) {
    const tb_mesh *mesh = &scene->meshes[node->mesh];
    if (node->skin < 0 || !mesh->influences) {
        return -1;
    }
    const tb_skin *skin = &scene->skins[node->skin];
    int leader = -1;
    uint32_t lead = 0;
    for (uint32_t face = run->first_face; face < run->first_face + run->face_count; face++) {
        const tb_influence *moved =
            &mesh->influences[mesh->corner_vertices[tb_face_start(mesh, face)]];
        int strongest = 0;
        for (int k = 1; k < TB_INFLUENCES; k++) {
            strongest = moved->weights[k] > moved->weights[strongest] ? k : strongest;
        }
        int joint = moved->joints[strongest];
        if (moved->weights[strongest] <= 0 || (uint32_t)joint >= skin->joint_count ||
            skin->joints[joint] < 0) {
            continue;
        }
        if (skin->joints[joint] == scene->head) {
            return joint;
        }
        leader = lead == 0 ? joint : leader;
        lead = joint == leader ? lead + 1 : lead - 1;
    }
    return leader;
}

static tb_affine head_transform(const tb_scene *scene, uint32_t node_index, int joint) {
    const tb_node *node = &scene->nodes[node_index];
    if (joint < 0) {
        return tb_affine_multiply(node->world, node->geometry);
    }
    const tb_skin *skin = &scene->skins[node->skin];
    return tb_affine_multiply(scene->nodes[skin->joints[joint]].world, skin->inverse_binds[joint]);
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

/* A head is modelled along its mesh's axes, but files differ in which. Up is the one nearest the
 * world's before posing. Forward is where the faces look, or if they look all round, nearest +Z. */
static void orient_head(const tb_scene *rest, const tb_scene *scene, const tb_part *part,
                        head_frame *head) {
    const tb_node *node = &scene->nodes[part->node];
    const tb_mesh *mesh = &scene->meshes[node->mesh];
    const tb_mesh_run *run = &mesh->runs[part->run];
    int joint = head_joint(scene, node, run);
    tb_affine unposed = head_transform(rest, part->node, joint);
    tb_affine posed = head_transform(scene, part->node, joint);
    tb_vec3 up = nearest_axis(&unposed, (tb_vec3){0, 1, 0}, grey(0));
    tb_vec3 looking = grey(0);
    float area = 0;
    for (uint32_t face = run->first_face; face < run->first_face + run->face_count; face++) {
        tb_vec3 normal = tb_face_normal(mesh, face);
        looking = tb_add(looking, tb_add_scaled(normal, up, -tb_dot(normal, up)));
        area += tb_length(normal);
    }
    tb_vec3 ahead = tb_length(looking) > CLEAR_FACING * area
                        ? tb_transform_vector(&unposed, looking)
                        : (tb_vec3){0, 0, 1};
    head->forward = tb_normalize(tb_transform_vector(&posed, nearest_axis(&unposed, ahead, up)));
    head->right = tb_normalize(tb_cross(tb_transform_vector(&posed, up), head->forward));
}

static bool needs_head(const stage_part *part) {
    return part->triangle_count > 0 &&
           (part->style.model == TB_DIFFUSE_FACE || part->style.face.sphere > 0);
}

void tb_stage_find_head(const tb_scene *rest, const tb_scene *scene, const tb_part *parts,
                        size_t count, stage_part *built) {
    size_t leading = count;
    for (size_t i = 0; i < count; i++) {
        if (needs_head(&built[i]) &&
            (leading == count || built[i].style.model == TB_DIFFUSE_FACE ||
             (built[leading].style.model != TB_DIFFUSE_FACE && built[i].style.kind != TB_EYE))) {
            leading = i;
        }
    }
    if (leading == count) {
        return;
    }
    head_frame head;
    orient_head(rest, scene, &parts[leading], &head);
    tb_affine axes = {head.right, tb_cross(head.forward, head.right), head.forward, grey(0)};
    tb_vec3 low = grey(INFINITY);
    tb_vec3 high = grey(-INFINITY);
    for (size_t i = 0; i < count; i++) {
        for (uint32_t k = 0; needs_head(&built[i]) && k < built[i].vertex_count; k++) {
            tb_vec3 at = built[i].positions[k];
            tb_vec3 own = {tb_dot(at, axes.x), tb_dot(at, axes.y), tb_dot(at, axes.z)};
            low = tb_min3(own, low);
            high = tb_max3(own, high);
        }
    }
    /* A face may be only the front of a head, so the sphere touches its foremost point. */
    head.radius = (high.x - low.x) / 2;
    tb_vec3 middle = tb_mix3(low, high, 0.5F);
    middle.z = tb_min(middle.z, high.z - head.radius);
    head.centre = tb_transform_point(&axes, middle);
    for (size_t i = 0; i < count; i++) {
        built[i].head = head;
    }
}
