/* The parts of `inspect`. Each adds its lines to the answer, and its keys to the result. */
#ifndef TOONBAKE_JOBS_INSPECT_INSPECT_H
#define TOONBAKE_JOBS_INSPECT_INSPECT_H

#include "jobs/character.h"

/* The face, the materials with what is bound to each, and the parts. */
tb_status inspect_model(job *work, character *self);

/* Every texture that the character has, or that lies beside those. */
tb_status inspect_textures(job *work, character *self);

/* One image file by itself. */
tb_status inspect_image(job *work, const char *path);

/* A picture's file, or the name of one that is inside the model. */
const char *inspect_picture_name(character *self, int picture);

/* Text for the result, where NULL is null. */
static inline json_t *inspect_text(const char *text) {
    return text ? job_json_text(text) : json_null();
}

#endif
