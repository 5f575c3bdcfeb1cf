#include "arguments.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *verb_in_group(const char *name, const char *group) {
    size_t length = strlen(group);
    bool member = strncmp(name, group, length) == 0 && name[length] == ' ';
    return member ? name + length + 1 : NULL;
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
    const char *name = NULL;
    for (int i = 0; (name = tb_command_name(i)); i++) {
        const char *verb = verb_in_group(name, words[0]);
        if (strcmp(name, words[0]) == 0 || (verb && second && strcmp(verb, second) == 0)) {
            call->command = tb_command_describe(i, arena);
            *used = verb ? 2 : 1;
            return call->command ? TB_OK : tb_out_of_memory(log);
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

static size_t option_count(const invocation *call) {
    return call->common->option_count + (call->command ? call->command->option_count : 0);
}

/* The common ones come first. */
static const tb_option_info *option_at(const invocation *call, size_t index) {
    size_t common = call->common->option_count;
    return index < common ? &call->common->options[index] : &call->command->options[index - common];
}

static bool is_given(const invocation *call, const char *name) {
    for (size_t i = 0; i < call->setting_count; i++) {
        if (strcmp(call->settings[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static tb_status take_threads(invocation *call, const char *value, tb_log *log) {
    char *end = NULL;
    long threads = strtol(value, &end, 10);
    if (*end || threads < 1 || threads > TB_MAX_THREADS) {
        return tb_fail(log, TB_BAD_USAGE,
                       "--threads: '%s' is out of range; give a whole number from 1 to %d", value,
                       TB_MAX_THREADS);
    }
    call->threads = (int)threads;
    return TB_OK;
}

static tb_status take_switch(const char *name, const char *value, bool *field, tb_log *log) {
    *field = strcasecmp(value, "true") == 0;
    return *field || strcasecmp(value, "false") == 0
               ? TB_OK
               : tb_fail(log, TB_BAD_USAGE, "--%s: '%s' is not true or false", name, value);
}

static tb_status record(invocation *call, const char *name, const char *value, tb_log *log) {
    const struct {
        const char *name;
        bool *field;
    } switches[] = {{"help", &call->help}, {"json", &call->json}, {"quiet", &call->quiet}};
    for (size_t i = 0; i < sizeof switches / sizeof *switches; i++) {
        if (strcmp(name, switches[i].name) == 0) {
            return take_switch(name, value, switches[i].field, log);
        }
    }
    if (strcmp(name, "threads") == 0) {
        return take_threads(call, value, log);
    }
    call->settings[call->setting_count++] = (tb_setting){name, value};
    return TB_OK;
}

static tb_status take_positional(invocation *call, const char *word, tb_log *log) {
    for (size_t i = 0; i < option_count(call); i++) {
        const tb_option_info *option = option_at(call, i);
        if (option->positional && (option->repeats || !is_given(call, option->name))) {
            return record(call, option->name, word, log);
        }
    }
    return tb_fail(log, TB_BAD_USAGE,
                   "'%s' is one word too many; quote a path that has spaces, and see --help", word);
}

/* In any letter case, and with "_" for "-". */
static bool spells(const char *typed, const char *name) {
    while (*name && (*typed == '_' ? '-' : tolower((unsigned char)*typed)) == *name) {
        typed++;
        name++;
    }
    return !*typed && !*name;
}

static tb_status find_flag(const invocation *call, const char *flag, const tb_option_info **found,
                           tb_log *log) {
    const char *name = flag + strspn(flag, "-");
    tb_nearest nearest = {.typed = name};
    for (size_t i = 0; i < option_count(call); i++) {
        const tb_option_info *option = option_at(call, i);
        bool by_letter = option->letter && flag[1] == option->letter && !flag[2];
        if (by_letter || (name == flag + 2 && spells(name, option->name))) {
            *found = option;
            return TB_OK;
        }
        tb_nearest_offer(&nearest, option->name);
    }
    return tb_fail(log, TB_BAD_USAGE, "%s is not an option here; did you mean --%s?", flag,
                   nearest.best);
}

/* The words that are still to be read. */
typedef struct word_list {
    char **next;
    char **end;
} word_list;

static tb_status take_flag(invocation *call, const char *word, word_list *rest, tb_arena *arena,
                           tb_log *log) {
    const char *equals = strchr(word, '=');
    const char *flag = equals ? tb_arena_text(arena, word, (size_t)(equals - word)) : word;
    const tb_option_info *option = NULL;
    TB_TRY(flag ? find_flag(call, flag, &option, log) : tb_out_of_memory(log));
    if (equals || option->is_switch) {
        return record(call, option->name, equals ? equals + 1 : "true", log);
    }
    if (rest->next == rest->end || strncmp(*rest->next, "--", 2) == 0) {
        return tb_fail(log, TB_BAD_USAGE, "%s needs a value: %s", flag, option->meaning);
    }
    TB_TRY(record(call, option->name, *rest->next++, log));
    /* A shell expands `--other-side left/[0-9].png` into several words. */
    bool takes_more = option->is_input && option->repeats && is_given(call, "input");
    while (takes_more && rest->next < rest->end && !is_flag(*rest->next)) {
        TB_TRY(record(call, option->name, *rest->next++, log));
    }
    return TB_OK;
}

static tb_status take_words(invocation *call, word_list rest, tb_arena *arena, tb_log *log) {
    bool flags_ended = false;
    while (rest.next < rest.end) {
        const char *word = *rest.next++;
        if (flags_ended || !is_flag(word)) {
            TB_TRY(take_positional(call, word, log));
        } else if (strcmp(word, "--") == 0) {
            flags_ended = true;
        } else {
            TB_TRY(take_flag(call, word, &rest, arena, log));
        }
    }
    return TB_OK;
}

static tb_status check_required(const invocation *call, tb_log *log) {
    for (size_t i = 0; i < call->command->option_count; i++) {
        const tb_option_info *option = &call->command->options[i];
        if (option->required && !is_given(call, option->name)) {
            return tb_fail(log, TB_BAD_USAGE, "%s%s is missing; for example: toonbake %s",
                           option->positional ? "" : "--",
                           option->positional ? option->placeholder : option->name,
                           call->command->example);
        }
    }
    return TB_OK;
}

tb_status arguments_parse(int count, char **words, tb_arena *arena, invocation *call, tb_log *log) {
    for (int i = 0; i < count; i++) { /* so that even a usage error is answered in JSON */
        call->json = call->json || strcmp(words[i], "--json") == 0;
    }
    if (count > 0 && strcmp(words[0], "help") == 0) {
        call->help = true;
        count--;
        words++;
    }
    call->common = tb_command_describe(-1, arena);
    call->settings = TB_NEW(arena, tb_setting, (size_t)count);
    if (!call->common || !call->settings) {
        return tb_out_of_memory(log);
    }
    int used = 0;
    TB_TRY(find_command(count, words, arena, call, &used, log));
    TB_TRY(take_words(call, (word_list){words + used, words + count}, arena, log));
    return call->command && !call->help ? check_required(call, log) : TB_OK;
}
