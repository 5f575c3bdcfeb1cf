/* Option tables as JSON, for an editor to make its controls from. */
#ifndef TOONBAKE_JOBS_REFERENCE_CONTROLS_H
#define TOONBAKE_JOBS_REFERENCE_CONTROLS_H

#include "jobs/options.h"

/* From each switch, number, colour and choice of the table to its value in `settings`. */
json_t *controls_values(const option *table, const void *settings);

#endif
