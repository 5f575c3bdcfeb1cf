/* A model names its textures by the paths of the machine that it was exported on, and often by the
 * painting's file where an exported copy is shipped. */
#include "base/text.h"
#include "recognise/binding.h"

static const char *last_part(const char *path) {
    const char *name = path;
    for (const char *at = path; *at; at++) {
        name = *at == '/' || *at == '\\' ? at + 1 : name;
    }
    return name;
}

static size_t stem_length(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? (size_t)(dot - name) : strlen(name);
}

static char plain(char c) {
    return (char)(c == '\\' ? '/' : tb_lower(c));
}

/* How many of the folders just above the two files have the same names. */
static int shared_folders(const char *first, const char *second) {
    const char *a = last_part(first);
    const char *b = last_part(second);
    int slashes = 0;
    while (a > first && b > second && plain(a[-1]) == plain(b[-1])) {
        slashes += plain(*--a) == '/';
        b--;
    }
    return tb_max_int(slashes - 1, 0);
}

/* 0 if it is another file. Nearness counts most, then the extension, and then the folders' names.
 */
static int fit_of(const char *wanted, const char *path, const char *model) {
    const int most_folders = 8;
    const int farthest = 1000;
    const char *a = last_part(wanted);
    const char *b = last_part(path);
    size_t length = stem_length(a);
    if (length == 0 || length != stem_length(b)) {
        return 0;
    }
    for (size_t i = 0; i < length; i++) {
        if (tb_lower(a[i]) != tb_lower(b[i])) {
            return 0;
        }
    }
    int nearness = farthest - tb_folder_distance(model, path);
    return (2 * nearness + tb_equal_ignoring_case(a, b)) * most_folders +
           tb_min_int(shared_folders(wanted, path), most_folders - 1);
}

static void find_moved(tb_binder *self, int material, tb_use use, const tb_asset_files *files) {
    const char *wanted = self->bindings[material].maps[use].missing;
    int best = 0;
    const char *found = NULL;
    for (size_t i = 0; i < files->images.count; i++) {
        const char *path = files->images.items[i];
        int fit = fit_of(wanted, path, files->model);
        if (fit > best) {
            best = fit;
            found = path;
            tb_binder_set(self, material, use, tb_binder_picture(self, path),
                          "the model names it, and it is the nearest file of that name");
        } else if (fit == best && found && tb_folder_distance(found, path) > 0) {
            /* In one folder, they are one picture in two formats. */
            tb_binder_add_rival(self, material, use, path);
        }
    }
}

void tb_bind_moved_files(tb_binder *self, const tb_asset_files *files) {
    for (uint32_t i = 0; i < self->scene->material_count; i++) {
        for (int use = 0; use < TB_USE_COUNT; use++) {
            if (self->bindings[i].maps[use].missing) {
                find_moved(self, (int)i, use, files);
            }
        }
    }
}
