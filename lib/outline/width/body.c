/* Widths away from the face. Short rays find how thin a part is and how near its neighbour stands,
 * the angles at a point find tips, and pushing each triangle out finds the creases where the hull
 * would turn inside out and show as specks. */
#include "mesh/corner_angle.h"
#include "mesh/long_loops.h"
#include "mesh/tangents.h"
#include "mesh/triangle_tree.h"
#include "outline/width/hull.h"

/* The line that the widths are fitted to, in heights: 2.4 mm on an adult, which is on the bold
 * side of what characters ship with. The other lengths are in such lines. */
#define LINE 0.0015F
#define THICK_ENOUGH 10.0F /* a part that is narrower in two directions gets less */
#define FAR_ENOUGH 4.0F    /* and so does one that has another nearer than this */
#define LIFT 0.02F         /* of a ray's start, off its own surface */

/* The least that thin or crowded parts keep. A neighbour may move away, or be taken off. */
#define LEAST_WIDTH 0.45F

/* The sum of the angles around a tip, in degrees, from the sharpest to where the taper ends. */
#define SHARP_TIP 40.0F
#define BLUNT_TIP 130.0F
#define TIP_WIDTH 0.15F

#define UNFOLDING_ROUNDS 3
#define POINTS_PER_RANGE 1024

typedef struct body_point {
    tb_vec3 direction; /* zero where no triangle of the body has the point */
    float angles;      /* of its corners, in radians */
    float hollowness;  /* positive where its edges mostly rise along its direction */
    bool two_sided;
    bool on_face;
} body_point;

typedef struct body {
    tb_hull *hull;
    body_point *points;
    tb_triangle_tree tree;
} body;

static void survey_triangle(const body *self, uint32_t triangle) {
    const tb_hull *hull = self->hull;
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t corner = 3 * triangle + k;
        tb_vec3 own = tb_corner_position(&hull->mesh, corner);
        tb_vec3 on = tb_sub(tb_corner_position(&hull->mesh, 3 * triangle + (k + 1) % 3), own);
        tb_vec3 back = tb_sub(tb_corner_position(&hull->mesh, 3 * triangle + (k + 2) % 3), own);
        tb_vec3 direction = tb_attribute_vec3(&hull->directions, corner);
        float area = tb_length(tb_cross(on, back));
        body_point *point = &self->points[tb_hull_point(hull, corner)];
        point->angles += area > 0 ? tb_corner_angle(area, tb_dot(on, back)) : 0;
        point->hollowness += tb_dot(tb_add(tb_normalize(on), tb_normalize(back)), direction);
        point->two_sided |= tb_dot(direction, point->direction) < 0;
        point->on_face |= tb_is_on_face(hull->features[triangle]);
        point->direction = direction;
    }
}

/* Leaves the tree without nodes if nothing is solid. */
static tb_status build_tree(body *self, tb_log *log) {
    tb_hull *hull = self->hull;
    tb_vec3 *corners = TB_NEW_UNSET(&hull->arena, tb_vec3, hull->mesh.corner_count);
    if (!corners) {
        return tb_out_of_memory(log);
    }
    uint32_t count = 0;
    for (uint32_t corner = 0; corner < hull->mesh.corner_count; corner++) {
        corners[count] = tb_corner_position(&hull->mesh, corner);
        count += hull->solid[corner / 3];
    }
    return count > 0 ? tb_tree_build(corners, count / 3, &hull->arena, &self->tree, log) : TB_OK;
}

/* How far a ray goes, in lines and up to `reach`, before it leaves the part that it is in. */
static float depth_along(const body *self, tb_vec3 origin, tb_vec3 direction, float reach) {
    tb_tree_hit hit = tb_tree_cast_within(&self->tree, origin, direction, reach * LINE);
    bool leaves =
        hit.distance < INFINITY && tb_dot(tb_tree_normal(&self->tree, hit.triangle), direction) > 0;
    return leaves ? hit.distance / LINE : reach;
}

/* The larger of a part's depth under a point and its least breadth there, so that a finger or a
 * strand is thin, and a broad flat lock or a hem is not. */
