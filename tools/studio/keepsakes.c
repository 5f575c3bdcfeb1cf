#include "keepsakes.h"

#include <string.h>

static tb_status read_if_there(const char *path, tb_arena *arena, tb_span *bytes, tb_log *log) {
    *bytes = (tb_span){0};
    return tb_file_stat(path).kind == TB_MISSING ? TB_OK : tb_file_read(path, arena, bytes, log);
}

tb_status keepsakes_add(keepsakes *self, const char *path, tb_span after, tb_log *log) {
    keepsake *file = self->first;
    while (file && strcmp(file->path, path) != 0) {
        file = file->next;
    }
    uint8_t *copy = after.data ? TB_NEW(&self->arena, uint8_t, after.size + 1) : NULL;
    if (after.data && !copy) {
        return tb_out_of_memory(log);
    }
    if (!file) {
        file = TB_NEW(&self->arena, keepsake, 1);
        const char *name = tb_arena_format(&self->arena, "%s", path);
        if (!file || !name) {
            return tb_out_of_memory(log);
        }
        *file = (keepsake){self->first, name};
        TB_TRY(read_if_there(path, &self->arena, &file->before, log));
        self->first = file;
    }
    file->after = (tb_span){copy ? memcpy(copy, after.data, after.size) : NULL, after.size};
    return TB_OK;
}

tb_status keepsakes_need_unchanged(const keepsakes *self, tb_log *log) {
    for (const keepsake *file = self->first; file; file = file->next) {
        tb_arena arena = {0};
        tb_span now = {0};
        tb_status status = read_if_there(file->path, &arena, &now, log);
        bool same = now.size == file->after.size &&
                    (now.size == 0 || memcmp(now.data, file->after.data, now.size) == 0);
        tb_arena_free(&arena);
        TB_TRY(status);
        if (!same) {
            return tb_fail(log, TB_BAD_INPUT, "%s has been changed since, so it is kept as it is",
                           file->path);
        }
    }
    return TB_OK;
}
