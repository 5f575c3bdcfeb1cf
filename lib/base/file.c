#include "base/file.h"

#include "base/system.h"
#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

bool tb_file_same(const tb_file_info *a, const tb_file_info *b) {
    return a->kind != TB_MISSING && a->kind == b->kind && a->device == b->device && a->id == b->id;
}

static tb_status cannot_read(const char *path, tb_log *log) {
    if (errno == ENOENT) {
        return tb_fail(log, TB_IO_ERROR, "%s: no such file or folder; check the path", path);
    }
    return tb_fail(log, TB_IO_ERROR, "%s: cannot read: %s", path, strerror(errno));
}

static tb_status cannot_write(const char *path, tb_log *log) {
    const char *fix = errno == ENOSPC ? "free some space" : "choose a place that you can write to";
    return tb_fail(log, TB_IO_ERROR, "%s: cannot write: %s; %s", path, strerror(errno), fix);
}

static tb_status not_a_file(const char *path, tb_file_kind kind, tb_log *log) {
    return tb_fail(log, TB_IO_ERROR, "%s: this is %s; name a file", path,
                   kind == TB_FOLDER ? "a folder" : "a device or a pipe");
}

/* Most of the cost of a large read is the kernel's work on new pages, which threads can share.
 * False if the file is small or any part fails: the plain read then finds the cause. */
static bool read_in_parts(const char *path, uint8_t *data, size_t size) {
    const size_t part = (size_t)2 << 20;
    if (size < 8 * part || size > LONG_MAX) {
        return false;
    }
    bool whole = true;
#pragma omp parallel reduction(&& : whole)
    {
        FILE *stream = tb_system_open(path);
#pragma omp for schedule(static)
        for (size_t start = 0; start < size; start += part) {
            size_t length = size - start < part ? size - start : part;
            whole = whole && stream && fseek(stream, (long)start, SEEK_SET) == 0 &&
                    fread(data + start, 1, length, stream) == length;
        }
        if (stream) {
            fclose(stream);
        }
    }
    return whole;
}

tb_status tb_file_read(const char *path, tb_arena *arena, tb_span *bytes, tb_log *log) {
    *bytes = (tb_span){0};
    tb_file_info info = tb_file_stat(path);
    if (info.kind == TB_FOLDER || info.kind == TB_SPECIAL) {
        return not_a_file(path, info.kind, log);
    }
    uint8_t *data = tb_arena_adopt(arena, tb_alloc(info.size + 1, 1));
    if (!data) {
        return tb_blame(log, tb_out_of_memory(log), path);
    }
    if (read_in_parts(path, data, info.size)) {
        data[info.size] = 0;
        *bytes = (tb_span){data, info.size};
        return TB_OK;
    }
    FILE *stream = tb_system_open(path);
    if (!stream) {
        return cannot_read(path, log);
    }
    size_t size = fread(data, 1, info.size, stream);
    tb_status status = ferror(stream) ? cannot_read(path, log) : TB_OK;
    fclose(stream);
    data[size] = 0;
    *bytes = (tb_span){data, size};
    return status;
}

static bool make_folders(tb_arena *arena, const char *folder) {
    char *path = folder ? tb_arena_text(arena, folder, strlen(folder)) : NULL;
    if (!path || tb_file_stat(path).kind != TB_MISSING) {
        return path != NULL;
    }
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        bool failed = tb_file_stat(path).kind == TB_MISSING && !tb_system_make_folder(path);
        *slash = '/';
        if (failed && errno != EEXIST) {
            return false;
        }
    }
    return tb_system_make_folder(path) || errno == EEXIST;
}

static tb_status write_draft(const tb_output *output, tb_arena *arena, tb_draft *draft,
                             tb_log *log) {
    tb_file_kind kind = tb_file_stat(output->path).kind;
    if (kind == TB_FOLDER || kind == TB_SPECIAL) {
        return not_a_file(output->path, kind, log);
    }
    /* Resolved, so that a link at the target keeps pointing at the new contents. */
    const char *target = tb_path_resolve(arena, output->path);
    bool written =
        make_folders(arena, tb_path_folder(arena, target)) && tb_draft_open(draft, arena, target);
    for (size_t i = 0; written && i < output->piece_count; i++) {
        tb_span piece = output->pieces[i];
        written = piece.size == 0 || fwrite(piece.data, 1, piece.size, draft->stream) == piece.size;
    }
    return written && fflush(draft->stream) == 0 ? TB_OK : cannot_write(output->path, log);
}

tb_status tb_file_write_all(const tb_output *outputs, size_t count, tb_log *log) {
    tb_arena arena = {0};
    tb_draft *drafts = TB_NEW(&arena, tb_draft, count);
    if (!drafts) {
        return tb_out_of_memory(log);
    }
    tb_status status = TB_OK;
    for (size_t i = 0; i < count && status == TB_OK; i++) {
        status = write_draft(&outputs[i], &arena, &drafts[i], log);
    }
    for (size_t i = 0; i < count; i++) {
        if (status == TB_OK && !tb_draft_publish(&drafts[i])) {
            status = cannot_write(outputs[i].path, log);
        }
        tb_draft_discard(&drafts[i]);
    }
    tb_arena_free(&arena);
    return status;
}

tb_status tb_file_write(const char *path, tb_span bytes, tb_log *log) {
    return tb_file_write_all(&(tb_output){path, &bytes, 1}, 1, log);
}

bool tb_strings_add(tb_strings *list, tb_arena *arena, const char *text) {
    if (!text) {
        return false;
    }
    bool full = (list->count & (list->count - 1)) == 0; /* the room is a power of two */
    if (full) {
        const char **items = TB_NEW(arena, const char *, list->count ? 2 * list->count : 1);
        if (!items) {
            return false;
        }
        for (size_t i = 0; i < list->count; i++) {
            items[i] = list->items[i];
        }
        list->items = items;
    }
    list->items[list->count++] = text;
    return true;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

tb_status tb_folder_list(const char *folder, tb_arena *arena, tb_strings *paths, tb_log *log) {
    *paths = (tb_strings){0};
    if (!tb_system_list(folder, arena, paths)) {
        return cannot_read(folder, log);
    }
    for (size_t i = 0; i < paths->count; i++) {
        paths->items[i] = tb_path_join(arena, folder, paths->items[i]);
        if (!paths->items[i]) {
            return tb_out_of_memory(log);
        }
    }
    if (paths->count > 1) {
        qsort(paths->items, paths->count, sizeof *paths->items, compare_paths);
    }
    return TB_OK;
}
