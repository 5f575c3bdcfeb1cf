#include "help.h"

#include "arguments.h"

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

void help_list(const char *group, tb_arena *arena, tb_buffer *text) {
    tb_buffer_print(text, "toonbake %s bakes and previews toon-shading assets.\n\n", tb_version());
    tb_buffer_print(text, "Usage: toonbake COMMAND [options]\n\n");
    const tb_command_info *each = NULL;
    for (int i = 0; (each = tb_command_describe(i, arena)); i++) {
        if (!group || verb_in_group(each->name, group)) {
            tb_buffer_print(text, "  %-18s%s\n", each->name, each->summary);
        }
    }
    tb_buffer_print(text, "\n'toonbake COMMAND --help' shows a command's options and an example.\n"
                          "To start: toonbake init sample, then toonbake build in that folder.\n");
}

static void print_options(const tb_command_info *command, tb_buffer *text) {
    for (size_t i = 0; i < command->option_count; i++) {
        const tb_option_info *option = &command->options[i];
        tb_buffer_print(text, "  %s", option->synopsis);
        print_wrapped(text, option->meaning, (int)strlen(option->synopsis) + 2, MEANING_COLUMN);
    }
}

void help_command(const tb_command_info *command, const tb_command_info *common, tb_buffer *text) {
    tb_buffer_print(text, "%s.\n\nUsage: toonbake %s\n\n", command->summary, command->usage);
    if (command->details) {
        tb_buffer details = {0};
        tb_spell_flags(command->details, &details);
        print_wrapped(text, tb_buffer_text(&details), 0, 0);
        tb_buffer_free(&details);
        tb_buffer_print(text, "\n");
    }
    print_options(command, text);
    print_options(common, text);
    tb_buffer_print(text, "\nExample:\n  toonbake %s\n", command->example);
}
