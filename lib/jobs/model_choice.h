/* The options of every command that looks at a model: which parts, and which way it faces. */
#ifndef TOONBAKE_JOBS_MODEL_CHOICE_H
#define TOONBAKE_JOBS_MODEL_CHOICE_H

#include "job.h"

typedef struct model_choice {
    tb_strings parts;
    int forward; /* 0: as the file says */
} model_choice;

/* --part and --forward, for OPTION_INCLUDE. */
extern const option model_choice_options[];

/* --part alone, for a command that does not care which way the model faces. */
extern const option model_part_options[];

/* Reads the model, turns it to face +Z and selects the parts, in the model's arena. Call
 * tb_model_free afterwards, whatever the result. */
tb_status model_choice_read(job *work, const char *path, const model_choice *choice,
                            bool geometry_only, tb_model *model, tb_selection *selection);

#endif
