#include "formats/gltf/deformers.h"

#include "base/text.h"
#include "formats/gltf/accessor.h"

#include <stdlib.h>
#include <string.h>

typedef struct deformer_reader {
    const tb_gltf *gltf;
    const tb_gltf_primitive *primitives;
    tb_mesh *mesh;
    tb_log *log;
    float *scratch[2]; /* each with room for four floats for each vertex of the mesh */
} deformer_reader;

static tb_status read_floats(const deformer_reader *reader, const tb_gltf_primitive *primitive,
                             const json_t *attributes, const char *name, int width, float *values) {
    tb_accessor accessor;
    TB_TRY(tb_accessor_open_attribute(reader->gltf, attributes, name, primitive->vertex_count,
                                      &accessor, reader->log));
    if (accessor.width != width) {
        return tb_gltf_damaged(reader->log, "%s has %d components, not %d", name, accessor.width,
                               width);
    }
    tb_accessor_read_floats(&accessor, width, values);
    return TB_OK;
}

static tb_status read_influences(const deformer_reader *reader,
                                 const tb_gltf_primitive *primitive) {
    const json_t *attributes = json_object_get(primitive->json, "attributes");
    tb_mesh *mesh = reader->mesh;
    for (int set = 0;; set++) {
        char joints[32];
        char weights[32];
        tb_format(joints, sizeof joints, "JOINTS_%d", set);
        tb_format(weights, sizeof weights, "WEIGHTS_%d", set);
        if (!json_object_get(attributes, joints) || !json_object_get(attributes, weights)) {
            return TB_OK;
        }
        if (!mesh->influences) {
            mesh->influences =
                TB_NEW(&reader->gltf->model->arena, tb_influence, mesh->vertex_count);
        }
        if (!mesh->influences) {
            return tb_out_of_memory(reader->log);
        }
        TB_TRY(read_floats(reader, primitive, attributes, joints, 4, reader->scratch[0]));
        TB_TRY(read_floats(reader, primitive, attributes, weights, 4, reader->scratch[1]));
        for (size_t i = 0; i < (size_t)4 * primitive->vertex_count; i++) {
            tb_influence_add(&mesh->influences[primitive->first_vertex + i / 4],
                             (uint16_t)tb_clamp(reader->scratch[0][i], 0, UINT16_MAX),
                             reader->scratch[1][i]);
        }
    }
}

static bool moves(tb_vec3 offset) {
    return offset.x != 0 || offset.y != 0 || offset.z != 0;
}

/* Keeps the vertices that move, of the offsets that stand in the scratch arrays. */
static tb_status compact_shape(const deformer_reader *reader, bool has_normals, tb_shape *shape) {
    tb_arena *arena = &reader->gltf->model->arena;
    const tb_vec3 *offsets = (const tb_vec3 *)reader->scratch[0];
    const tb_vec3 *normals = (const tb_vec3 *)reader->scratch[1];
    uint32_t vertex_count = reader->mesh->vertex_count;
    if (!tb_all_finite(reader->scratch[0], (size_t)3 * vertex_count)) {
        return tb_gltf_damaged(reader->log, "%s", "a morph offset is not a finite number");
    }
    size_t count = 0;
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        count += moves(offsets[vertex]) || moves(normals[vertex]);
    }
    shape->vertices = TB_NEW(arena, uint32_t, count);
    shape->offsets = TB_NEW(arena, tb_vec3, count);
    shape->normal_offsets = has_normals ? TB_NEW(arena, tb_vec3, count) : NULL;
    if (!shape->vertices || !shape->offsets || (has_normals && !shape->normal_offsets)) {
        return tb_out_of_memory(reader->log);
    }
    for (uint32_t vertex = 0; shape->count < count; vertex++) {
        if (moves(offsets[vertex]) || moves(normals[vertex])) {
            if (has_normals) {
                shape->normal_offsets[shape->count] = normals[vertex];
            }
            shape->offsets[shape->count] = offsets[vertex];
            shape->vertices[shape->count++] = vertex;
        }
    }
    return TB_OK;
}

static tb_status read_shape(const deformer_reader *reader, uint32_t index, tb_shape *shape) {
    static const char *const names[] = {"POSITION", "NORMAL"};
    const tb_mesh *mesh = reader->mesh;
    bool present[2] = {false, false};
    for (int k = 0; k < 2; k++) {
        memset(reader->scratch[k], 0, mesh->vertex_count * sizeof(tb_vec3));
        for (uint32_t run = 0; run < mesh->run_count; run++) {
            const tb_gltf_primitive *primitive = &reader->primitives[run];
            const json_t *target =
                json_array_get(json_object_get(primitive->json, "targets"), index);
            if (primitive->leader == run && json_object_get(target, names[k])) {
                present[k] = true;
                TB_TRY(read_floats(reader, primitive, target, names[k], 3,
                                   reader->scratch[k] + (size_t)3 * primitive->first_vertex));
            }
        }
    }
    return compact_shape(reader, present[1], shape);
}

static const char *shape_name(const json_t *owner, uint32_t index) {
    const json_t *names = json_object_get(json_object_get(owner, "extras"), "targetNames");
    return json_string_value(json_array_get(names, index));
}

static tb_status read_all(const deformer_reader *reader, const json_t *json) {
    tb_mesh *mesh = reader->mesh;
    for (uint32_t run = 0; run < mesh->run_count; run++) {
        const tb_gltf_primitive *primitive = &reader->primitives[run];
        if (primitive->leader == run) {
            TB_TRY(read_influences(reader, primitive));
        }
    }
    for (uint32_t vertex = 0; mesh->influences && vertex < mesh->vertex_count; vertex++) {
        tb_influence_normalize(&mesh->influences[vertex]);
    }
    mesh->shapes = TB_NEW(&reader->gltf->model->arena, tb_shape, mesh->shape_count);
    if (!mesh->shapes) {
        return tb_out_of_memory(reader->log);
    }
    for (uint32_t i = 0; i < mesh->shape_count; i++) {
        /* UniVRM used to put the names on the primitives. */
        const char *name = shape_name(json, i);
        name = name ? name : shape_name(reader->primitives[0].json, i);
        mesh->shapes[i].name = name ? name : "";
        TB_TRY(read_shape(reader, i, &mesh->shapes[i]));
    }
    return TB_OK;
}

tb_status tb_gltf_read_deformers(const tb_gltf *gltf, const json_t *json,
                                 const tb_gltf_primitive *primitives, tb_mesh *mesh, tb_log *log) {
    size_t room = (size_t)4 * mesh->vertex_count;
    float *scratch = tb_alloc(2 * room, sizeof *scratch);
    if (!scratch) {
        return tb_out_of_memory(log);
    }
    deformer_reader reader = {gltf, primitives, mesh, log, {scratch, scratch + room}};
    tb_status status = read_all(&reader, json);
    free(scratch);
    return status;
}
