/* From a JSON value to one field of a command's settings. Flags arrive as JSON strings. */
#include "options.h"

#include "image/color.h"

#include <limits.h>
#include <math.h>
#include <string.h>

bool options_parse_numbers(const char *text, tb_arena *arena, double **numbers, size_t *count) {
    const char *end = text + strlen(text);
    *numbers = TB_NEW(arena, double, strlen(text) / 2 + 1);
    *count = 0;
    text += strspn(text, " \t");
    while (*numbers && text < end) {
        const char *after = tb_parse_number(text, end, &(*numbers)[*count]);
        if (!after || !isfinite((*numbers)[(*count)++])) {
            return false;
        }
        text = after + strspn(after, " \t");
        text += *text == ',';
        text += strspn(text, " \t");
        if (text == after && text < end) {
            return false;
        }
    }
    return *count > 0;
}

static bool print_scalar(tb_buffer *text, const json_t *value) {
    if (json_is_string(value)) {
        tb_buffer_print(text, "%s", json_string_value(value));
    } else if (json_is_number(value)) {
        tb_buffer_print(text, "%.15g", json_number_value(value));
    } else if (json_is_boolean(value)) {
        tb_buffer_print(text, "%s", json_is_true(value) ? "true" : "false");
    } else {
        return false;
    }
    return true;
}

/* The value as it would be typed after a flag. */
static tb_status spell(const json_t *value, const option_source *source, char **spelled) {
    tb_buffer text = {0};
    bool plain = json_is_array(value) || print_scalar(&text, value);
    for (size_t i = 0; i < json_array_size(value); i++) {
        tb_buffer_print(&text, "%s", i > 0 ? "," : "");
        plain = plain && print_scalar(&text, json_array_get(value, i));
    }
    *spelled = tb_buffer_into_text(&text, source->arena);
    if (!plain) {
        return tb_fail(source->log, TB_BAD_INPUT, "expected a word, a number or a list of them");
    }
    return *spelled ? TB_OK : tb_out_of_memory(source->log);
}

static char *trim(char *text) {
    tb_span word = tb_trim(tb_span_of(text));
    text += (const char *)word.data - text;
    text[word.size] = 0;
    return text;
}

static tb_status check_number(const option *row, double number, bool whole, tb_log *log) {
    bool ranged = row->low != 0 || row->high != 0;
    double low = ranged ? row->low : -INT_MAX;
    double high = ranged ? row->high : INT_MAX;
    if (whole && number != floor(number)) {
        return tb_fail(log, TB_BAD_INPUT, "%g is not a whole number", number);
    }
    if (number > high && (high == TB_MAX_SIDE || high == TB_MAX_KEYS) && whole) {
        return tb_fail(log, TB_UNSUPPORTED, "%.0f is over the limit of %.0f", number, high);
    }
    if (number < low || number > high) {
        return tb_fail(log, TB_BAD_INPUT, "%g is out of range; use %g to %g", number, low, high);
    }
    return TB_OK;
}

static tb_status apply_numbers(const option *row, const char *text, const option_source *source,
                               void *field) {
    bool whole = row->type == OPTION_INT;
    size_t wanted = row->type == OPTION_VECTOR ? (size_t)row->count : 1;
    if (row->word && tb_equal_ignoring_case(text, row->word)) {
        if (whole) {
            *(int *)field = OPTION_WORD;
        } else {
            *(float *)field = OPTION_WORD;
        }
        return TB_OK;
    }
    double *numbers = NULL;
    size_t count = 0;
    if (!options_parse_numbers(text, source->arena, &numbers, &count) || count != wanted) {
        if (wanted > 1) {
            return tb_fail(source->log, TB_BAD_INPUT, "'%s' is not %zu numbers parted by commas",
                           text, wanted);
        }
        return tb_fail(source->log, TB_BAD_INPUT, "'%s' is not a number%s%s%s", text,
                       row->word ? " or " : "", row->word ? row->word : "",
                       strchr(text, ',') ? "; write decimals with a point" : "");
    }
    for (size_t i = 0; i < count; i++) {
        TB_TRY(check_number(row, numbers[i], whole, source->log));
        if (whole) {
            ((int *)field)[i] = (int)numbers[i];
        } else {
            ((float *)field)[i] = (float)numbers[i];
        }
    }
    return TB_OK;
}

static tb_status apply_size(char *text, const option_source *source, int *sides) {
    const option side = {.type = OPTION_INT, .low = 1, .high = TB_MAX_SIDE};
    char *mark = strpbrk(text, "xX,");
    if (mark) {
        *mark = 0;
    }
    TB_TRY(apply_numbers(&side, text, source, &sides[0]));
    return apply_numbers(&side, mark ? mark + 1 : text, source, &sides[1]);
}

