/* Tells the masks of a set from the other pictures that lie beside them. Leaving a mask out moves
 * every angle, so no one sign is enough: a stray differs from the majority in two of its name, its
 * look and its shape. */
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

bool tb_face_named_alike(const char *label, const char *other) {
    char patterns[2][PATTERN_SIZE];
    find_pattern(label, patterns[0]);
    find_pattern(other, patterns[1]);
    return strcmp(patterns[0], patterns[1]) == 0;
}

/* A bit for each texel. Each crossing of a row flips all the bits from there on. */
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

typedef struct sieve {
    tb_face_mask *masks;
    candidate *all;
    size_t count;
    const char *usual; /* the pattern of most names, or NULL */
} sieve;

/* Two tones of grey, with an edge between them. */
static bool is_clean(const tb_face_mask *mask) {
    return mask->look == TB_LOOKS_LIKE_MASK && !tb_face_is_flat(mask);
}

/* A pattern is usual if over a third of the names have it, and fewer clean masks have any other. */
static const char *usual_pattern(const sieve *self) {
    for (size_t i = 0; i < self->count; i++) {
        size_t alike = 0;
        size_t others = 0;
        for (size_t j = 0; j < self->count; j++) {
            bool same = strcmp(self->all[i].pattern, self->all[j].pattern) == 0;
            alike += same;
            others += !same && is_clean(&self->masks[j]);
        }
        if (alike > 1 && alike > others && 3 * alike > self->count) {
            return self->all[i].pattern;
        }
    }
    return NULL;
}

/* How one picture compares with those that are most likely masks: the usually named, or else the
 * clean. */
typedef struct comparison {
    bool other_aspect;
    bool nests;       /* with most of them */
    bool rare_look;   /* no more than half of all pictures share it */
    bool outnumbered; /* by clean masks, those that share its look */
    float changing;   /* the share of the image that changes from one clean mask to another */
} comparison;

static comparison compare(const sieve *self, size_t index) {
    const tb_face_mask *own = &self->masks[index];
    comparison found = {0};
    size_t edged = 0;
    size_t crossed = 0;
    size_t clean = 0;
    size_t same_look = 0;
    float least_lit = 1;
    float most_lit = 0;
    for (size_t i = 0; i < self->count; i++) {
        const tb_face_mask *mask = &self->masks[i];
        same_look += mask->look == own->look;
        if (is_clean(mask)) {
            clean++;
            least_lit = tb_min(mask->lit, least_lit);
            most_lit = tb_max(mask->lit, most_lit);
        }
        bool likely = self->usual ? !mask->odd_name : is_clean(mask);
        if (likely && i != index && mask->look != TB_LOOKS_BAKED) {
            found.other_aspect |= !tb_face_same_aspect(&mask->contours, &own->contours);
            edged += !tb_face_is_flat(mask);
            crossed += overlap_crosswise(&self->all[i], &self->all[index]);
        }
    }
    found.nests = 2 * crossed <= edged;
    found.rare_look = 2 * same_look <= self->count;
    found.outnumbered = clean > same_look;
    found.changing = most_lit - least_lit;
    return found;
}

/* A soft brush's gradient is a small part of what changes in a set. A map is all gradient. */
static bool is_mostly_gradient(const tb_face_mask *mask, const comparison *with) {
    const float most_shaded = 0.3F;
    return mask->shaded >= most_shaded * with->changing;
}

/* Whether a picture in colour or with gradients works as a mask among clean ones all the same. */
static bool passes_as_mask(const tb_face_mask *mask, const comparison *with, bool named_as_one) {
    bool soft_and_named = named_as_one && mask->look == TB_LOOKS_SHADED;
    return !tb_face_is_flat(mask) && !with->other_aspect && !is_mostly_gradient(mask, with) &&
           (with->nests || soft_and_named);
}

