/* Finds the surface that is the face. Every large surface is tried at every place where its profile
 * overhangs as a chin does. Those that have a face's outline are scored by the signs below, and the
 * search widens only while nothing convinces: from what a head bone moves to all surfaces, then to
 * their colours, to islands of the texture, to heads that are turned, and to the other sides. */
#include "recognise/stages.h"

#include "base/text.h"
#include "recognise/symmetry.h"

#include <stdlib.h>

#define MOST_SURFACES 20
#define MOST_TURNED 6
#define MOST_CANDIDATES 32
#define SEARCH_SIDE 72

/* Scores: the least for a face, for one that ends the search of the front, for one that ends all,
 * and the lead over a rival. */
#define PLAUSIBLE 4.0F
#define CONVINCING 6.5F
#define CERTAIN 10.0F
#define CLEAR_LEAD 1.5F

typedef enum sign {
    HEAD_BONE,
    OPEN_EYES,
    DRAWN_EYES,
    NOSE,
    SHAPES,
    SKIN_TONE,
    IN_VIEW,
    ON_TOP,
    TAPER,
    NAMED_FACE,
    CHOSEN,
    NAMED_OTHERWISE,
    OTHER_TONE,
    COVERED,
    LOW_DOWN,
    LONE_BALL,
    FACES_ASIDE,
    SIGN_COUNT
} sign;

#define VOUCHED (1U << HEAD_BONE | 1U << NAMED_FACE | 1U << CHOSEN)

/* Those without words count against a face. */
static const struct {
    float weight;
    const char *words;
} signs[SIGN_COUNT] = {
    [HEAD_BONE] = {2, "the head bone moves it"},
    [OPEN_EYES] = {3, "a pair of eyes is set in it"},
    [DRAWN_EYES] = {2, "a pair of eyes lies on it"},
    [NOSE] = {1.5F, "it has a nose"},
    [SHAPES] = {1, "blend shapes move it"},
    [SKIN_TONE] = {1, "it has a skin's colour"},
    [IN_VIEW] = {1, "it is seen from the front"},
    [ON_TOP] = {1, "it is at the top of the figure"},
    [TAPER] = {0.5F, "it narrows to a chin"},
    [NAMED_FACE] = {2, "its name says so"},
    [CHOSEN] = {PLAUSIBLE, "it is the part that was named"},
    [NAMED_OTHERWISE] = {-1},
    [OTHER_TONE] = {-1},
    [COVERED] = {-1},
    [LOW_DOWN] = {-1},
    [LONE_BALL] = {-2},
    [FACES_ASIDE] = {-1},
};

typedef struct candidate {
    tb_affine frame;
    float width;
    uint32_t triangle; /* one in its lower face */
    unsigned signs;    /* bits 1 << sign */
    float score;
} candidate;

typedef struct surface {
    uint32_t leader;
    triangle_list triangles;
    float rank;
} surface;

/* How widely one round of the search looks. */
typedef struct search_round {
    bool head_only;
    bool with_color;
    bool by_patch; /* for a face that is joined to its hair */
    bool turning;
    float yaw;
} search_round;

typedef struct search {
    figure *whole;
    search_round now;
    bool user_chose; /* where the face is */
    box shown;
    candidate found[MOST_CANDIDATES];
    int count;
} search;

static bool is_chosen(const search *self, uint32_t triangle) {
    const tb_selection *within = self->whole->options->face_within;
    return self->whole->features[triangle] == TB_FEATURE_FACE ||
           (within && tb_figure_selects(self->whole, within, triangle));
}

static bool may_be_face(const figure *whole, uint32_t triangle) {
    uint8_t feature = whole->features[triangle];
    return (feature == UNDECIDED || feature == TB_FEATURE_FACE) &&
           whole->triangles[triangle].original == triangle &&
           !is_hidden(whole, whole->triangles[triangle].part);
}

static bool head_bone_moves(const figure *whole, uint32_t triangle) {
    const uint32_t *points = whole->triangles[triangle].points;
    return whole->heads[whole->bones[points[0]]] >= 0 ||
           whole->heads[whole->bones[points[1]]] >= 0 || whole->heads[whole->bones[points[2]]] >= 0;
}

