/* A character is loaded in steps, each of which the next builds on: the model, what files link to
 * it, its anatomy from its shape and its base maps, and then the textures that go with each role.
 */
#include "jobs/character.h"

#include "jobs/cache.h"
#include "jobs/character_files.h"
#include "jobs/character_images.h"
#include "jobs/character_unity.h"

static const char *look_choice_name(int index) {
    return index == 0 ? "auto" : tb_look_name(index - 1);
}

const option character_options[] = {
    {"character", OPTION_INPUT, offsetof(character_settings, source), "CHARACTER",
     "The character that the model was baked from, whose materials and textures it takes",
     "the model itself"},
    {"look", OPTION_CHOICE, offsetof(character_settings, look), "NAME",
     "The style that its assets were made for", .choices = look_choice_name},
    {"scale", OPTION_FLOAT, offsetof(character_settings, scale), "F",
     "What the model's lengths are multiplied by", "as its .meta file says", .low = 0, .high = 1e6},
    {0},
};

typedef struct recipe {
    const char *path;
    model_choice choice;
    character_settings settings;
    character_needs needs;
} recipe;

/* What the cache holds. */
typedef struct stored {
    character shared;
    tb_model original; /* that the model was baked from; its materials may be the ones in use */
} stored;

typedef struct loading {
    job *work;
    const recipe *wanted;
    character *made;
    character_files files;
    character_images images;
    tb_binder binder;
    bool finished; /* the model's format says all about its materials, as FBX and OBJ do not */
} loading;

static tb_status rescale(loading *self, float scale, const char *evidence) {
    character *made = self->made;
    tb_scene *scene = &made->model.scene;
    bool given = self->wanted->settings.scale > 0;
    made->scale = given ? self->wanted->settings.scale : scale;
    made->scale_evidence = given ? "`scale` says so" : evidence;
    if (made->scale == 1) {
        return TB_OK;
    }
    tb_vec3 factors = {made->scale, made->scale, made->scale};
    scene->root = tb_affine_multiply(
        tb_affine_compose((tb_vec3){0}, (tb_vec4){0, 0, 0, 1}, factors), scene->root);
    return tb_scene_update(scene, &self->work->log);
}

static bool lacks_a_file(const tb_scene *scene) {
    for (uint32_t i = 0; i < scene->picture_count; i++) {
        if (!scene->pictures[i].path && scene->pictures[i].bytes.size == 0) {
            return true;
        }
    }
    return false;
}

static tb_status bind_links(loading *self) {
    tb_model *model = &self->made->model;
    character_unity unity = {.files = &self->files, .missing = &self->made->missing};
    TB_TRY(character_unity_open(&unity, model, self->finished));
    TB_TRY(rescale(self, unity.scale, unity.scale_evidence));
    self->binder = tb_binder_start(&model->scene, &model->arena);
    if (!self->binder.out_of_memory && lacks_a_file(&model->scene)) {
        tb_asset_files sources;
        TB_TRY(character_files_sources(&self->files, &model->scene, &sources));
        tb_bind_moved_files(&self->binder, &sources);
    }
    if (!self->binder.out_of_memory) {
        TB_TRY(character_unity_bind(&unity, &self->binder));
    }
    return self->binder.out_of_memory ? tb_out_of_memory(&self->work->log) : TB_OK;
}

static tb_status find_anatomy(void *context) {
    loading *self = context;
    const recipe *wanted = self->wanted;
    tb_model *model = &self->made->model;
    tb_log *log = &self->work->log;
    tb_anatomy *anatomy = TB_NEW(&model->arena, tb_anatomy, 1);
    if (!anatomy) {
        return tb_out_of_memory(log);
    }
    tb_anatomy_options options = {.read_base_maps = character_read_base_maps,
                                  .context = &self->images,
                                  .face_only = wanted->needs == CHARACTER_FACE};
    tb_selection named;
    tb_strings parts = wanted->choice.parts;
    if (parts.count > 0) {
        tb_status status =
            tb_scene_select(&model->scene, parts.items, parts.count, &model->arena, &named, log);
        TB_TRY(tb_blame(log, status, model->path));
        options.face_within = &named;
    }
    self->made->anatomy = anatomy;
    return model_choice_recognise(self->work, &wanted->choice, options, model, anatomy);
}

/* Roles bind the base maps that nothing links, and their colours then make the roles surer. */
static tb_status find_anatomy_and_bases(loading *self) {
    bool reads_all_colors = self->wanted->needs >= CHARACTER_ANATOMY;
    TB_TRY(reads_all_colors ? character_decode_beside(&self->images, find_anatomy, self)
                            : find_anatomy(self));
    if (self->finished) {
        return TB_OK;
    }
    bool bound_any = false;
    tb_picture_source source = {character_read_pictures, &self->images};
    tb_asset_files sources;
    TB_TRY(character_files_sources(&self->files, &self->made->model.scene, &sources));
    TB_TRY(tb_bind_bases(&self->binder, &sources, self->made->anatomy, source, &bound_any,
                         &self->work->log));
    return bound_any ? find_anatomy(self) : TB_OK;
}

