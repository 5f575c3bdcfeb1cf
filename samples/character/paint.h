/* The painter of each texture. */
#ifndef TOONBAKE_SAMPLES_PAINT_H
#define TOONBAKE_SAMPLES_PAINT_H

#include "base/memory.h"
#include "character/canvas.h"

#define WHOLE ((area){0, 0, 1, 1})
#define SKIN_COLOR 0xFFEBDEFFU

void paint_face(tb_image *image);
void paint_eyes(tb_image *image);
void paint_body(tb_image *image);
void paint_hair(tb_image *image);
void paint_lightmap(tb_image *image);
void paint_lines(tb_image *image);

/* Black where the face is in shadow, for the light of one mask. */
void paint_mask(tb_image *image, int index);

#endif
