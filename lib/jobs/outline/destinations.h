/* Which file each of the outline command's inputs is written to. */
#ifndef TOONBAKE_JOBS_OUTLINE_DESTINATIONS_H
#define TOONBAKE_JOBS_OUTLINE_DESTINATIONS_H

#include "jobs/job.h"

/* One path for each input: itself in place, `output`, or its name in the folder `output`. Refuses
 * paths that would overwrite each other or another input. */
tb_status outline_destinations(job *self, const tb_strings *inputs, const char *output,
                               bool to_texture, tb_strings *outputs);

#endif
