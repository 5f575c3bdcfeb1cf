#include "base/session.h"
#include "conventions/project.h"
#include "jobs/build/depfile.h"
#include "jobs/build/failure_page.h"
#include "jobs/build/leftovers.h"
#include "jobs/build/run.h"
#include "jobs/build/watch.h"
#include "jobs/job_output.h"
#include "jobs/shell_line.h"
#include "jobs/telling.h"

typedef struct settings {
    const char *input;
    bool watch;
    bool force;
    bool spare_sources;
    bool dry_run;
    tb_strings only;
    const char *depfile;
    const char *stamp;
} settings;

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "MANIFEST", "The manifest, or its folder",
     .positional = true},
    {"watch", OPTION_FLAG, offsetof(settings, watch),
     .help = "Keep running, and build again whenever an input is saved"},
    {"force", OPTION_FLAG, offsetof(settings, force),
     .help = "Run every step, and replace outputs that were edited by hand"},
    {"spare-sources", OPTION_FLAG, offsetof(settings, spare_sources),
     .help = "Fail a step that asks to replace a file that it did not make, as `in-place` does"},
    {"dry-run", OPTION_FLAG, offsetof(settings, dry_run),
     .help = "Print the commands that would run, in order, and write nothing"},
    {"only", OPTION_TEXTS, offsetof(settings, only), "NAME",
     "Build this step, cast member, command or output, and what it needs; may repeat"},
    {"depfile", OPTION_OUTPUT, offsetof(settings, depfile), "FILE",
     "Write a rule for Make or Ninja that lists every file read"},
    {"stamp", OPTION_OUTPUT, offsetof(settings, stamp), "FILE",
     "Write this empty file after a good build, and make it the depfile's target"},
    {0},
};

static void defaults(void *given) {
    ((settings *)given)->input = TB_MANIFEST_NAME;
}

/* What reading the plan looks at: the manifest, and the folders that its casts search. */
typedef struct planning {
    watch_list watched;
    json_t *paths;
} planning;

static void planning_looked(void *context, const char *path) {
    planning *self = context;
    watch_note(&self->watched, path, false);
    json_object_set_new_nocheck(self->paths, path, json_true());
}

static json_t *describe_step(const build_run *run, size_t number) {
    static const char *const states[] = {[STEP_SKIPPED] = "skipped",
                                         [STEP_BUILT] = "built",
                                         [STEP_FAILED] = "failed",
                                         [STEP_BLOCKED] = "blocked"};
    const build_step *step = &run->plan->steps[number];
    const step_run *result = &run->steps[number];
    json_t *needs = json_array();
    for (size_t i = 0; i < step_need_count(step); i++) {
        json_array_append_new(needs, job_json_text(run->plan->steps[step_need(step, i)].name));
    }
    json_t *entry = json_pack("{s:o, s:s, s:o}", "name", job_json_text(step->name), "state",
                              states[result->state], "needs", needs);
    json_object_update_missing(entry, result->report);
    return entry;
}

/* Returns the status of the first step that failed. */
static tb_status sum_up(job *work, const build_run *run, double seconds) {
    size_t counts[STEP_BLOCKED + 1] = {0};
    json_t *steps = json_array();
    tb_status status = TB_OK;
    for (size_t i = 0; i < run->plan->step_count; i++) {
        counts[run->steps[i].state]++;
        status = status == TB_OK ? run->steps[i].status : status;
        if (run->steps[i].state != STEP_UNWANTED) {
            json_array_append_new(steps, describe_step(run, i));
        }
    }
    for (size_t i = 0; run->dry && i < run->order.size / sizeof(size_t); i++) {
        const step_run *step = &run->steps[((const size_t *)run->order.data)[i]];
        if (step->state == STEP_BUILT) {
            shell_line(json_object_get(step->report, "command"), &work->answer);
            tb_buffer_print(&work->answer, "\n");
        }
    }
    job_set(work, "built", json_integer((json_int_t)counts[STEP_BUILT]));
    job_set(work, "skipped", json_integer((json_int_t)counts[STEP_SKIPPED]));
    job_set(work, "failed", json_integer((json_int_t)counts[STEP_FAILED]));
    job_set(work, "blocked", json_integer((json_int_t)counts[STEP_BLOCKED]));
    job_set(work, "steps", steps);
    job_say(work, "%s %zu, up to date %zu, in %.2f s.", run->dry ? "Would build" : "Built",
            counts[STEP_BUILT], counts[STEP_SKIPPED], seconds);
    return status == TB_OK
               ? TB_OK
               : tb_fail(&work->log, status, "steps that failed: %zu; held back by them: %zu",
                         counts[STEP_FAILED], counts[STEP_BLOCKED]);
}

