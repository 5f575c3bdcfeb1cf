/* Runs steps side by side, each as soon as its needs are met. A step that must wait holds no
 * thread: it joins the waiters of one need, and is tried again when that one ends. */
#include "jobs/build/run.h"

#include "base/parallel.h"

#include <string.h>

static void attempt(void *context, uint32_t number);

/* A dry run stays on one thread, so that its order is the same every time. */
static void spawn(build_run *run, size_t number) {
    if (run->dry) {
        attempt(run, (uint32_t)number);
    } else {
        tb_parallel_spawn((uint32_t)(run->plan->step_count + number));
    }
}

static void want(build_run *run, size_t number) {
    bool fresh = false;
#pragma omp critical(build)
    if (run->steps[number].state == STEP_UNWANTED) {
        run->steps[number].state = STEP_PENDING;
        run->pending++;
        fresh = true;
    }
    if (fresh) {
        spawn(run, number);
    }
}

/* The worst state among the step's needs, or STEP_PENDING once it has joined one's waiters. */
static step_state await_needs(build_run *run, size_t number) {
    const build_step *step = &run->plan->steps[number];
    step_run *self = &run->steps[number];
    for (; self->needs_met < step_need_count(step); self->needs_met++) {
        step_run *need = &run->steps[step_need(step, self->needs_met)];
        if (need->state <= STEP_PENDING) {
            self->next_waiter = need->waiters;
            need->waiters = self;
            return STEP_PENDING;
        }
    }
    step_state worst = STEP_SKIPPED;
    for (size_t i = 0; i < step_need_count(step); i++) {
        step_state state = run->steps[step_need(step, i)].state;
        worst = state > worst ? state : worst;
    }
    return worst;
}

static void finish(build_run *run, size_t number, step_state state) {
    step_run *waiter = NULL;
    double progress = 0;
#pragma omp critical(build)
    {
        run->steps[number].state = state;
        run->pending--;
        waiter = run->steps[number].waiters;
        tb_buffer_append(&run->order, &number, sizeof number);
        size_t finished = run->order.size / sizeof number;
        progress = (double)finished / (double)(finished + run->pending);
    }
    tb_progress(&run->plan->work->log, progress);
    while (waiter) {
        step_run *next = waiter->next_waiter;
        spawn(run, (size_t)(waiter - run->steps));
        waiter = next;
    }
}

static void attempt(void *context, uint32_t number) {
    build_run *run = context;
    const build_step *step = &run->plan->steps[number];
    step_state state = STEP_PENDING;
    while (state == STEP_PENDING) {
        while (run->steps[number].needs_wanted < step_need_count(step)) {
            want(run, step_need(step, run->steps[number].needs_wanted++));
        }
        step_state needs = STEP_PENDING;
#pragma omp critical(build)
        needs = await_needs(run, number);
        if (needs == STEP_PENDING) {
            return;
        }
        bool held_back = needs >= STEP_FAILED || tb_cancelled();
        state = held_back ? STEP_BLOCKED : step_perform(run, number, needs == STEP_BUILT);
    }
    finish(run, number, state);
}

/* The first nodes offer each step once. A later one is a step that has become ready. */
static void visit(void *context, uint32_t node) {
    const build_run *run = context;
    uint32_t count = (uint32_t)run->plan->step_count;
    if (node >= count || run->steps[node].asked_for) {
        attempt(context, node < count ? node : node - count);
    }
}

/* By its name, its member's or its own within a cast, its command's, or its output. */
static bool answers_to(const build_step *step, const char *name) {
    bool found = strcmp(step->name, name) == 0 || strcmp(tb_path_name(step->name), name) == 0 ||
                 strcmp(step->command->name, name) == 0 ||
                 (step->member && strcmp(step->member, name) == 0);
    for (size_t i = 0; i < step->outputs.count; i++) {
        found = found || strcmp(step->outputs.items[i], name) == 0;
    }
    return found;
}

static tb_status mark_named(build_run *run, const char *name) {
    const build_plan *plan = run->plan;
    bool found = false;
    for (size_t i = 0; i < plan->step_count; i++) {
        if (!name || answers_to(&plan->steps[i], name)) {
            run->pending += run->steps[i].state == STEP_UNWANTED;
            run->steps[i].state = STEP_PENDING;
            run->steps[i].asked_for = found = true;
        }
    }
    tb_nearest nearest = {.typed = name, .best = NULL};
    for (size_t i = 0; name && !found && i < plan->step_count; i++) {
        tb_nearest_offer(&nearest, plan->steps[i].name);
    }
    return nearest.best
               ? tb_fail(&plan->work->log, TB_BAD_USAGE,
                         "`only`: no step is named '%s'; did you mean '%s'?", name, nearest.best)
               : TB_OK;
}

tb_status run_steps(build_run *run, const tb_strings *only) {
    size_t count = run->plan->step_count;
    run->steps = TB_NEW(&run->plan->work->arena, step_run, count);
    if (!run->steps || !tb_buffer_reserve(&run->order, count * sizeof(size_t))) {
        return tb_out_of_memory(&run->plan->work->log);
    }
    for (size_t i = 0; i < only->count || i == 0; i++) {
        TB_TRY(mark_named(run, only->count > 0 ? only->items[i] : NULL));
    }
    if (run->dry) {
        for (uint32_t i = 0; i < count; i++) {
            visit(run, i);
        }
    } else {
        tb_parallel_graph((uint32_t)count, visit, run);
    }
    return tb_carry_on(&run->plan->work->log);
}

void run_free(build_run *run) {
    for (size_t i = 0; run->steps && i < run->plan->step_count; i++) {
        json_decref(run->steps[i].report);
        json_decref(run->steps[i].inputs);
        json_decref(run->steps[i].outputs);
    }
    listings_forget(&run->listings);
    tb_buffer_free(&run->order);
}
