/* From a picture, however it was saved, to coverage and its contours. */
#include "base/session.h"
#include "conventions/tag.h"
#include "face/arguments.h"
#include "face/screentone.h"
#include "image/grey.h"

#include <stdlib.h>
#include <string.h>

#define CODES 256
#define MIDDLE 128
#define LEAST_CONTRAST 24 /* codes; less is noise on one grey */
#define PROBES 96         /* on each axis, to judge what a picture is */

/* A row as 8-bit codes. `scratch` has room for a row of floats. */
static const uint8_t *row_codes(const tb_image *image, int y, float *scratch) {
    if (image->depth == TB_U8) {
        return tb_image_row(image, y);
    }
    size_t count = (size_t)image->width * (size_t)image->channels;
    uint8_t *codes = (uint8_t *)(scratch + count);
    tb_image_load_row(image, y, scratch);
    tb_samples_store(codes, TB_U8, scratch, count);
    return codes;
}

TB_INLINE uint8_t grey_texels(const uint8_t *row, int channels, int width, uint8_t *restrict grey) {
    uint8_t least_alpha = UINT8_MAX;
    for (int x = 0; x < width; x++) {
        uint8_t alpha = channels % 2 == 0 ? row[x * channels + channels - 1] : UINT8_MAX;
        grey[x] = tb_luma(row + x * channels, channels);
        least_alpha = alpha < least_alpha ? alpha : least_alpha;
    }
    return least_alpha;
}

/* Most rows of most masks are opaque and have no colour, which is quick to see in whole words. */
TB_INLINE bool copy_if_grey(const uint8_t *row, int width, uint8_t *restrict grey) {
    const uint32_t opaque = 0xFF000000;
    uint32_t odd = 0;
    for (int x = 0; x < width; x++) {
        uint32_t texel = 0;
        memcpy(&texel, row + 4 * x, sizeof texel);
        odd |= ((texel ^ texel >> 8) & UINT16_MAX) | (~texel & opaque);
        grey[x] = (uint8_t)texel;
    }
    return odd == 0;
}

/* Returns the least alpha. Each constant count of channels gets a vector loop of its own. */
TB_KERNEL static uint8_t grey_row(const uint8_t *row, int channels, int width, uint8_t *grey) {
    if (channels <= 2) {
        return channels == 1 ? grey_texels(row, 1, width, grey) : grey_texels(row, 2, width, grey);
    }
    if (channels == 3) {
        return grey_texels(row, 3, width, grey);
    }
    return copy_if_grey(row, width, grey) ? UINT8_MAX : grey_texels(row, 4, width, grey);
}

/* Adds the opacity of the row's dark and light texels to `ink`. */
TB_KERNEL static void weigh_ink(const uint8_t *grey, const uint8_t *alpha, int width,
                                uint64_t ink[2]) {
    uint32_t all = 0;
    uint32_t light = 0;
    for (int x = 0; x < width; x++) {
        all += alpha[x];
        light += (uint8_t)((grey[x] >= MIDDLE ? UINT8_MAX : 0) & alpha[x]);
    }
    ink[0] += all - light;
    ink[1] += light;
}

TB_KERNEL static void alpha_row(const uint8_t *row, int channels, int width,
                                uint8_t *restrict alpha) {
    for (int x = 0; channels == 2 && x < width; x++) {
        alpha[x] = row[2 * x + 1];
    }
    for (int x = 0; channels == 4 && x < width; x++) {
        alpha[x] = row[4 * x + 3];
    }
}

TB_KERNEL static void lay_over(uint8_t *restrict grey, const uint8_t *alpha, size_t count,
                               uint8_t ground) {
    for (size_t i = 0; i < count; i++) {
        grey[i] = tb_grey_over(grey[i], alpha[i], ground);
    }
}

static tb_face_ink ink_of(const uint64_t ink[2]) {
    const uint64_t fringe = 50; /* a tone under 1 part in so many is only a matted edge */
    if (ink[0] + ink[1] == 0) {
        return TB_INK_NONE;
    }
    if (ink[1] * fringe < ink[0]) {
        return TB_INK_DARK;
    }
    return ink[0] * fringe < ink[1] ? TB_INK_LIGHT : TB_INK_BOTH;
}

