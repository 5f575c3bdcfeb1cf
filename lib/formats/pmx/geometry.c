/* PMX's vertices, faces, bones and morphs. The model is one mesh, on a node after the bones. */
#include "base/kernel.h"
#include "base/parallel.h"
#include "base/text.h"
#include "formats/pmx/document.h"

#define EDGE_SCALE_SIZE 4
#define SPHERICAL_SIZE 36 /* a centre and two more points */

enum { ONE_BONE, TWO_BONES, FOUR_BONES, SPHERICAL, DUAL_QUATERNION };

enum {
    TAIL_IS_BONE = 0x1,
    HAS_IK = 0x20,
    INHERITS = 0x300,
    HAS_FIXED_AXIS = 0x400,
    HAS_LOCAL_AXES = 0x800,
    HAS_OUTER_PARENT = 0x2000
};

/* Of what follows a vertex's kind of weights, or 0 for an unknown kind. */
static size_t weights_size(uint64_t kind, size_t bone_size) {
    const size_t sizes[] = {[ONE_BONE] = bone_size,
                            [TWO_BONES] = 2 * bone_size + 4,
                            [FOUR_BONES] = 4 * bone_size + 16,
                            [SPHERICAL] = 2 * bone_size + 4 + SPHERICAL_SIZE,
                            [DUAL_QUATERNION] = 4 * bone_size + 16};
    return kind < TB_COUNT(sizes) ? sizes[kind] + EDGE_SCALE_SIZE : 0;
}

/* Spherical and dual-quaternion weights are taken as linear ones. */
static void read_influence(tb_pmx_reader reader, tb_influence *influence) {
    uint64_t kind = tb_read_uint(&reader.in, 1);
    int count = kind == ONE_BONE ? 1 : kind == TWO_BONES || kind == SPHERICAL ? 2 : 4;
    int bones[4];
    for (int k = 0; k < count; k++) {
        bones[k] = tb_pmx_index(&reader, PMX_BONE, UINT16_MAX);
    }
    float weight = 0;
    for (int k = 0; k < count; k++) {
        weight = count < 4 && k == count - 1 ? 1 - weight : tb_read_float(&reader.in);
        if (bones[k] >= 0) {
            tb_influence_add(influence, (uint16_t)bones[k], weight);
        }
    }
    tb_influence_normalize(influence);
}

static void read_vertex(const tb_pmx_reader *reader, tb_mesh *mesh, size_t vertex) {
    const uint8_t *start = reader->in.bytes.data;
    const uint8_t *at = start + reader->pmx->vertex_starts[vertex];
    memcpy(&mesh->positions[vertex], at, sizeof(tb_vec3));
    memcpy(mesh->attributes[TB_NORMAL].values + 3 * vertex, at + PMX_NORMAL_OFFSET,
           sizeof(tb_vec3));
    memcpy(mesh->attributes[TB_UV0].values + 2 * vertex, at + 2 * sizeof(tb_vec3), sizeof(tb_vec2));
    tb_vec4 color = {1, 1, 1, 1};
    memcpy(&color.w, start + reader->pmx->vertex_starts[vertex + 1] - sizeof color.w,
           sizeof color.w);
    memcpy(mesh->attributes[TB_COLOR].values + 4 * vertex, &color, sizeof color);
    at += PMX_VERTEX_HEAD;
    for (int set = 1; set <= reader->pmx->settings[PMX_EXTRA_UVS]; set++) {
        memcpy(mesh->attributes[TB_UV0 + set].values + 4 * vertex, at, PMX_EXTRA_UV_SIZE);
        at += PMX_EXTRA_UV_SIZE;
    }
    if (mesh->influences) {
        tb_pmx_reader weights = *reader;
        weights.in.at = (size_t)(at - start);
        read_influence(weights, &mesh->influences[vertex]);
    }
}

static tb_status read_some_vertices(void *context, tb_range range, tb_log *log) {
    (void)log;
    tb_pmx_reader *reader = context;
    for (uint32_t vertex = range.first; vertex < range.end; vertex++) {
        read_vertex(reader, reader->model->scene.meshes, vertex);
    }
    return TB_OK;
}

static void make_arrays(tb_pmx_reader *reader, tb_mesh *mesh) {
    uint32_t count = mesh->vertex_count;
    mesh->positions = tb_pmx_room(reader, count, sizeof(tb_vec3));
    for (int slot = 0; slot <= TB_UV0 + reader->pmx->settings[PMX_EXTRA_UVS]; slot++) {
        int width = slot == TB_NORMAL ? 3 : slot == TB_UV0 ? 2 : 4;
        if (slot != TB_TANGENT) {
            mesh->attributes[slot] =
                (tb_attribute){tb_pmx_room(reader, count, width * sizeof(float)), count, width};
        }
    }
    if (!reader->model->options.geometry_only) {
        mesh->influences = tb_pmx_room(reader, count, sizeof(tb_influence));
    }
}

