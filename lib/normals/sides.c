/* The new normals point out of the head, whichever way a face is wound. In two cases a renderer
 * would make something else of that, and is given the opposite normal. */
#include "base/sets.h"
#include "normals/body.h"

/* The mean cosine between a piece's own normals and the new ones, below which it faces inward. */
#define INSIDE_OUT (-0.5F)

static void reverse(const tb_body *body, uint32_t side) {
    body->normals[side] = tb_scale(body->normals[side], -1);
}

/* MToon and MMD draw an outline by pushing the mesh along its normals and showing the back faces.
 * The inner side of a card would be pushed through the outer one, and cover it in ink. And with a
 * double-sided material, the inner side's back may be drawn in place of the outer side. */
static void turn_inner_sides(const tb_body *body, const bool *sheets) {
    for (uint32_t side = 0; side < body->side_count; side++) {
        uint32_t place = body->side_places[side];
        if (place != TB_NO_PLACE && sheets[place] &&
            (body->traits[place] & (TB_PLACE_INKED | TB_PLACE_DOUBLE_SIDED)) &&
            tb_dot(body->normals[side], body->smooth[side]) < 0) {
            reverse(body, side);
        }
    }
}

/* A double-sided material reverses the normal of a face that is seen from behind. A piece that is
 * wound inward, as a mirrored brow often is, is only ever seen so. `sums` is by piece: the cosines
 * times their areas, and the areas. */
static void face_pieces_out(const tb_body *body, const bool *sheets, uint32_t *pieces,
                            tb_vec2 *sums) {
    const tb_mesh *whole = &body->whole;

    for (uint32_t corner = 0; corner < whole->corner_count; corner++) {
        tb_sets_merge(pieces, whole->corner_vertices[corner - corner % 3],
                      whole->corner_vertices[corner]);
    }
    for (uint32_t t = 0; t < whole->face_count; t++) {
        tb_vec3 normal = body->normals[body->corner_sides[(size_t)3 * t]];
        if (tb_has_direction(normal)) {
            tb_vec3 across = tb_face_normal(whole, t);
            tb_vec2 *sum = &sums[tb_set_leader(pieces, whole->corner_vertices[(size_t)3 * t])];
            *sum = (tb_vec2){sum->x + tb_dot(across, normal), sum->y + tb_length(across)};
        }
    }
    for (uint32_t place = 0; place < whole->vertex_count; place++) {
        tb_vec2 sum = sums[tb_set_leader(pieces, place)];
        if (!sheets[place] && (body->traits[place] & TB_PLACE_DOUBLE_SIDED) &&
            sum.x < INSIDE_OUT * sum.y) {
            reverse(body, place);
        }
    }
}

tb_status tb_settle_sides(const tb_body *body, tb_arena *arena, tb_log *log) {
    uint32_t count = body->whole.vertex_count;
    bool *sheets = TB_NEW(arena, bool, count);
    uint32_t *pieces = tb_sets_create(arena, count);
    tb_vec2 *sums = TB_NEW(arena, tb_vec2, count);
    if (!sheets || !pieces || !sums) {
        return tb_out_of_memory(log);
    }
    for (uint32_t side = count; side < body->side_count; side++) {
        if (body->side_places[side] != TB_NO_PLACE) {
            sheets[body->side_places[side]] = true;
        }
    }
    face_pieces_out(body, sheets, pieces, sums);
    turn_inner_sides(body, sheets);
    return TB_OK;
}
