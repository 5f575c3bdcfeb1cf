/* One step: whether it is up to date, running it while noting all that it touches, and its record.
 *
 * A record is a run of strings, each with its NUL: the digest of the version, the command and its
 * options, and then for each file "<" (read) or ">" (written), its key, and its digest. */
#include "jobs/build/run.h"

#include "jobs/build/watch.h"
#include "jobs/telling.h"
#include "jobs/wildcard.h"

#include <errno.h>
#include <string.h>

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

static bool hides(void *context, const char *path) {
    performance *self = context;
    const build_plan *plan = self->run->plan;
    const char *key = plan_key(plan, &self->work.arena, path);
    const build_step *owner = key ? plan_owner(plan, key) : NULL;
    return owner && !step_needs(plan, self->step, owner);
}

static digest digest_now(performance *self, const char *key) {
    const char *path = path_of(self, key);
    watch_note(self->run->watched, path, false);
    tb_file_info info = tb_file_stat(path);
    if (info.kind != TB_FOLDER) {
        return ledger_digest(self->run->ledger, key, path, &info);
    }
    tb_strings entries = {0};
    tb_folder_list(path, &self->work.arena, &entries, NULL);
    for (size_t i = 0; i < entries.count; i++) {
        entries.items[i] = hides(self, entries.items[i]) ? "." : entries.items[i];
    }
    return digest_of_names(&entries);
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

static void looked(void *context, const char *path) {
    performance *self = context;
    const char *key = plan_key(self->run->plan, &self->work.arena, path);
    if (!key) {
        (void)tb_out_of_memory(&self->trouble);
        return;
    }
    await_owner(self, key);
    digest contents = digest_now(self, key);
#pragma omp critical(build)
    if (!json_object_get(self->result->inputs, key)) {
        json_object_set_new_nocheck(self->result->inputs, key, json_string(contents.text));
    }
}

static bool is_our_work(performance *self, const char *key, digest contents) {
    tb_span ours = ledger_get(self->run->ledger, LEDGER_WRITTEN, key, &self->work.arena);
    return strcmp(contents.text, DIGEST_OF_NOTHING) == 0 ||
           strstr((const char *)ours.data, contents.text) != NULL;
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
    digest old = digest_now(self, key);
    digest fresh = digest_of(output->pieces, output->piece_count);
    bool ours = is_our_work(self, key, old);
    bool patches = self->work.in_place && json_object_get(self->result->inputs, key);
    if (!ours && !patches && !self->run->force && strcmp(old.text, fresh.text) != 0) {
        return tb_fail(log, TB_BAD_INPUT,
                       "%s was edited by hand, or was not made by this build, so it is kept; move "
                       "it away, or pass `force` to replace it",
                       output->path);
    }
    char both[2 * sizeof(digest)];
    tb_format(both, sizeof both, "%s %s", fresh.text, ours ? old.text : "");
    if (!ledger_set(self->run->ledger, LEDGER_WRITTEN, key, tb_span_of(both))) {
        return tb_fail(log, TB_IO_ERROR, "%s: cannot write: %s", self->run->ledger->path,
                       strerror(errno));
    }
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

static digest signature_of(const build_step *step, json_t *values) {
    tb_buffer text = {0};
    tb_buffer_print(&text, "%s\n%s\n", tb_version(), step->command->name);
    print_values(values, &text);
    tb_span all = tb_buffer_span(&text);
    digest signature = digest_of(&all, 1);
    tb_buffer_free(&text);
    return signature;
}

static const char *next_string(const char **at) {
    const char *text = *at;
    *at += strlen(text) + 1;
    return text;
}

/* Inputs are tried in the order that they were read, so a changed spec is seen before the files
 * that it used to name. */
static bool is_up_to_date(performance *self, digest signature) {
    tb_span record =
        ledger_get(self->run->ledger, LEDGER_STEP, self->step->name, &self->work.arena);
    const char *at = (const char *)record.data;
    const char *end = at + record.size;
    if (record.size == 0 || strcmp(next_string(&at), signature.text) != 0) {
        return false;
    }
    while (at < end) {
        bool written = *at == '>';
        const char *key = next_string(&at) + 1;
        const char *before = at < end ? next_string(&at) : "";
        await_owner(self, key);
        digest now = digest_now(self, key);
        bool same = strcmp(now.text, before) == 0;
        if (self->early || (!same && (!written || is_our_work(self, key, now)))) {
            return false;
        }
        if (!same) {
            tb_warn(&self->work.log, "%s was edited by hand and is kept; `force` rebuilds it", key);
        }
        json_object_set_new_nocheck(written ? self->result->outputs : self->result->inputs, key,
                                    json_string(now.text));
    }
    return true;
}

static void append_files(tb_buffer *record, char sign, json_t *files) {
    const char *key = NULL;
    json_t *contents = NULL;
    json_object_foreach(files, key, contents) {
        tb_buffer_print(record, "%c%s", sign, key);
        tb_buffer_append(record, "", 1);
        tb_buffer_append(record, json_string_value(contents), json_string_length(contents) + 1);
    }
}

static void keep_record(performance *self, digest signature) {
    tb_buffer record = {0};
    tb_buffer_append(&record, signature.text, strlen(signature.text) + 1);
    append_files(&record, '<', self->result->inputs);
    append_files(&record, '>', self->result->outputs);
    if (!record.failed) { /* without a record the step just runs again */
        ledger_set(self->run->ledger, LEDGER_STEP, self->step->name, tb_buffer_span(&record));
    }
    tb_buffer_free(&record);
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
    digest signature = signature_of(self->step, work->given);
    if (*status != TB_OK || (run->dry && needs_were_built)) {
        return *status == TB_OK ? STEP_BUILT : STEP_FAILED;
    }
    if (!run->force && is_up_to_date(self, signature)) {
        return STEP_SKIPPED;
    }
    if (run->dry || self->early) {
        return STEP_BUILT;
    }
    json_object_clear(self->result->inputs);
    json_object_clear(self->result->outputs);
    work->given = self->step->values; /* expanded again, so that the record has its folders */
    *status = wildcard_expand_options(work, self->step->command->options);
    *status = *status == TB_OK ? command_run(self->step->command, work) : *status;
    note_written(self);
    if (*status == TB_OK && !self->early && !self->trouble.error[0]) {
        keep_record(self, signature_of(self->step, work->given));
    }
    return *status == TB_OK ? STEP_BUILT : STEP_FAILED;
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

step_state step_perform(build_run *run, size_t number, bool needs_were_built) {
    step_run *result = &run->steps[number];
    performance self = {.run = run, .step = &run->plan->steps[number], .result = result};
    job_observer observer = {looked, hides, may_write, &self};
    json_decref(result->inputs);
    json_decref(result->outputs);
    result->inputs = json_object();
    result->outputs = json_object();
    job_start(&self.work, self.step->values, run->plan->folder);
    self.work.observer = &observer;
    step_state state = skip_or_build(&self, needs_were_built);
    if (self.trouble.error[0]) {
        result->status = tb_fail(&self.work.log, TB_BAD_INPUT, "%s", self.trouble.error);
        state = STEP_FAILED;
    } else if (self.early) {
        result->status = TB_OK;
        state = STEP_PENDING;
    }
    if (state != STEP_PENDING) {
        shorten_notes(&self.work);
        job_tell(&self.work, result->status, self.step->name);
        result->report = json_incref(job_outcome(&self.work, result->status));
    }
    job_free(&self.work);
    return state;
}
