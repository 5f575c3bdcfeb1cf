#include "console.h"

#include "host.h"
#include "jobs/spelling.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#define QUIET_SECONDS 0.5
#define RED "31"
#define YELLOW "33"

static double started;
static int shown_percent = -1;

static void show_progress(void *context, double fraction) {
    (void)context;
    int percent = (int)(fraction * 100);
    if (percent != shown_percent && omp_get_wtime() - started > QUIET_SECONDS) {
        shown_percent = percent;
        fprintf(stderr, "\r%3d%%", percent);
    }
}

void console_watch(tb_log *log) {
    if (host_has_terminal()) {
        started = omp_get_wtime();
        log->progress = show_progress;
    }
}

/* Names from users' files stay text: a control character would drive the terminal. */
static void print_plain(FILE *stream, const char *text) {
    tb_buffer spelt = {0};
    tb_spell_flags(text, &spelt);
    tb_buffer plain = {0};
    for (text = tb_buffer_text(&spelt); *text; text++) {
        bool control = (unsigned char)*text < ' ' && *text != '\n' && *text != '\t';
        tb_buffer_append(&plain, control ? "?" : text, 1);
    }
    fputs(tb_buffer_text(&plain), stream);
    tb_buffer_free(&plain);
    tb_buffer_free(&spelt);
}

static void print_label(const char *label, const char *color, const char *name) {
    const char *no_color = getenv("NO_COLOR");
    if (host_has_terminal() && !(no_color && *no_color)) {
        fprintf(stderr, "\033[1;%sm%s:\033[0m ", color, label);
    } else {
        fprintf(stderr, "%s: ", label);
    }
    if (name) {
        print_plain(stderr, name);
        fputs(": ", stderr);
    }
}

static void tell(job *told, tb_status status, const char *name, bool quiet) {
    if (shown_percent >= 0) {
        fputs("\r    \r", stderr);
        shown_percent = -1;
    }
    for (int i = 0; i < told->log.warning_count && !quiet; i++) {
        const tb_warning *warning = &told->log.warnings[i];
        print_label("warning", YELLOW, name);
        print_plain(stderr, warning->text);
        if (warning->count > 1) {
            fprintf(stderr, " (and %zu more like it)", warning->count - 1);
        }
        fputs("\n", stderr);
    }
    if (!quiet) {
        print_plain(stderr, tb_buffer_text(&told->notes));
    }
    if (status != TB_OK && told->log.error[0]) {
        print_label("error", RED, name);
        print_plain(stderr, told->log.error);
        fputs("\n", stderr);
    }
    fflush(stderr); /* Windows holds back what goes to a pipe */
}

void console_tell(job *told, tb_status status, const char *name, bool quiet) {
#pragma omp critical(tb_progress)
    tell(told, status, name, quiet);
}

json_t *console_result(job *told, tb_status status) {
    json_t *outputs = json_array();
    for (size_t i = 0; i < told->outputs.count; i++) {
        json_array_append_new(outputs, job_json_text(told->outputs.items[i]));
    }
    json_t *warnings = json_array();
    for (int i = 0; i < told->log.warning_count; i++) {
        const tb_warning *warning = &told->log.warnings[i];
        json_array_append_new(warnings,
                              json_pack("{s:o, s:I}", "message", job_json_text(warning->text),
                                        "count", (json_int_t)warning->count));
    }
    job_set(told, "status", json_integer(status));
    job_set(told, "outputs", outputs);
    job_set(told, "warnings", warnings);
    if (status != TB_OK) {
        job_set(told, "error", job_json_text(told->log.error));
    }
    return told->result;
}

static void spell_strings(json_t *value) {
    const char *key = NULL;
    size_t index = 0;
    json_t *item = NULL;
    json_object_foreach(value, key, item) {
        spell_strings(item);
    }
    json_array_foreach(value, index, item) {
        spell_strings(item);
    }
    if (json_is_string(value)) {
        tb_buffer spelt = {0};
        tb_spell_flags(json_string_value(value), &spelt);
        json_string_set_nocheck(value, tb_buffer_text(&spelt));
        tb_buffer_free(&spelt);
    }
}

bool console_answer(job *told, tb_status status, bool json) {
    const int float_digits = 7;
    if (json) {
        spell_strings(console_result(told, status));
        json_dumpf(told->result, stdout, JSON_REAL_PRECISION(float_digits));
        fputs("\n", stdout);
    } else {
        print_plain(stdout, tb_buffer_text(&told->answer));
    }
    return fflush(stdout) == 0;
}