tb_status tb_pmx_read_vertices(tb_pmx_reader *reader) {
    tb_pmx *pmx = reader->pmx;
    tb_mesh *mesh = reader->model->scene.meshes;
    size_t head = PMX_VERTEX_HEAD + (size_t)PMX_EXTRA_UV_SIZE * pmx->settings[PMX_EXTRA_UVS];
    pmx->vertices_start = reader->in.at;
    uint32_t count = mesh->vertex_count = tb_pmx_count(reader, head);
    pmx->vertex_starts = tb_pmx_room(reader, (size_t)count + 1, sizeof(size_t));
    make_arrays(reader, mesh);
    if (reader->out_of_memory) {
        return TB_OK;
    }
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        pmx->vertex_starts[vertex] = reader->in.at;
        tb_read_span(&reader->in, head);
        size_t rest = weights_size(tb_read_uint(&reader->in, 1), pmx->settings[PMX_BONE]);
        if (rest == 0) {
            return tb_pmx_damaged(reader, "a vertex has an unknown kind of weights");
        }
        tb_read_span(&reader->in, rest);
    }
    pmx->vertex_starts[count] = reader->in.at;
    if (reader->in.overrun) {
        return TB_OK;
    }
    TB_TRY(tb_parallel_tasks(count, TB_PARALLEL_WORK, read_some_vertices, reader, reader->log));
    return tb_all_finite((const float *)mesh->positions, (size_t)3 * count)
               ? TB_OK
               : tb_pmx_damaged(reader, "a position is not a finite number");
}

TB_INLINE uint32_t load_corners(const uint8_t *bytes, size_t size, uint32_t *corners,
                                size_t count) {
    uint32_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        corners[i] = (uint32_t)tb_load_uint(bytes + i * size, size, false);
        largest = corners[i] > largest ? corners[i] : largest;
    }
    return largest;
}

/* Clockwise in PMX's left-handed space is the scene's order, under its mirroring root. */
tb_status tb_pmx_read_faces(tb_pmx_reader *reader) {
    tb_mesh *mesh = reader->model->scene.meshes;
    size_t size = reader->pmx->settings[PMX_VERTEX];
    uint32_t count = mesh->corner_count = tb_pmx_count(reader, size);
    mesh->face_count = count / 3;
    if (mesh->face_count > TB_MAX_TRIANGLES) {
        return tb_too_many_triangles(reader->log);
    }
    const uint8_t *bytes = tb_read_span(&reader->in, count * size).data;
    reader->pmx->faces_end = reader->in.at;
    uint32_t *corners = mesh->corner_vertices = tb_pmx_room(reader, count, sizeof *corners);
    if (!corners) {
        return TB_OK;
    }
    for (int slot = 0; slot < TB_SLOT_COUNT; slot++) {
        mesh->attributes[slot].indices = mesh->attributes[slot].values ? corners : NULL;
    }
    uint32_t largest = size == 1   ? load_corners(bytes, 1, corners, count)
                       : size == 2 ? load_corners(bytes, 2, corners, count)
                                   : load_corners(bytes, 4, corners, count);
    if (count % 3 != 0 || (count > 0 && largest >= mesh->vertex_count)) {
        return tb_pmx_damaged(reader, "a face is incomplete or names a vertex that is not there");
    }
    return TB_OK;
}

static void skip_bone_details(tb_pmx_reader *reader) {
    const size_t point = sizeof(tb_vec3);
    tb_read_span(&reader->in, 4); /* the order of deformation */
    uint64_t flags = tb_read_uint(&reader->in, 2);
    tb_pmx_skip(reader, PMX_BONE, flags & TAIL_IS_BONE, flags & TAIL_IS_BONE ? 0 : point);
    if (flags & INHERITS) {
        tb_pmx_skip(reader, PMX_BONE, 1, sizeof(float));
    }
    tb_read_span(&reader->in, (flags & HAS_FIXED_AXIS ? point : 0) +
                                  (flags & HAS_LOCAL_AXES ? 2 * point : 0) +
                                  (flags & HAS_OUTER_PARENT ? 4 : 0));
    if (flags & HAS_IK) {
        tb_pmx_skip(reader, PMX_BONE, 1, 8); /* the target, the steps and their angle */
        for (uint32_t links = tb_pmx_count(reader, 2); links > 0; links--) {
            tb_pmx_skip(reader, PMX_BONE, 1, 0);
            bool limited = tb_read_uint(&reader->in, 1) != 0;
            tb_read_span(&reader->in, limited ? 2 * point : 0);
        }
    }
}

/* A bone is stated by its place in the model, with no rotation. */
static void place_bones(tb_scene *scene, const tb_skin *skin) {
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        tb_node *node = &scene->nodes[i];
        tb_vec3 from = node->parent < 0 ? (tb_vec3){0} : skin->inverse_binds[node->parent].origin;
        node->local.origin = tb_sub(from, skin->inverse_binds[i].origin);
        bool is_head = strcmp(node->name, "\xE9\xA0\xAD") == 0 || /* atama */
                       tb_equal_ignoring_case(node->name, "head");
        scene->head = is_head && scene->head < 0 ? (int)i : scene->head;
    }
}