static tb_status apply_alpha(const tb_image *image, tb_face_ground ground, float *scratch,
                             tb_image *grey, tb_face_mask *mask, tb_log *log) {
    tb_image alpha = {0};
    TB_TRY(tb_image_create(&alpha, image->width, image->height, 1, TB_U8, log));
    uint64_t ink[2] = {0, 0};
    for (int y = 0; y < image->height && !tb_cancelled(); y++) {
        uint8_t *row = tb_image_row(&alpha, y);
        alpha_row(row_codes(image, y, scratch), image->channels, image->width, row);
        weigh_ink(tb_image_row(grey, y), row, image->width, ink);
    }
    mask->ink = ink_of(ink);
    bool white = ground == TB_GROUND_AUTO ? mask->ink == TB_INK_DARK : ground == TB_GROUND_WHITE;
    lay_over(grey->pixels, alpha.pixels, (size_t)image->width * (size_t)image->height,
             white ? UINT8_MAX : 0);
    tb_image_free(&alpha);
    return tb_carry_on(log);
}

static tb_status make_grey(const tb_image *image, tb_face_ground ground, tb_image *grey,
                           tb_face_mask *mask, tb_log *log) {
    TB_TRY(tb_image_create(grey, image->width, image->height, 1, TB_U8, log));
    float *scratch = tb_alloc((size_t)image->width * (size_t)image->channels, sizeof(float) + 1);
    if (!scratch) {
        return tb_out_of_memory(log);
    }
    bool opaque = true;
    for (int y = 0; y < image->height && !tb_cancelled(); y++) {
        opaque &= grey_row(row_codes(image, y, scratch), image->channels, image->width,
                           tb_image_row(grey, y)) == UINT8_MAX;
    }
    tb_status status = opaque || ground == TB_GROUND_IGNORED
                           ? tb_carry_on(log)
                           : apply_alpha(image, ground, scratch, grey, mask, log);
    free(scratch);
    return status;
}

TB_KERNEL static void widen_range(const uint8_t *row, int width, uint8_t range[2]) {
    uint8_t least = range[0];
    uint8_t most = range[1];
    for (int x = 0; x < width; x++) {
        least = row[x] < least ? row[x] : least;
        most = row[x] > most ? row[x] : most;
    }
    range[0] = least;
    range[1] = most;
}

/* From `middle` out to `end`, the last level that fills a fair area. A sliver that never reaches
 * its level has none, and then the level is the end of the scale. */
static int outermost_level(const uint32_t areas[CODES], int middle, int end) {
    const uint32_t fair_share = 8;
    int step = end > middle ? 1 : -1;
    uint32_t largest = 0;
    int level = end;
    for (int code = middle + step; code != end + step; code += step) {
        largest = areas[code] > largest ? areas[code] : largest;
        level = areas[code] > largest / fair_share ? code : level;
    }
    return level;
}

static void find_levels(const tb_image *grey, tb_face_mask *mask) {
    uint8_t range[2] = {UINT8_MAX, 0};
    for (int y = 0; y < grey->height && range[1] - range[0] < UINT8_MAX; y++) {
        widen_range(tb_image_row(grey, y), grey->width, range);
    }
    int middle = (range[0] + range[1]) / 2;
    bool flat = range[1] - range[0] < LEAST_CONTRAST;
    mask->dark = flat ? middle : 0;
    mask->light = flat ? middle : UINT8_MAX;
    if (flat || range[1] - range[0] == UINT8_MAX) {
        return;
    }
    uint32_t areas[CODES] = {0};
    for (int y = 0; y + 1 < grey->height; y += 2) {
        const uint8_t *row = tb_image_row(grey, y);
        const uint8_t *below = tb_image_row(grey, y + 1);
        for (int x = 0; x + 1 < grey->width; x += 2) {
            areas[row[x]] += row[x] == row[x + 1] && row[x] == below[x] && row[x] == below[x + 1];
        }
    }
    mask->dark = outermost_level(areas, middle, 0);
    mask->light = outermost_level(areas, middle, UINT8_MAX);
}

TB_KERNEL static void stretch(const uint8_t *grey, size_t count, int unlit, int lit,
                              uint8_t *coverage) {
    float gain = UINT8_MAX / (float)(lit - unlit);
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        coverage[i] = (uint8_t)tb_clamp((float)(grey[i] - unlit) * gain + 0.5F, 0, UINT8_MAX);
    }
}

static bool is_midtone(const tb_face_mask *mask, int code) {
    int margin = (mask->light - mask->dark) / 8;
    return code > mask->dark + margin && code < mask->light - margin;
}

