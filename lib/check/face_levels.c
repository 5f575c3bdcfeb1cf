/* Texels that share one value switch at one angle: a few wide patches are flat bands, and many
 * narrow ones are banding. */
#include "base/kernel.h"
#include "check/face_planes.h"

#include <stdlib.h>

#define CODE_COUNT (UINT16_MAX + 1)
#define FLAT_PERCENT 2.0 /* of the face */
#define FLAT_RATIO 4     /* of a flat band's area to the mean level's */
#define BANDED_LEVELS 1024
#define BANDED_WIDTH 1.5 /* texels */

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
    bool framed = false;
    for (size_t x = 0; x < width; x++) {
        framed |= codes[x] == code || codes[last_row + x] == code;
    }
    for (size_t start = 0; start <= last_row; start += width) {
        framed |= codes[start] == code || codes[start + width - 1] == code;
    }
    return planes->padded && framed;
}

static bool judge_levels(const face_planes *planes, const level *levels, tb_findings *findings) {
    size_t moving = 0;
    size_t flat = 0;
    size_t used = 0;
    for (int code = 1; code < UINT16_MAX; code++) {
        moving += levels[code].texels;
        flat += levels[code].flat;
        used += levels[code].texels > 0;
    }
    size_t face = moving + levels[UINT16_MAX].texels;
    size_t usual = used > 0 ? moving / used : 0;
    const tb_face_target *target = tb_face_target_get(planes->subject->convention.target);
    for (int code = 1; code < UINT16_MAX; code++) {
        double percent = percent_of(levels[code].flat, face);
        if (percent <= FLAT_PERCENT || levels[code].texels <= FLAT_RATIO * usual) {
            continue;
        }
        moving -= levels[code].texels;
        flat -= levels[code].flat;
        /* A target's curve levels off at its ends, where the last step must hold many angles. */
        bool end = code <= planes->rounding || code >= UINT16_MAX - planes->rounding;
        if (!end && !is_padding(planes, code)) {
            tb_findings_add(
                findings, TB_CODE_FACE_FLAT_BAND, place_of(planes, code, code),
                "%.0f%% of the face has one value, and goes dark all at once at %.0f degrees",
                percent, target->angle((double)code / UINT16_MAX));
        }
    }
    double terrace = (double)moving / (double)(moving - flat + 1);
    bool banded = used <= BANDED_LEVELS && terrace > BANDED_WIDTH;
    if (banded) {
        tb_findings_add(findings, TB_CODE_FACE_BANDING, place_of(planes, 1, UINT16_MAX - 1),
                        "it has only %zu levels between black and white, so the shadow's edge "
                        "moves in jumps of %.1f texels",
                        used, terrace);
    } else if (face > 0 && used == 0) {
        tb_findings_add(findings, TB_CODE_FACE_BANDING, (tb_place){0},
                        "it has no level between black and white, so the shadow never moves");
    }
    return banded;
}

tb_status tb_check_face_levels(const face_planes *planes, bool *banded, tb_findings *findings,
                               tb_log *log) {
    level *levels = tb_alloc_zeroed(CODE_COUNT, sizeof *levels);
    if (!levels) {
        return tb_out_of_memory(log);
    }
    count_levels(planes, levels);
    *banded = judge_levels(planes, levels, findings);
    free(levels);
    return TB_OK;
}
