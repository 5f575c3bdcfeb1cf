/* Images in memory. Row 0 is the top. Values are as stored: never premultiplied or converted. */
#ifndef TOONBAKE_IMAGE_IMAGE_H
#define TOONBAKE_IMAGE_IMAGE_H

#include "base/status.h"
#include "base/vector.h"

/* TB_HALF samples are floats in memory, and are rounded when they are written. */
typedef enum tb_depth { TB_U8, TB_U16, TB_HALF, TB_FLOAT } tb_depth;

/* What a file says of its values. A tag never changes them. */
typedef enum tb_transfer {
    TB_UNTAGGED, /* data */
    TB_SRGB,     /* PNG's sRGB chunk, a colour profile, or a gamma other than 1 */
    TB_LINEAR    /* EXR, or a PNG gamma of 1 */
} tb_transfer;

#define TB_TAG_SIZE 256 /* the size of TGA's id field, the smallest place that a tag goes */

/* How an asset was made, as "key=value" words. Read and write it with toonbake/tag.h. */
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

/* "8", "16", "half", "float", then NULL. */
const char *tb_depth_name(int depth);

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

/* A texel's first sample. */
static inline void *tb_image_at(const tb_image *image, int x, int y) {
    return (uint8_t *)tb_image_row(image, y) +
           (size_t)x * (size_t)image->channels * tb_sample_size(image->depth);
}

static inline bool tb_image_has_alpha(const tb_image *image) {
    return image->channels == 2 || image->channels == 4;
}

/* Refuses what is empty or over the limits, before anything is allocated. */
tb_status tb_image_check_size(int64_t width, int64_t height, int channels, tb_depth depth,
                              tb_log *log);

/* A zeroed, untagged image. */
tb_status tb_image_create(tb_image *image, int width, int height, int channels, tb_depth depth,
                          tb_log *log);

/* Safe on a zeroed or freed image. */
void tb_image_free(tb_image *image);

/* Samples as floats, where a whole code's range is 0 to 1. Storing to codes rounds and clamps. */
void tb_samples_load(const void *samples, tb_depth depth, float *values, size_t count);
void tb_samples_store(void *samples, tb_depth depth, const float *values, size_t count);

/* One row of width × channels floats. */
void tb_image_load_row(const tb_image *image, int y, float *values);
void tb_image_store_row(tb_image *image, int y, const float *values);

/* One texel as a shader sees it: grey fills RGB, and a missing alpha is 1. */
tb_vec4 tb_image_texel(const tb_image *image, int x, int y);

/* A bilinear tap with clamped edges. (0, 0) is the top left corner of the image. */
tb_vec4 tb_image_sample(const tb_image *image, float u, float v);

/* A copy with its tags, at another depth or channel count. Grey is taken from R, and fills RGB. */
tb_status tb_image_convert(const tb_image *source, int channels, tb_depth depth, tb_image *copy,
                           tb_log *log);

#endif
