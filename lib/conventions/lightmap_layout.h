/* What each channel of a lightmap means. Its values are data: never sRGB-decoded or premultiplied.
 * The codes of material ids, and the band that each selects, are in toonbake/ramp_layout.h. */
#ifndef TOONBAKE_CONVENTIONS_LIGHTMAP_LAYOUT_H
#define TOONBAKE_CONVENTIONS_LIGHTMAP_LAYOUT_H

#include "image/image.h"
#include "toonbake/layouts.h"

typedef enum tb_lightmap_role {
    TB_ROLE_SPECULAR,       /* R. genshin: which kind of highlight; ilm: its strength */
    TB_ROLE_SHADOW,         /* G. 0 is always dark, 0.5 follows the light, 1 is always lit */
    TB_ROLE_SPECULAR_SHAPE, /* B. genshin: where the highlight may show; ilm: its size */
    TB_ROLE_MATERIAL,       /* A in genshin: the id that selects a ramp's band */
    TB_ROLE_LINES,          /* A in ilm: 0 is ink and 1 is none */
    TB_ROLE_COUNT
} tb_lightmap_role;

/* Each gives NULL past the last. */
const char *tb_lightmap_layout_name(int layout);
const char *tb_lightmap_role_name(int role);

typedef struct tb_lightmap_channel {
    tb_lightmap_role role;
    const char *meaning; /* in this layout's own words */
    float neutral;       /* what stands where nothing was painted */
    bool steps;          /* its values name things, so a mix of two is a third thing */
} tb_lightmap_channel;

/* The layout's R, G, B and A. */
const tb_lightmap_channel *tb_lightmap_channels(tb_lightmap_layout layout);

/* The channel, 0 to 3, that has the role, or -1. */
int tb_lightmap_find_role(tb_lightmap_layout layout, tb_lightmap_role role);

/* Tags the image as a lightmap, which is data and has no transfer. */
void tb_lightmap_layout_write(tb_lightmap_layout layout, tb_image *image);

/* Sets `layout` from the tag, and leaves it alone for an untagged image, which by custom is
 * genshin. Fails on another kind of asset, and on a layout that this release does not know. */
tb_status tb_lightmap_layout_read(const tb_image *image, tb_lightmap_layout *layout, tb_log *log);

#endif
