/* From a map back to masks. */
#include "base/kernel.h"
#include "base/parallel.h"
#include "face/arguments.h"
#include "face/keys.h"
#include "face/planes.h"

#include <string.h>

#define STRETCH 128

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

TB_INLINE void cut_stretch(const float *const rows[3], int start, int end, int width,
                           float threshold, uint8_t *restrict codes) {
    const float *above = rows[0];
    const float *row = rows[1];
    const float *below = rows[2];
    int last = width - 1;
    for (int x = tb_max_int(start, 1); x < tb_min_int(end, last); x++) {
        codes[x] = cover(row[x] - threshold, row[x - 1] - threshold, row[x + 1] - threshold,
                         above[x] - threshold, below[x] - threshold);
    }
    for (int x = start == 0 ? 0 : last; x < end; x += tb_max_int(last, 1)) {
        codes[x] = cover(row[x] - threshold, row[tb_max_int(x - 1, 0)] - threshold,
                         row[tb_min_int(x + 1, last)] - threshold, above[x] - threshold,
                         below[x] - threshold);
    }
}

/* Most stretches of a row are far from a mask's edge, which their range of values shows. */
TB_KERNEL static void cut_row(const tb_image *plane, int y, const float *thresholds, int count,
                              tb_image *masks) {
    const float *const rows[] = {tb_image_row(plane, tb_max_int(y - 1, 0)), tb_image_row(plane, y),
                                 tb_image_row(plane, tb_min_int(y + 1, plane->height - 1))};
    for (int start = 0; start < plane->width; start += STRETCH) {
        int end = tb_min_int(start + STRETCH, plane->width);
        int past = tb_min_int(end + 1, plane->width);
        float least = 1;
        float most = 0;
#pragma omp simd reduction(min : least) reduction(max : most)
        for (int x = tb_max_int(start - 1, 0); x < past; x++) {
            least = tb_min(tb_min(rows[0][x], rows[1][x]), tb_min(rows[2][x], least));
            most = tb_max(tb_max(rows[0][x], rows[1][x]), tb_max(rows[2][x], most));
        }
        for (int i = 0; i < count; i++) {
            uint8_t *codes = tb_image_row(&masks[i], y);
            if (least > thresholds[i]) {
                memset(codes + start, UINT8_MAX, (size_t)(end - start));
            } else if (most > thresholds[i]) {
                cut_stretch(rows, start, end, plane->width, thresholds[i], codes);
            }
        }
    }
}

typedef struct cutting {
    const tb_image *plane;
    const float *thresholds;
    int count;
    tb_image *masks;
} cutting;

static tb_status cut_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const cutting *self = context;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        cut_row(self->plane, y, self->thresholds, self->count, self->masks);
    }
    return TB_OK;
}

float tb_key_threshold(const tb_face_target *target, double degrees) {
    const float below_one = 1 - 1e-6F; /* so that the last mask shows what is always lit */
    return degrees > 0 ? tb_min((float)tb_face_encode(target, degrees), below_one) : 0;
}

tb_status tb_plane_cut(const tb_image *plane, const float *thresholds, int count, tb_image *masks,
                       tb_log *log) {
    for (int i = 0; i < count; i++) {
        TB_TRY(tb_image_create(&masks[i], plane->width, plane->height, 1, TB_U8, log));
    }
    return tb_each_row(plane, cut_rows, &(cutting){plane, thresholds, count, masks}, log);
}

typedef struct key_cutting {
    const tb_image *plane;
    const tb_face_target *target;
    tb_keys *keys;
} key_cutting;

static tb_status cut_key(void *context, tb_range key, tb_log *log) {
    const key_cutting *self = context;
    float threshold = tb_key_threshold(self->target, self->keys->angles[key.first]);
    tb_image mask = {0};
    tb_status status = tb_plane_cut(self->plane, &threshold, 1, &mask, log);
    if (status == TB_OK) {
        status = tb_contours_trace(&mask, &self->keys->contours[key.first], log);
    }
    tb_image_free(&mask);
    return status;
}

tb_status tb_keys_cut(const tb_image *plane, const tb_face_target *target, const float *angles,
                      int count, tb_keys *keys, tb_log *log) {
    keys->count = count;
    keys->texel = 1;
    memcpy(keys->angles, angles, (size_t)count * sizeof *angles);
    return tb_parallel_tasks((uint32_t)count, 1, cut_key, &(key_cutting){plane, target, keys}, log);
}

tb_status tb_face_cut(const tb_image *map, tb_face_convention convention, tb_face_side side,
                      int size, int count, tb_image *masks, tb_log *log) {
    if (!masks || count < 2 || count > TB_MAX_KEYS) {
        return tb_fail(log, TB_BAD_USAGE, "give room for 2 to %d masks", TB_MAX_KEYS);
    }
    memset(masks, 0, (size_t)count * sizeof *masks);
    TB_TRY(tb_face_check_image(map, "the map", log));
    TB_TRY(tb_face_check_convention(convention, log));
    TB_TRY(tb_face_check_size(size, log));
    if (side != TB_SIDE_RIGHT && side != TB_SIDE_LEFT) {
        return tb_fail(log, TB_BAD_USAGE, "cut the masks for the right side or for the left");
    }
    float thresholds[TB_MAX_KEYS];
    for (int i = 0; i < count; i++) {
        thresholds[i] = tb_key_threshold(tb_face_target_get(convention.target),
                                         (double)TB_FACE_BACK * i / (count - 1));
    }
    tb_image plane = {0};
    TB_TRY(tb_plane_extract(map, convention, side, &plane, log));
    tb_status status = tb_plane_resize(
        &plane, tb_plane_size_for((tb_plane_size){map->width, map->height}, size), log);
    if (status == TB_OK) {
        status = tb_plane_cut(&plane, thresholds, count, masks, log);
    }
    for (int i = 0; status != TB_OK && i < count; i++) {
        tb_image_free(&masks[i]);
    }
    tb_image_free(&plane);
    return status;
}
