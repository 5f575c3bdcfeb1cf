/* Cuts a surface down to the face's skin. The surface may go on into the body, the hair, the
 * lashes, the eye sockets and the mouth. What is cut off is of another material or colour, lies
 * under the jaw, is a small island of the texture among the eyes, or cannot be seen from outside.
 */
#include "recognise/face_zones.h"
#include "recognise/stages.h"
#include "recognise/trimming.h"

#define PORTRAIT_SIDE 176

/* A patch or a material is the face's own if it has this share of the face's front. */
#define MAIN_SHARE 0.1F

static bool is_assigned(const figure *whole, uint32_t triangle) {
    return whole->features[triangle] == TB_FEATURE_FACE;
}

/* The cut stays under the jaw, which rises toward the ears, and climbs to the nape behind them.
 * Where a head bone carries the face, what it leaves alone down there is the neck too. */
static bool is_on_head(const portrait *face, uint32_t triangle, bool is_rigged) {
    const float under_chin = -0.09F;
    const float jaw_slope = 0.25F;
    const float nape_slope = 0.5F;
    const float ear_depth = -0.5F;
    const float nape = 0.35F;
    tb_vec3 at = centre_of(face, triangle);
    float lowest =
        tb_min(under_chin - jaw_slope * at.z + nape_slope * tb_max(ear_depth - at.z, 0), nape);
    bool is_low_behind = at.y < nape && at.z < ear_depth / 2;
    if (is_rigged && is_low_behind && !head_bone_moves(face->whole, triangle)) {
        return false;
    }
    return at.y > lowest && in_zone(HEAD_ZONE, at);
}

/* Lists the skin seen on the jaw, and up the bridge of the nose until something that is not of a
 * piece with it stands before it, as a fringe does. */
static void list_bare_skin(const portrait *face, triangle_list *seen) {
    const tb_vec2 jaw = {0.2F, 0.27F}; /* half of its width, and its top */
    const tb_vec2 bridge = {0.1F, 0.6F};
    const float step_out = 0.012F;
    const sight *view = &face->front;
    const figure_triangle *triangles = face->whole->triangles;
    for (int column = 0; column < view->width; column++) {
        int below = -1;
        for (int pixel = column; pixel < pixel_count(face); pixel += view->width) {
            uint32_t triangle = view->triangles[pixel];
            tb_vec2 at = face_place(face, pixel);
            bool on_jaw = in_lower_face(at) && at.y < jaw.y && fabsf(at.x) < jaw.x;
            bool on_bridge = fabsf(at.x) < bridge.x && at.y >= jaw.y && at.y < bridge.y;
            if (triangle == NO_INDEX || !(on_bridge || on_jaw)) {
                continue;
            }
            if (on_bridge && below >= 0 &&
                triangles[triangle].patch != triangles[view->triangles[below]].patch &&
                fabsf(view->depths[pixel] - view->depths[below]) > step_out * face->width) {
                break;
            }
            seen->items[seen->count++] = triangle;
            below = pixel;
        }
    }
}

/* The middle of a face may be a material of its own, which leaves little of the rest in the bare
 * skin. So of each of the face's materials, the patch that shows most counts as a main one. */
static tb_status promote_patches(trimming *self) {
    figure *whole = self->whole;
    float *most = TB_NEW(&whole->scratch, float, whole->scene->material_count + 1);
    if (!most) {
        return tb_out_of_memory(whole->log);
    }
    for (uint32_t i = 0; i < whole->patch_count; i++) {
        uint32_t look = whole->parts[whole->patches[i].part].look;
        most[look] = tb_max(self->patch_shares[i], most[look]);
    }
    for (uint32_t i = 0; i < whole->patch_count; i++) {
        const figure_part *part = &whole->parts[whole->patches[i].part];
        bool may_be_skin =
            part->hint <= TB_HINT_NOSE && self->look_shares[part->look] >= MAIN_SHARE;
        if (may_be_skin && self->patch_shares[i] == most[part->look]) {
            self->patch_shares[i] = tb_max(self->patch_shares[i], MAIN_SHARE);
        }
    }
    return TB_OK;
}

