/* Findings that a project accepts. */
#ifndef TOONBAKE_JOBS_CHECK_WAIVERS_H
#define TOONBAKE_JOBS_CHECK_WAIVERS_H

#include "jobs/check/asset.h"

typedef struct waiver {
    tb_code code;
    const char *file; /* a pattern, or NULL for every file */
    const char *reason;
    bool used;
} waiver;

/* As OPTION_LIST fills it. */
typedef struct waiver_list {
    waiver *items;
    size_t count;
} waiver_list;

extern const option waiver_options[];

/* Reads a manifest's "waivers", which may be NULL. */
tb_status waivers_read(job *work, json_t *value, const char *folder, waiver_list *list);

/* Gives the asset's findings their reasons. Patterns start from `folder`. */
tb_status waivers_apply(job *work, waiver_list list, const char *folder, asset *item);

#endif
