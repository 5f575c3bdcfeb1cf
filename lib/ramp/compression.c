/* BC1 gives each block of 4×4 texels two colours of 5, 6 and 5 bits, and two more between them. It
 * keeps equal rows equal, so a compressed atlas can look clean: only its colours give it away. */
#include "ramp/recover.h"

#define BLOCK 4
#define BLOCK_COLORS 4
/* One colour in 256 has so few bits by chance. This many different ones, in most blocks, do not. */
#define LEAST_ENDS 6

/* Decoders widen a value by rounding or by repeating its top bits. */
static bool is_widened(unsigned code, unsigned bits) {
    unsigned value = code >> (8 - bits);
    unsigned most = (1U << bits) - 1;
    return code == (value * UINT8_MAX + most / 2) / most ||
           code == ((value << (8 - bits)) | (value >> (2 * bits - 8)));
}

static bool is_end(uint32_t color) {
    return is_widened(color >> 16, 5) && is_widened((color >> 8) & UINT8_MAX, 6) &&
           is_widened(color & UINT8_MAX, 5);
}

/* Adds `color` if it is new, until there are `most`. */
static void note(uint32_t color, uint32_t *colors, int *count, int most) {
    for (int i = 0; i < *count; i++) {
        if (colors[i] == color) {
            return;
        }
    }
    if (*count < most) {
        colors[(*count)++] = color;
    }
}

static int block_colors(const tb_image *image, int left, int top, uint32_t *colors) {
    int count = 0;
    for (int y = top; y < top + BLOCK; y++) {
        for (int x = left; x < left + BLOCK; x++) {
            const uint8_t *texel = (const uint8_t *)tb_image_row(image, y) + x * image->channels;
            note((uint32_t)(texel[0] << 16 | texel[1] << 8 | texel[2]), colors, &count,
                 BLOCK_COLORS + 1);
        }
    }
    return count;
}

bool tb_ramp_is_compressed(const tb_image *image) {
    if (image->depth != TB_U8 || image->channels < 3) {
        return false;
    }
    uint32_t ends[LEAST_ENDS];
    int end_count = 0;
    bool between = false;
    for (int top = 0; top + BLOCK <= image->height; top += BLOCK) {
        for (int left = 0; left + BLOCK <= image->width; left += BLOCK) {
            uint32_t colors[BLOCK_COLORS + 1];
            int count = block_colors(image, left, top, colors);
            int others = 0;
            for (int i = 0; i < count; i++) {
                if (is_end(colors[i])) {
                    note(colors[i], ends, &end_count, LEAST_ENDS);
                } else {
                    others++;
                }
            }
            if (count > BLOCK_COLORS || others > BLOCK_COLORS - 2) {
                return false;
            }
            between = between || others > 0;
        }
    }
    return between && end_count == LEAST_ENDS;
}
