/* Screentone and dither along a shadow's edge would trace to millions of tiny loops. So the contour
 * follows the tone's mean, and the dots are kept apart as one bit for each texel. */
#ifndef TOONBAKE_FACE_SCREENTONE_H
#define TOONBAKE_FACE_SCREENTONE_H

#include "face/face.h"

/* Leaves `tone` NULL unless much of an 8-bit coverage image is dotted. Release it with free(). */
tb_status tb_screentone_find(const tb_image *coverage, tb_screentone **tone, tb_log *log);

/* Replaces the dots with their mean, in the image that they were found in or a copy of it. */
void tb_screentone_remove(const tb_screentone *tone, tb_image *coverage);

/* Puts the dots back into a plane of their size: where they lie, a lit texel's value becomes at
 * least `lit`, and a dark one's at most `dark`. A plane of another size stays as it is. */
void tb_screentone_restore(const tb_screentone *tone, float dark, float lit, tb_image *plane);

/* Sets an 8-bit image of any size to half coverage where the contour is only the dots' mean. `tone`
 * may be NULL. */
void tb_screentone_mark(const tb_screentone *tone, tb_image *coverage);

#endif
