/* Which angle each mask stands for. */
#include "base/text.h"
#include "face/arrange.h"

#include <stdlib.h>
#include <string.h>

#define SAME_ANGLE 0.01
#define SAME_AREA 0.002F  /* of the image */
#define MASKS_PER_STRAY 4 /* odd names that are commoner are just how the set is named */
#define NUMBERS_IN_A_NAME 8
#define LARGEST_NUMBER 1e12 /* a longer run of digits is a date or an id, and counts nothing */
#define ASK "pass `angles` with a list, 'names' or 'even'"

static bool is_degree_sign(const char *text) {
    text += strspn(text, " _-");
    return strncmp(text, "\xC2\xB0", 2) == 0 || tb_starts_ignoring_case(text, "deg");
}

/* The label's number at `place`, or for -1 the one that is marked as degrees. */
static bool number_in(const char *label, int place, double *value) {
    static const char digits[] = "0123456789";
    const char *at = label + strcspn(label, digits);
    for (int seen = 0; *at; seen++) {
        const char *end = at + strspn(at, digits);
        end += *end == '.' && tb_is_digit(end[1]) ? 1 + strspn(end + 1, digits) : 0;
        bool prefixed = at - label >= 3 && is_degree_sign(at - 3) && tb_lower(at[-1]) == 'g';
        if (place < 0 ? prefixed || is_degree_sign(end) : seen == place) {
            return tb_parse_number(at, end, value) && *value < LARGEST_NUMBER;
        }
        at = end + strcspn(end, digits);
    }
    return false;
}

/* The numbers that tell the names apart. False if there are none. */
static bool read_numbers(const tb_face_mask *masks, size_t count, double *numbers, bool *degrees) {
    for (int place = -1; place < NUMBERS_IN_A_NAME; place++) {
        size_t found = 0;
        bool varies = false;
        for (; found < count && number_in(masks[found].label, place, &numbers[found]); found++) {
            varies |= numbers[found] != numbers[0];
        }
        if (found == count && varies) {
            *degrees = place < 0;
            return true;
        }
    }
    return false;
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void sort_copy(const double *numbers, size_t count, double *sorted) {
    memcpy(sorted, numbers, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_numbers);
}

static bool are_angles(const double *sorted, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (sorted[i] - sorted[i - 1] < SAME_ANGLE) {
            return false;
        }
    }
    return sorted[0] >= 0 && sorted[count - 1] <= TB_FACE_BACK;
}

/* Whether the steps differ by no more than `slack`. */
static bool is_even(const double *sorted, size_t count, double slack) {
    double step = (sorted[count - 1] - sorted[0]) / (double)(count - 1);
    for (size_t i = 1; i < count; i++) {
        if (fabs(sorted[i] - sorted[i - 1] - step) > slack) {
            return false;
        }
    }
    return true;
}

static void space_evenly(tb_face_mask *masks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        masks[i].angle = (float)(TB_FACE_BACK * (double)i / (double)(count - 1));
    }
}

static float angle_of(const tb_face_mask *mask) {
    return mask->angle;
}

/* The first mask that is clearly more lit than the one before it, or 0. */
static size_t first_brighter(const tb_face_mask *masks, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (masks[i].lit > masks[i - 1].lit + SAME_AREA) {
            return i;
        }
    }
    return 0;
}

static tb_status use_names(tb_face_mask *masks, size_t count, const double *numbers,
                           const double *sorted, bool stated, tb_log *log) {
    if (!are_angles(sorted, count)) {
        return tb_fail(log, TB_BAD_INPUT,
                       "the numbers in names such as %s are not distinct angles from 0 to 180; "
                       "pass `angles` with a list or 'even'",
                       masks[0].name);
    }
    /* Even angles that count from the back say the same as those that count from the front. */
    bool from_back = numbers[0] > numbers[count - 1] && is_even(sorted, count, 1) &&
                     fabs(sorted[0] + sorted[count - 1] - TB_FACE_BACK) < SAME_ANGLE;
    for (size_t i = 0; i < count; i++) {
        masks[i].angle = (float)(from_back ? TB_FACE_BACK - numbers[i] : numbers[i]);
    }
    tb_face_sort(masks, count, angle_of);
    size_t odd = stated ? 0 : first_brighter(masks, count);
    return odd == 0 ? TB_OK
                    : tb_fail(log, TB_BAD_INPUT,
                              "%s is more lit than %s, though its name has the larger angle; "
                              "rename them, or " ASK,
                              masks[odd].name, masks[odd - 1].name);
}