static tb_status count_shares(trimming *self) {
    figure *whole = self->whole;
    triangle_list seen = {TB_NEW_UNSET(&whole->scratch, uint32_t, pixel_count(self->face)), 0};
    if (!seen.items) {
        return tb_out_of_memory(whole->log);
    }
    list_bare_skin(self->face, &seen);
    for (uint32_t i = 0; i < seen.count; i++) {
        float *share = &self->patch_shares[whole->triangles[seen.items[i]].patch];
        *share += 1 / (float)seen.count;
        self->look_shares[part_of(whole, seen.items[i])->look] += 1 / (float)seen.count;
        self->has_main_patch = self->has_main_patch || *share > 3 * MAIN_SHARE;
    }
    return self->has_main_patch ? promote_patches(self) : TB_OK;
}

/* What the head's triangles of one patch are like, by area. */
typedef struct patch_tally {
    float area;
    float unlike_skin;
    float outside_eye_zone;
    float aloof; /* in front of the face's main patches, or off the skull */
} patch_tally;

static bool is_main(const trimming *self, uint32_t triangle) {
    return self->patch_shares[self->whole->triangles[triangle].patch] >= MAIN_SHARE;
}

static bool is_foreign(const trimming *self, uint32_t triangle, const patch_tally *tally) {
    const figure *whole = self->whole;
    tb_vec3 at = centre_of(self->face, triangle);
    const figure_part *part = part_of(whole, triangle);
    bool is_named_hair = part->hint == TB_HINT_HAIR && !is_main(self, triangle);
    if (self->look_shares[part->look] < MAIN_SHARE ||
        (is_named_hair && !is_like_skin(self->face, triangle))) {
        return true;
    }
    if (is_main(self, triangle)) {
        const float mostly = 0.7F;
        const float hairline = 0.75F;
        const float temples = -0.4F;
        bool has_hair = tally->unlike_skin > mostly * tally->area;
        bool is_beyond_eyes = at.y > hairline || at.z < temples;
        return has_hair && is_beyond_eyes && is_unlike_skin(self->face, triangle);
    }
    bool is_eye_island = self->has_main_patch && tally->outside_eye_zone == 0;
    return tally->unlike_skin > tally->area / 2 || is_eye_island || tally->aloof > tally->area / 8;
}

/* Leaves the portrait showing the main patches alone. */
static bool draw_main_patches(trimming *self) {
    portrait *face = self->face;
    face->skin.count = 0;
    for (uint32_t i = 0; i < self->head.count; i++) {
        face->skin.items[face->skin.count] = self->head.items[i];
        face->skin.count += is_main(self, self->head.items[i]);
    }
    return tb_portrait_draw(face, GLANCE_SIDE);
}

/* An egg round a large head. Ears reach out of it, and are kept by their colour if that is known.
 */
static bool is_off_skull(tb_vec3 at) {
    const tb_vec3 centre = {0, 0.62F, -0.5F};
    const tb_vec3 radii = {0.68F, 0.9F, 0.85F};
    tb_vec3 off = tb_sub(at, centre);
    off = (tb_vec3){off.x / radii.x, off.y / radii.y, off.z / radii.z};
    return tb_dot(off, off) > 1;
}

static bool stands_in_front(const portrait *face, tb_vec3 at) {
    const float clearance = 0.03F;
    int pixel = face_pixel(face, at.x, at.y);
    return pixel >= 0 && face->front.triangles[pixel] != NO_INDEX &&
           at.z > face->front.depths[pixel] / face->width + clearance;
}

