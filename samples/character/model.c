/* From the sculpture to a scene: one skinned mesh in metres, with a material for each part. */
#include "character/character.h"
#include "character/sculpt.h"

#define HEAD_UNIT 0.09F   /* metres */
#define HEAD_HEIGHT 1.45F /* metres above the floor */

enum { BONE_CHEST, BONE_NECK, BONE_HEAD, BONE_COUNT };

static const struct {
    const char *name;
    float height;
} bones[BONE_COUNT] = {{"chest", -2.6F}, {"neck", -1.45F}, {"head", -0.95F}};

static const struct {
    const char *name;
    character_texture texture;
    tb_vec3 shade;
    tb_vec3 ink; /* black for a part that lies on another and has no outline */
} parts[PART_COUNT] = {
    [PART_FACE] = {"face", TEXTURE_FACE, {0.88F, 0.63F, 0.64F}, {0.25F, 0.07F, 0.06F}},
    [PART_SKIN] = {"skin", TEXTURE_BODY, {0.88F, 0.63F, 0.64F}, {0.25F, 0.07F, 0.06F}},
    [PART_HAIR] = {"hair", TEXTURE_HAIR, {0.5F, 0.5F, 0.75F}, {0.04F, 0.04F, 0.14F}},
    [PART_EYES] = {"eyes", TEXTURE_EYES, {0.9F, 0.85F, 0.9F}},
    [PART_BROWS] = {"brows", TEXTURE_EYES, {1, 1, 1}},
    [PART_CLOTH] = {"cloth", TEXTURE_BODY, {0.55F, 0.56F, 0.75F}, {0.02F, 0.02F, 0.06F}},
    [PART_METAL] = {"metal", TEXTURE_BODY, {0.55F, 0.35F, 0.25F}, {0.12F, 0.05F, 0.01F}},
};

static tb_vec3 in_metres(tb_vec3 point) {
    return tb_add_scaled((tb_vec3){0, HEAD_HEIGHT, 0}, point, HEAD_UNIT);
}

static tb_material material_of(part kind) {
    tb_material material = tb_material_defaults();
    bool inked = parts[kind].ink.x > 0;
    material.name = parts[kind].name;
    material.textures[TB_BASE_MAP].picture = (int)parts[kind].texture;
    material.textures[TB_BASE_MAP].wrap_u = material.textures[TB_BASE_MAP].wrap_v = TB_CLAMP;
    material.textures[TB_SHADE_MAP] = material.textures[TB_BASE_MAP];
    material.toon = true;
    material.toony = 0.95F;
    material.shade_color = parts[kind].shade;
    material.alpha_mode = inked ? TB_OPAQUE : TB_BLEND;
    material.draw_order = kind == PART_BROWS;
    material.outline_mode = inked ? TB_WORLD_WIDTH : TB_NO_WIDTH;
    material.outline_width = inked ? 0.011F * HEAD_UNIT : 0;
    material.outline_color = parts[kind].ink;
    return material;
}

static bool fill_vertices(const tb_buffer *stored, tb_arena *arena, tb_mesh *mesh) {
    const sculpt_vertex *vertices = (const sculpt_vertex *)stored->data;
    uint32_t count = mesh->vertex_count = (uint32_t)(stored->size / sizeof *vertices);
    tb_vec3 *normals = TB_NEW(arena, tb_vec3, count);
    tb_vec2 *uvs = TB_NEW(arena, tb_vec2, count);
    mesh->positions = TB_NEW(arena, tb_vec3, count);
    mesh->influences = TB_NEW(arena, tb_influence, count);
    if (stored->failed || !normals || !uvs || !mesh->positions || !mesh->influences) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        mesh->positions[i] = in_metres(vertices[i].position);
        normals[i] = vertices[i].normal;
        uvs[i] = vertices[i].uv;
        uint16_t lower = (uint16_t)vertices[i].turn;
        float share = vertices[i].turn - (float)lower;
        mesh->influences[i] =
            (tb_influence){{lower, share > 0 ? lower + 1 : 0}, {1 - share, share}};
    }
    mesh->attributes[TB_NORMAL] = (tb_attribute){&normals->x, count, 3, mesh->corner_vertices};
    mesh->attributes[TB_UV0] = (tb_attribute){&uvs->x, count, 2, mesh->corner_vertices};
    return true;
}

