#include "jobs/check/inspection.h"
#include "jobs/command.h"
#include "jobs/import_settings/sidecar.h"
#include "report/report.h"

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

/* Runs for each loaded asset, side by side, each with a job of its own. */
static tb_status examine(job *work, asset *item) {
    TB_TRY(asset_validate(work, item));
    return sidecar_check(work, item);
}

/* After inspection_run, the assets are unloaded and their findings are final. */
static tb_status check(job *work, const settings *chosen, inspection *done) {
    TB_TRY(inspection_run(work, &chosen->inspection, examine, done));
    TB_TRY(report_write(work, done, chosen->report));
    return inspection_conclude(work, &chosen->inspection, done);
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
