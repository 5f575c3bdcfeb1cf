#include "jobs/build/watch.h"

#include "host.h"
#include "jobs/build/ledger.h"

#include <string.h>

#define POLL_MILLISECONDS 100

/* A folder is its names: its time moves whenever an output in it is replaced. */
static digest look_at(const char *path) {
    tb_file_info info = tb_file_stat(path);
    int64_t facts[] = {info.kind, (int64_t)info.size, info.modified, info.changed};
    if (info.kind != TB_FOLDER) {
        return digest_of(&(tb_span){(const uint8_t *)facts, sizeof facts}, 1);
    }
    tb_arena arena = {0};
    tb_strings entries = {0};
    tb_folder_list(path, &arena, &entries, NULL);
    digest names = digest_of_names(&entries);
    tb_arena_free(&arena);
    return names;
}

void watch_note(watch_list *self, const char *path, bool written) {
    if (!self || !self->looks) {
        return;
    }
    digest look = look_at(path);
#pragma omp critical(watch)
    if (written || !json_object_get(self->looks, path)) {
        json_object_set_new_nocheck(self->looks, path, json_string(look.text));
    }
}

static bool look_again(watch_list *self) {
    bool changed = false;
    const char *path = NULL;
    json_t *before = NULL;
    host_sleep(POLL_MILLISECONDS);
    json_object_foreach(self->looks, path, before) {
        digest now = look_at(path);
        if (strcmp(now.text, json_string_value(before)) != 0) {
            json_string_set(before, now.text);
            changed = true;
        }
    }
    return changed;
}

void watch_wait(watch_list *self) {
    while (!look_again(self)) {
    }
    while (look_again(self)) {
    }
}
