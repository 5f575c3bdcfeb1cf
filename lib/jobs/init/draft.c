#include "jobs/init/draft.h"

#include "base/json_print.h"
#include "conventions/project.h"
#include "jobs/command.h"
#include "jobs/init/init.h"
#include "mesh/selection.h"

json_t *draft_output(draft *self, const char *name) {
    tb_arena *arena = &self->work->arena;
    const char *path = tb_path_join(arena, tb_path_join(arena, self->folder, "out"), name);
    return path ? json_string(path) : NULL;
}

void draft_correct(draft *self, const char *command_words, json_t *values) {
    option_rows corrections;
    option_rows taken;
    options_flatten(model_override_options, &corrections);
    options_flatten(command_named(command_words)->options, &taken);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(self->work->given, key, value) {
        const char *nearest = NULL;
        const option *row = options_find(&corrections, key, &nearest);
        if (row && options_find(&taken, row->name, &nearest)) {
            self->out_of_memory |=
                json_object_set_new(values, row->name, json_deep_copy(value)) != 0;
        }
    }
}

/* A step that reads the manifest finds the corrections there. */
static void correct_step(draft *self, json_t *step) {
    const char *input = json_string_value(json_object_get(step, "input"));
    if (input && strcmp(tb_path_name(input), TB_MANIFEST_NAME) != 0) {
        draft_correct(self, json_string_value(json_object_get(step, "command")), step);
    }
}

void draft_add(draft *self, json_t *step) {
    correct_step(self, step);
    self->out_of_memory |= json_array_append_new(self->steps, step) != 0;
}

static const command *command_of(const json_t *step) {
    const char *name = json_string_value(json_object_get(step, "command"));
    return command_named(name);
}

typedef struct trial {
    job *work;
    bool would_write;
} trial;

static void pass_on_look(void *context, const char *path) {
    job_stat(((trial *)context)->work, path);
}

static tb_status may_write(void *context, const tb_output *outputs, size_t count, tb_log *log) {
    (void)outputs;
    (void)count;
    trial *self = context;
    self->would_write = true;
    return tb_fail(log, TB_IO_ERROR, "this is only a trial");
}

/* An observer with this call leaves the usual rule for replacing files in force. */
static bool wrote_nothing(void *context, const char *path) {
    (void)context;
    (void)path;
    return false;
}

/* The share of a face that may share its texels, as ears and creases do. Over it, a map that could
 * be drawn is passed over for one on new UVs. */
#define MOST_OVERLAP 0.05

tb_status draft_try(draft *self, json_t *step, bool *added) {
    correct_step(self, step);
    json_t *values = json_copy(step);
    json_object_del(values, "name");
    json_object_del(values, "command");
    const char *input = json_string_value(json_object_get(values, "input"));
    input = input && strcmp(input, self->model) == 0 ? self->subject.model.path : input;
    if (json_object_set_new(values, "input", json_string(input)) != 0) {
        json_decref(values);
        json_decref(step);
        return tb_out_of_memory(&self->work->log);
    }
    trial outcome = {self->work};
    job_observer observer = {pass_on_look, NULL, may_write, &outcome, wrote_nothing};
    job attempt;
    job_start(&attempt, values, NULL);
    attempt.observer = &observer;
    tb_status status = command_run(command_of(step), &attempt);
    bool passes_up = tb_ends_the_run(status);
    bool overlaps = json_number_value(json_object_get(attempt.result, "overlap")) > MOST_OVERLAP;
    *added = (outcome.would_write || status == TB_OK) && !overlaps;
    if (passes_up) {
        tb_log_merge(&self->work->log, &attempt.log);
    } else if (!*added && !self->refusal[0]) {
        tb_format(self->refusal, sizeof self->refusal, "%s", attempt.log.error);
    }
    job_free(&attempt);
    json_decref(values);
    if (*added) {
        draft_add(self, step);
    } else {
        json_decref(step);
    }
    return passes_up ? status : TB_OK;
}

static json_t *member_of(json_t *object, const char *key) {
    if (!json_object_get(object, key)) {
        json_object_set_new(object, key, json_object());
    }
    return json_object_get(object, key);
}

static json_t *from_project(draft *self, const char *path) {
    const char *way = tb_path_relative(&self->work->arena, self->folder, path);
    return way ? job_json_text(way) : NULL;
}

void draft_set_material(draft *self, int material, const char *key, const char *path) {
    const char *label = tb_material_label(&self->subject.model.scene, material, &self->work->arena);
    json_t *entry = label ? member_of(member_of(self->preview, "materials"), label) : NULL;
    self->out_of_memory |= json_object_set_new(entry, key, from_project(self, path)) != 0;
}

static void rebase_paths(draft *self, const command *runs, json_t *values) {
    option_rows table;
    options_flatten(runs->options, &table);
    for (const option *row = table.rows; row < table.rows + table.count; row++) {
        const char *path = json_string_value(json_object_get(values, row->name));
        if (path && option_is_path(row)) {
            self->out_of_memory |=
                json_object_set_new(values, row->name, from_project(self, path)) != 0;
        }
    }
}

static void print_key(tb_buffer *text, const char *indent, const char *key) {
    json_t *quoted = json_string(key);
    tb_buffer_print(text, "%s", indent);
    tb_buffer_print_json(text, quoted, JSON_ENCODE_ANY);
    tb_buffer_print(text, ": ");
    json_decref(quoted);
}

/* One line for each key, and for each of the materials. */
static void print_preview(tb_buffer *text, json_t *object, const char *indent) {
    const char *key = NULL;
    json_t *value = NULL;
    const char *comma = "";
    json_object_foreach(object, key, value) {
        tb_buffer_print(text, "%s\n", comma);
        print_key(text, indent, key);
        comma = ",";
        if (strcmp(key, "materials") == 0 && strlen(indent) == 4) {
            tb_buffer_print(text, "{");
            print_preview(text, value, "      ");
            tb_buffer_print(text, "\n%s}", indent);
        } else {
            tb_buffer_print_json(text, value, JSON_ENCODE_ANY);
        }
    }
}

tb_status draft_print(draft *self, tb_buffer *text) {
    tb_buffer_print(text, "{\n  \"$schema\": \"" INIT_SCHEMA "\",\n  \"steps\": [");
    for (size_t i = 0; i < json_array_size(self->steps); i++) {
        json_t *step = json_array_get(self->steps, i);
        rebase_paths(self, command_of(step), step);
        tb_buffer_print(text, "%s\n    ", i > 0 ? "," : "");
        tb_buffer_print_json(text, step, 0);
    }
    rebase_paths(self, command_named("preview"), self->preview);
    tb_buffer_print(text, "\n  ],\n  \"preview\": {");
    print_preview(text, self->preview, "    ");
    tb_buffer_print(text, "\n  }\n}\n");
    return text->failed || self->out_of_memory ? tb_out_of_memory(&self->work->log) : TB_OK;
}
