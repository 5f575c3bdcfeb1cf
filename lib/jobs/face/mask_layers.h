/* Which layers of a document are a set's masks. */
#ifndef TOONBAKE_JOBS_FACE_MASK_LAYERS_H
#define TOONBAKE_JOBS_FACE_MASK_LAYERS_H

#include "formats/psd/psd.h"

/* The group of this `name`, or for NULL the largest, which may be TB_PSD_ROOT. Fails if another
 * comes close. `clipped` tells that the masks are its clipped layers, and not its others. */
tb_status mask_layers_choose(const tb_psd *psd, const char *name, int *group, bool *clipped,
                             tb_log *log);

/* Whether a layer is a picture, or a group of them, directly in `group`, and no guide. */
bool mask_layer_is_key(const tb_psd *psd, int layer, int group);

#endif
