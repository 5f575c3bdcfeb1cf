/* The depth maps of a single frame, which a context keeps. Turning the light then leaves the
 * camera's as they are, turning the camera the light's, and a new face map or ramp all of them. */
#ifndef TOONBAKE_JOBS_PREVIEW_DEPTH_MAPS_H
#define TOONBAKE_JOBS_PREVIEW_DEPTH_MAPS_H

#include "jobs/preview/preview.h"
#include "render/depth_map.h"

depth_lender preview_depth_lender(const preview *self);

#endif
