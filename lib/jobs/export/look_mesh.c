/* Makes skinned meshes of the rest pose's vertices. The parts that blend shapes move go in a mesh
 * of their own, since an engine stores every shape for every vertex of a mesh. */
#include "jobs/export/look_mesh.h"

#include <string.h>

#define MOST_PARTS 128 /* in a mesh: with their outlines, Godot's limit of 256 surfaces */
#define DATA_UV (TB_UV0 + 2)

/* The character's mesh that parts come from. */
typedef struct origin {
    look *self;
    uint32_t node;
    const tb_mesh *mesh;
    tb_posed_mesh posed;
    uint32_t *entries; /* by its vertex: a place in one shape plus 1, or 0 */
} origin;

/* A mesh that is being filled. */
typedef struct filling {
    const origin *from;
    tb_mesh *mesh;
    tb_node *node;
    uint32_t *sources; /* by vertex, the origin's */
    bool *on_hull;
} filling;

static tb_influence influence_of(const origin *from, uint32_t vertex) {
    const tb_scene *scene = &from->self->from->shown.subject.model.scene;
    const tb_posed_mesh *posed = &from->posed;
    tb_influence moved = {0};
    for (int k = 0; posed->joints && posed->influences && k < TB_INFLUENCES; k++) {
        const tb_influence *own = &posed->influences[vertex];
        if (own->weights[k] > 0 && own->joints[k] < posed->joint_count) {
            int node = scene->skins[scene->nodes[from->node].skin].joints[own->joints[k]];
            tb_influence_add(&moved, (uint16_t)(node >= 0 ? (uint32_t)node : from->node),
                             own->weights[k]);
        }
    }
    tb_influence_normalize(&moved);
    bool is_rigid = moved.weights[0] + moved.weights[1] + moved.weights[2] + moved.weights[3] == 0;
    return is_rigid ? (tb_influence){{(uint16_t)from->node}, {1}} : moved;
}

static void set_value(tb_mesh *mesh, int slot, uint32_t vertex, const void *value) {
    tb_attribute *attribute = &mesh->attributes[slot];
    memcpy(attribute->values + (size_t)vertex * attribute->width, value,
           attribute->width * sizeof(float));
    attribute->count = vertex + 1;
}

static void add_vertex(const filling *out, const stage_part *part, uint32_t index, bool is_hull) {
    tb_mesh *mesh = out->mesh;
    uint32_t vertex = mesh->vertex_count++;
    const surface_vertex *surface = &part->surface[index];
    const hull_vertex *hull = &part->hull[index];
    paint_vertex paint = part->paint ? part->paint[index] : (paint_vertex){{1, 1, 1, 1}};
    out->sources[vertex] = out->from->mesh->corner_vertices[part->corners[index]];
    out->on_hull[vertex] = is_hull;
    mesh->positions[vertex] = part->positions[index];
    mesh->influences[vertex] = influence_of(out->from, out->sources[vertex]);
    set_value(mesh, TB_NORMAL, vertex, is_hull ? &hull->direction : &surface->normal);
    set_value(mesh, TB_TANGENT, vertex, &paint.tangent);
    set_value(mesh, TB_COLOR, vertex, &paint.color);
    set_value(mesh, TB_UV0, vertex, &surface->uv[0]);
    set_value(mesh, TB_UV0 + 1, vertex, &surface->uv[1]);
    set_value(mesh, DATA_UV, vertex, &(tb_vec2){is_hull ? hull->width : surface->curvature});
}

