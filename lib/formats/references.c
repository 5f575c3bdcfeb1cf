#include "formats/references.h"

#include "base/text.h"
#include "conventions/project.h"
#include "formats/seal.h"

#include <string.h>

#define LONGEST_NAME 4096
#define DEEPEST_TAIL 4 /* how many of a foreign path's last parts may exist here too */

typedef struct search {
    tb_model *model;
    const char *folder; /* that names start from */
    bool tells;
} search;

bool tb_reference_is_url(const char *name) {
    size_t scheme = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+-.");
    return scheme > 1 && name[scheme] == ':';
}

bool tb_reference_is_bake(const char *path) {
    tb_arena arena = {0};
    tb_span bytes = {0};
    const char *folder = tb_path_folder(&arena, path);
    bool is_spelt_out = folder && tb_path_name(folder)[0] != '.';
    folder = is_spelt_out ? folder : tb_path_resolve(&arena, folder);
    bool is_bake = folder && strcmp(tb_path_name(folder), TB_OUTPUTS_NAME) == 0 &&
                   tb_file_read(path, &arena, &bytes, NULL) == TB_OK &&
                   tb_seal_read(path, bytes).state != TB_UNSEALED;
    tb_arena_free(&arena);
    return is_bake;
}

/* Passes on the result of an allocation, and records its failure. */
static const char *made(tb_model *model, const char *text) {
    model->out_of_memory |= !text;
    return text;
}

char *tb_with_forward_slashes(tb_model *model, const char *name) {
    char *copy = tb_arena_text(&model->arena, name, strlen(name));
    for (char *at = copy; at && *at; at++) {
        *at = (char)(*at == '\\' ? '/' : *at);
    }
    made(model, copy);
    return copy;
}

/* Takes one UTF-8 character, as its small letter if it is a capital of the Latin-1, Greek, Cyrillic
 * or full-width alphabets. */
static uint32_t take_small_letter(const char **text) {
    static const struct {
        uint32_t first;
        uint32_t last;
        uint32_t to_small;
    } capitals[] = {{'A', 'Z', 32},     {0xC0, 0xD6, 32},   {0xD8, 0xDE, 32},    {0x391, 0x3AB, 32},
                    {0x400, 0x40F, 80}, {0x410, 0x42F, 32}, {0xFF21, 0xFF3A, 32}};
    uint32_t code = (uint8_t) * (*text)++;
    code &= code >= 0xE0 ? 0x0F : code >= 0xC0 ? 0x1F : 0xFF;
    while (((uint8_t) * *text & 0xC0) == 0x80) {
        code = code << 6 | ((uint8_t) * (*text)++ & 0x3F);
    }
    for (size_t i = 0; i < TB_COUNT(capitals); i++) {
        if (code >= capitals[i].first && code <= capitals[i].last) {
            return code + capitals[i].to_small;
        }
    }
    return code;
}

static bool is_same_name(const char *a, const char *b) {
    while (*a && *b) {
        if (take_small_letter(&a) != take_small_letter(&b)) {
            return false;
        }
    }
    return !*a && !*b;
}

static const char *entry_in_any_case(tb_model *model, const char *folder, const char *name) {
    const char *exact = made(model, tb_path_join(&model->arena, folder, name));
    if (!exact || tb_file_stat(exact).kind != TB_MISSING) {
        return exact;
    }
    tb_arena listing = {0};
    tb_strings entries = {0};
    const char *found = NULL;
    tb_status status = tb_folder_list(folder, &listing, &entries, NULL);
    model->out_of_memory |= status == TB_OUT_OF_MEMORY;
    for (size_t i = 0; status == TB_OK && !found && i < entries.count; i++) {
        if (is_same_name(tb_path_name(entries.items[i]), name)) {
            found = made(model, tb_arena_format(&model->arena, "%s", entries.items[i]));
        }
    }
    tb_arena_free(&listing);
    return found;
}

static bool is_regular(const char *path) {
    return path && tb_file_stat(path).kind == TB_REGULAR;
}

static const char *walk(tb_model *model, const char *folder, const char *way) {
    while (folder && *way) {
        size_t length = strcspn(way, "/");
        if (length > 0) {
            folder = entry_in_any_case(model, folder, tb_arena_text(&model->arena, way, length));
        }
        way += way[length] ? length + 1 : length;
    }
    return folder;
}