static bool fill_mesh(const sculpture *shape, tb_arena *arena, tb_mesh *mesh) {
    *mesh = (tb_mesh){.name = "character", .run_count = PART_COUNT};
    mesh->runs = TB_NEW(arena, tb_mesh_run, PART_COUNT);
    tb_buffer corners = {0};
    for (int i = 0; mesh->runs && i < PART_COUNT; i++) {
        uint32_t faces = (uint32_t)(shape->corners[i].size / (3 * sizeof(uint32_t)));
        mesh->runs[i] = (tb_mesh_run){mesh->face_count, faces, i};
        mesh->face_count += faces;
        tb_buffer_append(&corners, shape->corners[i].data, shape->corners[i].size);
        corners.failed = corners.failed || shape->corners[i].failed;
    }
    mesh->corner_count = 3 * mesh->face_count;
    mesh->corner_vertices = tb_arena_adopt(arena, corners.data);
    return mesh->corner_vertices && !corners.failed && fill_vertices(&shape->vertices, arena, mesh);
}

/* All of the scene that has a fixed size. */
typedef struct storage {
    tb_mesh mesh;
    tb_node nodes[BONE_COUNT + 1];
    tb_skin skin;
    int joints[BONE_COUNT];
    tb_affine inverse_binds[BONE_COUNT];
    tb_material materials[PART_COUNT];
    int slots[PART_COUNT];
    tb_picture pictures[TEXTURE_LIGHTMAP];
} storage;

static void fill_skeleton(storage *self) {
    tb_vec3 parent = {0, 0, 0};
    for (int i = 0; i < BONE_COUNT; i++) {
        tb_vec3 place = in_metres((tb_vec3){0, bones[i].height, -0.05F});
        self->nodes[i] = tb_node_defaults();
        self->nodes[i].name = bones[i].name;
        self->nodes[i].parent = i - 1;
        self->nodes[i].local.origin = tb_sub(place, parent);
        self->joints[i] = i;
        self->inverse_binds[i] = tb_affine_identity();
        self->inverse_binds[i].origin = tb_scale(place, -1);
        parent = place;
    }
    self->skin = (tb_skin){BONE_COUNT, self->joints, self->inverse_binds};
    tb_node *shown = &self->nodes[BONE_COUNT];
    *shown = tb_node_defaults();
    shown->name = "character";
    shown->mesh = shown->skin = 0;
    shown->material_count = PART_COUNT;
    shown->materials = self->slots;
}

tb_status character_model(tb_arena *arena, tb_scene *scene, tb_log *log) {
    sculpture shape = {0};
    sculpt_head(&shape);
    sculpt_hair(&shape);
    sculpt_body(&shape);
    storage *self = TB_NEW(arena, storage, 1);
    bool filled = self && fill_mesh(&shape, arena, &self->mesh);
    tb_buffer_free(&shape.vertices);
    for (int i = 0; i < PART_COUNT; i++) {
        tb_buffer_free(&shape.corners[i]);
    }
    if (!filled) {
        return tb_out_of_memory(log);
    }
    fill_skeleton(self);
    for (int i = 0; i < PART_COUNT; i++) {
        self->materials[i] = material_of((part)i);
        self->slots[i] = i;
    }
    for (size_t i = 0; i < TB_COUNT(self->pictures); i++) {
        self->pictures[i].name = character_texture_path((character_texture)i);
    }
    *scene = (tb_scene){.root = tb_affine_identity(),
                        .head = BONE_HEAD,
                        .mesh_count = 1,
                        .meshes = &self->mesh,
                        .node_count = TB_COUNT(self->nodes),
                        .nodes = self->nodes,
                        .skin_count = 1,
                        .skins = &self->skin,
                        .material_count = PART_COUNT,
                        .materials = self->materials,
                        .picture_count = TB_COUNT(self->pictures),
                        .pictures = self->pictures};
    return tb_scene_update(scene, log);
}
