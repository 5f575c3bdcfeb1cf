/* Cuts a surface down to the face's skin. The surface may go on into the body, the hair, the
 * lashes, the eye sockets and the mouth. What is cut off is of another material or colour, lies
 * under the jaw, is a small island of the texture among the eyes, or cannot be seen from outside.
 */
#include "recognise/stages.h"

#include <stdlib.h>

#define PORTRAIT_SIDE 176
#define GLANCE_SIDE 96

/* A patch or a material is the face's own if it has this share of the face's front. */
#define MAIN_SHARE 0.1F

/* As a tb_color_gap. */
#define LIKE_SKIN 0.08F
#define UNLIKE_SKIN 0.3F

typedef enum exposure { UNSEEN, SEEN_ASIDE, SEEN_IN_FRONT } exposure;

typedef enum cause { UNCUT, FOREIGN, HOLLOW } cause;

typedef struct trimming {
    portrait *face;
    figure *whole;
    triangle_list head;  /* the surface above the neck */
    uint8_t *exposures;  /* by triangle */
    uint8_t *cut;        /* by triangle: a `cause` */
    float *patch_shares; /* of the face's front */
    float *look_shares;
    bool has_main_patch; /* false where each polygon has its own spot on a palette */
} trimming;

static tb_vec3 centre_of(const portrait *face, uint32_t triangle) {
    return face_point(face, triangle_centre(face->whole, triangle));
}

static bool is_assigned(const figure *whole, uint32_t triangle) {
    return whole->features[triangle] == TB_FEATURE_FACE;
}

/* The jaw rises toward the ears, and the cut rises half as fast, so that it stays under the jaw. */
static bool is_on_head(const portrait *face, uint32_t triangle) {
    const float jaw_slope = 0.25F;
    tb_vec3 at = centre_of(face, triangle);
    float lowest = tb_min(-0.09F - jaw_slope * at.z, 0.2F);
    return at.y > lowest && at.y < 1.8F && fabsf(at.x) < 1.1F && at.z > -1.8F && at.z < 1;
}

/* The search saw the chin from afar, so it is sought again in a band around it. */
static tb_status place_chin(portrait *face) {
    const float band = 0.08F;
    const tb_anatomy_options *options = face->whole->options;
    if (options->face_width > 0) {
        face->width = tb_clamp(options->face_width / face->whole->size, 1e-4F, 10);
    }
    box bounds = {{0, -2 * band * face->width, 0}, {0, face->width, 0}};
    tb_vec3 chins[MOST_CHINS];
    int count = tb_find_chins(face->whole, face->skin, face->frame, bounds, face->arena, chins);
    tb_vec3 nearest = {0, 0, 0};
    float least = band * face->width;
    for (int i = 0; i < count; i++) {
        nearest = fabsf(chins[i].y) < least ? chins[i] : nearest;
        least = tb_min(fabsf(chins[i].y), least);
    }
    face->frame.origin = tb_transform_point(&face->frame, nearest);
    face->clues[TB_CHIN] = CLUE_OUTLINE;
    return count < 0 ? tb_out_of_memory(face->whole->log) : TB_OK;
}

/* The user gives a place in the world's front view, and it goes where that line of sight meets the
 * skin, or else level with the chin. The chin also sets the midline. */
static tb_status take_placed(portrait *face, tb_landmark landmark) {
    const figure *whole = face->whole;
    if (!whole->options->placed[landmark]) {
        return TB_OK;
    }
    tb_vec2 typed = whole->options->places[landmark];
    tb_vec3 at = figure_point(whole, (tb_vec3){typed.x, typed.y, 0});
    sight ray;
    if (!tb_sight_create(&ray, tb_affine_identity(), (box){at, at}, 1, face->arena)) {
        return tb_out_of_memory(whole->log);
    }
    tb_sight_draw(&ray, whole, face->skin, FRONT_SIDES);
    at.z = tb_max(depth_at(&ray, at.x, at.y), face->frame.origin.z - face->width / 4);
    tb_vec3 place = face_point(face, at);
    if (!(fabsf(place.x) < 1 && place.y > -1 && place.y < 2)) {
        tb_vec3 chin = tb_add_scaled(whole->centre, face->frame.origin, whole->size);
        return tb_fail(whole->log, TB_BAD_INPUT,
                       "`landmark` %s=%g,%g is far from the face, whose chin is at %.4g,%.4g",
                       tb_landmark_name(landmark), typed.x, typed.y, chin.x, chin.y);
    }
    face->clues[landmark] = CLUE_USER;
    if (landmark == TB_CHIN) {
        face->frame.origin = at;
    } else {
        face->places[landmark] = (tb_vec2){place.x, place.y};
    }
    return TB_OK;
}

