/* The model of a look: the character as it rests, bound anew to one skeleton. Each of its nodes
 * becomes a bone with no scale, so that the file's units, axes and mirrors are all gone. */
#include "formats/gltf/encode.h"
#include "jobs/export/look_mesh.h"
#include "jobs/export/names.h"
#include "recognise/head_axes.h"

#include <string.h>

static const tb_scene *own_scene(const look *self) {
    return &self->from->shown.subject.model.scene;
}

/* The head follows the recognised node, or else whatever moves the first part that needs it. */
static void find_head(look *self) {
    const tb_parts *parts = &self->from->shown.parts;
    const tb_scene *scene = own_scene(self);
    self->head = (head_frame){{0, 0, 1}, {1, 0, 0}};
    self->head_node = (int)scene->node_count;
    if (parts->head.found) { /* a face that reads no map still needs it for cast shadows */
        tb_affine frame = parts->head.frame;
        self->head = (head_frame){tb_normalize(frame.z), tb_normalize(frame.x), frame.origin,
                                  parts->head.radius};
        self->head_node = parts->head.node >= 0 ? parts->head.node : self->head_node;
    }
    for (size_t i = 0; i < parts->count; i++) {
        if (!tb_part_needs_head(&self->rest[i])) {
            continue;
        }
        const tb_node *node = &scene->nodes[parts->items[i].node];
        const tb_mesh_run *run = &scene->meshes[node->mesh].runs[parts->items[i].run];
        int joint = tb_head_joint(scene, node, run);
        int mover = joint >= 0 ? scene->skins[node->skin].joints[joint] : (int)parts->items[i].node;
        self->head = self->rest[i].head;
        self->head_node = parts->head.found && parts->head.node >= 0 ? parts->head.node : mover;
        return;
    }
}

tb_status look_build_rest(look *self) {
    const preview *shown = &self->from->shown;
    const tb_parts *parts = &shown->parts;
    tb_arena *arena = &self->from->work->arena;
    tb_log *log = &self->from->work->log;
    tb_scene rest;
    TB_TRY(tb_pose_scene(own_scene(self), &(tb_pose){0}, arena, &rest, log));
    for (uint32_t i = 0; i < rest.mesh_count; i++) {
        rest.meshes[i].shape_count = 0;
    }
    self->rest = TB_NEW(arena, stage_part, parts->count);
    if (!self->rest) {
        return tb_out_of_memory(log);
    }
    memcpy(self->rest, shown->stage->parts, parts->count * sizeof *self->rest);
    for (size_t first = 0, end = 0; first < parts->count; first = end) {
        end = node_end(parts, first);
        TB_TRY(tb_stage_build_node(&rest, parts->items + first, end - first, self->rest + first,
                                   arena, log));
    }
    tb_stage_place_heads(&rest, &rest, parts, self->rest);
    find_head(self);
    return TB_OK;
}

static tb_affine without_scale(tb_affine world) {
    tb_vec3 y = tb_normalize(world.y);
    tb_vec3 x = tb_normalize(tb_cross(y, world.z));
    tb_affine rigid = {x, y, tb_cross(x, y)};
    rigid = tb_affine_determinant(&rigid) > 0.5F ? rigid : tb_affine_identity();
    rigid.origin = world.origin;
    return rigid;
}

/* The last bone is a root over all the others. */
static bool add_bones(look *self, json_t *names) {
    const tb_scene *scene = own_scene(self);
    tb_arena *arena = &self->from->work->arena;
    tb_scene *model = &self->model;
    uint32_t count = scene->node_count + 1;
    tb_skin *skin = model->skins;
    *skin = (tb_skin){count, TB_NEW(arena, int, count), TB_NEW(arena, tb_affine, count)};
    bool whole = skin->joints && skin->inverse_binds;
    for (uint32_t i = 0; whole && i < count; i++) {
        const tb_node *own = i < scene->node_count ? &scene->nodes[i] : NULL;
        tb_node *bone = &model->nodes[model->node_count++];
        *bone = tb_node_defaults();
        bone->name = export_unique_name(arena, names, own ? own->name : "origin", BONE_NAME);
        if (own) {
            bone->parent = own->parent >= 0 ? own->parent : (int)scene->node_count;
            bone->world = without_scale(own->world);
        }
        skin->joints[i] = (int)i;
        skin->inverse_binds[i] = tb_affine_inverse(bone->world);
        whole = bone->name != NULL;
    }
    for (uint32_t i = 0; whole && i < scene->node_count; i++) {
        tb_node *bone = &model->nodes[i];
        bone->local = tb_affine_multiply(skin->inverse_binds[bone->parent], bone->world);
    }
    return whole;
}

