/* Unfilters in place, a whole texel at a time, and skips through the zeros of flat areas. */
#include "base/bytes.h"
#include "base/kernel.h"
#include "base/session.h"
#include "formats/deflate.h"
#include "formats/image/png_parts.h"

#include <stdlib.h>

#define RUN 48 /* bytes: whole texels of every size */
/* Rows move down by this much and more as they are unfiltered, so a wide store never reaches bytes
 * that are still to be read. It is also the room for a wide load past the end. */
#define LEAD 256
#define ROWS_BETWEEN_CANCELS 64

typedef uint8_t texel_bytes __attribute__((vector_size(8)));
typedef uint8_t wide __attribute__((vector_size(16)));
typedef int16_t texel_lanes __attribute__((vector_size(16)));

TB_INLINE texel_lanes load_texel(const uint8_t *bytes) {
    typedef uint64_t halves __attribute__((vector_size(16)));
    wide low = (wide)(halves){tb_load_uint(bytes, sizeof(texel_bytes), false), 0};
    return (texel_lanes)__builtin_shufflevector(low, (wide){0}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20,
                                                5, 21, 6, 22, 7, 23);
}

/* Each texel waits for the one to its left, so Paeth's rule is put in few steps from that one.
 * With `up` above the corner by `rise`, the guess is `left` unless that lies between the corner
 * less twice the rise and `up`. There it is `up` from the corner less half the rise, and the corner
 * below that. With `up` below the corner, all is mirrored, which `flip` does. */
TB_INLINE wide add_paeth(wide stored, texel_lanes left, texel_lanes up, texel_lanes corner) {
    texel_lanes flip = up < corner;
    texel_lanes high = up ^ flip;
    texel_lanes middle = corner ^ flip;
    texel_lanes rise = high - middle;
    texel_lanes place = left ^ flip;
    wide to_up = (wide)(high > place) & ((wide)up - (wide)left);
    wide on_to_corner = (wide)(middle - (rise >> 1) > place) & ((wide)corner - (wide)up);
    wide back_to_left = ~(wide)(place > middle - rise - rise) & ((wide)left - (wide)corner);
    return (stored + (wide)left + to_up) + (on_to_corner + back_to_left);
}

/* A sum of bytes wraps by itself, and leaves the lanes' high bytes at 0. */
TB_INLINE texel_lanes add_guess(int filter, texel_lanes stored, texel_lanes left, texel_lanes up,
                                texel_lanes corner) {
    if (filter == TB_PNG_PAETH) {
        return (texel_lanes)add_paeth((wide)stored, left, up, corner);
    }
    return (texel_lanes)((wide)stored + (wide)(filter == TB_PNG_SUB ? left : (left + up) >> 1));
}

TB_INLINE bool are_equal(const uint8_t *a, const uint8_t *b) {
    uint64_t differing = 0;
    for (size_t i = 0; i < RUN; i += sizeof differing) {
        differing |= tb_load_uint(a + i, sizeof differing, false) ^
                     tb_load_uint(b + i, sizeof differing, false);
    }
    return differing == 0;
}

TB_INLINE void unfilter_serial(int filter, const uint8_t *in, const uint8_t *above, size_t size,
                               size_t texel, uint8_t *out) {
    static const uint8_t zeros[RUN] = {0};
    const uint64_t own_bytes = UINT64_MAX >> (64 - 8 * texel);
    texel_lanes left = {0};
    texel_lanes corner = {0};
    bool repeats = false; /* the last run was one texel over and over */
    for (size_t i = 0; i < size;) {
        bool blank = i > 0 && i + RUN <= size && are_equal(in + i, zeros);
        if (blank && repeats && filter == TB_PNG_SUB) {
            memcpy(out + i, out + i - RUN, RUN);
            i += RUN;
            continue;
        }
        /* Where the left and corner texels agree, Paeth's guess is the one above. */
        if (blank && filter == TB_PNG_PAETH &&
            !((tb_load_uint(out + i - texel, 8, false) ^
               tb_load_uint(above + i - texel, 8, false)) &
              own_bytes)) {
            memcpy(out + i, above + i, RUN);
            i += RUN;
            left = corner = load_texel(above + i - texel);
            continue;
        }
        repeats = blank;
        for (size_t end = i + RUN < size ? i + RUN : size; i < end; i += texel) {
            texel_lanes up = load_texel(above + i);
            left = add_guess(filter, load_texel(in + i), left, up, corner);
            corner = up;
            texel_bytes bytes = __builtin_convertvector(left, texel_bytes);
            memcpy(out + i, &bytes, sizeof bytes);
        }
    }
}

TB_KERNEL static void unfilter(int filter, const uint8_t *in, const uint8_t *above, size_t size,
                               size_t texel, uint8_t *out) {
    if (filter == TB_PNG_NONE) {
        memmove(out, in, size);
    } else if (filter == TB_PNG_UP) {
        for (size_t i = 0; i < size; i++) {
            out[i] = (uint8_t)(in[i] + above[i]);
        }
    } else if (filter == TB_PNG_SUB) {
        unfilter_serial(TB_PNG_SUB, in, above, size, texel, out);
    } else if (filter == TB_PNG_PAETH) {
        unfilter_serial(TB_PNG_PAETH, in, above, size, texel, out);
    } else {
        unfilter_serial(TB_PNG_AVERAGE, in, above, size, texel, out);
    }
}

uint8_t *tb_png_unpack_rows(tb_span packed, size_t row_size, int height, size_t texel) {
    size_t size = (row_size + 1) * (size_t)height;
    uint8_t *rows = tb_alloc(LEAD + size + LEAD, 1);
    uint8_t *zeros = tb_alloc_zeroed(row_size + LEAD, 1);
    bool sound = rows && zeros && tb_inflate(packed, &rows, LEAD, size) == TB_OK;
    for (size_t y = 0; sound && y < (size_t)height; y++) {
        const uint8_t *in = rows + LEAD + y * (row_size + 1);
        uint8_t *out = rows + y * row_size;
        sound = in[0] <= TB_PNG_PAETH && (y % ROWS_BETWEEN_CANCELS > 0 || !tb_cancelled());
        unfilter(in[0], in + 1, y > 0 ? out - row_size : zeros, row_size, texel, out);
    }
    free(zeros);
    if (!sound) {
        free(rows);
    }
    return sound ? rows : NULL;
}
