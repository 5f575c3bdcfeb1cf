/* Welding across meshes: they are posed, joined into one, smoothed, and taken back apart. */
#include "mesh/surface.h"
#include "mesh/weld.h"
#include "outline/directions.h"

#include <float.h>

typedef struct member {
    const tb_node *node; /* NULL unless just one shows the mesh */
    uint32_t showings;
    tb_posed_mesh posed;
    uint32_t *corners; /* by corner: its number in the joined mesh */
} member;

typedef struct joiner {
    const tb_scene *scene;
    tb_arena scratch;
    member *members; /* by mesh */
    tb_mesh whole;
} joiner;

static tb_status allocate_whole(joiner *self, tb_log *log) {
    const tb_scene *scene = self->scene;
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const tb_node *node = &scene->nodes[i];
        if (node->mesh >= 0 && !node->hidden) {
            member *shown = &self->members[node->mesh];
            shown->node = shown->showings++ ? NULL : node;
        }
    }
    size_t vertices = 0;
    size_t corners = 0;
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        vertices += self->members[i].node ? scene->meshes[i].vertex_count : 0;
        corners += self->members[i].node ? scene->meshes[i].corner_count : 0;
    }
    if (vertices > 3 * TB_MAX_TRIANGLES || corners > 3 * TB_MAX_TRIANGLES) {
        return tb_fail(log, TB_UNSUPPORTED, "the meshes are too large to weld together");
    }
    tb_mesh *whole = &self->whole;
    whole->positions = TB_NEW(&self->scratch, tb_vec3, vertices);
    whole->corner_vertices = TB_NEW(&self->scratch, uint32_t, corners);
    whole->face_starts = TB_NEW(&self->scratch, uint32_t, corners / 3 + 1);
    return whole->positions && whole->corner_vertices && whole->face_starts ? TB_OK
                                                                            : tb_out_of_memory(log);
}

static float bounded(float value) {
    return tb_clamp(value, -FLT_MAX, FLT_MAX);
}

/* A face under a mirroring transform is listed backwards, so that it still faces out. */
static tb_status join_mesh(joiner *self, const tb_mesh *mesh, member *shown, tb_log *log) {
    tb_mesh *whole = &self->whole;
    TB_TRY(tb_node_pose(self->scene, shown->node, &self->scratch, &shown->posed, log));
    shown->corners = TB_NEW(&self->scratch, uint32_t, mesh->corner_count);
    if (!shown->corners) {
        return tb_out_of_memory(log);
    }
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        uint32_t first = tb_face_start(mesh, face);
        uint32_t end = tb_face_start(mesh, face + 1);
        tb_affine transform = tb_posed_transform(&shown->posed, mesh->corner_vertices[first]);
        bool mirrored = tb_affine_determinant(&transform) < 0;
        for (uint32_t k = first; k < end; k++) {
            uint32_t corner = mirrored && k > first ? first + end - k : k;
            shown->corners[corner] = whole->corner_count;
            whole->corner_vertices[whole->corner_count++] =
                whole->vertex_count + mesh->corner_vertices[corner];
        }
        whole->face_starts[++whole->face_count] = whole->corner_count;
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        tb_vec3 p = shown->posed.positions[i];
        whole->positions[whole->vertex_count++] =
            (tb_vec3){bounded(p.x), bounded(p.y), bounded(p.z)};
    }
    return TB_OK;
}

static tb_status take_back(const tb_mesh *mesh, const member *shown, const tb_attribute *joined,
                           tb_arena *arena, tb_attribute *directions, tb_log *log) {
    uint32_t *sources = shown->corners;
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
        sources[corner] = tb_attribute_index(joined, sources[corner]);
    }
    tb_attribute by_vertex = {.count = mesh->vertex_count, .indices = mesh->corner_vertices};
    tb_sharing sharing = {0};
    TB_TRY(tb_share_corners(mesh->corner_count, &by_vertex, sources, arena, &sharing, log));
    tb_vec4 *values = TB_NEW(arena, tb_vec4, sharing.count);
    if (!values) {
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < sharing.count; i++) {
        uint32_t corner = sharing.corners[i];
        if (corner != TB_NO_CORNER) {
            tb_vec4 world = ((const tb_vec4 *)joined->values)[sources[corner]];
            tb_affine back =
                tb_affine_inverse(tb_posed_transform(&shown->posed, mesh->corner_vertices[corner]));
            tb_vec3 own = tb_normalize(tb_transform_vector(&back, tb_xyz(world)));
            values[i] = tb_length(own) > 0.5F ? (tb_vec4){own.x, own.y, own.z, world.w} : world;
        }
    }
    *directions = (tb_attribute){(float *)values, sharing.count, 4, sharing.indices};
    return TB_OK;
}

static tb_status smooth_joined(joiner *self, const tb_outline_options *options, tb_arena *arena,
                               tb_attribute *directions, size_t *two_sided, tb_log *log) {
    const tb_scene *scene = self->scene;
    self->members = TB_NEW(&self->scratch, member, scene->mesh_count);
    TB_TRY(self->members ? allocate_whole(self, log) : tb_out_of_memory(log));
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        if (self->members[i].node) {
            TB_TRY(join_mesh(self, &scene->meshes[i], &self->members[i], log));
        }
    }
    tb_attribute joined = {0};
    TB_TRY(tb_smooth_mesh(&self->whole, options, &self->scratch, &joined, two_sided, log));
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        if (self->members[i].node) {
            TB_TRY(take_back(&scene->meshes[i], &self->members[i], &joined, arena, &directions[i],
                             log));
        }
    }
    return TB_OK;
}

tb_status tb_smooth_across(const tb_scene *scene, const tb_outline_options *options,
                           tb_arena *arena, tb_attribute *directions, size_t *two_sided,
                           tb_log *log) {
    joiner self = {.scene = scene};
    tb_status status = smooth_joined(&self, options, arena, directions, two_sided, log);
    tb_arena_free(&self.scratch);
    return status;
}