static void count_shares(trimming *self) {
    const portrait *face = self->face;
    const figure *whole = self->whole;
    float total = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (int pixel = 0; pixel < pixel_count(face); pixel++) {
            uint32_t triangle = face->front.triangles[pixel];
            tb_vec2 at = face_place(face, pixel);
            bool is_bridge = fabsf(at.x) < 0.1F && at.y > 0.06F && at.y < 0.6F;
            if (triangle == NO_INDEX || !(in_lower_face(at) || is_bridge)) {
                continue;
            }
            if (pass == 0) {
                total++;
                continue;
            }
            float *share = &self->patch_shares[whole->triangles[triangle].patch];
            *share += 1 / total;
            self->look_shares[part_of(whole, triangle)->look] += 1 / total;
            self->has_main_patch = self->has_main_patch || *share > 3 * MAIN_SHARE;
        }
    }
}

/* A triangle may be smaller than a pixel, so it counts as seen unless all the pixels round its
 * centre hold something nearer. */
static bool is_seen(const sight *view, const portrait *face, uint32_t triangle,
                    float least_cosine) {
    const float tolerance = 0.008F;
    tb_vec3 normal = tb_normalize(triangle_normal(face->whole, triangle));
    if (tb_dot(normal, view->frame.z) < least_cosine) {
        return false;
    }
    tb_vec3 at = in_frame(&view->frame, triangle_centre(face->whole, triangle));
    float half = view->step / 2;
    float farthest = tb_min(
        tb_min(depth_at(view, at.x - half, at.y - half), depth_at(view, at.x + half, at.y - half)),
        tb_min(depth_at(view, at.x - half, at.y + half), depth_at(view, at.x + half, at.y + half)));
    return at.z > farthest - tolerance * face->width;
}

static tb_status find_exposures(trimming *self) {
    const portrait *face = self->face;
    const tb_affine *own = &face->frame;
    tb_vec3 centre = tb_transform_point(own, tb_scale((tb_vec3){0, 0.5F, -0.5F}, face->width));

    static const tb_vec2 views[] = {
        {90, 0}, {-90, 0}, {180, 0}, {0, -60}, {0, 80}}; /* yaw, pitch */
    tb_vec3 reach = tb_scale((tb_vec3){0.85F, 0.85F, 0}, face->width);
    for (uint32_t i = 0; i < self->head.count; i++) {
        uint32_t triangle = self->head.items[i];
        self->exposures[triangle] =
            is_seen(&face->front, face, triangle, 0.2F) ? SEEN_IN_FRONT : UNSEEN;
    }
    for (size_t k = 0; k < TB_COUNT(views); k++) {
        tb_affine frame = tb_affine_multiply(
            *own, tb_affine_multiply(tb_affine_rotation((tb_vec3){0, 1, 0}, views[k].x),
                                     tb_affine_rotation((tb_vec3){1, 0, 0}, -views[k].y)));
        frame.origin = centre;
        sight view;
        TB_TRY(tb_carry_on(self->whole->log));
        if (!tb_sight_create(&view, frame, (box){tb_scale(reach, -1), reach}, GLANCE_SIDE,
                             face->arena)) {
            return tb_out_of_memory(self->whole->log);
        }
        tb_sight_draw(&view, self->whole, face->skin, BOTH_SIDES);
        for (uint32_t i = 0; i < face->skin.count; i++) {
            uint32_t triangle = face->skin.items[i];
            if (self->exposures[triangle] == UNSEEN && is_seen(&view, face, triangle, 0.3F)) {
                self->exposures[triangle] = SEEN_ASIDE;
            }
        }
    }
    return TB_OK;
}

/* Where eyes, lashes and brows may be, on either side. */
static bool in_eye_band(tb_vec3 at) {
    return fabsf(at.x) > 0.03F && fabsf(at.x) < 0.5F && at.y > 0.22F && at.y < 0.98F &&
           at.z > -0.5F;
}

static bool in_mouth_zone(tb_vec3 at) {
    return fabsf(at.x) < 0.28F && at.y > 0.01F && at.y < 0.42F && at.z > -0.6F;
}

/* Where a colour is unknown, a triangle is neither like the skin nor unlike it. */
static float gap_from_skin(const portrait *face, uint32_t triangle) {
    const figure *whole = face->whole;
    bool known = face->colored && tb_figure_has_color(whole, whole->triangles[triangle].part);
    return known ? tb_color_gap(tb_xyz(tb_figure_mean_color(whole, triangle)), face->color)
                 : (LIKE_SKIN + UNLIKE_SKIN) / 2;
}

