#include "jobs/character_guids.h"

#include "base/session.h"

#define MOST_PARENTS 16

tb_status unity_note_failure(job *work, tb_strings *missing, tb_status status, const char *path,
                             const tb_log *log) {
    if (tb_ends_the_run(status)) {
        tb_log_merge(&work->log, log);
        return status;
    }
    if (status == TB_OK) {
        return TB_OK;
    }
    const char *why = log->error;
    size_t length = strlen(path);
    why += strncmp(why, path, length) == 0 && why[length] == ':' ? length + 2 : 0;
    const char *sentence = tb_arena_format(&work->arena, "%s cannot be read: %s", path, why);
    return tb_strings_add(missing, &work->arena, sentence) ? TB_OK : tb_out_of_memory(&work->log);
}

static bool start_index(guid_index *index, tb_strings paths, tb_arena *arena) {
    *index = (guid_index){paths, TB_NEW(arena, const char *, paths.count)};
    return index->guids != NULL;
}

tb_status unity_project_open(unity_project *self, job *work, const tb_asset_files *files,
                             tb_strings *missing) {
    tb_arena *arena = &work->arena;
    *self = (unity_project){
        work, missing, .loaded = TB_NEW(arena, const tb_engine_material *, files->materials.count)};
    bool started = self->loaded && start_index(&self->images, files->images, arena) &&
                   start_index(&self->materials, files->materials, arena) &&
                   start_index(&self->shaders, files->shaders, arena);
    return started ? TB_OK : tb_out_of_memory(&work->log);
}

tb_status unity_guid_of(unity_project *self, guid_index *index, size_t number, const char **guid) {
    job *work = self->work;
    if (!index->guids[number]) {
        TB_TRY(tb_carry_on(&work->log));
        tb_arena scratch = {0};
        const char *path = tb_arena_format(&scratch, "%s.meta", index->paths.items[number]);
        tb_span text = {0};
        const char *found = NULL;
        tb_status status = path ? job_read(work, path, &scratch, &text, NULL) : TB_OUT_OF_MEMORY;
        status = status == TB_OK ? tb_unity_read_guid(text, &work->arena, &found, NULL) : status;
        tb_arena_free(&scratch);
        TB_TRY(tb_forgive(status, &work->log));
        index->guids[number] = found ? found : "";
    }
    *guid = index->guids[number];
    return TB_OK;
}

tb_status unity_find_guid(unity_project *self, guid_index *index, const char *guid, long *number) {
    *number = -1;
    for (size_t i = 0; guid && i < index->paths.count && *number < 0; i++) {
        const char *own = NULL;
        TB_TRY(unity_guid_of(self, index, i, &own));
        *number = strcmp(own, guid) == 0 ? (long)i : -1;
    }
    return TB_OK;
}

/* `read` says whether there is a material. */
static tb_status read_one(unity_project *self, size_t number, tb_unity_material *material,
                          bool *read) {
    job *work = self->work;
    const char *path = self->materials.paths.items[number];
    tb_arena scratch = {0};
    tb_log log = {0};
    tb_span text = {0};
    tb_status status = job_read(work, path, &scratch, &text, &log);
    status = status == TB_OK ? tb_unity_read_material(text, &work->arena, material, &log) : status;
    tb_arena_free(&scratch);
    *read = status == TB_OK;
    return unity_note_failure(work, self->missing, status, path, &log);
}

/* A variant holds only what it changes. Its own properties stay first, where they are found first.
 */
static bool inherit(tb_arena *arena, tb_unity_material *child, const tb_unity_material *parent) {
    tb_engine_material *own = &child->values;
    tb_property *all =
        TB_NEW(arena, tb_property, own->property_count + parent->values.property_count);
    size_t count = 0;
    for (size_t i = 0; all && i < own->property_count; i++) {
        all[count++] = own->properties[i];
    }
    for (size_t i = 0; all && i < parent->values.property_count; i++) {
        const tb_property *property = &parent->values.properties[i];
        bool is_replaced = property->type == TB_TEXTURE_PROPERTY &&
                           tb_property_find(own, property->type, property->name);
        if (!is_replaced) {
            all[count++] = *property;
        }
    }
    own->properties = all;
    own->property_count = count;
    own->queue = own->queue < 0 ? parent->values.queue : own->queue;
    child->parent_guid = parent->parent_guid;
    return all != NULL;
}

static tb_status apply_shader(unity_project *self, tb_unity_material *material) {
    job *work = self->work;
    long number = -1;
    TB_TRY(unity_find_guid(self, &self->shaders, material->shader_guid, &number));
    if (number < 0) {
        return TB_OK;
    }
    const char *path = self->shaders.paths.items[number];
    tb_arena scratch = {0};
    tb_log log = {0};
    tb_span text = {0};
    tb_unity_shader shader = {0};
    tb_status status = job_read(work, path, &scratch, &text, &log);
    status = status == TB_OK ? tb_unity_read_shader(text, &scratch, &shader, &log) : status;
    tb_engine_material *values = &material->values;
    if (status == TB_OK && shader.properties.count > 0) {
        size_t kept = 0;
        for (size_t i = 0; i < values->property_count; i++) {
            if (tb_strings_have(shader.properties, values->properties[i].name)) {
                values->properties[kept++] = values->properties[i];
            }
        }
        values->property_count = kept;
        values->queue = values->queue < 0 ? shader.queue : values->queue;
        values->never_culls = shader.never_culls;
        values->has_shader = true;
    }
    tb_arena_free(&scratch);
    return unity_note_failure(work, self->missing, status, path, &log);
}

static tb_status complete(unity_project *self, tb_unity_material *material) {
    for (int i = 0; i < MOST_PARENTS && material->parent_guid; i++) {
        long number = -1;
        bool read = false;
        tb_unity_material parent;
        TB_TRY(unity_find_guid(self, &self->materials, material->parent_guid, &number));
        TB_TRY(number < 0 ? TB_OK : read_one(self, (size_t)number, &parent, &read));
        if (!read) {
            break;
        }
        if (!inherit(&self->work->arena, material, &parent)) {
            return tb_out_of_memory(&self->work->log);
        }
    }
    TB_TRY(apply_shader(self, material));
    for (size_t i = 0; i < material->values.property_count; i++) {
        tb_property *property = &material->values.properties[i];
        long number = -1;
        TB_TRY(unity_find_guid(self, &self->images, property->guid, &number));
        property->path = number < 0 ? NULL : self->images.paths.items[number];
    }
    return TB_OK;
}

tb_status unity_material(unity_project *self, size_t number, const tb_engine_material **material) {
    static const tb_engine_material unreadable = {0};
    if (!self->loaded[number]) {
        tb_unity_material *made = TB_NEW(&self->work->arena, tb_unity_material, 1);
        bool read = false;
        TB_TRY(made ? read_one(self, number, made, &read) : tb_out_of_memory(&self->work->log));
        TB_TRY(read ? complete(self, made) : TB_OK);
        made->values.path = self->materials.paths.items[number];
        self->loaded[number] = read ? &made->values : &unreadable;
    }
    *material = self->loaded[number] == &unreadable ? NULL : self->loaded[number];
    return TB_OK;
}
