/* A step as the manifest writes it, before it is applied to each match of a pattern. */
#ifndef TOONBAKE_JOBS_MANIFEST_RECIPE_H
#define TOONBAKE_JOBS_MANIFEST_RECIPE_H

#include "jobs/manifest/plan.h"

typedef struct recipe {
    const char *name; /* these two may be NULL */
    json_t *each;
    const command *command;
    json_t *values; /* under the options' own names, over the defaults; the job owns it */
} recipe;

/* `defaults` has a set of options for each command's name, and may be NULL. */
tb_status recipe_read(job *work, json_t *written, json_t *defaults, recipe *self);

/* Sets each of `layer`'s keys in `values`, under the option's own name. A null removes one. */
tb_status recipe_overlay(const command *chosen, json_t *layer, json_t *values, tb_log *log);

/* A new copy of `values` with {path}, {name} and {file} replaced by those of `match`. */
json_t *recipe_fill(json_t *values, const char *match, const char *name);

#endif
