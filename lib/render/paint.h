/* Shades the tiles of a view into pictures. */
#ifndef TOONBAKE_RENDER_PAINT_H
#define TOONBAKE_RENDER_PAINT_H

#include "render/batch.h"

/* Where a frame shows a part with a face map. A new face map can change no other tile. */
typedef struct face_tiles {
    bool *shown;             /* by tile; filled by the painting of a whole frame */
    const tb_image *earlier; /* or NULL: that frame, of which only those tiles are painted again */
} face_tiles;

/* Pictures that differ only in the key light. */
typedef struct painting {
    shading frame;
    const tb_image *edges; /* or NULL */
    const tb_image *bloom; /* or NULL */
    size_t count;
    const tb_vec3 *toward_key;
    const depth_map *shadow_maps; /* or NULL */
    face_tiles faces;
    tb_image *pictures; /* zeroed, or a copy of `faces.earlier` */
} painting;

tb_status tb_paint_pictures(const painting *task, tb_log *log);

/* What a context lends to the rendering of a single frame. Either part may be zero. */
typedef struct render_loan {
    const depth_lender *depths;
    face_tiles faces;
} render_loan;

/* As tb_render_sweep, with a loan. */
tb_status tb_render_borrowing(const tb_stage *stage, const tb_render_options *options,
                              render_loan loan, const tb_vec2 *directions, size_t count,
                              tb_image *frames, tb_log *log);

#endif
