/* Reading and writing ramps, for every command that does. */
#ifndef TOONBAKE_JOBS_RAMP_ATLAS_FILE_H
#define TOONBAKE_JOBS_RAMP_ATLAS_FILE_H

#include "jobs/job.h"
#include "ramp/ramp.h"

/* An image of sRGB values: an EXR holds linear light, so its colours are encoded. */
tb_status ramp_read(job *work, const char *path, tb_image *image);

/* Makes a ramp that runs down run across, and says so. */
tb_status ramp_turn_across(job *work, const char *path, tb_image *image, bool *turned);

/* Both of those. `bands` is what the user said, or 0: several bands never run down. */
tb_status ramp_read_atlas(job *work, const char *path, int bands, tb_image *image);

/* The shape of an atlas whose bands are intact. `bands` is what the user said, or 0. Where rows
 * within a band differ, that is an error, or a warning if the user gave the count. */
tb_status ramp_find_bands(job *work, const char *path, const tb_image *atlas, int bands,
                          tb_ramp_shape *shape);

/* Writes a tagged ramp, which it may change, and says how to import it. */
tb_status ramp_write(job *work, const char *path, tb_image *ramp);

#endif
