#include "memory_files.h"

#include <string.h>

#define MOST_NAMED 24 /* the rest of the room is for outputs */

typedef struct memory_file {
    const char *name;
    tb_span bytes;
} memory_file;

static memory_file files[64];
static size_t file_count;

/* The newest of that name. */
static const memory_file *find(const char *path) {
    for (size_t i = file_count; i-- > 0;) {
        if (strcmp(files[i].name, path) == 0) {
            return &files[i];
        }
    }
    return NULL;
}

void memory_files_put(const char *path, tb_span bytes) {
    if (file_count < TB_COUNT(files)) {
        files[file_count++] = (memory_file){path, bytes};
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

static void stat_file(void *user, const char *path, tb_file_info *info) {
    (void)user;
    const memory_file *file = find(path);
    if (strcmp(path, ".") == 0) {
        info->kind = TB_FOLDER;
    } else if (file) {
        *info = (tb_file_info){.kind = TB_REGULAR, .size = file->bytes.size, .modified = 1};
    }
}

static bool read_file(void *user, const char *path, void *data, size_t size) {
    (void)user;
    const memory_file *file = find(path);
    if (file && size > 0) {
        memcpy(data, file->bytes.data, size);
    }
    return file != NULL;
}

static bool list_files(void *user, const char *folder, tb_listing *listing) {
    (void)user;
    (void)folder;
    for (size_t i = 0; i < file_count; i++) {
        tb_listing_add(listing, files[i].name);
    }
    return true;
}

const tb_host memory_files_host = {.stat = stat_file, .read = read_file, .list = list_files};
