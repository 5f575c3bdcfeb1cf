#include "jobs/reference/describe.h"

#include "image/color.h"
#include "toonbake/commands.h"

const option common_options[] = {
    {"help", OPTION_FLAG, offsetof(common_settings, help), .letter = 'h',
     .help = "Show the options and an example"},
    {"json", OPTION_FLAG, offsetof(common_settings, json),
     .help = "Print the result as one JSON object on standard output"},
    {"quiet", OPTION_FLAG, offsetof(common_settings, quiet), .letter = 'q',
     .help = "Print errors only"},
    {"threads", OPTION_INT, offsetof(common_settings, threads), "N", "Threads to use",
     "one for each core", .low = 1, .high = TB_MAX_THREADS},
    {0},
};

static void print_placeholder(const option *row, tb_buffer *text) {
    const char *fallback = row->type == OPTION_CHOICE ? "NAME" : "VALUE";
    tb_buffer_print(text, "%s", row->value ? row->value : fallback);
}

void describe_flag(const option *row, tb_buffer *text) {
    if (!row->positional && row->letter) {
        tb_buffer_print(text, "-%c, ", row->letter);
    }
    if (!row->positional) {
        tb_buffer_print(text, "--%s%s", row->name, row->type == OPTION_FLAG ? "" : " ");
    }
    if (row->type != OPTION_FLAG) {
        print_placeholder(row, text);
    }
}

void describe_usage(const command *self, tb_buffer *text) {
    option_rows table;
    options_flatten(self->options, &table);
    tb_buffer_print(text, "%s", self->name);
    for (const option *row = table.rows; row < table.rows + table.count; row++) {
        if (row->positional) {
            tb_buffer_print(text, row->required ? " %s" : " [%s]", row->value);
        } else if (row->letter) {
            tb_buffer_print(text, row->required ? " -%c %s" : " [-%c %s]", row->letter, row->value);
        } else if (row->required) {
            tb_buffer_print(text, " --%s %s", row->name, row->value);
        }
    }
    tb_buffer_print(text, " [options]");
}

static void print_color(const option *row, const float *color, tb_buffer *text) {
    int count = row->count == 4 && color[3] < 1 ? 4 : 3;
    tb_buffer_print(text, "#");
    for (int i = 0; i < count; i++) {
        float value = row->linear && i < 3 ? tb_linear_to_srgb(color[i]) : color[i];
        tb_buffer_print(text, "%02x", (unsigned)lroundf(tb_saturate(value) * UINT8_MAX));
    }
}

json_t *describe_color_as_json(const option *row, const float *color) {
    tb_buffer text = {0};
    print_color(row, color, &text);
    json_t *value = json_string(tb_buffer_text(&text));
    tb_buffer_free(&text);
    return value;
}

static void print_default(const option *row, const void *field, tb_buffer *text) {
    const int *whole = field;
    const float *real = field;
    if (row->otherwise) {
        tb_spell_flags(row->otherwise, text);
    } else if (row->type == OPTION_FLAG && !row->for_job && *(const bool *)field) {
        tb_buffer_print(text, "true");
    } else if (row->type == OPTION_INT && row->word && *whole == OPTION_WORD) {
        tb_buffer_print(text, "%s", row->word);
    } else if (row->type == OPTION_INT && *whole >= row->low) {
        tb_buffer_print(text, "%d", *whole);
    } else if (row->type == OPTION_SIZE && *whole > 0) {
        tb_buffer_print(text, "%dx%d", whole[0], whole[1]);
    } else if (row->type == OPTION_FLOAT || row->type == OPTION_VECTOR) {
        for (int i = 0; i < tb_max_int(row->count, 1); i++) {
            tb_buffer_print(text, "%s%g", i > 0 ? "," : "", (double)real[i]);
        }
    } else if (row->type == OPTION_COLOR) {
        print_color(row, real, text);
    } else if (row->type == OPTION_CHOICE && *whole >= 0) {
        tb_buffer_print(text, "%s", row->choices(*whole));
    } else if (row->type == OPTION_TEXT || row->type == OPTION_INPUT) {
        const char *word = *(const char *const *)field;
        tb_buffer_print(text, "%s", word ? word : "");
    }
}

void describe_meaning(const option *row, const void *settings, tb_buffer *text) {
    tb_spell_flags(row->help, text);
    for (int i = 0; row->type == OPTION_CHOICE && row->choices(i); i++) {
        tb_buffer_print(text, "%s%s", i > 0 ? ", " : ": ", row->choices(i));
    }
    tb_buffer value = {0};
    if (!row->required) {
        print_default(row, (const char *)settings + row->offset, &value);
    }
    if (value.size > 0) {
        tb_buffer_print(text, " (default: %s)", tb_buffer_text(&value));
    }
    tb_buffer_free(&value);
}

const char *tb_command_name(int index) {
    for (int i = 0; i < index; i++) {
        if (!commands[i]) {
            return NULL;
        }
    }
    return index < 0 ? NULL : command_name(index);
}

/* Moves the text into the arena, and leaves the buffer empty. */
static const char *keep(tb_buffer *text, tb_arena *arena, bool *whole) {
    const char *kept = text->failed ? NULL : tb_arena_text(arena, text->data, text->size);
    text->size = 0;
    *whole = *whole && kept;
    return kept;
}

static bool describe_options(const option *options, const void *settings, tb_arena *arena,
                             tb_command_info *info) {
    option_rows table;
    options_flatten(options, &table);
    tb_option_info *described = TB_NEW(arena, tb_option_info, table.count);
    tb_buffer text = {0};
    bool whole = described && settings;
    for (const option *row = table.rows; whole && row < table.rows + table.count; row++) {
        if (!option_has_flag(row)) {
            continue;
        }
        tb_option_info *next = &described[info->option_count++];
        *next = (tb_option_info){.name = row->name,
                                 .letter = row->letter,
                                 .is_switch = row->type == OPTION_FLAG,
                                 .positional = row->positional,
                                 .required = row->required,
                                 .repeats = option_repeats(row),
                                 .is_input = option_is_input(row),
                                 .placeholder = row->value};
        describe_flag(row, &text);
        next->synopsis = keep(&text, arena, &whole);
        describe_meaning(row, settings, &text);
        next->meaning = keep(&text, arena, &whole);
    }
    tb_buffer_free(&text);
    info->options = described;
    return whole;
}

const tb_command_info *tb_command_describe(int index, tb_arena *arena) {
    tb_command_info *info = arena ? TB_NEW(arena, tb_command_info, 1) : NULL;
    if (!info || (index != -1 && !tb_command_name(index))) {
        return NULL;
    }
    if (index == -1) {
        return describe_options(common_options, &(common_settings){0}, arena, info) ? info : NULL;
    }
    const command *self = commands[index];
    *info = (tb_command_info){self->name, self->summary, self->details, .example = self->example};
    bool whole = describe_options(self->options, command_defaults(self, arena), arena, info);
    tb_buffer usage = {0};
    describe_usage(self, &usage);
    info->usage = keep(&usage, arena, &whole);
    tb_buffer_free(&usage);
    return whole ? info : NULL;
}
