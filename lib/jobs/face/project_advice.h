/* The way out for a face whose UVs can hold no map. */
#ifndef TOONBAKE_JOBS_FACE_PROJECT_ADVICE_H
#define TOONBAKE_JOBS_FACE_PROJECT_ADVICE_H

#include "jobs/command.h"

/* Where `status` is such a refusal of the model `input`, adds two lines to its message: the
 * `face project` that makes a copy beside `output`, and the job's own command on that copy. Returns
 * `status`. */
tb_status project_advice_add(job *work, const command *refused, const char *input,
                             const char *output, tb_status status);

#endif
