/* A material's Unity material is the first of these that there is: the one that the model's .meta
 * file remaps it to; the one that a prefab puts in its slot; a .mat file of its own name; and a
 * .mat file that has its base map. */
#include "jobs/character_unity.h"

#include "base/session.h"

static const char *remap_of(const tb_unity_model *meta, const char *material) {
    for (size_t i = 0; i < meta->remap_count; i++) {
        if (strcmp(meta->remaps[i].material, material) == 0) {
            return meta->remaps[i].guid;
        }
    }
    return NULL;
}

static bool is_named(const char *path, const char *material) {
    const char *name = tb_path_name(path);
    return tb_starts_ignoring_case(name, material) &&
           tb_equal_ignoring_case(name + strlen(material), ".mat");
}

static tb_status read_meta(character_unity *self, const tb_scene *scene) {
    job *work = self->files->work;
    const char *path = tb_arena_format(&work->arena, "%s.meta", self->files->model);
    if (!path) {
        return tb_out_of_memory(&work->log);
    }
    if (job_stat(work, path).kind == TB_MISSING) {
        return TB_OK;
    }
    tb_arena scratch = {0};
    tb_log log = {0};
    tb_span text = {0};
    tb_unity_model meta;
    tb_status status = job_read(work, path, &scratch, &text, &log);
    status = status == TB_OK ? tb_unity_read_model_meta(text, &work->arena, &meta, &log) : status;
    tb_arena_free(&scratch);
    if (status == TB_OK) {
        const float same = 1e-5F;
        float scale = meta.uses_file_units ? meta.scale : meta.scale / tb_length(scene->root.x);
        self->meta = meta;
        self->scale = fabsf(scale - 1) < same || !isnormal(scale) ? 1 : scale;
        self->scale_evidence = "its .meta file says so";
    }
    return unity_note_failure(work, self->missing, status, path, &log);
}

/* Prefabs and scenes are many and large, so they are read only for what nothing else links. */
static bool needs_prefabs(const character_unity *self, const tb_scene *scene) {
    tb_strings files = self->files->found.materials;
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const tb_node *node = &scene->nodes[i];
        const tb_mesh *mesh = node->mesh >= 0 && !node->hidden ? &scene->meshes[node->mesh] : NULL;
        if (mesh && node->material_count == 0) {
            return true;
        }
        for (uint32_t slot = 0; mesh && slot < node->material_count; slot++) {
            const char *name =
                node->materials[slot] < 0 ? "" : scene->materials[node->materials[slot]].name;
            bool linked = remap_of(&self->meta, name) != NULL;
            for (size_t k = 0; self->meta.searches_by_name && !linked && k < files.count; k++) {
                linked = is_named(files.items[k], name);
            }
            if (!linked) {
                return true;
            }
        }
    }
    return false;
}

tb_status character_unity_open(character_unity *self, tb_model *model, bool finished) {
    self->scale = 1;
    self->scale_evidence = "the model's own units";
    if (finished) {
        return TB_OK;
    }
    const tb_asset_files *found = &self->files->found;
    TB_TRY(read_meta(self, &model->scene));
    TB_TRY(character_files_list(self->files, &model->scene));
    TB_TRY(unity_project_open(&self->project, self->files->work, found, self->missing));
    if (found->materials.count == 0 || !needs_prefabs(self, &model->scene)) {
        return TB_OK;
    }
    return prefab_links_read(&self->project, found->prefabs, &self->meta, model, &self->prefab);
}

static tb_status bind_guid(character_unity *self, tb_binder *binder, int material, const char *guid,
                           const char *linker) {
    long number = -1;
    const tb_engine_material *engine = NULL;
    TB_TRY(unity_find_guid(&self->project, &self->project.materials, guid, &number));
    TB_TRY(number < 0 ? TB_OK : unity_material(&self->project, (size_t)number, &engine));
    if (engine) {
        tb_bind_engine_material(binder, material, engine,
                                tb_binder_text(binder, "%s links it", linker));
    } else if (number < 0) {
        const char *sentence = tb_binder_text(
            binder, "the Unity material with the guid %s is not there, though %s links it to '%s'",
            guid, linker, binder->scene->materials[material].name);
        binder->out_of_memory |= !tb_strings_add(self->missing, binder->arena, sentence);
    }
    return TB_OK;
}

static const char *base_path(const tb_engine_material *engine) {
    const tb_property *base = tb_engine_base_map(engine);
    return base && base->path ? base->path : "";
}

static const char *bound_base_path(const tb_binder *binder, int material) {
    int picture = binder->bindings[material].maps[TB_USE_BASE].picture;
    const char *path = picture < 0 ? NULL : binder->scene->pictures[picture].path;
    return picture < 0 || path ? path : "(embedded)";
}

/* Where the legacy import looks: in a Materials folder beside the model, or beside a folder above.
 */
static bool is_on_search_path(const char *model, const char *path) {
    static const char folder[] = "Materials/";
    size_t length = (size_t)(tb_path_name(path) - path);
    return length >= strlen(folder) &&
           tb_starts_ignoring_case(path + length - strlen(folder), folder) &&
           strncmp(model, path, length - strlen(folder)) == 0;
}

/* "Body.mat" may be another character's, so it must not replace a base map that the model links,
 * unless Unity itself would take it. */
