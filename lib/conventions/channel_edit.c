/* Merges a bake into a vertex attribute, keeping all that is not its own. */
#include "base/parallel.h"
#include "conventions/channel_merger.h"
#include "mesh/weld.h"

static bool is_written(const merger *self, bool spares, uint32_t corner) {
    return !spares || self->bake->vertices[self->mesh->corner_vertices[corner]];
}

/* Numbers the corners so that those that share a value agree in all that goes into it. Where
 * the bake's values are all that does, no corners are listed. */
static tb_status share_values(const merger *self, tb_arena *arena, tb_sharing *sharing,
                              uint8_t **fresh, tb_log *log) {
    const tb_mesh *mesh = self->mesh;
    const tb_attribute *values = &self->bake->values;
    bool apart = !self->bake->per_vertex;
    const uint32_t *other = self->old->values && apart ? self->old->indices : values->indices;
    if (!self->everywhere && apart) {
        uint32_t *keys = TB_NEW_UNSET(arena, uint32_t, mesh->corner_count);
        if (!keys) {
            return tb_out_of_memory(log);
        }
        for (uint32_t i = 0; i < mesh->run_count; i++) {
            const tb_mesh_run *run = &mesh->runs[i];
            bool spares = spares_vertices(self, run);
            for (uint32_t c = tb_run_start(mesh, run); c < tb_run_end(mesh, run); c++) {
                bool written = self->written[i] && is_written(self, spares, c);
                keys[c] = 2 * (other ? other[c] : c) + written;
            }
        }
        other = keys;
    }
    *sharing = (tb_sharing){values->indices, values->count, NULL};
    if (self->old->values || other != values->indices) {
        TB_TRY(tb_share_corners(mesh->corner_count, values, other, arena, sharing, log));
    }
    *fresh = TB_NEW(arena, uint8_t, sharing->count);
    if (!*fresh) {
        return tb_out_of_memory(log);
    }
    return TB_OK;
}

enum { KEEP, WRITE, CLEAR_AND_WRITE };

static void mark_fresh(const merger *self, const tb_sharing *sharing, uint8_t *fresh) {
    if (self->everywhere && (self->earlier.all || !self->ours)) {
        memset(fresh, CLEAR_AND_WRITE, sharing->count);
        return;
    }
    for (uint32_t i = 0; i < self->mesh->run_count; i++) {
        const tb_mesh_run *run = &self->mesh->runs[i];
        uint8_t action = covers(&self->earlier, run, self->bake->slot) ? CLEAR_AND_WRITE : WRITE;
        uint32_t end = self->written[i] ? tb_run_end(self->mesh, run) : 0;
        bool spares = spares_vertices(self, run);
        for (uint32_t c = tb_run_start(self->mesh, run); c < end; c++) {
            if (is_written(self, spares, c)) {
                fresh[sharing->indices ? sharing->indices[c] : c] = action;
            }
        }
    }
}

static void merge_value(const merger *self, const float *old, const float *baked, uint8_t action,
                        float *value, int width) {
    tb_slot slot = self->bake->slot;
    for (int place = 0; place < width; place++) {
        bool stale = action == CLEAR_AND_WRITE && (self->ours >> place & 1);
        value[place] = old && !stale ? old[place] : blank_value(slot);
    }
    if (slot == TB_TANGENT) {
        value[3] = value[3] < 0 ? -1 : 1;
    }
    /* Even vectors that no corner uses must have unit length. */
    for (int k = 0; (action != KEEP || (!old && slot < TB_COLOR)) && k < self->channels.count;
         k++) {
        value[self->channels.places[k]] = baked[k];
    }
}

typedef struct merging {
    const merger *merger;
    const tb_sharing *sharing;
    const uint8_t *actions; /* by value */
    const tb_attribute *merged;
} merging;

static tb_status merge_range(void *context, tb_range range, tb_log *log) {
    (void)log;
    const merging *work = context;
    const merger *self = work->merger;
    const tb_attribute *baked = &self->bake->values;
    const uint32_t *corners = work->sharing->corners;
    int width = work->merged->width;
    for (size_t i = range.first; i < range.end; i++) {
        const float *old = NULL;
        size_t index = i;
        if (corners) {
            bool used = corners[i] != TB_NO_CORNER;
            old = self->old->values && used ? tb_attribute_at(self->old, corners[i]) : NULL;
            index = tb_attribute_index(baked, used ? corners[i] : 0);
        }
        merge_value(self, old, baked->values + index * baked->width, work->actions[i],
                    work->merged->values + width * i, width);
    }
    return TB_OK;
}

static tb_status merge_values(const merger *self, int width, tb_arena *arena, tb_attribute *merged,
                              tb_log *log) {
    tb_sharing sharing = {0};
    uint8_t *fresh = NULL;
    TB_TRY(share_values(self, arena, &sharing, &fresh, log));
    mark_fresh(self, &sharing, fresh);
    float *values = TB_NEW_UNSET(arena, float, (size_t)width *sharing.count);
    if (!values) {
        return tb_out_of_memory(log);
    }
    *merged = (tb_attribute){values, sharing.count, width, sharing.indices, self->old->tag};
    return tb_parallel_tasks(sharing.count, TB_ITEMS_PER_RANGE, merge_range,
                             &(merging){self, &sharing, fresh, merged}, log);
}

