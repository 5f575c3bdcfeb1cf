/* Where posing leaves the head. A face map is read by the light's angle round it, and normals may
 * turn toward those of its sphere. Parts that the user calls a face, on a model in which no head
 * was recognised, take their frame from their own mesh. */
#include "render/stage.h"

#include "base/box.h"
#include "mesh/surface.h"
#include "recognise/head_axes.h"

bool tb_part_needs_head(const stage_part *part) {
    return part->triangle_count > 0 &&
           (part->style.model == TB_DIFFUSE_FACE || part->style.face.sphere > 0);
}

/* The mean of the normals of the parts that need a head, without its share along `up`. */
static tb_vec3 mean_facing(const tb_mesh *mesh, const tb_parts *parts, const stage_part *built,
                           tb_vec3 up) {
    tb_vec3 sum = grey(0);
    float area = 0;
    for (size_t i = 0; i < parts->count; i++) {
        const tb_mesh_run *run = &mesh->runs[parts->items[i].run];
        uint32_t end = tb_part_needs_head(&built[i]) ? run->first_face + run->face_count : 0;
        for (uint32_t face = run->first_face; face < end; face++) {
            tb_vec3 normal =
                is_in_part(&parts->items[i], face) ? tb_face_normal(mesh, face) : grey(0);
            sum = tb_add(sum, tb_add_scaled(normal, up, -tb_dot(normal, up)));
            area += tb_length(normal);
        }
    }
    return area > 0 ? tb_scale(sum, 1 / area) : sum;
}

static head_frame orient_by_mesh(const tb_scene *rest, const tb_scene *scene, const tb_parts *parts,
                                 const stage_part *built, const tb_part *leader) {
    const tb_node *node = &scene->nodes[leader->node];
    const tb_mesh *mesh = &scene->meshes[node->mesh];
    int joint = tb_head_joint(scene, node, &mesh->runs[leader->run]);
    tb_affine unposed = tb_joint_transform(rest, &rest->nodes[leader->node], joint);
    tb_affine posed = tb_joint_transform(scene, node, joint);
    tb_vec3 up = tb_head_up_axis(&unposed);
    tb_vec3 ahead = tb_head_forward_axis(&unposed, up, mean_facing(mesh, parts, built, up));
    tb_vec3 forward = tb_normalize(tb_transform_vector(&posed, ahead));
    return (head_frame){forward, tb_normalize(tb_cross(tb_transform_vector(&posed, up), forward))};
}

/* A face may be only the front of a head, so the sphere touches its foremost point. */
static void fit_sphere(const stage_part *built, size_t count, head_frame *head) {
    tb_affine axes = {head->right, tb_cross(head->forward, head->right), head->forward, grey(0)};
    tb_box bounds = tb_box_empty();
    for (size_t i = 0; i < count; i++) {
        for (uint32_t k = 0; tb_part_needs_head(&built[i]) && k < built[i].vertex_count; k++) {
            tb_box_grow(&bounds, tb_vector_in_frame(&axes, built[i].positions[k]));
        }
    }
    head->radius = tb_box_size(bounds).x / 2;
    tb_vec3 middle = tb_box_centre(bounds);
    middle.z = tb_min(middle.z, bounds.high.z - head->radius);
    head->centre = tb_transform_point(&axes, middle);
}

/* `parts` are those of one node. */
static void place_by_mesh(const tb_scene *rest, const tb_scene *scene, const tb_parts *parts,
                          stage_part *built) {
    size_t leader = parts->count;
    for (size_t i = 0; i < parts->count; i++) {
        bool larger =
            leader == parts->count || built[i].triangle_count > built[leader].triangle_count;
        leader = tb_part_needs_head(&built[i]) && larger ? i : leader;
    }
    if (leader == parts->count) {
        return;
    }
    head_frame head = orient_by_mesh(rest, scene, parts, built, &parts->items[leader]);
    fit_sphere(built, parts->count, &head);
    for (size_t i = 0; i < parts->count; i++) {
        built[i].head = head;
    }
}

static head_frame follow_pose(const tb_scene *rest, const tb_scene *scene,
                              const tb_head_place *head) {
    tb_affine frame = head->frame;
    if (head->node >= 0) {
        tb_affine moved = tb_affine_multiply(scene->nodes[head->node].world,
                                             tb_affine_inverse(rest->nodes[head->node].world));
        frame = tb_affine_multiply(moved, frame);
    }
    return (head_frame){tb_normalize(frame.z), tb_normalize(frame.x), frame.origin, head->radius};
}

/* Whether the values of the part's face map fall toward the right of the head. */
static bool map_falls_rightward(const stage_part *part) {
    const stage_map *map = part->maps[TB_FACE_MAP];
    int channel = tb_face_channel_of(map->reading.face, false);
    double product = 0;
    double places = 0;
    double values = 0;
    for (uint32_t i = 0; i < part->vertex_count; i++) {
        tb_vec2 uv = part->surface[i].uv[part->style.maps[TB_FACE_MAP].uv_set];
        tb_vec4 texel = tb_image_sample(&map->sampled.image, uv.x, uv.y);
        double value = (float[]){texel.x, texel.y, texel.z, texel.w}[channel];
        double place = tb_dot(tb_sub(part->positions[i], part->head.centre), part->head.right);
        product += place * value;
        places += place;
        values += value;
    }
    return product * part->vertex_count < places * values;
}

/* Whether the faces on the stage are the recognised head's, and not just parts that were named. */
static bool head_is_in_use(const tb_parts *parts, const stage_part *built) {
    for (size_t i = 0; parts->head.found && i < parts->count; i++) {
        tb_part_kind kind = built[i].style.kind;
        if (tb_part_needs_head(&built[i]) && (kind == TB_FACE || kind == TB_EYE)) {
            return true;
        }
    }
    return false;
}

void tb_stage_place_heads(const tb_scene *rest, const tb_scene *scene, const tb_parts *parts,
                          stage_part *built) {
    if (head_is_in_use(parts, built)) {
        head_frame head = follow_pose(rest, scene, &parts->head);
        for (size_t i = 0; i < parts->count; i++) {
            built[i].head = head;
        }
    } else {
        for (size_t first = 0, end = 0; first < parts->count; first = end) {
            end = node_end(parts, first);
            place_by_mesh(rest, scene, &(tb_parts){parts->items + first, end - first},
                          built + first);
        }
    }
    for (size_t i = 0; i < parts->count; i++) {
        stage_part *part = &built[i];
        part->sides_swapped =
            part->style.face.either_side && part->maps[TB_FACE_MAP] && map_falls_rightward(part);
    }
}
