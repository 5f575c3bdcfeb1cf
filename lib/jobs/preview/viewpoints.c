#include "jobs/preview/viewpoints.h"

#include "base/box.h"
#include "base/session.h"
#include "mesh/surface.h"
#include "render/stage.h"

#include <float.h>

/* Lengths are shares of the model's radius. */
#define OUTSIDE 3.0F    /* rays start this far from the point */
#define TOUCH 0.002F    /* a surface this near the point is the point's own */
#define BESIDE 0.004F   /* rays pass this far from it, to find a contour */
#define CLEARANCE 0.03F /* and one that goes on this far behind it has passed the contour */
#define RAYS_AROUND 8

/* In order of preference. Left and right are those of the view from the front. */
static const viewpoint viewpoints[] = {
    {0, 0, "from the front"},
    {45, 0, "from the front right"},
    {-45, 0, "from the front left"},
    {90, 0, "from the right"},
    {-90, 0, "from the left"},
    {180, 0, "from behind"},
    {135, 0, "from behind on the right"},
    {-135, 0, "from behind on the left"},
    {0, 50, "from above in front"},
    {0, -50, "from below in front"},
    {180, 50, "from above and behind"},
    {180, -50, "from below and behind"},
    {90, 50, "from above on the right"},
    {-90, 50, "from above on the left"},
    {90, -50, "from below on the right"},
    {-90, -50, "from below on the left"},
    {0, 89, "from above"},
    {0, -89, "from below"},
};

/* Appends three corners for each triangle of the parts that one node shows. */
static tb_status add_node(const tb_scene *scene, const tb_part *parts, size_t count,
                          tb_arena *scratch, tb_buffer *corners, tb_log *log) {
    const tb_node *node = &scene->nodes[parts->node];
    const tb_mesh *mesh = &scene->meshes[node->mesh];
    tb_posed_mesh posed;
    tb_triangles triangles;
    TB_TRY(tb_node_pose(scene, node, scratch, &posed, log));
    TB_TRY(tb_mesh_triangulate(mesh, scratch, &triangles, log));
    for (size_t i = 0; i < count; i++) {
        const tb_mesh_run *run = &mesh->runs[parts[i].run];
        uint32_t end = tb_face_triangle(mesh, run->first_face + run->face_count);
        for (uint32_t triangle = tb_face_triangle(mesh, run->first_face); triangle < end;
             triangle++) {
            tb_vec3 three[3];
            for (int k = 0; k < 3; k++) {
                three[k] = posed.positions[mesh->corner_vertices[tb_triangle_corner(&triangles,
                                                                                    triangle, k)]];
            }
            if (isfinite(tb_length(tb_add(three[0], tb_add(three[1], three[2]))))) {
                tb_buffer_append(corners, three, sizeof three);
            }
        }
    }
    return corners->failed ? tb_out_of_memory(log) : tb_carry_on(log);
}

static tb_vec3 scaled(const obstacles *self, tb_vec3 point) {
    return tb_scale(tb_sub(point, self->centre), 1 / self->radius);
}

static tb_status plant_tree(obstacles *self, tb_vec3 *corners, size_t count, tb_arena *arena,
                            tb_log *log) {
    tb_box bounds = tb_box_empty();
    for (size_t i = 0; i < count; i++) {
        tb_box_grow(&bounds, corners[i]);
    }
    self->centre = tb_box_centre(bounds);
    self->radius = tb_max(tb_length(tb_sub(bounds.high, self->centre)), FLT_MIN);
    for (size_t i = 0; i < count; i++) {
        corners[i] = scaled(self, corners[i]);
    }
    return tb_tree_build(corners, (uint32_t)(count / 3), arena, &self->tree, log);
}

tb_status obstacles_create(const tb_scene *scene, const tb_parts *parts, tb_arena *arena,
                           obstacles *self, tb_log *log) {
    *self = (obstacles){.radius = 1};
    tb_buffer corners = {0};
    tb_status status = TB_OK;
    for (size_t first = 0, end = 0; status == TB_OK && first < parts->count; first = end) {
        end = node_end(parts, first);
        tb_arena scratch = {0};
        status = add_node(scene, &parts->items[first], end - first, &scratch, &corners, log);
        tb_arena_free(&scratch);
    }
    if (status != TB_OK || corners.size == 0) {
        tb_buffer_free(&corners);
        return status;
    }
    tb_vec3 *kept = tb_arena_adopt(arena, corners.data);
    return kept ? plant_tree(self, kept, corners.size / sizeof *kept, arena, log)
                : tb_out_of_memory(log);
}

/* How far past `target` a ray from the eye's side gets. It is negative if something hides it. */
static float reach_past(const obstacles *self, tb_vec3 target, tb_vec3 to_eye) {
    if (!self->tree.nodes) {
        return INFINITY;
    }
    tb_vec3 start = tb_add_scaled(target, to_eye, OUTSIDE);
    return tb_tree_cast(&self->tree, start, tb_scale(to_eye, -1)).distance - OUTSIDE;
}

static bool is_hidden(const obstacles *self, tb_vec3 target, const viewpoint *view) {
    return reach_past(self, target, tb_direction(view->yaw, view->pitch)) < -TOUCH;
}

static bool is_on_contour(const obstacles *self, tb_vec3 target, const viewpoint *view) {
    tb_vec3 to_eye = tb_direction(view->yaw, view->pitch);
    tb_vec3 right = tb_direction(view->yaw + 90, 0);
    tb_vec3 up = tb_cross(to_eye, right);
    for (int i = 0; i < RAYS_AROUND; i++) {
        float angle = tb_radians(360.0F * (float)i / RAYS_AROUND);
        tb_vec3 beside = tb_add_scaled(tb_add_scaled(target, right, BESIDE * cosf(angle)), up,
                                       BESIDE * sinf(angle));
        if (reach_past(self, beside, to_eye) > CLEARANCE) {
            return true;
        }
    }
    return false;
}

bool obstacles_hide_from_front(const obstacles *self, tb_vec3 point) {
    return is_hidden(self, scaled(self, point), &viewpoints[0]);
}

const viewpoint *obstacles_best_view(const obstacles *self, tb_vec3 point) {
    tb_vec3 target = scaled(self, point);
    const viewpoint *first_open = NULL;
    for (const viewpoint *view = viewpoints; view < viewpoints + TB_COUNT(viewpoints); view++) {
        if (is_hidden(self, target, view)) {
            continue;
        }
        if (is_on_contour(self, target, view)) {
            return view;
        }
        first_open = first_open ? first_open : view;
    }
    return first_open;
}
