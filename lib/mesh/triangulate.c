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

/* The corner that a quad is cut through, 0 or 1: Delaunay's choice, seen along the axis that the
 * quad faces most, which is also the right one where it is concave. Autodesk's SDK cuts 99% of a
 * character's quads the same way, so an FBX and a glTF converted from it have the same surface. */
static uint32_t quad_pivot(const tb_mesh *mesh, uint32_t first) {
    const float tie = 1e-5F;
    tb_vec3 p[4];
    for (uint32_t k = 0; k < 4; k++) {
        p[k] = tb_corner_position(mesh, first + k);
    }
    tb_vec3 normal = tb_cross(tb_sub(p[2], p[0]), tb_sub(p[3], p[1]));
    float most = tb_max(fabsf(normal.x), tb_max(fabsf(normal.y), fabsf(normal.z)));
    bool x = fabsf(normal.x) == most;
    bool y = !x && fabsf(normal.y) == most;
    tb_vec3 plane = {(float)!x, (float)!y, (float)(x || y)};
    float sines[2];
    float cosines[2];
    for (int i = 0; i < 2; i++) {
        tb_vec3 on = tb_mul(tb_sub(p[(2 * i + 2) % 4], p[2 * i + 1]), plane);
        tb_vec3 back = tb_mul(tb_sub(p[2 * i], p[2 * i + 1]), plane);
        sines[i] = tb_dot(tb_cross(on, back), normal) / most;
        cosines[i] = tb_dot(on, back);
    }
    /* The sine of the sum of the angles at corners 1 and 3. */
    return sines[0] * cosines[1] + cosines[0] * sines[1] < -tie * fabsf(sines[0] * sines[1]);
}

static void cut_face(const tb_mesh *mesh, uint32_t face, uint32_t *corners) {
    uint32_t first = tb_face_start(mesh, face);
    uint32_t count = tb_face_start(mesh, face + 1) - first;
    if (count > 4 && count <= LARGEST_CUT_FACE) {
        cut_ears(mesh, face, corners);
        return;
    }
    uint32_t pivot = count == 4 ? quad_pivot(mesh, first) : 0;
    for (uint32_t i = pivot + 1; i + 1 < pivot + count; i++) {
        *corners++ = first + pivot;
        *corners++ = first + i;
        *corners++ = first + (i + 1 < count ? i + 1 : 0);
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