static tb_status use_list(tb_face_mask *masks, size_t count, const tb_face_arrangement *how,
                          tb_log *log) {
    if (how->angle_count != count) {
        return tb_fail(log, TB_BAD_USAGE,
                       "`angles` has %zu angles for %zu masks; give one for each", how->angle_count,
                       count);
    }
    double sorted[TB_MAX_KEYS];
    sort_copy(how->angles, count, sorted);
    if (!are_angles(sorted, count)) {
        return tb_fail(log, TB_BAD_USAGE, "`angles` must all differ, and lie from 0 to 180");
    }
    for (size_t i = 0; i < count; i++) {
        masks[i].angle = (float)sorted[i];
    }
    return TB_OK;
}

/* Names the likeliest reason why the names make no even run. `numbers` is NULL if they have none.
 */
static tb_status doubt_names(const tb_face_mask *masks, size_t count, const double *numbers,
                             const double *sorted, tb_log *log) {
    size_t odd = 0;
    for (size_t i = 0; i < count; i++) {
        odd += masks[i].odd_name;
    }
    for (size_t i = 0; odd * MASKS_PER_STRAY <= count && i < count; i++) {
        if (masks[i].odd_name) {
            return tb_fail(log, TB_BAD_INPUT,
                           "%s is named unlike the other masks but could be one, which would move "
                           "their angles; move it away, or to use it, pass `angles` with a list or "
                           "'even'",
                           masks[i].name);
        }
    }
    for (size_t i = 0; numbers && i < count * count; i++) {
        if (i / count < i % count && numbers[i / count] == numbers[i % count]) {
            return tb_fail(log, TB_BAD_INPUT,
                           "%s and %s have the same number; keep one mask for each angle, and give "
                           "a set lit from the left with `other-side`. If both belong, " ASK,
                           masks[i / count].name, masks[i % count].name);
        }
    }
    return numbers ? tb_fail(log, TB_BAD_INPUT,
                             "the numbers in names such as %s run unevenly from %g to %g, so a "
                             "mask may be missing, or they may be angles; " ASK,
                             masks[0].name, sorted[0], sorted[count - 1])
                   : TB_OK;
}

/* Sorts by the names' numbers, in whichever direction the masks grow darker on the whole. */
static void order_by_numbers(tb_face_mask *masks, size_t count) {
    double numbers[TB_MAX_KEYS] = {0};
    bool degrees = false;
    if (!read_numbers(masks, count, numbers, &degrees)) {
        return;
    }
    size_t ranks[TB_MAX_KEYS] = {0};
    double trend = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count; j++) {
            ranks[i] += numbers[j] < numbers[i];
        }
        trend += ((double)ranks[i] - (double)(count - 1) / 2) * masks[i].lit;
    }
    for (size_t i = 0; i < count; i++) {
        masks[i].angle = trend > 0 ? -(float)ranks[i] : (float)ranks[i];
    }
    tb_face_sort(masks, count, angle_of);
}

tb_status tb_face_assign_angles(tb_face_mask *masks, size_t count, const tb_face_arrangement *how,
                                tb_log *log) {
    if (how->repainted) {
        order_by_numbers(masks, count);
    }
    if (how->spacing == TB_ANGLES_LISTED) {
        return use_list(masks, count, how, log);
    }
    space_evenly(masks, count);
    if (how->spacing == TB_ANGLES_EVEN) {
        return TB_OK;
    }
    double numbers[TB_MAX_KEYS] = {0};
    bool degrees = false;
    bool stated = how->spacing == TB_ANGLES_NAMES;
    if (!read_numbers(masks, count, numbers, &degrees)) {
        return stated ? tb_fail(log, TB_BAD_INPUT,
                                "names such as %s do not each have a number; pass `angles` with a "
                                "list or 'even'",
                                masks[0].name)
                      : doubt_names(masks, count, NULL, NULL, log);
    }
    double sorted[TB_MAX_KEYS];
    sort_copy(numbers, count, sorted);
    if (stated || degrees || (sorted[0] == 0 && sorted[count - 1] == TB_FACE_BACK)) {
        return use_names(masks, count, numbers, sorted, stated || how->repainted, log);
    }
    return is_even(sorted, count, SAME_ANGLE) ? TB_OK
                                              : doubt_names(masks, count, numbers, sorted, log);
}