static const char *why_blank(const tb_face_mask *mask) {
    if (!tb_face_is_flat(mask)) {
        return NULL;
    }
    if (mask->bottom_layer &&
        (mask->odd_name || tb_equal_ignoring_case(mask->label, "background"))) {
        return "it is the blank background";
    }
    return mask->odd_name && mask->ink == TB_INK_NONE
               ? "it is empty, and its name differs from the masks'"
               : NULL;
}

static const char *odd_look(const tb_face_mask *mask) {
    return mask->look == TB_LOOKS_SHADED ? "it has gradients, and the masks have none"
                                         : "it has colours that the masks lack";
}

static const char *why_oddly_named_stray(const tb_face_mask *mask, const comparison *with) {
    if (mask->look != TB_LOOKS_LIKE_MASK && (with->rare_look || with->outnumbered)) {
        return odd_look(mask);
    }
    if (with->other_aspect) {
        return "its name and its shape differ from the masks'";
    }
    return with->nests ? NULL : "its name differs from the masks', and it does not nest with them";
}

static tb_status judge(const sieve *self, size_t index, tb_log *log) {
    tb_face_mask *mask = &self->masks[index];
    mask->skipped = mask->look == TB_LOOKS_BAKED ? "toonbake baked it" : why_blank(mask);
    if (mask->skipped || (mask->look == TB_LOOKS_LIKE_MASK && !mask->odd_name)) {
        return TB_OK;
    }
    comparison with = compare(self, index);
    bool named_as_one = self->usual != NULL;
    if (mask->odd_name) {
        mask->skipped = why_oddly_named_stray(mask, &with);
    } else if (with.outnumbered && !passes_as_mask(mask, &with, named_as_one)) {
        if (named_as_one && !with.other_aspect) {
            return tb_fail(log, TB_BAD_INPUT,
                           "%s is named as one of the masks, but %s; paint it in black and white, "
                           "or move it away",
                           mask->name, odd_look(mask));
        }
        mask->skipped = odd_look(mask);
    }
    return TB_OK;
}

/* With no other edge beside it, a picture that is all gradient is no soft mask. */
static tb_status refuse_lone_map(const sieve *self, tb_log *log) {
    const tb_face_mask *edged = NULL;
    for (size_t i = 0; i < self->count; i++) {
        if (!self->masks[i].skipped && !tb_face_is_flat(&self->masks[i])) {
            if (edged) {
                return TB_OK;
            }
            edged = &self->masks[i];
        }
    }
    bool is_map = edged && edged->look != TB_LOOKS_LIKE_MASK && 2 * edged->shaded > edged->lit;
    return is_map ? tb_fail(log, TB_BAD_INPUT,
                            "%s is a finished face map, and no mask; smooth or convert it with "
                            "face refine, or cut it into masks with face masks",
                            edged->name)
                  : TB_OK;
}

static tb_status sift(sieve *self, tb_log *log) {
    bool all_alike = true;
    for (size_t i = 0; i < self->count; i++) {
        find_pattern(self->masks[i].label, self->all[i].pattern);
        all_alike &= strcmp(self->all[i].pattern, self->all[0].pattern) == 0 &&
                     self->masks[i].look == self->masks[0].look;
    }
    self->usual = usual_pattern(self);
    for (size_t i = 0; i < self->count; i++) {
        self->masks[i].odd_name = self->usual && strcmp(self->all[i].pattern, self->usual) != 0;
        if (!all_alike && !draw_thumbnail(&self->masks[i].contours, self->all[i].thumbnail)) {
            return tb_out_of_memory(log);
        }
    }
    for (size_t i = 0; i < self->count; i++) {
        TB_TRY(judge(self, i, log));
    }
    return refuse_lone_map(self, log);
}

tb_status tb_face_sift(tb_face_mask *masks, size_t count, tb_log *log) {
    sieve self = {masks, tb_alloc_zeroed(count, sizeof(candidate)), count};
    tb_status status = self.all ? sift(&self, log) : tb_out_of_memory(log);
    free(self.all);
    return status;
}
