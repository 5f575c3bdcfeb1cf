#include "files.h"

#include <string.h>

#define RECORDS_FOLDER ".toonbake"

bool files_start(project_files *self) {
    *self = (project_files){.granted = json_object(),
                            .folders = json_object(),
                            .watched = json_object(),
                            .written = json_object(),
                            .refused = json_object()};
    return self->granted && self->folders && self->watched && self->written && self->refused;
}

bool files_open(project_files *self, const char *manifest) {
    tb_arena *arena = &self->arena;
    self->manifest = tb_path_resolve(arena, manifest);
    self->root = tb_path_join(arena, tb_path_folder(arena, self->manifest), "");
    self->revision++;
    return self->root != NULL;
}

void files_free(project_files *self) {
    json_decref(self->granted);
    json_decref(self->folders);
    json_decref(self->watched);
    json_decref(self->written);
    json_decref(self->refused);
    tb_buffer_free(&self->memory);
    tb_arena_free(&self->arena);
}

/* Whether `path`, as it is spelt, starts with the root and then `folder`. */
static bool is_under(const project_files *self, const char *path, const char *folder) {
    size_t size = self->root ? strlen(self->root) : 0;
    return size > 0 && path && strncmp(path, self->root, size) == 0 &&
           strncmp(path + size, folder, strlen(folder)) == 0;
}

/* A path that cannot be followed to its end keeps its "..", and may lead anywhere. */
static bool is_inside(const project_files *self, tb_arena *arena, const char *real) {
    const char *as_folder = tb_path_join(arena, real, "");
    return is_under(self, as_folder, "") && !strstr(as_folder, "/../");
}

bool files_in_project(const project_files *self, const char *path) {
    tb_arena arena = {0};
    bool inside = is_inside(self, &arena, tb_path_resolve(&arena, path));
    tb_arena_free(&arena);
    return inside;
}

static void grant(project_files *self, const char *real, const char *folder) {
    json_object_set_new_nocheck(self->granted, real, json_true());
    if (tb_file_stat(real).kind == TB_REGULAR) {
        json_object_set_new_nocheck(self->folders, folder, json_true());
    }
}

static bool may_read(project_files *self, const char *path) {
    tb_arena arena = {0};
    const char *real = tb_path_resolve(&arena, path);
    const char *folder = tb_path_folder(&arena, real);
    bool allowed = folder && is_inside(self, &arena, real);
    if (folder && !allowed) {
        if (self->learning) {
            grant(self, real, folder);
        }
        allowed = json_object_get(self->granted, real) || json_object_get(self->folders, folder);
    }
    if (!allowed) {
        json_object_set_new_nocheck(self->refused, path, json_true());
    }
    tb_arena_free(&arena);
    return allowed;
}

static bool may_write(project_files *self, const char *path) {
    if (files_in_project(self, path)) {
        return true;
    }
    self->strayed = true;
    tb_set_error(&self->trouble,
                 "%s lies outside the project's folder, and the studio writes only there; choose "
                 "a place inside it, or use the command line",
                 path);
    return false;
}

static json_int_t state_of(const char *path) {
    return (json_int_t)tb_file_state(path, NULL);
}

/* A build's records change with each build, and are no reason for another. */
static bool watch(project_files *self, const char *path) {
    return !is_under(self, path, RECORDS_FOLDER) &&
           json_object_set_new_nocheck(self->watched, path, json_integer(state_of(path))) == 0;
}

static void stat_file(void *user, const char *path, tb_file_info *info) {
    project_files *self = user;
    bool known = json_object_get(self->watched, path) != NULL;
    if (is_under(self, path, MEMORY_FOLDER) || !(known || may_read(self, path))) {
        return;
    }
    *info = tb_file_stat(path);
    /* A folder that is only passed through, such as the user's home, may change all the time. */
    if (!known && info->kind != TB_FOLDER) {
        watch(self, path);
        *info = tb_file_stat(path); /* so that it is never older than what is watched for */
    }
    /* The library keeps nothing of a file that has only just changed, in case its writer goes on.
     * Ours are whole at once. */
    if (json_integer_value(json_object_get(self->written, path)) == info->changed) {
        info->changed = 0;
    }
}

static bool read_file(void *user, const char *path, void *data, size_t size) {
    project_files *self = user;
    tb_arena arena = {0};
    tb_span bytes = {0};
    bool whole = may_read(self, path) &&
                 tb_file_read(path, &arena, &bytes, &self->trouble) == TB_OK && bytes.size == size;
    if (whole) {
        memcpy(data, bytes.data, size);
    }
    tb_arena_free(&arena);
    return whole;
}

static bool list_folder(void *user, const char *folder, tb_listing *listing) {
    project_files *self = user;
    tb_arena arena = {0};
    tb_strings paths = {0};
    bool allowed = may_read(self, folder);
    if (allowed && !json_object_get(self->watched, folder)) {
        watch(self, folder);
    }
    bool listed = allowed && tb_folder_list(folder, &arena, &paths, NULL) == TB_OK;
    for (size_t i = 0; listed && i < paths.count; i++) {
        const char *slash = strrchr(paths.items[i], '/');
        tb_listing_add(listing, slash ? slash + 1 : paths.items[i]);
    }
    tb_arena_free(&arena);
    return listed;
}

static bool write_file(void *user, const char *path, const void *data, size_t size) {
    project_files *self = user;
    if (is_under(self, path, MEMORY_FOLDER)) {
        self->memory.size = 0;
        tb_buffer_append(&self->memory, data, size);
        return !self->memory.failed;
    }
    if (!may_write(self, path) ||
        (self->kept &&
         keepsakes_add(self->kept, path, (tb_span){data, size}, &self->trouble) != TB_OK)) {
        return false;
    }
    tb_status status = data ? tb_file_write(path, (tb_span){data, size}, &self->trouble)
                            : tb_file_remove(path, &self->trouble);
    if (status == TB_OK) {
        json_object_set_new_nocheck(self->written, path, json_integer(tb_file_stat(path).changed));
        self->revision += watch(self, path);
        self->may_learn = self->may_learn && strcmp(path, self->manifest) != 0;
    }
    return status == TB_OK;
}

tb_status files_swap(project_files *self, keepsakes *kept) {
    TB_TRY(keepsakes_need_unchanged(kept, &self->trouble));
    keepsakes replaced = {0};
    bool whole = true;
    self->kept = &replaced;
    for (const keepsake *file = kept->first; whole && file; file = file->next) {
        whole = write_file(self, file->path, file->before.data, file->before.size);
    }
    self->kept = NULL;
    tb_arena_free(whole ? &kept->arena : &replaced.arena);
    *kept = whole ? replaced : *kept;
    return whole ? TB_OK : TB_IO_ERROR;
}

void files_serve(tb_host *host) {
    host->stat = stat_file;
    host->read = read_file;
    host->list = list_folder;
    host->write = write_file;
}

void files_look_for_changes(project_files *self) {
    const char *path = NULL;
    json_t *known = NULL;
    json_object_foreach(self->watched, path, known) {
        json_int_t state = state_of(path);
        if (state != json_integer_value(known)) {
            json_integer_set(known, state);
            self->revision++;
            self->may_learn = self->may_learn || strcmp(path, self->manifest) == 0;
        }
    }
}
