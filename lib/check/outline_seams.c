/* Seams between baked meshes, as at the neck: where the open borders of two meshes meet, and the
 * hulls draw away from each other. Closed meshes that merely touch have no seam, and in a crease
 * the hulls cross and leave no gap. */
#include "base/box.h"
#include "base/hash.h"
#include "check/outline_meshes.h"
#include "mesh/long_loops.h"
#include "mesh/surface.h"
#include "mesh/weld.h"

#define BACK_TO_BACK (-0.9F) /* the cosine between the two sides of a lined sheet */
#define MOST_COMPARED 16     /* earlier corners at one position */

/* A corner on an open border, as it stands in the world. */
typedef struct border_corner {
    tb_vec3 direction; /* that the line is pushed in */
    tb_vec3 side;      /* that its surface faces */
    tb_vec3 inland;    /* from the border toward the rest of its mesh */
    uint32_t mesh;
    uint32_t corner;
} border_corner;

typedef struct borders {
    tb_buffer corners;   /* border_corner */
    tb_buffer positions; /* tb_vec3, for each of them */
    tb_box bounds;       /* of all the meshes, whose size sets the welding radius */
} borders;

/* What the edges at a welded position add up to. */
typedef struct edge_sum {
    /* The hashes of the far ends of those that leave, less those of the edges that arrive. It is 0
     * where the surface is closed all round. */
    uint64_t balance;
    tb_vec3 inland;
} edge_sum;

static void sum_edges(const tb_mesh *mesh, const tb_vec3 *positions, const uint32_t *leaders,
                      edge_sum *sums) {
    for (uint32_t face = 0; face < mesh->face_count && tb_loop_goes_on(face); face++) {
        uint32_t end = tb_face_start(mesh, face + 1);
        uint32_t from = leaders[mesh->corner_vertices[end - 1]];
        for (uint32_t corner = tb_face_start(mesh, face); corner < end; corner++) {
            uint32_t to = leaders[mesh->corner_vertices[corner]];
            tb_vec3 along = tb_normalize(tb_sub(positions[to], positions[from]));
            sums[from] = (edge_sum){sums[from].balance + tb_hash_scramble(to),
                                    tb_add(sums[from].inland, along)};
            sums[to] = (edge_sum){sums[to].balance - tb_hash_scramble(from),
                                  tb_sub(sums[to].inland, along)};
            from = to;
        }
    }
}

static void add_corner(borders *self, const outline_mesh *item, const tb_posed_mesh *posed,
                       border_corner found) {
    uint32_t vertex = item->reader.mesh->corner_vertices[found.corner];
    tb_vec3 position = posed->positions[vertex];
    tb_affine world = tb_posed_transform(posed, vertex);
    tb_vec3 direction = tb_outline_direction(&item->reader, true, found.corner);
    found.direction = tb_normalize(tb_transform_vector(&world, direction));
    found.side =
        tb_normalize(tb_transform_vector(&world, tb_attribute_vec3(&item->ideal, found.corner)));
    bool drawn = tb_outline_read(&item->reader, true, found.corner).width > 0 &&
                 tb_dot(found.direction, found.direction) > 0;
    if (drawn && isfinite(position.x + position.y + position.z)) {
        tb_buffer_append(&self->corners, &found, sizeof found);
        tb_buffer_append(&self->positions, &position, sizeof position);
    }
}

static tb_status list_border(borders *self, const tb_scene *scene, const outline_mesh *item,
                             uint32_t number, tb_arena *scratch, tb_log *log) {
    const tb_mesh *mesh = &scene->meshes[number];
    tb_posed_mesh posed;
    TB_TRY(tb_node_pose(scene, item->node, scratch, &posed, log));
    tb_welding welding;
    TB_TRY(tb_weld_mesh(mesh, TB_WELD_SHARE, scratch, &welding, log));
    edge_sum *sums = TB_NEW(scratch, edge_sum, mesh->vertex_count);
    if (!sums) {
        return tb_out_of_memory(log);
    }
    sum_edges(mesh, posed.positions, welding.leaders, sums);
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        uint32_t end = item->judged[i] && item->covered[i] ? tb_run_end(mesh, &mesh->runs[i]) : 0;
        for (uint32_t corner = tb_run_start(mesh, &mesh->runs[i]); corner < end; corner++) {
            uint32_t vertex = mesh->corner_vertices[corner];
            tb_box_grow(&self->bounds, posed.positions[vertex]);
            const edge_sum *sum = &sums[welding.leaders[vertex]];
            if (sum->balance != 0) {
                add_corner(self, item, &posed,
                           (border_corner){.inland = tb_normalize(sum->inland),
                                           .mesh = number,
                                           .corner = corner});
            }
        }
    }
    return tb_step_status(!self->corners.failed && !self->positions.failed, log);
}

