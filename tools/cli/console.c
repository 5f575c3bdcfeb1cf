#include "console.h"

#include "process.h"

#include <toonbake/commands.h>

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define QUIET_SECONDS 0.5
#define FLOAT_DIGITS 7
#define RED "31"
#define YELLOW "33"

console console_start(bool quiet, bool json) {
    return (console){quiet, json, process_seconds(), -1, false};
}

static void show_progress(void *user, double fraction) {
    console *self = user;
    int percent = (int)(fraction * 100);
    if (percent != self->shown_percent && process_seconds() - self->started > QUIET_SECONDS) {
        self->shown_percent = percent;
        fprintf(stderr, "\r%3d%%", percent);
    }
}

tb_host console_host(console *self) {
    bool watched = !self->quiet && process_has_terminal();
    return (tb_host){
        .user = self, .message = console_message, .progress = watched ? show_progress : NULL};
}

/* Names from users' files stay text: a control character would drive the terminal. */
static void print_line(FILE *stream, const char *text) {
    tb_buffer line = {0};
    tb_spell_flags(text, &line);
    for (size_t i = 0; i < line.size; i++) {
        bool control = line.data[i] < ' ' && line.data[i] != '\n' && line.data[i] != '\t';
        line.data[i] = control ? '?' : line.data[i];
    }
    fprintf(stream, "%s\n", line.failed ? "out of memory" : tb_buffer_text(&line));
    tb_buffer_free(&line);
}

static void print_label(const char *label, const char *color) {
    const char *no_color = getenv("NO_COLOR");
    if (process_has_terminal() && !(no_color && *no_color)) {
        fprintf(stderr, "\033[1;%sm%s:\033[0m ", color, label);
    } else {
        fprintf(stderr, "%s: ", label);
    }
}

static void flush_answer(console *self) {
    self->deaf = self->deaf || fflush(stdout) != 0 || ferror(stdout);
}

void console_message(void *user, tb_message_kind kind, const char *text) {
    console *self = user;
    if (self->shown_percent >= 0) {
        fputs("\r    \r", stderr);
        self->shown_percent = -1;
    }
    if (kind == TB_MESSAGE_ANSWER && !self->json) {
        print_line(stdout, text);
        flush_answer(self);
    }
    if (kind == TB_MESSAGE_ANSWER || (self->quiet && kind != TB_MESSAGE_ERROR)) {
        return;
    }
    if (kind == TB_MESSAGE_WARNING) {
        print_label("warning", YELLOW);
    } else if (kind == TB_MESSAGE_ERROR) {
        print_label("error", RED);
    }
    print_line(stderr, text);
    fflush(stderr); /* Windows holds back what goes to a pipe */
}

/* Lists of strings and these members hold the user's own names, which are never respelt. */
static bool holds_a_name(const char *key) {
    return strcmp(key, "file") == 0 || strcmp(key, "name") == 0 || strcmp(key, "input") == 0 ||
           strcmp(key, "output") == 0;
}

static void respell(json_t *value) {
    for (size_t i = 0; i < json_array_size(value); i++) {
        respell(json_array_get(value, i));
    }
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach(value, key, member) {
        respell(member);
        if (json_is_integer(member) && strcmp(key, "status") == 0) {
            json_integer_set(member, exit_code((tb_status)json_integer_value(member)));
        } else if (json_is_string(member) && !holds_a_name(key)) {
            tb_buffer spelt = {0};
            tb_spell_flags(json_string_value(member), &spelt);
            json_string_set(member, tb_buffer_text(&spelt));
            tb_buffer_free(&spelt);
        }
    }
}

/* Takes over `result`. */
static void print_json(console *self, json_t *result) {
    respell(result);
    self->deaf = self->deaf || json_dumpf(result, stdout, JSON_REAL_PRECISION(FLOAT_DIGITS)) != 0;
    fputs("\n", stdout);
    flush_answer(self);
    json_decref(result);
}

void console_result(console *self, const char *result_json) {
    print_json(self, json_loads(result_json, JSON_ALLOW_NUL, NULL));
}

void console_refuse(console *self, tb_status status, const char *error) {
    if (self->json) {
        print_json(self, json_pack("{s:i, s:[], s:[], s:s}", "status", (int)status, "outputs",
                                   "warnings", "error", error));
    }
    console_message(self, TB_MESSAGE_ERROR, error);
}
