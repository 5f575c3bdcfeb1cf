#include "jobs/character_files.h"

#include "base/session.h"
#include "conventions/project.h"
#include "formats/references.h"
#include "jobs/character.h"

#include <stdlib.h>

#define DEEPEST_FOLDER 32
#define MOST_ENTRIES 1000000
#define MOST_NAMED_MODELS 12

typedef struct walk {
    job *work;
    const char *model_stem; /* if set, the top folder is left only for folders of textures */
    const char *model;      /* or NULL while it is sought */
    tb_strings files;
    size_t entries;
    tb_file_info above[DEEPEST_FOLDER]; /* a link may lead back to one of these */
} walk;

bool character_is_image_path(const char *path) {
    static const char *const extensions[] = {"png", "tga", "jpg", "jpeg", "bmp", "dds",
                                             "psd", "exr", "sph", "spa",  NULL};
    return tb_path_has_extension_among(path, extensions);
}

static bool is_kept(const char *path) {
    static const char *const extensions[] = {"mat", "shader", "prefab", "unity", NULL};
    return character_is_image_path(path) || tb_is_model_path(path) ||
           tb_path_has_extension_among(path, extensions);
}

/* Unity leaves out these names too. The commonest other files are spared a look. */
static bool is_passed_over(const char *path) {
    static const char *const extensions[] = {"meta", "cs", "anim", "asset", "import", NULL};
    return tb_path_is_hidden(path) || strcmp(tb_path_name(path), "__MACOSX") == 0 ||
           tb_path_has_extension_among(path, extensions);
}

static bool holds_textures(const char *folder, const char *model_stem) {
    const char *name = tb_path_name(folder);
    tb_name_words words = tb_words_of_name(name);
    return tb_starts_ignoring_case(name, model_stem) ||
           tb_words_have(&words, "tex texture textures material materials maps images sph spa toon "
                                 "ramp ramps 贴图 材质 テクスチャ");
}

static bool may_enter(walk *self, const char *path, int depth) {
    if (depth + 1 == DEEPEST_FOLDER ||
        (depth == 0 && self->model_stem && !holds_textures(path, self->model_stem))) {
        return false;
    }
    tb_file_info info = tb_file_stat(path);
    for (int i = 0; i <= depth; i++) {
        if (tb_file_same(&info, &self->above[i])) {
            return false;
        }
    }
    self->above[depth + 1] = info;
    return info.kind == TB_FOLDER;
}

/* What a project has baked is no part of the character that it came from. */
static bool holds_outputs(const char *path, tb_strings siblings) {
    for (size_t i = 0; strcmp(tb_path_name(path), TB_OUTPUTS_NAME) == 0 && i < siblings.count;
         i++) {
        if (strcmp(tb_path_name(siblings.items[i]), TB_MANIFEST_NAME) == 0) {
            return true;
        }
    }
    return false;
}

/* Nor is an export, whose materials have the names of the character's own, unless the model is the
 * exported one. */
static bool is_other_export(const walk *self, const char *folder, tb_strings entries) {
    for (size_t i = 0; i < entries.count; i++) {
        if (strcmp(tb_path_name(entries.items[i]), TB_EXPORT_NOTE) == 0) {
            return !self->model || !tb_path_is_inside(folder, self->model);
        }
    }
    return false;
}

static tb_status walk_folder(walk *self, const char *folder, int depth) {
    job *work = self->work;
    tb_strings entries = {0};
    TB_TRY(tb_carry_on(&work->log));
    tb_status status = job_list_folder(work, folder, &entries);
    if (status == TB_IO_ERROR) {
        tb_warn(&work->log, "no textures were sought in a folder: %s", work->log.error);
        work->log.error[0] = 0;
        return TB_OK;
    }
    TB_TRY(status);
    if (depth > 0 && is_other_export(self, folder, entries)) {
        return TB_OK;
    }
    self->entries += entries.count;
    if (self->entries > MOST_ENTRIES) {
        return tb_fail(&work->log, TB_UNSUPPORTED,
                       "%s: there are over %d files around the character; copy it to a folder of "
                       "its own",
                       folder, MOST_ENTRIES);
    }
    for (size_t i = 0; i < entries.count; i++) {
        const char *path = entries.items[i];
        if (is_passed_over(path) || holds_outputs(path, entries)) {
            continue;
        }
        if (is_kept(path)) {
            TB_TRY(tb_strings_add(&self->files, &work->arena, path) ? TB_OK
                                                                    : tb_out_of_memory(&work->log));
        } else if (may_enter(self, path, depth)) {
            TB_TRY(walk_folder(self, path, depth + 1));
        }
    }
    return TB_OK;
}