static void add_run(const filling *out, size_t part_index, bool is_hull) {
    const look *self = out->from->self;
    const stage_part *part = &self->rest[part_index];
    tb_mesh *mesh = out->mesh;
    for (size_t i = 0; i < (size_t)3 * part->triangle_count; i++) {
        size_t corner = is_hull ? i - i % 3 + (2 - i % 3) : i;
        mesh->corner_vertices[mesh->corner_count++] = mesh->vertex_count + part->indices[corner];
    }
    for (uint32_t i = 0; i < part->vertex_count; i++) {
        add_vertex(out, part, i, is_hull);
    }
    bool has_tangents = !is_hull && tb_part_needs_tangents(part);
    mesh->runs[mesh->run_count] =
        (tb_mesh_run){mesh->face_count, part->triangle_count, (int)mesh->run_count,
                      has_tangents ? 0 : 1U << TB_TANGENT};
    out->node->materials[mesh->run_count++] = 2 * self->part_materials[part_index] + is_hull;
    out->node->material_count = mesh->run_count;
    mesh->face_count += part->triangle_count;
}

static void mark_shape(const origin *from, const tb_shape *shape, bool marked) {
    for (uint32_t i = 0; i < shape->count; i++) {
        from->entries[shape->vertices[i]] = marked ? i + 1 : 0;
    }
}

static bool copy_shape(const filling *out, const tb_shape *own, tb_shape *copy) {
    const origin *from = out->from;
    tb_arena *arena = &from->self->from->work->arena;
    size_t count = 0;
    for (uint32_t i = 0; i < out->mesh->vertex_count; i++) {
        count += from->entries[out->sources[i]] > 0;
    }
    *copy = (tb_shape){own->name,
                       own->weight,
                       0,
                       TB_NEW(arena, uint32_t, count),
                       TB_NEW(arena, tb_vec3, count),
                       own->normal_offsets ? TB_NEW(arena, tb_vec3, count) : NULL};
    if (!copy->vertices || !copy->offsets || (own->normal_offsets && !copy->normal_offsets)) {
        return false;
    }
    for (uint32_t i = 0; i < out->mesh->vertex_count; i++) {
        uint32_t entry = from->entries[out->sources[i]];
        if (entry == 0) {
            continue;
        }
        tb_affine place = tb_posed_transform(&from->posed, out->sources[i]);
        copy->vertices[copy->count] = i;
        copy->offsets[copy->count] = tb_transform_vector(&place, own->offsets[entry - 1]);
        if (own->normal_offsets && !out->on_hull[i]) {
            tb_vec3 offset = own->normal_offsets[entry - 1];
            copy->normal_offsets[copy->count] =
                tb_scale(tb_normalize(tb_transform_vector(&place, offset)), tb_length(offset));
        }
        copy->count++;
    }
    return true;
}

static tb_status copy_shapes(const filling *out) {
    job *work = out->from->self->from->work;
    const tb_mesh *own = out->from->mesh;
    out->mesh->shapes = TB_NEW(&work->arena, tb_shape, own->shape_count);
    bool whole = out->mesh->shapes != NULL;
    for (uint32_t i = 0; whole && i < own->shape_count; i++) {
        TB_TRY(tb_carry_on(&work->log));
        mark_shape(out->from, &own->shapes[i], true);
        whole = copy_shape(out, &own->shapes[i], &out->mesh->shapes[out->mesh->shape_count++]);
        mark_shape(out->from, &own->shapes[i], false);
    }
    return whole ? TB_OK : tb_out_of_memory(&work->log);
}

