/* One item of a ramp spec's "bands". */
#ifndef TOONBAKE_JOBS_RAMP_BAND_H
#define TOONBAKE_JOBS_RAMP_BAND_H

#include "jobs/job.h"
#include "ramp/ramp.h"

/* A negative number, or the first of a colour's, stands for a key that is absent. */
typedef struct band_spec {
    const char *name;
    const char *material;
    const char *stops;
    const char *file;
    const char *gradient;
    int row;
    float cool[3];
    float warm[3];
    float base[3];
    float night[3];
    tb_blend blend;
    tb_ramp_band band;
} band_spec;

extern const option band_spec_options[];

void band_spec_defaults(void *spec);

static inline tb_vec3 band_spec_color(const float *values) {
    return (tb_vec3){values[0], values[1], values[2]};
}

/* Fills all of `spec`, with `blend` as its default. Paths start from `folder`. */
tb_status band_spec_read(job *work, json_t *item, const char *folder, tb_blend blend,
                         band_spec *spec);

#endif
