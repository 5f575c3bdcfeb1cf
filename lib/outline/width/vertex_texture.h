/* Widths as a texture for MToon, which reads it at the vertices alone. */
#ifndef TOONBAKE_OUTLINE_WIDTH_VERTEX_TEXTURE_H
#define TOONBAKE_OUTLINE_WIDTH_VERTEX_TEXTURE_H

#include "image/image.h"

typedef struct tb_vertex_width {
    tb_vec2 uv; /* with v down the image, which repeats */
    float width;
} tb_vertex_width;

/* Gives each vertex the texels of its own tap. Where vertices share texels, as strands of hair do,
 * the widest wins, so that no line is lost. G is the width. So is R, which with `srgb_red` is
 * encoded as Unity's MToon 0.x reads it. Free `texture` whatever the result. */
tb_status tb_draw_vertex_widths(const tb_vertex_width *vertices, size_t count, bool srgb_red,
                                tb_image *texture, tb_log *log);

#endif
