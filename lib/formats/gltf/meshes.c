/* glTF meshes into the scene. A mesh's triangle primitives become its runs, and their vertices lie
 * one after another. Where a mesh has one set of vertices, plain arrays are used where they lie. */
#include "base/session.h"
#include "base/text.h"
#include "conventions/tag.h"
#include "formats/gltf/accessor.h"
#include "formats/gltf/deformers.h"

#include <string.h>

typedef struct mesh_reader {
    const tb_gltf *gltf;
    tb_arena *arena;
    tb_log *log;
    uint32_t *last_run; /* by accessor: a run that may have it for POSITION */
    uint64_t triangles; /* in the whole file so far */
    uint64_t vertices;
    uint64_t shape_offsets;
    tb_mesh *mesh;
    tb_gltf_primitive *primitives;
} mesh_reader;

static json_t *attributes_of(const tb_gltf_primitive *primitive) {
    return json_object_get(primitive->json, "attributes");
}

static int64_t mode_of(const json_t *primitive) {
    return tb_gltf_whole(json_object_get(primitive, "mode"), GLTF_TRIANGLES);
}

static bool same_member(const json_t *a, const json_t *b, const char *key) {
    a = json_object_get(a, key);
    b = json_object_get(b, key);
    return a == b || json_equal(a, b);
}

static void place_vertices(mesh_reader *reader, tb_gltf_primitive *primitive, int64_t position) {
    tb_mesh *mesh = reader->mesh;
    uint32_t earlier = reader->last_run[position];
    const tb_gltf_primitive *other =
        earlier < mesh->run_count ? &reader->primitives[earlier] : NULL;
    if (other && same_member(other->json, primitive->json, "attributes") &&
        same_member(other->json, primitive->json, "targets")) {
        primitive->leader = other->leader;
        primitive->first_vertex = other->first_vertex;
        return;
    }
    primitive->leader = mesh->run_count;
    primitive->first_vertex = mesh->vertex_count;
    reader->last_run[position] = mesh->run_count;
    reader->vertices += primitive->vertex_count;
    mesh->vertex_count += primitive->vertex_count;
}

static tb_status add_run(mesh_reader *reader, json_t *json) {
    tb_mesh *mesh = reader->mesh;
    int64_t mode = mode_of(json);
    const json_t *position = json_object_get(json_object_get(json, "attributes"), "POSITION");
    if (mode < GLTF_TRIANGLES || mode > GLTF_FAN || !position) {
        return TB_OK;
    }
    tb_accessor accessor;
    TB_TRY(tb_accessor_open(reader->gltf, position, &accessor, reader->log));
    tb_gltf_primitive primitive = {.json = json, .vertex_count = accessor.count};
    const json_t *indices = json_object_get(json, "indices");
    if (indices) {
        TB_TRY(tb_accessor_open(reader->gltf, indices, &accessor, reader->log));
    }
    if (accessor.count < 3) {
        return TB_OK;
    }
    uint32_t triangles = mode == GLTF_TRIANGLES ? accessor.count / 3 : accessor.count - 2;
    place_vertices(reader, &primitive, tb_gltf_whole(position, 0));
    reader->triangles += triangles;
    if (reader->triangles > TB_MAX_TRIANGLES || reader->vertices > 3 * (uint64_t)TB_MAX_TRIANGLES) {
        return tb_too_many_triangles(reader->log);
    }
    reader->primitives[mesh->run_count] = primitive;
    mesh->runs[mesh->run_count] = (tb_mesh_run){.first_face = mesh->face_count,
                                                .face_count = triangles,
                                                .material_slot = (int)mesh->run_count};
    mesh->run_count++;
    mesh->face_count += triangles;
    return TB_OK;
}

/* Turns the strip or fan at the start of `corners` into triangles, from the back so that no index
 * is overwritten before it is read. */
static void unroll(uint32_t *corners, uint32_t triangles, int64_t mode) {
    for (size_t i = triangles; i-- > 0;) {
        size_t odd = i % 2;
        uint32_t strip[3] = {corners[i], corners[i + 1 + odd], corners[i + 2 - odd]};
        uint32_t fan[3] = {corners[i + 1], corners[i + 2], corners[0]};
        memcpy(corners + 3 * i, mode == GLTF_STRIP ? strip : fan, sizeof strip);
    }
}