static uint32_t surface_of(const figure *whole, uint32_t triangle) {
    return whole->pieces[whole->triangles[triangle].piece].surface;
}

/* What this round tries as one surface. */
static uint32_t group_of(const search *self, uint32_t triangle) {
    const figure *whole = self->whole;
    return self->now.by_patch ? whole->triangles[triangle].patch : surface_of(whole, triangle);
}

static bool is_sought(const search *self, uint32_t triangle) {
    return may_be_face(self->whole, triangle) &&
           (!self->now.head_only || head_bone_moves(self->whole, triangle));
}

static int compare_ranks(const void *first, const void *second) {
    const surface *a = first;
    const surface *b = second;
    if (a->rank != b->rank) {
        return a->rank > b->rank ? -1 : 1;
    }
    return (a->leader > b->leader) - (a->leader < b->leader);
}

/* Large, finely cut and high surfaces come first, and the more so for any cheap sign of a face. */
static float rank_of(const search *self, uint32_t triangle) {
    const float favour = 4;
    const figure *whole = self->whole;
    tb_hint hint = part_of(whole, triangle)->hint;
    float high = (triangle_point(whole, triangle, 0).y - self->shown.low.y) /
                 tb_max(box_size(self->shown).y, 1e-6F);
    float rank = sqrtf(whole->triangles[triangle].area) * (0.01F + high * high * high * high);
    rank *= hint == TB_HINT_FACE || hint == TB_HINT_HEAD ? favour : 1;
    rank *= whole->motion[whole->triangles[triangle].points[0]] & MOVED_BY_SHAPE ? favour : 1;

    return !self->user_chose || is_chosen(self, triangle) ? rank : 0;
}

/* The first `most` by rank. Those after the last have no triangles. */
static surface *list_surfaces(const search *self, uint32_t most, tb_arena *arena) {
    const figure *whole = self->whole;
    uint32_t groups = self->now.by_patch ? whole->patch_count : whole->piece_count;
    surface *surfaces = TB_NEW(arena, surface, (size_t)groups + most);
    uint32_t *places = TB_NEW(arena, uint32_t, groups); /* in the list, + 1 */
    uint32_t *room = TB_NEW_UNSET(arena, uint32_t, whole->triangle_count);
    if (!surfaces || !places || !room) {
        return NULL;
    }
    for (uint32_t i = 0; i < whole->triangle_count; i++) {
        if (is_sought(self, i)) {
            surface *own = &surfaces[group_of(self, i)];
            own->leader = group_of(self, i);
            own->triangles.count++;
            own->rank += rank_of(self, i);
        }
    }
    qsort(surfaces, groups, sizeof *surfaces, compare_ranks);
    for (uint32_t i = 0; i < most; i++) {
        uint32_t count = surfaces[i].triangles.count;
        surfaces[i].triangles = (triangle_list){room, 0};
        if (surfaces[i].rank > 0) {
            places[surfaces[i].leader] = i + 1;
            room += count;
        }
    }
    for (uint32_t i = 0; i < whole->triangle_count; i++) {
        uint32_t place = places[group_of(self, i)];
        if (place && is_sought(self, i)) {
            triangle_list *list = &surfaces[place - 1].triangles;
            list->items[list->count++] = i;
        }
    }
    return surfaces;
}

static box bounds_in(const figure *whole, triangle_list list, const tb_affine *frame) {
    box bounds = empty_box();
    for (uint32_t i = 0; i < 3 * list.count; i++) {
        grow_box(&bounds, in_frame(frame, triangle_point(whole, list.items[i / 3], (int)(i % 3))));
    }
    return bounds;
}

/* The share of a row, out to 0.5 on each side, that is skin no further back than `deepest`. */
static float row_share(const portrait *face, float y, float deepest) {
    const int samples = 21;
    int count = 0;
    for (int i = 0; i < samples; i++) {
        count += face_depth(face, (float)i / (float)(samples - 1) - 0.5F, y) > deepest;
    }
    return (float)count / (float)samples;
}

