/* Sums face normals over each welded position. Polygons count as the triangles that an engine
 * draws, so that a model gives the same directions from a format that has only those. */
#include "outline/directions.h"

#include "base/parallel.h"
#include "mesh/weld.h"
#include "outline/face_weights.h"
#include "outline/tips.h"

#include <stdlib.h>
#include <string.h>

/* Holds an even direction to the mean one where the faces are too alike to say otherwise. */
#define STIFFNESS 1e-3F
#define EVEN_ROUNDS 4

/* A group is a welded position, numbered by its leader, or one side of it, numbered later. */
typedef struct smoother {
    const tb_mesh *mesh;
    tb_arena scratch;
    tb_weigher weigher;
    const uint32_t *leaders;
    uint32_t group_count;
    tb_vec4 *sums;      /* by group: weighted normals, and the weight */
    tb_affine *moments; /* by group: weighted outer products of the normals; NULL unless needed */

    /* Only where sheets have cancelled. Such a leader's sum holds the normal of its front. */
    uint32_t *fronts;  /* by leader: the group of that side, which the back's follows; or 0 */
    uint32_t *sides;   /* by vertex: the side that its first corner is on, or 0 */
    uint32_t *indices; /* by corner, once a vertex turns out to be on both */
    tb_arena *arena;   /* for those */
    bool failed;
} smoother;

static inline void add_to_position(void *context, tb_weighed_corner corner) {
    smoother *self = context;
    tb_add_corner(&self->sums[self->leaders[corner.vertex]], corner);
}

static uint32_t group_of(const smoother *self, tb_weighed_corner corner) {
    uint32_t leader = self->leaders[corner.vertex];
    if (!self->fronts[leader]) {
        return leader;
    }
    return self->fronts[leader] + (tb_dot(corner.normal, tb_xyz(self->sums[leader])) < 0);
}

static void add_moment(void *context, tb_weighed_corner corner) {
    smoother *self = context;
    uint32_t group = group_of(self, corner);
    float weight = corner.weight > 0 ? corner.weight / self->sums[group].w : 0;
    tb_vec3 share = tb_scale(corner.normal, weight);
    tb_affine *moment = &self->moments[group];
    moment->x = tb_add_scaled(moment->x, share, corner.normal.x);
    moment->y = tb_add_scaled(moment->y, share, corner.normal.y);
    moment->z = tb_add_scaled(moment->z, share, corner.normal.z);
}

/* A position's front is the side that its heaviest corner faces. */
static void find_front(void *context, tb_weighed_corner corner) {
    smoother *self = context;
    uint32_t leader = self->leaders[corner.vertex];
    if (self->fronts[leader] && corner.weight > self->sums[leader].w) {
        self->sums[leader] =
            (tb_vec4){corner.normal.x, corner.normal.y, corner.normal.z, corner.weight};
    }
}

static void add_to_side(void *context, tb_weighed_corner corner) {
    smoother *self = context;
    const tb_mesh *mesh = self->mesh;
    uint32_t group = group_of(self, corner);
    if (group < mesh->vertex_count || corner.weight == 0) {
        return;
    }
    tb_add_corner(&self->sums[group], corner);
    uint32_t *side = &self->sides[corner.vertex];
    *side = *side ? *side : group;
    if (*side != group && !self->indices && !self->failed) {
        self->indices = TB_NEW(self->arena, uint32_t, mesh->corner_count);
        self->failed = !self->indices;
        if (self->indices) {
            memcpy(self->indices, mesh->corner_vertices, mesh->corner_count * sizeof(uint32_t));
        }
    }
    if (*side != group && self->indices) {
        self->indices[tb_triangle_corner(&self->weigher.triangles, corner.triangle, corner.k)] =
            group;
    }
}

static bool part_sides(smoother *self) {
    const tb_mesh *mesh = self->mesh;
    bool *cancelled = TB_NEW(&self->scratch, bool, mesh->vertex_count);
    uint32_t *listed = TB_NEW_UNSET(&self->scratch, uint32_t, self->weigher.triangles.count);
    self->fronts = TB_NEW(&self->scratch, uint32_t, mesh->vertex_count);
    self->sides = TB_NEW(&self->scratch, uint32_t, mesh->vertex_count);
    if (!cancelled || !listed || !self->fronts || !self->sides) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        cancelled[i] = tb_has_cancelled(self->sums[i]);
        if (cancelled[i]) {
            self->sums[i].w = 0;
            self->fronts[i] = self->group_count;
            self->group_count += 2;
        }
        cancelled[i] = cancelled[self->leaders[i]];
    }
    if (self->group_count == mesh->vertex_count) {
        return true;
    }
    tb_vec4 *sums = realloc(self->sums, self->group_count * sizeof *sums);
    if (!sums) {
        return false;
    }
    self->sums = sums;
    memset(sums + mesh->vertex_count, 0, (self->group_count - mesh->vertex_count) * sizeof *sums);
    uint32_t count = tb_list_triangles(&self->weigher, cancelled, listed);
    tb_each_corner(&self->weigher, listed, count, find_front, self);
    tb_each_corner(&self->weigher, listed, count, add_to_side, self);
    return !self->failed;
}

