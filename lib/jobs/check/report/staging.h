/* What the figures that the preview renderer draws have in common. */
#ifndef TOONBAKE_JOBS_CHECK_REPORT_STAGING_H
#define TOONBAKE_JOBS_CHECK_REPORT_STAGING_H

#include "jobs/check/report/card.h"
#include "jobs/preview/preview.h"

#define FIGURE_SIDE 272 /* pixels */

/* Settings that show the asset: a model itself, and a texture on its mesh or on a stand-in. */
preview_settings staging_of(const asset *item);

/* Opens a preview for one opaque 8-bit view with this longer side, whatever else the settings ask
 * for, and tells the card which textures are missing. Call preview_close whatever the result. */
tb_status staging_open(card *self, preview_settings *settings, int side, preview *shown);

/* What turns the asset's lengths into the preview's, which may take a scale from Unity's files. */
static inline float staging_scale(const card *self, const preview *shown) {
    return shown->subject.scale / self->item->scale;
}

#endif
