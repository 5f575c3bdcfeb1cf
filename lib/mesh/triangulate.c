/* Polygons to triangles, by cutting ears. */
#include "base/kernel.h"
#include "toonbake/surface.h"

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

/* Whether the quad's halves face the same way when it is cut through its first corner. */
static bool fans_out(const tb_mesh *mesh, uint32_t first) {
    tb_vec3 origin = tb_corner_position(mesh, first);
    tb_vec3 diagonal = tb_sub(tb_corner_position(mesh, first + 2), origin);
    return tb_dot(tb_cross(tb_sub(tb_corner_position(mesh, first + 1), origin), diagonal),
                  tb_cross(diagonal, tb_sub(tb_corner_position(mesh, first + 3), origin))) > 0;
}

static void cut_face(const tb_mesh *mesh, uint32_t face, uint32_t *corners) {
    uint32_t first = tb_face_start(mesh, face);
    uint32_t count = tb_face_start(mesh, face + 1) - first;
    if (count > 3 && count <= LARGEST_CUT_FACE && !(count == 4 && fans_out(mesh, first))) {
        cut_ears(mesh, face, corners);
        return;
    }
    for (uint32_t i = 1; i + 1 < count; i++) {
        *corners++ = first;
        *corners++ = first + i;
        *corners++ = first + i + 1;
    }
}

tb_status tb_mesh_triangulate(const tb_mesh *mesh, tb_arena *arena, tb_triangles *triangles,
                              tb_log *log) {
    *triangles = (tb_triangles){.count = tb_face_triangle(mesh, mesh->face_count)};
    if (triangles->count == mesh->face_count) {
        return TB_OK;
    }
    uint32_t *corners = TB_NEW(arena, uint32_t, (size_t)3 * triangles->count);
    if (!corners) {
        return tb_out_of_memory(log);
    }
#pragma omp parallel for if (mesh->corner_count > TB_PARALLEL_WORK)
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        cut_face(mesh, face, corners + (size_t)3 * tb_face_triangle(mesh, face));
    }
    triangles->corners = corners;
    return TB_OK;
}
