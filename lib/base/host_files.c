/* A host has no working folder, yet jobs compare paths by making them absolute. So a relative path
 * resolves into the made-up folder "/.", which is taken off again before the host sees it. */
#include "base/host_files.h"

#include "base/fingerprint.h"
#include "base/session.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define WORKING_FOLDER "/."

struct tb_listing {
    tb_arena *arena;
    tb_strings *names;
    bool failed;
};

bool tb_host_has_files(void) {
    const tb_session *session = tb_session_current();
    return session && session->host.stat;
}

/* Appends the names of `path` to `plain`, whose first `root` bytes ".." cannot take back. */
static void append_names(const char *path, char *plain, size_t root) {
    size_t end = root;
    size_t floor = root; /* leading ".." names end here */
    while (*path) {
        size_t length = strcspn(path, "/\\");
        bool up = length == 2 && strncmp(path, "..", 2) == 0;
        if (up && end > floor) {
            while (end > floor && plain[--end] != '/') {
            }
        } else if (length > 1 || (length == 1 && *path != '.')) {
            if (end > root) {
                plain[end++] = '/';
            }
            memcpy(plain + end, path, length);
            end += length;
            floor = up ? end : floor;
        }
        path += length + (path[length] != 0);
    }
    plain[end] = 0;
}

/* The path as the host is promised to see it. NULL, with errno set, if memory runs out. */
static const char *plain_path(tb_arena *arena, const char *path) {
    size_t lead = strlen(WORKING_FOLDER);
    if (strncmp(path, WORKING_FOLDER, lead) == 0 && (path[lead] == 0 || path[lead] == '/')) {
        path += lead + strspn(path + lead, "/");
    }
    char *plain = tb_arena_text(arena, path, strlen(path));
    if (!plain) {
        errno = ENOMEM;
        return NULL;
    }
    size_t root = path[0] == '/';
    append_names(path + root, plain, root);
    return plain[0] ? plain : ".";
}

const char *tb_host_resolve(tb_arena *arena, const char *path) {
    const char *plain = plain_path(arena, path);
    if (plain && strcmp(plain, ".") == 0) {
        return WORKING_FOLDER;
    }
    return tb_path_join(arena, WORKING_FOLDER, plain);
}

static bool succeeded(bool success) {
    errno = success ? errno : EIO;
    return success;
}

bool tb_host_read(const char *path, tb_file_info info, uint8_t *data) {
    if (info.kind != TB_REGULAR) {
        errno = ENOENT;
        return false;
    }
    tb_arena arena = {0};
    const char *plain = plain_path(&arena, path);
    tb_session *session = tb_callback_begin();
    const tb_host *host = &session->host;
    bool read = plain && host->read && host->read(host->user, plain, data, (size_t)info.size);
    tb_callback_end(session);
    tb_arena_free(&arena);
    return succeeded(read);
}

tb_file_info tb_host_stat(const char *path) {
    tb_arena arena = {0};
    tb_file_info info = {.kind = TB_MISSING};
    const char *plain = plain_path(&arena, path);
    if (plain) {
        tb_session *session = tb_callback_begin();
        session->host.stat(session->host.user, plain, &info);
        tb_callback_end(session);
        info.id = info.id ? info.id : tb_fingerprint(0, plain, strlen(plain));
    }
    tb_arena_free(&arena);
    if (info.kind == TB_REGULAR && info.modified == 0) {
        uint8_t *data = tb_alloc((size_t)info.size, 1);
        if (data && tb_host_read(path, info, data)) {
            info.modified = (int64_t)tb_fingerprint(0, data, (size_t)info.size);
        }
        free(data);
    }
    return info.kind == TB_MISSING ? (tb_file_info){.kind = TB_MISSING} : info;
}

void tb_listing_add(tb_listing *listing, const char *name) {
    if (listing && name) {
        const char *copy = tb_arena_text(listing->arena, name, strlen(name));
        listing->failed |= !tb_strings_add(listing->names, listing->arena, copy);
    }
}

bool tb_host_list(const char *folder, tb_arena *arena, tb_strings *names) {
    if (tb_host_stat(folder).kind != TB_FOLDER) {
        errno = ENOENT;
        return false;
    }
    const char *plain = plain_path(arena, folder);
    tb_listing listing = {arena, names, false};
    tb_session *session = tb_callback_begin();
    const tb_host *host = &session->host;
    bool listed = plain && host->list && host->list(host->user, plain, &listing);
    tb_callback_end(session);
    return succeeded(listed && !listing.failed);
}

bool tb_host_write(const char *path, tb_span bytes) {
    tb_arena arena = {0};
    const char *plain = plain_path(&arena, path);
    tb_session *session = tb_callback_begin();
    const tb_host *host = &session->host;
    bool written = plain && host->write && host->write(host->user, plain, bytes.data, bytes.size);
    tb_callback_end(session);
    tb_arena_free(&arena);
    return succeeded(written);
}
