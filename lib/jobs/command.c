#include "command.h"

#include "jobs/job_replace.h"

#include <string.h>

const char *command_name(int index) {
    return commands[index] ? commands[index]->name : NULL;
}

const command *command_named(const char *name) {
    return commands[tb_find_name(command_name, name)];
}

void *command_defaults(const command *self, tb_arena *arena) {
    void *settings = tb_arena_alloc(arena, 1, self->settings_size);
    if (settings && self->defaults) {
        self->defaults(settings);
    }
    return settings;
}

static bool is_or_holds(job *work, const char *input, const char *output) {
    const char *folder = tb_path_folder(&work->arena, output);
    if (!input || !folder) {
        return false;
    }
    tb_file_info source = tb_file_stat(input);
    tb_file_info target = tb_file_stat(source.kind == TB_FOLDER ? folder : output);
    return tb_file_same(&source, &target);
}

/* Whether the command may read its output. That has its own message, and `in-place` allows it. */
static bool may_be_input(job *work, const option_rows *table, const char *settings,
                         const char *output) {
    bool found = false;
    for (const option *row = table->rows; row < table->rows + table->count; row++) {
        const void *field = settings + row->offset;
        const tb_strings *list = row->type == OPTION_INPUTS ? field : &(tb_strings){0};
        for (size_t i = 0; i < list->count; i++) {
            found = found || is_or_holds(work, list->items[i], output);
        }
        found = found || (row->type == OPTION_INPUT &&
                          is_or_holds(work, *(const char *const *)field, output));
    }
    return found;
}

static tb_status expect_outputs(const command *self, job *work, const char *settings) {
    option_rows table;
    options_flatten(self->options, &table);
    for (const option *row = table.rows; row < table.rows + table.count; row++) {
        const char *path =
            row->type == OPTION_OUTPUT ? *(const char *const *)(settings + row->offset) : NULL;
        if (path) {
            bool refuse_early = tb_file_stat(path).kind == TB_REGULAR &&
                                !job_given(work, "in-place") &&
                                !may_be_input(work, &table, settings, path);
            TB_TRY(job_expect_output(work, path, refuse_early));
        }
    }
    return TB_OK;
}

static tb_status take_flag(job *work, const char *name, bool *flag) {
    const option row = {name, OPTION_FLAG};
    option_source source = {&work->arena, &work->log, work->folder};
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(work->given, key, value) {
        bool set = false;
        if (option_key_is(key, name) && !json_is_null(value)) {
            TB_TRY(option_apply(&row, value, &source, &set));
        }
        *flag |= set;
    }
    return TB_OK;
}

static tb_status prepare_to_write(const command *self, job *work, const void *settings) {
    char *kind = tb_arena_format(&work->arena, "%s", self->kind ? self->kind : self->name);
    if (!kind) {
        return tb_out_of_memory(&work->log);
    }
    for (char *space = strchr(kind, ' '); space; space = strchr(space, ' ')) {
        *space = '-';
    }
    work->kind = kind;
    TB_TRY(take_flag(work, "force", &work->force));
    TB_TRY(take_flag(work, "backup", &work->backup));
    return expect_outputs(self, work, settings);
}

tb_status command_run(const command *self, job *work) {
    void *settings = command_defaults(self, &work->arena);
    if (!settings) {
        return tb_out_of_memory(&work->log);
    }
    option_source source = {&work->arena, &work->log, work->folder};
    TB_TRY(options_apply(self->options, work->given, &source, settings));
    TB_TRY(prepare_to_write(self, work, settings));
    return self->run(work, settings);
}
