/* A stand-in is a grid of rings and segments over a sphere, pushed into a head's shape or not. */
#include "render/stand_in.h"

#include "conventions/curvature_store.h"
#include "conventions/tag.h"

#include <string.h>

#define RINGS 96
#define SEGMENTS 128
#define RADIUS 0.1F /* metres */

/* A unit sphere, narrowed to a chin and given a nose. */
static tb_vec3 point_at(tb_stand_in shape, float azimuth, float elevation) {
    tb_vec3 point = tb_direction(azimuth, elevation);
    if (shape == TB_STAND_IN_SPHERE) {
        return point;
    }
    float low = tb_smoothstep(0.1F, -1.3F, point.y);
    float below_tip = point.y + 0.3F;
    float nose = expf(-point.x * point.x / 0.006F -
                      below_tip * below_tip / (below_tip > 0 ? 0.04F : 0.004F));
    return (tb_vec3){point.x * 0.9F * (1 - 0.12F * low), point.y - 0.1F * low,
                     point.z * 0.9F * (1 - 0.12F * low) + 0.35F * low +
                         0.1F * nose * tb_saturate(point.z)};
}

static void fill_vertices(tb_stand_in shape, tb_mesh *mesh) {
    const float step = 0.25F; /* degrees, for the slopes that give the normal */
    float bottom = point_at(shape, 0, -90).y;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        uint32_t ring = i / SEGMENTS;
        float azimuth = 360.0F * (float)(i % SEGMENTS) / SEGMENTS;
        float elevation = 180.0F * (float)ring / RINGS - 90;
        float near_pole = tb_clamp(elevation, 2 * step - 90, 90 - 2 * step);
        tb_vec3 point = point_at(shape, azimuth, elevation);
        tb_vec3 across = tb_sub(point_at(shape, azimuth + step, near_pole),
                                point_at(shape, azimuth - step, near_pole));
        tb_vec3 upward = tb_sub(point_at(shape, azimuth, near_pole + step),
                                point_at(shape, azimuth, near_pole - step));
        float height = (point.y - bottom) / (1 - bottom);
        mesh->positions[i] = tb_scale(point, RADIUS);
        ((tb_vec3 *)mesh->attributes[TB_NORMAL].values)[i] = tb_normalize(tb_cross(across, upward));
        ((tb_vec2 *)mesh->attributes[TB_UV0].values)[i] =
            (tb_vec2){0.5F + point.x / (1 - bottom), 1 - height};
        ((tb_vec2 *)mesh->attributes[TB_UV0 + 1].values)[i] = (tb_vec2){height, 0};
    }
}

static void fill_faces(tb_mesh *mesh) {
    for (uint32_t quad = 0; quad < RINGS * SEGMENTS; quad++) {
        uint32_t next = quad - quad % SEGMENTS + (quad + 1) % SEGMENTS;
        const uint32_t corners[] = {quad,           next, next + SEGMENTS, quad, next + SEGMENTS,
                                    quad + SEGMENTS};
        for (size_t k = 0; k < TB_COUNT(corners); k++) {
            mesh->corner_vertices[quad * TB_COUNT(corners) + k] = corners[k];
        }
    }
}

static bool fill_mesh(tb_stand_in shape, tb_arena *arena, tb_mesh *mesh) {
    static const int widths[] = {[TB_NORMAL] = 3, [TB_UV0] = 2, [TB_UV0 + 1] = 2};
    *mesh = (tb_mesh){.name = shape == TB_STAND_IN_HEAD ? "head" : "sphere",
                      .vertex_count = (RINGS + 1) * SEGMENTS,
                      .face_count = 2 * RINGS * SEGMENTS,
                      .corner_count = 6 * RINGS * SEGMENTS,
                      .run_count = 1};
    mesh->positions = TB_NEW(arena, tb_vec3, mesh->vertex_count);
    mesh->corner_vertices = TB_NEW(arena, uint32_t, mesh->corner_count);
    mesh->runs = TB_NEW(arena, tb_mesh_run, 1);
    bool whole = mesh->positions && mesh->corner_vertices && mesh->runs;
    for (size_t slot = 0; slot < TB_COUNT(widths); slot++) {
        if (widths[slot] > 0) {
            mesh->attributes[slot] =
                (tb_attribute){TB_NEW(arena, float, (size_t)widths[slot] * mesh->vertex_count),
                               mesh->vertex_count, widths[slot], mesh->corner_vertices};
            whole = whole && mesh->attributes[slot].values;
        }
    }
    if (whole) {
        tb_tag_set(&mesh->attributes[TB_UV0 + 1].tag, TB_CURVATURE_BAKE, "r");
        mesh->runs->face_count = mesh->face_count;
        fill_vertices(shape, mesh);
        fill_faces(mesh);
    }
    return whole;
}

static bool describe(tb_stand_in shape, const tb_mesh *mesh, tb_arena *arena, tb_anatomy *anatomy) {
    bool head = shape == TB_STAND_IN_HEAD;
    *anatomy = (tb_anatomy){.height = 2 * RADIUS,
                            .features = TB_NEW(arena, uint8_t *, 1),
                            .part_count = 1,
                            .parts = TB_NEW(arena, tb_anatomy_part, 1),
                            .doubt = head ? NULL : "the stand-in is a sphere, with no face",
                            .head = {tb_affine_identity(), RADIUS}};
    uint8_t *features = TB_NEW(arena, uint8_t, mesh->face_count);
    if (!features || !anatomy->features || !anatomy->parts) {
        return false;
    }
    *anatomy->features =
        memset(features, head ? TB_FEATURE_FACE : TB_FEATURE_CLOTH, mesh->face_count);
    anatomy->parts->material = -1;
    return true;
}

tb_status tb_stand_in_scene(tb_stand_in shape, tb_arena *arena, tb_scene *scene,
                            tb_anatomy *anatomy, tb_log *log) {
    *scene = tb_scene_defaults();
    scene->meshes = TB_NEW(arena, tb_mesh, 1);
    scene->nodes = TB_NEW(arena, tb_node, 1);
    if (!scene->meshes || !scene->nodes || !fill_mesh(shape, arena, scene->meshes) ||
        !describe(shape, scene->meshes, arena, anatomy)) {
        return tb_out_of_memory(log);
    }
    scene->mesh_count = 1;
    scene->node_count = 1;
    *scene->nodes = tb_node_defaults();
    scene->nodes->mesh = 0;
    return TB_OK;
}
