/* Finds the eyes as the thickest mirrored spot that is not skin. Each kind of evidence marks pixels
 * in its own way, and the surest kind that gives such a spot wins. Brows and lashes are thin, so
 * they lose to the eye, and are shaved off it. */
#include "recognise/portrait.h"

/* The least difference from the skin's colour that is not shading, and that is not a faint blush.
 */
#define PAINTED 0.2F
#define LAID_ON 0.12F

static const tb_vec2 usual_eye = {0.23F, 0.47F};
static const tb_vec2 usual_eye_size = {0.22F, 0.16F};

typedef struct spot_map {
    const portrait *face;
    uint8_t *depths; /* by pixel of the right half: how far inside a spot it is, and 0 outside */
    bool *taken;
    int *stack;
} spot_map;

static bool is_marked(const portrait *face, clue kind, int pixel) {
    uint32_t piece = face->near.triangles[pixel];
    if (face->filled[pixel] == -INFINITY) {
        return false;
    }
    if (kind == CLUE_HOLE) {
        return face->front.triangles[pixel] == NO_INDEX;
    }
    if (kind == CLUE_BONE) {
        return piece != NO_INDEX &&
               face->whole->motion[face->whole->triangles[piece].points[0]] & MOVED_BY_EYE_BONE;
    }
    return (kind == CLUE_PAINT || piece != NO_INDEX) &&
           tb_portrait_mark(face, pixel) > (piece != NO_INDEX ? LAID_ON : PAINTED);
}

/* Highlights and whites are as pale as skin, so a pixel between marked ones counts as marked. */
static void close_gaps(const spot_map *self) {
    const float tallest_gap = 0.07F;
    const sight *view = &self->face->front;
    int widest = (int)(tallest_gap * self->face->width / view->step);
    for (int column = view->width / 2; column < view->width; column++) {
        int below = -1;
        for (int row = 0; row < view->height; row++) {
            if (self->depths[row * view->width + column] == 0) {
                continue;
            }
            for (int gap = below + 1; below >= 0 && row - below <= widest && gap < row; gap++) {
                self->taken[gap * view->width + column] = true;
            }
            below = row;
        }
    }
    for (int row = 0; row < view->height; row++) {
        uint8_t *depths = self->depths + row * view->width;
        int before = -1;
        for (int column = view->width / 2; column < view->width; column++) {
            if (depths[column] == 0) {
                continue;
            }
            for (int gap = before + 1; before >= 0 && gap < column; gap++) {
                depths[gap] = self->taken[row * view->width + gap] ? UINT8_MAX : 0;
            }
            before = column;
        }
    }
}

static bool is_between(tb_vec3 value, tb_vec2 least, tb_vec2 most) {
    return value.x > least.x && value.x < most.x && value.y > least.y && value.y < most.y;
}

static void mark_spots(const spot_map *self, clue kind) {
    const tb_vec2 nearest = {0.03F, 0.08F}; /* to the chin, of the places that are searched */
    const tb_vec2 farthest = {0.55F, 1.05F};
    const portrait *face = self->face;
    int width = face->front.width;
    for (int pixel = 0; pixel < pixel_count(face); pixel++) {
        tb_vec2 place = face_place(face, pixel);
        int twin = pixel + width - 1 - 2 * (pixel % width);
        bool in_reach = is_between((tb_vec3){place.x, place.y}, nearest, farthest);
        bool marked = in_reach && is_marked(face, kind, pixel) && is_marked(face, kind, twin);
        self->depths[pixel] = marked ? UINT8_MAX : 0;
        self->taken[pixel] = false;
    }
    if (kind == CLUE_PAINT || kind == CLUE_PIECE) {
        close_gaps(self);
    }
}

