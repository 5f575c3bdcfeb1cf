/* The options of every command that looks at a model: which parts, which way it faces, and the
 * user's word on what it is made of. */
#ifndef TOONBAKE_JOBS_MODEL_CHOICE_H
#define TOONBAKE_JOBS_MODEL_CHOICE_H

#include "job.h"
#include "recognise/anatomy.h"

typedef struct model_choice {
    tb_strings parts;
    int forward; /* 0: as the file says */
    tb_strings roles;
    tb_strings assignments; /* PART=ROLE */
    tb_strings hide;
    tb_strings show;
    tb_strings landmarks; /* NAME=X,Y or width=W */
} model_choice;

/* For OPTION_INCLUDE: all of the above. */
extern const option model_choice_options[];

/* Without `forward` and `landmark`, for a command that does not care where the face is. */
extern const option model_part_options[];

/* Without `part` and `role`, for a command that takes the whole character. */
extern const option model_override_options[];

/* Appends a text that differs whenever the choice does, for the key of a cached value. */
void model_choice_print_key(const model_choice *choice, tb_buffer *key);

/* Reads the model, turns it to face +Z and selects the parts and roles, in the model's arena. Call
 * tb_model_free afterwards, whatever the result. */
tb_status model_choice_read(job *work, const char *path, const model_choice *choice,
                            bool geometry_only, tb_model *model, tb_selection *selection);

/* The steps of that, for a caller that binds textures in between. Errors name the file. */
tb_status model_choice_open(job *work, const char *path, const model_choice *choice,
                            bool geometry_only, tb_model *model);

/* `options` says where base maps come from, and the choice's overrides are added to it. */
tb_status model_choice_recognise(job *work, const model_choice *choice, tb_anatomy_options options,
                                 tb_model *model, tb_anatomy *anatomy);

/* What has one of the roles and is in one of the parts. `anatomy` may be NULL if no role is given.
 * Fails if that is nothing. */
tb_status model_choice_select(job *work, const model_choice *choice, const tb_anatomy *anatomy,
                              tb_model *model, tb_selection *selection);

#endif
