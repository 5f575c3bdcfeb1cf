/* A mesh into a new glTF document. Each run becomes a primitive with vertices of its own. */
#include "base/kernel.h"
#include "base/parallel.h"
#include "conventions/vertex_channels.h"
#include "formats/gltf/encode.h"
#include "formats/vertex_split.h"
#include "mesh/surface.h"

#include <string.h>

typedef struct mesh_encoder {
    tb_gltf_store *store;
    const tb_scene *scene;
    const tb_mesh *mesh;
    bool skinned;
    tb_split split;
    tb_triangles triangles;
    tb_tag tags[TB_SLOT_COUNT];
    uint32_t *numbers; /* by split vertex: its number in the primitive plus 1, or 0 */
    uint32_t *entries; /* by vertex of the mesh: its entry in the shape plus 1, or 0 */
    uint32_t *corners; /* by vertex of the primitive: one that has its values */
    uint32_t count;    /* of the primitive's vertices */
} mesh_encoder;

static json_t *new_accessor(const mesh_encoder *self, json_t *owner, const char *key) {
    size_t index = 0;
    json_t *accessor = tb_gltf_claim(self->store, NULL, 0, &index);
    tb_gltf_put_whole(self->store, owner, key, index);
    return accessor;
}

static json_t *put_array(const mesh_encoder *self, json_t *owner, const char *key,
                         const void *values, int component, int width) {
    json_t *accessor = new_accessor(self, owner, key);
    tb_gltf_set_array(self->store, accessor, values, self->count, component, width,
                      GLTF_VERTEX_TARGET);
    return accessor;
}

static void put_bounds(const mesh_encoder *self, json_t *accessor, const tb_vec3 *values,
                       size_t count, tb_vec3 included) {
    tb_vec3 low = included;
    tb_vec3 high = included;
    for (size_t i = 0; i < count; i++) {
        low = tb_min3(low, values[i]);
        high = tb_max3(high, values[i]);
    }
    tb_gltf_put(self->store, accessor, "min", tb_gltf_number_list(&low, 3));
    tb_gltf_put(self->store, accessor, "max", tb_gltf_number_list(&high, 3));
}

static uint32_t source_of(const mesh_encoder *self, uint32_t vertex) {
    return self->mesh->corner_vertices[self->corners[vertex]];
}

/* Numbers the run's vertices in the order of their first use. */
static void encode_indices(mesh_encoder *self, const tb_mesh_run *run, json_t *primitive) {
    uint32_t first = tb_face_triangle(self->mesh, run->first_face);
    size_t count =
        (size_t)3 * (tb_face_triangle(self->mesh, run->first_face + run->face_count) - first);
    uint32_t *indices = tb_gltf_room(self->store, count, sizeof *indices);
    self->count = 0;
    for (size_t i = 0; indices && i < count; i++) {
        uint32_t corner = tb_triangle_corner(&self->triangles, first + i / 3, (int)(i % 3));
        uint32_t *number = &self->numbers[self->split.indices[corner]];
        if (*number == 0) {
            self->corners[self->count] = corner;
            *number = ++self->count;
        }
        indices[i] = *number - 1;
    }
    for (uint32_t vertex = 0; vertex < self->count; vertex++) {
        self->numbers[self->split.indices[self->corners[vertex]]] = 0;
    }
    if (indices) {
        tb_gltf_set_indices(self->store, new_accessor(self, primitive, "indices"), indices, count,
                            self->count);
    }
}

static void encode_positions(const mesh_encoder *self, json_t *attributes) {
    tb_vec3 *values = tb_gltf_room(self->store, self->count, sizeof *values);
    if (!values || self->count == 0) {
        return;
    }
    for (uint32_t vertex = 0; vertex < self->count; vertex++) {
        values[vertex] = self->mesh->positions[source_of(self, vertex)];
    }
    put_bounds(self, put_array(self, attributes, "POSITION", values, GLTF_FLOAT, 3), values,
               self->count, values[0]);
}

/* Directions must be unit vectors. Those that are keep their bits. */
static void make_valid(int slot, float *value) {
    const float tolerance = 1e-5F;
    if (slot == TB_COLOR) {
        for (int k = 0; k < 4; k++) {
            value[k] = tb_saturate(value[k]);
        }
        return;
    }
    tb_vec3 direction = {value[0], value[1], value[2]};
    if (!(fabsf(tb_dot(direction, direction) - 1) < tolerance)) {
        direction = tb_normalize(direction);
        direction.x = tb_dot(direction, direction) > 0 ? direction.x : 1;
        memcpy(value, &direction, sizeof direction);
    }
    if (slot == TB_TANGENT) {
        value[3] = value[3] < 0 ? -1 : 1;
    }
}

