/* Widths as a grey texture on UV set 0: lilToon's width mask reads its R, and MToon's its G. */
#ifndef TOONBAKE_OUTLINE_WIDTH_WIDTH_TEXTURE_H
#define TOONBAKE_OUTLINE_WIDTH_WIDTH_TEXTURE_H

#include "outline/outline.h"

/* Draws the product of the options' widths, `texture_size` pixels a side. Where UVs overlap, the
 * first triangle wins. Fails with TB_BAD_INPUT if the selection needs more than one texture. */
tb_status tb_draw_widths(const tb_scene *scene, const tb_selection *selection,
                         const tb_outline_options *options, tb_image *texture, tb_log *log);

#endif