/* What a viewer with no shader of ours shows: the base colour, and no outline. */
static void add_materials(look *self) {
    for (size_t i = 0; i < self->material_count; i++) {
        const look_material *from = &self->materials[i];
        const tb_style *style = &from->part->style;
        tb_material *surface = &self->model.materials[self->model.material_count++];
        tb_material *outline = &self->model.materials[self->model.material_count++];
        *surface = *outline = tb_material_defaults();
        surface->name = from->name;
        surface->base_color = style->base_color;
        surface->alpha_mode = style->alpha_mode;
        surface->alpha_cutoff = style->alpha_cutoff;
        surface->double_sided = style->double_sided;
        surface->unlit = true;
        outline->name = from->outline_name ? from->outline_name : "";
        outline->alpha_mode = TB_CUTOUT;
        outline->base_color.w = 0;
    }
}

tb_status look_build_model(look *self) {
    const tb_parts *parts = &self->from->shown.parts;
    job *work = self->from->work;
    size_t bones = (size_t)own_scene(self)->node_count + 1;
    if (bones > UINT16_MAX) {
        return tb_fail(
            &work->log, TB_UNSUPPORTED,
            "%s: its %zu nodes are too many for one skeleton; export the character alone",
            self->from->shown.settings.input, bones);
    }
    tb_scene *model = &self->model;
    *model = tb_scene_defaults();
    model->nodes = TB_NEW(&work->arena, tb_node, bones + parts->count);
    model->meshes = TB_NEW(&work->arena, tb_mesh, parts->count);
    model->materials = TB_NEW(&work->arena, tb_material, 2 * self->material_count);
    model->skins = TB_NEW(&work->arena, tb_skin, 1);
    model->skin_count = 1;
    json_t *names = json_object();
    bool whole =
        model->nodes && model->meshes && model->materials && model->skins && add_bones(self, names);
    json_decref(names);
    TB_TRY(whole ? TB_OK : tb_out_of_memory(&work->log));
    add_materials(self);
    for (size_t first = 0, end = 0; first < parts->count; first = end) {
        end = node_end(parts, first);
        TB_TRY(look_add_meshes(self, first, end));
    }
    return TB_OK;
}

const char *look_bone_name(const look *self, const char *own_name) {
    const tb_scene *scene = own_scene(self);
    uint32_t node = 0;
    while (node < scene->node_count && strcmp(scene->nodes[node].name, own_name) != 0) {
        node++;
    }
    return self->model.nodes[node].name;
}

tb_affine look_head_on_bone(const look *self) {
    head_frame head = self->head;
    tb_affine world = {head.right, tb_cross(head.forward, head.right), head.forward, head.centre};
    return tb_affine_multiply(self->model.skins->inverse_binds[self->head_node], world);
}

static bool embed_textures(const look *self, tb_scene *model) {
    tb_arena *arena = &self->from->work->arena;
    model->pictures = TB_NEW(arena, tb_picture, self->texture_count);
    model->materials = TB_NEW(arena, tb_material, model->material_count);
    if (!model->pictures || !model->materials) {
        return false;
    }
    model->picture_count = (uint32_t)self->texture_count;
    for (size_t i = 0; i < self->texture_count; i++) {
        model->pictures[i] = (tb_picture){self->textures[i].name, NULL, self->textures[i].png};
    }
    memcpy(model->materials, self->model.materials, model->material_count * sizeof(tb_material));
    for (size_t i = 0; i < self->material_count; i++) {
        tb_texture *base = &model->materials[2 * i].textures[TB_BASE_MAP];
        *base = self->materials[i].part->style.maps[TB_BASE_MAP];
        base->picture = self->materials[i].textures[TB_BASE_MAP];
    }
    return true;
}

tb_status look_encode_model(const look *self, bool embedded, json_t *extras, tb_buffer *glb) {
    job *work = self->from->work;
    tb_scene model = self->model;
    if (embedded && !embed_textures(self, &model)) {
        return tb_out_of_memory(&work->log);
    }
    return tb_scene_encode_sealed_glb(&model, work->kind, extras, glb, &work->log);
}
