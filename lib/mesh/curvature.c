#include "mesh/curvature.h"

#include "base/bytes.h"
#include "base/kernel.h"
#include "mesh/long_loops.h"
#include "mesh/selected_vertices.h"
#include "mesh/surface.h"
#include "mesh/weld.h"

#define MILLIMETRES 1000  /* in a metre */
#define AGREEMENT 0.9998F /* the cosine of about a degree */
#define CANCELLED 1e-3F   /* of a sum of normals that has no direction left */
#define HIGH_SHARE 0.95

enum {
    SEEN = 1,
    CREASED = 2,   /* its corners' normals differ, or some have none */
    TWO_SIDED = 4, /* faces lie back to back here, so its normal has no sign */
    SELECTED = 8
};

typedef struct running_mean {
    float sum;
    float weight;
} running_mean;

/* One mesh. The arrays are by vertex, and only a welded point's leader has values. */
typedef struct measuring {
    const tb_mesh *mesh;
    const bool *vertices; /* those that are selected, or NULL for all of the selected runs' */
    uint32_t *points;     /* by corner: its leader */
    uint8_t *flags;
    tb_vec3 *normals;
    running_mean *means;
    tb_posed_mesh posed;
    float *values;
} measuring;

/* Returns whether any point is creased. */
static bool take_file_normals(measuring *self, const bool *selected) {
    const tb_mesh *mesh = self->mesh;
    unsigned all_flags = 0;
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        const tb_mesh_run *run = &mesh->runs[i];
        bool has_normals = tb_run_has(mesh, run, TB_NORMAL);
        uint32_t end = tb_run_end(mesh, run);
        for (uint32_t corner = tb_run_start(mesh, run); corner < end; corner++) {
            uint32_t point = self->points[corner];
            tb_vec3 normal = has_normals ? tb_attribute_vec3(&mesh->attributes[TB_NORMAL], corner)
                                         : (tb_vec3){0, 0, 0};
            if (!(self->flags[point] & SEEN)) {
                self->normals[point] = tb_normalize(normal);
            }
            float along = tb_dot(normal, self->normals[point]);
            bool agrees = along * along > AGREEMENT * AGREEMENT * tb_dot(normal, normal);
            bool chosen =
                selected[i] && (!self->vertices || self->vertices[mesh->corner_vertices[corner]]);
            self->flags[point] |= SEEN | (chosen ? SELECTED : 0) | (agrees ? 0 : CREASED) |
                                  (agrees && along < 0 ? TWO_SIDED : 0);
            all_flags |= self->flags[point];
        }
    }
    return all_flags & CREASED;
}

/* Max, "Weights for Computing Vertex Normals from Facet Normals": exact on a sphere. */
static tb_vec3 corner_share(const tb_mesh *mesh, uint32_t before, uint32_t corner, uint32_t after) {
    tb_vec3 a = tb_sub(tb_corner_position(mesh, after), tb_corner_position(mesh, corner));
    tb_vec3 b = tb_sub(tb_corner_position(mesh, before), tb_corner_position(mesh, corner));
    return tb_cross(tb_scale(a, 1 / tb_dot(a, a)), tb_scale(b, 1 / tb_dot(b, b)));
}

/* Sums the faces' normals at creased points. Where they cancel, one face's stands for all. */
static void take_shape_normals(measuring *self, tb_vec3 *sums) {
    const tb_mesh *mesh = self->mesh;
    for (uint32_t face = 0; face < mesh->face_count && tb_loop_goes_on(face); face++) {
        uint32_t first = tb_face_start(mesh, face);
        uint32_t last = tb_face_start(mesh, face + 1) - 1;
        for (uint32_t corner = first; corner <= last; corner++) {
            uint32_t before = corner == first ? last : corner - 1;
            uint32_t after = corner == last ? first : corner + 1;
            uint32_t point = self->points[corner];
            if (!(self->flags[point] & CREASED) || self->points[before] == point ||
                self->points[after] == point) {
                continue;
            }
            tb_vec3 share = corner_share(mesh, before, corner, after);
            float size = tb_dot(share, share);
            if (size > 0 && size < INFINITY) {
                sums[point] = tb_add(sums[point], share);
                self->normals[point] = share;
            }
        }
    }
    for (uint32_t point = 0; point < mesh->vertex_count; point++) {
        if (self->flags[point] & CREASED) {
            bool cancelled = tb_length(sums[point]) < CANCELLED * tb_length(self->normals[point]);
            self->flags[point] |= cancelled ? TWO_SIDED : 0;
            self->normals[point] = tb_normalize(cancelled ? self->normals[point] : sums[point]);
        }
    }
}

