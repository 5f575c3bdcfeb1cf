/* A whole scene as a new GLB: its nodes and skins. */
#include "formats/gltf/encode.h"

#include "formats/gltf/save.h"
#include "formats/gltf/uri.h"

#include <string.h>

json_t *tb_gltf_number_list(const void *floats, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        float value = 0;
        memcpy(&value, (const uint8_t *)floats + i * sizeof value, sizeof value);
        if (json_array_append_new(list, json_real(isfinite(value) ? value : 0)) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

json_t *tb_gltf_string(tb_gltf_store *store, const char *text) {
    json_t *string = json_string(text);
    if (string) {
        return string;
    }
    const char *escaped = tb_uri_from_path(store->arena, text);
    return escaped ? json_string(escaped) : NULL;
}

void tb_gltf_put_name(tb_gltf_store *store, json_t *object, const char *name) {
    if (name && *name) {
        tb_gltf_put(store, object, "name", tb_gltf_string(store, name));
    }
}

static void to_columns(const tb_affine *m, float columns[GLTF_MATRIX_SIZE]) {
    const float all[GLTF_MATRIX_SIZE] = {
        m->x.x, m->x.y, m->x.z, 0, m->y.x,      m->y.y,      m->y.z,      0,
        m->z.x, m->z.y, m->z.z, 0, m->origin.x, m->origin.y, m->origin.z, 1};
    memcpy(columns, all, sizeof all);
}

static bool is_identity(const tb_affine *m) {
    float columns[GLTF_MATRIX_SIZE];
    to_columns(m, columns);
    bool same = true;
    for (int i = 0; i < GLTF_MATRIX_SIZE; i++) {
        same = same && columns[i] == (i % 4 == i / 4 ? 1.0F : 0.0F);
    }
    return same;
}

static json_t *node_at(const tb_gltf_store *store, size_t index) {
    return json_array_get(tb_gltf_list(store->gltf, "nodes"), index);
}

static size_t add_node(tb_gltf_store *store, const char *name, const tb_affine *transform) {
    json_t *json = json_object();
    tb_gltf_put_name(store, json, name);
    if (!is_identity(transform)) {
        float columns[GLTF_MATRIX_SIZE];
        to_columns(transform, columns);
        tb_gltf_put(store, json, "matrix", tb_gltf_number_list(columns, GLTF_MATRIX_SIZE));
    }
    return tb_gltf_append(store, store->gltf->root, "nodes", json);
}

/* The node's mesh with the node's materials. `encoded` holds each mesh's bare JSON, once made. */
static tb_status show_mesh(tb_gltf_store *store, const tb_scene *scene, uint32_t index,
                           json_t *encoded, tb_log *log) {
    const tb_node *node = &scene->nodes[index];
    const tb_mesh *mesh = &scene->meshes[node->mesh];
    bool skinned = node->skin >= 0 && mesh->influences;
    json_t *bare = json_array_get(encoded, (size_t)node->mesh);
    if (json_object_size(bare) == 0) {
        TB_TRY(tb_gltf_encode_mesh(store, scene, mesh, skinned, bare, log));
    }
    json_t *json = json_deep_copy(bare);
    for (uint32_t run = 0, primitive = 0; run < mesh->run_count; run++) {
        int material = tb_run_material(node, &mesh->runs[run]);
        if (material >= 0 && mesh->runs[run].face_count > 0) {
            tb_gltf_put_whole(store, json_array_get(json_object_get(json, "primitives"), primitive),
                              "material", (size_t)material);
        }
        primitive += mesh->runs[run].face_count > 0;
    }
    size_t holder = index;
    if (!skinned && !is_identity(&node->geometry)) {
        holder = add_node(store, mesh->name, &node->geometry);
        tb_gltf_append(store, node_at(store, index), "children", json_integer((json_int_t)holder));
    }
    tb_gltf_put_whole(store, node_at(store, holder), "mesh",
                      tb_gltf_append(store, store->gltf->root, "meshes", json));
    if (skinned) {
        tb_gltf_put_whole(store, node_at(store, holder), "skin", (size_t)node->skin);
    }
    return TB_OK;
}

/* Nodes keep their numbers. The scene's root transform goes into those at the top. */
static tb_status encode_nodes(tb_gltf_store *store, const tb_scene *scene, json_t *encoded,
                              tb_log *log) {
    json_t *shown = json_object();
    tb_gltf_put_whole(store, store->gltf->root, "scene",
                      tb_gltf_append(store, store->gltf->root, "scenes", shown));
    for (uint32_t i = 0; i < scene->node_count && !store->failed; i++) {
        const tb_node *node = &scene->nodes[i];
        tb_affine local =
            node->parent < 0 ? tb_affine_multiply(scene->root, node->local) : node->local;
        add_node(store, node->name, &local);
    }
    for (uint32_t i = 0; i < scene->node_count && !store->failed; i++) {
        const tb_node *node = &scene->nodes[i];
        if (node->parent < 0) {
            tb_gltf_append(store, shown, "nodes", json_integer(i));
        } else {
            tb_gltf_append(store, node_at(store, (size_t)node->parent), "children",
                           json_integer(i));
        }
        if (node->mesh >= 0 && !node->hidden && scene->meshes[node->mesh].face_count > 0) {
            TB_TRY(show_mesh(store, scene, i, encoded, log));
        }
    }
    return TB_OK;
}

static json_t *encode_skin(tb_gltf_store *store, const tb_skin *skin) {
    json_t *json = json_object();
    float *matrices = tb_gltf_room(store, skin->joint_count, GLTF_MATRIX_SIZE * sizeof *matrices);
    for (size_t i = 0; matrices && i < skin->joint_count; i++) {
        tb_gltf_append(store, json, "joints", json_integer(tb_max_int(skin->joints[i], 0)));
        to_columns(&skin->inverse_binds[i], matrices + i * GLTF_MATRIX_SIZE);
    }
    size_t index = 0;
    tb_gltf_set_array(store, tb_gltf_claim(store, NULL, 0, &index), matrices, skin->joint_count,
                      GLTF_FLOAT, GLTF_MATRIX_SIZE, 0);
    tb_gltf_put_whole(store, json, "inverseBindMatrices", index);
    return json;
}

static tb_status encode_scene(tb_gltf_store *store, const tb_scene *scene, tb_log *log) {
    json_t *encoded = json_object();
    tb_gltf_put(store, store->gltf->root, "asset",
                json_pack("{ss ss}", "version", "2.0", "generator", "toonbake"));
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        tb_gltf_append(store, encoded, "meshes", json_object());
    }
    tb_status status = encode_nodes(store, scene, json_object_get(encoded, "meshes"), log);
    json_decref(encoded);
    for (uint32_t i = 0; i < scene->skin_count; i++) {
        tb_gltf_append(store, store->gltf->root, "skins", encode_skin(store, &scene->skins[i]));
    }
    tb_gltf_encode_materials(store, scene);
    return status;
}

static tb_status encode_file(tb_model *owner, const tb_scene *scene, json_t *extras,
                             const char *path, tb_model_files *files, tb_log *log) {
    tb_gltf gltf = {.model = owner, .root = json_object()};
    tb_gltf_store store;
    tb_status status = tb_gltf_store_open(&gltf, &store, log);
    if (status == TB_OK) {
        status = encode_scene(&store, scene, log);
    }
    if (status == TB_OK && extras) {
        tb_gltf_put(&store, gltf.root, "extras", json_incref(extras));
    }
    if (status == TB_OK) {
        status = tb_gltf_save(&store, path, true, files, log);
    }
    tb_gltf_store_close(&store);
    json_decref(gltf.root);
    return status;
}

tb_status tb_gltf_encode(tb_model *owner, const tb_scene *scene, const char *path,
                         tb_model_files *files, tb_log *log) {
    return encode_file(owner, scene, NULL, path, files, log);
}

tb_status tb_scene_encode_glb(const tb_scene *scene, tb_buffer *file, tb_log *log) {
    return tb_scene_encode_sealed_glb(scene, NULL, NULL, file, log);
}

static tb_status join_pieces(const tb_output *output, tb_buffer *file, tb_log *log) {
    size_t size = 0;
    for (size_t i = 0; i < output->piece_count; i++) {
        size += output->pieces[i].size;
    }
    tb_buffer_reserve(file, size);
    for (size_t i = 0; i < output->piece_count; i++) {
        TB_TRY(tb_carry_on(log));
        tb_buffer_append(file, output->pieces[i].data, output->pieces[i].size);
    }
    return file->failed ? tb_out_of_memory(log) : TB_OK;
}

tb_status tb_scene_encode_sealed_glb(const tb_scene *scene, const char *kind, json_t *extras,
                                     tb_buffer *file, tb_log *log) {
    tb_model owner = {.path = "scene.glb"};
    tb_model_files files = {.kind = kind};
    tb_status status = encode_file(&owner, scene, extras, owner.path, &files, log);
    status = status == TB_OK ? join_pieces(&files.outputs[0], file, log) : status;
    tb_model_free(&owner);
    return status;
}