static void judge(const tb_image *image, const tb_image *grey, tb_face_mask *mask) {
    const float least_chroma = 0.1F;
    const int least_probes = PROBES * PROBES / 50;
    const int edge_width = 3;
    const int gentle_slope = 16;
    int coloured = 0;
    int shaded = 0;
    for (int probe = 0; probe < PROBES * PROBES; probe++) {
        int x = (probe % PROBES * image->width + image->width / 2) / PROBES;
        int y = (probe / PROBES * image->height + image->height / 2) / PROBES;
        if (image->channels >= 3) {
            tb_vec4 texel = tb_image_texel(image, x, y);
            float chroma = tb_max(fabsf(texel.x - texel.y), fabsf(texel.y - texel.z));
            coloured += chroma * texel.w > least_chroma;
        }
        const uint8_t *row = tb_image_row(grey, y);
        const uint8_t *below = tb_image_row(grey, tb_min_int(y + edge_width, image->height - 1));
        shaded += is_midtone(mask, row[x]) && abs(row[x] - below[x]) < gentle_slope &&
                  abs(row[x] - row[tb_min_int(x + edge_width, image->width - 1)]) < gentle_slope;
    }
    mask->shaded = (float)shaded / (PROBES * PROBES);
    mask->look = shaded > least_probes ? TB_LOOKS_SHADED : TB_LOOKS_LIKE_MASK;
    mask->look = coloured > least_probes ? TB_LOOKS_COLOURED : mask->look;
}

/* `own` is empty while `grey` is the caller's image, which must not change. */
static tb_status trace(const tb_image *grey, tb_image *own, bool invert, tb_face_mask *mask,
                       tb_log *log) {
    if (mask->dark == mask->light) {
        return TB_OK;
    }
    if (invert || mask->light - mask->dark < UINT8_MAX) {
        if (!own->pixels) {
            TB_TRY(tb_image_create(own, grey->width, grey->height, 1, TB_U8, log));
        }
        stretch(grey->pixels, (size_t)grey->width * (size_t)grey->height,
                invert ? mask->light : mask->dark, invert ? mask->dark : mask->light, own->pixels);
        grey = own;
    }
    TB_TRY(tb_screentone_find(grey, &mask->tone, log));
    if (mask->tone) {
        TB_TRY(own->pixels ? TB_OK : tb_image_convert(grey, 1, TB_U8, own, log));
        tb_screentone_remove(mask->tone, own);
        grey = own;
    }
    return tb_contours_trace(grey, &mask->contours, log);
}

tb_status tb_face_mask_reduce(const tb_image *image, tb_face_ground ground, bool invert,
                              tb_face_mask *mask, tb_log *log) {
    TB_TRY(tb_face_check_image(image, "the mask's image", log));
    if (!mask || (unsigned)ground > TB_GROUND_IGNORED) {
        return tb_fail(log, TB_BAD_USAGE, "the mask is NULL, or the ground is no tb_face_ground");
    }
    tb_face_masks_free(mask, 1);
    mask->contours = (tb_contours){image->width, image->height};
    mask->ink = TB_INK_OPAQUE;
    char kind[TB_TAG_SIZE];
    if (tb_tag_get(&image->tag, "kind", kind)) {
        mask->look = TB_LOOKS_BAKED;
        return TB_OK;
    }
    tb_image own = {0};
    bool plain = image->channels == 1 && image->depth == TB_U8;
    const tb_image *grey = plain ? image : &own;
    tb_status status = plain ? TB_OK : make_grey(image, ground, &own, mask, log);
    if (status == TB_OK) {
        find_levels(grey, mask);
        judge(image, grey, mask);
        status = trace(grey, &own, invert, mask, log);
    }
    tb_image_free(&own);
    return status;
}

tb_face_ground tb_face_mask_ground(const tb_face_mask *masks, size_t count, size_t index) {
    if (!masks || index >= count) {
        return TB_GROUND_AUTO;
    }
    size_t votes[TB_INK_BOTH + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        votes[masks[i].ink] += masks[i].look != TB_LOOKS_BAKED;
    }
    bool shadows = votes[TB_INK_DARK] > votes[TB_INK_LIGHT] + votes[TB_INK_BOTH];
    switch (masks[index].ink) {
    case TB_INK_NONE:
        if (votes[TB_INK_NONE] > 1 && !votes[TB_INK_DARK] && !votes[TB_INK_LIGHT] &&
            !votes[TB_INK_BOTH] && votes[TB_INK_NONE] > votes[TB_INK_OPAQUE]) {
            return TB_GROUND_IGNORED;
        }
        return shadows ? TB_GROUND_WHITE : TB_GROUND_AUTO;
    case TB_INK_BOTH:
        return shadows ? TB_GROUND_WHITE : TB_GROUND_AUTO;
    case TB_INK_DARK:
        return !shadows && votes[TB_INK_BOTH] > 0 ? TB_GROUND_BLACK : TB_GROUND_AUTO;
    default:
        return TB_GROUND_AUTO;
    }
}

void tb_face_masks_free(tb_face_mask *masks, size_t count) {
    for (size_t i = 0; masks && i < count; i++) {
        tb_contours_free(&masks[i].contours);
        free(masks[i].tone);
        masks[i].tone = NULL;
    }
}