/* A face is solid and alike on both sides below the eyes, and goes on above them. */
static bool has_face_outline(const portrait *face) {
    const float mirror_tolerance = 0.05F;
    const float deepest = -0.3F;
    int count = 0;
    int sound = 0;
    for (int pixel = 0; pixel < pixel_count(face); pixel++) {
        tb_vec2 at = face_place(face, pixel);
        if (in_lower_face(at)) {
            float depth = face->filled[pixel] / face->width;
            count++;
            sound +=
                depth > deepest && fabsf(depth - face_depth(face, -at.x, at.y)) < mirror_tolerance;
        }
    }
    return (float)sound > 0.8F * (float)count && row_share(face, 0.6F, 2 * deepest) > 0.3F;
}

/* The signs that are counted over the pixels of the face's middle. */
static unsigned counted_signs(const search *self, const portrait *face, uint32_t *sample) {
    const float fringe_gap = 0.03F;
    const figure *whole = self->whole;
    int counts[SIGN_COUNT] = {0};
    int total = 0;
    int lower = 0;
    for (int pixel = 0; pixel < pixel_count(face); pixel++) {
        uint32_t triangle = face->front.triangles[pixel];
        tb_vec2 at = face_place(face, pixel);
        if (triangle == NO_INDEX || fabsf(at.x) > 0.35F || at.y < 0.06F || at.y > 0.6F) {
            continue;
        }
        tb_hint hint = part_of(whole, triangle)->hint;
        total++;
        counts[HEAD_BONE] += head_bone_moves(whole, triangle);
        counts[SHAPES] += whole->motion[whole->triangles[triangle].points[0]] & MOVED_BY_SHAPE;
        counts[NAMED_FACE] += hint == TB_HINT_FACE || hint == TB_HINT_HEAD;
        counts[NAMED_OTHERWISE] +=
            hint == TB_HINT_CLOTH || hint == TB_HINT_HAIR || hint >= TB_HINT_BLUSH;
        counts[CHOSEN] += is_chosen(self, triangle);
        if (in_lower_face(at)) {
            lower++;
            counts[COVERED] +=
                face->cover.depths[pixel] > face->filled[pixel] + fringe_gap * face->width;
            *sample = triangle;
        }
    }
    unsigned found = 1U << (2 * counts[COVERED] > lower ? COVERED : IN_VIEW);
    const sign by_majority[] = {HEAD_BONE, NAMED_FACE, NAMED_OTHERWISE};
    for (size_t i = 0; i < TB_COUNT(by_majority); i++) {
        found |= (unsigned)(2 * counts[by_majority[i]] > total) << by_majority[i];
    }
    found |= (unsigned)(10 * counts[SHAPES] > total) << SHAPES;
    return found | (unsigned)(5 * counts[CHOSEN] > total) << CHOSEN;
}

/* From porcelain to dark brown, red leads and blue trails. */
static bool is_skin_tone(tb_vec3 color) {
    float warmth = color.x - color.z;
    return color.x > color.y && color.y > color.z - 0.03F && color.y > 0.5F * color.x &&
           warmth > 0.03F && warmth < 0.6F * color.x;
}

/* White and grey say nothing: they are make-up, or a texture that is yet to be tinted. */
static bool is_far_from_skin(tb_vec3 color) {
    float grey = (color.x + color.y + color.z) / 3;
    return !is_skin_tone(color) && tb_color_gap(color, (tb_vec3){grey, grey, grey}) > 0.2F;
}

static unsigned seen_signs(const search *self, const portrait *face) {
    const float tallest_headgear = 2.2F;
    const float lowest_head = 2.5F;
    clue eyes = face->clues[TB_RIGHT_EYE];
    int eye = face_pixel(face, face->places[TB_RIGHT_EYE].x, face->places[TB_RIGHT_EYE].y);
    bool is_filled = eye >= 0 && face->near.triangles[eye] != NO_INDEX;
    bool is_open = (eyes == CLUE_HOLE && is_filled) || eyes == CLUE_BONE;
    bool tapers = row_share(face, 0.07F, -0.25F) < 0.75F;
    float above = self->shown.high.y - face->frame.origin.y;
    return (unsigned)is_open << OPEN_EYES |
           (unsigned)(!is_open && eyes != CLUE_PROPORTION) << DRAWN_EYES |
           (unsigned)tb_portrait_has_nose(face) << NOSE |
           (unsigned)(face->colored && is_skin_tone(face->color)) << SKIN_TONE |
           (unsigned)(face->colored && is_far_from_skin(face->color)) << OTHER_TONE |
           (unsigned)(above < tallest_headgear * face->width) << ON_TOP |
           (unsigned)(above > lowest_head * face->width) << LOW_DOWN | (unsigned)tapers << TAPER |
           (unsigned)(self->now.yaw != 0) << FACES_ASIDE;
}

