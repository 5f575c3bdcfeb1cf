#include "base/status.h"

#include "base/text.h"

#include <string.h>

void tb_set_error(tb_log *log, const char *format, ...) {
    if (!log) {
        return;
    }
    char text[TB_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    tb_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    tb_mend_utf8(text);
#pragma omp critical(tb_log)
    memcpy(log->error, text, strlen(text) + 1);
}

void tb_set_out_of_memory(tb_log *log) {
    tb_set_error(log, "out of memory; close other programs or use a smaller input");
    if (log) {
#pragma omp atomic write
        log->out_of_memory = true;
    }
}

void tb_prefix_error(tb_log *log, const char *name) {
    if (log) {
        tb_set_error(log, "%s: %s", name, log->error);
    }
}

static void count_warning(tb_log *log, const tb_warning *warning) {
#pragma omp critical(tb_log)
    {
        int place = 0;
        while (place < log->warning_count && log->warnings[place].kind != warning->kind) {
            place++;
        }
        if (place < log->warning_count) {
            log->warnings[place].count += warning->count;
        } else if (place < TB_MAX_WARNINGS) {
            log->warnings[log->warning_count++] = *warning;
        }
    }
}

void tb_warn(tb_log *log, const char *format, ...) {
    if (!log) {
        return;
    }
    tb_warning warning = {.kind = format, .count = 1};
    va_list arguments;
    va_start(arguments, format);
    tb_vformat(warning.text, sizeof warning.text, format, arguments);
    va_end(arguments);
    tb_mend_utf8(warning.text);
    count_warning(log, &warning);
}

void tb_log_merge(tb_log *log, const tb_log *task) {
    if (!log) {
        return;
    }
    for (int i = 0; i < task->warning_count; i++) {
        count_warning(log, &task->warnings[i]);
    }
    if (task->error[0] && !log->error[0]) {
        tb_set_error(log, "%s", task->error);
        log->out_of_memory = task->out_of_memory;
    }
}

void tb_progress(tb_log *log, double fraction) {
    if (log && log->progress) {
#pragma omp critical(tb_progress)
        log->progress(log->progress_context, fraction);
    }
}

const char *tb_version(void) {
    return TB_VERSION;
}
