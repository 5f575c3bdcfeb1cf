/* Reading, storing and sampling the texels of an image. */
#ifndef TOONBAKE_IMAGE_IMAGE_H
#define TOONBAKE_IMAGE_IMAGE_H

#include "base/parallel.h"
#include "base/status.h"
#include "base/vector.h"
#include "toonbake/image.h"

/* A texel's channels, as a shader numbers them. */
enum { TB_RED, TB_GREEN, TB_BLUE, TB_ALPHA };

/* "8", "16", "half", "float", then NULL. */
const char *tb_depth_name(int depth);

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

/* Samples as floats, where a whole code's range is 0 to 1. Storing to codes rounds and clamps. */
void tb_samples_load(const void *samples, tb_depth depth, float *values, size_t count);
void tb_samples_store(void *samples, tb_depth depth, const float *values, size_t count);

/* One row of width × channels floats. */
void tb_image_load_row(const tb_image *image, int y, float *values);
void tb_image_store_row(tb_image *image, int y, const float *values);

/* A bilinear tap with clamped edges. (0, 0) is the top left corner of the image. */
tb_vec4 tb_image_sample(const tb_image *image, float u, float v);

/* Runs `fill` on ranges of a new image's rows, and frees the image if that fails. */
tb_status tb_image_fill_rows(tb_image *image, tb_task *fill, void *context, tb_log *log);

#endif
