/* The look's model as Unity takes it. An outline is a pass there and no mesh of its own, so its
 * directions go into the surface's vertices, in the space of tangents that the file holds.
 *
 *                   our shader                       lilToon
 *     colour, rgb   the paint                        the outline's direction
 *     colour, a     the outline's width              the same
 *     uv2           curvature, and the paint's a
 *     uv3           the outline's direction, folded */
#include "base/parallel.h"
#include "conventions/outline_encoding.h"
#include "formats/fbx/encode.h"
#include "jobs/export/names.h"
#include "jobs/export/unity.h"

#define DATA_UV (TB_UV0 + 2) /* as in the look's model */
#define DROPPED UINT32_MAX

/* A mesh of the look, and the one that is made of its surfaces. */
typedef struct conversion {
    unity_export *export;
    const tb_mesh *from;
    const tb_node *from_node;
    tb_mesh *to;
    tb_node *to_node;
    uint32_t *vertices; /* by the look's vertex, the new one or DROPPED */
    uint32_t *hulls;    /* by new corner, the look's vertex on its outline */
} conversion;

static tb_arena *arena_of(const conversion *self) {
    return &self->export->from->work->arena;
}

static int slot_for(tb_node *node, int material) {
    uint32_t slot = 0;
    while (slot < node->material_count && node->materials[slot] != material) {
        slot++;
    }
    node->materials[slot] = material;
    node->material_count += slot == node->material_count;
    return (int)slot;
}

static void copy_vertex(const conversion *self, uint32_t own) {
    tb_mesh *to = self->to;
    uint32_t vertex = self->vertices[own] = to->vertex_count++;
    to->positions[vertex] = self->from->positions[own];
    to->influences[vertex] = self->from->influences[own];
    for (int slot = 0; slot <= DATA_UV; slot++) {
        tb_attribute *attribute = &to->attributes[slot];
        if (!attribute->values) {
            continue;
        }
        float *value = attribute->values + (size_t)attribute->count++ * attribute->width;
        memcpy(value, self->from->attributes[slot].values + (size_t)own * attribute->width,
               attribute->width * sizeof *value);
        value[1] = slot >= TB_UV0 ? 1 - value[1] : value[1];
    }
    to->attributes[DATA_UV].values[(size_t)2 * vertex + 1] =
        to->attributes[TB_COLOR].values[(size_t)4 * vertex + 3];
}

/* A surface's outline is the next run, with each triangle turned round. */
static void copy_run(const conversion *self, uint32_t index) {
    const tb_mesh *from = self->from;
    const tb_mesh_run *run = &from->runs[index];
    tb_mesh *to = self->to;
    int material = self->from_node->materials[run->material_slot] / 2;
    to->runs[to->run_count++] =
        (tb_mesh_run){to->face_count, run->face_count, slot_for(self->to_node, material)};
    to->face_count += run->face_count;
    for (size_t i = 0; i < (size_t)3 * run->face_count; i++) {
        uint32_t own = from->corner_vertices[tb_run_start(from, run) + i];
        if (self->vertices[own] == DROPPED) {
            copy_vertex(self, own);
        }
        self->hulls[to->corner_count] =
            from->corner_vertices[tb_run_start(from, run + 1) + i + 2 - 2 * (i % 3)];
        float width = from->attributes[DATA_UV].values[(size_t)2 * self->hulls[to->corner_count]];
        to->attributes[TB_COLOR].values[(size_t)4 * self->vertices[own] + 3] =
            width / self->export->widest;
        to->corner_vertices[to->corner_count++] = self->vertices[own];
    }
}

