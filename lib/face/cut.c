/* From a map back to masks. */
#include "base/kernel.h"
#include "face/planes.h"

/* A texel that the edge passes is covered by its distance from it: its value's gap over the
 * gradient. */
TB_INLINE uint8_t cover(float gap, float left, float right, float up, float down) {
    const float half = UINT8_MAX / 2.0F;
    float slope = sqrtf((right - left) * (right - left) + (down - up) * (down - up)) / 2;
    bool passed = gap > 0 ? tb_min(tb_min(left, right), tb_min(up, down)) <= 0
                          : tb_max(tb_max(left, right), tb_max(up, down)) > 0;
    float steps = passed ? tb_min(fabsf(gap) / slope * UINT8_MAX, half - 0.5F) : half - 0.5F;
    return (uint8_t)(gap > 0 ? half + 0.5F + steps : half + 0.49F - steps);
}

TB_KERNEL static void cut_row(const tb_image *plane, int y, float threshold,
                              uint8_t *restrict codes) {
    const float *row = tb_image_row(plane, y);
    const float *above = tb_image_row(plane, tb_max_int(y - 1, 0));
    const float *below = tb_image_row(plane, tb_min_int(y + 1, plane->height - 1));
    int last = plane->width - 1;
    for (int x = 1; x < last; x++) {
        codes[x] = cover(row[x] - threshold, row[x - 1] - threshold, row[x + 1] - threshold,
                         above[x] - threshold, below[x] - threshold);
    }
    for (int x = 0; x <= last; x += tb_max_int(last, 1)) {
        codes[x] = cover(row[x] - threshold, row[tb_max_int(x - 1, 0)] - threshold,
                         row[tb_min_int(x + 1, last)] - threshold, above[x] - threshold,
                         below[x] - threshold);
    }
}

static tb_status cut_plane(const tb_image *plane, const tb_face_target *target, int count,
                           tb_image *masks, tb_log *log) {
    const float below_one = 1 - 1e-6F; /* so that the last mask shows what is always lit */
    float thresholds[TB_MAX_KEYS];
    for (int i = 0; i < count; i++) {
        TB_TRY(tb_image_create(&masks[i], plane->width, plane->height, 1, TB_U8, log));
        double angle = (double)TB_FACE_BACK * i / (count - 1);
        thresholds[i] = i == 0 ? 0 : tb_min((float)tb_face_encode(target, angle), below_one);
    }
#pragma omp parallel for if (plane->width * plane->height > TB_PARALLEL_WORK)
    for (int y = 0; y < plane->height; y++) {
        for (int i = 0; i < count; i++) {
            cut_row(plane, y, thresholds[i], tb_image_row(&masks[i], y));
        }
    }
    return TB_OK;
}

tb_status tb_face_cut(const tb_image *map, tb_face_convention convention, tb_face_side side,
                      int size, int count, tb_image *masks, tb_log *log) {
    if (count < 2 || count > TB_MAX_KEYS) {
        return tb_fail(log, TB_BAD_USAGE, "cut from 2 to %d masks", TB_MAX_KEYS);
    }
    for (int i = 0; i < count; i++) {
        masks[i] = (tb_image){0};
    }
    tb_image plane = {0};
    TB_TRY(tb_plane_extract(map, convention, side, &plane, log));
    tb_status status = tb_plane_resize(
        &plane, tb_plane_size_for((tb_plane_size){map->width, map->height}, size), log);
    if (status == TB_OK) {
        status = cut_plane(&plane, tb_face_target_get(convention.target), count, masks, log);
    }
    for (int i = 0; status != TB_OK && i < count; i++) {
        tb_image_free(&masks[i]);
    }
    tb_image_free(&plane);
    return status;
}