static tb_status cut_patches(trimming *self) {
    figure *whole = self->whole;
    patch_tally *tallies = TB_NEW(&whole->scratch, patch_tally, whole->patch_count);
    if (!tallies || !draw_main_patches(self)) {
        return tb_out_of_memory(whole->log);
    }
    for (uint32_t i = 0; i < self->head.count; i++) {
        uint32_t triangle = self->head.items[i];
        patch_tally *tally = &tallies[whole->triangles[triangle].patch];
        float area = whole->triangles[triangle].area;
        bool is_own_look = self->look_shares[part_of(whole, triangle)->look] >= MAIN_SHARE;
        tally->area += area;
        tally->unlike_skin += is_own_look && is_unlike_skin(self->face, triangle) ? area : 0;
        tb_vec3 at = centre_of(self->face, triangle);
        bool is_aloof = stands_in_front(self->face, at) ||
                        (is_off_skull(at) && !is_like_skin(self->face, triangle));
        tally->aloof += is_aloof ? area : 0;
        tally->outside_eye_zone += in_zone(EYE_ZONE, at) ? 0 : area;
    }
    for (uint32_t i = 0; i < self->head.count; i++) {
        uint32_t triangle = self->head.items[i];
        self->cut[triangle] = is_foreign(self, triangle, &tallies[whole->triangles[triangle].patch])
                                  ? FOREIGN
                                  : UNCUT;
    }
    return TB_OK;
}

static tb_status find_mouth(const trimming *self) {
    bool *in_front = TB_NEW(&self->whole->scratch, bool, self->head.count);
    if (!in_front) {
        return tb_out_of_memory(self->whole->log);
    }
    for (uint32_t i = 0; i < self->head.count; i++) {
        in_front[i] = is_bare_front(self, self->head.items[i]);
    }
    return tb_portrait_find_mouth(self->face, self->head, in_front);
}

static bool is_at_eye(const portrait *face, tb_vec3 at, float margin) {
    tb_vec2 eye = face->places[TB_RIGHT_EYE];
    return fabsf(fabsf(at.x) - eye.x) < face->eye_size.x / 2 + margin &&
           fabsf(at.y - eye.y) < face->eye_size.y / 2 + margin;
}

/* A lid's crease or a mole may be an island of its own, set flush into the skin. To leave it out
 * would leave a hole in the face. */
static tb_status take_back_inlays(trimming *self) {
    const float flush = 0.012F;
    const portrait *face = self->face;
    figure *whole = self->whole;
    float *balances = TB_NEW(&whole->scratch, float, whole->patch_count);
    if (!balances) {
        return tb_out_of_memory(whole->log);
    }
    for (uint32_t i = 0; i < self->head.count; i++) {
        const figure_triangle *own = &whole->triangles[self->head.items[i]];
        tb_vec3 at = centre_of(face, self->head.items[i]);
        int pixel = face_pixel(face, at.x, at.y);
        bool in_hole = pixel >= 0 && face->front.triangles[pixel] == NO_INDEX;
        bool is_flush = fabsf(at.z - face_depth(face, at.x, at.y)) < flush;
        bool plugs = in_hole && is_flush && in_zone(EYE_ZONE, at) && !is_at_eye(face, at, 0);
        bool is_own_look = self->look_shares[whole->parts[own->part].look] >= MAIN_SHARE;
        balances[own->patch] += plugs && is_own_look ? own->area : -own->area;
    }
    for (uint32_t i = 0; i < self->head.count; i++) {
        uint32_t triangle = self->head.items[i];
        self->cut[triangle] =
            balances[whole->triangles[triangle].patch] > 0 ? UNCUT : self->cut[triangle];
    }
    return TB_OK;
}

/* A hollow is a socket or a mouth if it is at one, and otherwise a crease of the skin. What is
 * foreign is left for the later stages. */
static void decide_head(const trimming *self) {
    const float socket_margin = 0.08F;
    const portrait *face = self->face;
    figure *whole = self->whole;
    for (uint32_t i = 0; i < self->head.count; i++) {
        uint32_t triangle = self->head.items[i];
        tb_vec3 at = centre_of(face, triangle);

        bool is_hollow = self->cut[triangle] == HOLLOW;
        bool at_socket =
            is_at_eye(face, at, socket_margin) && in_zone(EYE_ZONE, at) && !in_zone(EAR_ZONE, at);
        if (is_hollow && at_socket) {
            decide(whole, triangle, TB_FEATURE_EYES, PLACE_ON_FACE);
        } else if (is_hollow && in_zone(MOUTH_ZONE, at)) {
            decide(whole, triangle, TB_FEATURE_MOUTH, PLACE_ON_FACE);
        } else if (!self->cut[triangle] || is_hollow) {
            decide(whole, triangle, TB_FEATURE_FACE, IS_THE_FACE);
        }
    }
}

