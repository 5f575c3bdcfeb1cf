/* From line art to the coverage of its strokes, as 8-bit grey images. */
#ifndef TOONBAKE_LINES_INK_H
#define TOONBAKE_LINES_INK_H

#include "lines/lines.h"

/* Paper is 0, and the threshold's strength is half coverage. */
tb_status tb_lines_find_ink(const tb_image *art, const tb_lines_options *options, tb_image *ink,
                            tb_strokes *found, tb_log *log);

/* Replaces `ink` by a copy in which thin strokes are TB_LEAST_STROKE wide about the same centres.
 * Those of less than `faintest` texels' worth of ink are taken for noise. */
tb_status tb_lines_widen(tb_image *ink, float faintest, tb_log *log);

/* Texels. A bilinear tap loses a stroke of one texel wherever it lies between two centres. */
#define TB_LEAST_STROKE 1.5F

#endif
