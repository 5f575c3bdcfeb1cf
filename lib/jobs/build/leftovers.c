#include "jobs/build/leftovers.h"

#include <string.h>

static tb_status remove_if_untouched(ledger *records, const char *key, job *work, bool *removed) {
    const char *path = tb_path_join(&work->arena, records->plan->folder, key);
    if (!path) {
        return tb_out_of_memory(&work->log);
    }
    tb_file_info info = tb_file_stat(path);
    if (info.kind != TB_REGULAR ||
        !record_was_written(records, key, ledger_digest(records, key, path, &info), &work->arena)) {
        return TB_OK;
    }
    *removed = true;
    return tb_file_remove(path, &work->log);
}

tb_status leftovers_of_step(ledger *records, const build_step *step, record_reader before,
                            json_t *outputs, job *work) {
    recorded_file file;
    bool removed = false;
    while (record_next(&before, &file)) {
        if (file.written && !json_object_get(outputs, file.key) &&
            plan_owner(records->plan, file.key) == step) {
            TB_TRY(remove_if_untouched(records, file.key, work, &removed));
        }
    }
    return TB_OK;
}

/* What the ledger keeps of a step that an "each" made: its recipe's label, a NUL, and its match. */
static void remember_match(ledger *records, const build_step *step, tb_arena *arena) {
    tb_buffer entry = {0};
    tb_buffer_append(&entry, step->label, strlen(step->label) + 1);
    tb_buffer_print(&entry, "%s", step->match);
    tb_span known = ledger_get(records, LEDGER_MATCH, step->name, arena);
    bool same = known.size == entry.size && memcmp(known.data, entry.data, known.size) == 0;
    if (!entry.failed && !same) {
        ledger_set(records, LEDGER_MATCH, step->name, tb_buffer_span(&entry));
    }
    tb_buffer_free(&entry);
}

static bool lost_its_match(const build_plan *plan, tb_span entry) {
    const char *label = (const char *)entry.data;
    if (strlen(label) >= entry.size) {
        return false;
    }
    const char *match = label + strlen(label) + 1;
    bool recipe_stands = false;
    for (size_t i = 0; i < plan->step_count; i++) {
        const build_step *step = &plan->steps[i];
        if (step->match && strcmp(step->label, label) == 0) {
            if (strcmp(step->match, match) == 0) {
                return false;
            }
            recipe_stands = true;
        }
    }
    const char *path = tb_path_join(&plan->work->arena, plan->folder, match);
    return recipe_stands || (path && tb_file_stat(path).kind == TB_MISSING);
}

static tb_status remove_outputs(ledger *records, const char *step, bool *any) {
    job *work = records->plan->work;
    record_reader record = record_open(records, step, &work->arena);
    recorded_file file;
    while (record_next(&record, &file)) {
        bool removed = false;
        if (file.written && !plan_owner(records->plan, file.key)) {
            TB_TRY(remove_if_untouched(records, file.key, work, &removed));
        }
        if (removed) {
            job_say(work, "Removed %s, since no step makes it now.", file.key);
            *any = true;
        }
    }
    return TB_OK;
}

tb_status leftovers_of_matches(ledger *records, bool *any) {
    const build_plan *plan = records->plan;
    tb_arena *arena = &plan->work->arena;
    tb_strings steps = {0};
    if (!ledger_names(records, LEDGER_MATCH, arena, &steps)) {
        return tb_out_of_memory(&plan->work->log);
    }
    for (size_t i = 0; i < steps.count; i++) {
        const char *name = steps.items[i];
        if (!json_object_get(plan->names, name) &&
            lost_its_match(plan, ledger_get(records, LEDGER_MATCH, name, arena))) {
            TB_TRY(remove_outputs(records, name, any));
            ledger_set(records, LEDGER_MATCH, name, (tb_span){0});
        }
    }
    for (size_t i = 0; i < plan->step_count; i++) {
        if (plan->steps[i].match) {
            remember_match(records, &plan->steps[i], arena);
        }
    }
    return TB_OK;
}
