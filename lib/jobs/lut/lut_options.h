/* The options and the ending that the `lut` commands share. */
#ifndef TOONBAKE_JOBS_LUT_LUT_OPTIONS_H
#define TOONBAKE_JOBS_LUT_LUT_OPTIONS_H

#include "jobs/job.h"
#include "lut/lut.h"

/* For OPTION_INCLUDE of a tb_lut_format: --size, --depth and --flip-v, then also --encoding. */
extern const option lut_shape_options[];
extern const option lut_format_options[];

/* Settles the depth by the output's format, and the encoding by the depth, unless they were given.
 */
tb_status lut_format_settle(job *work, const char *output, tb_lut_format *format);

/* Writes the LUT, says how to import it, and frees it. */
tb_status lut_write(job *work, const char *output, tb_image *lut);

typedef struct lut_profile_choice {
    tb_profile profile;
    tb_strings gaussians;
} lut_profile_choice;

/* For OPTION_INCLUDE of a lut_profile_choice. */
extern const option lut_profile_options[];

tb_status lut_profile_settle(job *work, const lut_profile_choice *choice, tb_profile *profile);

#endif
