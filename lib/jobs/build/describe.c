/* A step as the words of a command line. */
#include "jobs/build/run.h"

#include <string.h>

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
    option_rows table;
    options_flatten(step->command->options, &table);
    for (const option *row = table.rows; row < table.rows + table.count; row++) {
        json_t *value = json_object_get(values, row->name);
        if (value && !option_has_flag(row)) {
            json_decref(words);
            return json_pack("[s, s, o, s, o]", "toonbake", "build", job_json_text(plan->path),
                             "--only", job_json_text(step->name));
        }
        bool repeats = option_repeats(row);
        for (size_t i = 0; i < (repeats ? json_count(value) : value != NULL); i++) {
            add_word(plan, row, repeats ? json_item(value, i) : value, words);
        }
    }
    return words;
}
