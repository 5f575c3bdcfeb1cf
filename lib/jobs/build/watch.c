#include "jobs/build/watch.h"

#include "base/session.h"
#include "base/system.h"

#define POLL_MILLISECONDS 100
#define NAP_MILLISECONDS 20 /* between looks for a cancel */

static json_int_t look_at(const char *path) {
    return (json_int_t)tb_file_state(path, NULL);
}

void watch_note(watch_list *self, const char *path, bool written) {
    if (!self || !self->looks) {
        return;
    }
    json_int_t look = look_at(path);
#pragma omp critical(watch)
    if (written || !json_object_get(self->looks, path)) {
        json_object_set_new_nocheck(self->looks, path, json_integer(look));
    }
}

static bool look_again(watch_list *self) {
    for (int slept = 0; slept < POLL_MILLISECONDS && !tb_cancelled(); slept += NAP_MILLISECONDS) {
        tb_system_sleep(NAP_MILLISECONDS);
    }
    bool changed = false;
    const char *path = NULL;
    json_t *before = NULL;
    json_object_foreach(self->looks, path, before) {
        json_int_t now = look_at(path);
        changed = changed || now != json_integer_value(before);
        json_integer_set(before, now);
    }
    return changed;
}

void watch_wait(watch_list *self) {
    bool changed = false;
    while (!changed && !tb_cancelled()) {
        changed = look_again(self);
    }
    while (changed && !tb_cancelled()) {
        changed = look_again(self);
    }
}
