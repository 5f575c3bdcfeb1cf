/* Every diffusion profile as one sum of Gaussians, so that each integral is written once. */
#ifndef TOONBAKE_LUT_PROFILE_H
#define TOONBAKE_LUT_PROFILE_H

#include "lut/lut.h"

#define TB_MAX_LOBES (3 * TB_MAX_GAUSSIANS)
#define TB_LOBE_REACH 6 /* deviations: 2e-8 of a lobe's light goes farther */

typedef struct tb_lobe {
    double deviation;  /* mm */
    double weights[3]; /* shares of each channel's light */
} tb_lobe;

typedef struct tb_lobes {
    int count;
    tb_lobe items[TB_MAX_LOBES];
} tb_lobes;

tb_status tb_profile_lobes(const tb_profile *profile, tb_lobes *lobes, tb_log *log);

/* Adds the profile's name to a LUT's tag. */
void tb_profile_record(const tb_profile *profile, tb_tag *tag);

#endif
