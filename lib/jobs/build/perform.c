/* One step: whether it is up to date, and running it while noting all that it touches. */
#include "jobs/build/run.h"

#include "jobs/build/failure_page.h"
#include "jobs/build/leftovers.h"
#include "jobs/build/watch.h"
#include "jobs/telling.h"
#include "jobs/wildcard.h"

#include <errno.h>
#include <string.h>

/* A step whose input is saved while it runs starts over, but not for ever. */
#define MOST_RESTARTS 3

typedef struct performance {
    build_run *run;
    build_step *step;
    step_run *result;
    job work;
    bool early;     /* it looked at the output of a step that has not succeeded yet */
    tb_log trouble; /* an error that the observer could not return */
} performance;

static const char *path_of(performance *self, const char *key) {
    const char *path = tb_path_join(&self->work.arena, self->run->plan->folder, key);
    return path ? path : "";
}

static tb_status list(void *context, const char *folder, tb_arena *arena, tb_strings *paths,
                      tb_log *log) {
    performance *self = context;
    return listings_paths(&self->run->listings, self->step, folder, arena, paths, log);
}

static digest digest_now(performance *self, const char *key) {
    const char *path = path_of(self, key);
    watch_note(self->run->watched, path, false);
    tb_file_info info = tb_file_stat(path);
    return info.kind == TB_FOLDER
               ? listings_digest(&self->run->listings, self->step, path, &self->work.arena)
               : ledger_digest(self->run->ledger, key, path, &info);
}

/* A spec or a model may name another step's output, which no option shows. */
static void await_owner(performance *self, const char *key) {
    build_run *run = self->run;
    build_step *owner = plan_owner(run->plan, key);
    if (!owner || owner == self->step) {
        return;
    }
#pragma omp critical(build)
    {
        step_state state = run->steps[owner - run->plan->steps].state;
        if (state != STEP_SKIPPED && (state != STEP_BUILT || run->dry)) {
            self->early = true;
            plan_add_need(run->plan, self->step, owner, &self->trouble);
        }
    }
}

/* False if the step has looked at this key before. */
static bool note_input(performance *self, const char *key) {
    bool known = false;
#pragma omp critical(build)
    known = json_object_get(self->result->inputs, key) != NULL;
    if (known) {
        return false;
    }
    await_owner(self, key);
    digest contents = digest_now(self, key);
#pragma omp critical(build)
    if (!json_object_get(self->result->inputs, key)) {
        json_object_set_new_nocheck(self->result->inputs, key, json_string(contents.text));
    }
    return true;
}

static void looked(void *context, const char *path) {
    performance *self = context;
    const build_plan *plan = self->run->plan;
    const char *key = plan_key(plan, &self->work.arena, path);
    if (!key) {
        tb_set_out_of_memory(&self->trouble);
    } else if (note_input(self, key)) {
        const char *linked = plan_linked_key(plan, &self->work.arena, key);
        if (linked && plan_owner(plan, linked)) {
            note_input(self, linked);
        }
    }
}

static bool wrote(void *context, const char *path) {
    performance *self = context;
    tb_arena *arena = &self->work.arena;
    const char *key = plan_key(self->run->plan, arena, path);
    return key && record_was_written(self->run->ledger, key, digest_now(self, key), arena);
}

/* The ledger learns of new contents before they are written, and still knows the old ones, so that
 * whichever a kill leaves is ours. */
static tb_status claim(performance *self, const char *key, digest fresh, tb_log *log) {
    ledger *records = self->run->ledger;
    digest old = digest_now(self, key);
    bool ours = record_was_written(records, key, old, &self->work.arena);
    char both[2 * sizeof(digest)];
    tb_format(both, sizeof both, "%s %s", fresh.text, ours ? old.text : "");
    return ledger_set(records, LEDGER_WRITTEN, key, tb_span_of(both))
               ? TB_OK
               : tb_fail(log, TB_IO_ERROR, "%s: cannot write: %s", records->path, strerror(errno));
}