/* Two sweeps give each marked pixel its distance from the unmarked: 2 a step, and 3 aslant. */
static void measure_depths(const spot_map *self) {
    int width = self->face->front.width;
    int count = pixel_count(self->face);
    for (int sweep = 1; sweep >= -1; sweep -= 2) {
        for (int i = width + 1; i < count - width - 1; i++) {
            uint8_t *at = self->depths + (sweep > 0 ? i : count - 1 - i);
            int straight = tb_min_int(at[-sweep], at[-sweep * width]) + 2;
            int aslant = tb_min_int(at[-sweep * (width - 1)], at[-sweep * (width + 1)]) + 3;
            *at = (uint8_t)tb_min_int(*at, tb_min_int(straight, aslant));
        }
    }
}

/* The pixel that is deepest in a spot, for how near it is to where eyes usually are; or -1. */
static int best_pixel(const spot_map *self) {
    const tb_vec2 spread = {0.13F, 0.28F};
    int best = -1;
    float most = 0;
    for (int pixel = 0; pixel < pixel_count(self->face); pixel++) {
        if (self->depths[pixel] == 0) {
            continue;
        }
        tb_vec2 place = face_place(self->face, pixel);
        float x = (place.x - usual_eye.x) / spread.x;
        float y = (place.y - usual_eye.y) / spread.y;
        float score = (float)self->depths[pixel] * (1 - (x * x + y * y) / 3);
        best = score > most ? pixel : best;
        most = tb_max(score, most);
    }
    return best;
}

/* The box of what is joined to `start` and deeper than `shaved`, grown again by as much. */
static tb_box spot_around(const spot_map *self, int start, int shaved) {
    const portrait *face = self->face;
    int width = face->front.width;
    tb_box bounds = tb_box_empty();
    for (int pixel = 0; pixel < pixel_count(face); pixel++) {
        self->taken[pixel] = false;
    }
    int count = 0;
    self->stack[count++] = start;
    self->taken[start] = true;
    while (count > 0) {
        int pixel = self->stack[--count];
        tb_vec2 place = face_place(face, pixel);
        tb_box_grow(&bounds, (tb_vec3){place.x, place.y, 0});
        const int beside[] = {pixel - 1, pixel + 1, pixel - width, pixel + width};
        for (size_t i = 0; i < TB_COUNT(beside); i++) {
            if (!self->taken[beside[i]] && self->depths[beside[i]] > shaved) {
                self->taken[beside[i]] = true;
                self->stack[count++] = beside[i];
            }
        }
    }
    float margin = (float)(shaved + 1) / 2 * face->front.step / face->width;
    tb_vec3 grown = {margin, margin, 0};
    return (tb_box){tb_sub(bounds.low, grown), tb_add(bounds.high, grown)};
}

static bool is_eye_shaped(tb_box spot, clue kind) {
    const float narrowest =
        kind == CLUE_HOLE ? 0.09F : 0.04F; /* less is a crack, or a painted dot */
    const tb_vec2 least_size = {narrowest, 0.025F};
    const tb_vec2 most_size = {0.42F, 0.45F};
    const tb_vec2 least_centre = {0.1F, 0.2F};
    const tb_vec2 most_centre = {0.38F, 0.92F};
    const float nose_bridge = 0.025F; /* half of its width */
    const float tallest_aspect = 3;
    tb_vec3 size = tb_box_size(spot);
    return is_between(size, least_size, most_size) && size.y < tallest_aspect * size.x &&
           is_between(tb_box_centre(spot), least_centre, most_centre) && spot.low.x > nose_bridge;
}

/* A painted eye often touches a lash or a brow, and comes free when more is shaved off. */
static bool shave_spot(const spot_map *self, clue kind, tb_box *spot) {
    measure_depths(self);
    int start = best_pixel(self);
    *spot = tb_box_empty();
    int first_fifth = kind == CLUE_HOLE ? 0 : 2;
    for (int fifths = first_fifth; start >= 0 && fifths < 4; fifths++) {
        *spot = spot_around(self, start, self->depths[start] * fifths / 5);
        if (is_eye_shaped(*spot, kind)) {
            return true;
        }
    }
    return false;
}

/* A painted fringe is thicker than the eyes and may run into them, so the marks are cut off lower
 * and lower until an eye stands free, or what is left under the cut is as high as an eye. */
