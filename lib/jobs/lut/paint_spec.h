/* The spec of `lut paint`. */
#ifndef TOONBAKE_JOBS_LUT_PAINT_SPEC_H
#define TOONBAKE_JOBS_LUT_PAINT_SPEC_H

#include "jobs/options.h"
#include "lut/lut.h"

typedef struct paint_spec {
    tb_paint_lut_options paint;
    tb_impasto_options impasto;
    bool highlight;
} paint_spec;

/* All of a spec's keys. */
extern const option paint_spec_options[];

/* Those that the command has too, for OPTION_INCLUDE. */
extern const option paint_look_options[];

void paint_spec_defaults(void *spec);

#endif
