/* The two kinds of project that `init` writes. */
#ifndef TOONBAKE_JOBS_INIT_INIT_H
#define TOONBAKE_JOBS_INIT_INIT_H

#include "conventions/project.h"
#include "jobs/model_choice.h"

#define INIT_SCHEMA "toonbake.schema.json"

tb_status init_sample(job *work, const char *folder);
tb_status init_from_character(job *work, const char *folder, const char *from);

/* The same for a job with model_override_options, whose values are in `corrections`. */
tb_status init_from_corrected(job *work, const char *folder, const char *from,
                              const model_choice *corrections);

/* The path of one of the project's files. Fails if there is such a file already. */
tb_status init_new_path(job *work, const char *folder, const char *name, const char **path);

#endif
