/* The file of import settings that an engine keeps beside an asset. */
#ifndef TOONBAKE_JOBS_CHECK_SIDECAR_H
#define TOONBAKE_JOBS_CHECK_SIDECAR_H

#include "formats/engine/import_file.h"
#include "jobs/check/asset.h"

typedef struct sidecar {
    const char *path;
    bool exists;
    tb_span text; /* in the job's arena */
} sidecar;

tb_status sidecar_read(job *work, const char *asset_path, tb_engine engine, sidecar *self);

/* Of a loaded asset. */
tb_import_needs sidecar_needs(const asset *item);

/* Whether the asset is a face map whose 16 bits can be packed. Any other needs floats. */
bool sidecar_can_pack(const asset *item);
#define SIDECAR_FLOATS_REMEDY "bake it as an EXR"

/* Adds the findings of each engine's file that stands beside a loaded asset. */
tb_status sidecar_check(job *work, asset *item);

#endif