/* The least-squares step that moves each face by 1, by iterated Tikhonov regularisation. */
static tb_vec3 even_step(const tb_affine *moment, tb_vec3 mean) {
    tb_affine stiff = *moment;
    stiff.x.x += STIFFNESS;
    stiff.y.y += STIFFNESS;
    stiff.z.z += STIFFNESS;
    tb_affine inverse = tb_affine_inverse(stiff);
    tb_vec3 step = tb_scale(mean, 1 / tb_dot(mean, mean));
    for (int round = 0; round < EVEN_ROUNDS; round++) {
        tb_vec3 shortfall = tb_sub(mean, tb_transform_vector(moment, step));
        step = tb_add(step, tb_transform_vector(&inverse, shortfall));
    }
    return step;
}

/* For a position that no face with an area touches. A unit normal is passed on unchanged, so that
 * baking into the normals twice changes nothing. */
static tb_vec3 own_normal(const tb_mesh *mesh, uint32_t corner) {
    const float rounding = 1e-6F;
    const tb_attribute *normals = &mesh->attributes[TB_NORMAL];
    tb_vec3 normal = normals->values ? tb_attribute_vec3(normals, corner) : (tb_vec3){0, 0, 0};
    normal = fabsf(tb_length(normal) - 1) < rounding ? normal : tb_normalize(normal);
    return tb_length(normal) > 0.5F ? normal : (tb_vec3){0, 0, 1};
}

/* All zero where the group has none. */
static tb_vec4 direction_of(const smoother *self, uint32_t group) {
    tb_vec3 mean = tb_mean_normal(self->sums[group]);
    if (!(tb_dot(mean, mean) > TB_LEAST_MEAN * TB_LEAST_MEAN * TB_LEAST_MEAN)) {
        return (tb_vec4){0, 0, 0, 0};
    }
    tb_vec3 unit = tb_normalize(self->moments ? even_step(&self->moments[group], mean) : mean);
    unit = tb_dot(unit, mean) > 0 ? unit : tb_normalize(mean);
    return (tb_vec4){unit.x, unit.y, unit.z, tb_min(1 / tb_dot(unit, mean), TB_LONGEST_MITER)};
}

static void turn_sums_to_directions(const void *context, uint32_t first, uint32_t end) {
    const smoother *self = context;
    for (uint32_t group = first; group < end; group++) {
        self->sums[group] = direction_of(self, group);
    }
}

/* Turns the sums into directions, and hands each vertex its group's. */
static void finish(const smoother *self, const uint32_t *indices) {
    const tb_mesh *mesh = self->mesh;
    tb_vec4 *values = self->sums;
    tb_parallel_ranges(self->group_count, TB_ITEMS_PER_RANGE, turn_sums_to_directions, self);
    bool lacking = false;
    for (uint32_t side = mesh->vertex_count; side < self->group_count; side++) {
        lacking |= values[side].w == 0;
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        values[i] = values[self->sides[i] ? self->sides[i] : self->leaders[i]];
        lacking |= values[i].w == 0;
    }
    for (uint32_t corner = 0; lacking && corner < mesh->corner_count; corner++) {
        if (values[indices[corner]].w == 0) {
            tb_vec3 normal = own_normal(mesh, corner);
            values[indices[corner]] = (tb_vec4){normal.x, normal.y, normal.z, 1};
        }
    }
}

static tb_status smooth(smoother *self, const tb_outline_options *options, tb_attribute *directions,
                        tb_log *log) {
    const tb_mesh *mesh = self->mesh;
    tb_welding welding = {0};
    TB_TRY(tb_weld_mesh(mesh, options->weld_share, &self->scratch, &welding, log));
    self->leaders = welding.leaders;
    self->weigher = (tb_weigher){.mesh = mesh,
                                 .scale = tb_weigher_scale(welding.diagonal),
                                 .by_area = options->weight == TB_WEIGHT_AREA};
    TB_TRY(tb_mesh_triangulate(mesh, &self->scratch, &self->weigher.triangles, log));
    self->sums = tb_alloc_table(mesh->vertex_count, sizeof *self->sums);
    if (!self->sums) {
        return tb_out_of_memory(log);
    }
    tb_each_corner(&self->weigher, NULL, self->weigher.triangles.count, add_to_position, self);
    TB_TRY(tb_step_status(
        tb_keep_tips(&self->weigher, self->leaders, self->sums) && part_sides(self), log));
    if (options->weight == TB_WEIGHT_EVEN) {
        self->moments = TB_NEW(&self->scratch, tb_affine, self->group_count);
        if (!self->moments) {
            return tb_out_of_memory(log);
        }
        tb_each_corner(&self->weigher, NULL, self->weigher.triangles.count, add_moment, self);
        TB_TRY(tb_carry_on(log));
    }
    *directions =
        (tb_attribute){(float *)self->sums, self->indices ? self->group_count : mesh->vertex_count,
                       4, self->indices ? self->indices : mesh->corner_vertices};
    finish(self, directions->indices);
    return TB_OK;
}

tb_status tb_smooth_mesh(const tb_mesh *mesh, const tb_outline_options *options, tb_arena *arena,
                         tb_attribute *directions, size_t *two_sided, tb_log *log) {
    smoother self = {.mesh = mesh, .group_count = mesh->vertex_count, .arena = arena};
    tb_status status = smooth(&self, options, directions, log);
    *two_sided += (self.group_count - mesh->vertex_count) / 2;
    tb_arena_free(&self.scratch);
    return tb_arena_adopt(arena, self.sums) ? status : tb_out_of_memory(log);
}