static bool make_room(conversion *self) {
    tb_arena *arena = arena_of(self);
    const tb_mesh *from = self->from;
    tb_mesh *to = self->to;
    *to = (tb_mesh){self->to_node->name,
                    .positions = TB_NEW_UNSET(arena, tb_vec3, from->vertex_count),
                    .influences = TB_NEW_UNSET(arena, tb_influence, from->vertex_count),
                    .corner_vertices = TB_NEW_UNSET(arena, uint32_t, from->corner_count),
                    .runs = TB_NEW(arena, tb_mesh_run, from->run_count)};
    self->to_node->materials = TB_NEW(arena, int, from->run_count);
    self->vertices = TB_NEW_UNSET(arena, uint32_t, from->vertex_count);
    self->hulls = TB_NEW_UNSET(arena, uint32_t, from->corner_count);
    bool whole = to->positions && to->influences && to->corner_vertices && to->runs &&
                 self->to_node->materials && self->vertices && self->hulls;
    for (int slot = 0; whole && slot <= DATA_UV; slot++) {
        int width = from->attributes[slot].width;
        if (slot != TB_TANGENT) {
            float *values = TB_NEW_UNSET(arena, float, (size_t)width * from->vertex_count);
            to->attributes[slot] = (tb_attribute){values, 0, width, to->corner_vertices};
            whole = values != NULL;
        }
    }
    if (whole) {
        memset(self->vertices, UINT8_MAX, from->vertex_count * sizeof *self->vertices);
    }
    return whole;
}

static bool copy_shapes(const conversion *self) {
    tb_arena *arena = arena_of(self);
    tb_mesh *to = self->to;
    to->shapes = TB_NEW(arena, tb_shape, self->from->shape_count);
    for (; to->shapes && to->shape_count < self->from->shape_count; to->shape_count++) {
        const tb_shape *own = &self->from->shapes[to->shape_count];
        tb_shape *copy = &to->shapes[to->shape_count];
        *copy = (tb_shape){own->name,
                           own->weight,
                           0,
                           TB_NEW(arena, uint32_t, own->count),
                           TB_NEW(arena, tb_vec3, own->count),
                           TB_NEW(arena, tb_vec3, own->count)};
        if (!copy->vertices || !copy->offsets || !copy->normal_offsets) {
            return false;
        }
        for (uint32_t i = 0; i < own->count; i++) {
            if (self->vertices[own->vertices[i]] != DROPPED) {
                copy->vertices[copy->count] = self->vertices[own->vertices[i]];
                copy->offsets[copy->count] = own->offsets[i];
                copy->normal_offsets[copy->count++] =
                    own->normal_offsets ? own->normal_offsets[i] : (tb_vec3){0};
            }
        }
    }
    return to->shapes != NULL;
}

static tb_outline_encoding encoding_for(unity_shader shader) {
    if (shader == UNITY_LILTOON) {
        return (tb_outline_encoding){TB_STORE_COLOR, TB_TANGENT_SPACE, "rgb", .imported = true};
    }
    return (tb_outline_encoding){TB_STORE_UV1 + 2, TB_TANGENT_SPACE, "rg", .imported = true};
}

/* Square to the normal even where the UVs span no area, so that no importer has to mend it. */
static tb_vec4 square_tangent(const tb_frames *frames, uint32_t corner) {
    tb_affine frame = tb_frame_at(frames, corner);
    tb_vec3 square = tb_add_scaled(frame.x, frame.z, -tb_dot(frame.x, frame.z));
    if (!(tb_length(square) > 1 - TB_ALONG_NORMAL)) {
        return tb_any_tangent(frame.z);
    }
    square = tb_normalize(square);
    return (tb_vec4){square.x, square.y, square.z, tb_attribute_at(&frames->tangents, corner)[3]};
}

static tb_status store_directions(const conversion *self, const tb_scene *scene, tb_log *log) {
    tb_mesh *to = self->to;
    tb_outline_encoding encoding = encoding_for(self->export->shader);
    int width = encoding.store == TB_STORE_COLOR ? 4 : 2;
    tb_frames frames;
    TB_TRY(tb_mesh_frames(scene, to, true, arena_of(self), &frames, log));
    tb_vec4 *tangents = TB_NEW_UNSET(arena_of(self), tb_vec4, to->corner_count);
    float *stored = TB_NEW_UNSET(arena_of(self), float, (size_t)width * to->corner_count);
    if (!tangents || !stored) {
        return tb_out_of_memory(log);
    }
    const tb_vec3 *directions = (const tb_vec3 *)self->from->attributes[TB_NORMAL].values;
    for (uint32_t corner = 0; corner < to->corner_count; corner++) {
        TB_TRY(corner % TB_ITEMS_PER_RANGE == 0 ? tb_carry_on(log) : TB_OK);
        tangents[corner] = square_tangent(&frames, corner);
        tb_affine frame = tb_frame_of(tb_attribute_vec3(&to->attributes[TB_NORMAL], corner),
                                      tb_xyz(tangents[corner]), tangents[corner].w);
        tb_vec3 vector = tb_vector_in_frame(&frame, directions[self->hulls[corner]]);
        float *value = stored + (size_t)width * corner;
        tb_outline_encode(&encoding, tb_length(vector) > 0 ? vector : (tb_vec3){0, 0, 1}, value);
        if (width == 4) {
            value[3] = tb_attribute_at(&to->attributes[TB_COLOR], corner)[3];
        }
    }
    to->attributes[TB_TANGENT] = (tb_attribute){(float *)tangents, to->corner_count, 4};
    tb_attribute *store = &to->attributes[tb_outline_slot(encoding.store)];
    *store = (tb_attribute){stored, to->corner_count, width, NULL, tb_outline_tag(&encoding)};
    tb_tag_set(&store->tag, TB_OUTLINE_BAKE, "%s", encoding.channels);
    return TB_OK;
}

