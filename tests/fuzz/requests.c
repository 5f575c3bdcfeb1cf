/* What the studio's page sends, and the edits that it asks for. */
#include "../../tools/studio/workshop.h"
#include "jobs/edit/json_splice.h"
#include "jobs/json_text.h"
#include "targets.h"

#include "base/session.h"
#include "base/text.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PRIVATE_FILE "private/a.json"
#define MOST_POLLS 2
#define MOST_REQUESTS 8
#define OPEN_FOLDERS 16

static const char *first_line(tb_span *input, tb_arena *arena) {
    const uint8_t *end = input->size ? memchr(input->data, '\n', input->size) : NULL;
    size_t size = end ? (size_t)(end - input->data) : 0;
    const char *line = tb_arena_text(arena, end ? input->data : (const uint8_t *)"", size);
    *input = end ? (tb_span){end + 1, input->size - size - 1} : *input;
    return line;
}

/* A command may ask for hours of honest work, and has fuzzers of its own. */
static int polls;

static bool stop_soon(void *user) {
    (void)user;
    return ++polls > MOST_POLLS;
}

static void put(const char *path, const char *text) {
    DEMAND(tb_file_write(path, tb_span_of(text), NULL) == TB_OK);
}

static bool ask(workshop *shop, const char *action, tb_span body) {
    tb_buffer reply = {0};
    polls = 0;
    int status = workshop_answer(shop, action, body, &reply);
    json_t *answer = json_loads(tb_buffer_text(&reply), 0, NULL);
    DEMAND(json_is_object(answer) && (status == HTTP_OK || json_object_get(answer, "error")));
    json_decref(answer);
    tb_buffer_free(&reply);
    return status == HTTP_OK;
}

/* Returns whether the last request was granted. */
static bool ask_all(workshop *shop, tb_span input, tb_arena *arena) {
    json_t *requests = json_loadb((const char *)input.data, input.size, 0, NULL);
    bool granted = false;
    if (!json_is_array(requests)) {
        const char *action = first_line(&input, arena);
        granted = ask(shop, action, input);
    }
    for (size_t i = 0; i < json_array_size(requests) && i < MOST_REQUESTS; i++) {
        json_t *request = json_array_get(requests, i);
        const char *action = json_string_value(json_object_get(request, "action"));
        char *body = json_dumps(request, JSON_ENCODE_ANY);
        granted = ask(shop, action ? action : "run", tb_span_of(body));
        free(body);
    }
    json_decref(requests);
    return granted;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts;
    (void)kind;
    (void)place;
    return remove(path);
}

/* The input is an action on the first line and then its body, or a JSON list of bodies that each
 * name their "action". The studio works on the disk, so it gets a new folder, with a project in
 * art/ for an input of even size. It must neither see nor change what is in private/. */
tb_status fuzz_request(const char *file, tb_span input, tb_log *log) {
    (void)file;
    tb_session *outer = tb_session_switch(NULL);
    char folder[] = "studio-XXXXXX";
    DEMAND(mkdtemp(folder) && chdir(folder) == 0);
    put(PRIVATE_FILE, "{}");
    uint64_t untouched = tb_file_state(PRIVATE_FILE, NULL);
    workshop shop;
    DEMAND(workshop_start(&shop, 1, stop_soon));
    if (input.size % 2 == 0) {
        put("art/toonbake.json", "{\"steps\": []}");
        DEMAND(files_open(&shop.files, "art/toonbake.json"));
    }
    tb_arena arena = {0};
    bool granted = ask_all(&shop, input, &arena);
    tb_strings names = {0};
    DEMAND(tb_folder_list("private", &arena, &names, NULL) == TB_OK && names.count == 1);
    DEMAND(tb_file_state(PRIVATE_FILE, NULL) == untouched);
    DEMAND(!json_object_get(shop.files.watched, PRIVATE_FILE));
    workshop_free(&shop);
    tb_arena_free(&arena);
    DEMAND(chdir("..") == 0);
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    tb_session_switch(outer);
    return granted ? TB_OK : tb_fail(log, TB_BAD_INPUT, "the request was refused");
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
