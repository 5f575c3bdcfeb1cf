/* One run of `check`: from the files that it names to findings, waivers and a verdict. */
#ifndef TOONBAKE_JOBS_CHECK_INSPECTION_H
#define TOONBAKE_JOBS_CHECK_INSPECTION_H

#include "jobs/check/origin.h"
#include "jobs/check/waivers.h"

typedef struct inspection_settings {
    tb_strings inputs;
    asset_hints hints;
    tb_severity fail_on;
    waiver_list waivers;
} inspection_settings;

extern const option inspection_options[];
void inspection_defaults(inspection_settings *settings);

typedef struct inspection {
    asset *assets;
    size_t count;
    const char *manifest; /* the first that was named, or NULL */
    tb_buffer storage;
    tb_buffer projects; /* a project_waivers for each manifest */
} inspection;

typedef struct project_waivers {
    const char *manifest;
    const char *folder;
    waiver_list waivers;
} project_waivers;

/* Adds an asset with no hints. It may move when another is added. NULL if memory runs out. */
asset *inspection_add(inspection *self, const char *path);

/* Adds the outputs of a manifest's steps and the maps that its previews name, with all that the
 * manifest knows of them, and its waivers. */
tb_status inspection_add_manifest(job *work, const char *path, inspection *self);

/* Adds the files, folders and manifests that the settings name. */
tb_status inspection_gather(job *work, const inspection_settings *settings, inspection *self);

/* Gives each image that was met in a folder the kind that the models there use it as. */
tb_status inspection_learn_uses(job *work, inspection *self);

/* Adds the findings of a loaded asset, but for those of its import settings. */
tb_status asset_validate(job *work, asset *item);

/* Loads, examines and unloads each asset, several at a time, and then applies the waivers and makes
 * the fixes. A file that cannot be read is a finding, and fails the conclusion. Call
 * inspection_free afterwards, whatever the result. */
tb_status inspection_run(job *work, const inspection_settings *settings, inspection *self);

/* Tells the findings. TB_CHECK_FAILED if one that is not waived is as grave as `fail-on`. */
tb_status inspection_conclude(job *work, const inspection_settings *settings,
                              const inspection *self);
void inspection_free(inspection *self);

#endif
