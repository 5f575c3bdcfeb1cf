/* From one target's curve to another's, through a table. */
#include "face/planes.h"

#include <stdlib.h>

#define CURVE_STEPS UINT16_MAX

typedef struct recoding {
    const tb_face_target *from;
    const tb_face_target *to;
    tb_image *plane;
    float *curve;
} recoding;

static void fill_curve(const void *context, uint32_t first, uint32_t end) {
    const recoding *self = context;
    for (uint32_t step = first; step < end; step++) {
        double angle = tb_face_decode(self->from, (double)step / CURVE_STEPS);
        self->curve[step] = (float)tb_face_encode(self->to, angle);
    }
}

static tb_status recode_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const recoding *self = context;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        float *row = tb_image_row(self->plane, y);
        for (int x = 0; x < self->plane->width; x++) {
            float place = tb_saturate(row[x]) * CURVE_STEPS;
            int step = (int)place;
            row[x] = tb_mix(self->curve[step], self->curve[step + 1], place - (float)step);
        }
    }
    return TB_OK;
}

tb_status tb_plane_recode(tb_image *plane, const tb_face_target *from, const tb_face_target *to,
                          tb_log *log) {
    if (from->threshold == to->threshold) {
        return TB_OK;
    }
    recoding self = {from, to, plane, tb_alloc(CURVE_STEPS + 2, sizeof(float))};
    if (!self.curve) {
        return tb_out_of_memory(log);
    }
    tb_parallel_ranges(CURVE_STEPS + 2, TB_ITEMS_PER_RANGE, fill_curve, &self);
    tb_status status = tb_each_row(plane, recode_rows, &self, log);
    free(self.curve);
    return status;
}
