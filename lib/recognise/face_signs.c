/* No one sign makes a face and none is needed, but the outline is: a face is solid, mirrors, and
 * reaches from a chin to a brow. */
#include "recognise/face_signs.h"

#define SEARCH_SIDE 72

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
    [LONE_BALL] = {-3},

    [FACES_ASIDE] = {-1},
};

bool tb_is_chosen(const figure *whole, uint32_t triangle) {
    const tb_selection *within = whole->options->face_within;
    return whole->features[triangle] == TB_FEATURE_FACE ||
           (within && tb_figure_selects(whole, within, triangle));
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
    const float least_sound = 0.8F;
    const float brow = 0.6F;
    const float least_brow = 0.3F; /* of its row */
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
    return (float)sound > least_sound * (float)count &&
           row_share(face, brow, 2 * deepest) > least_brow;
}

/* From above the chin to above the eyes, between the eyes' outer corners. */
static bool in_middle_of_face(tb_vec2 place) {
    return fabsf(place.x) <= 0.35F && place.y >= 0.06F && place.y <= 0.6F;
}

/* The signs that are counted over the pixels of the face's middle. */
static unsigned counted_signs(const judge *self, const portrait *face, uint32_t *sample) {
    const float fringe_gap = 0.03F;
    const figure *whole = self->whole;
    int counts[SIGN_COUNT] = {0};
    int total = 0;
    int lower = 0;
    for (int pixel = 0; pixel < pixel_count(face); pixel++) {
        uint32_t triangle = face->front.triangles[pixel];
        tb_vec2 at = face_place(face, pixel);
        if (triangle == NO_INDEX || !in_middle_of_face(at)) {
            continue;
        }
        tb_hint hint = part_of(whole, triangle)->hint;
        total++;
        counts[HEAD_BONE] += head_bone_moves(whole, triangle);
        counts[SHAPES] += whole->motion[whole->triangles[triangle].points[0]] & MOVED_BY_SHAPE;
        counts[NAMED_FACE] += hint == TB_HINT_FACE || hint == TB_HINT_HEAD;
        counts[NAMED_OTHERWISE] +=
            hint == TB_HINT_CLOTH || hint == TB_HINT_HAIR || hint >= TB_HINT_BLUSH;
        counts[CHOSEN] += tb_is_chosen(whole, triangle);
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
    const float faint = 0.03F;
    const float most_saturation = 0.6F;
    float warmth = color.x - color.z;
    bool green_is_between = color.x > color.y && color.y > color.z - faint && color.y > color.x / 2;
    return green_is_between && warmth > faint && warmth < most_saturation * color.x;
}

/* White and grey say nothing: they are make-up, or a texture that is yet to be tinted. */
static bool is_far_from_skin(tb_vec3 color) {
    const float clear_hue = 0.2F;
    float grey = (color.x + color.y + color.z) / 3;
    return !is_skin_tone(color) && tb_color_gap(color, (tb_vec3){grey, grey, grey}) > clear_hue;
}

/* What was taken for a chin is the foot of a neck if the real chin juts out above it. */
static bool is_overhung(const portrait *face) {
    const float rise = 0.03F;
    const float jut = 0.13F;
    bool juts = false;
    for (int row = 1; row < 8; row++) {
        float below = tb_max(face_depth(face, 0, rise * (float)row), 0);
        juts = juts || face_depth(face, 0, rise * (float)(row + 1)) > below + jut;
    }
    return juts;
}

static bool tapers(const portrait *face) {
    const float above_chin = 0.07F;
    const float before_neck = -0.25F;
    const float widest_chin = 0.75F;
    return row_share(face, above_chin, before_neck) < widest_chin;
}

static unsigned seen_signs(const judge *self, const portrait *face) {
    const float tallest_headgear = 2.2F;
    const float lowest_head = 2.5F;
    clue eyes = face->clues[TB_RIGHT_EYE];
    int eye = face_pixel(face, face->places[TB_RIGHT_EYE].x, face->places[TB_RIGHT_EYE].y);
    bool is_filled = eye >= 0 && face->near.triangles[eye] != NO_INDEX;
    bool is_open = (eyes == CLUE_HOLE && is_filled) || eyes == CLUE_BONE;

    float above = self->shown.high.y - face->frame.origin.y;
    return (unsigned)is_open << OPEN_EYES |
           (unsigned)(!is_open && eyes != CLUE_PROPORTION) << DRAWN_EYES |
           (unsigned)tb_portrait_has_nose(face) << NOSE |
           (unsigned)(face->colored && is_skin_tone(face->color)) << SKIN_TONE |
           (unsigned)(face->colored && is_far_from_skin(face->color)) << OTHER_TONE |
           (unsigned)(above < tallest_headgear * face->width) << ON_TOP |
           (unsigned)(above > lowest_head * face->width) << LOW_DOWN |
           (unsigned)tapers(face) << TAPER | (unsigned)self->is_aside << FACES_ASIDE;
}

static float score_of(unsigned found) {
    float score = 0;
    for (int i = 0; i < SIGN_COUNT; i++) {
        score += found >> i & 1 ? signs[i].weight : 0;
    }
    return score;
}

/* A level of the upper face is not far behind the chin, has skin out to the eyes, and falls away at
 * both temples. */
static bool is_round_at(const portrait *face, float y) {
    const float deepest_middle = -0.15F;
    const float eye = 0.3F;
    const float temple = 0.6F;
    const float least_fall = 0.2F;
    float middle = face_depth(face, 0, y);
    bool holds_eyes = isfinite(face_depth(face, -eye, y) + face_depth(face, eye, y));
    float temples = tb_max(face_depth(face, -temple, y), face_depth(face, temple, y));
    return middle > deepest_middle && holds_eyes && temples < middle - least_fall;
}

/* With no rig or name to speak for it, a face must narrow to a chin, and be round from the cheeks
 * up to the brow. */
static bool is_head_shaped(const portrait *face, unsigned found) {
    const tb_vec2 cheek = {0.33F, 0.3F};
    const float least_fall = 0.03F;
    static const float levels[] = {0.4F, 0.5F, 0.6F, 0.7F};
    bool fits = (found >> TAPER & 1) &&
                face_depth(face, 0, cheek.y) - face_depth(face, cheek.x, cheek.y) > least_fall;
    for (size_t i = 0; i < TB_COUNT(levels); i++) {
        fits = fits && is_round_at(face, levels[i]);
    }
    return (found & VOUCHED) || fits;
}

/* The spots and pits of a die are not eyes and a nose. */
static bool is_lone_ball(const judge *self, const portrait *face, unsigned found) {
    const float tallest_head = 1.8F;
    bool is_head_high = self->shown.high.y - face->frame.origin.y < tallest_head * face->width;
    unsigned telling = VOUCHED | 1U << OPEN_EYES | (unsigned)is_head_high << NOSE | 1U << SHAPES;
    bool has_body = face->frame.origin.y - self->shown.low.y > face->width / 3;
    return !has_body && !(found & telling);
}

static tb_status judge_at_width(const judge *self, portrait *face, candidate *result) {
    tb_log *log = self->whole->log;
    if (!tb_portrait_draw(face, SEARCH_SIDE)) {
        return tb_out_of_memory(log);
    }
    if (!has_face_outline(face) || is_overhung(face)) {
        return TB_OK;
    }
    if (!tb_portrait_surround(face)) {
        return tb_out_of_memory(log);
    }
    candidate found = {face->frame, face->width, .triangle = face->skin.items[0]};
    found.signs = counted_signs(self, face, &found.triangle);
    if ((self->user_chose && !(found.signs >> CHOSEN & 1)) ||
        !is_head_shaped(face, found.signs | seen_signs(self, face))) {
        return TB_OK;
    }
    TB_TRY(self->with_color && (found.signs >> IN_VIEW & 1) ? tb_portrait_read_color(face) : TB_OK);
    TB_TRY(tb_portrait_find_eyes(face));
    tb_portrait_find_nose(face);
    found.signs |= seen_signs(self, face);
    found.signs |= (unsigned)is_lone_ball(self, face, found.signs) << LONE_BALL;
    found.score = score_of(found.signs);
    bool has_eyes = face->clues[TB_RIGHT_EYE] != CLUE_PROPORTION;
    found.eye_height = has_eyes ? face->places[TB_RIGHT_EYE].y * face->width : 0;
    *result = found;
    return TB_OK;
}

/* A slender face has its eyes higher than its width allows for. So one that shows none is tried
 * again as if it were wider, which counts only if eyes are then plain to see. */
tb_status tb_judge_face(const judge *self, portrait *face, float height, candidate *result) {
    const float least_width = 0.02F; /* of the figure's size */
    const float widening = 1.3F;
    if (!tb_portrait_measure(face, height)) {
        return tb_out_of_memory(self->whole->log);
    }
    TB_TRY(face->width >= least_width ? judge_at_width(self, face, result) : TB_OK);
    if (result->width == 0 || result->eye_height > 0 || !(result->signs >> NOSE & 1)) {
        return TB_OK;
    }
    portrait wider = {face->whole, face->arena, face->frame, widening * face->width, face->skin};
    candidate again = {0};
    TB_TRY(judge_at_width(self, &wider, &again));
    *result = again.eye_height > 0 && again.score > result->score ? again : *result;
    return TB_OK;
}

const char *tb_sign_words(unsigned found, tb_arena *arena) {
    const char *words = "it mirrors";
    for (int i = 0; words && i < SIGN_COUNT; i++) {
        if ((found >> i & 1) && signs[i].words) {
            words = tb_arena_format(arena, "%s, %s", words, signs[i].words);
        }
    }
    return words;
}
