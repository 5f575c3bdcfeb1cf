/* Polygons to triangles, by cutting ears. */
#include "base/parallel.h"
#include "mesh/lanes.h"
#include "mesh/surface.h"

/* Cutting ears takes quadratic time or worse, so a larger face becomes a fan. */
#define LARGEST_CUT_FACE 256

static bool turns_left(tb_vec3 a, tb_vec3 b, tb_vec3 c, tb_vec3 normal) {
    return tb_dot(tb_cross(tb_sub(b, a), tb_sub(c, a)), normal) > 0;
}

static bool is_ear(const tb_mesh *mesh, const uint32_t *ring, uint32_t count, uint32_t tip,
                   tb_vec3 normal) {
    tb_vec3 a = tb_corner_position(mesh, ring[(tip + count - 1) % count]);
    tb_vec3 b = tb_corner_position(mesh, ring[tip]);
    tb_vec3 c = tb_corner_position(mesh, ring[(tip + 1) % count]);
    if (!turns_left(a, b, c, normal)) {
        return false;
    }
    for (uint32_t step = 2; step + 1 < count; step++) {
        tb_vec3 point = tb_corner_position(mesh, ring[(tip + step) % count]);
        if (turns_left(a, b, point, normal) && turns_left(b, c, point, normal) &&
            !turns_left(a, c, point, normal)) {
            return false;
        }
    }
    return true;
}

static void cut_ears(const tb_mesh *mesh, uint32_t face, uint32_t *corners) {
    uint32_t first = tb_face_start(mesh, face);
    uint32_t count = tb_face_start(mesh, face + 1) - first;
    uint32_t ring[LARGEST_CUT_FACE];
    for (uint32_t i = 0; i < count; i++) {
        ring[i] = first + i;
    }
    tb_vec3 normal = tb_face_normal(mesh, face);
    for (uint32_t tip = 1; count >= 3; count--) {
        tip %= count;
        for (uint32_t tried = 0; count > 3 && tried < count; tried++) {
            if (is_ear(mesh, ring, count, tip, normal)) {
                break;
            }
            tip = (tip + 1) % count;
        }
        *corners++ = ring[(tip + count - 1) % count];
        *corners++ = ring[tip];
        *corners++ = ring[(tip + 1) % count];
        for (uint32_t i = tip; i + 1 < count; i++) {
            ring[i] = ring[i + 1];
        }
    }
}

/* The corner that a quad is cut through, 0 or 1: Delaunay's choice, seen along the axis that the
 * quad faces most, which is also the right one where it is concave. Autodesk's SDK cuts 99% of a
 * character's quads the same way, so an FBX and a glTF converted from it have the same surface. */
TB_INLINE uint32_t quad_pivot(const tb_lanes *corners, int i) {
    const float tie = 1e-5F;
    tb_vec3 a = tb_lane(&corners[0], i);
    tb_vec3 b = tb_lane(&corners[1], i);
    tb_vec3 c = tb_lane(&corners[2], i);
    tb_vec3 d = tb_lane(&corners[3], i);
    tb_vec3 normal = tb_cross(tb_sub(c, a), tb_sub(d, b));
    float most = tb_max(fabsf(normal.x), tb_max(fabsf(normal.y), fabsf(normal.z)));
    float x = fabsf(normal.x) == most ? 1.0F : 0.0F;
    float y = fabsf(normal.y) == most ? 1 - x : 0.0F;
    tb_vec3 plane = {1 - x, 1 - y, x + y};
    tb_vec3 ba = tb_mul(tb_sub(a, b), plane);
    tb_vec3 bc = tb_mul(tb_sub(c, b), plane);
    tb_vec3 dc = tb_mul(tb_sub(c, d), plane);
    tb_vec3 da = tb_mul(tb_sub(a, d), plane);
    float sine_b = tb_dot(tb_cross(bc, ba), normal) / most;
    float sine_d = tb_dot(tb_cross(da, dc), normal) / most;
    /* The sine of the sum of the angles at b and d. */
    return sine_b * tb_dot(da, dc) + tb_dot(bc, ba) * sine_d < -tie * fabsf(sine_b * sine_d);
}

/* For up to TB_LANES faces. It means nothing for one that is not a quad. */
TB_KERNEL static void find_pivots(const tb_mesh *mesh, uint32_t first, int count,
                                  uint32_t *restrict pivots) {
    tb_lanes positions[4];
    for (uint32_t k = 0; k < 4; k++) {
        uint32_t corners[TB_LANES];
        uint32_t vertices[TB_LANES];
        for (int i = 0; i < count; i++) {
            corners[i] =
                k < 3 ? mesh->face_starts[first + i] + k : mesh->face_starts[first + i + 1] - 1;
        }
        tb_lanes_positions(mesh, corners, count, vertices, &positions[k]);
    }
#pragma omp simd
    for (int i = 0; i < TB_LANES; i++) {
        pivots[i] = quad_pivot(positions, i);
    }
}

static void cut_face(const tb_mesh *mesh, uint32_t face, uint32_t pivot, uint32_t *corners) {
    uint32_t first = tb_face_start(mesh, face);
    uint32_t count = tb_face_start(mesh, face + 1) - first;
    if (count == 4) {
        static const uint32_t cuts[2][6] = {{0, 1, 2, 0, 2, 3}, {1, 2, 3, 1, 3, 0}};
        for (int k = 0; k < 6; k++) {
            corners[k] = first + cuts[pivot][k];
        }
    } else if (count > 4 && count <= LARGEST_CUT_FACE) {
        cut_ears(mesh, face, corners);
    } else {
        for (uint32_t i = 1; i + 1 < count; i++) {
            *corners++ = first;
            *corners++ = first + i;
            *corners++ = first + i + 1;
        }
    }
}

typedef struct cutter {
    const tb_mesh *mesh;
    uint32_t *corners;
} cutter;

static tb_status cut_range(void *context, tb_range faces, tb_log *log) {
    (void)log;
    const cutter *self = context;
    for (uint32_t first = faces.first; first < faces.end; first += TB_LANES) {
        int count = tb_min_int(TB_LANES, (int)(faces.end - first));
        uint32_t pivots[TB_LANES];
        find_pivots(self->mesh, first, count, pivots);
        for (int i = 0; i < count; i++) {
            cut_face(self->mesh, first + i, pivots[i],
                     self->corners + (size_t)3 * tb_face_triangle(self->mesh, first + i));
        }
    }
    return TB_OK;
}

tb_status tb_mesh_triangulate(const tb_mesh *mesh, tb_arena *arena, tb_triangles *triangles,
                              tb_log *log) {
    *triangles = (tb_triangles){.count = tb_face_triangle(mesh, mesh->face_count)};
    if (triangles->count == mesh->face_count) {
        return TB_OK;
    }
    uint32_t *corners = TB_NEW_UNSET(arena, uint32_t, (size_t)3 * triangles->count);
    if (!corners) {
        return tb_out_of_memory(log);
    }
    triangles->corners = corners;
    return tb_parallel_tasks(mesh->face_count, TB_ITEMS_PER_RANGE, cut_range,
                             &(cutter){mesh, corners}, log);
}
