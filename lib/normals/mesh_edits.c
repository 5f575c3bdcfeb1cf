#include "normals/mesh_edits.h"

#include "base/parallel.h"
#include "conventions/channel_tags.h"
#include "conventions/outline_encoding.h"
#include "conventions/shading_normals.h"
#include "normals/stamp.h"

/* Nearer than this to the new normal, a corner keeps its tangent and its outline as they are. */
#define SAME_WITHIN 1e-6F

bool *tb_reshading_runs(const tb_reshading *self, tb_slot slot) {
    const tb_mesh *mesh = self->before;
    bool *runs = TB_NEW(self->arena, bool, mesh->run_count);
    for (uint32_t i = 0; runs && i < mesh->run_count; i++) {
        bool tagged = *mesh->attributes[slot].tag.text && tb_run_has(mesh, &mesh->runs[i], slot) &&
                      (mesh->runs[i].untagged >> slot & 1) == 0;
        runs[i] = self->turned_runs[i] || tagged;
    }
    return runs;
}

/* An outline in the attribute stays ours to bake again, unless it had been painted over. */
tb_status tb_reshading_add(tb_reshading *self, tb_edit edit, tb_log *log) {
    if (!edit.runs) {
        return tb_out_of_memory(log);
    }
    if (tb_channels_intact(self->before, edit.slot, TB_OUTLINE_BAKE)) {
        tb_tag_set(&edit.attribute.tag, TB_OUTLINE_BAKE ".sum", SUM_FORMAT,
                   tb_channels_checksum(self->before, edit.slot, TB_OUTLINE_BAKE, &edit));
    }
    self->edits[edit.slot] = edit;
    return tb_mesh_take_edit(&self->after, &edit, self->arena, log);
}

static tb_vec3 new_normal(const tb_body *body, const tb_body_member *member, uint32_t corner) {
    return body->normals[body->corner_sides[member->corners[corner]]];
}

/* Marks the vertices that have a new normal, and says whether any has. */
static bool find_baked(const tb_body *body, const tb_body_member *member, const tb_mesh *mesh,
                       bool *baked) {
    bool any = false;
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
        if (tb_has_direction(new_normal(body, member, corner))) {
            any = baked[mesh->corner_vertices[corner]] = true;
        }
    }
    return any;
}

static bool holds_face(const tb_body *body, const tb_body_member *member, const tb_mesh *mesh) {
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
        if (tb_side_part(body, body->corner_sides[member->corners[corner]]) == TB_NORMALS_FACE) {
            return true;
        }
    }
    return false;
}

/* Normals go to the world by the inverse transpose, and so come back by the transpose. */
static tb_vec3 in_mesh(const tb_posed_mesh *posed, uint32_t vertex, tb_vec3 world) {
    tb_affine pose = tb_posed_transform(posed, vertex);
    return tb_normalize(tb_vector_in_frame(&pose, world));
}

typedef struct turner {
    tb_reshading *reshading;
    const tb_body *body;
    const tb_body_member *member;
    tb_attribute old;
    tb_vec3 *values; /* by corner */
} turner;

static tb_status turn_range(void *context, tb_range corners, tb_log *log) {
    (void)log;
    const turner *self = context;
    const tb_mesh *mesh = self->reshading->before;
    for (uint32_t corner = corners.first; corner < corners.end; corner++) {
        tb_vec3 old = tb_attribute_vec3(&self->old, corner);
        tb_vec3 normal = new_normal(self->body, self->member, corner);
        if (tb_has_direction(normal)) {
            normal = in_mesh(&self->member->posed, mesh->corner_vertices[corner], normal);
        }
        self->values[corner] = tb_has_direction(normal) ? normal : old;
        self->reshading->turned[corner] =
            tb_has_direction(normal) && !(tb_length(tb_sub(normal, old)) < SAME_WITHIN);
    }
    return TB_OK;
}

static bool shapes_turn(const tb_mesh *mesh, const bool *vertices) {
    for (uint32_t k = 0; k < mesh->shape_count; k++) {
        const tb_shape *shape = &mesh->shapes[k];
        for (uint32_t i = 0; shape->normal_offsets && i < shape->count; i++) {
            if (vertices[shape->vertices[i]] && tb_has_direction(shape->normal_offsets[i])) {
                return true;
            }
        }
    }
    return false;
}

/* Finds the runs that the bake reaches. A run that had no normals gets flat ones elsewhere, and any
 * for a face with no area. */
static void survey_runs(const turner *self, const bool *baked) {
    tb_reshading *reshading = self->reshading;
    const tb_mesh *mesh = reshading->before;
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        const tb_mesh_run *run = &mesh->runs[i];
        bool had_normals = tb_run_has(mesh, run, TB_NORMAL);
        for (uint32_t c = tb_run_start(mesh, run); c < tb_run_end(mesh, run); c++) {
            reshading->turned_runs[i] |= baked[mesh->corner_vertices[c]];
            if (!had_normals && !tb_has_direction(self->values[c])) {
                self->values[c].z = 1;
            }
        }
        int material = tb_run_material(self->member->node, run);
        bool mapped = material >= 0 &&
                      reshading->scene->materials[material].textures[TB_NORMAL_MAP].picture >= 0;
        reshading->counts.mapped |= reshading->turned_runs[i] && mapped;
        reshading->counts.inked |= reshading->turned_runs[i] && self->member->inked[i];
    }
}

tb_status tb_edit_normals(tb_reshading *self, const tb_body *body, uint32_t mesh, tb_log *log) {
    const tb_mesh *before = self->before;
    turner work = {self, body, &body->members[mesh]};
    bool *baked = TB_NEW(self->arena, bool, before->vertex_count);
    if (!baked) {
        return tb_out_of_memory(log);
    }
    if (!work.member->node || !find_baked(body, work.member, before, baked)) {
        return TB_OK;
    }
    self->turned = TB_NEW(&self->scratch, bool, before->corner_count);
    self->turned_runs = TB_NEW(self->arena, bool, before->run_count);
    work.values = TB_NEW_UNSET(self->arena, tb_vec3, before->corner_count);
    if (!self->turned || !self->turned_runs || !work.values) {
        return tb_out_of_memory(log);
    }
    TB_TRY(tb_mesh_shading_normals(before, &self->scratch, &work.old, log));
    TB_TRY(tb_parallel_tasks(before->corner_count, TB_ITEMS_PER_RANGE, turn_range, &work, log));
    survey_runs(&work, baked);
    self->counts.meshes = 1;
    self->counts.shapes = before->shape_count;
    tb_edit edit = {.slot = TB_NORMAL,
                    .attribute = {(float *)work.values, before->corner_count, 3, NULL,
                                  before->attributes[TB_NORMAL].tag},
                    .runs = tb_reshading_runs(self, TB_NORMAL),
                    .steady = baked};
    tb_tag_set(&edit.attribute.tag, TB_NORMALS_KEY, TB_NORMALS_VALUE);
    if (holds_face(body, work.member, before)) {
        tb_tag_set(&edit.attribute.tag, TB_NORMALS_FACE_KEY, "1");
    }
    TB_TRY(tb_reshading_add(self, edit, log));
    tb_edit *added = &self->edits[TB_NORMAL];
    added->attribute.tag = tb_stamped(added->attribute.tag, self->source, &self->after);
    if (!tb_edit_changes(before, added) && !shapes_turn(before, baked)) {
        *added = (tb_edit){0};
    }
    return TB_OK;
}
