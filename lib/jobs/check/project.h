/* A manifest, while its assets are added to an inspection. */
#ifndef TOONBAKE_JOBS_CHECK_PROJECT_H
#define TOONBAKE_JOBS_CHECK_PROJECT_H

#include "jobs/check/inspection.h"

typedef struct project {
    job *work;
    inspection *found;
    build_plan plan;
    json_t *numbers; /* from a path's key in the plan to its asset's number */
} project;

/* The asset at a path that starts from the working folder, or NULL if none was added for it. */
asset *project_find(project *self, const char *path);

/* The same, added if it is new. */
tb_status project_asset(project *self, const char *path, asset **item);

/* Applies values of the manifest as a step's job would, patterns and all. */
tb_status project_apply(project *self, const option *table, json_t *values, void *settings);

/* `values` are the `preview` section, or a preview step's. */
tb_status project_add_preview(project *self, json_t *values);

#endif
