/* Cuts faces into triangles as MikkTSpace does, and finds which way their UVs wind. */
#include "base/kernel.h"
#include "mesh/tangent_work.h"

#include <float.h>
#include <string.h>

static float uv_distance(const tb_tangent_work *work, uint32_t a, uint32_t b) {
    tb_vec2 step = tb_uv_step(work, a, b);
    return step.x * step.x + step.y * step.y;
}

static float distance(const tb_tangent_work *work, uint32_t a, uint32_t b) {
    tb_vec3 step = tb_sub(tb_corner_position(work->mesh, b), tb_corner_position(work->mesh, a));
    return tb_dot(step, step);
}

/* Along the diagonal that is shorter in UV, or where they tie, in space. */
static void cut_quad(const tb_tangent_work *work, uint32_t first, uint32_t *corners) {
    static const uint8_t cuts[2][6] = {{0, 1, 3, 1, 2, 3}, {0, 1, 2, 0, 2, 3}};
    float even = uv_distance(work, first, first + 2);
    float odd = uv_distance(work, first + 1, first + 3);
    bool through_first =
        even != odd ? even < odd
                    : distance(work, first, first + 2) <= distance(work, first + 1, first + 3);
    for (int k = 0; k < 6; k++) {
        corners[k] = first + cuts[through_first][k];
    }
}

/* Twice the triangle's area on the texture, negative where it is mirrored. */
TB_INLINE float uv_area(const tb_tangent_work *work, uint32_t triangle) {
    uint32_t first = tb_triangle_corner(&work->triangles, triangle, 0);
    tb_vec2 a = tb_uv_step(work, first, tb_triangle_corner(&work->triangles, triangle, 1));
    tb_vec2 b = tb_uv_step(work, first, tb_triangle_corner(&work->triangles, triangle, 2));
    return a.x * b.y - a.y * b.x;
}

TB_INLINE uint8_t winding_of(const tb_tangent_work *work, uint32_t triangle) {
    tb_vec3 p[3];
    for (int k = 0; k < 3; k++) {
        p[k] = tb_corner_position(work->mesh, tb_triangle_corner(&work->triangles, triangle, k));
    }
    if (tb_same_position(p[0], p[1]) || tb_same_position(p[1], p[2]) ||
        tb_same_position(p[0], p[2])) {
        return TB_COLLAPSED;
    }
    float area = uv_area(work, triangle);
    if (!(fabsf(area) > FLT_MIN)) {
        return TB_FLAT;
    }
    return area > 0 ? TB_UPRIGHT : TB_MIRRORED;
}

/* The halves of a quad wind alike, as the one that is larger on the texture does. */
static void reconcile_quad(const tb_tangent_work *work, uint32_t triangle) {
    uint8_t *halves = work->windings + triangle;
    if ((halves[0] | halves[1]) == (TB_UPRIGHT | TB_MIRRORED)) {
        bool second = fabsf(uv_area(work, triangle)) < fabsf(uv_area(work, triangle + 1));
        halves[!second] = halves[second];
    }
}

static void classify_face(const tb_tangent_work *work, uint32_t face, uint32_t *corners) {
    uint32_t first = tb_face_start(work->mesh, face);
    uint32_t count = tb_face_start(work->mesh, face + 1) - first;
    uint32_t triangle = tb_face_triangle(work->mesh, face);
    if (count == 4 && corners) {
        cut_quad(work, first, corners + (size_t)3 * triangle);
    }
    for (uint32_t k = 0; count == 3 && corners && k < 3; k++) {
        corners[(size_t)3 * triangle + k] = first + k;
    }
    for (uint32_t i = triangle; i < triangle + count - 2; i++) {
        work->windings[i] = winding_of(work, i);
    }
    if (count == 4) {
        reconcile_quad(work, triangle);
    }
}

static bool has_larger_faces(const tb_mesh *mesh) {
    bool larger = false;
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        larger |= tb_face_start(mesh, face + 1) - tb_face_start(mesh, face) > 4;
    }
    return larger;
}

bool tb_find_triangles(tb_tangent_work *work, tb_arena *arena) {
    const tb_mesh *mesh = work->mesh;
    uint32_t count = tb_face_triangle(mesh, mesh->face_count);
    uint32_t *corners = NULL;
    if (count > mesh->face_count) {
        if (!has_larger_faces(mesh)) {
            corners = TB_NEW(arena, uint32_t, (size_t)3 * count);
        } else if (tb_mesh_triangulate(mesh, arena, &work->triangles, NULL) == TB_OK) {
            corners = (uint32_t *)work->triangles.corners; /* ours, in `arena` */
        }
    }
    work->triangles = (tb_triangles){count, corners};
    work->windings = TB_NEW(arena, uint8_t, count);
    if (!work->windings || (count > mesh->face_count && !corners)) {
        return false;
    }
#pragma omp parallel for if (mesh->corner_count > TB_PARALLEL_WORK)
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        classify_face(work, face, corners);
    }
    return true;
}
