/* Completions for bash, zsh and fish. */
#include "jobs/reference/reference.h"

#include "jobs/reference/describe.h"
#include "toonbake/commands.h"

#include <string.h>

static void flatten_with_common(const command *each, option_rows *table) {
    options_flatten(each->options, table);
    options_append(common_options, table);
}

static bool is_offered(const option *row) {
    return option_has_flag(row) && !row->positional;
}

static void print_choices(const option *row, tb_buffer *text) {
    for (int i = 0; row->choices(i); i++) {
        tb_buffer_print(text, "%s%s", i > 0 ? " " : "", row->choices(i));
    }
}

static void print_bash_cases(const command *each, tb_buffer *text) {
    option_rows table;
    flatten_with_common(each, &table);
    for (const option *row = table.rows; row < table.rows + table.count; row++) {
        if (row->type == OPTION_CHOICE) {
            tb_buffer_print(text, "    '%s '*' --%s:'*) offers='", each->name, row->name);
            print_choices(row, text);
            tb_buffer_print(text, "' ;;\n");
        }
    }
    tb_buffer_print(text, "    '%s '*:-*) offers='", each->name);
    for (const option *row = table.rows; row < table.rows + table.count; row++) {
        if (is_offered(row)) {
            tb_buffer_print(text, " --%s", row->name);
        }
    }
    tb_buffer_print(text, "' ;;\n");
}

void reference_bash(tb_buffer *text) {
    tb_buffer_print(text, "_toonbake() {\n"
                          "    local offers='' name word=${COMP_WORDS[COMP_CWORD]}\n"
                          "    local typed=${COMP_WORDS[*]:1:COMP_CWORD-1}\n"
                          "    for name in");
    for (const command *const *each = commands; *each; each++) {
        tb_buffer_print(text, " '%s'", (*each)->name);
    }
    tb_buffer_print(text, "; do\n"
                          "        [[ -z $typed ]] && offers=\"$offers ${name%%%% *}\"\n"
                          "        [[ $name == \"$typed \"* ]] && offers=\"$offers ${name#* }\"\n"
                          "    done\n"
                          "    case \"$typed ${COMP_WORDS[COMP_CWORD-1]}:$word\" in\n");
    for (const command *const *each = commands; *each; each++) {
        print_bash_cases(*each, text);
    }
    tb_buffer_print(text, "    esac\n"
                          "    # shellcheck disable=SC2207 # no offer has a space\n"
                          "    COMPREPLY=($(compgen -W \"$offers\" -- \"$word\" | sort -u))\n"
                          "}\n"
                          "complete -o default -F _toonbake toonbake\n");
}

/* An option's help for single quotes, with a backslash before each of `special`. */
static void print_quoted(const char *help, const char *special, tb_buffer *text) {
    tb_buffer spelt = {0};
    tb_spell_flags(help, &spelt);
    for (const char *words = tb_buffer_text(&spelt); *words; words++) {
        if (*words == '\'') {
            tb_buffer_print(text, "'\\''");
        } else {
            tb_buffer_print(text, "%s%c", strchr(special, *words) ? "\\" : "", *words);
        }
    }
    tb_buffer_free(&spelt);
}

static void print_zsh_case(const command *each, tb_buffer *text) {
    option_rows table;
    flatten_with_common(each, &table);
    int depth = strchr(each->name, ' ') ? 2 : 1;
    tb_buffer_print(text, "'%s '*)\n    shift %d words\n    (( CURRENT -= %d ))\n    _arguments",
                    each->name, depth, depth);
    for (const option *row = table.rows; row < table.rows + table.count; row++) {
        if (!is_offered(row)) {
            continue;
        }
        tb_buffer_print(text, " \\\n        '*--%s[", row->name);
        print_quoted(row->help, "[]\\", text);
        tb_buffer_print(text, "]%s", row->type == OPTION_FLAG ? "" : ":value:");
        if (row->type == OPTION_CHOICE) {
            tb_buffer_print(text, "(");
            print_choices(row, text);
            tb_buffer_print(text, ")");
        }
        tb_buffer_print(text, "%s'", option_is_path(row) ? "_files" : "");
    }
    tb_buffer_print(text, " \\\n        '*:file:_files' ;;\n");
}

void reference_zsh(tb_buffer *text) {
    tb_buffer_print(text, "#compdef toonbake\nlocal -a names=(");
    for (const command *const *each = commands; *each; each++) {
        tb_buffer_print(text, " '%s'", (*each)->name);
    }
    tb_buffer_print(text, " )\ncase \"${words[2,CURRENT-1]} \" in\n");
    for (const command *const *each = commands; *each; each++) {
        print_zsh_case(*each, text);
    }
    tb_buffer_print(text, "' ') compadd -- ${names%%%% *} ;;\n"
                          "*) compadd -- ${${(M)names:#${words[2]} *}#* } ;;\nesac\n");
}

static void print_fish_command(const command *each, tb_buffer *text) {
    int group = (int)strcspn(each->name, " ");
    const char *start = "complete -c toonbake -n";
    tb_buffer_print(text, "%s __fish_use_subcommand -f -a %.*s\n", start, group, each->name);
    if (each->name[group]) {
        tb_buffer_print(text, "%s '__toonbake_typed \"^%.*s \\$\"' -f -a %s\n", start, group,
                        each->name, each->name + group + 1);
    }
    option_rows table;
    flatten_with_common(each, &table);
    for (const option *row = table.rows; row < table.rows + table.count; row++) {
        if (!is_offered(row)) {
            continue;
        }
        tb_buffer_print(text, "%s '__toonbake_typed \"^%s \"' -l %s%s", start, each->name,
                        row->name, row->type == OPTION_FLAG ? "" : " -r");
        if (row->type == OPTION_CHOICE) {
            tb_buffer_print(text, " -f -a '");
            print_choices(row, text);
            tb_buffer_print(text, "'");
        }
        tb_buffer_print(text, " -d '");
        print_quoted(row->help, "\\", text);
        tb_buffer_print(text, "'\n");
    }
}

void reference_fish(tb_buffer *text) {
    tb_buffer_print(text, "function __toonbake_typed\n"
                          "    set -l words (commandline -opc)\n"
                          "    string match -qr -- $argv[1] \"$words[2..-1] \"\n"
                          "end\n");
    for (const command *const *each = commands; *each; each++) {
        print_fish_command(*each, text);
    }
}
