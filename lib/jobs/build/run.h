/* One pass over a plan: which steps run, when, and what came of each. */
#ifndef TOONBAKE_JOBS_BUILD_RUN_H
#define TOONBAKE_JOBS_BUILD_RUN_H

#include "jobs/build/ledger.h"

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
    step_run *steps;
    tb_buffer order; /* the number (size_t) of each step, as they finish */
    size_t pending;
    bool force;
    bool dry;
} build_run;

/* Runs the steps that `only` names, or all, and those that they need. Failures of steps are in
 * `steps`. Call run_free afterwards, whatever the result. */
tb_status run_steps(build_run *run, const tb_strings *only);
void run_free(build_run *run);

/* Skips or builds one step whose known needs are met. STEP_PENDING: it turned out to read another
 * step's output, which is now among its needs, and must be tried again. */
step_state step_perform(build_run *run, size_t number, bool needs_were_built);

/* The step as words of a command line, "toonbake" first. A new reference. */
json_t *step_command_line(const build_plan *plan, const build_step *step, json_t *values);

/* A text that differs whenever the values do. Unlike JSON it takes names that are not UTF-8. */
void print_values(json_t *value, tb_buffer *text);

/* The words as one line for a POSIX shell. */
void print_command_line(const json_t *words, tb_buffer *text);

/* A rule for Make or Ninja. Its target is `stamp`, or where that is NULL the steps' outputs.
 * `planned` is the set of paths that the plan was read from. */
void print_depfile(const build_run *run, json_t *planned, const char *stamp, tb_buffer *text);

#endif
