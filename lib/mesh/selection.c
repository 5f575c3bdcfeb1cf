/* Which runs of faces a part's name stands for. */
#include "mesh/selection.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define LIST_SIZE 700 /* bytes of names, for each of two lists in one message */

/* A piece of what the user typed: all of it, or one side of a slash. */
typedef struct typed_name {
    const char *text;
    size_t size;
    bool is_pattern;
} typed_name;

static bool fits(typed_name typed, const char *name) {
    if (typed.is_pattern) {
        return tb_fits_pattern((tb_span){(const uint8_t *)typed.text, typed.size},
                               tb_span_of(name));
    }
    return typed.size > 0 && strncmp(typed.text, name, typed.size) == 0 && !name[typed.size];
}

/* The N of NAME#N, or 0 if that is not what was typed. */
static long typed_number(typed_name typed, const char *name) {
    size_t length = strlen(name);
    if (typed.size < length + 2 || strncmp(typed.text, name, length) != 0 ||
        typed.text[length] != '#') {
        return 0;
    }
    const char *digits = typed.text + length + 1;
    return digits + strspn(digits, "0123456789") == typed.text + typed.size
               ? strtol(digits, NULL, 10)
               : 0;
}

/* How many materials before `end` have this one's name. */
static long count_namesakes(const tb_scene *scene, int material, uint32_t end) {
    long count = 0;
    for (uint32_t i = 0; i < end; i++) {
        count += strcmp(scene->materials[i].name, scene->materials[material].name) == 0;
    }
    return count;
}

const char *tb_material_label(const tb_scene *scene, int material, tb_arena *arena) {
    const char *name = scene->materials[material].name;
    if (name[0] && count_namesakes(scene, material, scene->material_count) == 1) {
        return name;
    }
    return tb_arena_format(arena, "%s#%ld", name,
                           count_namesakes(scene, material, (uint32_t)material + 1));
}

/* One reading of a part: as OWNER/MATERIAL, or with both the same, as either of the two. */
typedef struct reading {
    const tb_scene *scene;
    typed_name owner;
    typed_name material;
    bool needs_both;
    bool *materials; /* by material: whether it is named */
    tb_arena *arena;
    tb_selection *selection;
    bool matched;
} reading;

static bool select_in_node(reading *self, const tb_node *node, bool owner_named) {
    const tb_mesh *mesh = &self->scene->meshes[node->mesh];
    bool **runs = &self->selection->runs[node->mesh];
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        int material = tb_run_material(node, &mesh->runs[i]);
        bool named = material >= 0 && self->materials[material];
        if (self->needs_both ? owner_named && named : owner_named || named) {
            *runs = *runs ? *runs : TB_NEW(self->arena, bool, mesh->run_count);
            if (!*runs) {
                return false;
            }
            (*runs)[i] = self->matched = true;
        }
    }
    return true;
}

/* False if memory runs out. Meshes come first, since some have no node. */
static bool select_reading(reading *self) {
    const tb_scene *scene = self->scene;
    bool may_fit_labels =
        self->material.is_pattern && memchr(self->material.text, '#', self->material.size);
    long seen = 0;
    for (uint32_t i = 0; i < scene->material_count; i++) {
        long number = typed_number(self->material, scene->materials[i].name);
        bool numbered = number > 0 && number == ++seen;
        const char *label = may_fit_labels ? tb_material_label(scene, (int)i, self->arena) : "";
        if (!label) {
            return false;
        }
        self->materials[i] = numbered || fits(self->material, scene->materials[i].name) ||
                             (may_fit_labels && fits(self->material, label));
    }
    tb_node bare = tb_node_defaults();
    seen = 0;
    for (uint32_t i = 0; i < scene->mesh_count + scene->node_count; i++) {
        bool is_node = i >= scene->mesh_count;
        bare.mesh = (int)i;
        const tb_node *node = is_node ? &scene->nodes[i - scene->mesh_count] : &bare;
        if (node->mesh < 0) {
            continue;
        }
        long number = node->name[0] ? typed_number(self->owner, node->name) : 0;
        bool named = (number > 0 && number == ++seen) || fits(self->owner, node->name) ||
                     fits(self->owner, scene->meshes[node->mesh].name);
        if (!select_in_node(self, node, named)) {
            return false;
        }
    }
    return true;
}

