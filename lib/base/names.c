/* Looking a word up in a table, and finding what a mistyped one meant. */
#include "base/text.h"

#include <string.h>

#define LONGEST_WORD 64

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Damerau and Levenshtein's distance, ignoring case: swapping two letters is one mistake. */
static size_t edit_distance(const char *a, const char *b) {
    size_t a_length = least(strlen(a), LONGEST_WORD);
    size_t b_length = least(strlen(b), LONGEST_WORD);
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t changed = tb_lower(a[i - 1]) != tb_lower(b[j - 1]);
            size_t skipped = least(cost[i - 1][j], cost[i][j - 1]) + 1;
            cost[i][j] = least(skipped, cost[i - 1][j - 1] + changed);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[a_length][b_length];
}

void tb_nearest_offer(tb_nearest *nearest, const char *word) {
    size_t distance = edit_distance(nearest->typed, word);
    size_t typed_length = strlen(nearest->typed);
    if (typed_length > 2 && distance > 1 && strncmp(nearest->typed, word, typed_length) == 0) {
        distance = 1; /* an abbreviation */
    }
    if (!nearest->best || distance < nearest->distance) {
        nearest->best = word;
        nearest->distance = distance;
    }
}

int tb_find_name(tb_names names, const char *name) {
    for (int i = 0; names(i); i++) {
        if (tb_equal_ignoring_case(names(i), name)) {
            return i;
        }
    }
    return -1;
}

tb_status tb_choose(tb_names names, const char *name, int *index, tb_status status, tb_log *log) {
    int found = tb_find_name(names, name);
    if (found >= 0) {
        *index = found;
        return TB_OK;
    }
    tb_nearest nearest = {.typed = name};
    tb_buffer list = {0};
    for (int i = 0; names(i); i++) {
        tb_nearest_offer(&nearest, names(i));
        tb_buffer_print(&list, "%s%s", i > 0 ? ", " : "", names(i));
    }
    if (2 * nearest.distance > strlen(name) + 1) { /* another word altogether, and no slip */
        tb_set_error(log, "'%s' is not known. The choices are %s", name, tb_buffer_text(&list));
    } else {
        tb_set_error(log, "'%s' is not known; did you mean '%s'? The choices are %s", name,
                     nearest.best, tb_buffer_text(&list));
    }
    tb_buffer_free(&list);
    return status;
}

/* Where the UTF-8 character after the one at `at` starts. */
static size_t next_character(tb_span text, size_t at) {
    do {
        at++;
    } while (at < text.size && (text.data[at] & 0xC0) == 0x80);
    return at;
}

/* At a mismatch, the last star takes one more character and the rest is tried again. */
bool tb_fits_pattern(tb_span pattern, tb_span name) {
    size_t in_pattern = 0;
    size_t in_name = 0;
    size_t after_star = 0; /* 0 before the first star */
    size_t swallowed = 0;
    while (in_name < name.size) {
        char wanted = (char)(in_pattern < pattern.size ? pattern.data[in_pattern] : 0);
        if (wanted == '*') {
            after_star = ++in_pattern;
            swallowed = in_name;
        } else if (wanted == '?' || tb_lower(wanted) == tb_lower((char)name.data[in_name])) {
            in_name = wanted == '?' ? next_character(name, in_name) : in_name + 1;
            in_pattern++;
        } else if (after_star > 0) {
            in_pattern = after_star;
            in_name = swallowed = next_character(name, swallowed);
        } else {
            return false;
        }
    }
    while (in_pattern < pattern.size && pattern.data[in_pattern] == '*') {
        in_pattern++;
    }
    return in_pattern == pattern.size;
}
