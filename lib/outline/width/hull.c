#include "outline/width/hull.h"

#include "mesh/weld.h"
#include "outline/directions.h"

/* A vertex that a broken pose throws farther than this, in heights, is held there. */
#define FARTHEST 1e3F

static tb_status choose_members(tb_hull *hull, tb_log *log) {
    const tb_scene *scene = hull->scene;
    size_t vertices = 0;
    size_t triangles = 0;
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const tb_node *node = &scene->nodes[i];
        if (node->mesh < 0 || node->hidden || hull->members[node->mesh].node) {
            continue;
        }
        const tb_mesh *mesh = &scene->meshes[node->mesh];
        tb_hull_member *member = &hull->members[node->mesh];
        *member = (tb_hull_member){.node = node, .first_vertex = (uint32_t)vertices};
        TB_TRY(tb_node_pose(scene, node, &hull->arena, &member->posed, log));
        vertices += mesh->vertex_count;
        triangles += tb_face_triangle(mesh, mesh->face_count);
    }
    if (vertices > 3 * TB_MAX_TRIANGLES || triangles > TB_MAX_TRIANGLES) {
        return tb_fail(log, TB_UNSUPPORTED, "the meshes are too large to measure together");
    }
    tb_mesh *whole = &hull->mesh;
    whole->vertex_count = (uint32_t)vertices;
    whole->positions = TB_NEW(&hull->arena, tb_vec3, vertices);
    whole->corner_vertices = TB_NEW(&hull->arena, uint32_t, 3 * triangles);
    hull->features = TB_NEW(&hull->arena, uint8_t, triangles);
    hull->solid = TB_NEW(&hull->arena, bool, triangles);
    hull->widths = TB_NEW(&hull->arena, float, vertices);
    hull->floors = TB_NEW(&hull->arena, float, vertices);
    bool allocated = whole->positions && whole->corner_vertices && hull->features && hull->solid &&
                     hull->widths && hull->floors;
    return allocated ? TB_OK : tb_out_of_memory(log);
}

/* A triangle under a mirroring transform is listed backwards, so that it still faces out. */
static void add_part(tb_hull *hull, const tb_anatomy_part *part, const tb_triangles *triangles) {
    int number = hull->scene->nodes[part->node].mesh;
    const tb_mesh *mesh = &hull->scene->meshes[number];
    const tb_hull_member *member = &hull->members[number];
    const tb_mesh_run *run = &mesh->runs[part->run];
    bool solid =
        part->material < 0 || hull->scene->materials[part->material].alpha_mode != TB_BLEND;
    tb_mesh *whole = &hull->mesh;
    for (uint32_t face = run->first_face; face < run->first_face + run->face_count; face++) {
        uint32_t first_vertex = mesh->corner_vertices[tb_face_start(mesh, face)];
        tb_affine transform = tb_posed_transform(&member->posed, first_vertex);
        bool mirrored = tb_affine_determinant(&transform) < 0;
        for (uint32_t t = tb_face_triangle(mesh, face); t < tb_face_triangle(mesh, face + 1); t++) {
            for (int k = 0; k < 3; k++) {
                uint32_t corner = tb_triangle_corner(triangles, t, mirrored ? 2 - k : k);
                whole->corner_vertices[whole->corner_count++] =
                    member->first_vertex + mesh->corner_vertices[corner];
            }
            hull->features[whole->face_count] = hull->anatomy->features[number][face];
            hull->solid[whole->face_count++] = solid;
        }
    }
}

static tb_status add_triangles(tb_hull *hull, tb_log *log) {
    const tb_anatomy *anatomy = hull->anatomy;
    const tb_node *cut_for = NULL;
    tb_triangles triangles = {0};
    for (size_t i = 0; i < anatomy->part_count; i++) {
        const tb_anatomy_part *part = &anatomy->parts[i];
        const tb_node *node = &hull->scene->nodes[part->node];
        if (part->hidden || hull->members[node->mesh].node != node) {
            continue;
        }
        if (node != cut_for) {
            TB_TRY(tb_mesh_triangulate(&hull->scene->meshes[node->mesh], &hull->arena, &triangles,
                                       log));
            cut_for = node;
        }
        add_part(hull, part, &triangles);
        TB_TRY(tb_carry_on(log));
    }
    return TB_OK;
}

static void place_vertices(tb_hull *hull) {
    tb_mesh *whole = &hull->mesh;
    for (uint32_t i = 0; i < hull->scene->mesh_count; i++) {
        const tb_hull_member *member = &hull->members[i];
        for (uint32_t k = 0; member->node && k < hull->scene->meshes[i].vertex_count; k++) {
            whole->positions[member->first_vertex + k] = member->posed.positions[k];
        }
    }
    const tb_anatomy *anatomy = hull->anatomy;
    hull->height = anatomy->height > 0 ? anatomy->height : 1;
    if (whole->corner_count > 0) {
        hull->centre = anatomy->doubt ? tb_corner_position(whole, 0) : anatomy->head.frame.origin;
    }
    const tb_vec3 most = {FARTHEST, FARTHEST, FARTHEST};
    for (uint32_t i = 0; i < whole->vertex_count; i++) {
        tb_vec3 position = tb_scale(tb_sub(whole->positions[i], hull->centre), 1 / hull->height);
        whole->positions[i] = tb_min3(tb_max3(position, tb_scale(most, -1)), most);
        hull->widths[i] = 1;
    }
}

tb_status tb_hull_gather(tb_hull *hull, tb_log *log) {
    hull->members = TB_NEW(&hull->arena, tb_hull_member, hull->scene->mesh_count);
    TB_TRY(hull->members ? choose_members(hull, log) : tb_out_of_memory(log));
    TB_TRY(add_triangles(hull, log));
    place_vertices(hull);
    tb_welding welding;
    TB_TRY(tb_weld_mesh(&hull->mesh, TB_WELD_SHARE, &hull->arena, &welding, log));
    hull->points = welding.leaders;
    tb_outline_options options = tb_outline_defaults();
    size_t two_sided = 0;
    return tb_smooth_mesh(&hull->mesh, &options, &hull->arena, &hull->directions, &two_sided, log);
}
