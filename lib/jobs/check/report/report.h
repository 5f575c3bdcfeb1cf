/* The report of a check: one HTML file that needs nothing beside it. */
#ifndef TOONBAKE_JOBS_CHECK_REPORT_REPORT_H
#define TOONBAKE_JOBS_CHECK_REPORT_REPORT_H

#include "jobs/check/inspection.h"

/* Does nothing if `path` is NULL. A picture that cannot be drawn is replaced by the reason. */
tb_status report_write(job *work, const inspection *done, const char *path);

#endif
