/* Steps as other programs read them: command lines and depfiles. */
#include "jobs/build/run.h"

#include <string.h>

void print_values(json_t *value, tb_buffer *text) {
    if (json_is_string(value)) {
        tb_buffer_print(text, "%zu:%s", json_string_length(value), json_string_value(value));
    } else {
        tb_buffer_print(text, "(%d %.17g", value ? (int)json_typeof(value) : -1,
                        json_number_value(value));
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        print_values(json_array_get(value, i), text);
    }
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach(value, key, member) {
        tb_buffer_print(text, " %s=", key);
        print_values(member, text);
    }
    tb_buffer_print(text, ")");
}

static void add_word(const build_plan *plan, const option *row, json_t *value, json_t *words) {
    tb_arena arena = {0};
    option_source source = {&arena, NULL, plan->folder};
    option as_typed = {.type = option_is_path(row) ? OPTION_INPUT : OPTION_TEXT};
    const char *text = "";
    option_apply(&as_typed, value, &source, (void *)&text);
    const char *word = tb_arena_format(&arena, "--%s=%s", row->name, text);
    if (row->positional && text[0] != '-') {
        word = text;
    }
    json_array_append_new(words, job_json_text(word ? word : ""));
    tb_arena_free(&arena);
}

json_t *step_command_line(const build_plan *plan, const build_step *step, json_t *values) {
    const char *name = step->command->name;
    size_t group = strcspn(name, " ");
    json_t *words = json_pack("[s, s%]", "toonbake", name, group);
    if (name[group]) {
        json_array_append_new(words, json_string(name + group + 1));
    }
    option_rows table = {.count = 0};
    options_flatten(step->command->options, &table);
    for (const option *row = table.rows; row < table.rows + table.count; row++) {
        json_t *value = json_object_get(values, row->name);
        if (value && !option_has_flag(row)) {
            json_decref(words);
            return json_pack("[s, s, o, s, o]", "toonbake", "build", job_json_text(plan->path),
                             "--only", job_json_text(step->name));
        }
        bool repeats = row->type == OPTION_INPUTS || row->type == OPTION_TEXTS;
        for (size_t i = 0; i < (repeats ? json_count(value) : value != NULL); i++) {
            add_word(plan, row, repeats ? json_item(value, i) : value, words);
        }
    }
    return words;
}

static void print_word(const char *word, tb_buffer *text) {
    bool plain = *word != 0;
    for (const char *at = word; *at; at++) {
        bool letter = tb_lower(*at) >= 'a' && tb_lower(*at) <= 'z';
        plain = plain && (letter || (*at & 0x80) || strchr("0123456789-_=+./,:", *at));
    }
    tb_buffer_print(text, "%s", plain ? "" : "'");
    for (; *word; word++) {
        tb_buffer_append(text, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    }
    tb_buffer_print(text, "%s", plain ? "" : "'");
}

void print_command_line(const json_t *words, tb_buffer *text) {
    for (size_t i = 0; i < json_array_size(words); i++) {
        print_word(json_string_value(json_array_get(words, i)), text);
        tb_buffer_print(text, "%s", i + 1 < json_array_size(words) ? " " : "\n");
    }
}

static void print_for_make(const char *path, tb_buffer *text) {
    for (; *path; path++) {
        const char *escape = *path == '$' ? "$" : "";
        tb_buffer_print(text, "%s%c", *path == ' ' || *path == '#' ? "\\" : escape, *path);
    }
}

static void gather(const build_plan *plan, json_t *files, json_t *paths) {
    const char *key = NULL;
    json_t *contents = NULL;
    json_object_foreach(files, key, contents) {
        const char *path = tb_path_join(&plan->work->arena, plan->folder, key);
        if (path && strcmp(json_string_value(contents), DIGEST_OF_NOTHING) != 0) {
            json_object_set_new_nocheck(paths, path, json_true());
        }
    }
}

void print_depfile(const build_run *run, json_t *planned, const char *stamp, tb_buffer *text) {
    json_t *sources = json_copy(planned);
    json_t *targets = json_object();
    for (size_t i = 0; i < run->plan->step_count; i++) {
        gather(run->plan, run->steps[i].inputs, sources);
        gather(run->plan, run->steps[i].outputs, stamp ? sources : targets);
    }
    if (stamp) {
        json_object_set_new_nocheck(targets, stamp, json_true());
    }
    const char *path = NULL;
    json_t *unused = NULL;
    json_object_foreach(targets, path, unused) {
        tb_buffer_print(text, "%s", text->size > 0 ? " " : "");
        print_for_make(path, text);
        json_object_del(sources, path);
    }
    tb_buffer_print(text, ":");
    json_object_foreach(sources, path, unused) {
        tb_buffer_print(text, " \\\n  ");
        print_for_make(path, text);
    }
    tb_buffer_print(text, "\n");
    json_decref(sources);
    json_decref(targets);
}