static bool is_near_a_picture(const tb_scene *scene, const char *path) {
    for (uint32_t i = 0; i < scene->picture_count; i++) {
        if (scene->pictures[i].path && tb_folder_distance(scene->pictures[i].path, path) == 0) {
            return true;
        }
    }
    return false;
}

static tb_status bind_textures(loading *self) {
    character *made = self->made;
    tb_scene *scene = &made->model.scene;
    tb_log *log = &self->work->log;
    tb_picture_source source = {character_read_pictures, &self->images};
    const tb_asset_files *files = &self->files.found;
    TB_TRY(character_files_list(&self->files, scene));
    TB_TRY(tb_bind_companions(&self->binder, files, made->anatomy, self->finished, log));
    bool is_pmx = tb_path_has_extension(made->source, "pmx");
    tb_alpha_rule rule = self->finished ? TB_ALPHA_STATED : TB_ALPHA_UNSTATED;
    rule = is_pmx ? TB_ALPHA_IS_OPACITY : rule;
    TB_TRY(tb_bind_by_pixels(&self->binder, made->anatomy, rule, source, log));
    TB_TRY(tb_recognise_look(scene, self->binder.bindings, is_pmx, source, &made->look, log));
    for (size_t i = 0; i < files->images.count; i++) {
        const char *path = files->images.items[i];
        bool near = tb_folder_distance(files->model, path) == 0 || is_near_a_picture(scene, path);
        if (near && !tb_strings_add(&made->images, &made->model.arena, path)) {
            return tb_out_of_memory(log);
        }
    }
    return TB_OK;
}

static bool is_drawn(const character *self, const bool *used, int material) {
    for (size_t i = 0; self->anatomy && i < self->anatomy->part_count; i++) {
        const tb_anatomy_part *part = &self->anatomy->parts[i];
        if (part->material == material && !part->hidden) {
            return true;
        }
    }
    return !self->anatomy && used[material];
}

static void add_missing(loading *self, const char *sentence) {
    tb_strings *missing = &self->made->missing;
    if (!tb_strings_have(*missing, sentence)) {
        self->binder.out_of_memory |= !tb_strings_add(missing, self->binder.arena, sentence);
    }
}

static void list_missing(loading *self) {
    tb_binder *binder = &self->binder;
    const bool *used = tb_materials_in_use(binder->scene, binder->arena);
    binder->out_of_memory |= !used;
    int drawn = 0;
    int plain = 0;
    for (uint32_t i = 0; used && i < binder->scene->material_count; i++) {
        if (!is_drawn(self->made, used, (int)i)) {
            continue;
        }
        const tb_binding *binding = &binder->bindings[i];
        for (int use = 0; use < TB_USE_COUNT; use++) {
            const tb_bound *bound = &binding->maps[use];
            if (bound->missing) {
                add_missing(self,
                            tb_binder_text(binder, "the %s texture %s is not there, though %s",
                                           tb_texture_kind_name((int)tb_use_kind(use)),
                                           bound->missing, bound->evidence));
            }
        }
        tb_vec4 color = binder->scene->materials[i].base_color;
        drawn++;
        plain += !binding->maps[TB_USE_BASE].evidence && color.x == color.y && color.y == color.z;
    }
    bool is_fbx = tb_path_has_extension(self->made->source, "fbx");
    if (is_fbx && self->wanted->needs == CHARACTER_TEXTURES && drawn > 0 && plain == drawn) {
        add_missing(self, "no material has a texture or a colour: neither the model nor a Unity "
                          "material links one, and no image nearby is named like it");
    }
}

/* A baked model names copies of its textures, far from the files that go with them. So it takes
 * the original's materials, as long as those are still the same ones. */
static tb_status take_original_materials(job *maker, stored *self) {
    TB_TRY(job_read_model(maker, self->shared.source, false, &self->original));
    const tb_scene *from = &self->original.scene;
    tb_scene *to = &self->shared.model.scene;
    bool same = from->material_count == to->material_count;
    for (uint32_t i = 0; same && i < from->material_count; i++) {
        same = strcmp(from->materials[i].name, to->materials[i].name) == 0;
    }
    if (same) {
        to->materials = from->materials;
        to->pictures = from->pictures;
        to->picture_count = from->picture_count;
    }
    return TB_OK;
}