static void pose_normals(const void *context, uint32_t first, uint32_t end) {
    const measuring *self = context;
    const tb_posed_mesh *posed = &self->posed;
    tb_affine rigid = tb_affine_for_normals(posed->rigid);
    for (uint32_t point = first; point < end; point++) {
        tb_vec3 normal = self->normals[point];
        if (posed->normal_offsets) {
            normal = tb_add(normal, posed->normal_offsets[point]);
        }
        tb_affine carry =
            posed->joints ? tb_affine_for_normals(tb_posed_transform(posed, point)) : rigid;
        self->normals[point] = tb_normalize(tb_transform_vector(&carry, normal));
    }
}

/* Edges count by their length, so a sliver's noise is lost in the sum. */
TB_INLINE void add_bend(measuring *self, uint32_t a, uint32_t b) {
    float facing = tb_dot(self->normals[a], self->normals[b]);
    bool opposed = (self->flags[a] | self->flags[b]) & TWO_SIDED && facing < 0;
    float turn = tb_length(tb_add_scaled(self->normals[a], self->normals[b], opposed ? 1 : -1));
    float length = tb_length(tb_sub(self->posed.positions[a], self->posed.positions[b]));
    self->means[a].sum += turn;
    self->means[b].sum += turn;
    self->means[a].weight += length * MILLIMETRES;
    self->means[b].weight += length * MILLIMETRES;
}

TB_INLINE void add_neighbours(measuring *self, uint32_t a, uint32_t b) {
    self->means[a].sum += self->values[b];
    self->means[b].sum += self->values[a];
    self->means[a].weight += 1;
    self->means[b].weight += 1;
}

/* Moves each value by `share` toward the mean of what `add` gives it along its edges. */
TB_INLINE void sweep_edges(measuring *self, void (*add)(measuring *, uint32_t, uint32_t),
                           float share) {
    const tb_mesh *mesh = self->mesh;
    for (uint32_t face = 0; face < mesh->face_count && tb_loop_goes_on(face); face++) {
        uint32_t end = tb_face_start(mesh, face + 1);
        uint32_t before = self->points[end - 1];
        for (uint32_t corner = tb_face_start(mesh, face); corner < end; corner++) {
            if (before != self->points[corner]) {
                add(self, before, self->points[corner]);
            }
            before = self->points[corner];
        }
    }
    for (uint32_t point = 0; point < mesh->vertex_count; point++) {
        const float most = 1e6F; /* a nanometre's radius: sums of these stay finite */
        running_mean mean = self->means[point];
        float value = mean.weight > 0 ? tb_clamp(mean.sum / mean.weight, 0, most) : 0;
        self->values[point] = tb_mix(self->values[point], value, share);
        self->means[point] = (running_mean){0, 0};
    }
}

static tb_node node_for(const tb_scene *scene, uint32_t mesh) {
    tb_node found = tb_node_defaults();
    found.mesh = (int)mesh;
    found.world = scene->root;
    found.hidden = true;
    for (uint32_t i = scene->node_count; i-- > 0;) {
        const tb_node *node = &scene->nodes[i];
        found = node->mesh == (int)mesh && (found.hidden || !node->hidden) ? *node : found;
    }
    return found;
}

