/* Merges a bake into a vertex attribute, keeping all that is not its own. */
#include "base/parallel.h"
#include "conventions/channel_tags.h"
#include "mesh/weld.h"

/* What a trip through 8-bit colours can change, by rounding or by truncating. */
#define SAME_WITHIN (1.3F / 255)

/* One bake on its way into one attribute. */
typedef struct merger {
    const tb_mesh *mesh;
    const tb_channel_bake *bake;
    const tb_attribute *old;
    tb_channels channels;
    bool *written;           /* by run */
    bool everywhere;         /* all corners are written */
    coverage earlier;        /* of this bake's last time */
    unsigned ours;           /* a bit for each channel that is still as that left it */
    unsigned taken_by_force; /* a bit for each that held something else */
} merger;

/* Whether the vertices that are not chosen have something to keep in this run. */
static bool spares_vertices(const merger *self, const tb_mesh_run *run) {
    tb_slot slot = self->bake->slot;
    bool has_own = slot < TB_COLOR ? tb_run_has(self->mesh, run, slot)
                                   : self->ours && covers(&self->earlier, run, slot);
    return self->bake->vertices && has_own;
}

static bool is_written(const merger *self, bool spares, uint32_t corner) {
    return !spares || self->bake->vertices[self->mesh->corner_vertices[corner]];
}

static bool already_there(const merger *self, const tb_mesh_run *run, int k) {
    for (uint32_t c = tb_run_start(self->mesh, run); c < tb_run_end(self->mesh, run); c++) {
        float old = tb_attribute_at(self->old, c)[self->channels.places[k]];
        if (fabsf(old - tb_attribute_at(&self->bake->values, c)[k]) > SAME_WITHIN) {
            return false;
        }
    }
    return true;
}

/* Another bake's values are data even where they look blank. */
static unsigned channels_of_others(const merger *self) {
    tb_slot slot = self->bake->slot;
    unsigned taken = 0;
    for (word_cursor word = {self->old->tag.text}; next_word(&word);) {
        unsigned shared = mask_of(tb_channels_of(self->old, word.key)) & mask_of(self->channels);
        if (!shared || strcmp(word.key, self->bake->name) == 0 ||
            !tb_channels_intact(self->mesh, slot, word.key)) {
            continue;
        }
        coverage parts = tb_channels_coverage(self->old, word.key);
        for (uint32_t i = 0; i < self->mesh->run_count; i++) {
            taken |= self->written[i] && covers(&parts, &self->mesh->runs[i], slot) ? shared : 0;
        }
    }
    return taken;
}

static unsigned painted_channels(const merger *self) {
    tb_slot slot = self->bake->slot;
    unsigned painted = channels_of_others(self);
    for (uint32_t i = 0; slot >= TB_COLOR && i < self->mesh->run_count; i++) {
        const tb_mesh_run *run = &self->mesh->runs[i];
        unsigned settled = painted | (covers(&self->earlier, run, slot) ? self->ours : 0);
        for (int k = 0; self->written[i] && k < self->channels.count; k++) {
            int place = self->channels.places[k];
            if ((settled >> place & 1) == 0 && !tb_channel_is_blank(self->mesh, slot, run, place) &&
                !already_there(self, run, k)) {
                painted |= 1U << place;
            }
        }
    }
    return painted;
}

