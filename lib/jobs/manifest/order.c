/* Which step waits for which. A path that an option spells is a firm need. The outputs that a
 * folder or a pattern takes in are needed unless that would close a cycle: a picture made from a
 * face map is no mask of that map, wherever it is saved. */
#include "jobs/manifest/plan.h"

#include "jobs/preview/channel_file.h"
#include "jobs/wildcard.h"

#include <string.h>

bool step_needs(const build_plan *plan, const build_step *step, const build_step *other) {
    for (size_t i = 0; i < step_need_count(step); i++) {
        if (&plan->steps[step_need(step, i)] == other) {
            return true;
        }
    }
    return false;
}

/* If so, adds the steps on the way to `trail`, from `goal` back. */
static bool reaches(build_plan *plan, build_step *from, const build_step *goal, tb_buffer *trail) {
    bool found = from == goal;
    bool fresh = from->visit != plan->searches;
    from->visit = plan->searches;
    for (size_t i = 0; fresh && !found && i < step_need_count(from); i++) {
        found = reaches(plan, &plan->steps[step_need(from, i)], goal, trail);
    }
    if (found) {
        tb_buffer_print(trail, "'%s' feeds ", from->name);
    }
    return found;
}

tb_status plan_add_need(build_plan *plan, build_step *step, build_step *need, tb_log *log) {
    if (!need || need == step || step_needs(plan, step, need)) {
        return TB_OK;
    }
    tb_buffer trail = {0};
    plan->searches++;
    if (reaches(plan, need, step, &trail)) {
        tb_set_error(log, "the steps form a cycle: %s'%s'; change one of their inputs",
                     tb_buffer_text(&trail), step->name);
        tb_buffer_free(&trail);
        return TB_BAD_INPUT;
    }
    size_t number = (size_t)(need - plan->steps);
    tb_buffer_append(&step->needs, &number, sizeof number);
    return step->needs.failed ? tb_out_of_memory(log) : TB_OK;
}

typedef struct ordering {
    build_plan *plan;
    json_t *folders; /* from a folder's key to the numbers of the steps that write directly in it */
    const char *manifest;
} ordering;

/* In a section such as "preview", any string that spells an output is taken for a path. */
static tb_status need_spelled(build_plan *plan, build_step *step, json_t *value) {
    if (json_is_string(value)) {
        tb_arena *arena = &plan->work->arena;
        const char *spelled = json_string_value(value);
        const char *path = tb_arena_text(arena, spelled, preview_map_path_size(spelled));
        const char *key = path ? plan_key_of_text(plan, arena, path) : NULL;
        return key ? plan_add_need(plan, step, plan_owner(plan, key), &plan->work->log)
                   : tb_out_of_memory(&plan->work->log);
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        TB_TRY(need_spelled(plan, step, json_array_get(value, i)));
    }
    const char *name = NULL;
    json_t *member = NULL;
    json_object_foreach(value, name, member) {
        TB_TRY(need_spelled(plan, step, member));
    }
    return TB_OK;
}

static bool writes_match(const build_step *writer, const char *pattern) {
    for (size_t i = 0; i < writer->outputs.count; i++) {
        if (wildcard_matches(pattern, writer->outputs.items[i])) {
            return true;
        }
    }
    return false;
}

static void need_covered(const ordering *self, build_step *step, const char *key) {
    build_plan *plan = self->plan;
    bool checks_all = strcmp(key, self->manifest) == 0 && strcmp(step->command->name, "check") == 0;
    const char *folder = wildcard_in(key) ? tb_path_folder(&plan->work->arena, key) : key;
    bool anywhere = checks_all || !folder || wildcard_in(folder);
    const json_t *writers = anywhere ? NULL : json_object_get(self->folders, folder);
    for (size_t i = 0; i < (anywhere ? plan->step_count : json_array_size(writers)); i++) {
        build_step *writer =
            &plan->steps[anywhere ? i : (size_t)json_integer_value(json_array_get(writers, i))];
        if (folder == key || writes_match(writer, key)) {
            plan_add_need(plan, step, writer, NULL);
        }
    }
}

static tb_status need_path(const ordering *self, build_step *step, json_t *path, bool firm) {
    build_plan *plan = self->plan;
    const char *key = plan_key_of_text(plan, &plan->work->arena, json_string_value(path));
    if (!key) {
        return tb_out_of_memory(&plan->work->log);
    }
    if (!firm) {
        const char *linked = plan_linked_key(plan, &plan->work->arena, key);
        need_covered(self, step, key);
        if (linked) {
            need_covered(self, step, linked);
        }
        return TB_OK;
    }
    bool exports_folder = strcmp(key, ".") == 0 && strcmp(step->command->name, "export") == 0;
    bool reads_preview = exports_folder || strcmp(key, self->manifest) == 0;
    return need_spelled(plan, step, reads_preview ? plan->preview : path);
}

static tb_status need_inputs(const ordering *self, build_step *step, bool firm) {
    option_rows table;
    options_flatten(step->command->options, &table);
    for (const option *row = table.rows; row < table.rows + table.count; row++) {
        json_t *paths = option_is_input(row) ? json_object_get(step->values, row->name) : NULL;
        for (size_t i = 0; i < json_count(paths); i++) {
            TB_TRY(need_path(self, step, json_item(paths, i), firm));
        }
    }
    return TB_OK;
}

static tb_status index_folders(const ordering *self) {
    const build_plan *plan = self->plan;
    for (size_t i = 0; i < plan->step_count; i++) {
        const tb_strings *outputs = &plan->steps[i].outputs;
        for (size_t k = 0; k < outputs->count; k++) {
            const char *folder = tb_path_folder(&plan->work->arena, outputs->items[k]);
            if (folder && !json_object_get(self->folders, folder)) {
                json_object_set_new_nocheck(self->folders, folder, json_array());
            }
            if (json_array_append_new(json_object_get(self->folders, folder),
                                      json_integer((json_int_t)i)) != 0) {
                return tb_out_of_memory(&plan->work->log);
            }
        }
    }
    return TB_OK;
}

tb_status plan_order(build_plan *plan) {
    ordering self = {plan, json_object(), tb_path_name(plan->path)};
    tb_status status = index_folders(&self);
    for (size_t i = 0; status == TB_OK && i < 2 * plan->step_count; i++) {
        status = need_inputs(&self, &plan->steps[i % plan->step_count], i < plan->step_count);
    }
    json_decref(self.folders);
    return status;
}
