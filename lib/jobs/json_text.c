#include "json_text.h"

#include "base/text.h"

#include <errno.h>
#include <string.h>

static const char *likely_fix(const json_error_t *error) {
    static const struct {
        const char *sign;
        const char *fix;
    } slips[] = {
        {"invalid escape", "write / or \\\\ between folders"},
        {"near '}'", "look for a comma too many, or a value missing, before it"},
        {"near ']'", "look for a comma too many before it"},
        {"near '/'", "JSON has no comments, but a key named \"//\" is skipped"},
        {"near '''", "use straight double quotes"},
        {"near '\xE2\x80", "use straight double quotes"},
        {"near '\xEF\xBC", "use ASCII punctuation, not the full-width forms"},
        {"near '\xC2\xA0", "replace the non-breaking space with a plain one"},
        {"near '\xE3\x80\x80", "replace the full-width space with a plain one"},
        {"duplicate", "keep one of the two"},
        {"near end of file", "the file is cut off, or a bracket is not closed"},
        {"expected near '\"", "look for a missing comma before it"},
    };
    for (size_t i = 0; i < TB_COUNT(slips); i++) {
        if (strstr(error->text, slips[i].sign)) {
            return slips[i].fix;
        }
    }
    return "this must be JSON";
}

tb_status json_text_parse(tb_span text, json_t **value, tb_log *log) {
    text = tb_skip_bom(text);
    if (tb_trim(text).size == 0) {
        return tb_fail(log, TB_BAD_INPUT, "the file is empty; it should hold JSON");
    }
    /* Jansson passes over a NUL that follows a number, and those who scan the text would not. */
    if (memchr(text.data, 0, text.size)) {
        return tb_fail(log, TB_BAD_INPUT, "this is not UTF-8 text; save the JSON as UTF-8");
    }
    json_error_t error;
    errno = 0;
    *value = json_loadb((const char *)text.data, text.size, JSON_REJECT_DUPLICATES, &error);
    if (*value) {
        return TB_OK;
    }
    if (errno == ENOMEM) {
        return tb_out_of_memory(log);
    }
    enum json_error_code code = json_error_code(&error);
    if (code == json_error_invalid_utf8) {
        return tb_fail(log, TB_BAD_INPUT, "line %d: this is not UTF-8 text; save the JSON as UTF-8",
                       error.line);
    }
    return tb_fail(log, code == json_error_stack_overflow ? TB_UNSUPPORTED : TB_BAD_INPUT,
                   "line %d, column %d: %s; %s", error.line, error.column, error.text,
                   likely_fix(&error));
}
