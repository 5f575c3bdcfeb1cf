/* Edits into a glTF document. Primitives that share vertices and edits go on sharing them. */
#include "base/kernel.h"
#include "base/parallel.h"
#include "formats/gltf/accessor.h"
#include "formats/gltf/save.h"
#include "formats/gltf/vrm_patch.h"
#include "formats/vertex_split.h"

#include <stdlib.h>
#include <string.h>

typedef struct member {
    uint32_t leader;
    uint32_t slots; /* bit 1 << slot: edited */
    uint32_t run;
} member;

/* Primitives that change alike. */
typedef struct group {
    tb_gltf_store *store;
    tb_log *log;
    json_t **primitives; /* one for each of the split's runs */
    tb_split split;
    const bool *steady; /* as in tb_edit, from the split's first vertex on */
} group;

static uint32_t new_vertex_count(const group *self) {
    return self->split.vertex_count + self->split.copy_count;
}

/* A primitive's attributes, or one of its morph targets. */
static json_t *named_accessors(const json_t *primitive, int target) {
    return target < 0 ? json_object_get(primitive, "attributes")
                      : json_array_get(json_object_get(primitive, "targets"), (size_t)target);
}

static json_t *claim(const group *self, int target, const char *name) {
    const json_t *old = json_object_get(named_accessors(self->primitives[0], target), name);
    size_t index = 0;
    json_t *accessor = tb_gltf_claim(self->store, old, (uint32_t)self->split.run_count, &index);
    for (size_t i = 0; i < self->split.run_count; i++) {
        tb_gltf_put_whole(self->store, named_accessors(self->primitives[i], target), name, index);
    }
    return accessor;
}

static tb_status may_copy(const tb_accessor *accessor, tb_log *log) {
    if (accessor->outside) {
        return tb_fail(
            log, TB_BAD_INPUT,
            "the output would hold bytes of %s, which is outside the character's folder; "
            "move that file beside the model and correct its uri",
            accessor->outside);
    }
    return TB_OK;
}

static tb_status open_to_copy(const group *self, int target, const char *name,
                              tb_accessor *accessor) {
    TB_TRY(tb_accessor_open_attribute(self->store->gltf,
                                      named_accessors(self->primitives[0], target), name,
                                      self->split.vertex_count, accessor, self->log));
    return may_copy(accessor, self->log);
}

typedef struct extending {
    const tb_split *split;
    const tb_accessor *old;
    uint32_t kept;
    size_t stride;
    uint8_t *bytes;     /* zeroed */
    const bool *zeroed; /* by vertex, or NULL */
} extending;

static void copy_sources(const void *context, uint32_t first, uint32_t end) {
    extending self = *(const extending *)context;
    for (uint32_t i = first; i < end; i++) {
        size_t source = tb_split_source(self.split, self.kept + i);
        if (!self.zeroed || !self.zeroed[source]) {
            memcpy(self.bytes + i * self.stride, self.old->data + source * self.old->stride,
                   self.old->element_size);
        }
    }
}

static void extend_dense(const group *self, const tb_accessor *old, const bool *zeroed,
                         json_t *accessor) {
    size_t size = old->element_size;
    size_t stride = (size + 3) / 4 * 4;
    uint32_t kept = old->stride == size && stride == size && !zeroed ? old->count : 0;
    size_t gathered = new_vertex_count(self) - kept;
    uint8_t *bytes = tb_gltf_room(self->store, gathered, stride);
    if (!bytes) {
        return;
    }
    tb_parallel_ranges((uint32_t)gathered, TB_PARALLEL_WORK, copy_sources,
                       &(extending){&self->split, old, kept, stride, bytes, zeroed});
    tb_gltf_set_content(self->store, accessor,
                        (tb_gltf_content){{{old->data, kept * size}, {bytes, gathered * stride}},
                                          stride == size ? 0 : stride,
                                          GLTF_VERTEX_TARGET});
}

/* The sparse entry of `vertex`, or the entry count. Sparse indices rise. */
static uint32_t find_entry(const tb_accessor *accessor, uint32_t vertex) {
    uint32_t low = 0;
    for (uint32_t high = accessor->sparse_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        uint32_t found = tb_accessor_sparse_index(accessor, middle);
        if (found == vertex) {
            return middle;
        }
        low = found < vertex ? middle + 1 : low;
        high = found < vertex ? high : middle;
    }
    return accessor->sparse_count;
}

