/* The materials that a prefab or a scene gives to a model's renderers. */
#ifndef TOONBAKE_JOBS_CHARACTER_PREFABS_H
#define TOONBAKE_JOBS_CHARACTER_PREFABS_H

#include "jobs/character_guids.h"

typedef struct prefab_links {
    const char *path;   /* of the prefab, or NULL if none uses the model */
    const char **guids; /* by the scene's material; NULL where it gives none */
} prefab_links;

/* Follows the nearest prefab that gives the model materials. Where it gives one of the model's
 * materials several of its own, or fills a slot that had none, the scene gets a new material. */
tb_status prefab_links_read(unity_project *project, tb_strings prefabs, const tb_unity_model *meta,
                            tb_model *model, prefab_links *links);

#endif