static tb_status read_run_corners(mesh_reader *reader, uint32_t run) {
    const size_t left_over = 2; /* indices after a list's last whole triangle */
    tb_mesh *mesh = reader->mesh;
    const tb_gltf_primitive *primitive = &reader->primitives[run];
    const json_t *index = json_object_get(primitive->json, "indices");
    int64_t mode = mode_of(primitive->json);
    tb_accessor indices = {.count = primitive->vertex_count};
    if (index) {
        TB_TRY(tb_accessor_open(reader->gltf, index, &indices, reader->log));
        if (indices.width != 1 || indices.component == GLTF_FLOAT) {
            return tb_gltf_damaged(reader->log, "%s", "the indices are not integers");
        }
    }
    if (mesh->run_count == 1 && mode == GLTF_TRIANGLES) {
        mesh->corner_vertices = tb_accessor_in_place(&indices, GLTF_UINT32, 1);
    }
    bool in_place = run == 0 && mesh->corner_vertices;
    if (!mesh->corner_vertices) {
        mesh->corner_vertices = TB_NEW(reader->arena, uint32_t, mesh->corner_count + left_over);
    }
    if (!mesh->corner_vertices) {
        return tb_out_of_memory(reader->log);
    }
    uint32_t *corners = mesh->corner_vertices + (size_t)3 * mesh->runs[run].first_face;
    if (index && !in_place) {
        tb_accessor_read_indices(&indices, corners);
    }
    for (uint32_t i = 0; !index && i < indices.count; i++) {
        corners[i] = i;
    }
    uint32_t largest = tb_largest_index(corners, indices.count);
    if (largest >= primitive->vertex_count) {
        return tb_gltf_damaged(reader->log, "index %u is out of range for %u vertices", largest,
                               primitive->vertex_count);
    }
    uint32_t first = primitive->first_vertex;
    size_t count = first > 0 ? indices.count : 0;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        corners[i] += first;
    }
    if (mode != GLTF_TRIANGLES) {
        unroll(corners, mesh->runs[run].face_count, mode);
    }
    return TB_OK;
}

static tb_tag tag_of(const json_t *accessor) {
    return tb_tag_from(tb_span_of(tb_gltf_text(json_object_get(accessor, "extras"), TB_TAG_KEY)));
}

/* The accessor of an attribute, or NULL if the primitive has none or only our filler. */
static const json_t *accessor_of(const mesh_reader *reader, uint32_t run, const char *name) {
    const json_t *index = json_object_get(attributes_of(&reader->primitives[run]), name);
    const json_t *accessor = tb_gltf_item(reader->gltf, "accessors", index);
    if (!accessor) {
        return index; /* for tb_accessor_open to refuse */
    }
    return strcmp(tag_of(accessor).text, GLTF_FILLER_TAG) == 0 ? NULL : accessor;
}

/* One attribute of all of the mesh's vertices, or NULL if no primitive has it. */
static tb_status read_values(mesh_reader *reader, const char *name, int width, bool is_color,
                             float **values) {
    const tb_mesh *mesh = reader->mesh;
    size_t size = (size_t)mesh->vertex_count * width;
    for (uint32_t run = 0; run < mesh->run_count; run++) {
        const tb_gltf_primitive *primitive = &reader->primitives[run];
        if (primitive->leader != run || !accessor_of(reader, run, name)) {
            continue;
        }
        tb_accessor accessor;
        TB_TRY(tb_accessor_open_attribute(reader->gltf, attributes_of(primitive), name,
                                          primitive->vertex_count, &accessor, reader->log));
        if (accessor.width != width && !(is_color && accessor.width == 3)) {
            return tb_gltf_damaged(reader->log, "%s has %d components, not %d", name,
                                   accessor.width, width);
        }
        float *in_place = tb_accessor_in_place(&accessor, GLTF_FLOAT, width);
        if (in_place && accessor.count == mesh->vertex_count) {
            *values = in_place;
            return TB_OK;
        }
        if (!*values) {
            *values = TB_NEW(reader->arena, float, size);
            for (size_t i = 0; *values && is_color && i < size; i++) {
                (*values)[i] = 1;
            }
        }
        if (!*values) {
            return tb_out_of_memory(reader->log);
        }
        tb_accessor_read_floats(&accessor, width,
                                *values + (size_t)primitive->first_vertex * width);
    }
    return TB_OK;
}

static tb_status read_attribute(mesh_reader *reader, int slot) {
    tb_mesh *mesh = reader->mesh;
    const char *name = tb_gltf_semantic(slot);
    int width = tb_gltf_slot_width(slot);
    float *values = NULL;
    TB_TRY(read_values(reader, name, width, slot == TB_COLOR, &values));
    if (!values) {
        return TB_OK;
    }
    tb_attribute *attribute = &mesh->attributes[slot];
    *attribute = (tb_attribute){values, mesh->vertex_count, width, mesh->corner_vertices};
    for (uint32_t run = 0; run < mesh->run_count && !*attribute->tag.text; run++) {
        attribute->tag = tag_of(accessor_of(reader, run, name));
    }
    for (uint32_t run = 0; run < mesh->run_count; run++) {
        const json_t *accessor = accessor_of(reader, run, name);
        bool other_tag = strcmp(tag_of(accessor).text, attribute->tag.text) != 0;
        mesh->runs[run].absent |= accessor ? 0 : 1U << slot;
        mesh->runs[run].untagged |= other_tag ? 1U << slot : 0;
    }
    return TB_OK;
}

