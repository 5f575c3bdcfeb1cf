#include "arguments.h"

#include <string.h>

#define MOST_THREADS 1024

const option common_options[] = {
    {"help", OPTION_FLAG, offsetof(common_settings, help), .letter = 'h',
     .help = "Show the options and an example"},
    {"json", OPTION_FLAG, offsetof(common_settings, json),
     .help = "Print the result as one JSON object on standard output"},
    {"quiet", OPTION_FLAG, offsetof(common_settings, quiet), .letter = 'q',
     .help = "Print errors only"},
    {"threads", OPTION_INT, offsetof(common_settings, threads), "N", "Threads to use",
     "one for each core", .low = 1, .high = MOST_THREADS},
    {0},
};

const char *command_verb(const command *self, const char *group) {
    size_t length = strlen(group);
    bool member = strncmp(self->name, group, length) == 0 && self->name[length] == ' ';
    return member ? self->name + length + 1 : NULL;
}

static bool is_flag(const char *word) {
    return word[0] == '-' && word[1] != 0;
}

/* Sets `used` to the number of words that name the command or its group. */
static tb_status find_command(int count, char **words, tb_arena *arena, invocation *call, int *used,
                              tb_log *log) {
    if (count == 0 || is_flag(words[0])) {
        return TB_OK;
    }
    const char *second = count > 1 && !is_flag(words[1]) ? words[1] : NULL;
    tb_nearest one_word = {.typed = words[0]};
    tb_nearest two_words = {.typed = second ? second : ""};
    for (const command *const *each = commands; *each; each++) {
        const char *name = (*each)->name;
        const char *verb = command_verb(*each, words[0]);
        if (strcmp(name, words[0]) == 0 || (verb && second && strcmp(verb, second) == 0)) {
            call->command = *each;
            *used = verb ? 2 : 1;
            return TB_OK;
        }
        const char *first = tb_arena_text(arena, name, strcspn(name, " "));
        tb_nearest_offer(&one_word, first ? first : name);
        if (verb) {
            tb_nearest_offer(&two_words, verb);
        }
    }
    if (!two_words.best) {
        return tb_fail(log, TB_BAD_USAGE, "'%s' is not a command; did you mean '%s'?", words[0],
                       one_word.best);
    }
    call->group = words[0];
    *used = 1;
    return second ? tb_fail(log, TB_BAD_USAGE, "'%s %s' is not a command; did you mean '%s %s'?",
                            words[0], second, words[0], two_words.best)
                  : TB_OK;
}

typedef struct parser {
    option_rows rows; /* the common ones first */
    size_t common_count;
    json_t *common;
    json_t *given;
    tb_arena *arena;
    tb_log *log;
} parser;

static bool takes_many(const option *row) {
    return row->type == OPTION_INPUTS || row->type == OPTION_TEXTS;
}

static tb_status record(parser *self, const option *row, const char *text) {
    bool is_common = (size_t)(row - self->rows.rows) < self->common_count;
    json_t *values = is_common ? self->common : self->given;
    json_t *earlier = json_object_get(values, row->name);
    json_t *value = json_string_nocheck(text);
    if (!takes_many(row)) {
        bool conflicts = earlier && !is_common && !json_equal(earlier, value);
        json_object_set_new(values, row->name, value);
        return conflicts
                   ? tb_fail(self->log, TB_BAD_USAGE, "--%s is given twice; keep one", row->name)
                   : TB_OK;
    }
    if (!earlier) {
        earlier = json_array();
        json_object_set_new(values, row->name, earlier);
    }
    json_array_append_new(earlier, value);
    return TB_OK;
}

static tb_status take_positional(parser *self, const char *word) {
    for (size_t i = 0; i < self->rows.count; i++) {
        const option *row = &self->rows.rows[i];
        if (row->positional && (takes_many(row) || !json_object_get(self->given, row->name))) {
            return record(self, row, word);
        }
    }
    return tb_fail(self->log, TB_BAD_USAGE,
                   "'%s' is one word too many; quote a path that has spaces, and see --help", word);
}

