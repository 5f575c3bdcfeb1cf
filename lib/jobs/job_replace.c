#include "jobs/job_replace.h"

#include "formats/origin.h"

#include <string.h>

static job_file *files_of(const tb_buffer *list, size_t *count) {
    *count = list->size / sizeof(job_file);
    return (job_file *)list->data;
}

static bool is_input(const job *self, const job_file *target) {
    size_t count = 0;
    const job_file *inputs = files_of(&self->inputs, &count);
    for (size_t i = 0; i < count; i++) {
        if (inputs[i].place == target->place || tb_file_same(&inputs[i].info, &target->info)) {
            return true;
        }
    }
    return false;
}

/* An engine's side file is never ours: a job only ever edits some of its lines. */
static bool is_patched(const job *self, const char *path, const job_file *target) {
    bool side_file = tb_path_has_extension(path, "meta") || tb_path_has_extension(path, "import");
    return self->in_place && (side_file || (job_given(self, "in-place") && is_input(self, target)));
}

static bool has_changed_in(const tb_buffer *list, const job_file *now, bool *known) {
    size_t count = 0;
    const job_file *files = files_of(list, &count);
    bool changed = false;
    for (size_t i = 0; i < count; i++) {
        if (files[i].place == now->place || tb_file_same(&files[i].info, &now->info)) {
            *known = true;
            changed |= !tb_file_unchanged(&files[i].info, &now->info);
        }
    }
    return changed;
}

/* A file also counts as changed if it is new in a folder whose files were noted. */
static bool has_changed(job *self, const char *path, const job_file *now) {
    bool known = false;
    if (has_changed_in(&self->inputs, now, &known) || has_changed_in(&self->targets, now, &known)) {
        return true;
    }
    const char *folder = tb_path_folder(&self->arena, path);
    bool folder_known = false;
    if (!known && folder && (self->force || self->backup)) {
        job_file outer = job_file_at(folder);
        has_changed_in(&self->targets, &outer, &folder_known);
    }
    return folder_known;
}

static bool is_own(const tb_seal *origin, const char *kind) {
    return origin->state == TB_SEAL_WHOLE && strcmp(origin->kind, JOB_KIND_USERS) != 0 &&
           (!kind || strcmp(origin->kind, kind) == 0);
}

static bool observer_wrote(const job *self, const char *path) {
    const job_observer *observer = self->observer;
    return observer && observer->wrote && observer->wrote(observer->context, path);
}

static tb_status refuse(const char *path, const tb_seal *origin, tb_log *log) {
    char cause[TB_SEAL_KIND_SIZE + 64] = "is not an output of toonbake";
    if (strcmp(origin->kind, JOB_KIND_USERS) == 0) {
        tb_format(cause, sizeof cause, "is your own file");
    } else if (origin->state == TB_SEAL_BROKEN) {
        tb_format(cause, sizeof cause, "was edited after toonbake wrote it");
    } else if (origin->state == TB_SEAL_WHOLE) {
        tb_format(cause, sizeof cause, "is another kind of output (%s)", origin->kind);
    }
    return tb_fail(log, TB_BAD_INPUT,
                   "%s %s, so it is kept; choose another name, or pass `force` to replace it", path,
                   cause);
}

/* A copy has no seal. The model that it went with lists it. */
static tb_status judge_copy(const job_draft *draft, tb_span old, tb_arena *scratch, tb_log *log) {
    tb_span model = {0};
    if (tb_file_stat(draft->goes_with).kind == TB_REGULAR) {
        TB_TRY(tb_file_read(draft->goes_with, scratch, &model, log));
    }
    if (tb_seal_lists(model, draft->output.path, old)) {
        return TB_OK;
    }
    return tb_fail(log, TB_BAD_INPUT,
                   "%s was edited, or is not the copy that went with %s, so it is kept; move it "
                   "away, or pass `force` to replace it",
                   draft->output.path, draft->goes_with);
}

static tb_status judge(job *self, job_draft *draft, const job_file *now, tb_arena *scratch,
                       tb_log *log) {
    const char *path = draft->output.path;
    bool changed = has_changed(self, path, now);
    bool allowed = self->force || draft->vetted || is_patched(self, path, now);
    if (!changed && !self->backup && allowed) {
        return TB_OK;
    }
    tb_span old = {0};
    TB_TRY(tb_file_read(path, self->backup ? &self->arena : scratch, &old, log));
    if (tb_output_equals(&draft->output, old) || tb_output_equals(&draft->unsealed, old)) {
        return TB_OK;
    }
    if (changed) {
        return tb_fail(log, TB_BAD_INPUT,
                       "%s changed while toonbake worked, so it is kept; run the command again",
                       path);
    }
    draft->backup = self->backup ? old : draft->backup;
    if (self->backup || observer_wrote(self, path)) {
        return TB_OK;
    }
    if (draft->goes_with) {
        return judge_copy(draft, old, scratch, log);
    }
    tb_seal origin;
    TB_TRY(tb_origin_of(path, old, draft->kind, &origin, log));
    return is_own(&origin, draft->kind) ? TB_OK : refuse(path, &origin, log);
}

