/* What a Unity project says of a model: its scale, and the material that each of its own stands
 * for. */
#ifndef TOONBAKE_JOBS_CHARACTER_UNITY_H
#define TOONBAKE_JOBS_CHARACTER_UNITY_H

#include "jobs/character_files.h"
#include "jobs/character_prefabs.h"

/* Set the first two, and zero the rest. */
typedef struct character_unity {
    character_files *files;
    tb_strings *missing; /* gets a sentence for each file that is not there, or cannot be read */
    float scale;
    const char *scale_evidence;
    tb_unity_model meta; /* its guid is NULL where the model has no .meta file */
    unity_project project;
    prefab_links prefab;
} character_unity;

/* Reads the model's .meta file, and the prefabs if they are needed. A material that a prefab gives
 * only to some of its polygons is split off in the scene. With `finished`, the model's format has
 * materials and units of its own, and nothing is read. */
tb_status character_unity_open(character_unity *self, tb_model *model, bool finished);

/* Finds and binds a Unity material for each of the scene's. */
tb_status character_unity_bind(character_unity *self, tb_binder *binder);

#endif
