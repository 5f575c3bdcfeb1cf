/* Writes masks for an artist to paint on: as a folder of pictures, or as one layered document. */
#ifndef TOONBAKE_JOBS_FACE_MASK_OUTPUT_H
#define TOONBAKE_JOBS_FACE_MASK_OUTPUT_H

#include "jobs/face/face_character.h"

/* How the names of a document's guide layers start. */
#define MASK_GUIDE "Guide: "

/* 01.png and so on. What is left of a longer set goes, unless it was painted on, which is refused.
 */
tb_status mask_output_folder(job *work, const char *folder, const tb_image *masks, int count);

/* A PSD with a group of the masks. Over it lie the texture and the UV lines of `face`, unless that
 * is NULL. */
tb_status mask_output_document(job *work, const char *path, const tb_image *masks, int count,
                               const face_character *face);

#endif
