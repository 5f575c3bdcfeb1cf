/* The step that bakes a project's lightmaps. */
#ifndef TOONBAKE_JOBS_INIT_LIGHTMAP_STEP_H
#define TOONBAKE_JOBS_INIT_LIGHTMAP_STEP_H

#include "jobs/init/draft.h"

/* Adds the step, and gives each material its map in the preview. It adds nothing for a character
 * that has a lightmap, or whose shader has no place for one. */
tb_status draft_add_lightmaps(draft *self);

#endif
