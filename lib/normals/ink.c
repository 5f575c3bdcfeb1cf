/* MToon and MMD draw an outline by pushing the mesh along its vertex normals and showing the back
 * faces. On the inner side of a hair card, the hull's normal points through the card, and the
 * outline would come out in front and cover it. So that side takes the opposite normal. */
#include "normals/body.h"

static bool points_inward(const tb_body *body, uint32_t side) {
    return tb_dot(body->normals[side], body->smooth[side]) < 0 &&
           body->ink[body->side_places[side]] > 0;
}

tb_status tb_keep_ink_inside(const tb_body *body, tb_arena *arena, tb_log *log) {
    bool *sheets = TB_NEW(arena, bool, body->whole.vertex_count);
    if (!sheets) {
        return tb_out_of_memory(log);
    }
    for (uint32_t side = body->whole.vertex_count; side < body->side_count; side++) {
        if (body->side_places[side] != TB_NO_PLACE) {
            sheets[body->side_places[side]] = true;
        }
    }
    for (uint32_t side = 0; side < body->side_count; side++) {
        if (points_inward(body, side) && sheets[body->side_places[side]]) {
            body->normals[side] = tb_scale(body->normals[side], -1);
        }
    }
    return TB_OK;
}
