/* Resampling kernels, and resizing images with them. */
#ifndef TOONBAKE_IMAGE_RESAMPLE_H
#define TOONBAKE_IMAGE_RESAMPLE_H

#include "image/image.h"

typedef enum tb_filter {
    TB_FILTER_NEAREST,
    TB_FILTER_BOX,
    TB_FILTER_TRIANGLE,
    TB_FILTER_MITCHELL,
    TB_FILTER_CATMULL_ROM,
    TB_FILTER_KEYS,     /* the cubic with a = -0.75, as in OpenCV */
    TB_FILTER_LANCZOS,  /* three lobes */
    TB_FILTER_LANCZOS4, /* as in OpenCV */
    TB_FILTER_HAMMING,  /* as in Pillow */
    TB_FILTER_AREA      /* each texel by how much of it the new texel covers */
} tb_filter;

const char *tb_filter_name(int filter); /* NULL past the last */

/* What a kernel reads beyond the border. */
typedef enum tb_edge {
    TB_EDGE_TRIM, /* nothing: the weights that are left are scaled to sum to 1 */
    TB_EDGE_CLAMP,
    TB_EDGE_MIRROR
} tb_edge;

const char *tb_edge_name(int edge); /* NULL past the last */

typedef struct tb_resampler {
    tb_filter filter;
    tb_edge edge;
    bool widen; /* stretch the kernel when shrinking, so that every texel counts */
    /* The values are sRGB colours, to be mixed in linear light. Otherwise they are mixed as they
     * are stored, as data must be. Alpha is always data. */
    bool linear_light;
} tb_resampler;

/* Catmull-Rom, trimmed and widened, on the values as they are stored. */
tb_resampler tb_resample_defaults(void);

/* The most texels that one new texel reads when `from` texels become `to`. */
int tb_resample_reach(const tb_resampler *how, int from, int to);

/* Fills `weights`, which holds tb_resample_reach values that sum to 1, for the new texel `index`,
 * and returns the old texel that the first weight is for. All of them lie inside the image. */
int tb_resample_weights(const tb_resampler *how, int from, int to, int index, float *weights);

/* A resized copy, with the source's channels, depth and tags. Each channel is filtered alone, so
 * colour under zero alpha survives. A side that keeps its length is not filtered. */
tb_status tb_image_resize(const tb_image *source, int width, int height, const tb_resampler *how,
                          tb_image *resized, tb_log *log);

#endif