/* Appends the values of the selected points to `samples`. */
static tb_status measure_mesh(measuring *self, const bool *selected, int smoothing,
                              tb_arena *scratch, tb_buffer *samples, tb_log *log) {
    const tb_mesh *mesh = self->mesh;
    tb_welding welding = {0};
    TB_TRY(tb_weld_mesh(mesh, TB_WELD_SHARE, scratch, &welding, log));
    self->points = TB_NEW(scratch, uint32_t, mesh->corner_count);
    self->flags = TB_NEW(scratch, uint8_t, mesh->vertex_count);
    self->normals = TB_NEW(scratch, tb_vec3, mesh->vertex_count);
    self->means = TB_NEW(scratch, running_mean, mesh->vertex_count);
    tb_vec3 *sums = TB_NEW(scratch, tb_vec3, mesh->vertex_count);
    if (!self->values || !self->points || !self->flags || !self->normals || !self->means || !sums) {
        return tb_out_of_memory(log);
    }
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
        self->points[corner] = welding.leaders[mesh->corner_vertices[corner]];
    }
    if (take_file_normals(self, selected)) {
        take_shape_normals(self, sums);
    }
    tb_parallel_ranges(mesh->vertex_count, TB_ITEMS_PER_RANGE, pose_normals, self);
    sweep_edges(self, add_bend, 1);
    for (int pass = 0; pass < smoothing && !tb_cancelled(); pass++) {
        sweep_edges(self, add_neighbours, 0.5F);
    }
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        self->values[vertex] = self->values[welding.leaders[vertex]];
        float *sample =
            self->flags[vertex] & SELECTED ? tb_buffer_extend(samples, sizeof(float)) : NULL;
        if (sample) {
            *sample = self->values[vertex];
        }
    }
    return tb_step_status(!samples->failed, log);
}

/* Floats that are not negative sort as their bits do, so it is found a byte at a time. */
static float percentile(const tb_buffer *samples, double share) {
    const float *values = (const float *)samples->data;
    size_t count = samples->size / sizeof(float);
    size_t rank = count > 0 ? (size_t)(share * (double)(count - 1) + 0.5) : 0;
    uint64_t found = 0;
    for (int shift = 24; shift >= 0 && count > 0; shift -= 8) {
        size_t counts[UINT8_MAX + 1] = {0};
        for (size_t i = 0; i < count; i++) {
            uint64_t top = tb_float_bits(values[i]) >> shift;
            counts[top & UINT8_MAX] += top >> 8 == found;
        }
        unsigned digit = 0;
        for (; digit < UINT8_MAX && rank >= counts[digit]; digit++) {
            rank -= counts[digit];
        }
        found = found << 8 | digit;
    }
    return tb_float_from_bits((uint32_t)found);
}

tb_status tb_curvature_measure(const tb_scene *scene, const tb_selection *selection, int smoothing,
                               tb_arena *arena, tb_curvature *curvature, tb_log *log) {
    *curvature = (tb_curvature){TB_NEW(arena, float *, scene->mesh_count)};
    tb_status status = curvature->meshes ? TB_OK : tb_out_of_memory(log);
    tb_buffer samples = {0};
    for (uint32_t i = 0; status == TB_OK && i < scene->mesh_count; i++) {
        if (!selection->runs[i]) {
            continue;
        }
        tb_arena scratch = {0};
        tb_node node = node_for(scene, i);
        curvature->meshes[i] = TB_NEW(arena, float, scene->meshes[i].vertex_count);
        measuring self = {.mesh = &scene->meshes[i], .values = curvature->meshes[i]};
        status = tb_node_pose(scene, &node, &scratch, &self.posed, log);
        if (status == TB_OK) {
            status = tb_selected_vertices(scene, selection, i, &scratch, &self.vertices, log);
        }
        if (status == TB_OK) {
            status = measure_mesh(&self, selection->runs[i], smoothing, &scratch, &samples, log);
        }
        tb_arena_free(&scratch);
    }
    if (status == TB_OK && samples.size == 0) {
        status = tb_fail(log, TB_BAD_INPUT, "it has no faces to measure; export the mesh too");
    }
    curvature->median = percentile(&samples, 0.5);
    curvature->high = percentile(&samples, HIGH_SHARE);
    tb_buffer_free(&samples);
    return status;
}