static bool find_spot(const spot_map *self, clue kind, tb_box *spot) {
    const int cuts = 6;
    const float first_ceiling = 0.75F;
    const float cut_depth = 0.06F;
    const float flattest_eye = 0.6F; /* its height over its width */
    const float clearance = 0.02F;
    mark_spots(self, kind);
    if (shave_spot(self, kind, spot) || kind != CLUE_PAINT) {
        return is_eye_shaped(*spot, kind);
    }
    bool found = false;
    for (int cut = 0; cut < cuts; cut++) {
        float ceiling = first_ceiling - cut_depth * (float)cut;
        for (int pixel = 0; pixel < pixel_count(self->face); pixel++) {
            bool stays = self->depths[pixel] > 0 && face_place(self->face, pixel).y < ceiling;
            self->depths[pixel] = stays ? UINT8_MAX : 0;
        }
        tb_box cut_spot;
        if (shave_spot(self, kind, &cut_spot) &&
            tb_box_size(cut_spot).y > flattest_eye * tb_box_size(cut_spot).x) {
            *spot = cut_spot;
            found = true;
            if (spot->high.y < ceiling - clearance || tb_box_size(*spot).y < tb_box_size(*spot).x) {
                break;
            }
        }
    }
    return found;
}

/* The upper lids come down to the eye's lower edge, so they start above its middle. */
static bool find_lids(const portrait *face, tb_box *spot) {
    const figure *whole = face->whole;
    *spot = tb_box_empty();
    for (uint32_t i = 0; i < 3 * face->skin.count; i++) {
        uint32_t point = whole->triangles[face->skin.items[i / 3]].points[i % 3];
        if (whole->motion[point] & MOVED_BY_BLINK) {
            tb_vec3 at = face_point(face, whole->points[point]);
            tb_box_grow(spot, (tb_vec3){fabsf(at.x), at.y, 0});
        }
    }
    spot->low.y = tb_min(spot->low.y, spot->high.y - usual_eye_size.y);
    return is_eye_shaped(*spot, CLUE_BLINK);
}

static void set_eyes(portrait *self, tb_box spot, clue kind) {
    tb_vec3 centre = tb_box_centre(spot);
    self->eye_size = (tb_vec2){tb_box_size(spot).x, tb_box_size(spot).y};
    for (int eye = TB_LEFT_EYE; eye <= TB_RIGHT_EYE; eye++) {
        if (self->clues[eye] != CLUE_USER) {
            self->places[eye] = (tb_vec2){eye == TB_LEFT_EYE ? -centre.x : centre.x, centre.y};
            self->clues[eye] = kind;
        }
    }
}

tb_status tb_portrait_find_eyes(portrait *self) {
    static const clue kinds[] = {CLUE_HOLE, CLUE_BONE, CLUE_PIECE, CLUE_PAINT};
    size_t count = (size_t)pixel_count(self);
    spot_map map = {self, TB_NEW(self->arena, uint8_t, count), TB_NEW(self->arena, bool, count),
                    TB_NEW_UNSET(self->arena, int, count)};
    if (!map.depths || !map.taken || !map.stack) {
        return tb_out_of_memory(self->whole->log);
    }
    tb_box spot;
    for (size_t i = 0; i < TB_COUNT(kinds) && (self->colored || kinds[i] != CLUE_PAINT); i++) {
        if (self->colored && kinds[i] == CLUE_PIECE) {
            TB_TRY(tb_portrait_cut_out(self));
        }
        if (find_spot(&map, kinds[i], &spot)) {
            set_eyes(self, spot, kinds[i]);
            return TB_OK;
        }
    }
    if (find_lids(self, &spot)) {
        set_eyes(self, spot, CLUE_BLINK);
        return TB_OK;
    }
    tb_vec3 half = {usual_eye_size.x / 2, usual_eye_size.y / 2, 0};

    tb_vec3 centre = {usual_eye.x, usual_eye.y, 0};
    set_eyes(self, (tb_box){tb_sub(centre, half), tb_add(centre, half)}, CLUE_PROPORTION);
    return TB_OK;
}
