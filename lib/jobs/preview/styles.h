/* From settings to the style of each part. These are the steps of preview_open. */
#ifndef TOONBAKE_JOBS_PREVIEW_STYLES_H
#define TOONBAKE_JOBS_PREVIEW_STYLES_H

#include "jobs/preview/preview.h"

/* By part, whether any of the names stands for it; NULL if there are no names. A name is a part's,
 * or a pattern, or else a role, which may be written "role:NAME". With `may_miss`, a pattern or a
 * role that this character lacks is no error. */
tb_status preview_select(preview *self, tb_strings names, bool may_miss, bool **marks);

/* Sets `chosen` by `part` and `role`. */
tb_status preview_choose_parts(preview *self);

/* Changes `features` by the `role` keys of `materials`. */
tb_status preview_apply_roles(preview *self);

/* What is bound to a part's material, or NULL. */
const tb_binding *preview_binding(const preview *self, size_t part);

/* Gives each part its material's style, the textures that are bound to it, and the look. */
void preview_apply_assets(preview *self);

/* Applies the common settings, then `materials`, then the command line's own flags. */
tb_status preview_apply_styles(preview *self);
tb_status preview_apply_materials(preview *self);

/* Gives each face with a face map a shade that shows, unless the settings state one. */
tb_status preview_shade_faces(preview *self);

/* Fails if a texture that is still in use is only one of several that fit. */
tb_status preview_require_sure_assets(const preview *self);

/* Makes the model that an input image is shown on, and puts the image in the common settings. */
tb_status preview_open_stand_in(preview *self);
tb_status preview_dress_stand_in(preview *self);

/* Gives a style the file at `path` as a map. NULL changes nothing. False if memory runs out. */
bool preview_set_map(preview *self, tb_style *style, int map, const char *path);

#endif
