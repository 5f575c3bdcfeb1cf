#include "jobs/manifest/recipe.h"

#include <string.h>

typedef struct step_keys {
    const char *command;
    const char *name;
    json_t *each;
} step_keys;

static const option step_options[] = {
    {"command", OPTION_TEXT, offsetof(step_keys, command), .required = true,
     .help = "what the step runs, such as \"face bake\""},
    {"name", OPTION_TEXT, offsetof(step_keys, name)},
    {"each", OPTION_JSON, offsetof(step_keys, each)},
    {0},
};

bool command_can_be_step(const command *self) {
    return strcmp(self->name, "build") != 0 && strcmp(self->name, "init") != 0 &&
           strcmp(self->name, "edit") != 0 && strcmp(self->name, "studio") != 0;
}

tb_status recipe_overlay(const command *chosen, json_t *layer, json_t *values, tb_log *log) {
    option_rows table;
    options_flatten(chosen->options, &table);
    return options_overlay(&table, layer, values, log);
}

/* Parts a step's own keys from its command's options. A key one slip away from ours is ours, so
 * that it is reported as a slip. */
static void part_keys(json_t *written, json_t *own, json_t *options) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(written, key, value) {
        tb_nearest nearest = {.typed = key};
        bool ours = false;
        for (const option *row = step_options; row->name; row++) {
            ours = ours || option_key_is(key, row->name);
            tb_nearest_offer(&nearest, row->name);
        }
        json_object_set(ours || nearest.distance <= 1 ? own : options, key, value);
    }
}

static tb_status find_command(const char *typed, const command **found, tb_log *log) {
    char name[64];
    tb_span word = tb_trim(tb_span_of(typed));
    tb_format(name, sizeof name, "%.*s", (int)word.size, (const char *)word.data);
    int index = 0;
    TB_TRY(tb_choose(command_name, name, &index, TB_BAD_INPUT, log));
    *found = commands[index];
    if (!command_can_be_step(*found)) {
        return tb_fail(log, TB_BAD_INPUT, "%s cannot be a step; use a cast for several folders",
                       (*found)->name);
    }
    return TB_OK;
}

/* Applies the defaults for the recipe's command. The others are read too, for their slips. */
static tb_status overlay_defaults(json_t *defaults, recipe *self, tb_log *log) {
    if (defaults && !json_is_object(defaults)) {
        return tb_fail(log, TB_BAD_INPUT, "expected options by command, {\"face bake\": {...}}");
    }
    const char *name = NULL;
    json_t *layer = NULL;
    json_object_foreach(defaults, name, layer) {
        const command *named = NULL;
        TB_TRY(strcmp(name, "//") == 0 ? TB_OK : find_command(name, &named, log));
        if (named == self->command) {
            TB_TRY(tb_blame(log, recipe_overlay(named, layer, self->values, log), name));
        }
    }
    return TB_OK;
}

tb_status recipe_read(job *work, json_t *written, json_t *defaults, recipe *self) {
    tb_log *log = &work->log;
    if (!json_is_object(written)) {
        return tb_fail(log, TB_BAD_INPUT, "expected an object, {\"command\": ..., \"input\": ...}");
    }
    json_t *parts = json_pack("[{}, {}, {}]");
    if (json_array_append_new(work->documents, parts) != 0) {
        return tb_out_of_memory(log);
    }
    json_t *own = json_array_get(parts, 0);
    json_t *options = json_array_get(parts, 1);
    part_keys(written, own, options);
    step_keys keys = {0};
    TB_TRY(options_apply(step_options, own, &(option_source){&work->arena, log, "."}, &keys));
    *self = (recipe){.name = keys.name, .each = keys.each, .values = json_array_get(parts, 2)};
    TB_TRY(tb_blame(log, find_command(keys.command, &self->command, log), "\"command\""));
    TB_TRY(tb_blame(log, overlay_defaults(defaults, self, log), "\"defaults\""));
    return recipe_overlay(self->command, options, self->values, log);
}

static json_t *fill_text(const char *text, const char *match, const char *name) {
    const char *const fills[][2] = {
        {"{path}", match}, {"{name}", name}, {"{file}", tb_path_name(match)}};
    tb_buffer filled = {0};
    while (*text) {
        size_t i = 0;
        while (i < TB_COUNT(fills) && strncmp(text, fills[i][0], strlen(fills[i][0])) != 0) {
            i++;
        }
        bool found = i < TB_COUNT(fills);
        tb_buffer_append(&filled, found ? fills[i][1] : text, found ? strlen(fills[i][1]) : 1);
        text += found ? strlen(fills[i][0]) : 1;
    }
    json_t *result = json_string_nocheck(tb_buffer_text(&filled));
    tb_buffer_free(&filled);
    return result;
}

json_t *recipe_fill(json_t *values, const char *match, const char *name) {
    if (json_is_string(values) && match) {
        return fill_text(json_string_value(values), match, name);
    }
    json_t *copy = json_copy(values);
    for (size_t i = 0; i < json_array_size(values); i++) {
        json_array_set_new(copy, i, recipe_fill(json_array_get(values, i), match, name));
    }
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach(values, key, member) {
        json_object_set_new(copy, key, recipe_fill(member, match, name));
    }
    return copy;
}
