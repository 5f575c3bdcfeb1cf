#include "mesh/long_loops.h"
#include "outline/width/hull.h"

/* The least distance, in heights, over which the width rises from 0 to 1: 16 mm on an adult. */
#define RISE 0.01F
#define SMOOTHING_SWEEPS 6
#define SHEET_WIDTH 0.1F /* the least where faces lie back to back */

static void limit_by(const tb_hull *hull, uint32_t point, uint32_t neighbour, float length) {
    float limit = tb_max(hull->widths[neighbour] + length / RISE, hull->floors[point]);
    hull->widths[point] = tb_min(hull->widths[point], limit);
}

/* Lowers the widths beside low ones, and raises none, so that no stray ink comes back. Sweeps go
 * both ways, since a change travels far only in the order of the triangles. */
static tb_status smooth(const tb_hull *hull, tb_log *log) {
    const tb_mesh *mesh = &hull->mesh;
    for (int sweep = 0; sweep < SMOOTHING_SWEEPS; sweep++) {
        for (uint32_t i = 0; i < mesh->corner_count && tb_loop_goes_on(i); i++) {
            uint32_t corner = sweep % 2 == 0 ? i : mesh->corner_count - 1 - i;
            uint32_t a = tb_hull_point(hull, corner);
            uint32_t b = tb_hull_point(hull, corner % 3 == 2 ? corner - 2 : corner + 1);
            if (hull->widths[a] != hull->widths[b]) {
                float length = tb_length(tb_sub(mesh->positions[a], mesh->positions[b]));
                limit_by(hull, a, b, length);
                limit_by(hull, b, a, length);
            }
        }
    }
    return tb_carry_on(log);
}

/* At no width, the hull of a sheet's back would lie on its front, and flicker through it. */
static tb_status lift_sheets(tb_hull *hull, tb_log *log) {
    const tb_mesh *mesh = &hull->mesh;
    tb_vec3 *last_met = TB_NEW(&hull->arena, tb_vec3, mesh->vertex_count); /* by point */
    if (!last_met) {
        return tb_out_of_memory(log);
    }
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
        uint32_t point = tb_hull_point(hull, corner);
        tb_vec3 direction = tb_attribute_vec3(&hull->directions, corner);
        if (tb_dot(direction, last_met[point]) < 0) {
            hull->widths[point] = tb_max(hull->widths[point], SHEET_WIDTH);
        }
        last_met[point] = direction;
    }
    return TB_OK;
}

static tb_status measure(tb_hull *hull, tb_arena *arena, tb_line_widths *widths, tb_log *log) {
    TB_TRY(tb_hull_gather(hull, log));
    TB_TRY(tb_fit_body_widths(hull, log));
    TB_TRY(tb_fit_face_widths(hull, log));
    TB_TRY(smooth(hull, log));
    TB_TRY(lift_sheets(hull, log));
    const tb_scene *scene = hull->scene;
    widths->meshes = TB_NEW(arena, float *, scene->mesh_count);
    for (uint32_t i = 0; widths->meshes && i < scene->mesh_count; i++) {
        const tb_hull_member *member = &hull->members[i];
        float *values = widths->meshes[i] = TB_NEW(arena, float, scene->meshes[i].vertex_count);
        if (!values) {
            return tb_out_of_memory(log);
        }
        for (uint32_t k = 0; k < scene->meshes[i].vertex_count; k++) {
            values[k] = member->node ? hull->widths[hull->points[member->first_vertex + k]] : 1;
        }
    }
    return widths->meshes ? TB_OK : tb_out_of_memory(log);
}

tb_status tb_measure_widths(const tb_scene *scene, const tb_anatomy *anatomy, tb_arena *arena,
                            tb_line_widths *widths, tb_log *log) {
    tb_hull hull = {scene, anatomy};
    tb_status status = measure(&hull, arena, widths, log);
    tb_arena_free(&hull.arena);
    return status;
}

/* A point takes the least width of its vertices. */
static void take_widths(const tb_hull *hull, const tb_line_widths *widths) {
    for (uint32_t i = 0; i < hull->scene->mesh_count; i++) {
        const tb_hull_member *member = &hull->members[i];
        for (uint32_t k = 0; member->node && k < hull->scene->meshes[i].vertex_count; k++) {
            float *width = &hull->widths[hull->points[member->first_vertex + k]];
            *width = tb_min(widths->meshes[i][k], *width);
        }
    }
}

tb_status tb_find_stray_ink(const tb_scene *scene, const tb_anatomy *anatomy,
                            const tb_line_widths *widths, tb_stray_ink *ink, tb_log *log) {
    *ink = (tb_stray_ink){0};
    tb_hull hull = {scene, anatomy};
    tb_status status = tb_hull_gather(&hull, log);
    if (status == TB_OK) {
        take_widths(&hull, widths);
        status = tb_measure_face_ink(&hull, ink, log);
    }
    tb_arena_free(&hull.arena);
    return status;
}
