/* An id is made only once, so the job is not told of the files that are read here, and a build does
 * not come to depend on a whole Unity project. */
#include "jobs/import_settings/guid.h"
#include "base/system.h"

#include "base/session.h"

#include <inttypes.h>
#include <string.h>

#define PROJECT_SETTINGS "ProjectSettings/ProjectSettings.asset"

/* Each byte goes through a full mix, so that names a letter apart share nothing. */
static uint64_t hash(const char *text, uint64_t state) {
    for (const char *at = text; *at; at++) {
        state = (state ^ (uint8_t)*at) * UINT64_C(0x9E3779B97F4A7C15);
        state = (state ^ state >> 32) * UINT64_C(0xD6E8FEB86659FD93);
        state ^= state >> 29;
    }
    return state;
}

static void spell(const char *path, uint64_t seed, char guid[TB_GUID_DIGITS + 1]) {
    tb_format(guid, TB_GUID_DIGITS + 1, "%016" PRIx64 "%016" PRIx64, hash(path, seed),
              hash(path, ~seed));
}

void guid_of_name(const char *set, const char *name, char guid[TB_GUID_DIGITS + 1]) {
    spell(name, hash(set, 1), guid);
}

/* Finds the id after the first `key` in a file, or leaves `id` empty. */
static tb_status read_id(const char *path, const char *key, char id[TB_GUID_DIGITS + 1],
                         tb_log *log) {
    tb_arena arena = {0};
    tb_span text = {0};
    tb_status status = tb_file_read(path, &arena, &text, log);
    const char *found = status == TB_OK ? strstr((const char *)text.data, key) : NULL;
    tb_format(id, TB_GUID_DIGITS + 1, "%.*s", TB_GUID_DIGITS, found ? found + strlen(key) : "");
    tb_arena_free(&arena);
    return status;
}

static tb_status note_id(guid_maker *self, const char *meta, tb_log *log) {
    char id[TB_GUID_DIGITS + 1];
    TB_TRY(read_id(meta, "guid: ", id, log));
    return json_object_set_new_nocheck(self->taken, id, json_null()) ? tb_out_of_memory(log)
                                                                     : TB_OK;
}

/* Notes the id of every asset under `top`. Links to folders are followed, each to its end once. */
static tb_status note_ids(guid_maker *self, const char *top, tb_log *log) {
    tb_strings folders = {0};
    bool has_memory = tb_strings_add(&folders, &self->arena, top);
    for (size_t next = 0; has_memory && next < folders.count; next++) {
        const char *folder = tb_path_resolve(&self->arena, folders.items[next]);
        if (!folder || json_object_get(self->taken, folder)) {
            has_memory = folder != NULL;
            continue;
        }
        has_memory = json_object_set_new_nocheck(self->taken, folder, json_null()) == 0;
        tb_strings entries = {0};
        TB_TRY(tb_carry_on(log));
        TB_TRY(tb_folder_list(folder, &self->arena, &entries, log));
        for (size_t i = 0; i < entries.count; i++) {
            tb_file_kind kind = tb_file_stat(entries.items[i]).kind;
            if (kind == TB_FOLDER) {
                has_memory &= tb_strings_add(&folders, &self->arena, entries.items[i]);
            } else if (kind == TB_REGULAR && tb_path_has_extension(entries.items[i], "meta")) {
                TB_TRY(note_id(self, entries.items[i], log));
            }
        }
    }
    return has_memory ? TB_OK : tb_out_of_memory(log);
}

/* The folder of the Unity project whose Assets hold `path`, or "". NULL if memory runs out. */
static const char *project_of(tb_arena *arena, const char *path) {
    const char *folder = tb_path_folder(arena, path);
    for (; folder && strlen(folder) < strlen(path); folder = tb_path_folder(arena, path)) {
        const char *settings = tb_path_join(arena, folder, PROJECT_SETTINGS);
        if (!settings) {
            return NULL;
        }
        if (strcmp(tb_path_name(path), "Assets") == 0 &&
            tb_file_stat(settings).kind != TB_MISSING) {
            return folder;
        }
        path = folder;
    }
    return folder ? "" : NULL;
}

static tb_status open_project(guid_maker *self, const char *project, tb_log *log) {
    const char *settings = tb_path_join(&self->arena, project, PROJECT_SETTINGS);
    const char *assets = tb_path_join(&self->arena, project, "Assets");
    json_decref(self->taken);
    self->taken = json_object();
    self->project = project;
    if (!settings || !assets || !self->taken) {
        return tb_out_of_memory(log);
    }
    TB_TRY(read_id(settings, "productGUID: ", self->product, log));
    return self->product[0] ? note_ids(self, assets, log) : TB_OK;
}

tb_status guid_make(guid_maker *self, const char *asset_path, char guid[TB_GUID_DIGITS + 1],
                    tb_log *log) {
    const char *path = tb_path_resolve(&self->arena, asset_path);
    const char *project = path ? project_of(&self->arena, path) : NULL;
    if (!project) {
        return tb_out_of_memory(log);
    }
    if (project[0] && (!self->project || strcmp(project, self->project) != 0)) {
        TB_TRY(open_project(self, project, log));
    }
    if (!project[0] || !self->product[0]) {
        spell(path, (uint64_t)tb_system_nanoseconds(), guid);
        return TB_OK;
    }
    const char *inner = tb_path_relative(&self->arena, project, path);
    if (!inner) {
        return tb_out_of_memory(log);
    }
    uint64_t seed = hash(self->product, 1);
    do {
        spell(inner, seed++, guid);
    } while (json_object_get(self->taken, guid));
    return TB_OK;
}

void guid_maker_free(guid_maker *self) {
    json_decref(self->taken);
    tb_arena_free(&self->arena);
}
