/* Where in a model there is room for outline directions. */
#ifndef TOONBAKE_JOBS_OUTLINE_FREE_STORE_H
#define TOONBAKE_JOBS_OUTLINE_FREE_STORE_H

#include "conventions/outline_encoding.h"
#include "formats/model_file.h"

typedef struct outline_place {
    const tb_scene *scene;
    const tb_selection *selection;
    const tb_model_traits *traits; /* of the output */
    bool recolors_vrm;             /* as in tb_outline_options */
} outline_place;

/* Whether the encoding's channels are blank or hold our own bake, in all that is selected. */
bool outline_has_room(const outline_place *place, const tb_outline_encoding *encoding);

/* Sets the store and the channels to those of the first UV set with room. If there is none, sets
 * them to set 1's and is false. */
bool outline_find_uv_set(const outline_place *place, tb_outline_encoding *encoding);

#endif
