#include "formats/companions.h"

#include "base/session.h"
#include "base/text.h"
#include "formats/references.h"

#include <string.h>

/* With links followed; "" if memory runs out. */
static const char *folder_of(tb_move *self, const char *path) {
    tb_arena *arena = &self->model->arena;
    const char *folder = tb_path_resolve(arena, tb_path_folder(arena, path));
    self->model->out_of_memory |= !folder;
    return folder ? folder : "";
}

bool tb_move_changes_folder(tb_move *self) {
    return strcmp(folder_of(self, self->model->path), folder_of(self, self->path)) != 0;
}

static bool is_left_behind(tb_move *self, const char *file) {
    return file && tb_move_changes_folder(self) &&
           !tb_path_is_inside(folder_of(self, self->path), file);
}

/* A stranger's model could name any file of the project as its texture. */
static bool is_named_as_art(const char *file) {
    static const char *const extensions[] = {"png", "tga", "jpg",  "jpeg", "bmp", "psd",
                                             "exr", "dds", "tif",  "tiff", "gif", "webp",
                                             "hdr", "spa", "ktx2", "sph",  "mtl", NULL};
    return tb_path_has_extension_among(file, extensions);
}

bool tb_move_takes(tb_move *self, const char *file) {
    return is_left_behind(self, file) &&
           (is_named_as_art(file) ? tb_reference_is_in_root(self->model, file)
                                  : tb_path_is_inside(folder_of(self, self->model->path), file));
}

const char *tb_move_name(tb_move *self, const char *ending) {
    tb_arena *arena = &self->model->arena;
    const char *stem = tb_path_stem(arena, self->path);
    char *name = stem && ending ? tb_arena_format(arena, "%s%s", stem, ending) : NULL;
    for (char *at = name; at && *at; at++) {
        *at = (char)(*at == ' ' ? '_' : *at);
    }
    return name;
}

tb_status tb_move_add_copy(tb_move *self, const char *name, tb_buffer *pieces) {
    tb_arena *arena = &self->model->arena;
    const char *path = tb_path_join(arena, tb_path_folder(arena, self->path), name);
    TB_TRY(tb_model_add_file(self->model, path, pieces, self->files, self->log));
    self->files->copy_count++;
    return TB_OK;
}

const char *tb_move_refer(tb_move *self, const char *from, const char *name, const char *file) {
    tb_model *model = self->model;
    tb_arena *arena = &model->arena;
    const char *way = tb_with_forward_slashes(model, name);
    if (!way || !*name || !tb_move_changes_folder(self)) {
        return name;
    }
    bool left_behind = is_left_behind(self, file);
    if (left_behind) {
        tb_warn(self->log,
                "%s is outside the character's folder, so it is not copied, and %s will lose it if "
                "it is moved; put the file beside the model, or both in one project",
                file, self->path);
    }
    bool anchored = tb_path_is_absolute(way) || tb_reference_is_url(way);
    if (anchored && (!file || (left_behind && strcmp(file, way) == 0))) {
        return name;
    }
    file = file ? file : tb_path_join(arena, folder_of(self, from), way);
    /* The last part stays as it is, even if it is a link. */
    const char *folder =
        tb_path_relative(arena, folder_of(self, self->path), tb_path_folder(arena, file));
    const char *moved = folder && file ? tb_path_join(arena, folder, tb_path_name(file)) : NULL;
    model->out_of_memory |= !moved;
    return !moved || strcmp(moved, name) == 0 ? name : moved;
}

/* Each output has a folder of its own, so that two characters may both have a body.png. Within one
 * character, later files of the same name go into numbered folders. */
static const char *name_of_copy(tb_move *self, const char *file) {
    tb_arena *arena = &self->model->arena;
    int number = 1;
    for (size_t i = 0; i < self->sources.count; i++) {
        number += tb_equal_ignoring_case(tb_path_name(self->sources.items[i]), tb_path_name(file));
    }
    const char *folder = tb_move_name(
        self, number == 1 ? "_textures" : tb_arena_format(arena, "_textures/%d", number));
    return tb_path_join(arena, folder, tb_path_name(file));
}

tb_status tb_move_texture(tb_move *self, const char *from, const char **name, const char *file) {
    TB_TRY(tb_carry_on(self->log));
    for (size_t i = 0; file && i < self->sources.count; i++) {
        if (strcmp(self->sources.items[i], file) == 0) {
            *name = self->names.items[i];
            return TB_OK;
        }
    }
    if (!file || !tb_move_takes(self, file)) {
        *name = tb_move_refer(self, from, *name, file);
        return TB_OK;
    }
    tb_arena *arena = &self->model->arena;
    const char *copy = name_of_copy(self, file);
    if (!tb_strings_add(&self->names, arena, copy) ||
        !tb_strings_add(&self->sources, arena, file)) {
        return tb_out_of_memory(self->log);
    }
    *name = copy;
    tb_span bytes = {0};
    TB_TRY(tb_model_read_file(self->model, file, &bytes, self->log));
    tb_buffer pieces = {0};
    tb_buffer_append(&pieces, &bytes, sizeof bytes);
    return tb_move_add_copy(self, copy, &pieces);
}
