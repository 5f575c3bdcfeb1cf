/* Follows the shadow's edge at many thresholds, as a bilinear tap draws it, and measures how far it
 * strays from a smooth curve. The edge of a 1-bit mask is off by 0.29 texel RMS. */
#include "base/session.h"
#include "check/face_planes.h"

#define CUTS 48 /* thresholds to follow the edge at; k/48 meets the keys of most even sets */
#define REACH 4 /* rows to each side that the curve is fitted to */
/* An edge may move this many texels from one row to the next and still be followed. */
#define SIDESTEP 4
/* Beside large blocks it stands still in most rows and then leaps, by up to this many texels. */
#define LONGEST_LEAP 32
#define STILL 0.01F /* texels that an edge moves in a row while it counts as standing still */
#define CLIFF 4096  /* codes: a larger step between texels is a fixed edge, such as the island's */
#define ROUGH 0.15F /* texels off the smooth curve */
#define ROUGH_PERCENT 20.0 /* of one edge, which is more than painted corners account for */
#define LEAST_POINTS 48    /* on an edge, for its share of rough ones to mean anything */

typedef struct edge_counts {
    uint32_t points[CUTS];
    uint32_t rough[CUTS];
} edge_counts;

/* The first cut that a code is not above, counting from 0. */
static inline int cut_of(uint16_t code) {
    return code * CUTS >> 16;
}

/* Padding repeats a texel, and a baked slope does not. */
static bool is_copy(const uint16_t *texel, int width) {
    bool copy = texel[0] == texel[-1] || texel[0] == texel[1];
    for (int x = -1; x <= 1; x++) {
        copy |= texel[0] == texel[x - width] || texel[0] == texel[x + width];
    }
    return copy;
}

/* Where a row crosses `cut` in the direction `sign`, near `*x`. False if it has no moving edge. */
static bool cross(const face_planes *planes, int y, int cut, int sign, int *x, float *place) {
    const uint16_t *row = planes->codes + (size_t)y * planes->width;
    float threshold = (float)cut * (UINT16_MAX + 1) / CUTS - 0.5F;
    for (int moves = 0; moves <= LONGEST_LEAP && *x > 0 && *x + 2 < planes->width; moves++) {
        float before = ((float)row[*x] - threshold) * (float)sign;
        float after = ((float)row[*x + 1] - threshold) * (float)sign;
        if (before < 0 && after >= 0) {
            *place = (float)*x + before / (before - after);
            bool moves_with_light =
                after - before < CLIFF && face_code_moves(row[*x]) && face_code_moves(row[*x + 1]);
            bool is_padding = planes->padded && is_copy(row + *x, planes->width);
            return moves_with_light && !is_padding;
        }
        *x += before >= 0 ? -1 : 1;
    }
    return false;
}

/* The edge's distance at row `y` from the parabola that fits it best (Savitzky and Golay's weights
 * for nine points), or a negative number where it cannot be followed. */
static float roughness(const face_planes *planes, int start, int y, int cut, int sign) {
    static const float weights[REACH + 1] = {59 / 231.0F, 54 / 231.0F, 39 / 231.0F, 14 / 231.0F,
                                             -21 / 231.0F};
    float middle = 0;
    if (!cross(planes, y, cut, sign, &start, &middle)) {
        return -1;
    }
    float residual = 0;
    float run = 0; /* texels across for each row down */
    float longest = 0;
    int still = 0;
    for (int way = -1; way <= 1; way += 2) {
        int x = start;
        float place = middle;
        for (int k = 1; k <= REACH; k++) {
            float last = place;
            if (!cross(planes, y + way * k, cut, sign, &x, &place)) {
                return -1;
            }
            residual += weights[k] * (place - middle);
            longest = tb_max(longest, fabsf(place - last));
            still += fabsf(place - last) < STILL;
        }
        run += (float)way * place / (2 * REACH);
    }
    if (longest > SIDESTEP + 0.5F && still <= REACH) {
        return -1; /* too flat for rows to follow, or another edge was taken for it */
    }
    /* Rounding alone moves the edge this far, and that is judged as banding. */
    const uint16_t *pair = planes->codes + (size_t)y * planes->width + start;
    float rounding = 0.5F * (float)planes->rounding / fabsf((float)(pair[1] - pair[0]));
    return tb_max(fabsf(residual) - rounding, 0) / sqrtf(1 + run * run);
}

/* Counts at every cut. `where`, unless it is NULL, tallies the rough points of the cut `only`. */
static void follow_row(const face_planes *planes, int y, edge_counts *counts, int only,
                       tally *where) {
    const uint16_t *row = planes->codes + (size_t)y * planes->width;
    for (int x = 0; x + 1 < planes->width; x++) {
        int here = cut_of(row[x]);
        int next = cut_of(row[x + 1]);
        if (here == next) {
            continue;
        }
        int cut = tb_max_int(here, next);
        float off = roughness(planes, x, y, cut, next > here ? 1 : -1);
        counts->points[cut] += off >= 0;
        counts->rough[cut] += off > ROUGH;
        if (where && cut == only && off > ROUGH) {
            tally_add(where, x, y);
        }
    }
}

void tb_check_face_stairs(const face_planes *planes, tb_findings *findings) {
    int end = planes->height - REACH - 1;
    edge_counts counts = {0};
    for (int y = REACH + 1; y < end && !tb_cancelled(); y += planes->stride) {
        follow_row(planes, y, &counts, 0, NULL);
    }
    int worst = 0;
    double percent = 0;
    for (int cut = 1; cut < CUTS; cut++) {
        double share = percent_of(counts.rough[cut], counts.points[cut]);
        if (counts.points[cut] >= LEAST_POINTS && share > percent) {
            worst = cut;
            percent = share;
        }
    }
    if (percent <= ROUGH_PERCENT) {
        return;
    }
    tally where = {planes->width, planes->height};
    for (int y = REACH + 1; y < end && !tb_cancelled(); y += planes->stride) {
        follow_row(planes, y, &counts, worst, &where);
    }
    double angle =
        tb_face_target_get(planes->subject->convention.target)->angle((double)worst / CUTS);
    tb_findings_add(findings, TB_CODE_FACE_STAIRS, tb_place_at_angle(tb_tally_place(&where), angle),
                    "with the light at %.0f degrees, %.0f%% of the shadow's edge is jagged", angle,
                    percent);
}
