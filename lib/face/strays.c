/* Tells the masks of a set from the other pictures that lie beside them. No one sign is enough: a
 * stray differs from the majority in its look, or in its name and one thing more. */
#include "base/text.h"
#include "face/arrange.h"
#include "image/contour_parts.h"

#include <stdlib.h>
#include <string.h>

#define THUMBNAIL 256 /* texels a side */
#define WORD 64
#define WORDS (THUMBNAIL * THUMBNAIL / WORD)
#define PATTERN_SIZE 128

typedef struct candidate {
    char pattern[PATTERN_SIZE];
    uint64_t thumbnail[WORDS];
} candidate;

/* A name without what counts through a set: its numbers, or a lone last letter. */
static void find_pattern(const char *label, char pattern[PATTERN_SIZE]) {
    size_t size = 0;
    size_t length = strlen(label);
    bool lettered = length > 0 && tb_is_letter(label[length - 1]) &&
                    (length == 1 || !tb_is_letter(label[length - 2]));
    for (size_t i = 0; i + lettered < length && size + 1 < PATTERN_SIZE; i++) {
        if (!tb_is_digit(label[i]) && label[i] != '.') {
            pattern[size++] = tb_lower(label[i]);
        }
    }
    pattern[size] = 0;
}

static bool draw_thumbnail(const tb_contours *contours, uint64_t words[WORDS]) {
    tb_crossings crossings = {0};
    if (!tb_crossings_find(contours, 1, THUMBNAIL, THUMBNAIL, &crossings)) {
        return false;
    }
    for (int y = 0; y < THUMBNAIL; y++) {
        for (uint32_t i = crossings.row_starts[y]; i < crossings.row_starts[y + 1]; i++) {
            int x = tb_crossing_x(crossings.items[i]);
            for (int word = x / WORD; word < THUMBNAIL / WORD; word++) {
                words[y * (THUMBNAIL / WORD) + word] ^= UINT64_MAX
                                                        << tb_max_int(x - word * WORD, 0);
            }
        }
    }
    tb_crossings_free(&crossings);
    return true;
}

/* Whether each has a part that the other lacks. A few thin lines are enough. */
static bool overlap_crosswise(const candidate *a, const candidate *b) {
    const int fair_part = THUMBNAIL * THUMBNAIL / 4000;
    int only_a = 0;
    int only_b = 0;
    for (int i = 0; i < WORDS; i++) {
        only_a += __builtin_popcountll(a->thumbnail[i] & ~b->thumbnail[i]);
        only_b += __builtin_popcountll(b->thumbnail[i] & ~a->thumbnail[i]);
    }
    return tb_min_int(only_a, only_b) > fair_part;
}

bool tb_face_same_aspect(const tb_contours *a, const tb_contours *b) {
    /* Resizing rounds each side, by up to a texel of the smaller image. */
    int larger = tb_max_int(tb_max_int(a->width, a->height), tb_max_int(b->width, b->height));
    return abs(a->width * b->height - b->width * a->height) < larger;
}

/* The pattern that more than half of the names have, or NULL. */
static const char *usual_pattern(const tb_face_mask *masks, const candidate *all, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t alike = 0;
        size_t others = 0;
        for (size_t j = 0; j < count; j++) {
            bool same = strcmp(all[i].pattern, all[j].pattern) == 0;
            alike += same;
            others += !same && masks[j].look == TB_LOOKS_LIKE_MASK && !tb_face_is_flat(&masks[j]);
        }
        if (alike > 1 && alike > others && 3 * alike > count) {
            return all[i].pattern;
        }
    }
    return NULL;
}

