#include "base/file.h"

#include "base/host_files.h"
#include "base/system.h"
#include "base/text.h"

#include <string.h>

static bool is_separator(char c) {
#ifdef _WIN32
    return c == '/' || c == '\\';
#else
    return c == '/';
#endif
}

const char *tb_path_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1])) {
        name--;
    }
    return name;
}

const char *tb_path_extension(const char *path) {
    const char *dot = strrchr(tb_path_name(path), '.');
    return dot ? dot + 1 : "";
}

bool tb_path_has_extension(const char *path, const char *extension) {
    return tb_equal_ignoring_case(tb_path_extension(path), extension);
}

bool tb_path_has_extension_among(const char *path, const char *const *extensions) {
    while (*extensions && !tb_path_has_extension(path, *extensions)) {
        extensions++;
    }
    return *extensions != NULL;
}

bool tb_path_is_hidden(const char *path) {
    const char *name = tb_path_name(path);
    return name[0] == '.' || (name[0] && name[strlen(name) - 1] == '~');
}

bool tb_path_is_absolute(const char *path) {
    return is_separator(path[0]) || (path[0] && path[1] == ':' && is_separator(path[2]));
}

const char *tb_path_stem(tb_arena *arena, const char *path) {
    if (!path) {
        return NULL;
    }
    const char *name = tb_path_name(path);
    const char *dot = strrchr(name, '.');
    return tb_arena_text(arena, name, dot ? (size_t)(dot - name) : strlen(name));
}

const char *tb_path_folder(tb_arena *arena, const char *path) {
    if (!path) {
        return NULL;
    }
    size_t length = (size_t)(tb_path_name(path) - path);
    bool is_root = length == 1 || (length == 3 && path[1] == ':');
    return length == 0 ? "." : tb_arena_text(arena, path, is_root ? length : length - 1);
}

const char *tb_path_join(tb_arena *arena, const char *folder, const char *path) {
    if (!folder || !path) {
        return NULL;
    }
    if (tb_path_is_absolute(path) || !folder[0] || strcmp(folder, ".") == 0) {
        return tb_arena_text(arena, path, strlen(path));
    }
    const char *separator = is_separator(folder[strlen(folder) - 1]) ? "" : "/";
    return tb_arena_format(arena, "%s%s%s", folder, separator, path);
}

#define MOST_LINKS 16 /* in a row, which ends a loop of them */

static const char *resolve(tb_arena *arena, const char *path, int links);

/* A link is followed even where its target is still to be written. */
static const char *step_into(tb_arena *arena, const char *folder, const char *name, int links) {
    const char *path = tb_path_join(arena, folder, name);
    const char *existing = path ? tb_system_resolve(arena, path) : NULL;
    if (existing || !path) {
        return existing;
    }
    const char *target = links < MOST_LINKS ? tb_system_read_link(arena, path) : NULL;
    return target ? resolve(arena, tb_path_join(arena, folder, target), links + 1) : path;
}

/* `folder` with the names of `rest` after it, none of which exists yet. */
static const char *descend(tb_arena *arena, const char *folder, const char *rest, int links) {
    while (folder && *rest) {
        size_t length = 0;
        while (rest[length] && !is_separator(rest[length])) {
            length++;
        }
        if (length == 2 && strncmp(rest, "..", 2) == 0) {
            folder = tb_path_folder(arena, folder);
        } else if (length > 1 || (length == 1 && *rest != '.')) {
            folder = step_into(arena, folder, tb_arena_text(arena, rest, length), links);
        }
        rest += rest[length] ? length + 1 : length;
    }
    return folder;
}

static const char *resolve(tb_arena *arena, const char *path, int links) {
    const size_t longest_path = 32767; /* on any system */
    if (!path || strlen(path) > longest_path) {
        return path;
    }
    if (tb_host_has_files()) {
        return tb_host_resolve(arena, path);
    }
    size_t length = strlen(path);
    char *existing = tb_arena_text(arena, path, length);
    while (existing) {
        const char *resolved = tb_system_resolve(arena, length > 0 ? existing : ".");
        if (resolved) {
            return descend(arena, resolved, path + length, links);
        }
        if (length == 0) {
            return path;
        }
        existing[length - 1] = 0;
        length = (size_t)(tb_path_name(existing) - existing);
        existing[length] = 0;
    }
    return NULL;
}

const char *tb_path_resolve(tb_arena *arena, const char *path) {
    return resolve(arena, path, 0);
}

bool tb_path_has_link(const char *path, size_t from) {
    tb_buffer start = {0};
    bool found = false;
    size_t length = tb_host_has_files() ? 0 : strlen(path);
    for (size_t end = from + 1; end <= length && !found; end++) {
        if (end == length || is_separator(path[end])) {
            start.size = 0;
            tb_buffer_append(&start, path, end);
            found = tb_system_read_link(NULL, tb_buffer_text(&start)) != NULL;
        }
    }
    tb_buffer_free(&start);
    return found;
}

const char *tb_path_relative(tb_arena *arena, const char *folder, const char *path) {
    const char *from = tb_path_join(arena, tb_path_resolve(arena, folder), "");
    const char *to = tb_path_join(arena, tb_path_resolve(arena, path), "");
    if (!from || !to) {
        return NULL;
    }
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++) {
        shared = from[i] == '/' ? i + 1 : shared;
    }
    tb_buffer way = {0};
    for (const char *at = from + shared; shared > 0 && *at; at++) {
        tb_buffer_print(&way, "%s", *at == '/' ? "../" : "");
    }
    tb_buffer_print(&way, "%s", to + shared);
    const char *relative = way.size > 0 ? tb_arena_text(arena, way.data, way.size - 1) : ".";
    relative = way.failed ? NULL : relative;
    tb_buffer_free(&way);
    return relative;
}

bool tb_path_is_inside(const char *folder, const char *path) {
    tb_arena arena = {0};
    const char *outer = tb_path_join(&arena, tb_path_resolve(&arena, folder), "");
    const char *inner = tb_path_resolve(&arena, path);
    bool inside = outer && inner && strncmp(outer, inner, strlen(outer)) == 0;
    tb_arena_free(&arena);
    return inside;
}
