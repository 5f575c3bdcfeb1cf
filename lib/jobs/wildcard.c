#include "wildcard.h"

#include <string.h>

bool wildcard_in(const char *text) {
    return strpbrk(text, "*?") != NULL;
}

static tb_span first_name(const char *path) {
    return (tb_span){(const uint8_t *)path, strcspn(path, "/")};
}

/* Compares the first names of the two. */
static bool name_matches(const char *pattern, const char *path) {
    bool is_hidden = path[0] == '.' && pattern[0] != '.';
    return !is_hidden && tb_fits_pattern(first_name(pattern), first_name(path));
}

static const char *next_name(const char *path) {
    path += strcspn(path, "/");
    return path + strspn(path, "/");
}

static bool spans_folders(const char *pattern) {
    return strncmp(pattern, "**", 2) == 0 && pattern[2] == '/';
}

bool wildcard_matches(const char *pattern, const char *path) {
    const char *after_stars = NULL;
    const char *swallowed = NULL;
    while (*path) {
        if (spans_folders(pattern)) {
            pattern = after_stars = next_name(pattern);
            swallowed = path;
        } else if (*pattern && name_matches(pattern, path)) {
            pattern = next_name(pattern);
            path = next_name(path);
        } else if (after_stars && *swallowed != '.') {
            pattern = after_stars;
            path = swallowed = next_name(swallowed);
        } else {
            return false;
        }
    }
    return !*pattern;
}

typedef struct search {
    job *work;
    const char *folder;
    const char *pattern;
    tb_strings *matches;
} search;

/* Whether `path` is a link back to the folder that holds it, or to one above. */
static bool leads_back(tb_arena *arena, const char *folder, const char *path) {
    const char *target = tb_path_resolve(arena, path);
    const char *here = tb_path_resolve(arena, folder);
    return !target || !here || strcmp(target, here) == 0 || tb_path_is_inside(target, here);
}

/* Visits what is in `found`, where `rest` is the part of the pattern that may match it. */
static tb_status walk(const search *self, const char *found, const char *rest, int depth) {
    job *work = self->work;
    const char *folder = tb_path_join(&work->arena, self->folder, found);
    tb_strings entries = {0};
    if (!folder || depth > TB_MAX_NESTING || job_stat(work, folder).kind != TB_FOLDER) {
        return folder ? TB_OK : tb_out_of_memory(&work->log);
    }
    TB_TRY(job_list_folder(work, folder, &entries));
    bool any_depth = spans_folders(rest);
    for (size_t i = 0; i < entries.count; i++) {
        const char *name = tb_path_name(entries.items[i]);
        if (!name_matches(rest, name)) {
            continue;
        }
        const char *path = tb_path_join(&work->arena, found, name);
        if (!path || (wildcard_matches(self->pattern, path) &&
                      !tb_strings_add(self->matches, &work->arena, path))) {
            return tb_out_of_memory(&work->log);
        }
        bool deeper = *next_name(rest) && tb_file_stat(entries.items[i]).kind == TB_FOLDER;
        if (deeper && !(any_depth && leads_back(&work->arena, folder, entries.items[i]))) {
            TB_TRY(walk(self, path, any_depth ? rest : next_name(rest), depth + 1));
        }
    }
    return TB_OK;
}

tb_status wildcard_expand(job *work, const char *folder, const char *pattern, tb_strings *matches) {
    const char *spelled = tb_path_join(&work->arena, folder, pattern);
    if (spelled && tb_file_stat(spelled).kind != TB_MISSING) {
        return tb_strings_add(matches, &work->arena, pattern) ? TB_OK
                                                              : tb_out_of_memory(&work->log);
    }
    size_t fixed = strcspn(pattern, "*?");
    while (fixed > 0 && pattern[fixed - 1] != '/') {
        fixed--;
    }
    const char *start = fixed > 0 ? tb_arena_text(&work->arena, pattern, fixed) : ".";
    return walk(&(search){work, folder, pattern, matches}, start, pattern + fixed, 0);
}

static tb_status expand_pattern(job *work, json_t *spelled, json_t *paths) {
    const char *pattern = NULL;
    option_source as_in_a_file = {&work->arena, &work->log, "."};
    TB_TRY(option_apply(&(option){.type = OPTION_INPUT}, spelled, &as_in_a_file, (void *)&pattern));
    tb_strings matches = {0};
    TB_TRY(wildcard_expand(work, work->folder ? work->folder : ".", pattern, &matches));
    for (size_t i = 0; i < matches.count; i++) {
        json_array_append_new(paths, json_string_nocheck(matches.items[i]));
    }
    return matches.count > 0 ? TB_OK
                             : tb_fail(&work->log, TB_IO_ERROR,
                                       "%s: no file matches; check the pattern", pattern);
}

static tb_status expand_row(job *work, const option *row, json_t *given) {
    json_t *paths = json_array();
    json_array_append_new(work->documents, paths);
    for (size_t i = 0; i < json_count(given); i++) {
        const char *text = json_string_value(json_item(given, i));
        if (text && wildcard_in(text)) {
            TB_TRY(expand_pattern(work, json_item(given, i), paths));
        } else {
            json_array_append(paths, json_item(given, i));
        }
    }
    if (row->type == OPTION_INPUT && json_array_size(paths) > 1) {
        return tb_fail(&work->log, work->folder ? TB_BAD_INPUT : TB_BAD_USAGE,
                       "%s: %zu files match and one is wanted; a manifest's \"each\" runs a "
                       "command for every match",
                       json_string_value(given), json_array_size(paths));
    }
    json_object_set(work->given, row->name,
                    row->type == OPTION_INPUT ? json_item(paths, 0) : paths);
    return TB_OK;
}

tb_status wildcard_expand_options(job *work, const option *table) {
    work->given = json_copy(work->given);
    if (json_array_append_new(work->documents, work->given) != 0) {
        work->given = NULL;
        return tb_out_of_memory(&work->log);
    }
    option_rows rows;
    options_flatten(table, &rows);
    for (const option *row = rows.rows; row < rows.rows + rows.count; row++) {
        json_t *given = option_is_input(row) ? json_object_get(work->given, row->name) : NULL;
        TB_TRY(given ? expand_row(work, row, given) : TB_OK);
    }
    return TB_OK;
}
