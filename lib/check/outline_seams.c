/* Seams between meshes, as at the neck: where open borders of two meshes meet, and the hulls part.
 * Closed meshes that merely touch have no seam. */
#include "base/hash.h"
#include "check/outline_meshes.h"
#include "mesh/long_loops.h"
#include "mesh/surface.h"
#include "mesh/weld.h"

/* A corner on an open border, as it stands in the world. */
typedef struct border_corner {
    tb_vec3 direction; /* that the line is pushed in */
    tb_vec3 side;      /* that it would be, if the meshes were one */
    uint32_t mesh;
    uint32_t corner;
} border_corner;

typedef struct borders {
    tb_buffer corners;   /* border_corner */
    tb_buffer positions; /* tb_vec3, for each of them */
    tb_vec3 low;         /* of all the meshes, whose size sets the welding radius */
    tb_vec3 high;
} borders;

/* By welded position, the hashes of the far ends of the edges that leave, less those of the edges
 * that arrive. It is 0 where the surface is closed all round. */
static void balance_edges(const tb_mesh *mesh, const uint32_t *leaders, uint64_t *balances) {
    for (uint32_t face = 0; face < mesh->face_count && tb_loop_goes_on(face); face++) {
        uint32_t end = tb_face_start(mesh, face + 1);
        uint32_t from = leaders[mesh->corner_vertices[end - 1]];
        for (uint32_t corner = tb_face_start(mesh, face); corner < end; corner++) {
            uint32_t to = leaders[mesh->corner_vertices[corner]];
            balances[from] += tb_hash_scramble(to);
            balances[to] -= tb_hash_scramble(from);
            from = to;
        }
    }
}

static void add_corner(borders *self, const outline_mesh *item, const tb_posed_mesh *posed,
                       bool covered, border_corner found) {
    uint32_t vertex = item->reader.mesh->corner_vertices[found.corner];
    tb_vec3 position = posed->positions[vertex];
    tb_affine world = tb_posed_transform(posed, vertex);
    tb_vec3 direction = tb_outline_direction(&item->reader, covered, found.corner);
    found.direction = tb_normalize(tb_transform_vector(&world, direction));
    found.side = tb_normalize(tb_transform_vector(&world, tb_attribute_vec3(&item->joined, found.corner)));
    bool drawn = tb_outline_read(&item->reader, covered, found.corner).width > 0 &&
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
    uint64_t *balances = TB_NEW(scratch, uint64_t, mesh->vertex_count);
    if (!balances) {
        return tb_out_of_memory(log);
    }
    balance_edges(mesh, welding.leaders, balances);
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        uint32_t end = item->judged[i] ? tb_run_end(mesh, &mesh->runs[i]) : 0;
        for (uint32_t corner = tb_run_start(mesh, &mesh->runs[i]); corner < end; corner++) {
            uint32_t vertex = mesh->corner_vertices[corner];
            self->low = tb_min3(posed.positions[vertex], self->low);
            self->high = tb_max3(posed.positions[vertex], self->high);
            if (balances[welding.leaders[vertex]] != 0) {
                add_corner(self, item, &posed, item->covered[i], (border_corner){.mesh = number, .corner = corner});
            }
        }
    }
    return tb_step_status(!self->corners.failed && !self->positions.failed, log);
}

enum { MEETS = 1, PARTS = 2 };

static tb_status compare_borders(borders *self, tb_arena *scratch, faults *found, tb_log *log) {
    const border_corner *corners = (const border_corner *)self->corners.data;
    uint32_t count = (uint32_t)(self->corners.size / sizeof *corners);
    if (count == 0 || !isfinite(tb_length(tb_sub(self->high, self->low)))) {
        return TB_OK;
    }
    tb_buffer_append(&self->positions, (tb_vec3[]){self->low, self->high}, 2 * sizeof(tb_vec3));
    uint8_t *states = TB_NEW(scratch, uint8_t, count);
    if (!states || self->positions.failed) {
        return tb_out_of_memory(log);
    }
    tb_welding welding;
    TB_TRY(tb_weld((const tb_vec3 *)self->positions.data, count + 2, TB_WELD_SHARE, scratch, &welding, log));
    for (uint32_t i = 0; i < count; i++) {
        const border_corner *first = &corners[welding.leaders[i]];
        uint8_t *state = &states[welding.leaders[i]];
        if (first->mesh == corners[i].mesh || tb_dot(first->side, corners[i].side) < APART) {
            continue;
        }
        found->of += (*state & MEETS) == 0;
        *state |= MEETS;
        float cosine = tb_dot(first->direction, corners[i].direction);
        if (cosine < APART && (*state & PARTS) == 0) {
            *state |= PARTS;
            float degrees = tb_degrees(acosf(tb_max(cosine, -1)));
            if (found->count++ == 0 || degrees > found->worst) {
                *found = (faults){found->count, found->of, degrees, corners[i].mesh, corners[i].corner};
            }
        }
    }
    return TB_OK;
}

tb_status tb_find_outline_seams(const tb_scene *scene, const outline_mesh *meshes, faults *found,
                                tb_log *log) {
    borders self = {.low = {INFINITY, INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY, -INFINITY}};
    tb_arena scratch = {0};
    tb_status status = TB_OK;
    for (uint32_t i = 0; status == TB_OK && i < scene->mesh_count; i++) {
        if (meshes[i].ideal.values && meshes[i].joined.values) {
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