static tb_status start_trimming(trimming *self) {
    portrait *face = self->face;
    figure *whole = self->whole;
    tb_arena *scratch = &whole->scratch;
    self->head.items = TB_NEW_UNSET(scratch, uint32_t, face->skin.count);
    self->exposures = TB_NEW(scratch, uint8_t, whole->triangle_count);
    self->cut = TB_NEW(scratch, uint8_t, whole->triangle_count);
    self->patch_shares = TB_NEW(scratch, float, whole->patch_count);
    self->look_shares = TB_NEW(scratch, float, whole->scene->material_count + 1);
    if (!self->head.items || !self->exposures || !self->cut || !self->patch_shares ||
        !self->look_shares) {
        return tb_out_of_memory(whole->log);
    }
    bool is_rigged = false;
    for (uint32_t i = 0; i < face->skin.count && !is_rigged; i++) {
        is_rigged = head_bone_moves(whole, face->skin.items[i]);
    }
    for (uint32_t i = 0; i < face->skin.count; i++) {
        uint32_t triangle = face->skin.items[i];
        self->head.items[self->head.count] = triangle;
        self->head.count += is_assigned(whole, triangle) || is_on_head(face, triangle, is_rigged);
    }
    return TB_OK;
}

static void list_uncut(trimming *self) {
    portrait *face = self->face;
    face->skin.count = 0;
    for (uint32_t i = 0; i < self->head.count; i++) {
        uint32_t triangle = self->head.items[i];
        self->cut[triangle] = is_assigned(self->whole, triangle) ? UNCUT : self->cut[triangle];
        face->skin.items[face->skin.count] = triangle;
        face->skin.count += !self->cut[triangle];
    }
}

static tb_status draw_uncut(trimming *self) {
    list_uncut(self);
    return tb_portrait_draw(self->face, PORTRAIT_SIDE) ? TB_OK : tb_out_of_memory(self->whole->log);
}

/* A width that took in joined hair lets some of that pass for the skull, so the cut is then made
 * again at the width that is left. */
static tb_status cut_to_size(trimming *self) {
    const float much_narrower = 0.88F;
    float before = self->face->width;
    TB_TRY(cut_patches(self));
    list_uncut(self);
    TB_TRY(tb_portrait_measure_again(self->face));
    return self->face->width < much_narrower * before ? cut_patches(self) : TB_OK;
}

tb_status tb_trim_face(portrait *face) {
    trimming self = {face, face->whole};
    TB_TRY(tb_portrait_place_chin(face));
    TB_TRY(tb_portrait_take_placed(face, TB_CHIN));

    TB_TRY(start_trimming(&self));
    TB_TRY(draw_uncut(&self));
    TB_TRY(count_shares(&self));
    TB_TRY(tb_portrait_read_color(face));
    TB_TRY(cut_to_size(&self));
    TB_TRY(draw_uncut(&self));
    TB_TRY(tb_cut_hollows(&self));
    TB_TRY(draw_uncut(&self));
    for (int landmark = 0; landmark < TB_CHIN; landmark++) {
        TB_TRY(tb_portrait_take_placed(face, (tb_landmark)landmark));
    }
    if (!tb_portrait_surround(face)) {
        return tb_out_of_memory(face->whole->log);
    }
    TB_TRY(tb_portrait_find_eyes(face));
    tb_portrait_find_nose(face);
    TB_TRY(find_mouth(&self));
    TB_TRY(take_back_inlays(&self));
    decide_head(&self);
    return TB_OK;
}