static tb_status list_files(job *work, const char *root, const char *model, const char *model_stem,
                            tb_strings *files) {
    walk state = {work, model_stem, model, .above = {tb_file_stat(root)}};
    TB_TRY(walk_folder(&state, root, 0));
    *files = state.files;
    return TB_OK;
}

static tb_status refuse_several(job *work, const char *folder, tb_strings models) {
    tb_buffer names = {0};
    for (size_t i = 0; i < models.count && i < MOST_NAMED_MODELS; i++) {
        tb_buffer_print(&names, "\n  %s", models.items[i]);
    }
    tb_set_error(&work->log, "%s holds %zu models; name the character's:%s%s", folder, models.count,
                 tb_buffer_text(&names), models.count > MOST_NAMED_MODELS ? "\n  ..." : "");
    tb_buffer_free(&names);
    return TB_BAD_INPUT;
}

tb_status character_find(job *work, const char *path, const char **model_path) {
    *model_path = path;
    if (job_stat(work, path).kind != TB_FOLDER) {
        return TB_OK;
    }
    tb_strings files = {0};
    TB_TRY(list_files(work, path, NULL, NULL, &files));
    tb_strings models = {files.items, 0};
    for (size_t i = 0; i < files.count; i++) {
        /* Unity takes MODEL@CLIP.fbx for an animation. */
        if (tb_is_model_path(files.items[i]) && !strchr(tb_path_name(files.items[i]), '@')) {
            models.items[models.count++] = files.items[i];
        }
    }
    if (models.count == 0) {
        return tb_fail(&work->log, TB_BAD_INPUT,
                       "%s holds no model; name a .fbx, .glb, .gltf, .vrm, .pmx or .obj file, or "
                       "a folder with one",
                       path);
    }
    *model_path = models.items[0];
    return models.count == 1 ? TB_OK : refuse_several(work, path, models);
}

/* The folder `levels` above the model, spelt as the user spelt the model where that can be done. */
static const char *folder_above(tb_arena *arena, const char *model, int levels) {
    const char *typed = tb_path_folder(arena, model);
    const char *whole = tb_path_resolve(arena, typed);
    for (int i = 0; i < levels; i++) {
        typed = tb_path_folder(arena, typed);
        whole = tb_path_folder(arena, whole);
    }
    const char *meant = tb_path_resolve(arena, typed);
    return meant && whole && strcmp(meant, whole) == 0 ? typed : whole;
}

/* How many folders above the model's own `Assets` is, or -1. */
static int levels_to_assets(const char *folder) {
    static const char name[] = "Assets";
    int levels = -1;
    for (const char *at = folder; *at;) {
        size_t length = strcspn(at, "/\\");
        if (length == strlen(name) && strncmp(at, name, length) == 0) {
            levels = 0;
        } else if (levels >= 0 && length > 0) {
            levels++;
        }
        at += length + (at[length] != 0);
    }
    return levels;
}

/* `whole` says whether all of the root's folders are the character's to draw on. */
static const char *root_of(const character_files *self, bool *whole) {
    tb_arena *arena = &self->work->arena;
    const char *folder = tb_path_resolve(arena, tb_path_folder(arena, self->model));
    if (!folder) {
        return NULL;
    }
    int levels = levels_to_assets(folder);
    tb_name_words name = tb_words_of_name(tb_path_name(folder));
    bool holds_only_models =
        name.count == 1 && tb_words_have(&name, "model models mesh meshes fbx source");
    *whole = levels >= 0 || strcmp(self->given, self->model) != 0;
    if (levels < 0 && *whole) {
        return self->given;
    }
    return folder_above(arena, self->model, levels >= 0 ? levels : holds_only_models);
}

