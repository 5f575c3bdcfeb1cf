/* A check's report outlives the build that wrote it, so a failed build must take back its word. */
#ifndef TOONBAKE_JOBS_BUILD_FAILURE_PAGE_H
#define TOONBAKE_JOBS_BUILD_FAILURE_PAGE_H

#include "jobs/build/run.h"

/* Writes the page of one step that has a report, through that step's job. */
tb_status failure_page_write(job *work, const build_step *step, tb_strings causes);

/* After a run: rewrites the report of each check that a failure held back. */
void failure_pages_of_run(build_run *run);

/* Where the manifest itself cannot be read: rewrites the reports that earlier builds wrote. */
void failure_pages_of_manifest(const build_plan *plan, const char *cause);

#endif
