#include "jobs/face/mask_origin.h"

#include "base/text.h"
#include "conventions/tag.h"
#include "face/planes.h"
#include "image/rearrange.h"
#include "jobs/face/mask_options.h"

#include <libdeflate.h>

enum { HIGH_BYTE, LOW_BYTE, UNUSED_BYTE, COPY_CHANNELS };

/* Values round down, so that a flat patch at a mask's threshold stays on its dark side. This much
 * is added first, in codes, so that those of a 16-bit map stay as they are. */
#define ROUNDING_SLACK 0.05F

static tb_status pack(const tb_image *plane, tb_image *copy, tb_log *log) {
    TB_TRY(tb_image_create(copy, plane->width, plane->height, COPY_CHANNELS, TB_U8, log));
    for (int y = 0; y < plane->height; y++) {
        TB_TRY(tb_carry_on(log));
        const float *values = tb_image_row(plane, y);
        uint8_t *texel = tb_image_row(copy, y);
        for (int x = 0; x < plane->width; x++, texel += COPY_CHANNELS) {
            unsigned code = (unsigned)(tb_saturate(values[x]) * UINT16_MAX + ROUNDING_SLACK);
            texel[HIGH_BYTE] = (uint8_t)(code >> 8);
            texel[LOW_BYTE] = (uint8_t)code;
        }
    }
    return TB_OK;
}

static tb_status unpack(const tb_image *copy, tb_image *plane, tb_log *log) {
    TB_TRY(tb_image_create(plane, copy->width, copy->height, 1, TB_U16, log));
    for (int y = 0; y < copy->height; y++) {
        TB_TRY(tb_carry_on(log));
        const uint8_t *texel = tb_image_row(copy, y);
        uint16_t *codes = tb_image_row(plane, y);
        for (int x = 0; x < copy->width; x++, texel += COPY_CHANNELS) {
            codes[x] = (uint16_t)(texel[HIGH_BYTE] << 8 | texel[LOW_BYTE]);
        }
    }
    return tb_plane_set_depth(plane, TB_FLOAT, log);
}

/* A cancel cuts it short, so call tb_carry_on before trusting it. */
static uint32_t checksum_of(const tb_image *copy) {
    uint32_t sum = 0;
    for (int y = 0; y < copy->height && !tb_cancelled(); y++) {
        sum = libdeflate_crc32(sum, tb_image_row(copy, y), tb_image_row_size(copy));
    }
    return sum;
}

static bool has_checksum(const tb_tag *tag, const tb_image *copy) {
    return tb_tag_number(tag, "sum", -1) == checksum_of(copy);
}

static tb_status copy_side(const map_file *map, tb_face_side side, tb_plane_size size,
                           tb_image *copy, tb_log *log) {
    tb_image plane = {0};
    TB_TRY(tb_plane_extract(&map->image, map->convention, side, &plane, log));
    tb_status status = tb_plane_resize(&plane, size, log);
    if (status == TB_OK) {
        status = pack(&plane, copy, log);
    }
    tb_image_free(&plane);
    return status;
}

tb_status mask_origin_make(const map_file *map, tb_face_side side, const tb_image *mask,
                           tb_image *copy, tb_log *log) {
    TB_TRY(copy_side(map, side, (tb_plane_size){mask->width, mask->height}, copy, log));
    tb_tag *tag = &copy->tag;
    tb_tag_set(tag, "kind", MASK_ORIGIN_KIND);
    tb_tag_set(tag, "target", "%s", tb_face_target_name((int)map->convention.target));
    tb_tag_set(tag, "side", "%s", mask_side_name((int)side));
    tb_tag_set(tag, "uv", "%d", map->convention.uv_set);
    tb_tag_set(tag, "width", "%d", copy->width);
    tb_tag_set(tag, "height", "%d", copy->height);
    tb_tag_set(tag, "sum", "%u", (unsigned)checksum_of(copy));
    return tb_carry_on(log);
}

static int target_of(const tb_tag *tag) {
    char name[TB_TAG_SIZE];
    tb_tag_get(tag, "target", name);
    return tb_find_name(tb_face_target_name, name);
}

/* A length in texels, or 0 for one that makes no sense. */
static int length_of(const tb_tag *tag, const char *key) {
    double length = tb_tag_number(tag, key, 0);
    return length >= 1 && length <= TB_MAX_SIDE ? (int)length : 0;
}

bool mask_origin_is_for(const tb_tag *tag, tb_face_side side) {
    return tb_tag_is(tag, "kind", MASK_ORIGIN_KIND) &&
           tb_tag_is(tag, "side", mask_side_name((int)side)) && target_of(tag) >= 0 &&
           length_of(tag, "width") > 0 && length_of(tag, "height") > 0;
}

/* It needs only the tag, so it holds for a document that was resized or turned grey. */
static tb_status is_copy_of(const tb_tag *tag, const map_file *base, tb_face_side side, bool *same,
                            tb_log *log) {
    tb_plane_size size = {length_of(tag, "width"), length_of(tag, "height")};
    tb_image fresh = {0};
    tb_status status = copy_side(base, side, size, &fresh, log);
    *same = status == TB_OK && target_of(tag) == (int)base->convention.target &&
            has_checksum(tag, &fresh);
    tb_image_free(&fresh);
    return status;
}

/* Leaves `plane` empty if the copy's pixels are not those that were written. */
static tb_status read_plane(const tb_image *copy, tb_image *plane, tb_log *log) {
    if (!copy->pixels) {
        return TB_OK;
    }
    const tb_rearrangement as_written = {.channels = "rgb", .depth = TB_U8};
    tb_image bytes = {0};
    TB_TRY(tb_image_rearrange(copy, &as_written, &bytes, log));
    tb_status status =
        has_checksum(&copy->tag, &bytes) ? unpack(&bytes, plane, log) : tb_carry_on(log);
    tb_image_free(&bytes);
    return status;
}

tb_status mask_origin_recall(const tb_image *copy, const map_file *base, const char *base_path,
                             tb_face_side side, tb_face_origin *origin, tb_log *log) {
    bool same = false;
    TB_TRY(is_copy_of(&copy->tag, base, side, &same, log));
    if (same) {
        return TB_OK;
    }
    if (tb_tag_number(&copy->tag, "uv", 0) != base->convention.uv_set) {
        return tb_fail(log, TB_BAD_INPUT,
                       "the masks were cut from a map on another UV set than %s, where their "
                       "strokes would be out of place; give that map as `base`, and move the "
                       "result with face transfer",
                       base_path);
    }
    origin->target = (tb_face_target_id)target_of(&copy->tag);
    TB_TRY(read_plane(copy, &origin->plane, log));
    return origin->plane.pixels
               ? TB_OK
               : tb_fail(log, TB_BAD_INPUT,
                         "the masks were cut from another map than %s, and their copy of that map "
                         "was painted on, resized or converted, so the strokes cannot be told from "
                         "it; give that map as `base`, or cut new masks with face masks",
                         base_path);
}
