/* Where the findings of `check` lie on a preview's model. */
#ifndef TOONBAKE_JOBS_PREVIEW_SPOTS_H
#define TOONBAKE_JOBS_PREVIEW_SPOTS_H

#include "jobs/preview/preview.h"

/* Adds "spots" to the job's result. For each finding of `seek` that is a "point" of the world, a
 * "view" that shows it, and whether the fault is "exact"ly there or only in what that part is drawn
 * with; or null, for a file that no part uses. The preview must be staged. */
tb_status preview_answer_spots(preview *self);

#endif