static float score_of(unsigned found) {
    float score = 0;
    for (int i = 0; i < SIGN_COUNT; i++) {
        score += found >> i & 1 ? signs[i].weight : 0;
    }
    return score;
}

/* When the list is full, the worst makes room. */
static void keep(search *self, candidate found) {
    int place = self->count;
    if (self->count == MOST_CANDIDATES) {
        place = 0;
        for (int i = 1; i < self->count; i++) {
            place = self->found[i].score < self->found[place].score ? i : place;
        }
    }
    self->count = tb_min_int(self->count + 1, MOST_CANDIDATES);
    self->found[place] = found;
}

/* With no rig or name to speak for it, a face must narrow to a chin, be round across, carry on up
 * into a brow, and fall away at both temples. */
static bool is_head_shaped(const portrait *face, unsigned found) {
    bool fits =
        (found >> TAPER & 1) && face_depth(face, 0, 0.3F) - face_depth(face, 0.33F, 0.3F) > 0.03F;
    for (int row = 4; row <= 7; row++) {
        float y = (float)row / 10;
        float middle = face_depth(face, 0, y);
        fits = fits && middle > -0.15F &&
               isfinite(face_depth(face, -0.3F, y) + face_depth(face, 0.3F, y));
        fits =
            fits && tb_max(face_depth(face, -0.6F, y), face_depth(face, 0.6F, y)) < middle - 0.2F;
    }
    return (found & VOUCHED) || fits;
}

/* The spots and pits of a die are not eyes and a nose. */
static bool is_lone_ball(const search *self, const portrait *face, unsigned found) {
    const float tallest_head = 1.8F;
    bool is_head_high = self->shown.high.y - face->frame.origin.y < tallest_head * face->width;
    unsigned telling = VOUCHED | 1U << OPEN_EYES | (unsigned)is_head_high << NOSE | 1U << SHAPES;
    bool has_body = face->frame.origin.y - self->shown.low.y > face->width / 3;
    return !has_body && !(found & telling);
}

static tb_status try_chin(search *self, portrait *face, float height) {
    const float least_width = 0.02F; /* of the figure's size */
    tb_log *log = self->whole->log;
    if (!tb_portrait_measure(face, height)) {
        return tb_out_of_memory(log);
    }
    if (face->width < least_width) {
        return TB_OK;
    }
    if (!tb_portrait_draw(face, SEARCH_SIDE)) {
        return tb_out_of_memory(log);
    }
    if (!has_face_outline(face)) {
        return TB_OK;
    }
    if (!tb_portrait_surround(face)) {
        return tb_out_of_memory(log);
    }
    candidate found = {face->frame, face->width, face->skin.items[0]};
    found.signs = counted_signs(self, face, &found.triangle);
    if ((self->user_chose && !(found.signs >> CHOSEN & 1)) ||
        !is_head_shaped(face, found.signs | seen_signs(self, face))) {
        return TB_OK;
    }
    TB_TRY(self->now.with_color && (found.signs >> IN_VIEW & 1) ? tb_portrait_read_color(face)
                                                                : TB_OK);
    TB_TRY(tb_portrait_find_eyes(face));
    tb_portrait_find_nose(face);
    found.signs |= seen_signs(self, face);
    found.signs |= (unsigned)is_lone_ball(self, face, found.signs) << LONE_BALL;
    found.score = score_of(found.signs);
    keep(self, found);
    return TB_OK;
}

