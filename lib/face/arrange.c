/* Puts masks in order by their lit areas, and finds the side that they are lit from. */
#include "face/arrange.h"

#include "face/arguments.h"

/* How far the light must lean, over the size of the area that changes, to be on a side. Half of a
 * disc leans 0.48. */
#define CLEAR_LEAN 0.15
#define LEAST_CHANGE 1e-4F /* of the image, from the most lit mask to the least */

/* Over the unit square. */
typedef struct moments {
    double area;
    double x; /* the area times its centroid's u */
} moments;

static moments measure(const tb_contours *contours) {
    double width = contours->width;
    double height = contours->height;
    moments sum = {0, 0};
    for (size_t loop = 0; loop < contours->loop_count; loop++) {
        tb_vec2 from = {0, 0};
        size_t start = tb_loop_start(contours, loop);
        size_t end = contours->loop_ends[loop];
        for (size_t i = start; i <= end; i++) {
            tb_vec2 to = contours->points[i < end ? i : start];
            to = (tb_vec2){tb_clamp(to.x, 0, (float)width), tb_clamp(to.y, 0, (float)height)};
            double swept = i > start ? (double)from.x * to.y - (double)to.x * from.y : 0;
            sum.area += swept / 2;
            sum.x += swept * ((double)from.x + to.x) / 6;
            from = to;
        }
    }
    return (moments){sum.area / (width * height), sum.x / (width * height * width)};
}

/* How far right of the area that each mask has lost lies the area that it has yet to lose. */
static double lean(const moments *lit, size_t count, moments last) {
    moments first = lit[0];
    double sum = 0;
    double weights = 0;
    for (size_t i = 1; i < count; i++) {
        moments lost = {first.area - lit[i].area, first.x - lit[i].x};
        moments kept = {lit[i].area - last.area, lit[i].x - last.x};
        sum += kept.x * lost.area - lost.x * kept.area;
        weights += lost.area * kept.area;
    }
    double changing = first.area - last.area;
    const double least_weight = 0.01;
    return weights > least_weight * changing * changing ? sum / weights / sqrt(changing) : NAN;
}

static tb_face_side lit_side(const tb_face_mask *masks, size_t count) {
    moments lit[TB_MAX_KEYS] = {{0}};
    for (size_t i = 0; i < count; i++) {
        lit[i] = measure(&masks[i].contours);
    }
    double right = lean(lit, count, lit[count - 1]);
    right = isnan(right) ? lean(lit, count, (moments){0, 0}) : right;
    if (right < -CLEAR_LEAN) {
        return TB_SIDE_LEFT;
    }
    return right > CLEAR_LEAN ? TB_SIDE_RIGHT : TB_SIDE_UNSTATED;
}

static tb_status check_side(const tb_face_mask *masks, size_t count, const tb_face_arrangement *how,
                            tb_log *log) {
    tb_face_side side = lit_side(masks, count);
    if (side == TB_SIDE_UNSTATED) {
        return TB_OK;
    }
    bool left = side == TB_SIDE_LEFT;
    if (left && how->side == TB_SIDE_UNSTATED) {
        return tb_fail(log, TB_BAD_INPUT,
                       "these masks are lit from the left, or they use %s for lit, which looks the "
                       "same; pass `light-side` left for the first, or %s `invert` for the second",
                       how->invert ? "white" : "black", how->invert ? "drop" : "pass");
    }
    if (left != (how->side == TB_SIDE_LEFT)) {
        tb_warn(log, "%s and its set are taken as lit from the %s, but look lit from the %s",
                masks[0].name, left ? "right" : "left", left ? "left" : "right");
    }
    return TB_OK;
}

