#include "jobs/reference/controls.h"

#include "base/json_print.h"
#include "jobs/reference/describe.h"
#include "jobs/reference/reference.h"

static const char *const type_names[OPTION_JSON + 1] = {
    [OPTION_FLAG] = "switch", [OPTION_INT] = "integer",   [OPTION_FLOAT] = "number",
    [OPTION_COLOR] = "color", [OPTION_CHOICE] = "choice", [OPTION_INPUT] = "file"};

/* NULL where the field is unset, or of another type. */
static json_t *value_of(const option *row, const void *settings) {
    const void *field = (const char *)settings + row->offset;
    switch (row->for_job ? OPTION_JSON : row->type) {
    case OPTION_FLAG:
        return json_boolean(*(const bool *)field);
    case OPTION_INT:
        return *(const int *)field >= row->low || row->low == row->high
                   ? json_integer(*(const int *)field)
                   : NULL;
    case OPTION_FLOAT:
        return json_real(*(const float *)field);
    case OPTION_COLOR:
        return describe_color_as_json(row, field);
    case OPTION_CHOICE:
        return *(const int *)field >= 0 ? json_string(row->choices(*(const int *)field)) : NULL;
    default:
        return NULL;
    }
}

json_t *controls_values(const option *table, const void *settings) {
    option_rows rows;
    options_flatten(table, &rows);
    json_t *values = json_object();
    for (const option *row = rows.rows; row < rows.rows + rows.count; row++) {
        json_object_set_new(values, row->name, value_of(row, settings));
    }
    return values;
}

static json_t *control_of(const option *row, const void *defaults) {
    json_t *choices = row->type == OPTION_CHOICE ? json_array() : NULL;
    for (int i = 0; choices && row->choices(i); i++) {
        json_array_append_new(choices, json_string(row->choices(i)));
    }
    bool bounded = row->low != row->high;
    const char *type = type_names[row->type];
    return json_pack("{ss ss so* so* so* so* ss*}", "type", type ? type : "other", "help",
                     row->help, "low", bounded ? json_real(row->low) : NULL, "high",
                     bounded ? json_real(row->high) : NULL, "choices", choices, "default",
                     row->otherwise ? NULL : value_of(row, defaults), "otherwise", row->otherwise);
}

static json_t *controls_of(const option *table, const void *defaults, tb_arena *arena) {
    option_rows rows;
    options_flatten(table, &rows);
    json_t *controls = defaults ? json_object() : NULL;
    for (const option *row = rows.rows; controls && row < rows.rows + rows.count; row++) {
        json_t *control = control_of(row, defaults);
        if (row->members && row->item_defaults) {
            void *item = tb_arena_alloc(arena, 1, row->item_size);
            if (item) {
                row->item_defaults(item);
            }
            json_object_set_new(control, "members", controls_of(row->members, item, arena));
        }
        json_object_set_new(controls, row->name, control);
    }
    return controls;
}

void reference_controls(tb_buffer *text) {
    tb_arena arena = {0};
    json_t *all = json_object();
    for (const command *const *each = commands; *each; each++) {
        json_t *controls = controls_of((*each)->options, command_defaults(*each, &arena), &arena);
        text->failed |= json_object_set_new(all, (*each)->name, controls) != 0;
    }
    tb_buffer_print_json(text, all, JSON_COMPACT | JSON_REAL_PRECISION(7));
    tb_buffer_print(text, "\n");
    json_decref(all);
    tb_arena_free(&arena);
}