/* Counts, and reads no data: primitives may share their arrays, so a small file can be over the
 * limits. */
static tb_status measure_mesh(mesh_reader *reader, const json_t *json) {
    tb_mesh *mesh = reader->mesh;
    const json_t *primitives = json_object_get(json, "primitives");
    mesh->runs = TB_NEW(reader->arena, tb_mesh_run, json_array_size(primitives));
    reader->primitives = TB_NEW(reader->arena, tb_gltf_primitive, json_array_size(primitives));
    if (!mesh->runs || !reader->primitives) {
        return tb_out_of_memory(reader->log);
    }
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        TB_TRY(add_run(reader, json_array_get(primitives, i)));
    }
    mesh->corner_count = 3 * mesh->face_count;
    bool deformed = !reader->gltf->model->options.geometry_only;
    for (uint32_t run = 0; deformed && run < mesh->run_count; run++) {
        size_t targets = json_array_size(json_object_get(reader->primitives[run].json, "targets"));
        mesh->shape_count = targets > mesh->shape_count ? (uint32_t)targets : mesh->shape_count;
    }
    reader->shape_offsets += (uint64_t)mesh->shape_count * mesh->vertex_count;
    if (reader->shape_offsets > TB_MAX_BYTES / sizeof(tb_vec3)) {
        return tb_fail(reader->log, TB_UNSUPPORTED,
                       "the morph targets are over the limit of 2 GiB; export fewer of them");
    }
    return TB_OK;
}

static tb_status read_mesh(mesh_reader *reader, const json_t *json) {
    tb_mesh *mesh = reader->mesh;
    for (uint32_t run = 0; run < mesh->run_count; run++) {
        TB_TRY(read_run_corners(reader, run));
    }
    float *positions = NULL;
    TB_TRY(read_values(reader, "POSITION", 3, false, &positions));
    mesh->positions = (tb_vec3 *)positions;
    if (mesh->vertex_count > 0 &&
        !(positions && tb_all_finite(positions, (size_t)3 * mesh->vertex_count))) {
        return tb_gltf_damaged(reader->log, "%s", "a position is not a finite number");
    }
    for (int slot = 0; slot < TB_SLOT_COUNT; slot++) {
        TB_TRY(read_attribute(reader, slot));
    }
    return reader->gltf->model->options.geometry_only
               ? TB_OK
               : tb_gltf_read_deformers(reader->gltf, json, reader->primitives, mesh, reader->log);
}

static tb_status for_each_mesh(tb_gltf *gltf, mesh_reader *reader,
                               tb_status (*step)(mesh_reader *reader, const json_t *json)) {
    const tb_scene *scene = &gltf->model->scene;
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        const json_t *json = json_array_get(tb_gltf_list(gltf, "meshes"), i);
        reader->mesh = &scene->meshes[i];
        reader->mesh->name = tb_gltf_text(json, "name");
        reader->primitives = gltf->primitives[i];
        char place[128];
        tb_format(place, sizeof place, *reader->mesh->name ? "mesh %u (%.100s)" : "mesh %u", i,
                  reader->mesh->name);
        TB_TRY(tb_carry_on(reader->log));
        TB_TRY(tb_blame(reader->log, step(reader, json), place));
        gltf->primitives[i] = reader->primitives;
    }
    return TB_OK;
}

tb_status tb_gltf_read_meshes(tb_gltf *gltf, tb_log *log) {
    tb_scene *scene = &gltf->model->scene;
    const json_t *meshes = tb_gltf_list(gltf, "meshes");
    mesh_reader reader = {.gltf = gltf, .arena = &gltf->model->arena, .log = log};
    reader.last_run =
        TB_NEW(reader.arena, uint32_t, json_array_size(tb_gltf_list(gltf, "accessors")));
    scene->mesh_count = (uint32_t)json_array_size(meshes);
    scene->meshes = TB_NEW(reader.arena, tb_mesh, scene->mesh_count);
    gltf->primitives = TB_NEW(reader.arena, tb_gltf_primitive *, scene->mesh_count);
    if (!reader.last_run || !scene->meshes || !gltf->primitives) {
        return tb_out_of_memory(log);
    }
    TB_TRY(for_each_mesh(gltf, &reader, measure_mesh));
    return for_each_mesh(gltf, &reader, read_mesh);
}
