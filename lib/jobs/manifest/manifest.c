/* From toonbake.json to a plan: plain steps, then a step for each match of each pattern. */
#include "jobs/manifest/recipe.h"

#include "conventions/project.h"
#include "jobs/wildcard.h"

#include <stdlib.h>
#include <string.h>

#define MANIFEST_VERSION 1

typedef struct manifest {
    int version;
    json_t *defaults;
    json_t *steps;
    json_t *cast;
    json_t *waivers;
    json_t *preview;
} manifest;

const option manifest_options[] = {
    {"version", OPTION_INT, offsetof(manifest, version), .low = 1, .high = MANIFEST_VERSION,
     .help = "The version of the manifest's format"},
    {"defaults", OPTION_JSON, offsetof(manifest, defaults),
     .help = "Options for every step of a command, by the command's name"},
    {"steps", OPTION_JSON, offsetof(manifest, steps),
     .help = "A list of steps: \"command\", its options, and perhaps \"name\" and \"each\""},
    {"cast", OPTION_JSON, offsetof(manifest, cast),
     .help = "One recipe for many folders, or a list of such casts"},
    {"waivers", OPTION_JSON, offsetof(manifest, waivers), .help = "Findings that `check` accepts"},
    {"preview", OPTION_JSON, offsetof(manifest, preview), .help = "The settings of `preview`"},
    {0},
};

typedef struct cast {
    json_t *each;
    json_t *steps;
    json_t *overrides;
    recipe *recipes;
    size_t recipe_count;
} cast;

const option cast_options[] = {
    {"each", OPTION_JSON, offsetof(cast, each), .required = true,
     .help = "A pattern, or a list of them, for the members' folders"},
    {"steps", OPTION_JSON, offsetof(cast, steps), .required = true,
     .help = "The steps for each member, in which {path}, {name} and {file} stand for it"},
    {"overrides", OPTION_JSON, offsetof(cast, overrides),
     .help = "By member and then by step's name: other options, or false to leave the step out"},
    {0},
};

/* A folder or file that a cast's steps are applied to. */
typedef struct member {
    const char *path;
    const char *name;
} member;

static tb_status blame_step(tb_log *log, tb_status status, const char *name, size_t index) {
    char place[TB_MESSAGE_SIZE / 8];
    if (name) {
        tb_format(place, sizeof place, "step '%s'", name);
    } else {
        tb_format(place, sizeof place, "step %zu", index + 1);
    }
    return tb_blame(log, status, place);
}

static tb_status read_recipes(build_plan *plan, json_t *defaults, cast *group) {
    job *work = plan->work;
    if (group->steps && !json_is_array(group->steps)) {
        return tb_fail(&work->log, TB_BAD_INPUT, "\"steps\": expected a list, [{...}, ...]");
    }
    group->recipe_count = json_array_size(group->steps);
    group->recipes = TB_NEW(&work->arena, recipe, group->recipe_count);
    if (!group->recipes) {
        return tb_out_of_memory(&work->log);
    }
    for (size_t i = 0; i < group->recipe_count; i++) {
        recipe *step = &group->recipes[i];
        tb_status status = recipe_read(work, json_array_get(group->steps, i), defaults, step);
        if (status == TB_OK && step->each && group->each) {
            status = tb_fail(&work->log, TB_BAD_INPUT, "\"each\" belongs to the cast; move it up");
        }
        TB_TRY(blame_step(&work->log, status, step->name, i));
        if (plan->waivers && strcmp(step->command->name, "check") == 0) {
            json_object_update_missing_new(step->values,
                                           json_pack("{s:O}", "waivers", plan->waivers));
        }
    }
    return TB_OK;
}

static tb_status check_options(const build_plan *plan, const build_step *step) {
    tb_arena arena = {0};
    void *settings = command_defaults(step->command, &arena);
    option_source source = {&arena, &plan->work->log, plan->folder};
    tb_status status = settings
                           ? options_apply(step->command->options, step->values, &source, settings)
                           : tb_out_of_memory(source.log);
    tb_arena_free(&arena);
    return status;
}

static const char *recipe_label(const recipe *step) {
    return step->name ? step->name : step->command->name;
}

static tb_status add_step(build_plan *plan, const recipe *step, member who, json_t *override) {
    job *work = plan->work;
    json_t *values = json_copy(step->values);
    json_array_append_new(work->documents, values);
    TB_TRY(recipe_overlay(step->command, override, values, &work->log));
    const char *name = step->name;
    if (name && who.path) {
        name = tb_arena_format(&work->arena, "%s/%s", who.name, name);
    }
    TB_TRY(plan_add_step(plan, name, step->command, recipe_fill(values, who.path, who.name)));
    build_step *added = &plan->steps[plan->step_count - 1];
    added->member = who.name;
    added->match = who.path;
    added->label = recipe_label(step);
    return check_options(plan, added);
}