/* Those with a corner above a height in the frame. False if memory runs out. */
static bool crop(const figure *whole, const tb_affine *frame, float height, tb_arena *arena,
                 triangle_list *list) {
    triangle_list kept = {TB_NEW_UNSET(arena, uint32_t, list->count), 0};
    for (uint32_t i = 0; kept.items && i < list->count; i++) {
        bool is_above = false;
        for (int k = 0; k < 3; k++) {
            is_above |= in_frame(frame, triangle_point(whole, list->items[i], k)).y > height;
        }
        kept.items[kept.count] = list->items[i];
        kept.count += is_above;
    }
    *list = kept;
    return kept.items != NULL;
}

/* With `may_turn`, each head is first turned to where it mirrors, and is passed over if it does. */
static tb_status try_chins(search *self, surface own, tb_affine frame, tb_arena *arena,
                           tb_affine *turned, int *turned_count) {
    const figure *whole = self->whole;
    box bounds = bounds_in(whole, own.triangles, &frame);
    tb_vec3 chins[MOST_CHINS];
    int count = tb_find_chins(whole, own.triangles, frame, bounds, arena, chins);
    for (int i = 0; i < count; i++) {
        TB_TRY(tb_carry_on(whole->log));
        portrait face = {self->whole, arena, frame, .skin = own.triangles};
        face.frame.origin = tb_transform_point(&frame, chins[i]);
        if (!crop(whole, &face.frame, 0, arena, &face.skin)) {
            return tb_out_of_memory(whole->log);
        }
        float height = bounds.high.y - chins[i].y;
        if (!turned) {
            TB_TRY(try_chin(self, &face, height));
            continue;
        }
        bool did_turn = false;
        TB_TRY(tb_turn_frame(whole, face.skin, &face.frame, &did_turn));
        turned[*turned_count] = face.frame;
        *turned_count += did_turn;
    }
    return count < 0 ? tb_out_of_memory(whole->log) : TB_OK;
}

static uint32_t highest_triangle(const figure *whole, triangle_list list) {
    uint32_t highest = list.items[0];
    for (uint32_t i = 1; i < list.count; i++) {
        bool is_higher =
            triangle_point(whole, list.items[i], 0).y > triangle_point(whole, highest, 0).y;
        highest = is_higher ? list.items[i] : highest;
    }
    return highest;
}

/* The rig's turn is trusted unless the surface mirrors better along the world's axes. */
static tb_status try_surface(search *self, surface own, tb_arena *arena) {
    const float mirrored = 0.5F;
    const figure *whole = self->whole;
    tb_affine plain = tb_affine_rotation((tb_vec3){0, 1, 0}, self->now.yaw);
    tb_affine frame =
        tb_affine_multiply(tb_figure_turn(whole, highest_triangle(whole, own.triangles)), plain);
    float share = 0;
    TB_TRY(tb_centre_frame(whole, own.triangles, &frame, &share));
    if (share < mirrored && tb_dot(frame.x, plain.x) < 0.9999F) {
        float plain_share = 0;
        TB_TRY(tb_centre_frame(whole, own.triangles, &plain, &plain_share));
        frame = plain_share > 2 * share + 0.05F ? plain : frame;
        share = tb_max(plain_share, share);
    }
    if (!self->now.turning) {
        return try_chins(self, own, frame, arena, NULL, NULL);
    }
    tb_affine turned[MOST_CHINS];
    int count = 0;
    TB_TRY(share < mirrored ? try_chins(self, own, frame, arena, turned, &count) : TB_OK);
    for (int i = 0; i < count; i++) {
        TB_TRY(try_chins(self, own, turned[i], arena, NULL, NULL));
    }
    return TB_OK;
}

static tb_status run_round(search *self) {
    const uint32_t least_triangles = 12;
    tb_arena lists = {0};
    uint32_t most = self->now.turning ? MOST_TURNED : MOST_SURFACES;
    const surface *surfaces = list_surfaces(self, most, &lists);
    tb_status status = surfaces ? TB_OK : tb_out_of_memory(self->whole->log);
    for (uint32_t i = 0; status == TB_OK && i < most; i++) {
        if (surfaces[i].triangles.count >= least_triangles) {
            tb_arena pictures = {0};
            status = try_surface(self, surfaces[i], &pictures);
            tb_arena_free(&pictures);
        }
    }
    tb_arena_free(&lists);
    return status;
}

