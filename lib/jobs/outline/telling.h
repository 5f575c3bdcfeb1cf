/* What the outline command says of a model that it has baked. */
#ifndef TOONBAKE_JOBS_OUTLINE_TELLING_H
#define TOONBAKE_JOBS_OUTLINE_TELLING_H

#include "jobs/outline/fitting.h"

typedef struct outline_report {
    const tb_model *model;
    const char *output;
    int target;
    const tb_outline_options *options;
    const tb_outline_counts *counts;
} outline_report;

/* Adds the model to the result and the notes. What is true of every glTF is said only until
 * `told_of_tint` is set. */
void outline_tell(job *self, const outline_report *report, bool *told_of_tint);

#endif
