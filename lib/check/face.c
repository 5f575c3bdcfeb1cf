/* A face map as a whole: its direction, its change of sides and the UVs under it. */
#include "base/kernel.h"
#include "check/face_planes.h"
#include "conventions/tag.h"
#include "image/rearrange.h"

#include <stdlib.h>
#include <string.h>

#define ENOUGH_ROWS 256
#define CENTRE 0.5F
#define OFF_CENTRE 0.01F /* in u */
#define FALLING_RATIO 2  /* of the steps down to the steps up, in a reversed map */
#define JUMP_PERCENT 5.0 /* of the face */
#define HAIR 0.001F      /* degrees to each side of a flip */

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

static void read_row(const face_planes *planes, int y) {
    const tb_face_subject *subject = planes->subject;
    const tb_face_target *target = tb_face_target_get(subject->convention.target);
    int width = planes->width;
    uint16_t *right = planes->codes + (size_t)y * width;
    if (planes->codes != subject->map->pixels) {
        read_channel(subject->map, target->channel, y, right);
    }
    if (y % planes->other_stride == 0) {
        uint16_t *left = planes->other + (size_t)(y / planes->other_stride) * width;
        /* What has no reflection on the image is no part of the face, and counts as symmetric. */
        int last = (int)(2 * subject->convention.mirror_u * (float)width + 0.5F) - 1;
        for (int x = 0; target->other_channel < 0 && x < width; x++) {
            left[x] = right[last - x >= 0 && last - x < width ? last - x : x];
        }
        if (target->other_channel >= 0) {
            read_channel(subject->map, target->other_channel, y, left);
        }
        clear_off_island(planes, y, left);
    }
    clear_off_island(planes, y, right);
}

typedef struct slope {
    const face_planes *planes;
    int sign;
} slope;

TB_KERNEL static uint32_t count_steps(const void *context, int y, int first, int end) {
    const slope *self = context;
    const uint16_t *row = face_row(self->planes, TB_SIDE_RIGHT, y);
    uint32_t count = 0;
    for (int x = tb_max_int(first, 1); x < end; x++) {
        bool here = face_code_moves(row[x]);
        bool before = face_code_moves(row[x - 1]);
        count += here & before & (self->sign * (row[x] - row[x - 1]) > 0);
    }
    return count;
}

static void check_direction(const face_planes *planes, tb_findings *findings) {
    tally up = tb_tally_rows(planes->width, planes->height, planes->stride, count_steps,
                             &(slope){planes, 1});
    tally down = tb_tally_rows(planes->width, planes->height, planes->stride, count_steps,
                               &(slope){planes, -1});
    size_t rising = tb_tally_count(&up);
    size_t falling = tb_tally_count(&down);
    if (falling > FALLING_RATIO * rising) {
        tb_findings_add(
            findings, TB_CODE_FACE_REVERSED, tb_tally_place(&down),
            "its values fall toward the right on %.0f%% of the face, so the side away "
            "from the light is lit: it is inverted, or was painted for light from the left",
            percent_of(falling, falling + rising));
    }
}

typedef struct cut {
    const face_planes *planes;
    int code;  /* a texel above it is lit */
    int least; /* a texel counts if so many of its two sides are lit, */
    int most;  /* up to so many */
} cut;

TB_KERNEL static uint32_t count_lit(const void *context, int y, int first, int end) {
    const cut self = *(const cut *)context;
    const uint16_t *right = face_row(self.planes, TB_SIDE_RIGHT, y);
    const uint16_t *left = face_row(self.planes, TB_SIDE_LEFT, y);
    uint32_t count = 0;
    for (int x = first; x < end; x++) {
        int lit = (right[x] > self.code) + (left[x] > self.code);
        count += (lit >= self.least) & (lit <= self.most);
    }
    return count;
}

static void check_flips(const face_planes *planes, tb_findings *findings) {
    tally face = tb_tally_rows(planes->width, planes->height, planes->stride, count_lit,
                               &(cut){planes, 0, 1, 2});
    for (int back = 0; back < 2; back++) {
        float threshold =
            tb_face_threshold(planes->subject->convention, back ? TB_FACE_BACK - HAIR : HAIR);
        int code = (int)floor((double)threshold * UINT16_MAX);
        code -= threshold <= 1 && code == UINT16_MAX; /* a float rounds the threshold up to 1 */
        tally popping = tb_tally_rows(planes->width, planes->height, planes->stride, count_lit,
                                      &(cut){planes, code, 1, 1});
        double percent = percent_of(tb_tally_count(&popping), tb_tally_count(&face));
        if (percent > JUMP_PERCENT) {
            tb_findings_add(
                findings, TB_CODE_FACE_FLIP_JUMP, tb_tally_place(&popping),
                "%.0f%% of the face pops between light and shadow as the light passes %s", percent,
                back ? "behind it, at 180 degrees" : "in front, at 0 degrees");
        }
    }
}

