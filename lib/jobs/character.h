/* A character as it is shipped: its model, which texture does what, and which part is what. Every
 * command that takes a CHARACTER loads it here. A context keeps what was loaded, for as long as
 * none of the files that it came from has changed. */
#ifndef TOONBAKE_JOBS_CHARACTER_H
#define TOONBAKE_JOBS_CHARACTER_H

#include "jobs/model_choice.h"
#include "recognise/look.h"

/* The user's word on a character's assets. Start it zeroed. */
typedef struct character_settings {
    const char *source;   /* the character that the model was baked from, which has its materials */
    int look;             /* 0 to go by the assets, or else 1 + a tb_look */
    float scale;          /* or 0 to go by the files */
    bool parts_hold_face; /* set by a face command: the chosen parts say where the face is */
} character_settings;

/* `character`, `look` and `scale`, for OPTION_INCLUDE. */
extern const option character_options[];

/* How much a command needs. Each includes those before it, and costs more. */
typedef enum character_needs {
    CHARACTER_LINKS,   /* the model, at its scale, with the textures that files link to it */
    CHARACTER_FACE,    /* its anatomy, with hair, skin and cloth told apart only roughly */
    CHARACTER_ANATOMY, /* all of its anatomy */
    CHARACTER_TEXTURES /* the textures that only their names bind, and the look */
} character_needs;

typedef struct character {
    /* Its arena, nodes, materials and list of pictures are this job's own to change; the meshes are
     * shared. It cannot be patched: for that, read `model.path` again. */
    tb_model model;
    const char *source;         /* the model file whose folder the assets were sought from */
    const tb_binding *bindings; /* by material */
    const tb_anatomy *anatomy;  /* NULL for CHARACTER_LINKS */
    tb_look_guess look;
    float scale; /* already in the scene's `root` */
    const char *scale_evidence;
    tb_strings missing; /* a sentence for each thing that is asked for and is not there */
    tb_strings images;  /* the image files beside the model and its textures, bound or not */
} character;

/* Whether the path has the extension of a texture. */
bool character_is_image_path(const char *path);

/* The model file that a CHARACTER stands for. A folder with several candidates is TB_BAD_INPUT. */
tb_status character_find(job *work, const char *path, const char **model_path);

/* `choice` and `settings` may be NULL. Parts and roles are not selected: pass the model and the
 * anatomy to model_choice_select. Call character_free afterwards, whatever the result. */
tb_status character_load(job *work, const char *path, const model_choice *choice,
                         const character_settings *settings, character_needs needs,
                         character *self);
void character_free(character *self);

/* One of the scene's pictures, decoded. It is shared, and lives as long as the job. `image` is NULL
 * for a file that is missing. Safe on several threads, each with its own `log`. */
tb_status character_image(job *work, const tb_model *model, int picture, const tb_image **image,
                          tb_log *log);

/* Call it before using a bound texture that the user has not replaced. If other files fit as well,
 * it fails with TB_BAD_INPUT and their names. */
tb_status character_require_sure(const character *self, int material, tb_use use, tb_log *log);

/* Warns of what is missing, for a command whose result shows it. */
void character_warn_of_missing(const character *self, tb_log *log);

#endif