static bool is_like_skin(const portrait *face, uint32_t triangle) {
    return gap_from_skin(face, triangle) < LIKE_SKIN;
}

static bool is_unlike_skin(const portrait *face, uint32_t triangle) {
    return gap_from_skin(face, triangle) > UNLIKE_SKIN;
}

/* What the head's triangles of one patch are like, by area. */
typedef struct patch_tally {
    float area;
    float unlike_skin;
    float outside_eye_band;
    float aloof; /* in front of the face's main patches, or off the skull */
} patch_tally;

static bool is_main(const trimming *self, uint32_t triangle) {
    return self->patch_shares[self->whole->triangles[triangle].patch] >= MAIN_SHARE;
}

static bool is_foreign(const trimming *self, uint32_t triangle, const patch_tally *tally) {
    const figure *whole = self->whole;
    tb_vec3 at = centre_of(self->face, triangle);
    if (self->look_shares[part_of(whole, triangle)->look] < MAIN_SHARE) {
        return true;
    }
    if (is_main(self, triangle)) {
        bool has_hair = tally->unlike_skin > 0.7F * tally->area;
        bool is_beyond_eyes = at.y > 0.75F || at.z < -0.4F;
        return has_hair && is_beyond_eyes && is_unlike_skin(self->face, triangle);
    }
    bool is_eye_island = self->has_main_patch && tally->outside_eye_band == 0;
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
    tb_vec3 off = {at.x / 0.68F, (at.y - 0.62F) / 0.9F, (at.z + 0.5F) / 0.85F};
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
        tally->outside_eye_band += in_eye_band(at) ? 0 : area;
    }
    for (uint32_t i = 0; i < self->head.count; i++) {
        uint32_t triangle = self->head.items[i];
        self->cut[triangle] = is_foreign(self, triangle, &tallies[whole->triangles[triangle].patch])
                                  ? FOREIGN
                                  : UNCUT;
    }
    return TB_OK;
}

/* A socket's floor and an open mouth's back are seen from the front, but a wall that is not parts
 * them from the skin around. They are cut off with all that is unseen in their zones. */
static tb_status cut_hollows(trimming *self) {
    figure *whole = self->whole;
    uint32_t *sets = tb_new_sets(&whole->scratch, whole->point_count);
    bool *reaches_out = TB_NEW(&whole->scratch, bool, whole->point_count);
    if (!sets || !reaches_out) {
        return tb_out_of_memory(whole->log);
    }
    for (int pass = 0; pass < 3; pass++) {
        for (uint32_t i = 0; i < self->head.count; i++) {
            uint32_t triangle = self->head.items[i];
            const uint32_t *points = whole->triangles[triangle].points;
            uint32_t first = whole->welded[points[0]];
            bool in_front = self->exposures[triangle] == SEEN_IN_FRONT;
            if (self->cut[triangle] || self->exposures[triangle] == SEEN_ASIDE) {
                continue;
            }
            tb_vec3 at = centre_of(self->face, triangle);
            bool is_hollow_zone = in_eye_band(at) || in_mouth_zone(at);
            if (pass == 0 && in_front) {
                merge_sets(sets, first, whole->welded[points[1]]);
                merge_sets(sets, first, whole->welded[points[2]]);
            } else if (pass == 1 && in_front && !is_hollow_zone) {
                reaches_out[set_leader(sets, first)] = true;
            } else if (pass == 2 && is_hollow_zone) {
                bool is_outer = in_front && (reaches_out[set_leader(sets, first)] ||
                                             is_like_skin(self->face, triangle));
                self->cut[triangle] = is_outer ? UNCUT : HOLLOW;
            }
        }
    }
    return TB_OK;
}

/* Where the plane just beside the midline crosses an edge of a triangle. */
typedef struct crossing {
    float y;
    float z;
    bool on_skin;
} crossing;

static int compare_crossings(const void *first, const void *second) {
    const crossing *a = first;
    const crossing *b = second;
    if (a->y != b->y) {
        return a->y < b->y ? -1 : 1;
    }
    return a->z != b->z ? (a->z < b->z ? -1 : 1) : (int)a->on_skin - (int)b->on_skin;
}

static size_t list_crossings(const trimming *self, crossing *crossings) {
    const float plane = 0.0123F; /* where no modeller puts a vertex */
    size_t count = 0;
    for (uint32_t i = 0; i < self->head.count; i++) {
        uint32_t triangle = self->head.items[i];
        bool on_skin = !self->cut[triangle] && self->exposures[triangle] == SEEN_IN_FRONT;
        for (int k = 0; k < 3; k++) {
            tb_vec3 a = face_point(self->face, triangle_point(self->whole, triangle, k));
            tb_vec3 b = face_point(self->face, triangle_point(self->whole, triangle, (k + 1) % 3));
            if ((a.x < plane) != (b.x < plane)) {
                tb_vec3 at = tb_mix3(a, b, (plane - a.x) / (b.x - a.x));
                crossings[count++] = (crossing){at.y, at.z, on_skin};
            }
        }
    }
    return count;
}