static const char *file_at(const search *self, const char *way) {
    tb_model *model = self->model;
    if (!made(model, way) || !made(model, self->folder)) {
        return NULL;
    }
    size_t length = strlen(way);
    while (length > 0 && (way[length - 1] == ' ' || way[length - 1] == '.')) {
        length--;
    }
    const char *spellings[] = {way, way[length] ? tb_arena_text(&model->arena, way, length) : NULL};
    model->out_of_memory |= way[length] && !spellings[1];
    for (size_t i = 0; i < TB_COUNT(spellings) && spellings[i]; i++) {
        const char *exact = made(model, tb_path_join(&model->arena, self->folder, spellings[i]));
        const char *found =
            tb_path_is_absolute(way) ? exact : walk(model, self->folder, spellings[i]);
        if (is_regular(found)) {
            return found;
        }
        if (exact && self->tells && model->options.missed && length > 0 && way[length - 1] != '/') {
            model->options.missed(model->options.context, exact);
        }
    }
    return NULL;
}

static const char *locate(const search *self, const char *name) {
    const char *way =
        strlen(name) < LONGEST_NAME ? tb_with_forward_slashes(self->model, name) : NULL;
    /* Two slashes start a network share, which even a look would connect to. */
    if (!way || tb_reference_is_url(way) || strncmp(way, "//", 2) == 0) {
        return NULL;
    }
    return file_at(self, way);
}

const char *tb_reference_locate(tb_model *model, const char *from, const char *name) {
    return locate(&(search){model, tb_path_folder(&model->arena, from), true}, name);
}

static const char *find_by_tail(const search *self, const char *way) {
    const char *tails[DEEPEST_TAIL];
    int count = 0;
    for (const char *at = way + strlen(way); at > way && count < DEEPEST_TAIL; at--) {
        if (at[-1] == '/' && *at != '/') {
            tails[count++] = at;
        }
    }
    const char *found = NULL;
    while (!found && count > 0) {
        found = file_at(self, tails[--count]);
        found = found && tb_reference_is_bake(found) ? NULL : found;
    }
    return found;
}

static const char *find(tb_model *model, const char *from, const char *name, bool tells) {
    tb_arena *arena = &model->arena;
    search self = {model, tb_path_folder(arena, from), tells};
    const char *found = locate(&self, name);
    bool remote = tb_reference_is_url(name) && strncmp(name, "file:", 5) != 0;
    if (found || remote || strlen(name) >= LONGEST_NAME) {
        return found;
    }
    const char *way = tb_with_forward_slashes(model, name);
    const char *stem = made(model, tb_path_stem(arena, from));
    if (!way || !stem) {
        return NULL;
    }
    found = find_by_tail(&self, way);
    const char *const usual[] = {tb_arena_format(arena, "%s.fbm", stem), "textures", "texture",
                                 "tex", "../textures"};
    for (size_t i = 0; !found && i < TB_COUNT(usual); i++) {
        found = file_at(&self, tb_path_join(arena, usual[i], tb_path_name(way)));
    }
    return found;
}

const char *tb_reference_find(tb_model *model, const char *from, const char *name) {
    return find(model, from, name, true);
}

const char *tb_picture_find(tb_model *model, const char *from, const char *name) {
    return find(model, from, name, !model->options.geometry_only);
}

/* The nearest `Assets` folder from `folder` upwards, else the nearest project, else NULL. */
static const char *outer_root(tb_model *model, const char *folder) {
    tb_arena *arena = &model->arena;
    const char *project = model->options.project;
    project = project && tb_path_is_inside(project, model->path) ? project : NULL;
    const char *at = made(model, tb_path_resolve(arena, folder));
    while (at && strcmp(tb_path_name(at), "Assets") != 0) {
        if (!project && is_regular(made(model, tb_path_join(arena, at, TB_MANIFEST_NAME)))) {
            project = at;
        }
        const char *above = made(model, tb_path_folder(arena, at));
        at = above && strlen(above) < strlen(at) ? above : NULL;
    }
    return at ? at : project;
}

bool tb_reference_is_in_root(tb_model *model, const char *file) {
    const char *folder = made(model, tb_path_folder(&model->arena, model->path));
    if (!folder || tb_path_is_inside(folder, file)) {
        return folder != NULL;
    }
    const char *root = outer_root(model, folder);
    return root && tb_path_is_inside(root, file);
}