/* Where a format tags each run, all that carry the old tag must get the new one. */
static const bool *changed_runs(const merger *self, tb_arena *arena) {
    const tb_mesh *mesh = self->mesh;
    tb_slot slot = self->bake->slot;
    bool *runs = TB_NEW(arena, bool, mesh->run_count);
    for (uint32_t i = 0; runs && i < mesh->run_count; i++) {
        bool tagged = self->old->tag.text[0] && tb_run_has(mesh, &mesh->runs[i], slot) &&
                      (mesh->runs[i].untagged >> slot & 1) == 0;
        runs[i] = self->written[i] || tagged;
    }
    return runs;
}

tb_status tb_channels_edit(const tb_mesh *mesh, const tb_channel_bake *bake, tb_arena *arena,
                           tb_edit *edit, tb_log *log) {
    const tb_attribute *old = &mesh->attributes[bake->slot];
    int width = old->values ? old->width : bake->slot_width;
    merger self = {mesh,
                   bake,
                   old,
                   tb_channels_parse(bake->channels),
                   TB_NEW(arena, bool, mesh->run_count),
                   .everywhere = !bake->vertices,
                   .earlier = tb_channels_coverage(old, bake->name)};
    if (!self.written) {
        return tb_out_of_memory(log);
    }
    if (self.channels.count != bake->values.width || !fits(self.channels, width)) {
        return tb_fail(log, TB_BAD_USAGE,
                       "'%s' does not fit: this store has channels %.*s, and the bake needs %d",
                       bake->channels, width, TB_CHANNEL_LETTERS, bake->values.width);
    }
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        self.written[i] = !bake->runs || bake->runs[i];
        self.everywhere = self.everywhere && self.written[i];
    }
    if (tb_channels_intact(mesh, bake->slot, bake->name)) {
        self.ours = mask_of(tb_channels_of(old, bake->name));
    }
    TB_TRY(tb_merger_claim_channels(&self, log));
    edit->slot = bake->slot;
    edit->runs = self.everywhere ? NULL : changed_runs(&self, arena);
    if (!self.everywhere && !edit->runs) {
        return tb_out_of_memory(log);
    }
    TB_TRY(merge_values(&self, width, arena, &edit->attribute, log));
    return tb_merger_write_tag(&self, edit, log);
}

tb_status tb_channels_erase(const tb_mesh *mesh, tb_slot slot, const char *bake, const bool *runs,
                            tb_arena *arena, tb_edit *edit, tb_log *log) {
    *edit = (tb_edit){.slot = slot};
    if (!tb_channels_intact(mesh, slot, bake)) {
        return TB_OK;
    }
    /* Merging clears what was ours before it writes, so a bake of no channels is an eraser. */
    const tb_attribute *old = &mesh->attributes[slot];
    merger self = {mesh,
                   &(tb_channel_bake){.name = bake, .slot = slot, .values = *old},
                   old,
                   .written = TB_NEW(arena, bool, mesh->run_count),
                   .earlier = tb_channels_coverage(old, bake),
                   .ours = mask_of(tb_channels_of(old, bake))};
    if (!self.written) {
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        self.written[i] = (!runs || runs[i]) && covers(&self.earlier, &mesh->runs[i], slot);
    }
    if (!memchr(self.written, true, mesh->run_count)) {
        return TB_OK;
    }
    edit->runs = changed_runs(&self, arena);
    TB_TRY(edit->runs ? merge_values(&self, old->width, arena, &edit->attribute, log)
                      : tb_out_of_memory(log));
    tb_merger_erase_from_tag(&self, edit);
    return TB_OK;
}

tb_status tb_mesh_take_edit(tb_mesh *copy, const tb_edit *edit, tb_arena *arena, tb_log *log) {
    tb_mesh_run *runs = TB_NEW(arena, tb_mesh_run, copy->run_count);
    if (!runs) {
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < copy->run_count; i++) {
        runs[i] = run_after(copy, i, edit);
        if (!copy->attributes[edit->slot].values && !tb_edit_covers(edit, i)) {
            runs[i].absent |= 1U << edit->slot;
        }
    }
    copy->runs = runs;
    copy->attributes[edit->slot] = edit->attribute;
    return TB_OK;
}

bool tb_edit_changes(const tb_mesh *mesh, const tb_edit *edit) {
    const tb_attribute *old = &mesh->attributes[edit->slot];
    if (old->width != edit->attribute.width ||
        strcmp(old->tag.text, edit->attribute.tag.text) != 0) {
        return true;
    }
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        const tb_mesh_run *run = &mesh->runs[i];
        uint32_t end = tb_edit_covers(edit, i) ? tb_run_end(mesh, run) : 0;
        for (uint32_t c = tb_run_start(mesh, run); c < end; c++) {
            if (!tb_run_has(mesh, run, edit->slot) ||
                memcmp(tb_attribute_at(old, c), tb_attribute_at(&edit->attribute, c),
                       sizeof(float) * (size_t)old->width) != 0) {
                return true;
            }
        }
    }
    return false;
}
