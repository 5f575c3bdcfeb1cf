#include "image/rearrange.h"

#include "base/kernel.h"
#include "base/text.h"
#include "image/color.h"

#include <string.h>

#define STRETCH 256 /* texels converted at a time, on the stack */

const char *tb_flip_name(int flip) {
    static const char *const names[] = {"none", "horizontal", "vertical", "both", NULL};
    return names[flip];
}

/* What fills a new channel: a place in the old texel, or else a constant. */
typedef struct pick {
    int offset;
    float constant;
} pick;

static tb_status parse_picks(const tb_image *source, const char *letters, pick picks[4], int *count,
                             tb_log *log) {
    size_t length = strlen(letters);
    if (length < 1 || length > 4 || strspn(letters, "rgbaRGBA01") != length) {
        return tb_fail(
            log, TB_BAD_USAGE,
            "'%s' names no channels; write one to four of r, g, b, a, 0 and 1, as in bgra",
            letters);
    }
    *count = (int)length;
    for (int c = 0; c < *count; c++) {
        int channel = (int)strcspn("rgba", (char[]){tb_lower(letters[c]), 0});
        picks[c] = (pick){channel < 4 ? tb_image_channel_offset(source, channel) : -1,
                          letters[c] == '0' ? 0 : 1};
    }
    return TB_OK;
}

static void rearrange_stretch(const tb_image *source, const tb_rearrangement *how,
                              const pick picks[4], tb_image *copy, int x, int y) {
    int count = tb_min_int(STRETCH, source->width - x);
    bool mirrored = how->flip & TB_FLIP_HORIZONTAL;
    const uint8_t *from =
        tb_image_row(source, how->flip & TB_FLIP_VERTICAL ? copy->height - 1 - y : y);
    size_t first = (size_t)(mirrored ? source->width - x - count : x) * (size_t)source->channels;
    float read[STRETCH * 4];
    float written[STRETCH * 4];
    tb_samples_load(from + first * tb_sample_size(source->depth), source->depth, read,
                    (size_t)count * (size_t)source->channels);
    int start = mirrored ? (count - 1) * source->channels : 0;
    int step = mirrored ? -source->channels : source->channels;
    for (int c = 0; c < copy->channels; c++) {
        float plane[STRETCH];
        pick chosen = picks[c];
        for (int i = 0; i < count; i++) {
            plane[i] = chosen.offset < 0 ? chosen.constant : read[start + i * step + chosen.offset];
        }
        if (how->curve != TB_UNTAGGED && c != tb_image_channel_offset(copy, 3)) {
            (how->curve == TB_SRGB ? tb_linear_to_srgb_all : tb_srgb_to_linear_all)(plane,
                                                                                    (size_t)count);
        }
        for (int i = 0; i < count; i++) {
            written[i * copy->channels + c] = plane[i];
        }
    }
    uint8_t *to = tb_image_row(copy, y);
    tb_samples_store(to + (size_t)x * (size_t)copy->channels * tb_sample_size(copy->depth),
                     copy->depth, written, (size_t)count * (size_t)copy->channels);
}

/* As rearrange_stretch, for a whole row whose bytes only move. */
static void move_bytes(const tb_image *source, tb_flip flip, const pick picks[4], tb_image *copy,
                       int y) {
    const ptrdiff_t width = source->width;
    const ptrdiff_t channels = copy->channels;
    const ptrdiff_t step = flip & TB_FLIP_HORIZONTAL ? -source->channels : source->channels;
    const uint8_t *from = tb_image_at(source, step < 0 ? source->width - 1 : 0,
                                      flip & TB_FLIP_VERTICAL ? copy->height - 1 - y : y);
    uint8_t *to = tb_image_row(copy, y);
    for (ptrdiff_t c = 0; c < channels; c++) {
        const int offset = picks[c].offset;
        const uint8_t constant = picks[c].constant > 0 ? UINT8_MAX : 0;
        for (ptrdiff_t x = 0; x < width; x++) {
            to[x * channels + c] = offset < 0 ? constant : from[x * step + offset];
        }
    }
}

typedef struct rearranging {
    const tb_image *source;
    const tb_rearrangement *how;
    const pick *picks;
    tb_image *copy;
} rearranging;

static tb_status rearrange_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const rearranging *self = context;
    bool only_moves = self->source->depth == TB_U8 && self->how->depth == TB_U8 &&
                      self->how->curve == TB_UNTAGGED;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        if (only_moves) {
            move_bytes(self->source, self->how->flip, self->picks, self->copy, y);
            continue;
        }
        for (int x = 0; x < self->source->width; x += STRETCH) {
            rearrange_stretch(self->source, self->how, self->picks, self->copy, x, y);
        }
    }
    return TB_OK;
}

tb_status tb_image_rearrange(const tb_image *source, const tb_rearrangement *how, tb_image *copy,
                             tb_log *log) {
    *copy = (tb_image){0};
    pick picks[4] = {{0}, {1}, {2}, {3}};
    int channels = source->channels;
    if (how->channels) {
        TB_TRY(parse_picks(source, how->channels, picks, &channels, log));
    }
    TB_TRY(tb_image_create(copy, source->width, source->height, channels, how->depth, log));
    copy->tag = source->tag;
    copy->transfer = how->curve == TB_UNTAGGED ? source->transfer : how->curve;
    return tb_image_fill_rows(copy, rearrange_rows, &(rearranging){source, how, picks, copy}, log);
}