static tb_status announce(performance *self, const tb_output *output, tb_log *log) {
    const char *key = plan_key(self->run->plan, &self->work.arena, output->path);
    if (!key) {
        return tb_out_of_memory(log);
    }
    const build_step *owner = plan_owner(self->run->plan, key);
    if (owner && owner != self->step) {
        return tb_fail(log, TB_BAD_INPUT,
                       "step '%s' writes %s too; give each step an output of its own", owner->name,
                       key);
    }
    digest fresh = digest_of(output->pieces, output->piece_count);
    bool patches = self->work.in_place && json_object_get(self->result->inputs, key);
    TB_TRY(patches ? TB_OK : claim(self, key, fresh, log));
    json_object_del(self->result->inputs, key);
    json_object_set_new_nocheck(patches ? self->result->inputs : self->result->outputs, key,
                                json_string(fresh.text));
    return TB_OK;
}

static tb_status may_write(void *context, const tb_output *outputs, size_t count, tb_log *log) {
    performance *self = context;
    if (self->early || self->trouble.error[0]) {
        return TB_BAD_INPUT;
    }
    for (size_t i = 0; i < count; i++) {
        TB_TRY(announce(self, &outputs[i], log));
    }
    return TB_OK;
}

/* An output that is gone, empty or an older one of ours holds nobody's work. */
static bool holds_an_edit(performance *self, const char *key, digest contents) {
    return strcmp(contents.text, DIGEST_OF_NOTHING) != 0 &&
           strcmp(contents.text, digest_of(NULL, 0).text) != 0 &&
           !record_was_written(self->run->ledger, key, contents, &self->work.arena);
}

/* Inputs are tried in the order that they were read, so a changed spec is seen before the files
 * that it used to name. */
static bool is_up_to_date(performance *self, record_reader record) {
    if (strcmp(record.signature, record_signature(self->step->command, self->work.given).text) !=
        0) {
        return false;
    }
    recorded_file file;
    while (record_next(&record, &file)) {
        await_owner(self, file.key);
        digest now = digest_now(self, file.key);
        bool same = strcmp(now.text, file.contents) == 0;
        bool edited = !same && file.written && holds_an_edit(self, file.key, now);
        if (self->early || !(same || edited)) {
            return false;
        }
        if (edited) {
            tb_warn(&self->work.log, "%s was edited by hand and is kept; `force` rebuilds it",
                    file.key);
        }
        json_object_set_new_nocheck(file.written ? self->result->outputs : self->result->inputs,
                                    file.key, json_string(now.text));
    }
    return true;
}

static void note_written(performance *self) {
    for (size_t i = 0; i < self->work.outputs.count; i++) {
        const char *key = plan_key(self->run->plan, &self->work.arena, self->work.outputs.items[i]);
        const char *contents = json_string_value(json_object_get(self->result->outputs, key));
        if (key && contents) {
            digest written;
            tb_format(written.text, sizeof written.text, "%s", contents);
            tb_file_info info = tb_file_stat(self->work.outputs.items[i]);
            ledger_trust(self->run->ledger, key, &info, written);
        }
        watch_note(self->run->watched, key ? path_of(self, key) : "", true);
    }
    listings_forget(&self->run->listings);
}

static tb_status spare_sources(performance *self) {
    static const char *const flags[] = {"in-place", "force", "backup"};
    for (size_t i = 0; i < TB_COUNT(flags); i++) {
        json_t *value = json_object_get(self->step->values, flags[i]);
        if (value && !json_is_false(value) && !json_is_null(value)) {
            return tb_fail(
                &self->work.log, TB_BAD_USAGE,
                "with \"%s\" it may replace your own file; give it an output of its own, "
                "or run a plain 'toonbake build'",
                flags[i]);
        }
    }
    return TB_OK;
}

static tb_status build(performance *self, record_reader before) {
    job *work = &self->work;
    const command *chosen = self->step->command;
    TB_TRY(self->run->spares_sources ? spare_sources(self) : TB_OK);
    json_object_clear(self->result->inputs);
    json_object_clear(self->result->outputs);
    work->log.warning_count = 0;
    work->given = self->step->values; /* expanded again, so that the record has its folders */
    work->force = self->run->force;
    TB_TRY(wildcard_expand_options(work, chosen->options));
    tb_status status = command_run(chosen, work);
    if (status == TB_OK && !self->early && !self->trouble.error[0]) {
        ledger *records = self->run->ledger;
        status = leftovers_of_step(records, self->step, before, self->result->outputs, work);
        record_keep(records, self->step->name, record_signature(chosen, work->given),
                    self->result->inputs, self->result->outputs);
    } else if (work->outputs.count > 0) { /* such as the report of a check that found errors */
        record_keep(self->run->ledger, self->step->name, RECORD_NEVER_MATCHES, NULL,
                    self->result->outputs);
    }
    note_written(self);
    return status;
}

