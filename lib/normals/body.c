/* Poses the meshes that are drawn, welds them into one, and marks what each place is. */
#include "normals/body.h"

#include "base/parallel.h"
#include "mesh/selection.h"
#include "mesh/weld.h"
#include "outline/directions.h"

/* Of the diagonal. Two skins that meet at a neck differ by more than one mesh's rounding. */
#define SEAM_SHARE 1e-5F
#define FARTHEST 1e12F /* metres: its cube is still a float */

typedef struct joiner {
    const tb_scene *scene;
    const tb_anatomy *anatomy;
    const tb_selection *within;
    const float *strengths;
    tb_selection drawn;
    tb_arena *arena;
    tb_body *body;
    tb_vec3 *positions; /* of all members, one after another */
    const uint32_t *leaders;
    uint32_t *leader_places; /* counted from 1 */
} joiner;

static tb_normals_part part_of(tb_feature feature) {
    switch (feature) {
    case TB_FEATURE_HAIR:
        return TB_NORMALS_HAIR;
    case TB_FEATURE_SKIN:
        return TB_NORMALS_NECK;
    case TB_FEATURE_CLOTH:
        return TB_NORMALS_CLOTH;
    default:
        return TB_NORMALS_FACE;
    }
}

static tb_status pose_members(joiner *self, size_t *vertices, size_t *triangles, tb_log *log) {
    const tb_scene *scene = self->scene;
    for (const tb_node *node = scene->nodes; node < scene->nodes + scene->node_count; node++) {
        if (node->mesh < 0 || node->hidden || self->body->members[node->mesh].node) {
            continue;
        }
        const tb_mesh *mesh = &scene->meshes[node->mesh];
        tb_body_member *member = &self->body->members[node->mesh];
        *member = (tb_body_member){.node = node,
                                   .corners = TB_NEW(self->arena, uint32_t, mesh->corner_count),
                                   .inked = TB_NEW(self->arena, bool, mesh->run_count)};
        if (!member->corners || !member->inked) {
            return tb_out_of_memory(log);
        }
        TB_TRY(tb_node_pose(scene, node, self->arena, &member->posed, log));
        *vertices += mesh->vertex_count;
        *triangles += tb_face_triangle(mesh, mesh->face_count);
    }
    return *vertices > 3 * (size_t)TB_MAX_TRIANGLES || *triangles > TB_MAX_TRIANGLES
               ? tb_fail(log, TB_UNSUPPORTED, "the meshes are too large to weld together")
               : TB_OK;
}

static tb_status weld_members(joiner *self, uint32_t vertex_count, tb_log *log) {
    const tb_vec3 most = {FARTHEST, FARTHEST, FARTHEST};
    tb_vec3 *next = self->positions;
    for (uint32_t i = 0; i < self->scene->mesh_count; i++) {
        const tb_body_member *member = &self->body->members[i];
        for (uint32_t k = 0; member->node && k < self->scene->meshes[i].vertex_count; k++) {
            *next++ = tb_min3(tb_max3(member->posed.positions[k], tb_scale(most, -1)), most);
        }
    }
    tb_welding welding = {0};
    TB_TRY(tb_weld(self->positions, vertex_count, SEAM_SHARE, self->arena, &welding, log));
    self->leaders = welding.leaders;
    return TB_OK;
}

/* Places are numbered as the faces reach them, so that splitting a vertex changes nothing. */
static uint32_t place_of(const joiner *self, uint32_t vertex) {
    uint32_t *place = &self->leader_places[self->leaders[vertex]];
    tb_mesh *whole = &self->body->whole;
    if (*place == 0) {
        whole->positions[whole->vertex_count++] = self->positions[vertex];
        *place = whole->vertex_count;
    }
    return *place - 1;
}

/* A material's own outline, as in MToon and MMD, knows no other direction than the normal. */
static bool is_inked(const tb_mesh *mesh, const tb_mesh_run *run, const tb_material *material) {
    return (material->outline_mode != TB_NO_WIDTH && material->outline_width > 0) ||
           tb_channels_cover(mesh, TB_NORMAL, TB_OUTLINE_BAKE, run);
}

typedef struct source {
    uint32_t index; /* of the mesh */
    uint32_t first_vertex;
    tb_triangles triangles;
    uint32_t run;
    tb_material material;
} source;

