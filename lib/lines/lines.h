/* Line art to a signed distance texture, stored as conventions/line_texture.h says. */
#ifndef TOONBAKE_LINES_LINES_H
#define TOONBAKE_LINES_LINES_H

#include "conventions/line_texture.h"

typedef enum tb_strokes { TB_STROKES_AUTO, TB_STROKES_DARK, TB_STROKES_LIGHT } tb_strokes;

/* "auto", "dark", "light", then NULL. */
const char *tb_strokes_name(int strokes);

typedef struct tb_lines_options {
    int size;        /* of the texture's longer side, or 0 for the art's */
    float spread;    /* texels of the texture from a stroke's edge to white: 1 or more */
    float threshold; /* the share of the ink's strength at which a stroke ends: above 0, below 1 */
    tb_strokes strokes;
    tb_depth depth;
    bool may_drop_pale; /* otherwise broad paint that is under the threshold is TB_BAD_INPUT */
} tb_lines_options;

tb_lines_options tb_lines_defaults(void);

/* Makes a tagged grey texture from strokes on paper or on transparency. A stroke too thin for the
 * texture is widened to a texel and a half, so that it stays unbroken. `found` is told the kind of
 * strokes. Art with none fails with TB_BAD_INPUT. */
tb_status tb_lines_bake(const tb_image *art, const tb_lines_options *options, tb_image *texture,
                        tb_strokes *found, tb_log *log);

#endif