static void tag_other_bakes(const conversion *self) {
    tb_attribute *attributes = self->to->attributes;
    tb_tag_set(&attributes[TB_COLOR].tag, TB_WIDTH_BAKE, "a");
    if (self->export->widest > 1) {
        tb_tag_set(&attributes[TB_COLOR].tag, TB_WIDTH_SCALE_KEY, "%.7g",
                   (double)self->export->widest);
    }
    for (uint32_t slot = 0; slot < self->to_node->material_count; slot++) {
        const stage_part *part = self->export->look.materials[self->to_node->materials[slot]].part;
        if (part->has_curvature) {
            tb_tag_set(&attributes[DATA_UV].tag, TB_CURVATURE_BAKE, "r");
            tb_curvature_tag_units(&part->curvature, &attributes[DATA_UV].tag);
        }
    }
    if (self->export->shader == UNITY_LILTOON) {
        attributes[DATA_UV] = (tb_attribute){0};
    }
}

static tb_status convert_mesh(conversion *self, const tb_scene *scene) {
    tb_log *log = &self->export->from->work->log;
    TB_TRY(make_room(self) ? TB_OK : tb_out_of_memory(log));
    for (uint32_t i = 0; i < self->from->run_count; i += 2) {
        TB_TRY(tb_carry_on(log));
        copy_run(self, i);
    }
    TB_TRY(copy_shapes(self) ? store_directions(self, scene, log) : tb_out_of_memory(log));
    tag_other_bakes(self);
    return TB_OK;
}

static float widest_outline(const look *own) {
    float widest = 1;
    for (size_t i = 0; i < own->from->shown.parts.count; i++) {
        const stage_part *part = &own->rest[i];
        for (uint32_t k = 0; part->triangle_count > 0 && k < part->vertex_count; k++) {
            widest = tb_max(part->hull[k].width, widest);
        }
    }
    return widest;
}

/* Unity's animation clips find a bone or a mesh by its path, so the model should have the paths of
 * the character's own file. Of the look's bones, that leaves out the root, and those that stand for
 * a mesh's node, unless something needs them. */
static void mark_needed_bones(const look *own, bool *needed) {
    const tb_scene *source = &own->from->shown.subject.model.scene;
    for (uint32_t i = 0; i < source->node_count; i++) {
        needed[i] |= source->nodes[i].mesh < 0;
        if (source->nodes[i].parent >= 0) {
            needed[source->nodes[i].parent] = true;
        }
    }
    needed[own->head_node] |= own->head.radius > 0;
    for (uint32_t i = 0; i < own->model.mesh_count; i++) {
        const tb_mesh *mesh = &own->model.meshes[i];
        for (size_t k = 0; k < (size_t)mesh->vertex_count * TB_INFLUENCES; k++) {
            const tb_influence *moved = &mesh->influences[k / TB_INFLUENCES];
            needed[moved->joints[k % TB_INFLUENCES]] |= moved->weights[k % TB_INFLUENCES] > 0;
        }
    }
}

