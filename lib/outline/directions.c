/* Sums face normals over each welded position. */
#include "outline/directions.h"

#include "base/kernel.h"
#include "outline/face_weights.h"
#include "toonbake/weld.h"

/* A sum shorter than this share of its weight means that sheets have cancelled. */
#define CANCELLED 0.1F

/* Holds an even direction to the mean one where the faces are too alike to say otherwise. */
#define STIFFNESS 1e-3F
#define EVEN_ROUNDS 4

typedef struct smoother {
    const tb_mesh *mesh;
    tb_arena scratch;
    tb_face_weights faces;
    const uint32_t *leaders;
    /* A group is a welded position, numbered by its leader, or one side of it, numbered later. */
    uint32_t *groups; /* by corner, or NULL while no position has sides */
    uint32_t group_count;
    tb_vec4 *sums;      /* by group: weighted normals, and the weight */
    tb_affine *moments; /* by group: weighted outer products of the normals; NULL unless needed */
} smoother;

static uint32_t group_of(const smoother *self, uint32_t corner) {
    return self->groups ? self->groups[corner] : self->leaders[self->mesh->corner_vertices[corner]];
}

/* Adds to the groups from `lowest` on. */
static void add_faces(const smoother *self, uint32_t lowest) {
    const tb_mesh *mesh = self->mesh;
    for (uint32_t face = 0, corner = 0; face < mesh->face_count; face++) {
        tb_vec3 normal = self->faces.normals[face];
        for (uint32_t end = tb_face_start(mesh, face + 1); corner < end; corner++) {
            uint32_t group = group_of(self, corner);
            if (group >= lowest) {
                float weight = self->faces.weights[corner];
                tb_vec4 *sum = &self->sums[group];
                *sum = (tb_vec4){sum->x + normal.x * weight, sum->y + normal.y * weight,
                                 sum->z + normal.z * weight, sum->w + weight};
            }
        }
    }
}

static void add_moments(const smoother *self) {
    const tb_mesh *mesh = self->mesh;
    for (uint32_t face = 0, corner = 0; face < mesh->face_count; face++) {
        tb_vec3 normal = self->faces.normals[face];
        for (uint32_t end = tb_face_start(mesh, face + 1); corner < end; corner++) {
            uint32_t group = group_of(self, corner);
            float weight = self->faces.weights[corner];
            tb_vec3 share = tb_scale(normal, weight > 0 ? weight / self->sums[group].w : 0);
            tb_affine *moment = &self->moments[group];
            moment->x = tb_add_scaled(moment->x, share, normal.x);
            moment->y = tb_add_scaled(moment->y, share, normal.y);
            moment->z = tb_add_scaled(moment->z, share, normal.z);
        }
    }
}

static tb_vec3 mean_normal(tb_vec4 sum) {
    return tb_scale(tb_xyz(sum), sum.w > 0 ? 1 / sum.w : 0);
}

static bool has_cancelled(tb_vec4 sum) {
    tb_vec3 mean = mean_normal(sum);
    return sum.w > 0 && tb_dot(mean, mean) < CANCELLED * CANCELLED;
}

/* Each position's front is the side that its heaviest corner faces. `fronts` is by vertex: the
 * group of that side, which the back's follows, or 0. */
static void assign_sides(const smoother *self, const uint32_t *fronts) {
    const tb_mesh *mesh = self->mesh;
    for (uint32_t face = 0, corner = 0; face < mesh->face_count; face++) {
        for (uint32_t end = tb_face_start(mesh, face + 1); corner < end; corner++) {
            uint32_t leader = self->leaders[mesh->corner_vertices[corner]];
            tb_vec4 *axis = &self->sums[leader];
            self->groups[corner] = leader;
            if (fronts[leader] && self->faces.weights[corner] > axis->w) {
                tb_vec3 normal = self->faces.normals[face];
                *axis = (tb_vec4){normal.x, normal.y, normal.z, self->faces.weights[corner]};
            }
        }
    }
#pragma omp parallel for if (mesh->corner_count > TB_PARALLEL_WORK)
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        for (uint32_t c = tb_face_start(mesh, face); c < tb_face_start(mesh, face + 1); c++) {
            uint32_t leader = self->groups[c];
            if (fronts[leader]) {
                bool back = tb_dot(self->faces.normals[face], tb_xyz(self->sums[leader])) < 0;
                self->groups[c] = fronts[leader] + back;
            }
        }
    }
}