typedef struct slot_encoder {
    const mesh_encoder *encoder;
    int slot;
    float *values;
} slot_encoder;

/* A UV set that holds a bake is data, and its v is not turned over. */
static void encode_vertices(const void *context, uint32_t first, uint32_t end) {
    slot_encoder self = *(const slot_encoder *)context;
    const tb_attribute *attribute = &self.encoder->mesh->attributes[self.slot];
    int width = tb_gltf_slot_width(self.slot);
    bool turned = self.encoder->scene->v_up && !*attribute->tag.text;
    for (uint32_t vertex = first; vertex < end; vertex++) {
        float *value = self.values + (size_t)vertex * width;
        memcpy(value, tb_attribute_at(attribute, self.encoder->corners[vertex]),
               width * sizeof *value);
        if (self.slot < TB_UV0) {
            make_valid(self.slot, value);
        } else if (turned) {
            value[1] = 1 - value[1];
        }
    }
}

static void encode_slot(const mesh_encoder *self, int slot, bool present, json_t *attributes) {
    int width = tb_gltf_slot_width(slot);
    float *values = tb_gltf_room(self->store, self->count, width * sizeof *values);
    tb_parallel_ranges(values && present ? self->count : 0, TB_PARALLEL_WORK, encode_vertices,
                       &(slot_encoder){self, slot, values});
    json_t *accessor =
        put_array(self, attributes, tb_gltf_semantic(slot), values, GLTF_FLOAT, width);
    tb_gltf_set_tag(self->store, accessor, present ? self->tags[slot].text : GLTF_FILLER_TAG);
}

static void encode_influences(const mesh_encoder *self, json_t *attributes) {
    uint16_t *joints = tb_gltf_room(self->store, self->count, TB_INFLUENCES * sizeof *joints);
    float *weights = tb_gltf_room(self->store, self->count, TB_INFLUENCES * sizeof *weights);
    for (size_t i = 0; joints && weights && i < (size_t)TB_INFLUENCES * self->count; i++) {
        const tb_influence *influence =
            &self->mesh->influences[source_of(self, (uint32_t)(i / TB_INFLUENCES))];
        weights[i] = influence->weights[i % TB_INFLUENCES];
        joints[i] = weights[i] > 0 ? influence->joints[i % TB_INFLUENCES] : 0;
    }
    put_array(self, attributes, "JOINTS_0", joints, GLTF_UINT16, TB_INFLUENCES);
    put_array(self, attributes, "WEIGHTS_0", weights, GLTF_FLOAT, TB_INFLUENCES);
}

/* Sparse. It always lists vertex 0, since some readers need one entry. */
static void encode_offsets(const mesh_encoder *self, const tb_vec3 *offsets, json_t *target,
                           const char *name) {
    uint32_t *indices = tb_gltf_room(self->store, self->count, sizeof *indices);
    tb_vec3 *values = tb_gltf_room(self->store, self->count, sizeof *values);
    if (!indices || !values) {
        return;
    }
    size_t count = 0;
    for (uint32_t vertex = 0; vertex < self->count; vertex++) {
        uint32_t entry = self->entries[source_of(self, vertex)];
        if (entry > 0 || vertex == 0) {
            values[count] = entry > 0 ? offsets[entry - 1] : (tb_vec3){0, 0, 0};
            indices[count++] = vertex;
        }
    }
    json_t *accessor = put_array(self, target, name, NULL, GLTF_FLOAT, 3);
    put_bounds(self, accessor, values, count, count < self->count ? (tb_vec3){0} : values[0]);
    tb_gltf_set_sparse(self->store, accessor, indices, count,
                       (tb_span){(const uint8_t *)values, count * sizeof *values});
}

static json_t *encode_target(const mesh_encoder *self, const tb_shape *shape, bool has_normals) {
    json_t *target = json_object();
    for (uint32_t i = 0; i < shape->count; i++) {
        self->entries[shape->vertices[i]] = i + 1;
    }
    encode_offsets(self, shape->offsets, target, "POSITION");
    if (shape->normal_offsets && has_normals) {
        encode_offsets(self, shape->normal_offsets, target, "NORMAL");
    }
    for (uint32_t i = 0; i < shape->count; i++) {
        self->entries[shape->vertices[i]] = 0;
    }
    return target;
}