tb_status job_may_replace(job *self, job_draft *draft, tb_log *log) {
    job_file now = job_file_at(draft->output.path);
    draft->old = now.info;
    if (now.info.kind != TB_REGULAR) {
        return TB_OK;
    }
    if (!self->in_place && is_input(self, &now)) {
        return tb_fail(log, TB_BAD_USAGE,
                       "%s: this output is also an input; choose another name, or pass "
                       "`in-place` to a command that takes it",
                       draft->output.path);
    }
    tb_arena scratch = {0};
    tb_status status = now.info.size > 0 ? judge(self, draft, &now, &scratch, log) : TB_OK;
    tb_arena_free(&scratch);
    return status;
}

tb_status job_kind_at(job *self, const char *path, const char **kind, tb_log *log) {
    job_file now = self->in_place ? job_file_at(path) : (job_file){0};
    if (!self->in_place || !is_patched(self, path, &now)) {
        return TB_OK;
    }
    tb_arena scratch = {0};
    tb_span old = {0};
    tb_status status =
        now.info.kind == TB_REGULAR ? tb_file_read(path, &scratch, &old, log) : TB_OK;
    tb_seal seal = tb_seal_read(path, old);
    tb_arena_free(&scratch);
    *kind = seal.state == TB_SEAL_WHOLE ? tb_arena_format(&self->arena, "%s", seal.kind)
                                        : JOB_KIND_USERS;
    return status == TB_OK && !*kind ? tb_out_of_memory(log) : status;
}

void job_note_written(job *self, const char *path) {
    job_file now = job_file_at(path);
    const tb_buffer *lists[] = {&self->inputs, &self->targets};
    bool known = false;
    for (size_t list = 0; list < TB_COUNT(lists); list++) {
        size_t count = 0;
        job_file *files = files_of(lists[list], &count);
        for (size_t i = 0; i < count; i++) {
            known |= files[i].place == now.place;
            files[i] = files[i].place == now.place ? now : files[i];
        }
    }
    tb_buffer_append(&self->targets, &now, known ? 0 : sizeof now);
}

static tb_status read_origin(job *self, const char *path, const char *kind, tb_seal *origin,
                             bool *is_text) {
    tb_arena scratch = {0};
    tb_span bytes = {0};
    tb_status status = tb_file_read(path, &scratch, &bytes, &self->log);
    status = status == TB_OK ? tb_origin_of(path, bytes, kind, origin, &self->log) : status;
    *is_text = tb_seal_is_text(path, bytes);
    tb_arena_free(&scratch);
    return status;
}

/* Without `force` the seals alone protect a folder's files, so they need no notes. */
static tb_status note_entries(job *self, const char *folder) {
    tb_strings entries = {0};
    if (self->force || self->backup) {
        TB_TRY(tb_folder_list(folder, &self->arena, &entries, &self->log));
    }
    for (size_t i = 0; i < entries.count; i++) {
        job_file entry = job_file_at(entries.items[i]);
        tb_buffer_append(&self->targets, &entry, entry.info.kind == TB_REGULAR ? sizeof entry : 0);
    }
    return TB_OK;
}

tb_status job_expect_output(job *self, const char *path, bool refuse_early) {
    job_file now = job_file_at(path);
    tb_buffer_append(&self->targets, &now, sizeof now);
    if (now.info.kind == TB_FOLDER) {
        return note_entries(self, path);
    }
    /* A large file is judged only before it is replaced, which spares reading it twice. */
    const uint64_t large = 16 << 20;
    bool is_work = now.info.kind == TB_REGULAR && now.info.size > 0 && now.info.size < large;
    if (!refuse_early || !is_work || self->force || self->backup || observer_wrote(self, path)) {
        return TB_OK;
    }
    tb_seal origin;
    bool is_text = false;
    TB_TRY(read_origin(self, path, NULL, &origin, &is_text));
    /* A text may yet turn out to be what the job writes, but for the seal. */
    return is_text || is_own(&origin, NULL) ? TB_OK : refuse(path, &origin, &self->log);
}

tb_status job_is_own_output(job *self, const char *path, const char *kind, bool *own) {
    *own = false;
    if (tb_file_stat(path).kind != TB_REGULAR) {
        return TB_OK;
    }
    tb_seal origin;
    bool is_text = false;
    TB_TRY(read_origin(self, path, kind, &origin, &is_text));
    *own = is_own(&origin, kind);
    return TB_OK;
}

tb_status job_remove_output(job *self, const char *path, const char *kind, bool *removed) {
    bool own = false;
    TB_TRY(job_is_own_output(self, path, kind, &own));
    TB_TRY(own ? tb_file_remove(path, &self->log) : TB_OK);
    if (removed) {
        *removed = own;
    }
    return TB_OK;
}
