#include "jobs/build/failure_page.h"

#include "jobs/build/record.h"
#include "jobs/check/report/report.h"

#include <string.h>

#define HEADLINE "The build failed"
#define KIND "check" /* that its command seals a report with */

static const char *report_of(const build_step *step) {
    bool checks = strcmp(step->command->name, "check") == 0;
    return checks && step->outputs.count > 0 ? step->outputs.items[0] : NULL;
}

tb_status failure_page_write(job *work, const build_step *step, tb_strings causes) {
    const char *path = tb_path_join(&work->arena, work->folder, report_of(step));
    work->kind = KIND;
    return path ? report_write_failure(work, path, HEADLINE, causes) : tb_out_of_memory(&work->log);
}

void failure_pages_of_run(build_run *run) {
    const build_plan *plan = run->plan;
    tb_arena *arena = &plan->work->arena;
    tb_strings causes = {0};
    for (size_t i = 0; i < plan->step_count; i++) {
        const char *error = json_string_value(json_object_get(run->steps[i].report, "error"));
        if (error) {
            tb_strings_add(&causes, arena,
                           tb_arena_format(arena, "%s: %s", plan->steps[i].name, error));
        }
    }
    for (size_t i = 0; i < plan->step_count; i++) {
        const step_run *step = &run->steps[i];
        bool wrote_none = step->state == STEP_FAILED && json_object_size(step->outputs) == 0;
        if (report_of(&plan->steps[i]) && (step->state == STEP_BLOCKED || wrote_none)) {
            step_report_failure(run, i, causes);
        }
    }
}

/* The new page has a seal, by which the next build knows it. */
static void rewrite_reports(ledger *records, const char *step, const char *cause) {
    job work;
    job_start(&work, NULL, records->plan->folder);
    work.kind = KIND;
    record_reader record = record_open(records, step, &work.arena);
    recorded_file file;
    while (record_next(&record, &file)) {
        const char *path = tb_path_join(&work.arena, work.folder, file.key);
        if (path && file.written && report_check_path(&work, path) == TB_OK &&
            report_write_failure(&work, path, HEADLINE, (tb_strings){&cause, 1}) == TB_OK) {
            json_t *outputs = json_pack("{s:s}", file.key, DIGEST_OF_NOTHING);
            record_keep(records, step, RECORD_NEVER_MATCHES, NULL, outputs);
            json_decref(outputs);
        }
    }
    job_free(&work);
}

void failure_pages_of_manifest(const build_plan *plan, const char *cause) {
    tb_arena *arena = &plan->work->arena;
    const char *folder = tb_path_join(arena, plan->folder, LEDGER_FOLDER);
    if (!folder || tb_file_stat(folder).kind != TB_FOLDER) {
        return;
    }
    ledger records = {0};
    tb_strings steps = {0};
    if (ledger_open(&records, plan, true, NULL) == TB_OK &&
        ledger_names(&records, LEDGER_STEP, arena, &steps)) {
        for (size_t i = 0; i < steps.count; i++) {
            rewrite_reports(&records, steps.items[i], cause);
        }
    }
    ledger_close(&records, NULL);
}
