#include "options.h"

#include <assert.h>
#include <string.h>

static void flatten_at(const option *table, size_t offset, option_rows *rows) {
    for (const option *row = table; row->name; row++) {
        if (row->type == OPTION_INCLUDE) {
            flatten_at(row->members, offset + row->offset, rows);
            continue;
        }
        assert(rows->count < OPTION_TABLE_SIZE);
        rows->rows[rows->count] = *row;
        rows->rows[rows->count++].offset += offset;
    }
}

static const option writing_options[] = {
    {"force", OPTION_FLAG, 0, NULL, "Replace a file that was edited, or is not this kind of output",
     .for_job = true},
    {"backup", OPTION_FLAG, 0, NULL, "The same, but keep each file that is replaced as NAME~",
     .for_job = true},
    {0},
};

void options_append(const option *table, option_rows *rows) {
    flatten_at(table, 0, rows);
}

void options_flatten(const option *table, option_rows *rows) {
    rows->count = 0;
    options_append(table, rows);
    bool writes = false;
    bool has_own_force = false;
    for (const option *row = rows->rows; row < rows->rows + rows->count; row++) {
        writes |= row->type == OPTION_OUTPUT;
        has_own_force |= strcmp(row->name, "force") == 0;
    }
    if (writes && !has_own_force) {
        options_append(writing_options, rows);
    }
}

bool option_key_is(const char *key, const char *name) {
    tb_span typed = tb_trim(tb_span_of(key));
    for (size_t i = 0; i < typed.size; i++) {
        char letter = tb_lower((char)typed.data[i]);
        if ((letter == '_' ? '-' : letter) != (name[i] == '_' ? '-' : name[i])) {
            return false;
        }
    }
    return name[typed.size] == 0;
}

const option *options_find(const option_rows *rows, const char *key, const char **nearest) {
    tb_nearest search = {.typed = key};
    for (size_t i = 0; i < rows->count; i++) {
        if (option_key_is(key, rows->rows[i].name)) {
            return &rows->rows[i];
        }
    }
    for (size_t i = 0; i < rows->count; i++) {
        tb_nearest_offer(&search, rows->rows[i].name);
    }
    *nearest = search.best;
    return NULL;
}

/* Finds the row for a key of a JSON object and marks it in `given`. An unknown or repeated key
 * fails. `row` is left alone for "$schema" and the comment key, "//". */
static tb_status take_key(const option_rows *rows, const char *key, bool given[OPTION_TABLE_SIZE],
                          const option **row, tb_log *log) {
    if (strcmp(key, "$schema") == 0 || strcmp(key, "//") == 0) {
        return TB_OK;
    }
    const char *nearest = NULL;
    *row = options_find(rows, key, &nearest);
    if (!*row) {
        return tb_fail(log, TB_BAD_INPUT, "\"%s\" is not a key; did you mean \"%s\"?", key,
                       nearest);
    }
    if (given[*row - rows->rows]) {
        return tb_fail(log, TB_BAD_INPUT, "\"%s\" stands twice; keep one", (*row)->name);
    }
    given[*row - rows->rows] = true;
    return TB_OK;
}

tb_status options_overlay(const option_rows *rows, json_t *layer, json_t *values, tb_log *log) {
    if (layer && !json_is_object(layer)) {
        return tb_fail(log, TB_BAD_INPUT, "expected an object of options, {\"key\": value, ...}");
    }
    bool given[OPTION_TABLE_SIZE] = {false};
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(layer, key, value) {
        const option *row = NULL;
        TB_TRY(take_key(rows, key, given, &row, log));
        if (row && json_is_null(value)) {
            json_object_del(values, row->name);
        } else if (row) {
            json_object_set(values, row->name, value);
        }
    }
    return TB_OK;
}

static tb_status blame_row(const option *row, const option_source *source, tb_status status) {
    if (status != TB_OK) {
        char name[TB_MESSAGE_SIZE / 8];
        tb_format(name, sizeof name, source->folder ? "\"%s\"" : "`%s`", row->name);
        tb_prefix_error(source->log, name);
    }
    return status;
}

static tb_status apply_rows(const option_rows *rows, json_t *values, const option_source *source,
                            void *settings) {
    bool given[OPTION_TABLE_SIZE] = {false};
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(values, key, value) {
        const option *row = NULL;
        TB_TRY(json_is_null(value) ? TB_OK : take_key(rows, key, given, &row, source->log));
        if (!row) {
            continue;
        }
        bool unkept = false;
        void *field = row->for_job ? (char *)&unkept : (char *)settings + row->offset;
        TB_TRY(blame_row(row, source, option_apply(row, value, source, field)));
    }
    for (size_t i = 0; i < rows->count; i++) {
        const option *row = &rows->rows[i];
        if (row->required && !given[i]) {
            return tb_fail(source->log, TB_BAD_INPUT, "\"%s\" is missing: %s", row->name,
                           row->help);
        }
    }
    return TB_OK;
}

tb_status options_apply(const option *table, json_t *values, const option_source *source,
                        void *settings) {
    if (!json_is_object(values)) {
        return tb_fail(source->log, TB_BAD_INPUT, "expected an object, {\"key\": value, ...}");
    }
    option_rows rows;
    options_flatten(table, &rows);
    tb_status status = apply_rows(&rows, values, source, settings);
    return status == TB_BAD_INPUT && !source->folder ? TB_BAD_USAGE : status;
}