static bool are_apart(const figure *whole, const candidate *a, const candidate *b) {
    tb_vec3 between = tb_sub(tb_add_scaled(a->frame.origin, a->frame.z, -a->width / 2),
                             tb_add_scaled(b->frame.origin, b->frame.z, -b->width / 2));
    return surface_of(whole, a->triangle) != surface_of(whole, b->triangle) &&
           tb_length(between) > tb_max(a->width, b->width);
}

/* An upper lip overhangs as a chin does, so of two that score alike the lower wins. */
static bool is_better(const candidate *own, const candidate *other) {
    float lower = other->frame.origin.y - own->frame.origin.y;
    return own->score > other->score ||
           (own->score == other->score && lower > 0.1F * own->width && lower < 0.35F * own->width);
}

/* The best of those that are not at the same place as `besides`, if that is given; or NULL. */
static const candidate *best_of(const search *self, const candidate *besides) {
    const candidate *best = NULL;
    for (int i = 0; i < self->count; i++) {
        const candidate *own = &self->found[i];
        if ((!besides || are_apart(self->whole, own, besides)) && (!best || is_better(own, best))) {
            best = own;
        }
    }
    return best;
}

static bool has_eyes(const candidate *own) {
    return own->signs & (1U << OPEN_EYES | 1U << DRAWN_EYES);
}

/* Drawn eyes may be blushes or buttons until their colours are seen. */
static bool is_settled(const search *self) {
    const candidate *best = best_of(self, NULL);
    if (!best || best->score < CONVINCING || !has_eyes(best)) {
        return false;
    }
    bool is_where_heads_are = best->signs & (1U << HEAD_BONE | 1U << ON_TOP | 1U << CHOSEN);
    return is_where_heads_are && ((best->signs >> OPEN_EYES & 1) || self->now.with_color);
}

static bool is_rival(const candidate *own, const candidate *best) {
    return own && own->score >= PLAUSIBLE && own->score > best->score - CLEAR_LEAD &&
           (has_eyes(own) || !has_eyes(best));
}

static bool reaches(const search *self, float score) {
    const candidate *best = best_of(self, NULL);
    return best && best->score >= score;
}

/* The back of a head can look much like a face, so the figure's back is looked at as well unless
 * the front is beyond doubt. Its sides are the last resort. */
static tb_status run_rounds(search *self) {
    static const search_round from_front[] = {
        {.head_only = true},
        {.head_only = true, .with_color = true},
        {.with_color = false},
        {.with_color = true},
        {.with_color = true, .turning = true},
        {.with_color = true, .by_patch = true},
    };
    static const float yaws[] = {180, 90, -90};
    for (size_t i = 0; i < TB_COUNT(from_front) && !is_settled(self) && !reaches(self, CERTAIN);
         i++) {
        self->now = from_front[i];
        TB_TRY(run_round(self));
    }
    for (size_t i = 0; i < TB_COUNT(yaws); i++) {
        const candidate *best = best_of(self, NULL);
        bool is_carved = best && (best->signs >> OPEN_EYES & 1) && (best->signs >> NOSE & 1);
        float enough = i == 0 && !is_carved ? CERTAIN : CONVINCING;
        for (int head_only = 1; head_only >= 0 && !reaches(self, enough); head_only--) {
            self->now = (search_round){.head_only = head_only, .with_color = true, .yaw = yaws[i]};
            TB_TRY(run_round(self));
        }
    }
    return TB_OK;
}

