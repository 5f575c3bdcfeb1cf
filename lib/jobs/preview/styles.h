/* From settings to the style of each part. */
#ifndef TOONBAKE_JOBS_PREVIEW_STYLES_H
#define TOONBAKE_JOBS_PREVIEW_STYLES_H

#include "jobs/preview/preview.h"

/* By part, whether any of the names stands for it; NULL if there are no names. */
tb_status preview_select(preview *self, tb_strings names, bool **marks);

/* Applies the look, then `materials`, then the command line's own flags. */
tb_status preview_apply_styles(preview *self);

/* Makes the model that an input image is shown on, and puts the image in the settings' look. */
tb_status preview_open_stand_in(preview *self);

/* Gives a style the file at `path` as a map. NULL changes nothing. False if memory runs out. */
bool preview_set_map(preview *self, tb_style *style, int map, const char *path);

#endif
