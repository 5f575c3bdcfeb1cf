#include "jobs/check/inspection.h"
#include "jobs/check/report/report.h"
#include "jobs/command.h"

typedef struct settings {
    inspection_settings inspection;
    const char *report;
} settings;

static const option options[] = {
    {"inspection", OPTION_INCLUDE, offsetof(settings, inspection), .members = inspection_options},
    {"report", OPTION_OUTPUT, offsetof(settings, report), "FILE.html",
     "Write a page with the findings, marked on pictures of the assets"},
    {0},
};

static void defaults(void *memory) {
    inspection_defaults(&((settings *)memory)->inspection);
}

/* An old report must not go on saying that all is well. The check's own error is the one to tell.
 */
static void report_failure(job *work, const char *path) {
    tb_log told = work->log;
    const char *cause = told.error;
    report_write_failure(work, path, "The check could not run", (tb_strings){&cause, 1});
    work->log = told;
}

static tb_status check(job *work, const settings *chosen, inspection *done) {
    TB_TRY(chosen->report ? report_check_path(work, chosen->report) : TB_OK);
    tb_status status = inspection_run(work, &chosen->inspection, done);
    if (chosen->report && status == TB_OK) {
        status = report_write(work, done, chosen->report);
    } else if (chosen->report && !tb_ends_the_run(status)) {
        report_failure(work, chosen->report);
    }
    return status == TB_OK ? inspection_conclude(work, &chosen->inspection, done) : status;
}

static tb_status run(job *work, const void *given) {
    inspection done = {0};
    tb_status status = check(work, given, &done);
    inspection_free(&done);
    return status;
}

const command check_command = {
    .name = "check",
    .summary = "Find what is wrong with face maps, outlines, ramps, LUTs and lightmaps",
    .details = "The files may be anyone's. A manifest stands for the outputs of its steps. Each "
               "finding has a code, a place and a fix, and the exit code is 1 if one is an error.",
    .example = "check toonbake.json",
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = defaults,
    .run = run,
};
