/* A character's pictures for the recognisers, decoded side by side and only once. */
#ifndef TOONBAKE_JOBS_CHARACTER_IMAGES_H
#define TOONBAKE_JOBS_CHARACTER_IMAGES_H

#include "jobs/job.h"

typedef struct character_images {
    job *work;
    const tb_model *model;
    struct picture_ahead *ahead; /* by picture, during character_decode_beside */
} character_images;

/* Does `study`, which is mostly serial, while other threads decode the base maps that it will ask
 * for. It must leave the scene's pictures as they are, and tells its errors to the job's log. */
tb_status character_decode_beside(character_images *self, tb_status (*study)(void *context),
                                  void *context);

/* For tb_picture_source, with a character_images as the context. A picture that cannot be decoded
 * gives NULL: it is no evidence, and it is reported by the command that has to draw it. */
tb_status character_read_pictures(void *context, const int *pictures, size_t count,
                                  const tb_image **images, tb_log *log);

/* The same for tb_anatomy_options. */
tb_status character_read_base_maps(void *context, const bool *wanted, const tb_image **images,
                                   tb_log *log);

#endif