static tb_status unknown_name(const char *what, const tb_nearest *nearest, tb_log *log) {
    return tb_fail(log, TB_BAD_INPUT, "\"overrides\": no %s is named '%s'; did you mean '%s'?",
                   what, nearest->typed, nearest->best ? nearest->best : "");
}

static tb_status check_overrides(const cast *group, const member *members, size_t count,
                                 tb_log *log) {
    const char *name = NULL;
    json_t *steps = NULL;
    if (group->overrides && !json_is_object(group->overrides)) {
        return tb_fail(log, TB_BAD_INPUT,
                       "\"overrides\": expected {\"member\": {\"step\": {...}}}");
    }
    json_object_foreach(group->overrides, name, steps) {
        tb_nearest who = {.typed = name};
        for (size_t i = 0; i < count && !(who.best && strcmp(who.best, name) == 0); i++) {
            tb_nearest_offer(&who, members[i].name);
        }
        if (!who.best || strcmp(who.best, name) != 0) {
            return unknown_name("member", &who, log);
        }
        if (!json_is_object(steps) && !json_is_false(steps)) {
            return tb_fail(log, TB_BAD_INPUT,
                           "\"overrides\": '%s' needs {\"step\": {...}} or false", name);
        }
        const char *label = NULL;
        json_t *options = NULL;
        json_object_foreach(steps, label, options) {
            tb_nearest step = {.typed = label};
            for (size_t i = 0; i < group->recipe_count; i++) {
                tb_nearest_offer(&step, recipe_label(&group->recipes[i]));
            }
            if (!step.best || strcmp(step.best, label) != 0) {
                return unknown_name("step", &step, log);
            }
        }
    }
    return TB_OK;
}

static int compare_members(const void *a, const void *b) {
    return strcmp(((const member *)a)->path, ((const member *)b)->path);
}

/* What exists, and what the steps so far will write, so that a first build matches the next. */
static tb_status match_pattern(build_plan *plan, const json_t *written, tb_strings *paths) {
    job *work = plan->work;
    if (!json_is_string(written)) {
        return tb_fail(&work->log, TB_BAD_INPUT, "\"each\": expected a pattern such as \"cast/*\"");
    }
    const char *pattern = plan_key_of_text(plan, &work->arena, json_string_value(written));
    size_t before = paths->count;
    TB_TRY(pattern ? wildcard_expand(work, plan->folder, pattern, paths)
                   : tb_out_of_memory(&work->log));
    for (size_t i = 0; i < plan->step_count; i++) {
        const tb_strings *outputs = &plan->steps[i].outputs;
        for (size_t k = 0; k < outputs->count; k++) {
            if (wildcard_matches(pattern, outputs->items[k]) &&
                !tb_strings_add(paths, &work->arena, outputs->items[k])) {
                return tb_out_of_memory(&work->log);
            }
        }
    }
    return paths->count > before
               ? TB_OK
               : tb_fail(&work->log, TB_BAD_INPUT, "\"each\": nothing matches %s", pattern);
}

/* A pattern whose last name is a bare star means folders where there are any, so that a README or
 * a .meta beside the members' folders is no member. */
static tb_status find_members(build_plan *plan, json_t *each, tb_buffer *members) {
    tb_arena *arena = &plan->work->arena;
    for (size_t i = 0; i < json_count(each); i++) {
        tb_strings paths = {0};
        TB_TRY(match_pattern(plan, json_item(each, i), &paths));
        bool *folders = TB_NEW(arena, bool, paths.count);
        bool any_folder = false;
        for (size_t k = 0; folders && k < paths.count; k++) {
            const char *path = tb_path_join(arena, plan->folder, paths.items[k]);
            folders[k] = path && tb_file_stat(path).kind == TB_FOLDER;
            any_folder = any_folder || folders[k];
        }
        bool named_kind = *tb_path_extension(json_string_value(json_item(each, i)));
        for (size_t k = 0; k < paths.count; k++) {
            const char *path = paths.items[k];
            member found = {path,
                            folders && folders[k] ? tb_path_name(path) : tb_path_stem(arena, path)};
            if (!folders || !found.name) {
                return tb_out_of_memory(&plan->work->log);
            }
            if (folders[k] || !any_folder || named_kind) {
                tb_buffer_append(members, &found, sizeof found);
            }
        }
    }
    return members->failed ? tb_out_of_memory(&plan->work->log) : TB_OK;
}

