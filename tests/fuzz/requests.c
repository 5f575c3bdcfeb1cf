/* What the studio's page sends: an action on the first line, and then its body. */
#include "../../tools/studio/workshop.h"
#include "jobs/edit/json_splice.h"
#include "jobs/json_text.h"
#include "targets.h"

#include "base/session.h"

#include <string.h>

/* No folder can be made below a device, so nothing that a request writes can reach the disk. */
#define NOWHERE "/dev/null/toonbake.json"

static const char *first_line(tb_span *input, tb_arena *arena) {
    const uint8_t *end = input->size ? memchr(input->data, '\n', input->size) : NULL;
    size_t size = end ? (size_t)(end - input->data) : 0;
    const char *line = tb_arena_text(arena, end ? input->data : (const uint8_t *)"", size);
    *input = end ? (tb_span){end + 1, input->size - size - 1} : *input;
    return line;
}

static bool stop_at_once(void *user) {
    (void)user;
    return true; /* a command may ask for hours of honest work, and has fuzzers of its own */
}

tb_status fuzz_request(const char *file, tb_span input, tb_log *log) {
    (void)file;
    tb_session *outer = tb_session_switch(NULL);
    tb_arena arena = {0};
    tb_buffer reply = {0};
    workshop shop;
    const char *action = first_line(&input, &arena);
    DEMAND(action && workshop_start(&shop, 1, stop_at_once) && files_open(&shop.files, NOWHERE));
    shop.was_begun = true;
    int status = workshop_answer(&shop, action, input, &reply);
    json_t *answer = json_loads(tb_buffer_text(&reply), 0, NULL);
    DEMAND(json_is_object(answer) && (status == HTTP_OK || json_object_get(answer, "error")));
    DEMAND(json_object_size(shop.files.granted) + json_object_size(shop.files.written) == 0);
    json_decref(answer);
    workshop_free(&shop);
    tb_buffer_free(&reply);
    tb_arena_free(&arena);
    tb_session_switch(outer);
    return status == HTTP_OK ? TB_OK : tb_fail(log, TB_BAD_INPUT, "HTTP %d", status);
}

/* A place on the first line, and then a document: the result must be JSON with the value there. */
tb_status fuzz_edit(const char *file, tb_span input, tb_log *log) {
    (void)file;
    tb_arena arena = {0};
    tb_buffer text = {0};
    const char *place = first_line(&input, &arena);
    tb_span before = {(const uint8_t *)tb_arena_text(&arena, input.data, input.size), input.size};
    json_splice change = {.value = input.size % 3 ? json_pack("{si}", "new", 1) : NULL,
                          .inserts = input.size % 3 == 2};
    json_t *old = NULL;
    bool valid = json_pointer_keys(place, &arena, &change.keys, log) == TB_OK &&
                 change.keys.count > 0 && json_text_parse(before, &old, log) == TB_OK &&
                 json_splice_apply(before, &change, &text, log) == TB_OK;
    json_t *after = NULL;
    if (valid && !strstr(place, "/-")) {
        tb_status status = json_text_parse(tb_buffer_span(&text), &after, log);
        bool keys_are_utf8 = strstr(log->error, "UTF-8") == NULL;
        DEMAND(status == TB_OK || !keys_are_utf8);
        DEMAND(!after || !change.value ||
               json_equal(json_value_at(after, change.keys), change.value));
    }
    json_decref(after);
    json_decref(old);
    json_decref(change.value);
    tb_buffer_free(&text);
    tb_arena_free(&arena);
    return valid ? TB_OK : tb_fail(log, TB_BAD_INPUT, "no such edit");
}