static void extend_sparse(const group *self, const tb_accessor *old, const bool *zeroed,
                          json_t *accessor) {
    size_t size = old->element_size;
    size_t count = old->sparse_count;
    uint32_t *indices = tb_gltf_room(self->store, count + self->split.copy_count, sizeof *indices);
    uint8_t *values = tb_gltf_room(self->store, count + self->split.copy_count, size);
    if (!indices || !values) {
        return;
    }
    for (uint32_t copy = old->count; copy < new_vertex_count(self); copy++) {
        uint32_t entry = find_entry(old, tb_split_source(&self->split, copy));
        if (entry < old->sparse_count) {
            memcpy(values + count * size, old->sparse_values + entry * size, size);
            indices[count++] = copy;
        }
    }
    if (count > old->sparse_count || zeroed) {
        for (uint32_t entry = 0; entry < old->sparse_count; entry++) {
            indices[entry] = tb_accessor_sparse_index(old, entry);
        }
        memcpy(values, old->sparse_values, old->sparse_count * size);
        for (size_t entry = 0; zeroed && entry < count; entry++) {
            if (zeroed[tb_split_source(&self->split, indices[entry])]) {
                memset(values + entry * size, 0, size);
            }
        }
        tb_gltf_set_sparse(self->store, accessor, indices, count, (tb_span){values, count * size});
    }
}

static bool is_edited(const group *self, const char *name) {
    for (int slot = 0; slot < TB_SLOT_COUNT; slot++) {
        if (self->split.attributes[slot] && strcmp(name, tb_gltf_semantic(slot)) == 0) {
            return true;
        }
    }
    return false;
}

/* Gives the copies the values of their sources, in the accessors' own types. A morph target loses
 * its turn of the normals and tangents that are to be steady. */
static tb_status extend_all(const group *self, int target) {
    json_t *named = named_accessors(self->primitives[0], target);
    for (void *at = json_object_iter(named); at; at = json_object_iter_next(named, at)) {
        const char *name = json_object_iter_key(at);
        bool turns = target >= 0 && (strcmp(name, tb_gltf_semantic(TB_NORMAL)) == 0 ||
                                     strcmp(name, tb_gltf_semantic(TB_TANGENT)) == 0);
        const bool *zeroed = turns ? self->steady : NULL;
        if ((target < 0 && is_edited(self, name)) || (self->split.copy_count == 0 && !zeroed)) {
            continue;
        }
        tb_accessor old;
        TB_TRY(tb_carry_on(self->log));
        TB_TRY(open_to_copy(self, target, name, &old));
        json_t *accessor = claim(self, target, name);
        tb_gltf_put_whole(self->store, accessor, "count", new_vertex_count(self));
        if (zeroed) {
            json_object_del(accessor, "min");
            json_object_del(accessor, "max");
        }
        if (old.data) {
            extend_dense(self, &old, zeroed, accessor);
        }
        if (old.sparse_count > 0) {
            extend_sparse(self, &old, zeroed, accessor);
        }
    }
    return TB_OK;
}

/* A strip or a fan becomes a list, since its triangles may no longer share their vertices. */
static tb_status write_indices(const group *self, json_t *primitive, const tb_mesh_run *run) {
    const json_t *old = json_object_get(primitive, "indices");
    if (old) {
        tb_accessor accessor;
        TB_TRY(tb_accessor_open(self->store->gltf, old, &accessor, self->log));
        TB_TRY(may_copy(&accessor, self->log));
    }
    size_t index = 0;
    tb_gltf_set_indices(self->store, tb_gltf_claim(self->store, old, 1, &index),
                        self->split.indices + (size_t)3 * run->first_face,
                        (size_t)3 * run->face_count, new_vertex_count(self));
    tb_gltf_put_whole(self->store, primitive, "indices", index);
    if (json_object_get(primitive, "mode")) {
        tb_gltf_put_whole(self->store, primitive, "mode", GLTF_TRIANGLES);
    }
    return TB_OK;
}

