/* A face map as a whole: it is read into planes of codes, which the other face validators judge,
 * and the two sides are compared where a shader changes from one to the other. */
#include "base/kernel.h"
#include "base/parallel.h"
#include "check/face_planes.h"
#include "conventions/tag.h"
#include "image/image.h"
#include "image/rearrange.h"

#include <stdlib.h>
#include <string.h>

#define ENOUGH_ROWS 256  /* to measure a share of the face on */
#define JUMP_PERCENT 5.0 /* of the face, which may pop as the side changes */
#define JUST_OFF 0.001F  /* degrees from the angle at which it does */

static void read_channel(const tb_image *map, int channel, int y, uint16_t *codes) {
    int offset = tb_image_channel_offset(map, channel);
    int step = map->channels;
    const void *row = tb_image_row(map, y);
    if (offset < 0) {
        memset(codes, UINT8_MAX, (size_t)map->width * sizeof *codes);
    } else if (map->depth == TB_U16) {
        for (int x = 0; x < map->width; x++) {
            codes[x] = ((const uint16_t *)row)[x * step + offset];
        }
    } else if (map->depth == TB_U8) {
        for (int x = 0; x < map->width; x++) {
            codes[x] =
                (uint16_t)(((const uint8_t *)row)[x * step + offset] * (UINT16_MAX / UINT8_MAX));
        }
    } else {
        /* A value that is only just off an end must not round to it. */
        for (int x = 0; x < map->width; x++) {
            float value = ((const float *)row)[x * step + offset];
            float code = tb_clamp(value * UINT16_MAX + 0.5F, (float)(value > 0),
                                  (float)(UINT16_MAX - (value < 1)));
            codes[x] = (uint16_t)code;
        }
    }
}

static void clear_off_island(const face_planes *planes, int y, uint16_t *codes) {
    for (int x = 0; planes->island && x < planes->width; x++) {
        codes[x] = planes->island[(size_t)y * planes->width + x] ? codes[x] : 0;
    }
}

/* What has no reflection on the image is no part of the face, and counts as symmetric. */
static void reflect_row(const face_planes *planes, const uint16_t *right, uint16_t *left) {
    int width = planes->width;
    int reflection_of_first =
        (int)(2 * planes->subject->convention.mirror_u * (float)width + 0.5F) - 1;
    for (int x = 0; x < width; x++) {
        int reflection = reflection_of_first - x;
        left[x] = right[reflection >= 0 && reflection < width ? reflection : x];
    }
}

static void read_row(const face_planes *planes, int y) {
    const tb_face_subject *subject = planes->subject;
    const tb_face_target *target = tb_face_target_get(subject->convention.target);
    uint16_t *right = planes->codes + (size_t)y * planes->width;
    if (planes->codes != subject->map->pixels) {
        read_channel(subject->map, tb_face_channel_of(subject->convention, false), y, right);
    }
    if (y % planes->other_stride == 0) {
        uint16_t *left = planes->other + (size_t)(y / planes->other_stride) * planes->width;
        if (target->other_channel < 0) {
            reflect_row(planes, right, left);
        } else {
            read_channel(subject->map, target->other_channel, y, left);
        }
        clear_off_island(planes, y, left);
    }
    clear_off_island(planes, y, right);
}

static tb_status read_rows(void *planes, tb_range rows, tb_log *log) {
    (void)log;
    for (uint32_t y = rows.first; y < rows.end; y++) {
        read_row(planes, (int)y);
    }
    return TB_OK;
}

/* Picks the texels that are lit from one side alone, and perhaps those lit from both. */
typedef struct cut {
    const face_planes *planes;
    int code; /* a texel above it is lit */
    int most_sides;
} cut;

TB_KERNEL static uint32_t count_lit(const void *context, int y, int first, int end) {
    const cut self = *(const cut *)context;
    const uint16_t *right = face_row(self.planes, TB_SIDE_RIGHT, y);
    const uint16_t *left = face_row(self.planes, TB_SIDE_LEFT, y);
    uint32_t count = 0;
    for (int x = first; x < end; x++) {
        int sides = (right[x] > self.code) + (left[x] > self.code);
        count += (sides > 0) & (sides <= self.most_sides);
    }
    return count;
}

/* The highest code that is dark at this angle. White is lit until the threshold passes 1, although
 * a float rounds it up to 1 sooner. */
static int last_dark_code(tb_face_convention convention, float degrees) {
    float threshold = tb_face_threshold(convention, degrees);
    int code = (int)floor((double)threshold * UINT16_MAX);
    return threshold <= 1 ? tb_min_int(code, UINT16_MAX - 1) : code;
}