static tb_status read_plan(job *work, const settings *chosen, planning *looks, build_plan *plan) {
    job_observer observer = {.looked = planning_looked, .context = looks};
    work->observer = &observer;
    tb_status status = plan_read(work, chosen->input, plan);
    work->observer = NULL;
    if (status == TB_OK && plan->step_count == 0) {
        status = tb_fail(&work->log, TB_BAD_INPUT,
                         "%s: there are no \"steps\"; toonbake init writes an example", plan->path);
    }
    if (status != TB_OK && plan->path && plan->folder && !chosen->dry_run) {
        failure_pages_of_manifest(plan, work->log.error);
    }
    return status;
}

/* A pattern may have matched a leftover, so once any is removed the plan is read again. */
static tb_status prepare(job *work, const settings *chosen, planning *looks, build_run *run) {
    for (bool removed = true; removed;) {
        removed = false;
        ledger_close(run->ledger, NULL);
        plan_free(run->plan);
        TB_TRY(read_plan(work, chosen, looks, run->plan));
        TB_TRY(ledger_open(run->ledger, run->plan, !run->dry, &work->log));
        TB_TRY(run->dry ? TB_OK : leftovers_of_matches(run->ledger, &removed));
    }
    run->ledger->prunes = true;
    return TB_OK;
}

static tb_status build_once(job *work, const settings *chosen, planning *looks) {
    double start = tb_seconds();
    build_plan plan = {0};
    ledger records = {0};
    build_run run = {.plan = &plan,
                     .ledger = &records,
                     .watched = &looks->watched,
                     .listings = {.plan = &plan},
                     .force = chosen->force,
                     .spares_sources = chosen->spare_sources,
                     .dry = chosen->dry_run};
    tb_status status = prepare(work, chosen, looks, &run);
    status = status == TB_OK ? run_steps(&run, &chosen->only) : status;
    if (status == TB_OK && !run.dry) {
        failure_pages_of_run(&run);
    }
    status = status == TB_OK ? sum_up(work, &run, tb_seconds() - start) : status;
    tb_status closed = ledger_close(&records, status == TB_OK ? &work->log : NULL);
    status = status == TB_OK ? closed : status;
    if (status == TB_OK && !run.dry && chosen->depfile) {
        status = depfile_write(&run, looks->paths, chosen->depfile, chosen->stamp);
    }
    if (status == TB_OK && !run.dry && chosen->stamp) {
        status = job_write(work, chosen->stamp, (tb_span){0});
    }
    run_free(&run);
    plan_free(&plan);
    return status;
}

/* Each pass is a job of its own, so that memory does not grow. Only the first is forced. */
static tb_status keep_building(job *outer, settings chosen, planning *looks) {
    for (; !tb_cancelled(); chosen.force = false) {
        job pass;
        job_start(&pass, outer->given, NULL);
        pass.kind = outer->kind;
        tb_status status = build_once(&pass, &chosen, looks);
        job_say(&pass, "Watching for changes; Ctrl+C stops.");
        job_tell(&pass, status, NULL);
        job_free(&pass);
        watch_wait(&looks->watched);
        json_object_clear(looks->watched.looks);
        json_object_clear(looks->paths);
    }
    return tb_carry_on(&outer->log);
}

static tb_status run(job *work, const void *given) {
    const settings *chosen = given;
    if (chosen->watch && chosen->dry_run) {
        return tb_fail(&work->log, TB_BAD_USAGE, "`watch` builds and `dry-run` does not; keep one");
    }
    planning looks = {.watched = {chosen->watch ? json_object() : NULL}, .paths = json_object()};
    tb_status status =
        chosen->watch ? keep_building(work, *chosen, &looks) : build_once(work, chosen, &looks);
    json_decref(looks.watched.looks);
    json_decref(looks.paths);
    return status;
}

const command build_command = {
    .name = "build",
    .summary = "Run the steps of a manifest whose inputs have changed",
    .details = "Steps take the same options as the commands, run in dependency order and in "
               "parallel, and are skipped when their inputs, options and the tool's version are "
               "unchanged. An output that was edited by hand is kept.",
    .example = "build toonbake.json",
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = defaults,
    .run = run,
};
