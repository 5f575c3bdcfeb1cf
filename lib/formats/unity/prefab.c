/* A prefab or a scene. It uses a model in one of two ways: as an instance with a list of changes,
 * or unpacked, with renderers of its own that show the model's meshes. A scene may be huge, so only
 * the objects that matter are parsed. */
#include "formats/unity/yaml.h"

#include "base/bytes.h"
#include "base/session.h"

#include <stdlib.h>

enum {
    GAME_OBJECT = 1,
    MESH_RENDERER = 23,
    MESH_FILTER = 33,
    SKINNED_RENDERER = 137,
    INSTANCE = 1001
};

/* A game object that shows one of the model's meshes. */
typedef struct holder {
    int64_t id;
    int64_t mesh;
    const char *name;
} holder;

typedef struct reading {
    tb_unity_reader reader;
    const char *model_guid;
    tb_buffer found;
    tb_buffer holders;
} reading;

static bool is_of_model(const reading *self, const tb_setting *line) {
    tb_span guid = tb_unity_field(line, "guid");
    return guid.size == strlen(self->model_guid) && tb_starts_with(guid, self->model_guid);
}

static int64_t file_id(const tb_setting *line) {
    return tb_unity_integer(tb_unity_field(line, "fileID"));
}

static void add(reading *self, int64_t id, const char *name, int64_t slot, const tb_setting *line) {
    const char *guid = tb_unity_guid(&self->reader, tb_unity_field(line, "guid"));
    if (guid && strcmp(guid, self->model_guid) != 0 && slot >= 0 && slot < TB_UNITY_MAX_ITEMS) {
        tb_unity_assignment made = {id, name, (int)slot, guid};
        tb_buffer_append(&self->found, &made, sizeof made);
    }
}

static void read_changes(reading *self, tb_setting *instance) {
    static const char slot_path[] = "m_Materials.Array.data[";
    tb_setting *list = tb_setting_find(instance, "m_Modification.m_Modifications");
    for (tb_setting *item = list; (item = tb_unity_next_child(list, item));) {
        const tb_setting *target = tb_setting_find(item, "target");
        const tb_setting *path = tb_setting_find(item, "propertyPath");
        const uint8_t *start = path ? tb_unity_search(path->value, slot_path) : NULL;
        if (start && is_of_model(self, target)) {
            start += strlen(slot_path);
            tb_span slot = {start, path->value.size - (size_t)(start - path->value.data)};
            add(self, file_id(target), NULL, tb_unity_integer(slot),
                tb_setting_find(item, "objectReference"));
        }
    }
}

static int by_id(const void *first, const void *second) {
    int64_t a = ((const holder *)first)->id;
    int64_t b = ((const holder *)second)->id;
    return (a > b) - (a < b);
}

static holder *find_holder(const reading *self, int64_t id) {
    holder key = {id};
    return bsearch(&key, self->holders.data, self->holders.size / sizeof key, sizeof key, by_id);
}

/* The three passes over the file, each of which needs what the one before has found. */
typedef enum pass { FIND_MESHES, FIND_NAMES, FIND_MATERIALS, PASS_COUNT } pass;

static bool matters(const reading *self, pass now, const tb_unity_object *object) {
    int type = object->class_id;
    if (now == FIND_MESHES) {
        return (type == INSTANCE || type == MESH_FILTER || type == SKINNED_RENDERER) &&
               tb_unity_mentions(object->text, self->model_guid);
    }
    return now == FIND_NAMES ? type == GAME_OBJECT && find_holder(self, object->id)
                             : type == MESH_RENDERER || type == SKINNED_RENDERER;
}

static void read_object(reading *self, pass now, const tb_unity_object *object, tb_setting *block) {
    int64_t owner = file_id(tb_setting_find(block, "m_GameObject"));
    const tb_setting *mesh = tb_setting_find(block, "m_Mesh");
    if (object->class_id == INSTANCE) {
        read_changes(self, block);
    } else if (now == FIND_MESHES && is_of_model(self, mesh)) {
        holder made = {owner, file_id(mesh)};
        tb_buffer_append(&self->holders, &made, sizeof made);
    } else if (now == FIND_NAMES) {
        find_holder(self, object->id)->name =
            tb_unity_text(&self->reader, tb_setting_find(block, "m_Name"));
    } else if (now == FIND_MATERIALS) {
        const holder *shows = find_holder(self, owner);
        const tb_setting *list = shows ? tb_setting_find(block, "m_Materials") : NULL;
        int64_t slot = 0;
        for (const tb_setting *item = list; shows && (item = tb_unity_next_child(list, item));) {
            add(self, shows->mesh, shows->name, slot++, item);
        }
    }
}

static tb_status read_pass(reading *self, pass now, tb_span text, tb_log *log) {
    tb_unity_object object;
    while (tb_unity_next_object(&text, &object)) {
        if (!matters(self, now, &object)) {
            continue;
        }
        TB_TRY(tb_carry_on(log));
        tb_settings_text tree;
        tb_status status = tb_settings_parse(TB_UNITY, object.text, &tree, log);
        if (status == TB_OK) {
            read_object(self, now, &object, tb_unity_next_child(&tree.root, &tree.root));
        }
        tb_arena_free(&tree.arena);
        TB_TRY(status);
    }
    return TB_OK;
}

tb_status tb_unity_read_prefab(tb_span text, const char *model_guid, tb_arena *arena,
                               tb_unity_assignments *assignments, tb_log *log) {
    *assignments = (tb_unity_assignments){0};
    TB_TRY(tb_unity_need_yaml(text, log));
    reading self = {{arena}, model_guid};
    tb_status status = read_pass(&self, FIND_MESHES, text, log);
    if (self.holders.size > 0) {
        qsort(self.holders.data, self.holders.size / sizeof(holder), sizeof(holder), by_id);
        for (int now = FIND_NAMES; now < PASS_COUNT && status == TB_OK; now++) {
            status = read_pass(&self, (pass)now, text, log);
        }
    }
    self.reader.out_of_memory |= self.holders.failed;
    tb_buffer_free(&self.holders);
    assignments->items =
        tb_unity_keep(&self.reader, &self.found, sizeof *assignments->items, &assignments->count);
    TB_TRY(status);
    return tb_unity_finish(&self.reader, assignments->count, log);
}
