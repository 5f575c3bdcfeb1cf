/* Packing a lightmap's channels, and finding the levels in them. To unpack one, take each channel
 * with tb_image_rearrange. */
#ifndef TOONBAKE_LIGHTMAP_LIGHTMAP_H
#define TOONBAKE_LIGHTMAP_LIGHTMAP_H

#include "conventions/lightmap_layout.h"
#include "conventions/ramp_layout.h"

#define TB_SOURCE_GREY (-1)

/* What fills one channel. */
typedef struct tb_lightmap_source {
    const char *name;      /* for messages */
    const tb_image *image; /* or NULL for `value` everywhere */
    /* The image's channel, 0 to 3, as it is stored. Or TB_SOURCE_GREY: the image must be grey, and
     * it lies over `value` where it is transparent. */
    int channel;
    float value;
} tb_lightmap_source;

typedef struct tb_lightmap_options {
    tb_lightmap_layout layout;
    tb_lightmap_source sources[4];
    int size[2]; /* 0: the images', which must agree */
    tb_depth depth;
} tb_lightmap_options;

/* Every channel at its neutral value, in 8 bits. */
tb_lightmap_options tb_lightmap_defaults(tb_lightmap_layout layout);

/* The lightmap is RGBA, and tagged with its layout. */
tb_status tb_lightmap_pack(const tb_lightmap_options *options, tb_image *lightmap, tb_log *log);

/* Moves each id in the alpha of a packed lightmap to a material's code, and counts those that
 * moved. A soft edge between two ids is parted between them, and takes no third. */
tb_status tb_lightmap_snap_ids(tb_image *lightmap, tb_ramp_layout materials, size_t *snapped,
                               tb_log *log);

/* The materials that the tag records, or else genshin's. */
tb_ramp_layout tb_lightmap_materials(const tb_image *lightmap);

#define TB_CODE_COUNT 256
#define TB_MAX_LEVELS 12

/* Counts the texels of each 8-bit code in R, G, B and A, as a shader sees them. It stops early
 * if the run is cancelled. */
void tb_lightmap_histogram(const tb_image *lightmap, size_t counts[4][TB_CODE_COUNT]);

/* A code, with the noise around it. */
typedef struct tb_level {
    int code;
    int low;
    int high;
    size_t texels;
} tb_level;

/* The commonest levels of one channel by rising code, and how many there are. What they leave out,
 * such as a gradient, is counted in `rest`. */
int tb_lightmap_levels(const size_t counts[TB_CODE_COUNT], tb_level levels[TB_MAX_LEVELS],
                       size_t *rest);

#endif