static const char *odd_look(const tb_face_mask *masks, size_t count, size_t index, bool odd_name,
                            bool softer_key) {
    static const char *const reasons[] = {
        [TB_LOOKS_SHADED] = "it has gradients, and the masks have none",
        [TB_LOOKS_COLOURED] = "it has colours that the masks lack",
    };
    tb_face_look look = masks[index].look;
    size_t clean = 0;
    size_t alike = 0;
    for (size_t i = 0; i < count; i++) {
        clean += masks[i].look == TB_LOOKS_LIKE_MASK && !tb_face_is_flat(&masks[i]);
        alike += masks[i].look == look;
    }
    return (odd_name && 2 * alike <= count) || (clean > alike && !softer_key) ? reasons[look]
                                                                              : NULL;
}

static const char *odd_shape(const tb_face_mask *masks, const candidate *all, size_t count,
                             size_t index, const char *usual) {
    size_t keys = 0;
    size_t crossed = 0;
    for (size_t i = 0; i < count; i++) {
        if (masks[i].look == TB_LOOKS_BAKED || strcmp(all[i].pattern, usual) != 0) {
            continue;
        }
        if (!tb_face_same_aspect(&masks[i].contours, &masks[index].contours)) {
            return "its name and its shape differ from the masks'";
        }
        keys += !tb_face_is_flat(&masks[i]);
        crossed += overlap_crosswise(&all[i], &all[index]);
    }
    return 2 * crossed > keys ? "its name differs from the masks', and it does not nest with them"
                              : NULL;
}

/* A key from a soft brush nests with the clean ones, and its gradient is a small part of what
 * changes among them. A map nests too, but is all gradient. */
static bool is_soft_key(const tb_face_mask *masks, const candidate *all, size_t count,
                        size_t index) {
    const float most_shaded = 0.3F;
    float least_lit = 1;
    float most_lit = 0;
    for (size_t i = 0; i < count; i++) {
        if (masks[i].look == TB_LOOKS_LIKE_MASK && !tb_face_is_flat(&masks[i])) {
            if (overlap_crosswise(&all[i], &all[index])) {
                return false;
            }
            least_lit = tb_min(masks[i].lit, least_lit);
            most_lit = tb_max(masks[i].lit, most_lit);
        }
    }
    return masks[index].shaded < most_shaded * (most_lit - least_lit);
}

static const char *why_stray(const tb_face_mask *masks, const candidate *all, size_t count,
                             size_t index, const char *usual) {
    const tb_face_mask *mask = &masks[index];
    bool odd_name = mask->odd_name;
    if (mask->look == TB_LOOKS_BAKED) {
        return "toonbake baked it";
    }
    if (mask->bottom_layer && tb_face_is_flat(mask) &&
        (odd_name || tb_equal_ignoring_case(mask->label, "background"))) {
        return "it is the blank background";
    }
    if (odd_name && tb_face_is_flat(mask) && mask->ink == TB_INK_NONE) {
        return "it is empty, and its name differs from the masks'";
    }
    bool softer_key = mask->look == TB_LOOKS_SHADED &&
                      (usual ? !odd_name : is_soft_key(masks, all, count, index));
    const char *reason = odd_look(masks, count, index, odd_name, softer_key);
    return reason || !odd_name ? reason : odd_shape(masks, all, count, index, usual);
}

tb_status tb_face_sift(tb_face_mask *masks, size_t count, tb_log *log) {
    candidate *all = tb_alloc_zeroed(count, sizeof *all);
    if (!all) {
        return tb_out_of_memory(log);
    }
    bool names_differ = false;
    for (size_t i = 0; i < count; i++) {
        find_pattern(masks[i].label, all[i].pattern);
        names_differ |= strcmp(all[i].pattern, all[0].pattern) != 0;
    }
    bool drawn = true;
    for (size_t i = 0; drawn && names_differ && i < count; i++) {
        drawn = draw_thumbnail(&masks[i].contours, all[i].thumbnail);
    }
    const char *usual = usual_pattern(masks, all, count);
    for (size_t i = 0; drawn && i < count; i++) {
        masks[i].odd_name = usual && strcmp(all[i].pattern, usual) != 0;
        masks[i].skipped = why_stray(masks, all, count, i, usual);
    }
    free(all);
    return drawn ? TB_OK : tb_out_of_memory(log);
}