static tb_status refuse_paint(const merger *self, unsigned painted, tb_log *log) {
    char cause[2 * TB_TAG_SIZE] = "";
    for (word_cursor word = {self->old->tag.text}; next_word(&word);) {
        if (mask_of(tb_channels_of(self->old, word.key)) & painted) {
            bool changed = !tb_channels_intact(self->mesh, self->bake->slot, word.key);
            tb_format(cause, sizeof cause, " (an earlier %s bake%s)", word.key,
                      changed ? " that has since been edited" : " has some of them");
        }
    }
    char letters[5] = "";
    for (int place = 0; place < 4; place++) {
        letters[strlen(letters)] = (char)(painted >> place & 1 ? "RGBA"[place] : 0);
    }
    char what[KEY_SIZE] = "painted vertex colours";
    if (self->bake->slot != TB_COLOR) {
        tb_format(what, sizeof what, "UV set uv%d in use", (int)self->bake->slot - TB_UV0);
    }
    return tb_fail(log, TB_BAD_INPUT, "mesh '%s' has %s, in channels %s%s; %s", self->mesh->name,
                   what, letters, cause,
                   self->bake->advice ? self->bake->advice : "pass `replace` to overwrite them");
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

static void drop_overwritten(const merger *self, tb_tag *tag) {
    unsigned overwritten = self->everywhere ? mask_of(self->channels) : self->taken_by_force;
    for (word_cursor word = {self->old->tag.text}; next_word(&word);) {
        if (strcmp(word.owner, self->bake->name) != 0 &&
            (mask_of(tb_channels_of(self->old, word.owner)) & overwritten)) {
            tb_tag_remove(tag, word.key);
        }
    }
}

/* Sets the keys that describe the bake, each in its old place. */
static bool describe(const merger *self, tb_tag *tag) {
    const tb_channel_bake *bake = self->bake;
    char value[TB_TAG_SIZE];
    for (word_cursor word = {self->old->tag.text}; next_word(&word);) {
        bool own = strcmp(word.owner, bake->name) == 0;
        bool renewed =
            strcmp(word.key, bake->name) == 0 || tb_tag_get(&bake->values.tag, word.key, value);

        const char *field = word.key + strlen(word.owner);
        bool record = strcmp(field, ".sum") == 0 || strcmp(field, ".parts") == 0;
        if (own && !renewed && !record) {
            tb_tag_remove(tag, word.key);
        }
    }
    bool held = tb_tag_set(tag, bake->name, "%s", bake->channels);
    for (word_cursor word = {bake->values.tag.text}; next_word(&word);) {
        tb_tag_get(&bake->values.tag, word.key, value);
        held = tb_tag_set(tag, word.key, "%s", value) && held;
    }
    return held;
}

static void add_part(coverage *parts, const tb_mesh_run *run) {
    unsigned part = part_number(run);
    if (part / 4 < PART_DIGITS) {
        while (!parts->digits[part / 4]) {
            parts->digits[strlen(parts->digits)] = '0';
        }
        char *digit = &parts->digits[part / 4];
        *digit = HEX_DIGITS[digit_value(*digit) | 1U << part % 4];
    }
}

/* The written runs, and those that an earlier bake keeps. `kept` tells if there are any such. */
static coverage new_coverage(const merger *self, bool *kept) {
    coverage parts = {.all = true};
    for (uint32_t i = 0; i < self->mesh->run_count; i++) {
        const tb_mesh_run *run = &self->mesh->runs[i];
        bool earlier = covers(&self->earlier, run, self->bake->slot);
        *kept = *kept || (earlier && (!self->written[i] || spares_vertices(self, run)));
        parts.all = parts.all && (earlier || self->written[i]);
        if (earlier || self->written[i]) {
            add_part(&parts, run);
        }
    }
    return parts;
}

static tb_status write_tag(const merger *self, tb_edit *edit, tb_log *log) {
    tb_attribute *merged = &edit->attribute;
    const char *name = self->bake->name;
    bool kept = false;
    coverage parts = new_coverage(self, &kept);
    bool held = describe(self, &merged->tag);
    if (kept && strcmp(merged->tag.text, self->old->tag.text) != 0) {
        return tb_fail(log, TB_BAD_INPUT,
                       "mesh '%s' has an earlier %s bake with other options in other parts; bake "
                       "all of them together, or use another `store`",
                       self->mesh->name, name);
    }
    drop_overwritten(self, &merged->tag);
    char key[KEY_SIZE];
    if (parts.all) {
        tb_tag_remove(&merged->tag, key_of(key, name, "parts"));
    } else {
        held = tb_tag_set(&merged->tag, key_of(key, name, "parts"), "%s", parts.digits) && held;
    }
    /* A new sum would pass off paint in the runs that are kept as our own. */
    if (!kept || self->ours) {
        uint32_t sum = tb_channels_checksum(self->mesh, edit->slot, name, edit);
        held = tb_tag_set(&merged->tag, key_of(key, name, "sum"), SUM_FORMAT, sum) && held;
    }
    return held ? TB_OK
                : tb_fail(log, TB_UNSUPPORTED,
                          "mesh '%s' has too many bakes in one attribute; use another `store`",
                          self->mesh->name);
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
    self.taken_by_force = painted_channels(&self);
    if (self.taken_by_force && !bake->replace) {
        return refuse_paint(&self, self.taken_by_force, log);
    }
    edit->slot = bake->slot;
    edit->runs = self.everywhere ? NULL : changed_runs(&self, arena);
    if (!self.everywhere && !edit->runs) {
        return tb_out_of_memory(log);
    }
    TB_TRY(merge_values(&self, width, arena, &edit->attribute, log));
    return write_tag(&self, edit, log);
}

/* The tag without the erased runs, or with none left, without the bake. */
static void retag_erased(const merger *self, tb_edit *edit) {
    const char *name = self->bake->name;
    tb_tag *tag = &edit->attribute.tag;
    coverage left = {0};
    for (uint32_t i = 0; i < self->mesh->run_count; i++) {
        if (!self->written[i] && covers(&self->earlier, &self->mesh->runs[i], edit->slot)) {
            add_part(&left, &self->mesh->runs[i]);
        }
    }
    char key[KEY_SIZE];
    if (left.digits[0] && tb_tag_set(tag, key_of(key, name, "parts"), "%s", left.digits)) {
        uint32_t sum = tb_channels_checksum(self->mesh, edit->slot, name, edit);
        tb_tag_set(tag, key_of(key, name, "sum"), SUM_FORMAT, sum);
        return;
    }
    for (word_cursor word = {self->old->tag.text}; next_word(&word);) {
        if (strcmp(word.owner, name) == 0) {
            tb_tag_remove(tag, word.key);
        }
    }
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
    retag_erased(&self, edit);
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
