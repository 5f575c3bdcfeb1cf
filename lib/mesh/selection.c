/* Which runs of faces a --part names. */
#include "base/text.h"
#include "mesh/scene.h"

#include <string.h>

#define LIST_SIZE 700 /* bytes of names, for each of two lists in one message */

static bool names_run(const char *part, const char *owner, const char *material) {
    size_t length = strlen(owner);
    if (length == 0 || strncmp(part, owner, length) != 0) {
        return false;
    }
    return !part[length] || (part[length] == '/' && strcmp(part + length + 1, material) == 0);
}

static tb_status select_in_node(const tb_scene *scene, const tb_node *node, const char *part,
                                tb_arena *arena, tb_selection *selection, bool *matched) {
    const tb_mesh *mesh = &scene->meshes[node->mesh];
    bool **runs = &selection->runs[node->mesh];
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        int index = tb_run_material(node, &mesh->runs[i]);
        const char *material = index >= 0 ? scene->materials[index].name : "";
        if (part && !names_run(part, mesh->name, material) &&
            !names_run(part, node->name, material) && !names_run(part, material, "")) {
            continue;
        }
        *runs = *runs ? *runs : TB_NEW(arena, bool, mesh->run_count);
        if (!*runs) {
            return TB_OUT_OF_MEMORY;
        }
        (*runs)[i] = true;
        *matched = true;
    }
    return TB_OK;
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

static tb_status no_such_part(const tb_scene *scene, const char *part, tb_log *log) {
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
        list_name(&materials, scene->materials[i].name, &nearest);
    }
    tb_set_error(log, "no part is named '%s'%s%s%s Meshes and nodes: %s. Materials: %s", part,
                 nearest.best ? "; did you mean '" : "", nearest.best ? nearest.best : "",
                 nearest.best ? "'?" : ".", meshes.size ? tb_buffer_text(&meshes) : "none named",
                 materials.size ? tb_buffer_text(&materials) : "none named");
    tb_buffer_free(&meshes);
    tb_buffer_free(&materials);
    return TB_BAD_INPUT;
}

/* A NULL part selects everything. Meshes come first, since some have no node. */
static tb_status select_part(const tb_scene *scene, const char *part, tb_arena *arena,
                             tb_selection *selection, tb_log *log) {
    bool matched = false;
    tb_node bare = tb_node_defaults();
    for (uint32_t i = 0; i < scene->mesh_count + scene->node_count; i++) {
        bare.mesh = (int)i;
        const tb_node *node = i < scene->mesh_count ? &bare : &scene->nodes[i - scene->mesh_count];
        if (node->mesh >= 0 &&
            select_in_node(scene, node, part, arena, selection, &matched) != TB_OK) {
            return tb_out_of_memory(log);
        }
    }
    return matched || !part ? TB_OK : no_such_part(scene, part, log);
}

tb_status tb_scene_select(const tb_scene *scene, const char *const *parts, size_t part_count,
                          tb_arena *arena, tb_selection *selection, tb_log *log) {
    selection->runs = TB_NEW(arena, bool *, scene->mesh_count);
    if (!selection->runs) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < part_count; i++) {
        TB_TRY(select_part(scene, parts[i], arena, selection, log));
    }
    return part_count > 0 ? TB_OK : select_part(scene, NULL, arena, selection, log);
}
