/* The assets of a Unity project, by their guids. A project may have many thousands, so .meta files
 * are read only until the wanted one is found, from the model's folder outward. */
#ifndef TOONBAKE_JOBS_CHARACTER_GUIDS_H
#define TOONBAKE_JOBS_CHARACTER_GUIDS_H

#include "formats/unity/unity.h"
#include "jobs/job.h"
#include "recognise/binding.h"

typedef struct guid_index {
    tb_strings paths;
    const char **guids; /* of those that were read; "" for a file with none */
} guid_index;

typedef struct unity_project {
    job *work;
    tb_strings *missing; /* gets a sentence for each file that cannot be read */
    guid_index images;
    guid_index materials;
    guid_index shaders;
    const tb_engine_material **loaded; /* by material */
} unity_project;

tb_status unity_project_open(unity_project *self, job *work, const tb_asset_files *files,
                             tb_strings *missing);

/* The guid of file `number` of an index, or "". */
tb_status unity_guid_of(unity_project *self, guid_index *index, size_t number, const char **guid);

/* The number of the file with this guid, or -1. */
tb_status unity_find_guid(unity_project *self, guid_index *index, const char *guid, long *number);

/* A material with what it inherits, and with the paths of its textures. NULL if it is unreadable.
 */
tb_status unity_material(unity_project *self, size_t number, const tb_engine_material **material);

/* A side file that cannot be read does not stop the work, since the model may do without it. This
 * notes why in `missing`, and passes on only what says nothing about the file. */
tb_status unity_note_failure(job *work, tb_strings *missing, tb_status status, const char *path,
                             const tb_log *log);

#endif