static tb_status check_planes(const face_planes *planes, tb_findings *findings, tb_log *log) {
#pragma omp parallel for if (planes->width * planes->height > TB_PARALLEL_WORK)
    for (int y = 0; y < planes->height; y++) {
        read_row(planes, y);
    }
    check_direction(planes, findings);
    bool banded = false;
    TB_TRY(tb_check_face_levels(planes, &banded, findings, log));
    if (!banded) {
        tb_check_face_stairs(planes, findings);
    }
    check_flips(planes, findings);
    return planes->subject->masks.count > 0 ? tb_check_face_masks(planes, findings, log) : TB_OK;
}

tb_status tb_check_face(const tb_face_subject *subject, tb_findings *findings, tb_log *log) {
    const tb_image *map = subject->map;
    const tb_face_target *target = tb_face_target_get(subject->convention.target);
    const int alpha = 3;
    if (!tb_check_finite(map, TB_CODE_FILE_NON_FINITE, findings)) {
        return TB_OK;
    }
    if (map->transfer == TB_SRGB && target->channel != alpha) {
        tb_findings_add(findings, TB_CODE_FACE_SRGB, (tb_place){0},
                        "it is tagged as sRGB, and a reader that obeys the tag shifts every angle");
    }
    if (fabsf(subject->convention.mirror_u - CENTRE) > OFF_CENTRE) {
        tb_findings_add(findings, TB_CODE_FACE_MIRROR_LINE, (tb_place){0},
                        "it is baked to be mirrored about u = %.3f, and most shaders read 1-u",
                        subject->convention.mirror_u);
    }
    tb_image island = {0};
    if (subject->mesh) {
        TB_TRY(tb_face_mesh_island(subject->mesh, map->width, map->height, &island, log));
    }
    face_planes planes = {subject,
                          map->width,
                          map->height,
                          map->height / ENOUGH_ROWS | 1,
                          .island = island.pixels,
                          .rounding = map->depth == TB_U8 ? UINT16_MAX / UINT8_MAX : 1,
                          .padded = !subject->mesh && tb_tag_is(&map->tag, "kind", "face")};
    planes.other_stride = subject->masks_side == TB_SIDE_LEFT ? 1 : planes.stride;
    size_t row_size = (size_t)map->width * sizeof(uint16_t);
    bool as_stored =
        map->depth == TB_U16 && map->channels == 1 && target->channel != alpha && !island.pixels;
    uint16_t *copy = as_stored ? NULL : tb_alloc((size_t)map->height, row_size);
    planes.codes = as_stored ? map->pixels : copy;
    planes.other = tb_alloc((size_t)(map->height / planes.other_stride) + 1, row_size);
    tb_status status =
        planes.codes && planes.other ? check_planes(&planes, findings, log) : tb_out_of_memory(log);
    free(copy);
    free(planes.other);
    tb_image_free(&island);
    return status;
}

tb_status tb_check_face_uvs(const tb_scene *scene, const tb_selection *selection,
                            tb_face_convention convention, tb_arena *arena, tb_face_mesh *face,
                            tb_findings *findings, tb_log *log) {
    tb_log survey = {0};
    tb_status status = tb_face_mesh_create(scene, selection, arena, face, &survey);
    if (face->overlap_cause) {
        tb_findings_add(
            findings, status == TB_OK ? TB_CODE_FACE_UV_SHARED : TB_CODE_FACE_UV_OVERLAP,
            status == TB_OK ? tb_place_point(face->centre) : (tb_place){0},
            "the UVs overlap on %.0f%% of the face: %s", 100 * face->overlap, face->overlap_cause);
    }
    if (status != TB_OK) {
        face->surface = NULL;
        return face->overlap_cause ? TB_OK : tb_fail(log, status, "%s", survey.error);
    }
    if (tb_face_target_get(convention.target)->other_channel >= 0) {
        return TB_OK;
    }
    if (fabsf(face->midline_u - convention.mirror_u) > OFF_CENTRE) {
        tb_findings_add(findings, TB_CODE_FACE_UV_OFF_CENTRE, tb_place_point(face->centre),
                        "the face's midline is at u = %.3f and the shader mirrors about %.3f, so "
                        "light from the left reads the wrong texels",
                        face->midline_u, convention.mirror_u);
    } else if (convention.mirror_u == CENTRE && !face->flips) {
        tb_findings_add(findings, TB_CODE_FACE_UV_OFF_CENTRE, tb_place_point(face->centre),
                        "the face's halves are unwrapped differently, so 1-u does not mirror it");
    }
    return TB_OK;
}