/* The user's word stands for a face of any shape, unless it is too low to be a whole one. */
static tb_status take_chosen(search *self, portrait *face) {
    figure *whole = self->whole;
    bool assigned = false;
    for (uint32_t i = 0; i < whole->triangle_count; i++) {
        if (is_chosen(self, i) && may_be_face(whole, i)) {
            face->skin.items[face->skin.count++] = i;
            assigned = assigned || whole->features[i] == TB_FEATURE_FACE;
        }
    }
    face->frame = face->skin.count ? tb_figure_turn(whole, face->skin.items[0]) : face->frame;
    box bounds = bounds_in(whole, face->skin, &face->frame);
    tb_vec3 size = box_size(bounds);
    if (!(size.x > 0 && size.y > 0) || (!assigned && size.y < 0.6F * size.x)) {
        whole->anatomy->doubt = "the part that was named is not a whole face, from the chin to the "
                                "forehead; name the rest of it too, or leave out `part`";
        return TB_OK;
    }
    face->width = size.x;
    face->frame.origin = tb_transform_point(
        &face->frame, (tb_vec3){box_centre(bounds).x, bounds.low.y, bounds.high.z});
    decide_all(whole, face->skin, TB_FEATURE_FACE, ASSIGNED);
    whole->anatomy->face_evidence = signs[CHOSEN].words;
    return TB_OK;
}

static const char *name_of(const search *self, const candidate *own) {
    return tb_figure_part_name(self->whole, self->whole->triangles[own->triangle].part);
}

static const char *doubt_about(const search *self, const candidate *best, const candidate *rival) {
    tb_arena *arena = self->whole->arena;
    if (!best) {
        return "no face was found: nothing has a face's outline. If there is one, name it with "
               "`part`";
    }
    if (best->score < PLAUSIBLE) {
        return tb_arena_format(arena,
                               "no face was found: '%.100s' is nearest to one, but shows too few "
                               "signs of it. If it is the face, name it with `part`",
                               name_of(self, best));
    }
    const figure *whole = self->whole;
    const char *nodes[2];
    for (int i = 0; i < 2; i++) {
        uint32_t part = whole->triangles[(i ? rival : best)->triangle].part;
        nodes[i] = whole->scene->nodes[whole->anatomy->parts[part].node].name;
    }
    return tb_arena_format(arena,
                           "there is more than one face: '%.100s' in '%.100s', and '%.100s' in "
                           "'%.100s'. Name one with `part`, or the other with `hide`",
                           name_of(self, best), nodes[0], name_of(self, rival), nodes[1]);
}

static const char *evidence_of(const search *self, const candidate *best) {
    const char *words = "it mirrors";
    for (int i = 0; words && i < SIGN_COUNT; i++) {
        if ((best->signs >> i & 1) && signs[i].words) {
            words = tb_arena_format(self->whole->arena, "%s, %s", words, signs[i].words);
        }
    }
    return words;
}

tb_status tb_search_face(figure *whole, portrait *face) {
    search self = {whole, .user_chose = whole->options->face_within != NULL, .shown = empty_box()};
    for (uint32_t i = 0; i < whole->triangle_count; i++) {
        self.user_chose = self.user_chose || whole->features[i] == TB_FEATURE_FACE;
        if (!is_hidden(whole, whole->triangles[i].part)) {
            grow_box(&self.shown, triangle_point(whole, i, 0));
        }
    }
    TB_TRY(run_rounds(&self));
    *face = (portrait){whole, &whole->scratch, tb_affine_identity(),
                       .skin = {TB_NEW_UNSET(&whole->scratch, uint32_t, whole->triangle_count)}};
    if (!face->skin.items) {
        return tb_out_of_memory(whole->log);
    }
    const candidate *best = best_of(&self, NULL);
    if (!best && self.user_chose) {
        return take_chosen(&self, face);
    }
    const candidate *rival = best ? best_of(&self, best) : NULL;

    if (!best || (best->score < PLAUSIBLE && !self.user_chose) || is_rival(rival, best)) {
        whole->anatomy->doubt = doubt_about(&self, best, rival);
        return whole->anatomy->doubt ? TB_OK : tb_out_of_memory(whole->log);
    }
    face->frame = best->frame;
    face->width = best->width;
    for (uint32_t i = 0; i < whole->triangle_count; i++) {
        bool belongs = surface_of(whole, i) == surface_of(whole, best->triangle) ||
                       whole->features[i] == TB_FEATURE_FACE;
        if (belongs && may_be_face(whole, i)) {
            face->skin.items[face->skin.count++] = i;
        }
    }
    whole->anatomy->face_evidence = evidence_of(&self, best);
    return whole->anatomy->face_evidence ? TB_OK : tb_out_of_memory(whole->log);
}
