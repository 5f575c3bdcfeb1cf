/* Reads a model, holds it to the guarantees of scene.h, poses it, patches it and reads that. */
#include "conventions/tag.h"
#include "formats/model_file.h"
#include "memory_files.h"
#include "mesh/surface.h"
#include "targets.h"

static bool none_or_below(int index, uint32_t count) {
    return index >= -1 && index < (int64_t)count;
}

/* Reads all of it, so that a sanitizer sees an array that is shorter than its count. */
static void touch(const void *data, size_t count, size_t size) {
    static volatile uint8_t sink;
    if (count > 0) {
        sink = ((const uint8_t *)data)[0] ^ ((const uint8_t *)data)[count * size - 1];
    }
    (void)sink;
}

static void check_attribute(const tb_mesh *mesh, const tb_attribute *attribute) {
    touch(attribute->values, attribute->count, attribute->width * sizeof(float));
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
        DEMAND(tb_attribute_index(attribute, corner) < attribute->count);
    }
}

static void check_mesh(const tb_mesh *mesh) {
    DEMAND(mesh->name && tb_all_finite((const float *)mesh->positions, 3UL * mesh->vertex_count));
    DEMAND(tb_face_start(mesh, mesh->face_count) == mesh->corner_count);
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        DEMAND(tb_face_start(mesh, face) + 3 <= tb_face_start(mesh, face + 1));
    }
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
        DEMAND(mesh->corner_vertices[corner] < mesh->vertex_count);
    }
    for (int slot = 0; slot < TB_SLOT_COUNT; slot++) {
        if (mesh->attributes[slot].values) {
            check_attribute(mesh, &mesh->attributes[slot]);
        }
    }
    uint32_t covered = 0;
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        DEMAND(mesh->runs[i].first_face == covered);
        covered += mesh->runs[i].face_count;
    }
    DEMAND(covered == mesh->face_count);
    for (const tb_shape *shape = mesh->shapes;
         mesh->shape_count > 0 && shape < mesh->shapes + mesh->shape_count; shape++) {
        DEMAND(shape->name);
        touch(shape->offsets, shape->count, sizeof *shape->offsets);
        for (uint32_t i = 0; i < shape->count; i++) {
            DEMAND(shape->vertices[i] < mesh->vertex_count);
        }
    }
}

static void check_node(const tb_scene *scene, const tb_node *node) {
    DEMAND(node->name && none_or_below(node->parent, scene->node_count));
    DEMAND(none_or_below(node->mesh, scene->mesh_count));
    DEMAND(none_or_below(node->skin, scene->skin_count));
    for (uint32_t i = 0; i < node->material_count; i++) {
        DEMAND(none_or_below(node->materials[i], scene->material_count));
    }
}

static void check_material(const tb_scene *scene, const tb_material *material) {
    DEMAND(material->name);
    for (int role = 0; role < TB_TEXTURE_ROLE_COUNT; role++) {
        const tb_texture *texture = &material->textures[role];
        DEMAND(none_or_below(texture->picture, scene->picture_count));
        DEMAND(texture->picture < 0 || (unsigned)texture->uv_set < TB_MAX_UV_SETS);
    }
}

static void check_scene(const tb_scene *scene) {
    DEMAND(none_or_below(scene->head, scene->node_count));
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        check_mesh(&scene->meshes[i]);
    }
    for (uint32_t i = 0; i < scene->node_count; i++) {
        check_node(scene, &scene->nodes[i]);
    }
    for (uint32_t i = 0; i < scene->skin_count; i++) {
        for (uint32_t k = 0; k < scene->skins[i].joint_count; k++) {
            DEMAND(none_or_below(scene->skins[i].joints[k], scene->node_count));
        }
    }
    for (uint32_t i = 0; i < scene->material_count; i++) {
        check_material(scene, &scene->materials[i]);
    }
    for (uint32_t i = 0; i < scene->picture_count; i++) {
        DEMAND(scene->pictures[i].name);
        touch(scene->pictures[i].bytes.data, scene->pictures[i].bytes.size, 1);
    }
}

