/* Copying an image with its channels, its direction, its curve or its depth changed. */
#ifndef TOONBAKE_IMAGE_REARRANGE_H
#define TOONBAKE_IMAGE_REARRANGE_H

#include "image/image.h"

typedef enum tb_flip { TB_FLIP_NONE, TB_FLIP_HORIZONTAL, TB_FLIP_VERTICAL, TB_FLIP_BOTH } tb_flip;

const char *tb_flip_name(int flip); /* NULL past the last */

typedef struct tb_rearrangement {
    /* One to four of r, g, b, a, 0 and 1, in any letter case: what fills each new channel. As in a
     * shader, grey is r, g and b, and a missing alpha is 1. NULL keeps the channels. */
    const char *channels;
    tb_flip flip; /* its two bits are the two directions */
    /* TB_LINEAR decodes sRGB, and TB_SRGB encodes it. Alpha stays, and so does all for TB_UNTAGGED.
     * It applies to the new channels. */
    tb_transfer curve;
    tb_depth depth;
} tb_rearrangement;

/* The copy has the source's tag, and its transfer unless there is a curve. */
tb_status tb_image_rearrange(const tb_image *source, const tb_rearrangement *how, tb_image *copy,
                             tb_log *log);

/* Where a texel keeps a shader's channel, 0 to 3, or -1 for a missing alpha. */
static inline int tb_image_channel_offset(const tb_image *image, int channel) {
    if (channel == 3) {
        return tb_image_has_alpha(image) ? image->channels - 1 : -1;
    }
    return image->channels >= 3 ? channel : 0;
}

#endif
