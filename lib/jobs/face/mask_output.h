/* Writes masks for an artist to paint on: as a folder of pictures, or as one layered document. */
#ifndef TOONBAKE_JOBS_FACE_MASK_OUTPUT_H
#define TOONBAKE_JOBS_FACE_MASK_OUTPUT_H

#include "jobs/face/face_character.h"

/* `images` holds the masks, and after them their origin: the copy of mask_origin.h, which has no
 * pixels for masks that were drawn on a model. */
typedef struct new_masks {
    tb_image images[TB_MAX_KEYS + 1];
    int count;
} new_masks;

/* 01.png and so on. What is left of a longer set goes, unless it was painted on, which is refused.
 */
tb_status mask_output_folder(job *work, const char *folder, const new_masks *masks);

/* A PSD with a group of the masks. Over it lie the texture and the UV lines of `face`, unless that
 * is NULL. */
tb_status mask_output_document(job *work, const char *path, const new_masks *masks,
                               const face_character *face);

#endif
