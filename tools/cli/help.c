#include "help.h"

#include "arguments.h"
#include "image/color.h"
#include "jobs/spelling.h"

#include <string.h>

#define PAGE_WIDTH 100
#define MEANING_COLUMN 30

static void print_wrapped(tb_buffer *text, const char *words, int column, int indent) {
    for (words += strspn(words, " "); *words; words += strspn(words, " ")) {
        int length = (int)strcspn(words, " ");
        if (column > indent && column + 1 + length > PAGE_WIDTH) {
            tb_buffer_print(text, "\n");
            column = 0;
        }
        int gap = column < indent ? indent - column : column > 0;
        tb_buffer_print(text, "%*s%.*s", gap, "", length, words);
        column += gap + length;
        words += length;
    }
    tb_buffer_print(text, "\n");
}

void help_list(const char *group, tb_buffer *text) {
    tb_buffer_print(text, "toonbake %s bakes and previews toon-shading assets.\n\n", tb_version());
    tb_buffer_print(text, "Usage: toonbake COMMAND [options]\n\n");
    for (const command *const *each = commands; *each; each++) {
        if (!group || command_verb(*each, group)) {
            tb_buffer_print(text, "  %-18s%s\n", (*each)->name, (*each)->summary);
        }
    }
    tb_buffer_print(text, "\n'toonbake COMMAND --help' shows a command's options and an example.\n"
                          "To start: toonbake init sample, then toonbake build in that folder.\n");
}

static void print_placeholder(const option *row, tb_buffer *text) {
    const char *fallback = row->type == OPTION_CHOICE ? "NAME" : "VALUE";
    tb_buffer_print(text, "%s", row->value ? row->value : fallback);
}

void help_flag(const option *row, tb_buffer *text) {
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

void help_usage(const command *self, tb_buffer *text) {
    option_rows table = {.count = 0};
    options_flatten(self->options, &table);
    tb_buffer_print(text, "toonbake %s", self->name);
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

static void print_default(const option *row, const void *field, tb_buffer *text) {
    const int *whole = field;
    const float *real = field;
    if (row->otherwise) {
        tb_spell_flags(row->otherwise, text);
    } else if (row->type == OPTION_FLAG && *(const bool *)field) {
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

void help_meaning(const option *row, const void *settings, tb_buffer *text) {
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

static void print_options(const option *options, const void *settings, tb_buffer *text) {
    option_rows table = {.count = 0};
    options_flatten(options, &table);
    for (const option *row = table.rows; row < table.rows + table.count; row++) {
        if (!option_has_flag(row)) {
            continue;
        }
        size_t start = text->size;
        tb_buffer_print(text, "  ");
        help_flag(row, text);
        tb_buffer meaning = {0};
        help_meaning(row, settings, &meaning);
        print_wrapped(text, tb_buffer_text(&meaning), (int)(text->size - start), MEANING_COLUMN);
        tb_buffer_free(&meaning);
    }
}

void help_command(const command *self, tb_buffer *text) {
    tb_buffer_print(text, "%s.\n\nUsage: ", self->summary);
    help_usage(self, text);
    tb_buffer_print(text, "\n\n");
    if (self->details) {
        tb_buffer details = {0};
        tb_spell_flags(self->details, &details);
        print_wrapped(text, tb_buffer_text(&details), 0, 0);
        tb_buffer_free(&details);
        tb_buffer_print(text, "\n");
    }
    tb_arena arena = {0};
    const void *settings = command_defaults(self, &arena);
    if (settings) {
        print_options(self->options, settings, text);
    }
    tb_arena_free(&arena);
    print_options(common_options, &(common_settings){0}, text);
    tb_buffer_print(text, "\nExample:\n  toonbake %s\n", self->example);
}
