/* A single frame in a context with a cache. The context keeps the last one, so a new face map costs
 * only the tiles that show the face. */
#ifndef TOONBAKE_JOBS_PREVIEW_KEPT_FRAME_H
#define TOONBAKE_JOBS_PREVIEW_KEPT_FRAME_H

#include "jobs/preview/preview.h"

/* False where nothing would be used twice. */
bool preview_may_keep(const preview *self);

/* The same picture as tb_render's. */
tb_status preview_render_keeping(const preview *self, const tb_render_options *options,
                                 tb_image *frame);

#endif
