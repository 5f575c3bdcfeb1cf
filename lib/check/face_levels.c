/* Texels that share one value switch at one angle: a few wide patches are flat bands, and many
 * narrow ones are banding. */
#include "base/kernel.h"
#include "check/face_planes.h"

#include <stdlib.h>

#define CODE_COUNT (UINT16_MAX + 1)
#define FLAT_PERCENT 2.0   /* of the face */
#define FLAT_RATIO 4       /* of a flat band's area to the mean level's */
#define BANDED_LEVELS 1024 /* more levels than this never show as bands */
/* The shadow's edge may jump by this many texels from one level to the next. */
#define BANDED_WIDTH 1.5
/* Light from within this many degrees of the front must light something. */
#define EARLIEST_DARK 45.0

typedef struct level {
    uint32_t texels;
    uint32_t flat; /* those that equal their neighbours to the left and above */
} level;

typedef struct patches {
    const face_planes *planes;
    int low; /* the codes to count */
    int high;
} patches;

TB_INLINE bool is_flat(const uint16_t *texel, int width) {
    return (texel[0] == texel[-1]) & (texel[0] == texel[-width]);
}

TB_KERNEL static uint32_t count_flat(const void *context, int y, int first, int end) {
    const patches self = *(const patches *)context;
    int width = self.planes->width;
    const uint16_t *row = self.planes->codes + (size_t)y * width;
    uint32_t count = 0;
    for (int x = tb_max_int(first, 1); y > 0 && x < end; x++) {
        count += is_flat(row + x, width) & (row[x] >= self.low) & (row[x] <= self.high);
    }
    return count;
}

static tb_place place_of(const face_planes *planes, int low, int high) {
    tally found =
        tb_tally_image(planes->width, planes->height, count_flat, &(patches){planes, low, high});
    return tb_tally_place(&found);
}

static void count_levels(const face_planes *planes, level *levels) {
    int width = planes->width;
    for (int y = 1; y < planes->height; y += planes->stride) {
        const uint16_t *row = planes->codes + (size_t)y * width;
        for (int x = 1; x < width; x++) {
            if (row[x] != 0) {
                levels[row[x]].texels++;
                levels[row[x]].flat += is_flat(row + x, width);
            }
        }
    }
}

/* Padding spreads the values of an island's corners out to the image's frame. */
static bool is_padding(const face_planes *planes, int code) {
    const uint16_t *codes = planes->codes;
    size_t width = (size_t)planes->width;
    size_t last_row = (size_t)(planes->height - 1) * width;
    bool on_frame = false;
    for (size_t x = 0; x < width; x++) {
        on_frame |= codes[x] == code || codes[last_row + x] == code;
    }
    for (size_t start = 0; start <= last_row; start += width) {
        on_frame |= codes[start] == code || codes[start + width - 1] == code;
    }
    return planes->padded && on_frame;
}

/* Sums over the levels between black and white. */
typedef struct spread {
    size_t levels; /* those in use */
    size_t texels;
    size_t flat;
    size_t face; /* their texels, and the white ones */
    int brightest;
} spread;

static spread sum_levels(const level *levels) {
    spread sum = {0};
    for (int code = 1; code < UINT16_MAX; code++) {
        sum.levels += levels[code].texels > 0;
        sum.texels += levels[code].texels;
        sum.flat += levels[code].flat;
        sum.brightest = levels[code].texels > 0 ? code : sum.brightest;
    }
    sum.face = sum.texels + levels[UINT16_MAX].texels;
    sum.brightest = levels[UINT16_MAX].texels > 0 ? UINT16_MAX : sum.brightest;
    return sum;
}

static double angle_of(const face_planes *planes, int code) {
    return tb_face_target_get(planes->subject->convention.target)->angle((double)code / UINT16_MAX);
}

/* Takes the flat bands out of `sum`, so that they do not count as banding too. */
static void check_flat_bands(const face_planes *planes, const level *levels, spread *sum,
                             tb_findings *findings) {
    size_t usual_texels = sum->levels > 0 ? sum->texels / sum->levels : 0;
    for (int code = 1; code < UINT16_MAX; code++) {
        double percent = percent_of(levels[code].flat, sum->face);
        if (percent <= FLAT_PERCENT || levels[code].texels <= FLAT_RATIO * usual_texels) {
            continue;
        }
        sum->texels -= levels[code].texels;
        sum->flat -= levels[code].flat;
        /* A target's curve levels off at its ends, where the last step must hold many angles. */
        bool at_an_end = code <= planes->rounding || code >= UINT16_MAX - planes->rounding;
        if (!at_an_end && !is_padding(planes, code)) {
            double angle = angle_of(planes, code);
            tb_findings_add(
                findings, TB_CODE_FACE_FLAT_BAND,
                tb_place_at_angle(place_of(planes, code, code), angle),
                "%.0f%% of the face has one value, and goes dark all at once at %.0f degrees",
                percent, angle);
        }
    }
}

/* True if the map is too coarse to follow an edge in. */
static bool judge_levels(const face_planes *planes, const level *levels, tb_findings *findings) {
    spread sum = sum_levels(levels);
    if (sum.face > 0 && angle_of(planes, sum.brightest) < EARLIEST_DARK) {
        double angle = angle_of(planes, sum.brightest);
        tb_findings_add(findings, TB_CODE_FACE_DARK, tb_place_at_angle((tb_place){0}, angle),
                        "its brightest value is %.3f, so the whole face is dark past %.0f degrees",
                        (double)sum.brightest / UINT16_MAX, angle);
        return true;
    }
    if (sum.face > 0 && sum.levels == 0) {
        tb_findings_add(findings, TB_CODE_FACE_BANDING, (tb_place){0},
                        "it has no level between black and white, so the shadow never moves");
        tb_findings_advise(findings, "This is one mask. Bake a map from the whole set.");
        return true;
    }
    check_flat_bands(planes, levels, &sum, findings);
    /* Each terrace has one texel across its width that is not flat. */
    double terrace_width = (double)sum.texels / (double)(sum.texels - sum.flat + 1);
    bool banded = sum.levels <= BANDED_LEVELS && terrace_width > BANDED_WIDTH;
    if (banded) {
        tb_findings_add(findings, TB_CODE_FACE_BANDING, place_of(planes, 1, UINT16_MAX - 1),
                        "it has only %zu levels between black and white, so the shadow's edge "
                        "moves in jumps of %.1f texels",
                        sum.levels, terrace_width);
    }
    return banded;
}

tb_status tb_check_face_levels(const face_planes *planes, bool *coarse, tb_findings *findings,
                               tb_log *log) {
    level *levels = tb_alloc_zeroed(CODE_COUNT, sizeof *levels);
    if (!levels) {
        return tb_out_of_memory(log);
    }
    count_levels(planes, levels);
    *coarse = judge_levels(planes, levels, findings);
    free(levels);
    return TB_OK;
}
