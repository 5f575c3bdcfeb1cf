/* The report of a check: one HTML file that needs nothing beside it. */
#ifndef TOONBAKE_JOBS_CHECK_REPORT_REPORT_H
#define TOONBAKE_JOBS_CHECK_REPORT_REPORT_H

#include "jobs/check/inspection.h"

/* Fails unless the path is a web page's. */
tb_status report_check_path(job *work, const char *path);

tb_status report_write(job *work, const inspection *done, const char *path);

/* Writes a page that says why nothing was checked, so that an old report is not believed.
 * `headline` is such as "The build failed", and each of `causes` is an error's message. */
tb_status report_write_failure(job *work, const char *path, const char *headline,
                               tb_strings causes);

#endif
