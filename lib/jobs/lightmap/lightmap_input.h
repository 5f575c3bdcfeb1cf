/* Reading a lightmap, for the commands that take one. */
#ifndef TOONBAKE_JOBS_LIGHTMAP_LIGHTMAP_INPUT_H
#define TOONBAKE_JOBS_LIGHTMAP_LIGHTMAP_INPUT_H

#include "jobs/job.h"
#include "lightmap/lightmap.h"

typedef struct lightmap_choice {
    tb_lightmap_layout layout;
    tb_ramp_layout materials;
} lightmap_choice;

/* For OPTION_INCLUDE: `layout` alone, and with `materials`. */
extern const option lightmap_layout_options[];
extern const option lightmap_choice_options[];

/* Reads the image and fills in, from its tag or its looks, what the user did not choose. Free the
 * image afterwards, whatever the result. */
tb_status lightmap_read(job *work, const char *path, lightmap_choice *choice, tb_image *lightmap);

#endif
