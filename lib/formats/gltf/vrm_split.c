#include "formats/gltf/vrm_split.h"

#include "mesh/selection.h"

static bool has_material(const json_t *primitive, size_t material) {
    return tb_gltf_whole(json_object_get(primitive, "material"), -1) == (int64_t)material;
}

static uint32_t count_selected(const tb_scene *scene, const tb_selection *selection, uint32_t mesh,
                               uint32_t run) {
    const tb_mesh_run *faces = &scene->meshes[mesh].runs[run];
    uint32_t count = 0;
    for (uint32_t i = 0; i < faces->face_count; i++) {
        count += tb_face_selected(selection, mesh, run, faces->first_face + i);
    }
    return count;
}

static bool is_shared(const tb_gltf *gltf, size_t material, const tb_selection *selection) {
    const tb_scene *scene = &gltf->model->scene;
    for (uint32_t mesh = 0; mesh < scene->mesh_count; mesh++) {
        for (uint32_t run = 0; run < scene->meshes[mesh].run_count; run++) {
            uint32_t faces = scene->meshes[mesh].runs[run].face_count;
            if (has_material(gltf->primitives[mesh][run].json, material) &&
                count_selected(scene, selection, mesh, run) < faces) {
                return true;
            }
        }
    }
    return false;
}

/* Each bind in an expression's list whose `key` is `from` gets a twin with `to`. */
static void copy_binds(tb_gltf_store *store, json_t *expression, const char *list, const char *key,
                       const json_t *from, const json_t *to) {
    const json_t *binds = json_object_get(expression, list);
    size_t count = json_array_size(binds);
    for (size_t i = 0; i < count; i++) {
        if (json_equal(json_object_get(json_array_get(binds, i), key), from)) {
            json_t *twin = json_deep_copy(json_array_get(binds, i));
            tb_gltf_put(store, twin, key, json_copy((json_t *)to));
            tb_gltf_append(store, expression, list, twin);
        }
    }
}

static void bind_copy(tb_gltf_store *store, size_t material, size_t copy) {
    static const char *const groups[] = {"preset", "custom"};
    const json_t *vrm = tb_gltf_extension(store->gltf->root, "VRMC_vrm");
    json_t *from = json_integer((json_int_t)material);
    json_t *to = json_integer((json_int_t)copy);
    store->failed |= !from;
    for (size_t i = 0; i < TB_COUNT(groups); i++) {
        json_t *group = json_object_get(json_object_get(vrm, "expressions"), groups[i]);
        for (void *at = json_object_iter(group); at; at = json_object_iter_next(group, at)) {
            json_t *expression = json_object_iter_value(at);
            copy_binds(store, expression, "materialColorBinds", "material", from, to);
            copy_binds(store, expression, "textureTransformBinds", "material", from, to);
        }
    }
    json_decref(from);
    json_decref(to);
}

/* VRM 0.x has a second list in the materials' order, and binds them by name. */
static void copy_old_material(tb_gltf_store *store, size_t material, size_t copy) {
    const json_t *materials = tb_gltf_list(store->gltf, "materials");
    json_t *list = tb_vrm_old_materials(store->gltf);
    for (size_t i = json_array_size(list); !store->failed && i < copy; i++) {
        store->failed |=
            0 != json_array_append_new(list,
                                       json_pack("{ss ss}", "name",
                                                 tb_gltf_text(json_array_get(materials, i), "name"),
                                                 "shader", "VRM_USE_GLTFSHADER"));
    }
    json_t *name = json_object_get(json_array_get(materials, copy), "name");
    json_t *twin = json_deep_copy(json_array_get(list, material));
    tb_gltf_put(store, twin, "name", json_copy(name));
    store->failed |= json_array_insert_new(list, copy, twin) != 0;
    const json_t *vrm = tb_gltf_extension(store->gltf->root, "VRM");
    const json_t *groups =
        json_object_get(json_object_get(vrm, "blendShapeMaster"), "blendShapeGroups");
    for (size_t i = 0; i < json_array_size(groups); i++) {
        copy_binds(store, json_array_get(groups, i), "materialValues", "materialName",
                   json_object_get(json_array_get(materials, material), "name"), name);
    }
}

