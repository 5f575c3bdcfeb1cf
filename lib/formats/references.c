#include "formats/references.h"

#include "base/text.h"

#include <string.h>

#define LONGEST_NAME 4096
#define DEEPEST_TAIL 4 /* how many of a foreign path's last parts may exist here too */

bool tb_reference_is_url(const char *name) {
    size_t scheme = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+-.");
    return scheme > 1 && name[scheme] == ':';
}

static char *with_forward_slashes(tb_arena *arena, const char *name) {
    char *copy = tb_arena_text(arena, name, strlen(name));
    for (char *at = copy; at && *at; at++) {
        *at = (char)(*at == '\\' ? '/' : *at);
    }
    return copy;
}

static const char *entry_in_any_case(tb_arena *arena, const char *folder, const char *name) {
    const char *exact = tb_path_join(arena, folder, name);
    if (!exact || tb_file_stat(exact).kind != TB_MISSING) {
        return exact;
    }
    tb_arena listing = {0};
    tb_strings entries = {0};
    const char *found = NULL;
    bool listed = tb_folder_list(folder, &listing, &entries, NULL) == TB_OK;
    for (size_t i = 0; listed && !found && i < entries.count; i++) {
        if (tb_equal_ignoring_case(tb_path_name(entries.items[i]), name)) {
            found = tb_arena_text(arena, entries.items[i], strlen(entries.items[i]));
        }
    }
    tb_arena_free(&listing);
    return found;
}

static const char *regular_or_null(const char *path) {
    return path && tb_file_stat(path).kind == TB_REGULAR ? path : NULL;
}

static const char *file_below(tb_arena *arena, const char *folder, const char *way) {
    while (folder && way && *way) {
        size_t length = strcspn(way, "/");
        if (length > 0) {
            folder = entry_in_any_case(arena, folder, tb_arena_text(arena, way, length));
        }
        way += way[length] ? length + 1 : length;
    }
    return regular_or_null(folder);
}

const char *tb_reference_locate(tb_arena *arena, const char *model_path, const char *name) {
    const char *way = strlen(name) < LONGEST_NAME ? with_forward_slashes(arena, name) : NULL;
    /* Two slashes start a network share, which even a look would connect to. */
    if (!way || tb_reference_is_url(way) || strncmp(way, "//", 2) == 0) {
        return NULL;
    }
    return tb_path_is_absolute(way) ? regular_or_null(way)
                                    : file_below(arena, tb_path_folder(arena, model_path), way);
}

static const char *find_by_tail(tb_arena *arena, const char *folder, const char *way) {
    const char *tails[DEEPEST_TAIL];
    int count = 0;
    for (const char *at = way + strlen(way); at > way && count < DEEPEST_TAIL; at--) {
        if (at[-1] == '/') {
            tails[count++] = at;
        }
    }
    const char *found = NULL;
    while (!found && count > 0) {
        found = file_below(arena, folder, tails[--count]);
    }
    return found;
}

const char *tb_reference_find(tb_arena *arena, const char *model_path, const char *name) {
    const char *found = tb_reference_locate(arena, model_path, name);
    bool remote = tb_reference_is_url(name) && strncmp(name, "file:", 5) != 0;
    if (found || remote || strlen(name) >= LONGEST_NAME) {
        return found;
    }
    const char *way = with_forward_slashes(arena, name);
    const char *folder = tb_path_folder(arena, model_path);
    const char *stem = tb_path_stem(arena, model_path);
    if (!way || !stem) {
        return NULL;
    }
    found = find_by_tail(arena, folder, way);
    const char *const usual[] = {tb_arena_format(arena, "%s.fbm", stem), "textures", "texture",
                                 "tex", "../textures"};
    for (size_t i = 0; !found && i < TB_COUNT(usual); i++) {
        const char *guess = tb_path_join(arena, usual[i], tb_path_name(way));
        found = guess ? file_below(arena, folder, guess) : NULL;
    }
    return found;
}

const char *tb_reference_rebase(tb_arena *arena, const char *model_path, const char *output_path,
                                const char *name) {
    const char *from = tb_path_resolve(arena, tb_path_folder(arena, model_path));
    const char *to = tb_path_resolve(arena, tb_path_folder(arena, output_path));
    const char *way = with_forward_slashes(arena, name);
    if (!from || !to || !way) {
        return NULL;
    }
    if (!*name || strcmp(from, to) == 0) {
        return name;
    }
    const char *file = tb_reference_find(arena, model_path, name);
    bool anchored = tb_path_is_absolute(way) || tb_reference_is_url(way);
    if (anchored && (!file || strcmp(file, way) == 0)) {
        return name;
    }
    file = file ? file : tb_path_join(arena, from, way);
    /* The last part stays as it is, even if it is a link. */
    const char *folder = tb_path_relative(arena, to, tb_path_folder(arena, file));
    const char *rebased = folder ? tb_path_join(arena, folder, tb_path_name(file)) : NULL;
    return rebased && strcmp(rebased, name) == 0 ? name : rebased;
}
