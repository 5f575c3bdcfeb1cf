/* One pass over a plan: which steps run, when, and what came of each. */
#ifndef TOONBAKE_JOBS_BUILD_RUN_H
#define TOONBAKE_JOBS_BUILD_RUN_H

#include "jobs/build/listings.h"

typedef enum step_state {
    STEP_UNWANTED,
    STEP_PENDING,
    STEP_SKIPPED, /* this and those below are final */
    STEP_BUILT,   /* in a dry run: would be */
    STEP_FAILED,
    STEP_BLOCKED /* by a step that failed */
} step_state;

typedef struct step_run {
    step_state state;
    bool asked_for; /* and not just needed */
    size_t needs_wanted;
    size_t needs_met;
    int restarts;
    struct step_run *waiters; /* a list through `next_waiter` */
    struct step_run *next_waiter;
    tb_status status;
    json_t *report; /* for --json */
    json_t *inputs; /* these two go from key to digest */
    json_t *outputs;
} step_run;

typedef struct build_run {
    build_plan *plan;
    ledger *ledger;
    struct watch_list *watched;
    listings listings;
    step_run *steps;
    tb_buffer order; /* the number (size_t) of each step, as they finish */
    size_t pending;
    bool force;
    bool spares_sources;
    bool dry;
} build_run;

/* Runs the steps that `only` names, or all, and those that they need. Failures of steps are in
 * `steps`. Call run_free afterwards, whatever the result. */
tb_status run_steps(build_run *run, const tb_strings *only);
void run_free(build_run *run);

/* Skips or builds one step whose known needs are met. STEP_PENDING: it must be tried again, since
 * an input was saved meanwhile, or is another step's output, which is now among its needs. */
step_state step_perform(build_run *run, size_t number, bool needs_were_built);

/* Has a check that did not run write a page that gives the causes, in place of its report. */
void step_report_failure(build_run *run, size_t number, tb_strings causes);

/* The step as words of a command line, "toonbake" first. A new reference. */
json_t *step_command_line(const build_plan *plan, const build_step *step, json_t *values);

#endif
