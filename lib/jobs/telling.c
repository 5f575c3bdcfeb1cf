#include "jobs/telling.h"

#include "base/session.h"

static void tell_lines(tb_message_kind kind, tb_buffer *lines) {
    if (lines->size > 0) {
        lines->size -= lines->data[lines->size - 1] == '\n';
        tb_tell_host(kind, tb_buffer_text(lines));
    }
    tb_buffer_free(lines);
}

static void tell_trouble(tb_message_kind kind, const char *step, const char *text, size_t repeats) {
    char line[2 * TB_MESSAGE_SIZE]; /* not allocated, since the trouble may be a lack of memory */
    const char *form = repeats > 0 ? "%s%s%s (and %zu more like it)" : "%s%s%s";
    tb_format(line, sizeof line, form, step ? step : "", step ? ": " : "", text, repeats);
    tb_tell_host(kind, line);
}

void job_tell(job *told, tb_status status, const char *step) {
    tell_lines(TB_MESSAGE_ANSWER, &told->answer);
    for (int i = 0; i < told->log.warning_count; i++) {
        const tb_warning *warning = &told->log.warnings[i];
        tell_trouble(TB_MESSAGE_WARNING, step, warning->text, warning->count - 1);
    }
    tell_lines(TB_MESSAGE_NOTE, &told->notes);
    if (status != TB_OK && told->log.error[0]) {
        tell_trouble(TB_MESSAGE_ERROR, step, told->log.error, 0);
    }
}

json_t *job_outcome(job *told, tb_status status) {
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
