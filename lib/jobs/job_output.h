/* How a job writes. */
#ifndef TOONBAKE_JOBS_JOB_OUTPUT_H
#define TOONBAKE_JOBS_JOB_OUTPUT_H

#include "jobs/job.h"

/* Seals the outputs, and writes all or none by the rule of job_replace.h. An output that the job
 * has read is refused, unless `in_place`. */
tb_status job_write_all(job *self, const tb_output *outputs, size_t count);
tb_status job_write(job *self, const char *path, tb_span bytes);

/* Call before the work: checks the output's extension, and turns `depth` into the nearest that the
 * format holds. If the user gave `depth` and the format lacks it, that is an error. */
tb_status job_image_depth(job *self, const char *path, tb_depth *depth);

/* Writes in the format that the extension names, at its nearest depth. */
tb_status job_write_image(job *self, const char *path, const tb_image *image);

/* The same for several, encoded side by side. A path may be NULL, for memory that ran out. */
tb_status job_write_images(job *self, const char *const *paths, const tb_image *images,
                           size_t count);

/* Writes the patched model, and the files that must go with it. */
tb_status job_write_model(job *self, const char *path, tb_model *model, const tb_edit *edits,
                          size_t edit_count);

#endif