static tb_status check_set(const tb_face_mask *masks, size_t used, size_t count, tb_log *log) {
    if (used < 2 && used < count) {
        return tb_fail(log, TB_BAD_INPUT,
                       "%s is no mask (%s), which leaves %zu; give two or more, each for one angle",
                       masks[used].name, masks[used].skipped, used);
    }
    if (used < 2) {
        return tb_fail(log, TB_BAD_INPUT, "found %s%s; give two or more, each for one light angle",
                       used ? "only one mask, " : "no masks", used ? masks[0].name : "");
    }
    if (used > TB_MAX_KEYS) {
        return tb_fail(log, TB_UNSUPPORTED, "%zu masks are over the limit of %d; use fewer", used,
                       TB_MAX_KEYS);
    }
    bool edged = false;
    for (size_t i = 0; i < used; i++) {
        const tb_contours *first = &masks[0].contours;
        const tb_contours *other = &masks[i].contours;
        if (!tb_face_same_aspect(first, other)) {
            return tb_fail(log, TB_BAD_INPUT,
                           "%s is %dx%d and %s is %dx%d; save all masks at one aspect ratio",
                           masks[0].name, first->width, first->height, masks[i].name, other->width,
                           other->height);
        }
        edged |= !tb_face_is_flat(&masks[i]) && other->loop_count > 0;
    }
    if (!edged) {
        return tb_fail(log, TB_BAD_INPUT,
                       "%s and all other masks are blank; paint a shadow's edge in at least one",
                       masks[0].name);
    }
    if (masks[0].lit - masks[used - 1].lit < LEAST_CHANGE) {
        return tb_fail(
            log, TB_BAD_INPUT,
            "%s and all other masks are lit alike, so no shadow moves; paint each in two "
            "tones, since only what is nearer to its lightest tone counts as lit",
            masks[0].name);
    }
    return TB_OK;
}

void tb_face_sort(tb_face_mask *masks, size_t count, float (*key)(const tb_face_mask *mask)) {
    for (size_t i = 1; i < count; i++) {
        tb_face_mask mask = masks[i];
        size_t at = i;
        for (; at > 0 && key(&masks[at - 1]) > key(&mask); at--) {
            masks[at] = masks[at - 1];
        }
        masks[at] = mask;
    }
}

/* One grey is lit if it is on the light side of the other masks' levels. */
static tb_status settle_flats(tb_face_mask *masks, size_t count, bool invert, tb_log *log) {
    int sum = UINT8_MAX;
    for (size_t i = 0; i < count; i++) {
        if (!tb_face_is_flat(&masks[i]) && masks[i].look == TB_LOOKS_LIKE_MASK) {
            sum = masks[i].dark + masks[i].light;
        }
    }
    tb_vec2 corners[] = {{-1, -1}, {2, -1}, {2, 2}, {-1, 2}};
    uint32_t end = TB_COUNT(corners);
    const tb_contours everything = {1, 1, corners, end, &end, 1};
    for (size_t i = 0; i < count; i++) {
        tb_contours *contours = &masks[i].contours;
        if (tb_face_is_flat(&masks[i]) && !contours->points &&
            (2 * masks[i].light > sum) != invert) {
            TB_TRY(
                tb_contours_resize(&everything, contours->width, contours->height, contours, log));
        }
    }
    return TB_OK;
}

static float darkness(const tb_face_mask *mask) {
    return mask->skipped ? INFINITY : -mask->lit;
}

tb_status tb_face_arrange(tb_face_mask *masks, size_t count, const tb_face_arrangement *how,
                          tb_face_set *set, tb_log *log) {
    const tb_face_arrangement usual = {.side = TB_SIDE_UNSTATED};
    how = how ? how : &usual;
    if (!set || (how->spacing == TB_ANGLES_LISTED && !how->angles)) {
        return tb_fail(log, TB_BAD_USAGE, "the set or the list of angles is NULL");
    }
    *set = (tb_face_set){masks, 0};
    TB_TRY(tb_face_check_masks(masks, count, log));
    for (size_t i = 0; i < count; i++) {
        masks[i].label = masks[i].label ? masks[i].label : "";
        masks[i].name = masks[i].name ? masks[i].name : "a mask with no name";
    }
    TB_TRY(settle_flats(masks, count, how->invert, log));
    for (size_t i = 0; i < count; i++) {
        masks[i].lit = (float)measure(&masks[i].contours).area;
    }
    TB_TRY(tb_face_sift(masks, count, log));
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        used += !masks[i].skipped;
    }
    tb_face_sort(masks, count, darkness);
    TB_TRY(check_set(masks, used, count, log));
    TB_TRY(how->repainted ? TB_OK : check_side(masks, used, how, log));
    TB_TRY(tb_face_assign_angles(masks, used, how, log));
    set->count = (int)used;
    return TB_OK;
}