typedef struct ranked_file {
    int distance;
    const char *path;
} ranked_file;

static int by_distance(const void *first, const void *second) {
    const ranked_file *a = first;
    const ranked_file *b = second;
    return a->distance != b->distance ? a->distance - b->distance : strcmp(a->path, b->path);
}

static tb_strings *list_for(const char *path, tb_asset_files *found) {
    if (character_is_image_path(path)) {
        return &found->images;
    }
    if (tb_path_has_extension(path, "mat")) {
        return &found->materials;
    }
    return tb_path_has_extension(path, "shader") ? &found->shaders : &found->prefabs;
}

static bool sort_out(tb_arena *arena, tb_strings files, tb_asset_files *found) {
    const int after_prefabs = 4 * DEEPEST_FOLDER;
    ranked_file *ranked = TB_NEW(arena, ranked_file, files.count);
    if (!ranked) {
        return false;
    }
    for (size_t i = 0; i < files.count; i++) {
        const char *path = files.items[i];
        int scene_delay = tb_path_has_extension(path, "unity") ? after_prefabs : 0;
        ranked[i] = (ranked_file){tb_folder_distance(found->model, path) + scene_delay, path};
    }
    qsort(ranked, files.count, sizeof *ranked, by_distance);
    for (size_t i = 0; i < files.count; i++) {
        const char *path = ranked[i].path;
        if (!tb_is_model_path(path) && !tb_strings_add(list_for(path, found), arena, path)) {
            return false;
        }
    }
    return true;
}

static void respell(tb_picture *picture, tb_strings images) {
    tb_file_info own = tb_file_stat(picture->path);
    for (size_t i = 0; i < images.count; i++) {
        if (tb_equal_ignoring_case(tb_path_name(images.items[i]), tb_path_name(picture->path))) {
            tb_file_info other = tb_file_stat(images.items[i]);
            if (tb_file_same(&own, &other)) {
                picture->path = images.items[i];
                return;
            }
        }
    }
}

tb_status character_files_list(character_files *self, tb_scene *scene) {
    if (self->listed) {
        return TB_OK;
    }
    job *work = self->work;
    tb_arena *arena = &work->arena;
    bool whole = false;
    const char *root = root_of(self, &whole);
    const char *stem = tb_path_stem(arena, self->model);
    const char *way =
        root ? tb_path_relative(arena, root, tb_path_folder(arena, self->model)) : NULL;
    self->found.model =
        tb_path_join(arena, root, tb_path_join(arena, way, tb_path_name(self->model)));
    if (!stem || !way || !self->found.model) {
        return tb_out_of_memory(&work->log);
    }
    tb_strings files = {0};
    TB_TRY(list_files(work, root, self->model, whole ? NULL : stem, &files));
    if (!whole && strcmp(way, ".") != 0 && !holds_textures(way, stem)) {
        tb_strings beside = {0};
        TB_TRY(
            list_files(work, tb_path_folder(arena, self->found.model), self->model, stem, &beside));
        for (size_t i = 0; i < beside.count; i++) {
            TB_TRY(tb_strings_add(&files, arena, beside.items[i]) ? TB_OK
                                                                  : tb_out_of_memory(&work->log));
        }
    }
    if (!sort_out(arena, files, &self->found)) {
        return tb_out_of_memory(&work->log);
    }
    for (uint32_t i = 0; i < scene->picture_count; i++) {
        if (scene->pictures[i].path) {
            respell(&scene->pictures[i], self->found.images);
        }
    }
    self->listed = true;
    return TB_OK;
}

tb_status character_files_sources(character_files *self, tb_scene *scene, tb_asset_files *sources) {
    TB_TRY(character_files_list(self, scene));
    *sources = self->found;
    sources->images = (tb_strings){0};
    for (size_t i = 0; i < self->found.images.count; i++) {
        const char *path = self->found.images.items[i];
        if (!tb_reference_is_bake(path) &&
            !tb_strings_add(&sources->images, &self->work->arena, path)) {
            return tb_out_of_memory(&self->work->log);
        }
    }
    return TB_OK;
}