static tb_status make_character(job *maker, const void *given, void *value, size_t *bytes) {
    const size_t expansion = 4; /* roughly, from a model's file to its scene */
    const recipe *wanted = given;
    character *made = &((stored *)value)->shared;
    const char *original = wanted->settings.source ? wanted->settings.source : wanted->path;
    loading self = {maker, wanted, made, {maker}, {maker, &made->model}};
    self.files.given = tb_arena_text(&maker->arena, original, strlen(original));
    if (!self.files.given) {
        return tb_out_of_memory(&maker->log);
    }
    TB_TRY(character_find(maker, self.files.given, &made->source));
    const char *path = made->source;
    TB_TRY(wanted->settings.source ? character_find(maker, wanted->path, &path) : TB_OK);
    self.files.model = made->source;
    self.finished =
        !tb_path_has_extension(made->source, "fbx") && !tb_path_has_extension(made->source, "obj");
    TB_TRY(model_choice_open(maker, path, &wanted->choice, false, &made->model));
    if (wanted->settings.source) {
        TB_TRY(take_original_materials(maker, value));
    }
    *bytes += expansion * (made->model.bytes.size + ((stored *)value)->original.bytes.size);
    TB_TRY(bind_links(&self));
    made->bindings = self.binder.bindings;
    TB_TRY(wanted->needs >= CHARACTER_FACE ? find_anatomy_and_bases(&self) : TB_OK);
    TB_TRY(wanted->needs >= CHARACTER_TEXTURES ? bind_textures(&self) : TB_OK);
    list_missing(&self);
    return self.binder.out_of_memory ? tb_out_of_memory(&maker->log) : TB_OK;
}

static void release_character(void *value) {
    stored *self = value;
    character_free(&self->shared);
    tb_model_free(&self->original);
}

static void print_key(tb_buffer *key, const recipe *wanted) {
    const char *source = wanted->settings.source ? wanted->settings.source : "";
    model_choice_print_key(&wanted->choice, key);
    tb_buffer_print(key, "%d %.9g %zu:%s%s", (int)wanted->needs, (double)wanted->settings.scale,
                    strlen(source), source, wanted->path);
}

static void *copy_of(tb_arena *arena, const void *items, size_t count, size_t size) {
    return tb_arena_text(arena, count > 0 ? items : "", count * size);
}

/* The job's own view of a shared character. */
static tb_status take_view(const character *shared, character *self, tb_log *log) {
    *self = *shared;
    self->model = (tb_model){.scene = shared->model.scene,
                             .traits = shared->model.traits,
                             .path = shared->model.path,
                             .bytes = shared->model.bytes};
    tb_scene *scene = &self->model.scene;
    tb_arena *arena = &self->model.arena;
    scene->nodes = copy_of(arena, scene->nodes, scene->node_count, sizeof(tb_node));
    scene->materials = copy_of(arena, scene->materials, scene->material_count, sizeof(tb_material));
    scene->pictures = copy_of(arena, scene->pictures, scene->picture_count, sizeof(tb_picture));
    return scene->nodes && scene->materials && scene->pictures ? TB_OK : tb_out_of_memory(log);
}

tb_status character_load(job *work, const char *path, const model_choice *choice,
                         const character_settings *settings, character_needs needs,
                         character *self) {
    static const cache_kind kind = {sizeof(stored), make_character, release_character};
    *self = (character){0};
    recipe wanted = {path, choice ? *choice : (model_choice){0},
                     settings ? *settings : (character_settings){0}, needs};
    /* What is only selected later has no bearing on what is loaded. */
    wanted.choice.roles.count = 0;
    wanted.choice.parts.count = wanted.settings.parts_hold_face ? wanted.choice.parts.count : 0;
    tb_buffer key = {0};
    print_key(&key, &wanted);
    const void *shared = NULL;
    tb_status status =
        key.failed ? tb_out_of_memory(&work->log)
                   : job_cached(work, &kind, tb_buffer_text(&key), &wanted, &shared, &work->log);
    tb_buffer_free(&key);
    TB_TRY(status);
    TB_TRY(take_view(&((const stored *)shared)->shared, self, &work->log));
    if (wanted.settings.look > 0) {
        self->look = (tb_look_guess){(tb_look)(wanted.settings.look - 1), "`look` says so"};
    }
    return TB_OK;
}

void character_free(character *self) {
    tb_model_free(&self->model);
    *self = (character){0};
}

tb_status character_require_sure(const character *self, int material, tb_use use, tb_log *log) {
    const tb_bound *bound = material < 0 ? NULL : &self->bindings[material].maps[use];
    if (!bound || bound->rivals.count == 0) {
        return TB_OK;
    }
    const tb_scene *scene = &self->model.scene;
    tb_buffer files = {0};
    tb_buffer_print(&files, "\n  %s", scene->pictures[bound->picture].path);
    for (size_t i = 0; i < bound->rivals.count; i++) {
        tb_buffer_print(&files, "\n  %s", bound->rivals.items[i]);
    }
    tb_set_error(log,
                 "%s: several files fit as the %s of '%s'; name one under \"materials\" in a "
                 "manifest, which 'toonbake init' writes with `from`:%s",
                 self->source, tb_use_name((int)use), scene->materials[material].name,
                 tb_buffer_text(&files));
    tb_buffer_free(&files);
    return TB_BAD_INPUT;
}

void character_warn_of_missing(const character *self, tb_log *log) {
    for (size_t i = 0; i < self->missing.count; i++) {
        tb_warn(log, "%s: %s; 'toonbake inspect' lists all that is missing", self->source,
                self->missing.items[i]);
    }
}
