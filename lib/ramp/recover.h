/* Recovering every column of the bands under one hypothesis. */
#ifndef TOONBAKE_RAMP_RECOVER_H
#define TOONBAKE_RAMP_RECOVER_H

#include "ramp/search.h"

typedef struct recovery {
    bool sideways; /* a blur along u was undone */
    float noise;   /* how far rounding can have moved a value, in codes */
    float worst;   /* the largest error left in any column */
} recovery;

tb_status tb_ramp_recover(search *found, const hypothesis *account, tb_arena *arena,
                          tb_image *strip, recovery *result, tb_log *log);

/* Whether an 8-bit image has the marks of BC1 compression. */
bool tb_ramp_is_compressed(const tb_image *image);

#endif