static void check_flips(const face_planes *planes, tb_findings *findings) {
    tally face = face_tally(planes, count_lit, &(cut){planes, .code = 0, .most_sides = 2});
    for (int back = 0; back < 2; back++) {
        int code =
            last_dark_code(planes->subject->convention, back ? TB_FACE_BACK - JUST_OFF : JUST_OFF);
        tally popping = face_tally(planes, count_lit, &(cut){planes, code, .most_sides = 1});
        double percent = percent_of(tb_tally_count(&popping), tb_tally_count(&face));
        if (percent > JUMP_PERCENT) {
            tb_findings_add(
                findings, TB_CODE_FACE_FLIP_JUMP,
                tb_place_at_angle(tb_tally_place(&popping), back ? TB_FACE_BACK : 0),
                "%.0f%% of the face pops between light and shadow as the light passes %s", percent,
                back ? "behind it, at 180 degrees" : "in front, at 0 degrees");
        }
    }
}

static tb_status check_planes(face_planes *planes, tb_findings *findings, tb_log *log) {
    TB_TRY(tb_parallel_tasks((uint32_t)planes->height, tb_rows_per_range((size_t)planes->width),
                             read_rows, planes, log));
    bool runs_right = tb_check_face_direction(planes, findings);
    bool coarse = false;
    TB_TRY(tb_check_face_levels(planes, &coarse, findings, log));
    if (!coarse) {
        tb_check_face_stairs(planes, findings);
    }
    if (runs_right) { /* otherwise the ends are not yet where they will be */
        check_flips(planes, findings);
    }
    TB_TRY(planes->subject->masks.count > 0 ? tb_check_face_masks(planes, findings, log) : TB_OK);
    return tb_carry_on(log);
}

static void check_tags(const tb_face_subject *subject, tb_findings *findings) {
    if (subject->map->transfer == TB_SRGB &&
        tb_face_channel_of(subject->convention, false) != TB_ALPHA) {
        tb_findings_add(findings, TB_CODE_FACE_SRGB, (tb_place){0},
                        "it is tagged as sRGB, and a reader that obeys the tag shifts every angle");
    }
    if (fabsf(subject->convention.mirror_u - FACE_CENTRE) > FACE_OFF_CENTRE) {
        tb_findings_add(findings, TB_CODE_FACE_MIRROR_LINE, (tb_place){0},
                        "it is baked to be mirrored about u = %.3f, and most shaders read 1-u",
                        subject->convention.mirror_u);
    }
}

tb_status tb_check_face(const tb_face_subject *subject, tb_findings *findings, tb_log *log) {
    const tb_image *map = subject->map;
    if (!tb_check_finite(map, TB_CODE_FILE_NON_FINITE, findings)) {
        return TB_OK;
    }
    check_tags(subject, findings);
    tb_image island = {0};
    if (subject->mesh) {
        TB_TRY(tb_face_mesh_island(subject->mesh, map->width, map->height, &island, log));
    }
    face_planes planes = {subject,
                          map->width,
                          map->height,
                          .stride = (map->height / ENOUGH_ROWS) | 1,
                          .island = island.pixels,
                          .rounding = map->depth == TB_U8 ? UINT16_MAX / UINT8_MAX : 1,
                          .padded = !subject->mesh && tb_tag_is(&map->tag, "kind", "face")};
    planes.backward = subject->mesh ? subject->mesh->reversed : subject->convention.backward;
    planes.masks_side =
        (subject->masks_side == TB_SIDE_LEFT) != planes.backward ? TB_SIDE_LEFT : TB_SIDE_RIGHT;
    planes.other_stride = planes.masks_side == TB_SIDE_LEFT ? 1 : planes.stride;
    size_t row_size = (size_t)map->width * sizeof(uint16_t);
    bool in_alpha = tb_face_channel_of(subject->convention, false) == TB_ALPHA;
    bool usable_as_stored =
        map->depth == TB_U16 && map->channels == 1 && !in_alpha && !island.pixels;
    uint16_t *copy = usable_as_stored ? NULL : tb_alloc((size_t)map->height, row_size);
    planes.codes = usable_as_stored ? map->pixels : copy;
    planes.other = tb_alloc((size_t)(map->height / planes.other_stride) + 1, row_size);
    tb_status status =
        planes.codes && planes.other ? check_planes(&planes, findings, log) : tb_out_of_memory(log);
    free(copy);
    free(planes.other);
    tb_image_free(&island);
    return status;
}