static tb_status find_flag(const parser *self, const char *flag, const option **found) {
    const char *name = flag + strspn(flag, "-");
    tb_nearest nearest = {.typed = name};
    for (size_t i = 0; i < self->rows.count; i++) {
        const option *row = &self->rows.rows[i];
        if (!option_has_flag(row)) {
            continue;
        }
        bool by_letter = row->letter && flag[1] == row->letter && !flag[2];
        if (by_letter || (name == flag + 2 && option_key_is(name, row->name))) {
            *found = row;
            return TB_OK;
        }
        tb_nearest_offer(&nearest, row->name);
    }
    return tb_fail(self->log, TB_BAD_USAGE, "%s is not an option here; did you mean --%s?", flag,
                   nearest.best);
}

/* Takes the flag at `*at`, and its value. */
static tb_status take_flag(parser *self, int count, char **words, int *at) {
    const char *word = words[*at];
    const char *equals = strchr(word, '=');
    const char *flag = equals ? tb_arena_text(self->arena, word, (size_t)(equals - word)) : word;
    const option *row = NULL;
    TB_TRY(flag ? find_flag(self, flag, &row) : tb_out_of_memory(self->log));
    if (equals || row->type == OPTION_FLAG) {
        return record(self, row, equals ? equals + 1 : "true");
    }
    if (*at + 1 == count || strncmp(words[*at + 1], "--", 2) == 0) {
        return tb_fail(self->log, TB_BAD_USAGE, "%s needs a value: %s", flag, row->help);
    }
    TB_TRY(record(self, row, words[++*at]));
    /* A shell expands `--other-side left/[0-9].png` into several words. */
    while (row->type == OPTION_INPUTS && *at + 1 < count && !is_flag(words[*at + 1]) &&
           json_object_get(self->given, "input")) {
        TB_TRY(record(self, row, words[++*at]));
    }
    return TB_OK;
}

static tb_status take_words(parser *self, int count, char **words) {
    bool flags_ended = false;
    for (int at = 0; at < count; at++) {
        if (flags_ended || !is_flag(words[at])) {
            TB_TRY(take_positional(self, words[at]));
        } else if (strcmp(words[at], "--") == 0) {
            flags_ended = true;
        } else {
            TB_TRY(take_flag(self, count, words, &at));
        }
    }
    return TB_OK;
}

static tb_status check_required(const parser *self, const command *chosen) {
    for (size_t i = 0; i < self->rows.count; i++) {
        const option *row = &self->rows.rows[i];
        if (row->required && !json_object_get(self->given, row->name)) {
            return tb_fail(self->log, TB_BAD_USAGE, "%s%s is missing; for example: toonbake %s",
                           row->positional ? "" : "--", row->positional ? row->value : row->name,
                           chosen->example);
        }
    }
    return TB_OK;
}

tb_status arguments_parse(int count, char **words, tb_arena *arena, invocation *call, tb_log *log) {
    int used = 0;
    for (int i = 0; i < count; i++) { /* so that even a usage error is answered in JSON */
        call->common.json = call->common.json || strcmp(words[i], "--json") == 0;
    }
    if (count > 0 && strcmp(words[0], "help") == 0) {
        call->common.help = true;
        count--;
        words++;
    }
    TB_TRY(find_command(count, words, arena, call, &used, log));
    parser self = {.common = json_object(), .given = call->given, .arena = arena, .log = log};
    options_flatten(common_options, &self.rows);
    self.common_count = self.rows.count;
    if (call->command) {
        options_flatten(call->command->options, &self.rows);
    }
    tb_status status = take_words(&self, count - used, words + used);
    if (status == TB_OK) {
        option_source source = {arena, log, NULL};
        status = options_apply(common_options, self.common, &source, &call->common);
    }
    if (status == TB_OK && call->command && !call->common.help) {
        status = check_required(&self, call->command);
    }
    json_decref(self.common);
    return status;
}