static json_t *encode_run(mesh_encoder *self, const tb_mesh_run *run) {
    const tb_mesh *mesh = self->mesh;
    json_t *primitive = json_object();
    json_t *attributes = tb_gltf_member(self->store, primitive, "attributes");
    encode_indices(self, run, primitive);
    encode_positions(self, attributes);
    int last = TB_SLOT_COUNT - 1;
    int least = self->scene->picture_count > 0 ? TB_UV0 : 0; /* a texture must have UVs */
    while (last > least && !tb_run_has(mesh, run, last)) {
        last--;
    }
    for (int slot = 0; slot <= last; slot++) {
        if (tb_run_has(mesh, run, slot) || slot >= TB_UV0) {
            encode_slot(self, slot, tb_run_has(mesh, run, slot), attributes);
        }
    }
    if (self->skinned) {
        encode_influences(self, attributes);
    }
    for (uint32_t i = 0; i < mesh->shape_count; i++) {
        tb_gltf_append(self->store, primitive, "targets",
                       encode_target(self, &mesh->shapes[i], tb_run_has(mesh, run, TB_NORMAL)));
    }
    return primitive;
}

/* A bake's checksum goes by corner, and cutting polygons makes more corners. */
static void restate_tag(mesh_encoder *self, int slot) {
    const tb_mesh *mesh = self->mesh;
    self->tags[slot] = mesh->attributes[slot].tag;
    if (!self->triangles.corners || !*self->tags[slot].text) {
        return;
    }
    tb_mesh cut = {.face_count = self->triangles.count,
                   .corner_count = 3 * self->triangles.count,
                   .run_count = mesh->run_count,
                   .runs = tb_gltf_room(self->store, mesh->run_count, sizeof(tb_mesh_run))};
    uint32_t *indices = tb_gltf_room(self->store, cut.corner_count, sizeof *indices);
    if (!cut.runs || !indices) {
        return;
    }
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        tb_mesh_run run = mesh->runs[i];
        uint32_t end = tb_face_triangle(mesh, run.first_face + run.face_count);
        run.first_face = tb_face_triangle(mesh, run.first_face);
        run.face_count = end - run.first_face;
        cut.runs[i] = run;
    }
    for (uint32_t corner = 0; corner < cut.corner_count; corner++) {
        indices[corner] =
            tb_attribute_index(&mesh->attributes[slot], self->triangles.corners[corner]);
    }
    cut.attributes[slot] = mesh->attributes[slot];
    cut.attributes[slot].indices = indices;
    self->tags[slot] = tb_channels_resummed(&cut, (tb_slot)slot);
}

tb_status tb_gltf_encode_mesh(tb_gltf_store *store, const tb_scene *scene, const tb_mesh *mesh,
                              bool skinned, json_t *json, tb_log *log) {
    mesh_encoder self = {store, scene, mesh, skinned,
                         .split = {mesh, mesh->runs, mesh->run_count, 0, mesh->vertex_count}};
    for (int slot = 0; slot < TB_SLOT_COUNT; slot++) {
        self.split.attributes[slot] =
            mesh->attributes[slot].values ? &mesh->attributes[slot] : NULL;
    }
    self.split.indices = TB_NEW(store->arena, uint32_t, mesh->corner_count);
    if (!self.split.indices) {
        return tb_out_of_memory(log);
    }
    TB_TRY(tb_split_vertices(&self.split, store->arena, log));
    TB_TRY(tb_mesh_triangulate(mesh, store->arena, &self.triangles, log));
    size_t total = (size_t)mesh->vertex_count + self.split.copy_count;
    self.numbers = TB_NEW(store->arena, uint32_t, total);
    self.corners = TB_NEW(store->arena, uint32_t, total);
    self.entries = TB_NEW(store->arena, uint32_t, mesh->vertex_count);
    if (!self.numbers || !self.corners || !self.entries) {
        return tb_out_of_memory(log);
    }
    for (int slot = 0; slot < TB_SLOT_COUNT; slot++) {
        restate_tag(&self, slot);
    }
    tb_gltf_put_name(store, json, mesh->name);
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        if (mesh->runs[i].face_count > 0) {
            tb_gltf_append(store, json, "primitives", encode_run(&self, &mesh->runs[i]));
        }
    }
    for (uint32_t i = 0; i < mesh->shape_count; i++) {
        const tb_shape *shape = &mesh->shapes[i];
        tb_gltf_append(store, json, "weights", json_real(shape->weight));
        tb_gltf_append(store, tb_gltf_member(store, json, "extras"), "targetNames",
                       tb_gltf_string(store, shape->name));
    }
    return TB_OK;
}