typedef struct gathering {
    const tb_split *split;
    int slot;
    float *values;
} gathering;

/* A vertex that no triangle uses keeps its value, or gets one that is valid. */
static void gather(const void *context, uint32_t first, uint32_t end) {
    static const float valid[TB_SLOT_COUNT][4] = {
        [TB_NORMAL] = {0, 0, 1}, [TB_TANGENT] = {1, 0, 0, 1}, [TB_COLOR] = {1, 1, 1, 1}};
    const gathering *self = context;
    const tb_split *split = self->split;
    int slot = self->slot;
    int width = tb_gltf_slot_width(slot);
    float *values = self->values;
    const tb_attribute *edit = split->attributes[slot];
    const float *old = split->mesh->attributes[slot].values;
    bool has_old = tb_run_has(split->mesh, &split->runs[0], slot);
    for (size_t vertex = first; vertex < end; vertex++) {
        uint32_t corner = split->corners[vertex];
        const float *value = corner != TB_NO_CORNER ? tb_attribute_at(edit, corner)
                             : has_old              ? old + (split->first_vertex + vertex) * width
                                                    : valid[slot];
        for (int k = 0; k < 4; k++) {
            if (k < width) {
                values[vertex * width + k] = value[k];
            }
        }
    }
}

/* Sets may have no gaps, so those missing below an edited UV set are filled with zeros. */
static tb_status write_slot(const group *self, int slot, bool below_edit) {
    const tb_attribute *edit = self->split.attributes[slot];
    const char *name = tb_gltf_semantic(slot);
    bool present = json_object_get(named_accessors(self->primitives[0], -1), name) != NULL;
    if (!edit && (present || !below_edit || slot < TB_UV0)) {
        return TB_OK;
    }
    if (present) { /* the edit may keep some of its channels */
        tb_accessor old;
        TB_TRY(open_to_copy(self, -1, name, &old));
    }
    int width = tb_gltf_slot_width(slot);
    size_t size = (size_t)new_vertex_count(self) * width;
    float *values = edit ? TB_NEW_UNSET(self->store->arena, float, size)
                         : TB_NEW(self->store->arena, float, size);
    self->store->failed |= !values;
    if (edit && values) {
        tb_parallel_ranges(new_vertex_count(self), TB_PARALLEL_WORK, gather,
                           &(gathering){&self->split, slot, values});
    }
    json_t *accessor = claim(self, -1, name);
    tb_gltf_set_array(self->store, accessor, values, new_vertex_count(self), GLTF_FLOAT, width,
                      GLTF_VERTEX_TARGET);
    tb_gltf_set_tag(self->store, accessor, edit ? edit->tag.text : GLTF_FILLER_TAG);
    return TB_OK;
}

static tb_status patch_group(group *self) {
    tb_split *split = &self->split;
    TB_TRY(tb_split_vertices(split, self->store->arena, self->log));
    int targets = (int)json_array_size(json_object_get(self->primitives[0], "targets"));
    for (int target = -1; target < targets; target++) {
        TB_TRY(extend_all(self, target));
    }
    for (size_t i = 0; split->copy_count > 0 && i < split->run_count; i++) {
        TB_TRY(write_indices(self, self->primitives[i], &split->runs[i]));
    }
    int last = TB_SLOT_COUNT - 1;
    while (last > 0 && !split->attributes[last]) {
        last--;
    }
    for (int slot = 0; slot <= last; slot++) {
        TB_TRY(tb_carry_on(self->log));
        TB_TRY(write_slot(self, slot, slot < last));
    }
    return TB_OK;
}

static int compare_members(const void *first, const void *second) {
    const member *a = first;
    const member *b = second;
    if (a->leader != b->leader) {
        return a->leader < b->leader ? -1 : 1;
    }
    if (a->slots != b->slots) {
        return a->slots < b->slots ? -1 : 1;
    }
    return (a->run > b->run) - (a->run < b->run);
}

static void sort_members(const tb_mesh *mesh, const tb_gltf_primitive *primitives,
                         const tb_edit *const *edits, member *members) {
    for (uint32_t run = 0; run < mesh->run_count; run++) {
        members[run] = (member){primitives[run].leader, 0, run};
        for (int slot = 0; slot < TB_SLOT_COUNT; slot++) {
            members[run].slots |= (uint32_t)tb_edit_covers(edits[slot], run) << slot;
        }
    }
    qsort(members, mesh->run_count, sizeof *members, compare_members);
}

