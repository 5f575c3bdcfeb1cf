/* A stage's textures, which a context keeps apart from the stage: a new style or a new face map
 * then costs no decoding and no mipmaps. */
#ifndef TOONBAKE_JOBS_PREVIEW_STAGE_MAPS_H
#define TOONBAKE_JOBS_PREVIEW_STAGE_MAPS_H

#include "jobs/preview/preview.h"
#include "render/stage.h"

/* Makes a stage that must not outlive the preview's job. */
tb_status preview_create_stage(preview *self, const tb_parts *parts, tb_stage **stage);

/* The same as preview_depend_on_character, for one of the stage's maps. */
tb_status preview_depend_on_map(preview *self, const stage_map *map);

#endif
