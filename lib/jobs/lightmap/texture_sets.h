/* A character's texture sets: the materials that lie on one texture, and so take one lightmap. */
#ifndef TOONBAKE_JOBS_LIGHTMAP_TEXTURE_SETS_H
#define TOONBAKE_JOBS_LIGHTMAP_TEXTURE_SETS_H

#include "jobs/character.h"

typedef struct texture_set {
    const char *name; /* of its base map or its material, fit for a file, and unlike the others */
    int picture;      /* its base map, or -1 */
    int material;     /* the first that it has, or -1 */
} texture_set;

typedef struct texture_sets {
    int count;
    texture_set *items;
    int *of_material; /* by material + 1: its set, or TB_NO_SHEET if none of it is baked */
} texture_sets;

/* Groups the selected parts that are drawn and have UVs by their base map. A material with none is
 * a set of its own. There may be no set at all. */
tb_status texture_sets_find(job *work, const character *subject, const tb_selection *selection,
                            texture_sets *sets);

/* The path of the set's one image in a folder. NULL if memory runs out. */
const char *texture_set_image(tb_arena *arena, const char *folder, const texture_set *set);

#endif