/* Names may hold slashes themselves, so each slash is tried as the parting one. */
static bool select_readings(reading *self, const char *part, bool is_pattern) {
    self->owner = self->material = (typed_name){part, strlen(part), is_pattern};
    self->needs_both = false;
    bool done = select_reading(self);
    self->needs_both = true;
    for (const char *slash = strchr(part, '/'); done && slash; slash = strchr(slash + 1, '/')) {
        self->owner.size = (size_t)(slash - part);
        self->material = (typed_name){slash + 1, strlen(slash + 1), is_pattern};
        self->needs_both = self->material.size > 0;
        done = select_reading(self);
    }
    return done;
}

static tb_status add_part(const tb_scene *scene, const char *part, tb_arena *arena,
                          tb_selection *selection, bool *matched, tb_log *log) {
    reading self = {scene, .materials = TB_NEW(arena, bool, scene->material_count), .arena = arena,
                    .selection = selection};
    bool done = self.materials && select_readings(&self, part, false);
    if (done && !self.matched && strpbrk(part, "*?")) {
        done = select_readings(&self, part, true);
    }
    *matched = self.matched;
    return done ? TB_OK : tb_out_of_memory(log);
}

tb_status tb_scene_match(const tb_scene *scene, const char *part, tb_arena *arena,
                         tb_selection *selection, bool *matched, tb_log *log) {
    *selection = (tb_selection){TB_NEW(arena, bool *, scene->mesh_count)};
    return selection->runs ? add_part(scene, part, arena, selection, matched, log)
                           : tb_out_of_memory(log);
}

static void list_name(tb_buffer *list, const char *name, tb_nearest *nearest) {
    if (!name[0]) {
        return;
    }
    tb_nearest_offer(nearest, name);
    if (list->size < LIST_SIZE) {
        tb_buffer_print(list, "%s%.100s", list->size > 0 ? ", " : "", name);
        tb_buffer_print(list, "%s", list->size < LIST_SIZE ? "" : ", ...");
    }
}

static tb_status no_such_part(const tb_scene *scene, const char *part, tb_arena *arena,
                              tb_log *log) {
    tb_nearest nearest = {.typed = part};
    tb_buffer meshes = {0};
    tb_buffer materials = {0};
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const tb_node *node = &scene->nodes[i];
        if (node->mesh >= 0) {
            const char *mesh = scene->meshes[node->mesh].name;
            list_name(&meshes, node->name, &nearest);
            list_name(&meshes, strcmp(mesh, node->name) != 0 ? mesh : "", &nearest);
        }
    }
    for (uint32_t i = 0; i < scene->material_count; i++) {
        bool listed = materials.size < LIST_SIZE;
        const char *label = listed ? tb_material_label(scene, (int)i, arena) : NULL;
        list_name(&materials, label ? label : scene->materials[i].name, &nearest);
    }
    tb_set_error(log, "no part is named '%s'%s%s%s Meshes and nodes: %s. Materials: %s", part,
                 nearest.best ? "; did you mean '" : "", nearest.best ? nearest.best : "",
                 nearest.best ? "'?" : ".", meshes.size ? tb_buffer_text(&meshes) : "none named",
                 materials.size ? tb_buffer_text(&materials) : "none named");
    tb_buffer_free(&meshes);
    tb_buffer_free(&materials);
    return TB_BAD_INPUT;
}

static tb_status select_all(const tb_scene *scene, tb_arena *arena, tb_selection *selection,
                            tb_log *log) {
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        uint32_t count = scene->meshes[i].run_count;
        if (count > 0 && !(selection->runs[i] = TB_NEW(arena, bool, count))) {
            return tb_out_of_memory(log);
        }
        for (uint32_t run = 0; run < count; run++) {
            selection->runs[i][run] = true;
        }
    }
    return TB_OK;
}

tb_status tb_scene_select(const tb_scene *scene, const char *const *parts, size_t part_count,
                          tb_arena *arena, tb_selection *selection, tb_log *log) {
    *selection = (tb_selection){TB_NEW(arena, bool *, scene->mesh_count)};
    if (!selection->runs) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < part_count; i++) {
        bool matched = false;
        TB_TRY(add_part(scene, parts[i], arena, selection, &matched, log));
        if (!matched) {
            return no_such_part(scene, parts[i], arena, log);
        }
    }
    return part_count > 0 ? TB_OK : select_all(scene, arena, selection, log);
}