static tb_status apply_color(const option *row, const char *text, tb_log *log, void *field) {
    tb_span rest = tb_span_of(text);
    tb_vec4 color = {0};
    TB_TRY(tb_color_parse(&rest, &color, log));
    if (tb_trim(rest).size > 0) {
        return tb_fail(log, TB_BAD_INPUT, "'%s' is not one colour; write #rrggbb or rgb()", text);
    }
    tb_vec3 rgb = row->linear ? tb_srgb_to_linear3(tb_xyz(color)) : tb_xyz(color);
    color = (tb_vec4){rgb.x, rgb.y, rgb.z, color.w};
    memcpy(field, &color, row->count == 4 ? sizeof color : sizeof rgb);
    return TB_OK;
}

static tb_status apply_flag(const char *text, tb_log *log, bool *field) {
    *field = tb_equal_ignoring_case(text, "true");
    if (!*field && !tb_equal_ignoring_case(text, "false")) {
        return tb_fail(log, TB_BAD_INPUT, "'%s' is neither true nor false", text);
    }
    return TB_OK;
}

static tb_status apply_path(char *text, const option_source *source, const char **field) {
    if (!text[0]) {
        return tb_fail(source->log, TB_BAD_INPUT, "the path is empty");
    }
    *field = text;
    if (!source->folder) {
        return TB_OK;
    }
    if (strpbrk(text, "\b\f\n\r\t")) {
        return tb_fail(source->log, TB_BAD_INPUT,
                       "a backslash in this path made a control character, such as \\t or \\n; "
                       "write / or \\\\ between folders");
    }
    for (char *slash = strchr(text, '\\'); slash; slash = strchr(slash, '\\')) {
        *slash = '/';
    }
    *field = tb_path_join(source->arena, source->folder, trim(text));
    return *field ? TB_OK : tb_out_of_memory(source->log);
}

static tb_status apply_strings(const option *row, json_t *value, const option_source *source,
                               tb_strings *list) {
    option item = {.type = row->type == OPTION_INPUTS ? OPTION_INPUT : OPTION_TEXT};
    *list = (tb_strings){0};
    size_t count = json_is_array(value) ? json_array_size(value) : 1;
    if (count == 0 && row->required) {
        return tb_fail(source->log, TB_BAD_INPUT, "the list is empty");
    }
    for (size_t i = 0; i < count; i++) {
        const char *text = NULL;
        TB_TRY(option_apply(&item, json_is_array(value) ? json_array_get(value, i) : value, source,
                            (void *)&text));
        if (!tb_strings_add(list, source->arena, text)) {
            return tb_out_of_memory(source->log);
        }
    }
    return TB_OK;
}

static tb_status apply_list(const option *row, json_t *value, const option_source *source,
                            void *field) {
    if (!json_is_array(value)) {
        return tb_fail(source->log, TB_BAD_INPUT, "expected a list of objects, [{...}, ...]");
    }
    struct {
        char *items;
        size_t count;
    } list = {.count = json_array_size(value)};
    list.items = tb_arena_alloc(source->arena, list.count, row->item_size);
    if (!list.items) {
        return tb_out_of_memory(source->log);
    }
    for (size_t i = 0; i < list.count; i++) {
        void *item = list.items + i * row->item_size;
        if (row->item_defaults) {
            row->item_defaults(item);
        }
        char place[32];
        tb_format(place, sizeof place, "item %zu", i + 1);
        tb_status status = options_apply(row->members, json_array_get(value, i), source, item);
        TB_TRY(tb_blame(source->log, status, place));
    }
    memcpy(field, &list, sizeof list);
    return TB_OK;
}

static tb_status apply_text(const option *row, char *text, const option_source *source,
                            void *field) {
    switch (row->type) {
    case OPTION_FLAG:
        return apply_flag(trim(text), source->log, field);
    case OPTION_SIZE:
        return apply_size(text, source, field);
    case OPTION_COLOR:
        return apply_color(row, trim(text), source->log, field);
    case OPTION_CHOICE:
        return tb_choose(row->choices, trim(text), field, TB_BAD_INPUT, source->log);
    case OPTION_TEXT:
        *(const char **)field = text;
        return TB_OK;
    case OPTION_INPUT:
    case OPTION_OUTPUT:
        return apply_path(text, source, field);
    default:
        return apply_numbers(row, trim(text), source, field);
    }
}

tb_status option_apply(const option *row, json_t *value, const option_source *source, void *field) {
    if (row->type == OPTION_JSON) {
        *(json_t **)field = value;
        return TB_OK;
    }
    if (row->type == OPTION_GROUP) {
        return options_apply(row->members, value, source, field);
    }
    if (row->type == OPTION_LIST) {
        return apply_list(row, value, source, field);
    }
    if (row->type == OPTION_TEXTS || row->type == OPTION_INPUTS) {
        return apply_strings(row, value, source, field);
    }
    if (option_is_path(row) && !json_is_string(value)) {
        return tb_fail(source->log, TB_BAD_INPUT, "expected one path, in quotes");
    }
    char *text = NULL;
    TB_TRY(spell(value, source, &text));
    return apply_text(row, text, source, field);
}
