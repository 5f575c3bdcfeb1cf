/* Option tables. One table gives a command's flags, its manifest keys, its help, its JSON schema
 * and its shell completions. Specs are read by tables too. */
#ifndef TOONBAKE_JOBS_OPTIONS_H
#define TOONBAKE_JOBS_OPTIONS_H

#include "base/file.h"
#include "base/text.h"

#include <jansson.h>

/* Each comment names the field that the option fills. */
typedef enum option_type {
    OPTION_FLAG,    /* bool */
    OPTION_INT,     /* int; `word`, where there is one, is stored as OPTION_WORD */
    OPTION_FLOAT,   /* float */
    OPTION_VECTOR,  /* `count` floats, typed as A,B */
    OPTION_SIZE,    /* two ints, typed as N or WxH */
    OPTION_COLOR,   /* `count` floats, 3 or 4, from a CSS colour: sRGB values unless `linear` */
    OPTION_CHOICE,  /* an int or enum: the row of `choices` */
    OPTION_TEXT,    /* const char *; a JSON number or list of numbers arrives as "A,B,..." */
    OPTION_TEXTS,   /* tb_strings; the flag may repeat */
    OPTION_INPUT,   /* const char *: a path that is read */
    OPTION_INPUTS,  /* tb_strings of them */
    OPTION_OUTPUT,  /* const char *: a path that is written */
    OPTION_INCLUDE, /* a struct whose `members` count as this table's own; the name is unused */
    OPTION_GROUP,   /* JSON only: a struct, from an object with `members` */
    OPTION_LIST,    /* JSON only: a pointer and then a size_t count, from a list of such objects */
    /* JSON only: json_t *, borrowed, for the command to read. With `members` and `item_size`, the
     * reference and the schema describe it as holding such objects. */
    OPTION_JSON
} option_type;

#define OPTION_WORD (-1)

/* A table ends with a zeroed row. */
typedef struct option {
    const char *name; /* without dashes; in JSON, "_" may stand for "-" */
    option_type type;
    size_t offset;
    const char *value; /* the placeholder in the help */
    const char *help;
    const char *otherwise; /* the default in words, where the field's value does not tell it */
    char letter;
    bool positional; /* takes the words that follow no flag, in the table's order */
    bool required;
    bool linear;
    double low; /* numbers must lie in this range, unless both ends are 0 */
    double high;
    int count;
    const char *word;
    tb_names choices;
    const struct option *members;
    size_t item_size;
    void (*item_defaults)(void *item); /* optional */
    bool for_job;                      /* a flag that fills no field: command_run reads it */
} option;

#define OPTION_TABLE_SIZE 160

/* A table with its includes spliced in and their offsets added. */
typedef struct option_rows {
    option rows[OPTION_TABLE_SIZE];
    size_t count;
} option_rows;

/* A table with an output also gets `force` and `backup`. */
void options_flatten(const option *table, option_rows *rows);

/* Adds the rows of one more table, as they are. */
void options_append(const option *table, option_rows *rows);

/* Whether a key as typed is this name, in any letter case and with "_" for "-". */
bool option_key_is(const char *key, const char *name);

/* The row for `key`, or NULL with the nearest name in `nearest`. */
const option *options_find(const option_rows *rows, const char *key, const char **nearest);

/* Copies the members of the object `layer`, which may be NULL, to `values`, under their rows' own
 * names. A null takes the member out. */
tb_status options_overlay(const option_rows *rows, json_t *layer, json_t *values, tb_log *log);

static inline bool option_has_flag(const option *row) {
    return row->type < OPTION_INCLUDE;
}

static inline bool option_repeats(const option *row) {
    return row->type == OPTION_INPUTS || row->type == OPTION_TEXTS;
}

static inline bool option_is_input(const option *row) {
    return row->type == OPTION_INPUT || row->type == OPTION_INPUTS;
}

static inline bool option_is_path(const option *row) {
    return row->type >= OPTION_INPUT && row->type <= OPTION_OUTPUT;
}

/* A value that may be one item or a list of them, as a list. */
static inline size_t json_count(const json_t *value) {
    return json_is_array(value) ? json_array_size(value) : value != NULL;
}

static inline json_t *json_item(json_t *value, size_t index) {
    return json_is_array(value) ? json_array_get(value, index) : value;
}

/* Where values come from. */
typedef struct option_source {
    tb_arena *arena;
    tb_log *log;
    /* For a file's values: its folder, which its paths start from. They may use backslashes.
     * NULL for the command line. */
    const char *folder;
} option_source;

/* Fills `settings` from the object `values`, leaving alone what it does not mention. Errors name
 * the flag or key, and are TB_BAD_USAGE on the command line and TB_BAD_INPUT in a file. */
tb_status options_apply(const option *table, json_t *values, const option_source *source,
                        void *settings);

/* Fills one field. The error does not name the row. */
tb_status option_apply(const option *row, json_t *value, const option_source *source, void *field);

/* Reads numbers parted by commas or spaces into an array in `arena`. False if it is not such. */
bool options_parse_numbers(const char *text, tb_arena *arena, double **numbers, size_t *count);

#endif
