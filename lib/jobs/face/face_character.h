/* The character that a face command works on. */
#ifndef TOONBAKE_JOBS_FACE_FACE_CHARACTER_H
#define TOONBAKE_JOBS_FACE_FACE_CHARACTER_H

#include "face/face.h"
#include "jobs/character.h"

typedef struct face_character {
    const char *source; /* the caller may set it, as in character_settings */
    character loaded;
    tb_selection skin; /* the face's, unless `role` says otherwise */
    tb_face_mesh mesh; /* widened, unless `role` was given */
} face_character;

/* `part` says where the face is, and all of its skin is taken. Fails with the candidates unless one
 * is found. Call character_free on `loaded` afterwards, whatever the result. */
tb_status face_character_read(job *work, const char *path, const model_choice *choice,
                              character_needs needs, face_character *self);

/* The character alone, which must have a face but needs no UVs. */
tb_status face_character_load(job *work, const char *path, const char *source,
                              const model_choice *choice, character_needs needs, character *loaded);

/* Whether any option that chooses from a model was given. */
bool face_character_is_chosen(const job *work);

/* The base map of the material that most of the face has, or NULL. It lives as long as the job. */
tb_status face_character_texture(job *work, const face_character *self, const tb_image **texture);

/* The target for a user who named none: `linear`, unless no flip of u can mirror this face. */
tb_face_target_id face_character_target(const face_character *self);

#endif
