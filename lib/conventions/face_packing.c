/* Sixteen bits in two 8-bit channels, for engines that cut every PNG to 8 bits. The high bytes stay
 * in R and G, so a shader that knows nothing of this still reads the 8-bit map. */
#include "base/parallel.h"
#include "conventions/face_target.h"
#include "conventions/tag.h"

#define PACKED_KEY "packed"
#define LOW_BYTES 2 /* a side's low byte lies so many channels after its high byte */

typedef struct packing {
    const tb_image *from;
    tb_image *to;
} packing;

bool tb_face_is_packed(const tb_tag *tag) {
    return tb_tag_is(tag, "kind", "face") && tb_tag_is(tag, PACKED_KEY, "1");
}

static void pack_rows(const void *context, uint32_t first, uint32_t end) {
    const packing *self = context;
    bool two_sides = self->to->channels == 4;
    for (int y = (int)first; y < (int)end; y++) {
        const uint16_t *codes = tb_image_row(self->from, y);
        uint8_t *bytes = tb_image_row(self->to, y);
        for (int x = 0; x < self->to->width; x++) {
            uint16_t other = codes[two_sides];
            bytes[0] = (uint8_t)(codes[0] >> 8);
            bytes[1] = (uint8_t)(other >> 8);
            bytes[LOW_BYTES] = (uint8_t)codes[0];
            if (two_sides) {
                bytes[1 + LOW_BYTES] = (uint8_t)other;
            }
            codes += self->from->channels;
            bytes += self->to->channels;
        }
    }
}

static void unpack_rows(const void *context, uint32_t first, uint32_t end) {
    const packing *self = context;
    bool two_sides = self->to->channels > 1;
    for (int y = (int)first; y < (int)end; y++) {
        const uint8_t *bytes = tb_image_row(self->from, y);
        uint16_t *codes = tb_image_row(self->to, y);
        for (int x = 0; x < self->to->width; x++) {
            codes[0] = (uint16_t)(bytes[0] << 8 | bytes[LOW_BYTES]);
            if (two_sides) {
                codes[1] = (uint16_t)(bytes[1] << 8 | bytes[1 + LOW_BYTES]);
                codes[2] = codes[0] || codes[1] ? UINT16_MAX : 0; /* the island */
            }
            bytes += self->from->channels;
            codes += self->to->channels;
        }
    }
}

static tb_status replace(tb_image *map, int channels, tb_depth depth, tb_range_work *rows,
                         tb_log *log) {
    tb_image copy = {0};
    TB_TRY(tb_image_create(&copy, map->width, map->height, channels, depth, log));
    tb_parallel_ranges((uint32_t)map->height, tb_rows_per_range((size_t)map->width), rows,
                       &(packing){map, &copy});
    copy.tag = map->tag;
    copy.transfer = map->transfer;
    tb_image_free(map);
    *map = copy;
    return TB_OK;
}

tb_status tb_face_pack(tb_image *map, tb_log *log) {
    tb_face_convention convention;
    TB_TRY(tb_face_tag_read(&map->tag, &convention, log));
    const tb_face_target *target = tb_face_target_get(convention.target);
    if (!target->packs) {
        return tb_fail(log, TB_BAD_USAGE,
                       "the shader of the target %s cannot read a packed map; use `depth` 16, or "
                       "`target` linear, cosine or two-sided",
                       target->name);
    }
    if (map->depth != TB_U16 || map->channels != target->channels || convention.channels != 0) {
        return tb_fail(log, TB_BAD_USAGE,
                       "a packed map leaves no room for this texture's other channels; write an "
                       ".exr instead of `depth` packed");
    }
    TB_TRY(replace(map, target->other_channel >= 0 ? 4 : 3, TB_U8, pack_rows, log));
    tb_tag_set(&map->tag, PACKED_KEY, "1");
    return TB_OK;
}

tb_status tb_face_unpack(tb_image *map, tb_log *log) {
    if (!tb_face_is_packed(&map->tag)) {
        return TB_OK;
    }
    tb_face_convention convention;
    TB_TRY(tb_face_tag_read(&map->tag, &convention, log));
    const tb_face_target *target = tb_face_target_get(convention.target);
    int needed = target->other_channel >= 0 ? 4 : 3;
    if (!target->packs || map->depth != TB_U8 || map->channels < needed) {
        return tb_fail(log, TB_BAD_INPUT,
                       "its tag says that it is a packed face map, but its depth or its channels "
                       "were changed since; bake it again");
    }
    TB_TRY(replace(map, target->channels, TB_U16, unpack_rows, log));
    tb_tag_remove(&map->tag, PACKED_KEY);
    return TB_OK;
}
