/* One run of `check`: from the files that it names to findings, waivers and a verdict. */
#ifndef TOONBAKE_TOOLS_CHECK_INSPECTION_H
#define TOONBAKE_TOOLS_CHECK_INSPECTION_H

#include "check/asset.h"

typedef struct inspection_settings {
    tb_strings inputs;
    asset_hints hints;
    tb_severity fail_on;
} inspection_settings;

extern const option inspection_options[];
void inspection_defaults(inspection_settings *settings);

typedef struct inspection {
    asset *assets;
    size_t count;
    const char *manifest; /* the first that was named, or NULL */
    tb_buffer storage;
} inspection;

/* Adds the findings of a loaded asset. */
typedef tb_status (*asset_examiner)(job *work, asset *item);
tb_status asset_validate(job *work, asset *item);

/* Loads, examines and unloads each asset, several at a time, and applies the waivers. Call
 * inspection_free afterwards, whatever the result. */
tb_status inspection_run(job *work, const inspection_settings *settings, asset_examiner examine,
                         inspection *self);

/* Tells the findings. TB_CHECK_FAILED if one that is not waived is as grave as --fail-on. */
tb_status inspection_conclude(job *work, const inspection_settings *settings,
                              const inspection *self);
void inspection_free(inspection *self);

#endif