/* Marks in `made` each output of one member, and the folders above it but for its own. */
static bool mark_outputs(build_plan *plan, const cast *group, member who, json_t *made) {
    tb_strings keys = {0};
    bool listed = true;
    for (size_t i = 0; listed && i < group->recipe_count; i++) {
        json_t *values = recipe_fill(group->recipes[i].values, who.path, who.name);
        listed = plan_list_outputs(plan, group->recipes[i].command, values, &keys);
        json_decref(values);
    }
    for (size_t i = 0; i < keys.count; i++) {
        const char *key = keys.items[i];
        for (; key && strcmp(key, who.path) != 0 && !json_object_get(made, key);
             key = tb_path_folder(&plan->work->arena, key)) {
            json_object_set_new_nocheck(made, key, json_true());
        }
    }
    return listed;
}

/* Sorts the members, and drops repeats and what the cast itself writes. */
static tb_status sift_members(build_plan *plan, const cast *group, member *members, size_t *count) {
    json_t *made = json_object();
    bool marked = made != NULL;
    for (size_t i = 0; i < *count && marked; i++) {
        marked = mark_outputs(plan, group, members[i], made);
    }
    if (*count > 1) {
        qsort(members, *count, sizeof *members, compare_members);
    }
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++) {
        bool repeat = kept > 0 && compare_members(&members[kept - 1], &members[i]) == 0;
        if (!repeat && !json_object_get(made, members[i].path)) {
            members[kept++] = members[i];
        }
    }
    *count = kept;
    json_decref(made);
    return marked ? TB_OK : tb_out_of_memory(&plan->work->log);
}

static tb_status add_members(build_plan *plan, const cast *group, member *members, size_t count) {
    tb_log *log = &plan->work->log;
    TB_TRY(sift_members(plan, group, members, &count));
    TB_TRY(check_overrides(group, members, count, log));
    for (size_t i = 0; i < count; i++) {
        json_t *overrides = json_object_get(group->overrides, members[i].name);
        for (size_t k = 0; k < group->recipe_count && !json_is_false(overrides); k++) {
            const recipe *step = &group->recipes[k];
            json_t *override = json_object_get(overrides, recipe_label(step));
            tb_status status =
                json_is_false(override) ? TB_OK : add_step(plan, step, members[i], override);
            TB_TRY(tb_blame(log, blame_step(log, status, recipe_label(step), k), members[i].path));
        }
    }
    return TB_OK;
}

static tb_status add_cast(build_plan *plan, const cast *group) {
    tb_buffer members = {0};
    tb_status status = find_members(plan, group->each, &members);
    if (status == TB_OK && members.data) {
        status = add_members(plan, group, (member *)members.data, members.size / sizeof(member));
    }
    tb_buffer_free(&members);
    return status;
}

static tb_status read_cast(build_plan *plan, json_t *written, json_t *defaults) {
    cast group = {0};
    option_source source = {&plan->work->arena, &plan->work->log, plan->folder};
    TB_TRY(options_apply(cast_options, written, &source, &group));
    TB_TRY(read_recipes(plan, defaults, &group));
    return add_cast(plan, &group);
}

static tb_status unroll(build_plan *plan, const manifest *written) {
    tb_log *log = &plan->work->log;
    cast top = {.steps = written->steps};
    TB_TRY(read_recipes(plan, written->defaults, &top));
    for (size_t i = 0; i < top.recipe_count; i++) {
        const recipe *step = &top.recipes[i];
        if (!step->each) {
            TB_TRY(blame_step(log, add_step(plan, step, (member){0}, NULL), step->name, i));
        }
    }
    for (size_t i = 0; i < json_count(written->cast); i++) {
        tb_status status = read_cast(plan, json_item(written->cast, i), written->defaults);
        TB_TRY(tb_blame(log, status, "\"cast\""));
    }
    for (size_t i = 0; i < top.recipe_count; i++) {
        recipe *step = &top.recipes[i];
        if (step->each) {
            TB_TRY(add_cast(plan, &(cast){.each = step->each, .recipes = step, .recipe_count = 1}));
        }
    }
    return plan_order(plan);
}

tb_status plan_read(job *work, const char *path, build_plan *plan) {
    if (tb_file_stat(path).kind == TB_FOLDER) {
        path = tb_path_join(&work->arena, path, TB_MANIFEST_NAME);
    }
    *plan = (build_plan){.work = work,
                         .path = path,
                         .folder = tb_path_folder(&work->arena, path),
                         .owners = json_object(),
                         .output_folders = json_object(),
                         .names = json_object()};
    if (!path || !plan->folder || !plan->owners || !plan->output_folders || !plan->names) {
        return tb_out_of_memory(&work->log);
    }
    manifest written = {0};
    TB_TRY(job_read_spec(work, path, manifest_options, &written));
    plan->preview = written.preview;
    plan->waivers = written.waivers;
    return tb_blame(&work->log, unroll(plan, &written), path);
}
