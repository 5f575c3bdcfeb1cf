/* The files around a character's model. They are sought throughout the Unity `Assets` folder that
 * encloses it. Outside one they are sought in the folder that the user named, or else beside the
 * model and in the folders there that are named for textures. */
#ifndef TOONBAKE_JOBS_CHARACTER_FILES_H
#define TOONBAKE_JOBS_CHARACTER_FILES_H

#include "jobs/job.h"
#include "recognise/binding.h"

/* Listed only when it is first asked for. Set the first three, and zero the rest. */
typedef struct character_files {
    job *work;
    const char *given; /* the CHARACTER as it was named */
    const char *model;
    bool listed;
    tb_asset_files found;
} character_files;

/* Fills `found`, and spells the paths of the scene's pictures as they are spelt there. */
tb_status character_files_list(character_files *self, tb_scene *scene);

/* The same without a project's bakes, which cannot be the textures that a model came with. */
tb_status character_files_sources(character_files *self, tb_scene *scene, tb_asset_files *sources);

#endif
