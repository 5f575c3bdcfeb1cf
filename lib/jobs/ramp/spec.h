/* The ramp spec: the JSON that `ramp build` reads and `ramp extract` writes. */
#ifndef TOONBAKE_JOBS_RAMP_SPEC_H
#define TOONBAKE_JOBS_RAMP_SPEC_H

#include "jobs/job.h"
#include "ramp/ramp.h"

typedef struct ramp_spec {
    tb_ramp_options ramp; /* `layout` is OPTION_WORD until someone chooses it */
    float night[3];       /* negative where there is none */
    json_t *bands;
    const struct band_spec *given; /* the items of `bands`, once they are read */
} ramp_spec;

/* The spec's keys. Its row "bands" is a list, and each item is a string (the key "stops", or
 * "file") or an object with that row's `members`. */
extern const option ramp_spec_options[];

void ramp_spec_defaults(void *spec);

/* Reads the bands of a spec from `path`, with their files, in the atlas's order, and settles the
 * spec's layout. `bands` is in the job's arena. */
tb_status ramp_spec_bands(job *work, const char *path, ramp_spec *spec, tb_ramp_band **bands,
                          int *count);

#endif
