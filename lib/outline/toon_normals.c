#include "outline/toon_normals.h"

#include "conventions/shading_normals.h"
#include "mesh/weld.h"

#define SAME_WITHIN 1e-3F /* skinning moves a seam's two sides apart by far less */

typedef struct position {
    uint32_t corner; /* its first, counted from 1 */
    bool sheet;      /* it has two sides, with a direction for each */
    bool torn;
} position;

static bool are_same(tb_vec3 a, tb_vec3 b) {
    return tb_length(tb_sub(a, b)) < SAME_WITHIN;
}

static void survey(const tb_mesh *mesh, const tb_attribute *directions, uint32_t corner,
                   position *at) {
    const tb_attribute *normals = &mesh->attributes[TB_NORMAL];
    at->corner = at->corner ? at->corner : corner + 1;
    tb_vec3 first = tb_attribute_vec3(normals, at->corner - 1);
    tb_vec3 normal = tb_attribute_vec3(normals, corner);
    bool other_side = !are_same(tb_attribute_vec3(directions, corner),
                                tb_attribute_vec3(directions, at->corner - 1));
    bool fits = are_same(normal, first) || (other_side && are_same(normal, tb_scale(first, -1)));
    at->sheet |= other_side;
    at->torn |= !fits || !are_same(normal, tb_normalize(normal)) || tb_length(normal) == 0;
}

tb_status tb_keep_toon_normals(const tb_mesh *mesh, tb_attribute *directions, tb_arena *arena,
                               tb_log *log) {
    if (!tb_has_toon_normals(mesh)) {
        return TB_OK;
    }
    tb_welding welding = {0};
    TB_TRY(tb_weld_mesh(mesh, TB_WELD_SHARE, arena, &welding, log));
    position *positions = TB_NEW(arena, position, mesh->vertex_count);
    tb_vec4 *values = TB_NEW_UNSET(arena, tb_vec4, mesh->corner_count);
    if (!positions || !values) {
        return tb_out_of_memory(log);
    }
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
        survey(mesh, directions, corner,
               &positions[welding.leaders[mesh->corner_vertices[corner]]]);
    }
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
        const position *at = &positions[welding.leaders[mesh->corner_vertices[corner]]];
        const float *own = tb_attribute_at(directions, corner);
        tb_vec3 direction = {own[0], own[1], own[2]};
        tb_vec3 normal = tb_attribute_vec3(&mesh->attributes[TB_NORMAL], corner);
        normal = at->sheet && tb_dot(normal, direction) < 0 ? tb_scale(normal, -1) : normal;
        direction = at->torn ? direction : normal;
        values[corner] = (tb_vec4){direction.x, direction.y, direction.z, own[3]};
    }
    *directions = (tb_attribute){(float *)values, mesh->corner_count, 4};
    return TB_OK;
}
