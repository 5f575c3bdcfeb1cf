/* An atlas's bands as an editor needs them. */
#ifndef TOONBAKE_JOBS_RAMP_BAND_ANSWER_H
#define TOONBAKE_JOBS_RAMP_BAND_ANSWER_H

#include "jobs/ramp/spec.h"

/* Sets the result's "rows": for each band of the atlas, the spec's "item" that it comes from, its
 * night "tint", its "stops", whether those are all that there is to it, whether it is from a
 * "file", and sampled "colors". A band that is more than its stops gets "fitted" ones too. */
tb_status band_answer(job *work, const ramp_spec *spec, const tb_ramp_band *bands, int count);

#endif
