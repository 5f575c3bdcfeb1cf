#include "memory_files.h"

#include "base/system.h"

#include <errno.h>
#include <string.h>

#define FOLDER "/fuzz"
#define MOST_NAMED 8 /* the rest of the room is for outputs */

typedef struct memory_file {
    const char *name;
    tb_span bytes;
} memory_file;

static memory_file files[64];
static size_t file_count;

static const char *name_in_folder(const char *path) {
    if (strncmp(path, FOLDER "/", sizeof FOLDER) == 0) {
        return path + sizeof FOLDER;
    }
    return strncmp(path, "./", 2) == 0 ? path + 2 : path;
}

static bool is_the_folder(const char *path) {
    return strcmp(path, ".") == 0 || strcmp(path, FOLDER) == 0 || (*path && !*name_in_folder(path));
}

/* The newest of that name. */
static const memory_file *find(const char *path) {
    for (size_t i = file_count; i-- > 0;) {
        if (strcmp(files[i].name, name_in_folder(path)) == 0) {
            return &files[i];
        }
    }
    errno = ENOENT;
    return NULL;
}

void memory_files_put(const char *path, tb_span bytes) {
    if (file_count < TB_COUNT(files)) {
        files[file_count++] = (memory_file){name_in_folder(path), bytes};
    }
}

void memory_files_load(const char *name, tb_span input) {
    static char names[MOST_NAMED][64];
    file_count = 0;
    while (file_count < MOST_NAMED && input.size > 0) {
        const uint8_t *end = input.data + input.size;
        const uint8_t *cut =
            memmem(input.data, input.size, MEMORY_FILE_MARK, strlen(MEMORY_FILE_MARK));
        const uint8_t *next = cut ? cut + strlen(MEMORY_FILE_MARK) : end;
        const uint8_t *line_end = memchr(next, '\n', (size_t)(end - next));
        if (!line_end || (size_t)(line_end - next) >= sizeof names[0]) {
            break;
        }
        char *next_name = memset(names[file_count], 0, sizeof names[0]);
        memory_files_put(name, (tb_span){input.data, (size_t)(cut - input.data)});
        name = memcpy(next_name, next, (size_t)(line_end - next));
        input = (tb_span){line_end + 1, (size_t)(end - line_end - 1)};
    }
    memory_files_put(name, input);
}

tb_file_info tb_file_stat(const char *path) {
    const memory_file *file = find(path);
    if (is_the_folder(path) || !file) {
        return (tb_file_info){.kind = is_the_folder(path) ? TB_FOLDER : TB_MISSING};
    }
    return (tb_file_info){.kind = TB_REGULAR, .size = file->bytes.size, .id = (uintptr_t)file};
}

FILE *tb_system_open(const char *path) {
    const memory_file *file = find(path);
    return file ? fmemopen((void *)file->bytes.data, file->bytes.size, "rb") : NULL;
}

bool tb_system_list(const char *folder, tb_arena *arena, tb_strings *names) {
    errno = ENOENT;
    bool listed = is_the_folder(folder);
    for (size_t i = 0; listed && i < file_count; i++) {
        listed = tb_strings_add(names, arena, files[i].name);
    }
    return listed;
}

const char *tb_system_resolve(tb_arena *arena, const char *path) {
    if (strcmp(path, "/") == 0) {
        return "/";
    }
    if (is_the_folder(path)) {
        return FOLDER;
    }
    return find(path) ? tb_path_join(arena, FOLDER, name_in_folder(path)) : NULL;
}

bool tb_system_make_folder(const char *path) {
    (void)path;
    errno = EROFS;
    return false;
}

bool tb_draft_open(tb_draft *draft, tb_arena *arena, const char *target) {
    (void)arena;
    *draft = (tb_draft){.target = target};
    errno = EROFS;
    return false;
}

bool tb_draft_publish(tb_draft *draft) {
    (void)draft;
    return false;
}

void tb_draft_discard(tb_draft *draft) {
    *draft = (tb_draft){0};
}
