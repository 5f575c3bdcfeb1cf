#include "base/file.h"

#include "base/fingerprint.h"
#include "base/host_files.h"
#include "base/parallel.h"
#include "base/system.h"
#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

tb_file_info tb_file_stat(const char *path) {
    return tb_host_has_files() ? tb_host_stat(path) : tb_system_stat(path);
}

bool tb_file_same(const tb_file_info *a, const tb_file_info *b) {
    return a->kind != TB_MISSING && a->kind == b->kind && a->device == b->device && a->id == b->id;
}

bool tb_file_unchanged(const tb_file_info *before, const tb_file_info *now) {
    return tb_file_same(before, now) && before->size == now->size &&
           before->modified == now->modified && before->changed == now->changed;
}

bool tb_file_has_settled(const tb_file_info *info) {
    const int64_t second = 1000000000;
    bool whole_seconds = info->modified % second == 0;
    return tb_system_nanoseconds() - info->changed > (whole_seconds ? 2 * second : second / 50);
}

uint64_t tb_file_state(const char *path, bool *settled) {
    tb_file_info info = tb_file_stat(path);
    if (settled) {
        *settled = info.kind != TB_REGULAR || tb_file_has_settled(&info);
    }
    if (info.kind != TB_FOLDER) {
        int64_t facts[] = {info.kind, (int64_t)info.size, info.modified, info.changed,
                           (int64_t)info.id};
        return tb_fingerprint(0, facts, sizeof facts);
    }
    tb_arena arena = {0};
    tb_strings entries = {0};
    tb_folder_list(path, &arena, &entries, NULL);
    uint64_t state = 0;
    for (size_t i = 0; i < entries.count; i++) {
        const char *name = tb_path_name(entries.items[i]);
        state = name[0] == '.' ? state : tb_fingerprint(state, name, strlen(name) + 1);
    }
    tb_arena_free(&arena);
    return state;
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

typedef struct large_file {
    const char *path;
    uint8_t *data;
    size_t size;
} large_file;

#define PART_SIZE ((size_t)4 << 20)

static tb_status read_part(void *context, tb_range range, tb_log *log) {
    (void)log;
    const large_file *file = context;
    size_t start = range.first * PART_SIZE;
    size_t length = file->size - start < PART_SIZE ? file->size - start : PART_SIZE;
    FILE *stream = tb_system_open(file->path);
    bool whole = stream && fseek(stream, (long)start, SEEK_SET) == 0 &&
                 fread(file->data + start, 1, length, stream) == length;
    if (stream) {
        fclose(stream);
    }
    return whole ? TB_OK : TB_IO_ERROR;
}

/* Most of the cost of a large read is the kernel's work on new pages, which threads can share.
 * False if the file is small or any part fails: the plain read then finds the cause. */
static bool read_in_parts(const char *path, uint8_t *data, size_t size) {
    bool large = size >= 4 * PART_SIZE && size <= LONG_MAX;
    uint32_t parts = (uint32_t)((size + PART_SIZE - 1) / PART_SIZE);
    return large &&
           tb_parallel_tasks(parts, 1, read_part, &(large_file){path, data, size}, NULL) == TB_OK;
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
    if (tb_host_has_files() && !tb_host_read(path, info, data)) {
        return cannot_read(path, log);
    }
    if (tb_host_has_files() || read_in_parts(path, data, info.size)) {
        data[info.size] = 0;
        *bytes = (tb_span){data, info.size};
        return TB_OK;
    }
    TB_TRY(tb_carry_on(log));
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
        for (size_t at = 0; written && at < piece.size; at += PART_SIZE) {
            size_t length = piece.size - at < PART_SIZE ? piece.size - at : PART_SIZE;
            TB_TRY(length == PART_SIZE || i + at == 0 ? tb_carry_on(log) : TB_OK);
            written = fwrite(piece.data + at, 1, length, draft->stream) == length;
        }
    }
    return written && fflush(draft->stream) == 0 ? TB_OK : cannot_write(output->path, log);
}

static tb_status check_unchanged(const tb_output *outputs, size_t count, tb_log *log) {
    for (size_t i = 0; i < count; i++) {
        const tb_file_info *expected = outputs[i].expected;
        tb_file_info now = expected ? tb_file_stat(outputs[i].path) : (tb_file_info){0};
        if (now.kind == TB_REGULAR && !tb_file_unchanged(expected, &now)) {
            return tb_fail(log, TB_BAD_INPUT,
                           "%s changed while toonbake worked, and is kept; run the command again",
                           outputs[i].path);
        }
    }
    return TB_OK;
}

static tb_status write_to_host(const tb_output *output, tb_log *log) {
    tb_buffer joined = {0};
    tb_buffer_reserve(&joined, 0); /* so that an empty file has an address */
    for (size_t i = 0; i < output->piece_count; i++) {
        tb_buffer_append(&joined, output->pieces[i].data, output->pieces[i].size);
    }
    tb_status status = joined.failed ? tb_out_of_memory(log) : TB_OK;
    if (status == TB_OK && !tb_host_write(output->path, tb_buffer_span(&joined))) {
        status = cannot_write(output->path, log);
    }
    tb_buffer_free(&joined);
    return status;
}

static tb_status write_to_disk(const tb_output *outputs, size_t count, tb_log *log) {
    tb_arena arena = {0};
    tb_draft *drafts = TB_NEW(&arena, tb_draft, count);
    if (!drafts) {
        return tb_out_of_memory(log);
    }
    tb_status status = TB_OK;
    for (size_t i = 0; i < count && status == TB_OK; i++) {
        status = write_draft(&outputs[i], &arena, &drafts[i], log);
    }
    status = status == TB_OK ? check_unchanged(outputs, count, log) : status;
    for (size_t i = 0; i < count; i++) {
        if (status == TB_OK && !tb_draft_publish(&drafts[i])) {
            status = cannot_write(outputs[i].path, log);
        }
        tb_draft_discard(&drafts[i]);
    }
    tb_arena_free(&arena);
    return status;
}

tb_status tb_file_write_all(const tb_output *outputs, size_t count, tb_log *log) {
    TB_TRY(tb_carry_on(log));
    if (!tb_host_has_files()) {
        return write_to_disk(outputs, count, log);
    }
    TB_TRY(check_unchanged(outputs, count, log));
    for (size_t i = 0; i < count; i++) {
        TB_TRY(write_to_host(&outputs[i], log));
    }
    return TB_OK;
}

tb_status tb_file_remove(const char *path, tb_log *log) {
    bool gone = tb_file_stat(path).kind == TB_MISSING ||
                (tb_host_has_files() ? tb_host_write(path, (tb_span){0}) : tb_system_remove(path));
    return gone ? TB_OK : cannot_write(path, log);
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
    if (!(tb_host_has_files() ? tb_host_list : tb_system_list)(folder, arena, paths)) {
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