static bool part_sides(smoother *self, size_t *two_sided) {
    uint32_t vertex_count = self->mesh->vertex_count;
    uint32_t *fronts = TB_NEW(&self->scratch, uint32_t, vertex_count);
    for (uint32_t i = 0; fronts && i < vertex_count; i++) {
        if (has_cancelled(self->sums[i])) {
            self->sums[i].w = 0;
            fronts[i] = self->group_count;
            self->group_count += 2;
            ++*two_sided;
        }
    }
    if (!fronts || self->group_count == vertex_count) {
        return fronts != NULL;
    }
    self->groups = TB_NEW(&self->scratch, uint32_t, self->mesh->corner_count);
    if (self->groups) {
        assign_sides(self, fronts);
        add_faces(self, vertex_count);
    }
    return self->groups != NULL;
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

static tb_vec4 direction_at(const smoother *self, uint32_t corner) {
    uint32_t group = group_of(self, corner);
    tb_vec3 mean = mean_normal(self->sums[group]);
    if (!(tb_dot(mean, mean) > CANCELLED * CANCELLED * CANCELLED)) {
        tb_vec3 normal = own_normal(self->mesh, corner);
        return (tb_vec4){normal.x, normal.y, normal.z, 1};
    }
    tb_vec3 unit = tb_normalize(self->moments ? even_step(&self->moments[group], mean) : mean);
    unit = tb_dot(unit, mean) > 0 ? unit : tb_normalize(mean);
    return (tb_vec4){unit.x, unit.y, unit.z, tb_min(1 / tb_dot(unit, mean), TB_LONGEST_MITER)};
}

static bool sum_groups(smoother *self, const tb_outline_options *options, double diagonal,
                       size_t *two_sided) {
    const tb_mesh *mesh = self->mesh;
    self->faces = (tb_face_weights){TB_NEW(&self->scratch, tb_vec3, mesh->face_count),
                                    TB_NEW(&self->scratch, float, mesh->corner_count)};
    /* With room for every position's sides. Pages that are never touched cost nothing. */
    self->sums = TB_NEW(&self->scratch, tb_vec4, (size_t)3 * mesh->vertex_count);
    if (!self->faces.normals || !self->faces.weights || !self->sums) {
        return false;
    }
    tb_weigh_faces(mesh, diagonal, options->weight == TB_WEIGHT_AREA, &self->faces);
    add_faces(self, 0);
    if (!part_sides(self, two_sided)) {
        return false;
    }
    if (options->weight == TB_WEIGHT_EVEN) {
        self->moments = TB_NEW(&self->scratch, tb_affine, self->group_count);
        if (!self->moments) {
            return false;
        }
        add_moments(self);
    }
    return true;
}

static tb_status smooth(smoother *self, const tb_outline_options *options, tb_arena *arena,
                        tb_attribute *directions, size_t *two_sided, tb_log *log) {
    const tb_mesh *mesh = self->mesh;
    tb_welding welding = {0};
    TB_TRY(tb_weld(mesh->positions, mesh->vertex_count, options->weld_share, &self->scratch,
                   &welding, log));
    self->leaders = welding.leaders;
    if (!sum_groups(self, options, welding.diagonal, two_sided)) {
        return tb_out_of_memory(log);
    }
    tb_attribute by_vertex = {.count = mesh->vertex_count, .indices = mesh->corner_vertices};
    tb_sharing sharing = {0};
    TB_TRY(tb_share_corners(mesh->corner_count, &by_vertex,
                            self->groups ? self->groups : mesh->corner_vertices, arena, &sharing,
                            log));
    tb_vec4 *values = TB_NEW(arena, tb_vec4, sharing.count);
    if (!values) {
        return tb_out_of_memory(log);
    }
#pragma omp parallel for if (sharing.count > TB_PARALLEL_WORK)
    for (uint32_t i = 0; i < sharing.count; i++) {
        if (sharing.corners[i] != TB_NO_CORNER) {
            values[i] = direction_at(self, sharing.corners[i]);
        }
    }
    *directions = (tb_attribute){(float *)values, sharing.count, 4, sharing.indices};
    return TB_OK;
}

tb_status tb_smooth_mesh(const tb_mesh *mesh, const tb_outline_options *options, tb_arena *arena,
                         tb_attribute *directions, size_t *two_sided, tb_log *log) {
    smoother self = {.mesh = mesh, .group_count = mesh->vertex_count};
    tb_status status = smooth(&self, options, arena, directions, two_sided, log);
    tb_arena_free(&self.scratch);
    return status;
}
