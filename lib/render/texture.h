/* Textures, filtered in linear light as a GPU filters them. */
#ifndef TOONBAKE_RENDER_TEXTURE_H
#define TOONBAKE_RENDER_TEXTURE_H

#include "mesh/scene.h"
#include "render/lanes.h"

#define MAX_LEVELS 15

typedef enum texture_use {
    COLOR_TEXTURE, /* sRGB unless it says otherwise, with mipmaps */
    DATA_TEXTURE,  /* stored codes, with mipmaps */
    DATA_FIELD,    /* stored codes, without */
    COLOR_TABLE    /* a ramp or LUT */
} texture_use;

/* An 8-bit image is sampled where it lies, through `decode`. Any other becomes linear RGBA, and
 * mipmaps are always that, at 16 bits. */
typedef struct texture {
    tb_image image;
    float decode[256];
    int level_count;
    uint16_t *levels[MAX_LEVELS]; /* from 1; one block */
    float least_alpha;
    bool lent; /* the image is not its own to free */
} texture;

/* Takes over `image`, whatever the result. */
tb_status tb_texture_create(texture *self, tb_image *image, texture_use use, tb_log *log);

/* The same for an 8-bit image that outlives the texture, and any use but COLOR_TABLE. */
tb_status tb_texture_borrow(texture *self, const tb_image *image, texture_use use, tb_log *log);
void tb_texture_free(texture *self);

/* Bilinear taps at the full size, with the wrap of `how` but not its transform. */
void tb_texture_tap(const texture *self, const tb_texture *how, const float *u, const float *v,
                    int count, lanes4 *out);

/* Trilinear taps, with the transform too. */
void tb_texture_sample(const texture *self, const tb_texture *how, const uv_lanes *places,
                       int count, lanes4 *out);

#endif
