/* What fills each channel of `lightmap pack`: from the user's words to images and constants. */
#ifndef TOONBAKE_JOBS_LIGHTMAP_SOURCES_H
#define TOONBAKE_JOBS_LIGHTMAP_SOURCES_H

#include "jobs/job.h"
#include "lightmap/lightmap.h"

typedef struct source_file {
    const char *path;  /* or NULL for none */
    const char *layer; /* of a PSD, or NULL for its whole picture */
} source_file;

/* Reads a number from 0 to 1, or FILE[:LAYER][:r|g|b|a], or the name of one of `materials` if that
 * is not NULL. */
tb_status source_parse(job *work, const char *text, const tb_ramp_layout *materials,
                       tb_lightmap_source *source, source_file *file);

/* Whether the path is a folder or a PSD, which hold sources by name. */
bool sources_are_in(job *work, const char *path);

/* Finds the images in a folder, or the layers in a PSD, that are named for roles. `files` start
 * zeroed. Fails if it finds none. */
tb_status sources_find(job *work, const char *path, source_file files[TB_ROLE_COUNT]);

/* Reads the files side by side. Free the images afterwards, whatever the result. */
tb_status sources_read(job *work, const source_file files[4], tb_image images[4]);

#endif
