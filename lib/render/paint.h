/* Shades the tiles of a view into pictures. */
#ifndef TOONBAKE_RENDER_PAINT_H
#define TOONBAKE_RENDER_PAINT_H

#include "render/batch.h"

/* Pictures that differ only in the key light. */
typedef struct painting {
    shading frame;
    const tb_image *edges; /* or NULL */
    const tb_image *bloom; /* or NULL */
    size_t count;
    const tb_vec3 *toward_key;
    const depth_map *shadow_maps; /* or NULL */
    tb_image *pictures;           /* zeroed */
} painting;

tb_status tb_paint_pictures(const painting *task, tb_log *log);

#endif
