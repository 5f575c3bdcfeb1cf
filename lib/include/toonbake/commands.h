/* The commands and their options as data, for a program that builds an interface from them. */
#ifndef TOONBAKE_COMMANDS_H
#define TOONBAKE_COMMANDS_H

#include "toonbake/toonbake.h"

TB_BEGIN_C

typedef struct tb_option_info {
    const char *name; /* its key in a manifest */
    char letter;      /* of its short flag, or 0 */
    bool is_switch;   /* it takes no value on a command line */
    bool positional;
    bool required;
    bool repeats;
    bool is_input;           /* a path that is read */
    const char *placeholder; /* such as "FILE", or NULL */
    const char *synopsis;    /* such as "-o, --output FILE" */
    const char *meaning;     /* with its choices and its default */
} tb_option_info;

typedef struct tb_command_info {
    const char *name;              /* one word or two */
    const char *summary;           /* one line, with no full stop */
    const char *details;           /* a paragraph, or NULL */
    const char *usage;             /* the words after "toonbake", with placeholders */
    const char *example;           /* the same, as they work in a folder made by `init` */
    const tb_option_info *options; /* those that have a flag */
    size_t option_count;
} tb_command_info;

/* NULL past the last. */
TB_API const char *tb_command_name(int index);

/* Describes a command in `arena`. With `index` -1, gives only the options that the command line
 * adds to every command. NULL past the last, or if memory runs out. */
TB_API const tb_command_info *tb_command_describe(int index, tb_arena *arena);

/* An option as it was typed. One that repeats may stand several times. */
typedef struct tb_setting {
    const char *name;
    const char *value;
} tb_setting;

/* As tb_run, with options as text. Unlike JSON, these may hold a path that is not UTF-8. */
TB_API tb_status tb_run_settings(tb_context *context, const char *name, const tb_setting *settings,
                                 size_t count, char **result_json);

/* Appends a message with each option spelt as a flag: "pass `replace`" becomes "pass --replace". */
TB_API void tb_spell_flags(const char *message, tb_buffer *text);

TB_END_C

#endif