/* Along smooth skin, each crossing is shared by two triangles of it and by nothing else. */
static tb_status find_mouth(const trimming *self) {
    const float same_within = 2e-4F;
    const size_t most_together = 8;
    tb_arena *scratch = &self->whole->scratch;
    crossing *crossings = TB_NEW_UNSET(scratch, crossing, 2 * (size_t)self->head.count);
    float *slits = TB_NEW_UNSET(scratch, float, 2 * (size_t)self->head.count);
    if (!crossings || !slits) {
        return tb_out_of_memory(self->whole->log);
    }
    size_t count = list_crossings(self, crossings);
    qsort(crossings, count, sizeof *crossings, compare_crossings);
    size_t slit_count = 0;
    for (size_t i = 0; i < count; i++) {
        int on_skin = 0;
        int off_skin = 0;
        for (size_t k = i < most_together ? 0 : i - most_together;
             k < count && k < i + most_together; k++) {
            if (fabsf(crossings[k].y - crossings[i].y) + fabsf(crossings[k].z - crossings[i].z) <
                same_within) {
                on_skin += crossings[k].on_skin;
                off_skin += !crossings[k].on_skin;
            }
        }
        if (crossings[i].on_skin && (on_skin != 2 || off_skin > 0)) {
            slits[slit_count++] = crossings[i].y;
        }
    }
    tb_portrait_find_mouth(self->face, slits, slit_count);
    return TB_OK;
}

/* A hollow is a socket or a mouth if it is at one, and otherwise a crease of the skin. What is
 * foreign is left for the later stages. */
static void decide_head(const trimming *self) {
    const portrait *face = self->face;
    figure *whole = self->whole;
    tb_vec2 eye = face->places[TB_RIGHT_EYE];
    for (uint32_t i = 0; i < self->head.count; i++) {
        uint32_t triangle = self->head.items[i];
        tb_vec3 at = centre_of(face, triangle);

        bool at_eye = fabsf(fabsf(at.x) - eye.x) < face->eye_size.x / 2 + 0.08F &&
                      fabsf(at.y - eye.y) < face->eye_size.y / 2 + 0.1F;
        bool is_hollow = self->cut[triangle] == HOLLOW;
        if (is_hollow && at_eye && in_eye_band(at)) {
            decide(whole, triangle, TB_FEATURE_EYES, PLACE_ON_FACE);
        } else if (is_hollow && in_mouth_zone(at)) {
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
    for (uint32_t i = 0; i < face->skin.count; i++) {
        uint32_t triangle = face->skin.items[i];
        self->head.items[self->head.count] = triangle;
        self->head.count += is_assigned(whole, triangle) || is_on_head(face, triangle);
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

/* Hair that was joined to the head may have passed for its cheeks. */
static tb_status measure_again(portrait *face) {
    const float least_share = 0.6F;
    float before = face->width;
    if (face->whole->options->face_width > 0) {
        return TB_OK;
    }
    if (!tb_portrait_measure(face, 1.2F * before)) {
        return tb_out_of_memory(face->whole->log);
    }
    face->width = tb_clamp(face->width, least_share * before, before);
    return TB_OK;
}

tb_status tb_trim_face(portrait *face) {
    trimming self = {face, face->whole};
    TB_TRY(place_chin(face));
    TB_TRY(take_placed(face, TB_CHIN));

    TB_TRY(start_trimming(&self));
    TB_TRY(draw_uncut(&self));
    count_shares(&self);
    TB_TRY(tb_portrait_read_color(face));
    TB_TRY(cut_patches(&self));
    list_uncut(&self);
    TB_TRY(measure_again(face));
    TB_TRY(draw_uncut(&self));
    TB_TRY(find_exposures(&self));
    TB_TRY(cut_hollows(&self));
    TB_TRY(draw_uncut(&self));
    for (int landmark = 0; landmark < TB_CHIN; landmark++) {
        TB_TRY(take_placed(face, (tb_landmark)landmark));
    }
    if (!tb_portrait_surround(face)) {
        return tb_out_of_memory(face->whole->log);
    }
    TB_TRY(tb_portrait_find_eyes(face));
    tb_portrait_find_nose(face);
    TB_TRY(find_mouth(&self));
    decide_head(&self);
    return TB_OK;
}
