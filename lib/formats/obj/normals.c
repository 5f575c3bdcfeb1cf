#include "formats/obj/normals.h"

#include "formats/vertex_split.h"

/* What became of an old normal, until they are numbered. */
enum { UNUSED, REPLACED, KEPT };

typedef struct planner {
    const tb_obj *obj;
    const tb_mesh_edits *edits;
    tb_obj_normals *normals;
} planner;

/* Until all are numbered, a corner holds an old normal's number, or this bit and a new one's. */
#define NEW_NORMAL (1U << 31)

/* `numbers` has, by split vertex, the new normals so far. */
static void plan_run(const planner *self, uint32_t index, uint32_t run, const tb_split *split,
                     uint32_t *numbers) {
    const tb_obj *obj = self->obj;
    const tb_mesh *mesh = &obj->model->scene.meshes[index];
    const tb_mesh_run *faces = &mesh->runs[run];
    const tb_edit *edit = self->edits[index].slots[TB_NORMAL];
    uint32_t *normals = self->normals->by_corner + obj->face_starts[obj->origins[index].face];
    bool has_old = tb_run_has(mesh, faces, TB_NORMAL);
    bool edited = numbers && tb_edit_covers(edit, run);
    uint32_t end = tb_run_end(mesh, faces);
    for (uint32_t corner = tb_run_start(mesh, faces); corner < end; corner++) {
        if (has_old) {
            uint32_t old = obj->origins[index].first[OBJ_NORMAL] +
                           tb_attribute_index(&mesh->attributes[TB_NORMAL], corner);
            self->normals->old[old] = edited && self->normals->old[old] != KEPT ? REPLACED : KEPT;
            normals[corner] = old + 1;
        }
        if (edited) {
            uint32_t *number = &numbers[split->indices[corner]];
            if (*number == 0) {
                const float *value = tb_attribute_at(&edit->attribute, corner);
                tb_buffer_append(&self->normals->added, &value, sizeof value);
                *number = NEW_NORMAL | (uint32_t)(self->normals->added.size / sizeof value);
            }
            normals[corner] = *number;
        }
    }
}

static tb_status plan_normals(const planner *self, uint32_t index, tb_log *log) {
    const tb_mesh *mesh = &self->obj->model->scene.meshes[index];
    const tb_edit *edit = self->edits[index].slots[TB_NORMAL];
    tb_arena scratch = {0};
    tb_split split = {mesh, mesh->runs, mesh->run_count, 0, mesh->vertex_count};
    uint32_t *numbers = NULL;
    if (edit) {
        split.attributes[TB_NORMAL] = &edit->attribute;
        split.indices = TB_NEW(&scratch, uint32_t, mesh->corner_count);
        if (split.indices && tb_split_vertices(&split, &scratch, log) == TB_OK) {
            numbers = TB_NEW(&scratch, uint32_t, split.vertex_count + split.copy_count);
        }
    }
    for (uint32_t run = 0; run < mesh->run_count; run++) {
        plan_run(self, index, run, &split, numbers);
    }
    tb_arena_free(&scratch);
    return (edit && !numbers) || self->normals->added.failed ? tb_out_of_memory(log) : TB_OK;
}

static void number_normals(const planner *self) {
    const tb_obj *obj = self->obj;
    size_t count = tb_obj_total(obj, OBJ_NORMAL);
    uint32_t numbered = 0;
    uint32_t before_new = 0;
    for (size_t old = 0; old <= count; old++) {
        if (old == obj->normals_before_faces) {
            before_new = numbered;
            numbered += (uint32_t)(self->normals->added.size / sizeof(const float *));
        }
        if (old < count) {
            self->normals->old[old] = self->normals->old[old] == REPLACED ? 0 : ++numbered;
        }
    }
    for (size_t corner = 0; corner < obj->chunks[obj->chunk_count].first_corner; corner++) {
        uint32_t held = self->normals->by_corner[corner];
        self->normals->by_corner[corner] = held & NEW_NORMAL ? before_new + (held & ~NEW_NORMAL)
                                           : held > 0        ? self->normals->old[held - 1]
                                                             : 0;
    }
}

tb_status tb_obj_number_normals(const tb_obj *obj, const tb_mesh_edits *edits,
                                tb_obj_normals *normals, tb_log *log) {
    tb_arena *arena = &obj->model->arena;
    if (obj->has_free_normals) {
        return tb_fail(log, TB_UNSUPPORTED,
                       "its free-form surfaces use the normals too; export them as polygons");
    }
    normals->by_corner = TB_NEW(arena, uint32_t, obj->chunks[obj->chunk_count].first_corner);
    normals->old = TB_NEW(arena, uint32_t, tb_obj_total(obj, OBJ_NORMAL));
    if (!normals->by_corner || !normals->old) {
        return tb_out_of_memory(log);
    }
    planner self = {obj, edits, normals};
    for (uint32_t mesh = 0; mesh < obj->model->scene.mesh_count; mesh++) {
        TB_TRY(plan_normals(&self, mesh, log));
    }
    number_normals(&self);
    return TB_OK;
}
