/* The options with which `check` tells the user to bake a model again. */
#ifndef TOONBAKE_JOBS_OUTLINE_REBAKE_H
#define TOONBAKE_JOBS_OUTLINE_REBAKE_H

#include "conventions/outline_encoding.h"
#include "formats/model_file.h"

#include <jansson.h>

/* Adds to `options` the keys with which `outline` redoes the `current` bake where it is, or with
 * NULL bakes into a free store. False if that would overwrite paint. */
bool outline_rebake_options(const tb_model *model, const tb_selection *selection,
                            const tb_outline_encoding *current, json_t *options);

#endif
