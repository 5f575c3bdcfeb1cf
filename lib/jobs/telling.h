/* How the outcome of a job reaches the host: as messages, and as the answer of --json. */
#ifndef TOONBAKE_JOBS_TELLING_H
#define TOONBAKE_JOBS_TELLING_H

#include "jobs/job.h"

/* Gives the host a job's answer, warnings, notes and error. `step`, if not NULL, is put before each
 * warning and error. Safe on several threads. */
void job_tell(job *told, tb_status status, const char *step);

/* The job's result, with its status, outputs, warnings and error added. Borrowed. */
json_t *job_outcome(job *told, tb_status status);

#endif
