/* Finds the surface that is the face. Every large surface is tried at every place where its profile
 * overhangs as a chin does. Those that have a face's outline are scored by their signs, and the
 * search widens only while nothing convinces: from what a head bone moves to all surfaces, then to
 * their colours, to islands of the texture, to heads that are turned, and to the other sides. */
#include "recognise/stages.h"

#include "recognise/face_signs.h"
#include "recognise/symmetry.h"

#include <stdlib.h>

#define MOST_SURFACES 20
#define HIGHEST_EYES 0.75F /* in widths above the chin */
#define MOST_TURNED 6
#define MOST_CANDIDATES 32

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
    tb_box shown;
    candidate found[MOST_CANDIDATES];
    int count;
} search;

static bool may_be_face(const figure *whole, uint32_t triangle) {
    uint8_t feature = whole->features[triangle];
    return (feature == UNDECIDED || feature == TB_FEATURE_FACE) &&
           whole->triangles[triangle].original == triangle &&
           !is_hidden(whole, whole->triangles[triangle].part);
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
                 tb_max(tb_box_size(self->shown).y, 1e-6F);
    float rank = sqrtf(whole->triangles[triangle].area) * (0.01F + high * high * high * high);
    rank *= hint == TB_HINT_FACE || hint == TB_HINT_HEAD ? favour : 1;
    rank *= whole->motion[whole->triangles[triangle].points[0]] & MOVED_BY_SHAPE ? favour : 1;

    return !self->user_chose || tb_is_chosen(self->whole, triangle) ? rank : 0;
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

static tb_box bounds_in(const figure *whole, triangle_list list, const tb_affine *frame) {
    tb_box bounds = tb_box_empty();
    for (uint32_t i = 0; i < 3 * list.count; i++) {
        tb_box_grow(&bounds, tb_point_in_frame(
                                 frame, triangle_point(whole, list.items[i / 3], (int)(i % 3))));
    }
    return bounds;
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

static tb_status try_chin(search *self, portrait *face, float height) {
    judge terms = {self->whole, self->shown, self->user_chose, self->now.with_color,
                   self->now.yaw != 0};
    candidate found = {0};
    TB_TRY(tb_judge_face(&terms, face, height, &found));
    /* The far-fetched rounds find a nose on most things. */
    bool is_far_fetched = self->now.turning || self->now.by_patch;
    if (found.width > 0 && (!is_far_fetched || found.eye_height > 0 || (found.signs & VOUCHED))) {
        keep(self, found);
    }
    return TB_OK;
}

/* Those with a corner above a height in the frame. False if memory runs out. */
static bool crop(const figure *whole, const tb_affine *frame, float height, tb_arena *arena,
                 triangle_list *list) {
    triangle_list kept = {TB_NEW_UNSET(arena, uint32_t, list->count), 0};
    for (uint32_t i = 0; kept.items && i < list->count; i++) {
        bool is_above = false;
        for (int k = 0; k < 3; k++) {
            is_above |=
                tb_point_in_frame(frame, triangle_point(whole, list->items[i], k)).y > height;
        }
        kept.items[kept.count] = list->items[i];
        kept.count += is_above;
    }
    *list = kept;
    return kept.items != NULL;
}

/* With `turned`, no chin is judged: the frames in which the heads above them mirror better are
 * listed there. */
static tb_status try_chins(search *self, surface own, tb_affine frame, tb_arena *arena,
                           tb_affine *turned, int *turned_count) {
    const figure *whole = self->whole;
    tb_box bounds = bounds_in(whole, own.triangles, &frame);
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
    const float unturned = 0.9999F; /* a cosine */
    const float chance = 0.05F;     /* the share of vertices that may have a twin by accident */

    const figure *whole = self->whole;
    tb_affine plain = tb_affine_rotation((tb_vec3){0, 1, 0}, self->now.yaw);
    tb_affine frame =
        tb_affine_multiply(tb_figure_turn(whole, highest_triangle(whole, own.triangles)), plain);
    float share = 0;
    TB_TRY(tb_centre_frame(whole, own.triangles, &frame, &share));
    if (share < mirrored && tb_dot(frame.x, plain.x) < unturned) {
        float plain_share = 0;
        TB_TRY(tb_centre_frame(whole, own.triangles, &plain, &plain_share));
        frame = plain_share > 2 * share + chance ? plain : frame;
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
    const float lowest_lip = 0.1F; /* in widths above the chin */
    const float highest_lip = 0.35F;
    float lower = other->frame.origin.y - own->frame.origin.y;
    bool other_is_lip = lower > lowest_lip * own->width && lower < highest_lip * own->width;
    return own->score > other->score || (own->score == other->score && other_is_lip);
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
    const float flattest_face = 0.6F; /* its height over its width */
    figure *whole = self->whole;
    bool assigned = false;
    for (uint32_t i = 0; i < whole->triangle_count; i++) {
        if (tb_is_chosen(self->whole, i) && may_be_face(whole, i)) {
            face->skin.items[face->skin.count++] = i;
            assigned = assigned || whole->features[i] == TB_FEATURE_FACE;
        }
    }
    face->frame = face->skin.count ? tb_figure_turn(whole, face->skin.items[0]) : face->frame;
    tb_box bounds = bounds_in(whole, face->skin, &face->frame);
    tb_vec3 size = tb_box_size(bounds);
    if (!(size.x > 0 && size.y > 0) || (!assigned && size.y < flattest_face * size.x)) {
        whole->anatomy->doubt = "the part that was named is not a whole face, from the chin to the "
                                "forehead; name the rest of it too, or leave out `part`";
        return TB_OK;
    }
    face->width = size.x;
    face->frame.origin = tb_transform_point(
        &face->frame, (tb_vec3){tb_box_centre(bounds).x, bounds.low.y, bounds.high.z});
    decide_all(whole, face->skin, TB_FEATURE_FACE, ASSIGNED);
    whole->anatomy->face_evidence = "it is the part that was named";
    return TB_OK;
}

static const char *name_of(const search *self, const candidate *own) {
    return tb_figure_part_name(self->whole, self->whole->triangles[own->triangle].part);
}

static const char *doubt_about(const search *self, const candidate *best, const candidate *rival) {
    tb_arena *arena = self->whole->arena;
    if (!best) {
        return "no face was found: nothing has a face's outline. If there is one, name it with "
               "`assign` NAME=face";
    }
    if (best->score < PLAUSIBLE) {
        return tb_arena_format(arena,
                               "no face was found: '%.100s' is nearest to one, but shows too few "
                               "signs of it. If it is the face, name it with `assign` NAME=face",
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
                           "'%.100s'. Name one with `assign` NAME=face, or the other with `hide`",
                           name_of(self, best), nodes[0], name_of(self, rival), nodes[1]);
}

/* Whether what is in the box is a small piece on a face that needs no help to be found. */
static bool is_detail(const search *self, tb_box assigned) {
    const float widest_detail = 0.6F; /* in the face's widths */
    const candidate *best = best_of(self, NULL);
    if (!best || best->score < CONVINCING || is_rival(best_of(self, best), best)) {
        return false;
    }
    return tb_length(tb_box_size(assigned)) < widest_detail * best->width &&
           tb_length(tb_sub(tb_box_centre(assigned), best->frame.origin)) < best->width;
}

/* What is assigned to the face says where the face is, unless it is a detail such as the lips,
 * which only joins it. */
static tb_status search_as_told(search *self) {
    figure *whole = self->whole;
    tb_box assigned = tb_box_empty();
    bool any_assigned = false;
    for (uint32_t i = 0; i < whole->triangle_count; i++) {
        for (int k = 0; k < 3 && whole->features[i] == TB_FEATURE_FACE; k++) {
            tb_box_grow(&assigned, triangle_point(whole, i, k));
            any_assigned = true;
        }
        if (!is_hidden(whole, whole->triangles[i].part)) {
            tb_box_grow(&self->shown, triangle_point(whole, i, 0));
        }
    }
    if (any_assigned && !self->user_chose) {
        TB_TRY(run_rounds(self));
        if (is_detail(self, assigned)) {
            return TB_OK;
        }
        *self = (search){whole, .user_chose = true, .shown = self->shown};
    }
    return run_rounds(self);
}

tb_status tb_search_face(figure *whole, portrait *face) {
    search self = {whole, .user_chose = whole->options->face_within != NULL,
                   .shown = tb_box_empty()};
    TB_TRY(search_as_told(&self));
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
    face->least_width = best->eye_height / HIGHEST_EYES;
    for (uint32_t i = 0; i < whole->triangle_count; i++) {
        bool belongs = surface_of(whole, i) == surface_of(whole, best->triangle) ||
                       whole->features[i] == TB_FEATURE_FACE;
        if (belongs && may_be_face(whole, i)) {
            face->skin.items[face->skin.count++] = i;
        }
    }
    whole->anatomy->face_evidence = tb_sign_words(best->signs, whole->arena);
    return whole->anatomy->face_evidence ? TB_OK : tb_out_of_memory(whole->log);
}