static tb_status bind_namesake(character_unity *self, tb_binder *binder, int material) {
    const tb_asset_files *files = &self->files->found;
    const char *own_base = bound_base_path(binder, material);
    const tb_engine_material *taken = NULL;
    for (size_t i = 0; i < files->materials.count; i++) {
        const char *path = files->materials.items[i];
        if (taken && tb_folder_distance(files->model, path) >
                         tb_folder_distance(files->model, taken->path)) {
            break;
        }
        const tb_engine_material *engine = NULL;
        bool named = is_named(path, binder->scene->materials[material].name);
        TB_TRY(named ? unity_material(&self->project, i, &engine) : TB_OK);
        bool is_unitys = self->meta.searches_by_name && is_on_search_path(files->model, path);
        if (!engine || (own_base && !is_unitys && strcmp(own_base, base_path(engine)) != 0)) {
            continue;
        }
        if (!taken) {
            taken = engine;
            tb_bind_engine_material(binder, material, engine,
                                    "it is the nearest with the material's name");
            if (is_unitys) {
                break;
            }
        } else if (*base_path(taken) && *base_path(engine) &&
                   strcmp(base_path(taken), base_path(engine)) != 0) {
            tb_binder_add_rival(binder, material, TB_USE_BASE, base_path(engine));
        }
    }
    return TB_OK;
}

/* The guid of each material's base map, where the material has no Unity material yet. */
static tb_status find_base_guids(character_unity *self, const tb_binder *binder, const bool *used,
                                 const char **guids, bool *any) {
    guid_index *images = &self->project.images;
    for (uint32_t i = 0; i < binder->scene->material_count; i++) {
        const char *path =
            used[i] && !binder->bindings[i].engine ? bound_base_path(binder, (int)i) : NULL;
        for (size_t k = 0; path && k < images->paths.count && !guids[i]; k++) {
            if (strcmp(images->paths.items[k], path) == 0) {
                TB_TRY(unity_guid_of(&self->project, images, k, &guids[i]));
            }
        }
        guids[i] = guids[i] && *guids[i] ? guids[i] : NULL;
        *any = *any || guids[i];
    }
    return TB_OK;
}

/* Keeps in `best` the likeliest of the materials that have each one's base map as theirs. */
static tb_status offer(character_unity *self, const tb_binder *binder, size_t number, tb_span text,
                       const char **guids, const tb_engine_material **best) {
    for (uint32_t i = 0; i < binder->scene->material_count; i++) {
        const tb_engine_material *engine = NULL;
        bool mentions = guids[i] && tb_unity_mentions(text, guids[i]);
        TB_TRY(mentions ? unity_material(&self->project, number, &engine) : TB_OK);
        const tb_property *base = engine ? tb_engine_base_map(engine) : NULL;
        const char *name = binder->scene->materials[i].name;
        if (base && strcmp(base->guid, guids[i]) == 0 &&
            (!best[i] ||
             tb_name_likeness(name, engine->name) > tb_name_likeness(name, best[i]->name))) {
            best[i] = engine;
        }
    }
    return TB_OK;
}

static tb_status bind_by_base_maps(character_unity *self, tb_binder *binder, const bool *used) {
    job *work = self->files->work;
    uint32_t count = binder->scene->material_count;
    const char **guids = TB_NEW(&work->arena, const char *, count);
    const tb_engine_material **best = TB_NEW(&work->arena, const tb_engine_material *, count);
    if (!guids || !best) {
        return tb_out_of_memory(&work->log);
    }
    bool any = false;
    TB_TRY(find_base_guids(self, binder, used, guids, &any));
    tb_strings files = self->files->found.materials;
    for (size_t i = 0; any && i < files.count; i++) {
        TB_TRY(tb_carry_on(&work->log));
        tb_arena scratch = {0};
        tb_span text = {0};
        tb_status status = job_read(work, files.items[i], &scratch, &text, NULL);
        status = status == TB_OK ? offer(self, binder, i, text, guids, best)
                                 : tb_forgive(status, &work->log);
        tb_arena_free(&scratch);
        TB_TRY(status);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (best[i]) {
            tb_bind_engine_material(binder, (int)i, best[i], "it has the same base map");
        }
    }
    return TB_OK;
}

tb_status character_unity_bind(character_unity *self, tb_binder *binder) {
    if (!self->project.work) {
        return TB_OK;
    }
    const bool *used = tb_materials_in_use(binder->scene, binder->arena);
    if (!used) {
        return tb_out_of_memory(&self->files->work->log);
    }
    for (uint32_t i = 0; i < binder->scene->material_count; i++) {
        const char *remap = remap_of(&self->meta, binder->scene->materials[i].name);
        const char *in_prefab = self->prefab.path ? self->prefab.guids[i] : NULL;
        const tb_binding *binding = &binder->bindings[i];
        if (used[i] && remap) {
            TB_TRY(bind_guid(self, binder, (int)i, remap, "the model's .meta file"));
        }
        if (used[i] && !binding->engine && in_prefab) {
            TB_TRY(bind_guid(self, binder, (int)i, in_prefab, tb_path_name(self->prefab.path)));
        }
        TB_TRY(used[i] && !binding->engine ? bind_namesake(self, binder, (int)i) : TB_OK);
    }
    return bind_by_base_maps(self, binder, used);
}