static step_state skip_or_build(performance *self, bool needs_were_built) {
    const build_run *run = self->run;
    job *work = &self->work;
    tb_status *status = &self->result->status;
    *status = wildcard_expand_options(work, self->step->command->options);
    if (run->dry) { /* a pattern may match only what its needs would write */
        job_set(work, "command", step_command_line(run->plan, self->step, work->given));
        *status = needs_were_built ? TB_OK : *status;
    }
    if (*status != TB_OK || (run->dry && needs_were_built)) {
        return *status == TB_OK ? STEP_BUILT : STEP_FAILED;
    }
    record_reader record = record_open(run->ledger, self->step->name, &work->arena);
    if (!run->force && is_up_to_date(self, record)) {
        return STEP_SKIPPED;
    }
    if (!run->dry && !self->early) {
        *status = build(self, record);
    }
    return *status == TB_OK ? STEP_BUILT : STEP_FAILED;
}

static bool an_input_was_saved(performance *self) {
    const char *key = NULL;
    json_t *contents = NULL;
    json_object_foreach(self->result->inputs, key, contents) {
        if (strcmp(digest_now(self, key).text, json_string_value(contents)) != 0) {
            return true;
        }
    }
    return false;
}

/* Among many steps, each keeps its findings and the line that says what it wrote. */
static void shorten_notes(job *work) {
    const char *notes = tb_buffer_text(&work->notes);
    size_t last = work->notes.size > 0 ? work->notes.size - 1 : 0;
    while (last > 0 && notes[last - 1] != '\n') {
        last--;
    }
    tb_buffer_print(&work->answer, "%s", notes + last);
    tb_buffer_free(&work->notes);
    work->notes = work->answer;
    work->answer = (tb_buffer){0};
}

static void begin(performance *self, job_observer *observer) {
    step_run *result = self->result;
    *observer = (job_observer){
        .looked = looked, .list = list, .may_write = may_write, .wrote = wrote, .context = self};
    json_decref(result->inputs);
    json_decref(result->outputs);
    result->inputs = json_object();
    result->outputs = json_object();
    job_start(&self->work, self->step->values, self->run->plan->folder);
    self->work.observer = observer;
}

step_state step_perform(build_run *run, size_t number, bool needs_were_built) {
    step_run *result = &run->steps[number];
    performance self = {.run = run, .step = &run->plan->steps[number], .result = result};
    job_observer observer;
    begin(&self, &observer);
    step_state state = skip_or_build(&self, needs_were_built);
    if (self.trouble.error[0]) {
        result->status = tb_fail(&self.work.log, TB_BAD_INPUT, "%s", self.trouble.error);
        state = STEP_FAILED;
    } else if (self.early || (result->status == TB_BAD_INPUT &&
                              result->restarts++ < MOST_RESTARTS && an_input_was_saved(&self))) {
        result->status = TB_OK;
        state = STEP_PENDING;
    }
    if (state != STEP_PENDING) {
        shorten_notes(&self.work);
        result->report = json_incref(job_outcome(&self.work, result->status));
    }
    if (state != STEP_PENDING && result->status != TB_CANCELLED) {
        job_tell(&self.work, result->status, self.step->name);
    }
    job_free(&self.work);
    return state;
}

void step_report_failure(build_run *run, size_t number, tb_strings causes) {
    performance self = {
        .run = run, .step = &run->plan->steps[number], .result = &run->steps[number]};
    job_observer observer;
    begin(&self, &observer);
    tb_status status = failure_page_write(&self.work, self.step, causes);
    record_keep(run->ledger, self.step->name, RECORD_NEVER_MATCHES, NULL, self.result->outputs);
    note_written(&self);
    job_tell(&self.work, status, self.step->name);
    job_free(&self.work);
}
