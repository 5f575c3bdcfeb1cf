/* Where baked curvature is kept, and what its values mean.
 *
 * It takes one channel of one vertex attribute, which that attribute's tag names, or it is a grey
 * texture. A stored value times `scale` is 1/r in 1/mm. */
#ifndef TOONBAKE_CONVENTIONS_CURVATURE_STORE_H
#define TOONBAKE_CONVENTIONS_CURVATURE_STORE_H

#include "conventions/lut_axes.h"
#include "mesh/scene.h"

#define TB_CURVATURE_BAKE "curvature" /* its name for toonbake/vertex_channels.h */

typedef struct tb_curvature_store {
    tb_slot slot;  /* of a mesh's bake; for a texture, the UV set that it lies on */
    int channel;   /* 0 to 3; a texture's is 0 */
    float scale;   /* the curvature that a stored 1 stands for, in 1/mm */
    bool physical; /* values are in 1/mm, and not scaled to fill a LUT's v from 0 to 1 */
} tb_curvature_store;

/* The stored value of a curvature in 1/mm. Scaled values stop at 1. */
static inline float tb_curvature_encode(const tb_curvature_store *store, float curvature) {
    return store->physical ? curvature : tb_saturate(curvature / store->scale);
}

static inline float tb_curvature_decode(const tb_curvature_store *store, float stored) {
    return stored * store->scale;
}

/* The v at which a shader taps a skin LUT for a stored value. */
static inline float tb_curvature_lut_v(const tb_curvature_store *store, const tb_lut_axes *axes,
                                       float stored) {
    return store->physical ? tb_lut_v(axes, stored) : stored;
}

/* Adds the scale and the units to a tag. */
void tb_curvature_tag_units(const tb_curvature_store *store, tb_tag *tag);

/* Whether an attribute of the mesh holds a bake. tb_channels_cover tells which runs it covers. */
bool tb_curvature_find(const tb_mesh *mesh, tb_curvature_store *store);

/* Tags a texture as `kind=curvature`, which is data. */
void tb_curvature_tag_image(const tb_curvature_store *store, tb_image *image);

/* Whether the tag is a curvature texture's. If not, `store` is what to assume of an untagged one:
 * scaled values on UV set 0. */
bool tb_curvature_read_image(const tb_image *image, tb_curvature_store *store);

#endif