tb_status tb_pmx_read_bones(tb_pmx_reader *reader) {
    const size_t smallest_bone = 28;
    tb_scene *scene = &reader->model->scene;
    uint32_t count = tb_pmx_count(reader, smallest_bone);
    tb_skin skin = {count, tb_pmx_room(reader, count, sizeof(int)),
                    tb_pmx_room(reader, count, sizeof(tb_affine))};
    scene->nodes = tb_pmx_room(reader, (size_t)count + 1, sizeof(tb_node));
    scene->skins = tb_pmx_room(reader, 1, sizeof skin);
    int *materials = tb_pmx_room(reader, scene->material_count, sizeof *materials);
    if (reader->out_of_memory) {
        return TB_OK;
    }
    for (uint32_t i = 0; i < count; i++) {
        tb_node *node = &scene->nodes[i];
        *node = tb_node_defaults();
        node->name = tb_pmx_name(reader);
        tb_vec3 place = tb_scale(tb_pmx_vec3(reader), -1);
        skin.joints[i] = (int)i;
        skin.inverse_binds[i] = tb_affine_identity();
        skin.inverse_binds[i].origin = isfinite(tb_dot(place, place)) ? place : (tb_vec3){0};
        int parent = tb_pmx_index(reader, PMX_BONE, count);
        node->parent = parent == (int)i ? -1 : parent;
        skip_bone_details(reader);
    }
    place_bones(scene, &skin);
    for (uint32_t i = 0; i < scene->material_count; i++) {
        materials[i] = (int)i;
    }
    scene->skins[0] = skin;
    scene->skin_count = count > 0;
    scene->node_count = count + 1;
    tb_node *shown = &scene->nodes[count];
    *shown = tb_node_defaults();
    shown->name = scene->meshes->name;
    shown->mesh = 0;
    shown->skin = count > 0 ? 0 : -1;
    shown->material_count = scene->material_count;
    shown->materials = materials;
    return TB_OK;
}

static void read_shape(tb_pmx_reader entries, tb_pmx_reader *reader, tb_shape *shape,
                       uint32_t count) {
    shape->vertices = tb_pmx_room(reader, count, sizeof *shape->vertices);
    shape->offsets = tb_pmx_room(reader, count, sizeof *shape->offsets);
    for (uint32_t i = 0; i < count && !reader->out_of_memory; i++) {
        int vertex = tb_pmx_index(&entries, PMX_VERTEX, reader->model->scene.meshes->vertex_count);
        tb_vec3 offset = tb_pmx_vec3(&entries);
        if (vertex >= 0 && isfinite(tb_dot(offset, offset))) {
            shape->vertices[shape->count] = (uint32_t)vertex;
            shape->offsets[shape->count++] = offset;
        }
    }
}

tb_status tb_pmx_read_morphs(tb_pmx_reader *reader) {
    /* By kind: group, vertex, bone, five of UVs, material, flip and impulse. */
    static const struct {
        int index;
        size_t value_size;
    } kinds[] = {{PMX_MORPH, 4},      {PMX_VERTEX, 12}, {PMX_BONE, 28},   {PMX_VERTEX, 16},
                 {PMX_VERTEX, 16},    {PMX_VERTEX, 16}, {PMX_VERTEX, 16}, {PMX_VERTEX, 16},
                 {PMX_MATERIAL, 113}, {PMX_MORPH, 4},   {PMX_BODY, 25}};
    const uint64_t vertex_kind = 1;
    const size_t smallest_morph = 14;
    tb_pmx *pmx = reader->pmx;
    tb_mesh *mesh = reader->model->scene.meshes;
    uint32_t count = tb_pmx_count(reader, smallest_morph);
    pmx->morphs = tb_pmx_room(reader, count, sizeof *pmx->morphs);
    mesh->shapes = tb_pmx_room(reader, count, sizeof *mesh->shapes);
    for (uint32_t i = 0; i < count && !reader->out_of_memory; i++) {
        const char *name = tb_pmx_name(reader);
        tb_read_span(&reader->in, 1); /* the editor's panel */
        uint64_t kind = tb_read_uint(&reader->in, 1);
        if (kind >= TB_COUNT(kinds)) {
            return tb_pmx_damaged(reader, "a morph is of an unknown kind");
        }
        size_t start = reader->in.at;
        size_t size = pmx->settings[kinds[kind].index] + kinds[kind].value_size;
        uint32_t entries = tb_pmx_count(reader, size);
        if (kinds[kind].index == PMX_VERTEX) {
            pmx->morphs[pmx->morph_count++] =
                (tb_pmx_morph){start, entries, kinds[kind].value_size};
        }
        if (kind == vertex_kind && !reader->model->options.geometry_only) {
            mesh->shapes[mesh->shape_count].name = name;
            read_shape(*reader, reader, &mesh->shapes[mesh->shape_count++], entries);
        }
        tb_read_span(&reader->in, entries * size);
    }
    return TB_OK;
}
