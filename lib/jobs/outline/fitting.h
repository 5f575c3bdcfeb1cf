/* From the outline command's flags to an encoding that the output's format can hold. */
#ifndef TOONBAKE_JOBS_OUTLINE_FITTING_H
#define TOONBAKE_JOBS_OUTLINE_FITTING_H

#include "jobs/job.h"
#include "outline/outline.h"

/* `store` auto: the target's own store if it is free, and otherwise a free UV set. */
#define OUTLINE_ANY_STORE (TB_STORE_TEXTURE + 1)

const char *outline_store_name(int store);

/* The flags that name an encoding. Those that the user did not give mean nothing. */
typedef struct outline_choice {
    int target;
    int store;
    int space;
    const char *channels;
} outline_choice;

/* The target's encoding, with what the user has overridden. */
void outline_choose(const job *self, const outline_choice *choice, tb_outline_encoding *encoding);

/* Adapts what the user left open to the format, and refuses what it cannot hold. */
tb_status outline_fit_format(job *self, const outline_choice *choice, const tb_model *model,
                             const tb_selection *selection, const char *output,
                             tb_outline_options *options);

#endif
