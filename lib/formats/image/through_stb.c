/* Decodes through stb_image, in a call that a cancel ends at once. */
#include "base/errand.h"
#include "base/session.h"
#include "formats/image/codecs.h"

#include <errno.h>
#include <limits.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

#define LONG_CALL_TEXELS (1 << 20) /* up to some 30 ms */

typedef struct decoding {
    tb_span bytes;
    tb_image image;
    const char *reason; /* of a failure */
    bool out_of_memory;
    uint8_t copy[]; /* of the bytes, for an errand */
} decoding;

static void decode(void *state) {
    decoding *self = state;
    tb_image *image = &self->image;
    int size = (int)self->bytes.size;
    errno = 0;
    if (image->depth == TB_U16) {
        image->pixels = stbi_load_16_from_memory(self->bytes.data, size, &image->width,
                                                 &image->height, &image->channels, 0);
    } else {
        image->pixels = stbi_load_from_memory(self->bytes.data, size, &image->width, &image->height,
                                              &image->channels, 0);
    }
    self->reason = stbi_failure_reason() ? stbi_failure_reason() : "bad data";
    self->out_of_memory = errno == ENOMEM || strcmp(self->reason, "too large") == 0;
}

static void discard(void *state) {
    free(((decoding *)state)->image.pixels);
    free(state);
}

static bool needs_errand(tb_span bytes) {
    int width = 0;
    int height = 0;
    return tb_errand_is_useful() &&
           stbi_info_from_memory(bytes.data, (int)bytes.size, &width, &height, NULL) &&
           (int64_t)width * height >= LONG_CALL_TEXELS;
}

tb_status tb_decode_with_stb(tb_span bytes, const char *name, tb_image *image, tb_log *log) {
    if (bytes.size > INT_MAX) {
        return tb_fail(log, TB_UNSUPPORTED, "the file is over the limit of 2 GiB for an image");
    }
    bool apart = needs_errand(bytes);
    decoding *self = tb_alloc(1, sizeof *self + (apart ? bytes.size : 0));
    if (!self) {
        return tb_out_of_memory(log);
    }
    self->image = *image;
    self->bytes = apart ? (tb_span){memcpy(self->copy, bytes.data, bytes.size), bytes.size} : bytes;
    if (!apart) {
        decode(self);
    } else if (!tb_errand_run(decode, discard, self)) {
        return tb_carry_on(log);
    }
    *image = self->image;
    tb_status status = TB_OK;
    if (!image->pixels && self->out_of_memory) {
        status = tb_out_of_memory(log);
    } else if (!image->pixels) {
        status =
            tb_fail(log, TB_BAD_INPUT, "the %s is damaged (%s); save it again", name, self->reason);
    }
    free(self);
    return status;
}