/* The skin keeps the look's joints, with -1 for those that are left out. */
static bool add_bones(const look *own, tb_scene *scene, json_t *names) {
    tb_arena *arena = &own->from->work->arena;
    uint32_t count = own->model.skins->joint_count;
    bool *needed = TB_NEW(arena, bool, count);
    int *joints = TB_NEW(arena, int, count);
    if (!needed || !joints) {
        return false;
    }
    mark_needed_bones(own, needed);
    *scene->skins = (tb_skin){count, joints};
    for (uint32_t i = 0; i < count; i++) {
        joints[i] = needed[i] ? (int)scene->node_count++ : -1;
    }
    bool whole = true;
    for (uint32_t i = 0; i < count; i++) {
        if (needed[i]) {
            tb_node *bone = &scene->nodes[joints[i]];
            *bone = own->model.nodes[i];
            bone->parent = bone->parent >= 0 ? joints[bone->parent] : -1;
            whole = whole && export_unique_name(arena, names, bone->name, BONE_NAME);
        }
    }
    return whole;
}

static void add_head(const look *own, tb_scene *scene) {
    const head_frame *head = &own->head;
    tb_node *node = &scene->nodes[scene->node_count++];
    *node = tb_node_defaults();
    node->name = UNITY_HEAD_NODE;
    node->parent = scene->skins->joints[own->head_node];
    node->world =
        (tb_affine){head->right, tb_cross(head->forward, head->right), head->forward, head->centre};
    node->local =
        tb_affine_multiply(tb_affine_inverse(scene->nodes[node->parent].world), node->world);
}

static tb_status build_scene(unity_export *self, const look *own, tb_scene *scene, json_t *names) {
    tb_arena *arena = &self->from->work->arena;
    tb_log *log = &self->from->work->log;
    scene->nodes = TB_NEW(arena, tb_node, own->model.node_count + 1);
    scene->meshes = TB_NEW(arena, tb_mesh, own->model.mesh_count);
    scene->materials = TB_NEW(arena, tb_material, own->material_count);
    scene->skins = TB_NEW(arena, tb_skin, ++scene->skin_count);
    bool whole = scene->nodes && scene->meshes && scene->materials && scene->skins && names;
    TB_TRY(whole && add_bones(own, scene, names) ? TB_OK : tb_out_of_memory(log));
    if (self->shader == UNITY_OUR_SHADER && own->head.radius > 0) {
        add_head(own, scene);
    }
    for (; scene->material_count < own->material_count; scene->material_count++) {
        scene->materials[scene->material_count] =
            own->model.materials[(size_t)2 * scene->material_count];
    }
    for (uint32_t i = own->model.skins->joint_count; i < own->model.node_count; i++) {
        const tb_node *from = &own->model.nodes[i];
        tb_node *node = &scene->nodes[scene->node_count++];
        *node = tb_node_defaults();
        node->name = export_unique_name(arena, names, from->name, BONE_NAME);
        node->mesh = (int)scene->mesh_count++;
        node->skin = 0;
        conversion mesh = {self, &own->model.meshes[from->mesh], from, &scene->meshes[node->mesh],
                           node};
        TB_TRY(node->name ? convert_mesh(&mesh, scene) : tb_out_of_memory(log));
    }
    return TB_OK;
}

/* Every part gets its directions, so that a user can turn on the outline of any material. */
static tb_status outline_all(const look *own, look *outlined) {
    job *work = own->from->work;
    *outlined = *own;
    outlined->materials = TB_NEW(&work->arena, look_material, own->material_count);
    TB_TRY(outlined->materials ? TB_OK : tb_out_of_memory(&work->log));
    for (size_t i = 0; i < own->material_count; i++) {
        outlined->materials[i] = own->materials[i];
        outlined->materials[i].outline_name = "";
    }
    return look_build_model(outlined);
}

tb_status unity_encode_model(unity_export *self, tb_buffer *fbx, tb_import_needs *needs) {
    job *work = self->from->work;
    self->widest = widest_outline(&self->look);
    look outlined;
    TB_TRY(outline_all(&self->look, &outlined));
    tb_scene scene = tb_scene_defaults();
    scene.v_up = true;
    json_t *names = json_object();
    tb_status status = build_scene(self, &outlined, &scene, names);
    json_decref(names);
    TB_TRY(status);
    *needs = tb_import_needs_of_scene(needs->path, &scene, NULL);
    return tb_scene_encode_fbx(&scene, work->kind, fbx, &work->log);
}