/* A face under a mirroring transform is listed backwards, so that it still faces out. */
static void join_face(const joiner *self, const source *from, uint32_t face) {
    tb_body *body = self->body;
    const tb_mesh *mesh = &self->scene->meshes[from->index];
    const tb_body_member *member = &body->members[from->index];
    tb_feature feature = self->anatomy->features[from->index][face];
    tb_normals_part part = tb_face_selected(&self->drawn, from->index, from->run, face)
                               ? part_of(feature)
                               : TB_NORMALS_NONE;
    unsigned traits = (member->inked[from->run] ? TB_PLACE_INKED : 0) |
                      (tb_shows_both_sides(&from->material, feature) ? TB_PLACE_DOUBLE_SIDED : 0);
    bool baked = self->strengths[part] > 0 &&
                 (!self->within || tb_face_selected(self->within, from->index, from->run, face));
    tb_affine transform =
        tb_posed_transform(&member->posed, mesh->corner_vertices[tb_face_start(mesh, face)]);
    bool mirrored = tb_affine_determinant(&transform) < 0;
    for (uint32_t t = tb_face_triangle(mesh, face); t < tb_face_triangle(mesh, face + 1); t++) {
        body->triangle_parts[body->whole.face_count++] = (uint8_t)part;
        for (int k = 0; k < 3; k++) {
            uint32_t corner = tb_triangle_corner(&from->triangles, t, mirrored ? 2 - k : k);
            uint32_t vertex = mesh->corner_vertices[corner];
            uint32_t place = place_of(self, from->first_vertex + vertex);
            member->corners[corner] = body->whole.corner_count;
            body->whole.corner_vertices[body->whole.corner_count++] = place;
            body->traits[place] |= (uint8_t)traits;
            if (baked && part > body->parts[place]) {
                body->parts[place] = (uint8_t)part;
            }
        }
    }
}

static tb_status join_members(const joiner *self, tb_log *log) {
    source from = {0};
    for (; from.index < self->scene->mesh_count; from.index++) {
        const tb_mesh *mesh = &self->scene->meshes[from.index];
        const tb_body_member *member = &self->body->members[from.index];
        if (!member->node) {
            continue;
        }
        TB_TRY(tb_mesh_triangulate(mesh, self->arena, &from.triangles, log));
        for (from.run = 0; from.run < mesh->run_count; from.run++) {
            const tb_mesh_run *run = &mesh->runs[from.run];
            int material = tb_run_material(member->node, run);
            from.material =
                material < 0 ? tb_material_defaults() : self->scene->materials[material];
            member->inked[from.run] = is_inked(mesh, run, &from.material);
            for (uint32_t face = run->first_face; face < run->first_face + run->face_count;
                 face++) {
                TB_TRY(face % TB_ITEMS_PER_RANGE ? TB_OK : tb_carry_on(log));
                join_face(self, &from, face);
            }
        }
        from.first_vertex += mesh->vertex_count;
    }
    return TB_OK;
}

static tb_status find_sides(tb_body *body, tb_arena *arena, tb_log *log) {
    tb_outline_options plain = tb_outline_defaults();
    tb_attribute directions = {0};
    size_t two_sided = 0;
    TB_TRY(tb_smooth_mesh(&body->whole, &plain, arena, &directions, &two_sided, log));
    body->side_count = directions.count;
    body->corner_sides = directions.indices;
    body->side_places = TB_NEW_UNSET(arena, uint32_t, body->side_count);
    body->smooth = TB_NEW_UNSET(arena, tb_vec3, body->side_count);
    body->normals = TB_NEW(arena, tb_vec3, body->side_count);
    if (!body->side_places || !body->smooth || !body->normals) {
        return tb_out_of_memory(log);
    }
    for (uint32_t side = 0; side < body->side_count; side++) {
        body->side_places[side] = TB_NO_PLACE;
        body->smooth[side] = tb_xyz(((const tb_vec4 *)directions.values)[side]);
    }
    for (uint32_t corner = 0; corner < body->whole.corner_count; corner++) {
        body->side_places[body->corner_sides[corner]] = body->whole.corner_vertices[corner];
    }
    return TB_OK;
}

tb_status tb_body_join(const tb_scene *scene, const tb_anatomy *anatomy, const tb_selection *within,
                       const float *strengths, tb_arena *arena, tb_body *body, tb_log *log) {
    const unsigned all_features = (1U << TB_FEATURE_COUNT) - 1;
    *body = (tb_body){.scene = scene, .members = TB_NEW(arena, tb_body_member, scene->mesh_count)};
    joiner self = {scene, anatomy, within, strengths, .arena = arena, .body = body};
    size_t vertices = 0;
    size_t triangles = 0;
    TB_TRY(body->members ? pose_members(&self, &vertices, &triangles, log) : tb_out_of_memory(log));
    TB_TRY(tb_anatomy_select(scene, anatomy, all_features, NULL, arena, &self.drawn, log));
    self.positions = TB_NEW_UNSET(arena, tb_vec3, vertices);
    self.leader_places = TB_NEW(arena, uint32_t, vertices);
    body->whole.positions = TB_NEW_UNSET(arena, tb_vec3, vertices);
    body->whole.corner_vertices = TB_NEW_UNSET(arena, uint32_t, 3 * triangles);
    body->triangle_parts = TB_NEW(arena, uint8_t, triangles);
    body->parts = TB_NEW(arena, uint8_t, vertices);
    body->traits = TB_NEW(arena, uint8_t, vertices);
    if (!self.positions || !self.leader_places || !body->whole.positions ||
        !body->whole.corner_vertices || !body->triangle_parts || !body->parts || !body->traits) {
        return tb_out_of_memory(log);
    }
    TB_TRY(weld_members(&self, (uint32_t)vertices, log));
    TB_TRY(join_members(&self, log));
    return triangles > 0 ? find_sides(body, arena, log) : TB_OK;
}