static tb_status use_scene(const tb_scene *scene, tb_arena *arena, tb_log *log) {
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        const tb_mesh *mesh = &scene->meshes[i];
        tb_triangles triangles;
        tb_attribute normals;
        TB_TRY(tb_mesh_triangulate(mesh, arena, &triangles, log));
        for (uint32_t k = 0; k < 3 * triangles.count; k++) {
            DEMAND(tb_triangle_corner(&triangles, k / 3, (int)(k % 3)) < mesh->corner_count);
        }
        TB_TRY(tb_mesh_shading_normals(mesh, arena, &normals, log));
    }
    for (uint32_t i = 0; i < scene->node_count; i++) {
        tb_posed_mesh posed;
        if (scene->nodes[i].mesh >= 0) {
            TB_TRY(tb_node_pose(scene, &scene->nodes[i], arena, &posed, log));
        }
    }
    return TB_OK;
}

/* Values that differ between a vertex's corners where the format allows, to make it split. */
static tb_edit make_edit(tb_model *model, const tb_model_traits *traits, uint32_t number,
                         tb_slot slot) {
    const tb_mesh *mesh = &model->scene.meshes[number];
    int uv_width = slot == TB_UV0 ? 2 : traits->uv_width;
    int width = slot >= TB_UV0 ? uv_width : slot == TB_NORMAL ? 3 : 4;
    float *values = TB_NEW(&model->arena, float, (size_t)width * mesh->corner_count);
    DEMAND(values);
    for (size_t corner = 0; corner < mesh->corner_count; corner++) {
        size_t axis = traits->corner_data ? corner / 5 % 2 : 0;
        values[corner * width + axis] = 1;
        values[corner * width + width - 1] = width == 4 ? 1 : values[corner * width + width - 1];
    }
    tb_edit edit = {number, slot, {values, mesh->corner_count, width}};
    tb_tag_set(&edit.attribute.tag, "fuzz", "%d", width);
    return edit;
}

static void put_output(tb_arena *arena, const tb_output *output) {
    tb_buffer file = {0};
    DEMAND(tb_buffer_reserve(&file, 0));
    for (size_t i = 0; i < output->piece_count; i++) {
        tb_buffer_append(&file, output->pieces[i].data, output->pieces[i].size);
    }
    DEMAND(!file.failed && tb_arena_adopt(arena, file.data));
    memory_files_put(output->path, tb_buffer_span(&file));
}

static uint64_t triangle_count(const tb_scene *scene) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        count += tb_face_triangle(&scene->meshes[i], scene->meshes[i].face_count);
    }
    return count;
}

static tb_status patch(tb_model *model, const char *path, size_t choice, tb_log *log) {
    const tb_model_traits *traits = NULL;
    TB_TRY(tb_model_output_traits(model, path, &traits, log));
    const tb_slot slots[] = {TB_COLOR, TB_UV0 + 1, TB_TANGENT, TB_NORMAL};
    tb_slot slot = slots[choice % TB_COUNT(slots)];
    tb_edit *edits = TB_NEW(&model->arena, tb_edit, model->scene.mesh_count);
    DEMAND(edits);
    size_t count = 0;
    for (uint32_t i = 0; (traits->slots & 1U << slot) && i < model->scene.mesh_count; i++) {
        if (model->scene.meshes[i].corner_count > 0) {
            edits[count++] = make_edit(model, traits, i, slot);
        }
    }
    tb_model_files files = {0};
    TB_TRY(tb_model_patch(model, edits, count, path, &files, log));
    for (size_t i = 0; i < files.count; i++) {
        put_output(&model->arena, &files.outputs[i]);
    }
    tb_model again;
    DEMAND(tb_model_read(path, &model->options, &again, log) == TB_OK);
    check_scene(&again.scene);
    DEMAND(triangle_count(&again.scene) == triangle_count(&model->scene));
    tb_model_free(&again);
    return TB_OK;
}

/* The input's size chooses the options, so that a seed stays a plain file. */
tb_status fuzz_model(const char *file, tb_span input, tb_log *log) {
    size_t choice = input.size % 1021 * 37 % 1021;
    bool either = tb_path_has_extension(file, "gltf") || tb_path_has_extension(file, "obj");
    tb_model model;
    tb_model_options options = {.geometry_only = choice / 4 % 4 == 0};
    tb_status status = tb_model_read(file, &options, &model, log);
    if (status == TB_OK) {
        check_scene(&model.scene);
        status = use_scene(&model.scene, &model.arena, log);
    }
    if (status == TB_OK) {
        const char *extension = either && choice / 16 % 2 ? "glb" : tb_path_extension(file);
        status = patch(&model, tb_arena_format(&model.arena, "out.%s", extension), choice, log);
    }
    tb_model_free(&model);
    return status;
}
