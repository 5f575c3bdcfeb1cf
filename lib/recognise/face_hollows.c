/* The head is drawn from six sides. What none of those shows, where an eye or the mouth may be, is
 * a hollow in the skin. */
#include "base/sets.h"
#include "recognise/face_zones.h"
#include "recognise/trimming.h"

/* A triangle may be smaller than a pixel, so it counts as seen unless all the pixels round its
 * centre hold something nearer. */
static bool is_seen(const sight *view, const portrait *face, uint32_t triangle,
                    float least_cosine) {
    const float tolerance = 0.008F;
    tb_vec3 normal = tb_normalize(triangle_normal(face->whole, triangle));
    if (tb_dot(normal, view->frame.z) < least_cosine) {
        return false;
    }
    tb_vec3 at = tb_point_in_frame(&view->frame, triangle_centre(face->whole, triangle));
    float half = view->step / 2;
    float farthest = tb_min(
        tb_min(depth_at(view, at.x - half, at.y - half), depth_at(view, at.x + half, at.y - half)),
        tb_min(depth_at(view, at.x - half, at.y + half), depth_at(view, at.x + half, at.y + half)));
    return at.z > farthest - tolerance * face->width;
}

static tb_status find_exposures(trimming *self) {
    const float least_front_cosine = 0.2F;
    const float least_side_cosine = 0.3F;
    const portrait *face = self->face;
    const tb_affine *own = &face->frame;
    tb_vec3 centre = tb_transform_point(own, tb_scale((tb_vec3){0, 0.5F, -0.5F}, face->width));

    static const tb_vec2 views[] = {
        {90, 0}, {-90, 0}, {180, 0}, {0, -60}, {0, 80}}; /* yaw, pitch */
    tb_vec3 reach = tb_scale((tb_vec3){0.85F, 0.85F, 0}, face->width);
    for (uint32_t i = 0; i < self->head.count; i++) {
        uint32_t triangle = self->head.items[i];
        self->exposures[triangle] =
            is_seen(&face->front, face, triangle, least_front_cosine) ? SEEN_IN_FRONT : UNSEEN;
    }
    for (size_t k = 0; k < TB_COUNT(views); k++) {
        tb_affine frame = tb_affine_multiply(
            *own, tb_affine_multiply(tb_affine_rotation((tb_vec3){0, 1, 0}, views[k].x),
                                     tb_affine_rotation((tb_vec3){1, 0, 0}, -views[k].y)));
        frame.origin = centre;
        sight view;
        TB_TRY(tb_carry_on(self->whole->log));
        if (!tb_sight_create(&view, frame, (tb_box){tb_scale(reach, -1), reach}, GLANCE_SIDE,
                             face->arena)) {
            return tb_out_of_memory(self->whole->log);
        }
        tb_sight_draw(&view, self->whole, face->skin, BOTH_SIDES);
        for (uint32_t i = 0; i < face->skin.count; i++) {
            uint32_t triangle = face->skin.items[i];
            if (self->exposures[triangle] == UNSEEN &&
                is_seen(&view, face, triangle, least_side_cosine)) {
                self->exposures[triangle] = SEEN_ASIDE;
            }
        }
    }
    return TB_OK;
}

/* What is seen from the front, or not at all, may be a hollow. */
static bool may_be_hollow(const trimming *self, uint32_t triangle) {
    return !self->cut[triangle] && self->exposures[triangle] != SEEN_ASIDE;
}

static bool in_hollow_zone(const portrait *face, uint32_t triangle) {
    tb_vec3 at = centre_of(face, triangle);
    return in_zone(EYE_ZONE, at) || in_zone(MOUTH_ZONE, at);
}

/* Joins what is seen from the front into `sheets`, and marks those that reach out of the zones. */
static void find_sheets(const trimming *self, uint32_t *sheets, bool *reaches_out) {
    for (uint32_t i = 0; i < self->head.count; i++) {
        uint32_t triangle = self->head.items[i];
        for (int k = 1; k < 3 && is_bare_front(self, triangle); k++) {
            tb_sets_merge(sheets, triangle_place(self->whole, triangle, 0),
                          triangle_place(self->whole, triangle, k));
        }
    }
    for (uint32_t i = 0; i < self->head.count; i++) {
        uint32_t triangle = self->head.items[i];
        if (is_bare_front(self, triangle) && !in_hollow_zone(self->face, triangle)) {
            reaches_out[tb_set_leader(sheets, triangle_place(self->whole, triangle, 0))] = true;
        }
    }
}

/* A socket's floor and an open mouth's back are seen from the front, but a wall that is not parts
 * them from the skin around. They are cut off with all that is unseen in their zones. */
tb_status tb_cut_hollows(trimming *self) {
    TB_TRY(find_exposures(self));
    figure *whole = self->whole;
    uint32_t *sheets = tb_sets_create(&whole->scratch, whole->point_count);
    bool *reaches_out = TB_NEW(&whole->scratch, bool, whole->point_count);
    if (!sheets || !reaches_out) {
        return tb_out_of_memory(whole->log);
    }
    find_sheets(self, sheets, reaches_out);
    for (uint32_t i = 0; i < self->head.count; i++) {
        uint32_t triangle = self->head.items[i];
        if (may_be_hollow(self, triangle) && in_hollow_zone(self->face, triangle)) {
            uint32_t sheet = tb_set_leader(sheets, triangle_place(whole, triangle, 0));
            bool is_outer = is_bare_front(self, triangle) &&
                            (reaches_out[sheet] || is_like_skin(self->face, triangle));
            self->cut[triangle] = is_outer ? UNCUT : HOLLOW;
        }
    }
    return TB_OK;
}