/* Leaves room for an outline on every part. */
static bool make_room(filling *out, const size_t *parts, size_t count) {
    static const int widths[] = {3, 4, 4, 2, 2, 2}; /* by slot, up to DATA_UV */
    const look *self = out->from->self;
    tb_arena *arena = &self->from->work->arena;
    size_t vertices = 0;
    size_t corners = 0;
    for (size_t i = 0; i < count; i++) {
        vertices += (size_t)2 * self->rest[parts[i]].vertex_count;
        corners += (size_t)6 * self->rest[parts[i]].triangle_count;
    }
    tb_mesh *mesh = out->mesh;
    mesh->positions = TB_NEW_UNSET(arena, tb_vec3, vertices);
    mesh->influences = TB_NEW_UNSET(arena, tb_influence, vertices);
    mesh->corner_vertices = TB_NEW_UNSET(arena, uint32_t, corners);
    mesh->runs = TB_NEW(arena, tb_mesh_run, 2 * count);
    out->node->materials = TB_NEW(arena, int, 2 * count);
    out->sources = TB_NEW_UNSET(arena, uint32_t, vertices);
    out->on_hull = TB_NEW_UNSET(arena, bool, vertices);
    bool whole = mesh->positions && mesh->influences && mesh->corner_vertices && mesh->runs &&
                 out->node->materials && out->sources && out->on_hull;
    for (int slot = 0; slot <= DATA_UV; slot++) {
        mesh->attributes[slot] = (tb_attribute){TB_NEW_UNSET(arena, float, vertices *widths[slot]),
                                                0, widths[slot], mesh->corner_vertices};
        whole = whole && mesh->attributes[slot].values;
    }
    return whole;
}

static tb_status add_mesh(const origin *from, const size_t *parts, size_t count, bool shaped) {
    look *self = from->self;
    tb_scene *model = &self->model;
    filling out = {from, &model->meshes[model->mesh_count], &model->nodes[model->node_count++]};
    *out.node = tb_node_defaults();
    out.node->name = out.mesh->name = self->from->shown.subject.model.scene.nodes[from->node].name;
    out.node->mesh = (int)model->mesh_count++;
    out.node->skin = 0;
    if (!make_room(&out, parts, count)) {
        return tb_out_of_memory(&self->from->work->log);
    }
    for (size_t i = 0; i < count; i++) {
        add_run(&out, parts[i], false);
        if (self->materials[self->part_materials[parts[i]]].outline_name) {
            add_run(&out, parts[i], true);
        }
    }
    return shaped ? copy_shapes(&out) : TB_OK;
}

static bool is_moved(const origin *from, const stage_part *part, const bool *moved) {
    for (uint32_t i = 0; i < part->vertex_count; i++) {
        if (moved[from->mesh->corner_vertices[part->corners[i]]]) {
            return true;
        }
    }
    return false;
}

/* Adds those of the parts that shapes move, or the others. */
static tb_status add_parts(const origin *from, size_t first, size_t end, const bool *moved,
                           bool shaped) {
    size_t parts[MOST_PARTS];
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        const stage_part *part = &from->self->rest[i];
        if (part->triangle_count > 0 && is_moved(from, part, moved) == shaped) {
            parts[count++] = i;
        }
        if (count == MOST_PARTS || (count > 0 && i + 1 == end)) {
            TB_TRY(tb_carry_on(&from->self->from->work->log));
            TB_TRY(add_mesh(from, parts, count, shaped));
            count = 0;
        }
    }
    return TB_OK;
}

tb_status look_add_meshes(look *self, size_t first, size_t end) {
    job *work = self->from->work;
    const tb_scene *scene = &self->from->shown.subject.model.scene;
    origin from = {self, self->from->shown.parts.items[first].node};
    from.mesh = &scene->meshes[scene->nodes[from.node].mesh];
    from.entries = TB_NEW(&work->arena, uint32_t, from.mesh->vertex_count);
    bool *moved = TB_NEW(&work->arena, bool, from.mesh->vertex_count);
    if (!from.entries || !moved) {
        return tb_out_of_memory(&work->log);
    }
    TB_TRY(tb_node_pose(scene, &scene->nodes[from.node], &work->arena, &from.posed, &work->log));
    for (uint32_t i = 0; i < from.mesh->shape_count; i++) {
        const tb_shape *shape = &from.mesh->shapes[i];
        for (uint32_t k = 0; k < shape->count; k++) {
            moved[shape->vertices[k]] |= tb_length(shape->offsets[k]) > 0;
        }
    }
    TB_TRY(add_parts(&from, first, end, moved, true));
    return add_parts(&from, first, end, moved, false);
}
