/* Whether a map, cut at each mask's angle, gives that mask back. */
#include "base/kernel.h"
#include "base/parallel.h"
#include "check/face_planes.h"
#include "face/screentone.h"

#include <stdlib.h>

#define UNSURE UINT16_MAX     /* on a mask's edge, or where the masks do not nest */
#define MISMATCH_PERCENT 0.05 /* of the image */
#define SLACK 0.5             /* degrees, for a map that was resized or smoothed */

typedef struct comparison {
    const face_planes *planes;
    uint16_t *bands;          /* by texel: how many masks light it */
    int low[TB_MAX_KEYS + 1]; /* by band: the codes that agree with it */
    int high[TB_MAX_KEYS + 1];
} comparison;

typedef struct stacking {
    const comparison *compared;
    const uint8_t *coverage; /* of one mask */
    uint16_t index;
} stacking;

/* A texel moves up a band if this mask lights it wholly, as all the masks before it did. */
TB_KERNEL static void stack_texels(uint16_t *bands, const uint8_t *coverage, size_t count,
                                   uint16_t index) {
    for (size_t i = 0; i < count; i++) {
        uint16_t lit = coverage[i] == UINT8_MAX && bands[i] == index ? index + 1 : UNSURE;
        bands[i] = coverage[i] == 0 ? bands[i] : lit;
    }
}

static tb_status stack_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const stacking *self = context;
    size_t width = (size_t)self->compared->planes->width;
    stack_texels(self->compared->bands + rows.first * width, self->coverage + rows.first * width,
                 (rows.end - rows.first) * width, self->index);
    return TB_OK;
}

static tb_status stack_mask(const comparison *self, int index, tb_log *log) {
    const face_planes *planes = self->planes;
    tb_contours fitted = {0};
    tb_image coverage = {0};
    tb_status status = tb_contours_resize(&planes->subject->masks.masks[index].contours,
                                          planes->width, planes->height, &fitted, log);
    status = status == TB_OK ? tb_contours_draw(&fitted, &coverage, log) : status;
    if (status == TB_OK) {
        tb_screentone_mark(planes->subject->masks.masks[index].tone, &coverage);
        status =
            tb_parallel_tasks((uint32_t)planes->height, tb_rows_per_range((size_t)planes->width),
                              stack_rows, &(stacking){self, coverage.pixels, (uint16_t)index}, log);
    }
    tb_contours_free(&fitted);
    tb_image_free(&coverage);
    return status;
}

/* An end mask may show up to half a step inward, as seamless ends put it. */
static void find_limits(comparison *self) {
    const tb_face_subject *subject = self->planes->subject;
    const tb_face_target *target = tb_face_target_get(subject->convention.target);
    const tb_face_mask *masks = subject->masks.masks;
    int count = subject->masks.count;
    int rounding = self->planes->rounding;
    for (int i = 0; i < count; i++) {
        double least = masks[i].angle;
        double most = least;
        if (i == 0 && count > 1) {
            most = (most + masks[1].angle) / 2;
        } else if (i == count - 1 && count > 1) {
            least = (least + masks[i - 1].angle) / 2;
        }
        self->high[i] = (int)(tb_face_encode(target, most + SLACK) * UINT16_MAX) + rounding;
        self->low[i + 1] = (int)(tb_face_encode(target, least - SLACK) * UINT16_MAX) - rounding;
    }
    self->high[count] = UINT16_MAX;
}

static uint32_t count_wrong(const void *context, int y, int first, int end) {
    const comparison *self = context;
    size_t start = (size_t)y * self->planes->width;
    const uint8_t *island = self->planes->island;
    const uint16_t *codes = face_row(self->planes, self->planes->masks_side, y);
    uint32_t count = 0;
    for (int x = first; x < end; x++) {
        int band = self->bands[start + x];
        bool judged = band != UNSURE && (!island || island[start + x]);
        count += judged && (codes[x] < self->low[band] || codes[x] > self->high[band]);
    }
    return count;
}

/* The mask that the first wrong texel of a place contradicts. */
static const tb_face_mask *contradicted(const comparison *self, tb_place place) {
    const face_planes *planes = self->planes;
    for (int i = 0; i < place.width * place.height; i++) {
        int x = place.x + i % place.width;
        int y = place.y + i / place.width;
        if (count_wrong(self, y, x, x + 1)) {
            size_t texel = (size_t)y * planes->width + x;
            int band = self->bands[texel];
            bool early = face_row(planes, planes->masks_side, y)[x] < self->low[band];
            return &planes->subject->masks.masks[band - early];
        }
    }
    return planes->subject->masks.masks;
}

static void tell_mismatch(const comparison *self, tb_findings *findings) {
    const face_planes *planes = self->planes;
    const tb_face_subject *subject = planes->subject;
    tally wrong = tb_tally_image(planes->width, planes->height, count_wrong, self);
    size_t count = tb_tally_count(&wrong);
    double percent = percent_of(count, (size_t)planes->width * (size_t)planes->height);
    if (percent <= MISMATCH_PERCENT) {
        return;
    }
    tb_place place = tb_tally_place(&wrong);
    const tb_face_mask *mask = contradicted(self, place);
    double angle =
        tb_face_fitted_angle(tb_face_target_get(subject->convention.target), mask->angle);
    tb_findings_add(findings, TB_CODE_FACE_MASK_MISMATCH,
                    tb_place_at_angle(place, planes->masks_side == TB_SIDE_LEFT ? -angle : angle),
                    "%zu texels (%.1f%%) disagree with its masks, among them %s at %g degrees",
                    count, percent, mask->label, mask->angle);
}

tb_status tb_check_face_masks(const face_planes *planes, tb_findings *findings, tb_log *log) {
    size_t texels = (size_t)planes->width * (size_t)planes->height;
    comparison self = {planes, tb_alloc_zeroed(texels, sizeof(uint16_t))};
    tb_status status = self.bands ? TB_OK : tb_out_of_memory(log);
    for (int i = 0; status == TB_OK && i < planes->subject->masks.count; i++) {
        status = stack_mask(&self, i, log);
    }
    if (status == TB_OK) {
        find_limits(&self);
        tell_mismatch(&self, findings);
    }
    free(self.bands);
    return status;
}
