/* Images in memory. Row 0 is the top. Values are as stored: never premultiplied or converted. */
#ifndef TOONBAKE_IMAGE_H
#define TOONBAKE_IMAGE_H

#include "toonbake/base.h"

TB_BEGIN_C

/* TB_HALF samples are floats in memory, and are rounded when they are written. */
typedef enum tb_depth { TB_U8, TB_U16, TB_HALF, TB_FLOAT } tb_depth;

/* What a file says of its values. A tag never changes them. */
typedef enum tb_transfer {
    TB_UNTAGGED, /* data */
    TB_SRGB,     /* PNG's sRGB chunk, a colour profile, or a gamma other than 1 */
    TB_LINEAR    /* EXR, or a PNG gamma of 1 */
} tb_transfer;

#define TB_TAG_SIZE 256 /* the size of TGA's id field, the smallest place that a tag goes */

/* How an asset was made, as "key=value" words. docs/reference/images.md lists the keys. */
typedef struct tb_tag {
    char text[TB_TAG_SIZE];
} tb_tag;

typedef struct tb_image {
    int width;
    int height;
    int channels; /* 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA */
    tb_depth depth;
    void *pixels; /* interleaved, with no gap between rows, in the machine's byte order */
    tb_transfer transfer;
    tb_tag tag;
} tb_image;

static inline size_t tb_sample_size(tb_depth depth) {
    if (depth == TB_U8) {
        return 1;
    }
    return depth == TB_U16 ? 2 : 4;
}

static inline size_t tb_image_row_size(const tb_image *image) {
    return (size_t)image->width * (size_t)image->channels * tb_sample_size(image->depth);
}

static inline void *tb_image_row(const tb_image *image, int y) {
    return (uint8_t *)image->pixels + (size_t)y * tb_image_row_size(image);
}

/* A zeroed, untagged image. */
TB_API tb_status tb_image_create(tb_image *image, int width, int height, int channels,
                                 tb_depth depth, tb_log *log);

/* Safe on a zeroed or freed image. */
TB_API void tb_image_free(tb_image *image);

/* One texel as a shader sees it: grey fills RGB, and a missing alpha is 1. */
TB_API tb_vec4 tb_image_texel(const tb_image *image, int x, int y);

/* A copy with its tags, at another depth or channel count. Grey is taken from R, and fills RGB. */
TB_API tb_status tb_image_convert(const tb_image *source, int channels, tb_depth depth,
                                  tb_image *copy, tb_log *log);

TB_END_C

#endif