/* The angle by which the hulls of two corners part, or 0. */
static float parting_degrees(const border_corner *a, const border_corner *b) {
    float cosine = tb_dot(a->direction, b->direction);
    float drawing_away = tb_dot(tb_sub(a->direction, b->direction), tb_sub(a->inland, b->inland));
    bool parts = cosine < APART && drawing_away > 0 && tb_dot(a->side, b->side) > BACK_TO_BACK;
    return parts ? tb_degrees(acosf(tb_max(cosine, -1))) : 0;
}

typedef struct meeting {
    uint32_t latest; /* the corner that was last met at this position, plus 1 */
    bool meets;
    bool parts;
} meeting;

static void compare_corner(const border_corner *corners, uint32_t number, uint32_t *earlier,
                           meeting *at, faults *found) {
    const border_corner *own = &corners[number];
    earlier[number] = at->latest;
    at->latest = number + 1;
    uint32_t other = earlier[number];
    for (int tried = 0; other != 0 && tried < MOST_COMPARED; tried++, other = earlier[other - 1]) {
        if (corners[other - 1].mesh == own->mesh) {
            continue;
        }
        found->of += !at->meets;
        at->meets = true;
        float degrees = parting_degrees(own, &corners[other - 1]);
        found->count += degrees > 0 && !at->parts;
        at->parts |= degrees > 0;
        if (degrees > found->worst) {
            *found = (faults){found->count, found->of, degrees, own->mesh, own->corner};
        }
    }
}

static tb_status compare_borders(borders *self, tb_arena *scratch, faults *found, tb_log *log) {
    const border_corner *corners = (const border_corner *)self->corners.data;
    uint32_t count = (uint32_t)(self->corners.size / sizeof *corners);
    if (count == 0 || !isfinite(tb_length(tb_box_size(self->bounds)))) {
        return TB_OK;
    }
    tb_buffer_append(&self->positions, (tb_vec3[]){self->bounds.low, self->bounds.high},
                     2 * sizeof(tb_vec3));
    meeting *meetings = TB_NEW(scratch, meeting, count);
    uint32_t *earlier = TB_NEW(scratch, uint32_t, count);
    if (!meetings || !earlier || self->positions.failed) {
        return tb_out_of_memory(log);
    }
    tb_welding welding;
    TB_TRY(tb_weld((const tb_vec3 *)self->positions.data, count + 2, TB_WELD_SHARE, scratch,
                   &welding, log));
    for (uint32_t i = 0; i < count; i++) {
        compare_corner(corners, i, earlier, &meetings[welding.leaders[i]], found);
    }
    return TB_OK;
}

tb_status tb_find_outline_seams(const tb_scene *scene, const outline_mesh *meshes, faults *found,
                                tb_log *log) {
    borders self = {.bounds = tb_box_empty()};
    tb_arena scratch = {0};
    tb_status status = TB_OK;
    for (uint32_t i = 0; status == TB_OK && i < scene->mesh_count; i++) {
        if (meshes[i].ideal.values && meshes[i].joined.values && meshes[i].reader.found) {
            status = list_border(&self, scene, &meshes[i], i, &scratch, log);
            tb_arena_free(&scratch);
        }
    }
    status = status == TB_OK ? compare_borders(&self, &scratch, found, log) : status;
    tb_arena_free(&scratch);
    tb_buffer_free(&self.corners);
    tb_buffer_free(&self.positions);
    return status;
}