static size_t copy_material(tb_gltf_store *store, size_t material) {
    const json_t *materials = tb_gltf_list(store->gltf, "materials");
    json_t *twin = json_deep_copy(json_array_get(materials, material));
    tb_gltf_put(store, twin, "name",
                json_sprintf("%s_face%u", tb_gltf_text(twin, "name"),
                             (unsigned)json_array_size(materials)));
    size_t copy = tb_gltf_append(store, store->gltf->root, "materials", twin);
    bind_copy(store, material, copy);
    if (json_array_size(tb_vrm_old_materials(store->gltf)) > material) {
        copy_old_material(store, material, copy);
    }
    return copy;
}

/* Leaves the primitive with those faces of a run that are selected, or with those that are not. */
static void keep_faces(tb_gltf_store *store, const tb_selection *selection, uint32_t mesh,
                       uint32_t run, bool selected, json_t *primitive) {
    const tb_mesh *source = &store->gltf->model->scene.meshes[mesh];
    const tb_mesh_run *faces = &source->runs[run];
    const tb_gltf_primitive *origin = &store->gltf->primitives[mesh][run];
    const tb_gltf_primitive *shared = &store->gltf->primitives[mesh][origin->leader];
    uint32_t *indices = tb_gltf_room(store, faces->face_count, 3 * sizeof *indices);
    size_t count = 0;
    for (uint32_t corner = tb_run_start(source, faces);
         indices && corner < tb_run_end(source, faces); corner++) {
        if (tb_face_selected(selection, mesh, run, corner / 3) == selected) {
            indices[count++] = source->corner_vertices[corner] - shared->first_vertex;
        }
    }
    size_t index = 0;
    json_t *accessor =
        tb_gltf_claim(store, selected ? NULL : json_object_get(primitive, "indices"), 1, &index);
    tb_gltf_set_indices(store, accessor, indices, count, shared->vertex_count);
    tb_gltf_put_whole(store, primitive, "indices", index);
    tb_gltf_put_whole(store, primitive, "mode", GLTF_TRIANGLES);
}

/* Returns a new primitive with the selected faces of a run, which keeps the others. */
static json_t *split_run(tb_gltf_store *store, const tb_selection *selection, uint32_t mesh,
                         uint32_t run) {
    json_t *rest = store->gltf->primitives[mesh][run].json;
    json_t *owner = json_array_get(tb_gltf_list(store->gltf, "meshes"), mesh);
    size_t place = tb_gltf_append(store, owner, "primitives", json_deep_copy(rest));
    json_t *part = json_array_get(json_object_get(owner, "primitives"), place);
    keep_faces(store, selection, mesh, run, true, part);
    keep_faces(store, selection, mesh, run, false, rest);
    return part;
}

static void drop_tangents(json_t *primitive) {
    const json_t *targets = json_object_get(primitive, "targets");
    json_object_del(json_object_get(primitive, "attributes"), "TANGENT");
    for (size_t i = 0; i < json_array_size(targets); i++) {
        json_object_del(json_array_get(targets, i), "TANGENT");
    }
}

size_t tb_vrm_set_apart(tb_gltf_store *store, size_t material, const tb_selection *selection) {
    const tb_gltf *gltf = store->gltf;
    const tb_scene *scene = &gltf->model->scene;
    size_t own = is_shared(gltf, material, selection) ? copy_material(store, material) : material;
    for (uint32_t mesh = 0; mesh < scene->mesh_count; mesh++) {
        for (uint32_t run = 0; run < scene->meshes[mesh].run_count; run++) {
            uint32_t count = count_selected(scene, selection, mesh, run);
            if (count > 0) {
                json_t *primitive = count < scene->meshes[mesh].runs[run].face_count
                                        ? split_run(store, selection, mesh, run)
                                        : gltf->primitives[mesh][run].json;
                tb_gltf_put_whole(store, primitive, "material", own);
                drop_tangents(primitive);
            }
        }
    }
    return own;
}
