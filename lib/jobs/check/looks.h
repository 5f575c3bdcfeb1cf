/* What an untagged image is, by its name and its values. A doubtful one is ASSET_OTHER, since a
 * wrong guess would bury the real findings. */
#ifndef TOONBAKE_JOBS_CHECK_LOOKS_H
#define TOONBAKE_JOBS_CHECK_LOOKS_H

#include "jobs/check/asset.h"

asset_kind looks_like(const char *path, const tb_image *image);

/* Which channels hold a face map. The curve cannot be seen, so the commonest is assumed. */
tb_face_target_id looks_face_target(const tb_image *image);
tb_lut_kind looks_lut_kind(const char *path);
tb_lightmap_layout looks_lightmap_layout(const char *path);

#endif
