/* Cuts faces into triangles as MikkTSpace does, and finds which way their UVs wind. */
#include "base/kernel.h"
#include "base/parallel.h"
#include "mesh/tangent_work.h"

#include <float.h>

typedef struct classifier {
    const tb_tangent_work *work;
    uint32_t *corners; /* the triangles', to be filled in; NULL if all faces are triangles */
} classifier;

typedef struct point {
    tb_vec3 position;
    tb_vec2 uv;
} point;

TB_INLINE point point_at(const tb_tangent_work *work, uint32_t corner) {
    const float *uv = tb_attribute_at(work->uvs, corner);
    return (point){tb_corner_position(work->mesh, corner), {uv[0], tb_upward_v(work->v_up, uv[1])}};
}

TB_INLINE float uv_distance(const point *a, const point *b) {
    tb_vec2 step = {b->uv.x - a->uv.x, b->uv.y - a->uv.y};
    return step.x * step.x + step.y * step.y;
}

TB_INLINE float distance(const point *a, const point *b) {
    tb_vec3 step = tb_sub(b->position, a->position);
    return tb_dot(step, step);
}

/* Twice the triangle's area on the texture, negative where it is mirrored. */
TB_INLINE float uv_area(const point *a, const point *b, const point *c) {
    return (b->uv.x - a->uv.x) * (c->uv.y - a->uv.y) - (b->uv.y - a->uv.y) * (c->uv.x - a->uv.x);
}

TB_INLINE uint8_t winding_of(const point *a, const point *b, const point *c) {
    if (tb_same_position(a->position, b->position) || tb_same_position(b->position, c->position) ||
        tb_same_position(a->position, c->position)) {
        return TB_COLLAPSED;
    }
    float area = uv_area(a, b, c);
    if (!(fabsf(area) > FLT_MIN)) {
        return TB_FLAT;
    }
    return area > 0 ? TB_UPRIGHT : TB_MIRRORED;
}

/* Along the diagonal that is shorter in UV, or where they tie, in space. The halves wind alike, as
 * the one that is larger on the texture does. */
TB_INLINE void cut_quad(const tb_tangent_work *work, uint32_t first, uint32_t *corners,
                        uint8_t *halves) {
    static const uint8_t cuts[2][6] = {{0, 1, 3, 1, 2, 3}, {0, 1, 2, 0, 2, 3}};
    point p[4];
    for (uint32_t k = 0; k < 4; k++) {
        p[k] = point_at(work, first + k);
    }
    float even = uv_distance(&p[0], &p[2]);
    float odd = uv_distance(&p[1], &p[3]);
    /* With no branch: on a regular grid, rounding decides, and no predictor follows that. */
    int nearer_in_space = distance(&p[0], &p[2]) <= distance(&p[1], &p[3]);
    const uint8_t *cut = cuts[(even < odd) | ((even == odd) & nearer_in_space)];
    for (int k = 0; k < 6; k++) {
        corners[k] = first + cut[k];
    }
    halves[0] = winding_of(&p[0], &p[1], &p[cut[2]]);
    halves[1] = winding_of(&p[cut[3]], &p[2], &p[3]);
    if ((halves[0] | halves[1]) == (TB_UPRIGHT | TB_MIRRORED)) {
        bool second =
            fabsf(uv_area(&p[0], &p[1], &p[cut[2]])) < fabsf(uv_area(&p[cut[3]], &p[2], &p[3]));
        halves[!second] = halves[second];
    }
}

TB_INLINE uint8_t classify_triangle(const tb_tangent_work *work, uint32_t a, uint32_t b,
                                    uint32_t c) {
    point p[] = {point_at(work, a), point_at(work, b), point_at(work, c)};
    return winding_of(&p[0], &p[1], &p[2]);
}

TB_KERNEL static void classify_faces(const tb_tangent_work *work, uint32_t first_face, uint32_t end,
                                     uint32_t *restrict corners, uint8_t *restrict windings) {
    for (uint32_t face = first_face; !corners && face < end; face++) {
        windings[face] = classify_triangle(work, 3 * face, 3 * face + 1, 3 * face + 2);
    }
    for (uint32_t face = first_face; corners && face < end; face++) {
        uint32_t first = tb_face_start(work->mesh, face);
        uint32_t count = tb_face_start(work->mesh, face + 1) - first;
        size_t triangle = tb_face_triangle(work->mesh, face);
        uint32_t *own = corners + 3 * triangle;
        if (count == 4) {
            cut_quad(work, first, own, windings + triangle);
            continue;
        }
        for (uint32_t k = 0; count == 3 && k < 3; k++) {
            own[k] = first + k;
        }
        for (uint32_t i = 0; i < count - 2; i++, own += 3) {
            windings[triangle + i] = classify_triangle(work, own[0], own[1], own[2]);
        }
    }
}

static void classify_range(const void *context, uint32_t first, uint32_t end) {
    const classifier *self = context;
    classify_faces(self->work, first, end, self->corners, self->work->windings);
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
            corners = TB_NEW_UNSET(arena, uint32_t, (size_t)3 * count);
        } else if (tb_mesh_triangulate(mesh, arena, &work->triangles, NULL) == TB_OK) {
            corners = (uint32_t *)work->triangles.corners; /* ours, in `arena` */
        }
    }
    work->triangles = (tb_triangles){count, corners};
    work->windings = TB_NEW(arena, uint8_t, count);
    if (!work->windings || (count > mesh->face_count && !corners)) {
        return false;
    }
    tb_parallel_ranges(mesh->face_count, TB_ITEMS_PER_RANGE, classify_range,
                       &(classifier){work, corners});
    return true;
}
