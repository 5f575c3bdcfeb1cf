#include "jobs/character_prefabs.h"

#include "base/session.h"

#define LONGEST_WAY 4096

/* The ids that Unity may have given to a node's renderer or to its mesh. */
typedef struct node_ids {
    int64_t ids[6];
} node_ids;

static void print_way(const tb_scene *scene, int node, int top, char way[LONGEST_WAY]) {
    int chain[TB_MAX_NESTING];
    int depth = 0;
    for (; node >= 0 && node != top && depth < TB_MAX_NESTING; node = scene->nodes[node].parent) {
        chain[depth++] = node;
    }
    tb_format(way, LONGEST_WAY, "//RootNode/root");
    while (depth > 0) {
        size_t length = strlen(way);
        tb_format(way + length, LONGEST_WAY - length, "/%s", scene->nodes[chain[--depth]].name);
    }
}

/* A model's only top node becomes the root itself, unless the hierarchy is preserved. */
static node_ids ids_of(const tb_scene *scene, int node) {
    static const char *const renderers[] = {"SkinnedMeshRenderer", "MeshRenderer"};
    const tb_node *shown = &scene->nodes[node];
    node_ids made = {{tb_unity_object_id("Mesh", shown->name),
                      tb_unity_object_id("Mesh", scene->meshes[shown->mesh].name)}};
    int top = node;
    while (scene->nodes[top].parent >= 0) {
        top = scene->nodes[top].parent;
    }
    for (int i = 0; i < 4; i++) {
        char way[LONGEST_WAY];
        print_way(scene, node, i < 2 ? -1 : top, way);
        size_t length = strlen(way);
        tb_format(way + length, sizeof way - length, "/%s", renderers[i % 2]);
        made.ids[2 + i] = tb_unity_object_id(renderers[i % 2], way);
    }
    return made;
}

/* An id is surer than a name, since an unpacked object may have been renamed. */
static int node_for(const tb_scene *scene, const node_ids *ids, const tb_unity_model *meta,
                    const tb_unity_assignment *given) {
    const char *name = given->name;
    for (size_t i = 0; i < meta->name_count; i++) {
        name = meta->names[i].id == given->id ? meta->names[i].name : name;
    }
    int named = -1;
    for (uint32_t i = 0; i < scene->node_count; i++) {
        if (scene->nodes[i].mesh < 0) {
            continue;
        }
        for (size_t k = 0; k < TB_COUNT(ids[i].ids); k++) {
            if (ids[i].ids[k] == given->id) {
                return (int)i;
            }
        }
        named = named < 0 && name && strcmp(name, scene->nodes[i].name) == 0 ? (int)i : named;
    }
    return named;
}

/* Unity numbers a renderer's slots in the order in which the polygons first use them. */
static tb_mesh_run *run_of_slot(const tb_mesh *mesh, int slot, bool *seen, size_t slots) {
    memset(seen, 0, slots);
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        size_t own = (size_t)tb_clamp_int(mesh->runs[i].material_slot, 0, (int)slots - 1);
        if (!seen[own] && slot-- == 0) {
            return &mesh->runs[i];
        }
        seen[own] = true;
    }
    return NULL;
}

/* A node with no materials gets one slot, for all of its polygons. */
static bool give_a_slot(tb_model *model, tb_node *node) {
    const tb_mesh *mesh = &model->scene.meshes[node->mesh];
    node->materials = TB_NEW(&model->arena, int, 1);
    if (!node->materials) {
        return false;
    }
    node->materials[0] = -1;
    node->material_count = 1;
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        mesh->runs[i].material_slot = 0;
    }
    return true;
}

static void assign(tb_scene *scene, const tb_node *node, int *material, const char *guid,
                   prefab_links *links) {
    if (*material >= 0 &&
        (!links->guids[*material] || strcmp(links->guids[*material], guid) == 0)) {
        links->guids[*material] = guid;
        return;
    }
    const char *name = *material >= 0 ? scene->materials[*material].name : node->name;
    for (uint32_t i = 0; i < scene->material_count; i++) {
        /* A split material shares its name's very text with the one that it came from. */
        if (scene->materials[i].name == name && links->guids[i] &&
            strcmp(links->guids[i], guid) == 0) {
            *material = (int)i;
            return;
        }
    }
    tb_material *made = &scene->materials[scene->material_count];
    *made = *material >= 0 ? scene->materials[*material] : tb_material_defaults();
    made->name = name;
    *material = (int)scene->material_count++;
    links->guids[*material] = guid;
}

/* Of several instances in one scene, the first has its way. */
static bool repeats(const tb_unity_assignments *given, size_t index) {
    for (size_t i = 0; i < index; i++) {
        if (given->items[i].id == given->items[index].id &&
            given->items[i].slot == given->items[index].slot) {
            return true;
        }
    }
    return false;
}

static bool apply(const tb_unity_assignments *given, const tb_unity_model *meta, tb_model *model,
                  prefab_links *links) {
    tb_scene *scene = &model->scene;
    size_t room = scene->material_count + given->count;
    tb_material *materials = TB_NEW(&model->arena, tb_material, room);
    node_ids *ids = TB_NEW(&model->arena, node_ids, scene->node_count);
    links->guids = TB_NEW(&model->arena, const char *, room);
    if (!materials || !ids || !links->guids) {
        return false;
    }
    for (uint32_t i = 0; i < scene->material_count; i++) {
        materials[i] = scene->materials[i];
    }
    scene->materials = materials;
    for (uint32_t i = 0; i < scene->node_count; i++) {
        ids[i] = scene->nodes[i].mesh >= 0 ? ids_of(scene, (int)i) : (node_ids){0};
    }
    for (size_t i = 0; i < given->count && !tb_cancelled(); i++) {
        int found = repeats(given, i) ? -1 : node_for(scene, ids, meta, &given->items[i]);
        if (found < 0) {
            continue;
        }
        tb_node *node = &scene->nodes[found];
        bool *seen = TB_NEW(&model->arena, bool, node->material_count + 1);
        if (!seen || (node->material_count == 0 && !give_a_slot(model, node))) {
            return false;
        }
        const tb_mesh_run *run = run_of_slot(&scene->meshes[node->mesh], given->items[i].slot, seen,
                                             node->material_count);
        if (run && run->material_slot >= 0 && (uint32_t)run->material_slot < node->material_count) {
            assign(scene, node, &node->materials[run->material_slot], given->items[i].guid, links);
        }
    }
    return true;
}

tb_status prefab_links_read(unity_project *project, tb_strings prefabs, const tb_unity_model *meta,
                            tb_model *model, prefab_links *links) {
    job *work = project->work;
    *links = (prefab_links){0};
    for (size_t i = 0; meta->guid && i < prefabs.count; i++) {
        TB_TRY(tb_carry_on(&work->log));
        tb_arena scratch = {0};
        tb_log log = {0};
        tb_span text = {0};
        tb_unity_assignments given = {0};
        tb_status status = job_read(work, prefabs.items[i], &scratch, &text, &log);
        if (status == TB_OK && tb_unity_mentions(text, meta->guid)) {
            status = tb_unity_read_prefab(text, meta->guid, &work->arena, &given, &log);
        }
        tb_arena_free(&scratch);
        TB_TRY(unity_note_failure(work, project->missing, status, prefabs.items[i], &log));
        if (status == TB_OK && given.count > 0) {
            links->path = prefabs.items[i];
            return apply(&given, meta, model, links) ? tb_carry_on(&work->log)
                                                     : tb_out_of_memory(&work->log);
        }
    }
    return TB_OK;
}