static float girth(const body *self, tb_vec3 position, tb_vec3 outward) {
    tb_vec3 inward = tb_scale(outward, -1);
    float depth =
        depth_along(self, tb_add_scaled(position, inward, LIFT * LINE), inward, THICK_ENOUGH);
    tb_vec3 middle = tb_add_scaled(position, inward, depth * LINE / 2);
    tb_vec3 across = tb_xyz(tb_any_tangent(outward));
    tb_vec3 along = tb_cross(outward, across);
    static const tb_vec2 turns[] = {{1, 0},         {0, 1},         {0.866F, 0.5F}, {-0.5F, 0.866F},
                                    {0.5F, 0.866F}, {-0.866F, 0.5F}}; /* every 30 degrees */
    float breadth = THICK_ENOUGH;
    for (size_t i = 0; depth < breadth && i < TB_COUNT(turns); i++) {
        tb_vec3 aside = tb_add_scaled(tb_scale(across, turns[i].x), along, turns[i].y);
        float half = depth_along(self, middle, aside, breadth);
        if (half < breadth) {
            breadth = half + depth_along(self, middle, tb_scale(aside, -1), breadth - half);
        }
    }
    return tb_max(depth, breadth);
}

/* In a symmetric part, a ray along the normal would meet the opposite vertex, where rounding can
 * let it slip between the triangles. */
static tb_vec3 askew(tb_vec3 direction) {
    return tb_normalize(tb_add(direction, (tb_vec3){0.007F, 0.011F, 0.013F}));
}

static float width_for_room(const body *self, tb_vec3 position, tb_vec3 outward) {
    tb_vec3 start = tb_add_scaled(position, outward, LIFT * LINE);
    float gap = tb_tree_cast_within(&self->tree, start, outward, FAR_ENOUGH * LINE).distance / LINE;
    float width = gap / FAR_ENOUGH;
    if (width > LEAST_WIDTH) {
        width = tb_min(width, girth(self, position, outward) / THICK_ENOUGH);
    }
    return tb_clamp(width, LEAST_WIDTH, 1);
}

static tb_status fit_points(void *context, tb_range range, tb_log *log) {
    (void)log;
    const body *self = context;
    for (uint32_t i = range.first; i < range.end; i++) {
        const body_point *point = &self->points[i];
        if (point->on_face || point->angles == 0) {
            continue;
        }
        float width =
            tb_mix(TIP_WIDTH, 1, tb_smoothstep(SHARP_TIP, BLUNT_TIP, tb_degrees(point->angles)));
        if (self->tree.nodes && !point->two_sided) {
            width = tb_min(width, width_for_room(self, self->hull->mesh.positions[i],
                                                 askew(point->direction)));
        }
        self->hull->widths[i] = width;
    }
    return TB_OK;
}

/* Whether the triangle faces the other way once it is pushed out. */
static bool folds(const tb_hull *hull, uint32_t triangle) {
    tb_vec3 before[3];
    tb_vec3 after[3];
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t corner = 3 * triangle + k;
        before[k] = tb_corner_position(&hull->mesh, corner);
        after[k] = tb_add_scaled(before[k], tb_attribute_vec3(&hull->directions, corner),
                                 LINE * hull->widths[tb_hull_point(hull, corner)]);
    }
    return tb_dot(tb_cross(tb_sub(before[1], before[0]), tb_sub(before[2], before[0])),
                  tb_cross(tb_sub(after[1], after[0]), tb_sub(after[2], after[0]))) < 0;
}

/* Halves the widths in the crease that folds a triangle. A ridge beside it keeps its line. */
static void unfold(const body *self, uint32_t triangle) {
    const tb_hull *hull = self->hull;
    if (!folds(hull, triangle)) {
        return;
    }
    for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        uint32_t point = tb_hull_point(hull, corner);
        if (!self->points[point].on_face && self->points[point].hollowness > 0) {
            hull->widths[point] /= 2;
        }
    }
}

tb_status tb_fit_body_widths(tb_hull *hull, tb_log *log) {
    const tb_mesh *mesh = &hull->mesh;
    body self = {hull, TB_NEW(&hull->arena, body_point, mesh->vertex_count)};
    if (!self.points) {
        return tb_out_of_memory(log);
    }
    for (uint32_t t = 0; t < mesh->face_count && tb_loop_goes_on(t); t++) {
        survey_triangle(&self, t);
    }
    TB_TRY(build_tree(&self, log));
    TB_TRY(tb_parallel_with_progress(mesh->vertex_count, POINTS_PER_RANGE, fit_points, &self, log));
    for (int round = 0; round < UNFOLDING_ROUNDS; round++) {
        for (uint32_t t = 0; t < mesh->face_count && tb_loop_goes_on(t); t++) {
            unfold(&self, t);
        }
    }
    return tb_carry_on(log);
}