/* UniVRM copies the whole buffer for each primitive unless all of them share it. So in a VRM, the
 * primitives that an edit passes over get its attribute too. Members are sorted by leader. */
static void keep_sharing(member *members, uint32_t count) {
    for (uint32_t start = 0, end = 0; start < count; start = end) {
        uint32_t slots = 0;
        for (; end < count && members[end].leader == members[start].leader; end++) {
            slots |= members[end].slots;
        }
        for (uint32_t i = start; i < end; i++) {
            members[i].slots = slots;
        }
    }
    qsort(members, count, sizeof *members, compare_members);
}

/* `edits` is by slot. */
static tb_status patch_mesh(tb_gltf_store *store, uint32_t index, const tb_edit *const *edits,
                            tb_log *log) {
    const tb_mesh *mesh = &store->gltf->model->scene.meshes[index];
    const tb_gltf_primitive *primitives = store->gltf->primitives[index];
    member *members = TB_NEW(store->arena, member, mesh->run_count);
    tb_mesh_run *runs = TB_NEW(store->arena, tb_mesh_run, mesh->run_count);
    json_t **jsons = TB_NEW(store->arena, json_t *, mesh->run_count);
    uint32_t *indices = TB_NEW_UNSET(store->arena, uint32_t, mesh->corner_count);
    if (!members || !runs || !jsons || !indices) {
        return tb_out_of_memory(log);
    }
    sort_members(mesh, primitives, edits, members);
    if (store->gltf->model->scene.vrm) {
        keep_sharing(members, mesh->run_count);
    }
    for (uint32_t start = 0, end = 0; start < mesh->run_count; start = end) {
        member first = members[start];
        for (; end < mesh->run_count && members[end].leader == first.leader &&
               members[end].slots == first.slots;
             end++) {
            runs[end] = mesh->runs[members[end].run];
            jsons[end] = primitives[members[end].run].json;
        }
        const tb_gltf_primitive *shared = &primitives[first.leader];
        group alike = {store,
                       log,
                       jsons + start,
                       {mesh, runs + start, end - start, shared->first_vertex, shared->vertex_count,
                        .indices = indices}};
        for (int slot = 0; slot < TB_SLOT_COUNT; slot++) {
            alike.split.attributes[slot] = first.slots >> slot & 1 ? &edits[slot]->attribute : NULL;
        }
        if (alike.split.attributes[TB_NORMAL] && edits[TB_NORMAL]->steady) {
            alike.steady = edits[TB_NORMAL]->steady + shared->first_vertex;
        }
        if (first.slots) {
            TB_TRY(patch_group(&alike));
        }
    }
    return TB_OK;
}

static tb_status patch_meshes(tb_gltf_store *store, const tb_edit *edits, size_t edit_count,
                              tb_log *log) {
    tb_model *model = store->gltf->model;
    const tb_mesh_edits *sorted = tb_model_sort_edits(model, edits, edit_count);
    if (!sorted) {
        return tb_out_of_memory(log);
    }
    for (uint32_t mesh = 0; mesh < model->scene.mesh_count; mesh++) {
        if (sorted[mesh].any) {
            TB_TRY(patch_mesh(store, mesh, sorted[mesh].slots, log));
        }
    }
    return TB_OK;
}

tb_status tb_gltf_patch(tb_model *model, const tb_edit *edits, size_t edit_count, const char *path,
                        tb_model_files *files, tb_log *log) {
    tb_gltf_store store;
    tb_status status = tb_gltf_store_open(model->document, &store, log);
    if (status == TB_OK) {
        status = patch_meshes(&store, edits, edit_count, log);
    }
    const tb_vrm_change *vrm_changes = store.gltf->vrm_changes;
    if (status == TB_OK && vrm_changes) {
        tb_vrm_apply(&store, vrm_changes);
    }
    if (status == TB_OK) {
        status = tb_gltf_save(&store, path, edit_count > 0 || vrm_changes, files, log);
    }
    tb_gltf_store_close(&store);
    return status;
}
