/* The steps of a plan and the paths that they own. */
#include "jobs/manifest/plan.h"

#include <string.h>

#define LONGEST_KEY 4096

void plan_free(build_plan *plan) {
    for (size_t i = 0; i < plan->step_count; i++) {
        json_decref(plan->steps[i].values);
        tb_buffer_free(&plan->steps[i].needs);
    }
    tb_buffer_free(&plan->step_storage);
    json_decref(plan->owners);
    json_decref(plan->output_folders);
    json_decref(plan->names);
    *plan = (build_plan){0};
}

/* Drops "." and empty names, and a last slash, in place. */
static const char *tidy(char *key) {
    size_t kept = 0;
    for (const char *name = key; *name; name += strspn(name, "/")) {
        size_t length = strcspn(name, "/");
        if (length > 1 || *name != '.') {
            if (kept > 0) {
                key[kept++] = '/';
            }
            memmove(key + kept, name, length);
            kept += length;
        }
        name += length;
    }
    key[kept] = 0;
    return kept > 0 ? key : ".";
}

const char *plan_key_of_text(const build_plan *plan, tb_arena *arena, const char *text) {
    tb_span word = tb_trim(tb_span_of(text));
    char *key = tb_arena_text(arena, word.data, word.size);
    for (char *at = key; at && *at; at++) {
        *at = (char)(*at == '\\' ? '/' : *at);
    }
    if (key && (tb_path_is_absolute(key) || strstr(key, "../"))) {
        return tb_path_relative(arena, plan->folder, tb_path_join(arena, plan->folder, key));
    }
    return key ? tidy(key) : NULL;
}

const char *plan_key(const build_plan *plan, tb_arena *arena, const char *path) {
    size_t length = strlen(plan->folder);
    if (strncmp(path, plan->folder, length) == 0 && path[length] == '/') {
        path += length + strspn(path + length, "/");
    } else if (strcmp(plan->folder, ".") != 0) {
        return tb_path_relative(arena, plan->folder, path);
    }
    return plan_key_of_text(plan, arena, path);
}

const char *plan_linked_key(const build_plan *plan, tb_arena *arena, const char *key) {
    const char *path = tb_path_join(arena, plan->folder, key);
    return path && tb_path_has_link(path, strlen(path) - strlen(key))
               ? tb_path_relative(arena, plan->folder, path)
               : NULL;
}

/* Outputs that differ only in letter case are one file on Windows and macOS. */
static void fold(const char *key, char folded[LONGEST_KEY]) {
    size_t length = 0;
    for (; key[length] && length + 1 < LONGEST_KEY; length++) {
        folded[length] = tb_lower(key[length]);
    }
    folded[length] = 0;
}

build_step *plan_owner(const build_plan *plan, const char *key) {
    char folded[LONGEST_KEY];
    fold(key, folded);
    for (;;) {
        const json_t *number = json_object_get(plan->owners, folded);
        char *slash = strrchr(folded, '/');
        if (number || !slash) {
            return number ? &plan->steps[json_integer_value(number)] : NULL;
        }
        *slash = 0;
    }
}

bool plan_list_outputs(const build_plan *plan, const command *chosen, json_t *values,
                       tb_strings *keys) {
    option_rows table;
    options_flatten(chosen->options, &table);
    bool in_place = json_is_true(json_object_get(values, "in-place"));
    for (const option *row = table.rows; row < table.rows + table.count; row++) {
        bool written = row->type == OPTION_OUTPUT || (in_place && row->positional);
        json_t *paths = written ? json_object_get(values, row->name) : NULL;
        for (size_t i = 0; i < json_count(paths); i++) {
            const char *text = json_string_value(json_item(paths, i));
            tb_arena *arena = &plan->work->arena;
            if (text && !tb_strings_add(keys, arena, plan_key_of_text(plan, arena, text))) {
                return false;
            }
        }
    }
    return true;
}

static tb_status claim_output(build_plan *plan, const build_step *step, const char *key) {
    char folded[LONGEST_KEY];
    fold(key, folded);
    const json_t *rival = json_object_get(plan->owners, folded);
    if (rival && &plan->steps[json_integer_value(rival)] != step) {
        return tb_fail(&plan->work->log, TB_BAD_INPUT,
                       "step '%s' writes %s too; give each step an output of its own",
                       plan->steps[json_integer_value(rival)].name, key);
    }
    json_object_set_new_nocheck(plan->owners, folded, json_integer(step - plan->steps));
    for (const char *slash = strchr(key, '/'); slash; slash = strchr(slash + 1, '/')) {
        json_object_setn_new_nocheck(plan->output_folders, key, (size_t)(slash - key), json_true());
    }
    return TB_OK;
}

/* An output that is spelt through a link also counts under its true name. */
static tb_status claim_outputs(build_plan *plan, build_step *step) {
    tb_arena *arena = &plan->work->arena;
    size_t spelt = step->outputs.count;
    for (size_t i = 0; i < spelt; i++) {
        const char *linked = plan_linked_key(plan, arena, step->outputs.items[i]);
        if (linked && !tb_strings_add(&step->outputs, arena, linked)) {
            return tb_out_of_memory(&plan->work->log);
        }
    }
    for (size_t i = 0; i < step->outputs.count; i++) {
        TB_TRY(claim_output(plan, step, step->outputs.items[i]));
    }
    return TB_OK;
}

tb_status plan_add_step(build_plan *plan, const char *name, const command *chosen, json_t *values) {
    tb_log *log = &plan->work->log;
    build_step *step = tb_buffer_extend(&plan->step_storage, sizeof *step);
    if (!step) {
        json_decref(values);
        return tb_out_of_memory(log);
    }
    plan->steps = (build_step *)plan->step_storage.data;
    plan->step_count++;
    *step = (build_step){.name = name, .command = chosen, .values = values};
    if (!values || !plan_list_outputs(plan, chosen, values, &step->outputs)) {
        return tb_out_of_memory(log);
    }
    if (!name) {
        step->name = step->outputs.count > 0 ? step->outputs.items[0]
                                             : tb_arena_format(&plan->work->arena, "%s %zu",
                                                               chosen->name, plan->step_count);
    }
    TB_TRY(step->name ? claim_outputs(plan, step) : tb_out_of_memory(log));
    if (json_object_get(plan->names, step->name)) {
        return tb_fail(log, TB_BAD_INPUT, "two steps are named '%s'; rename one", step->name);
    }
    json_object_set_new_nocheck(plan->names, step->name, json_true());
    return TB_OK;
}
