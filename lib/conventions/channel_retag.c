/* Brings an attribute's tag up to date with a bake that was merged or erased. */
#include "conventions/channel_merger.h"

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

tb_status tb_merger_write_tag(const merger *self, tb_edit *edit, tb_log *log) {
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

void tb_merger_erase_from_tag(const merger *self, tb_edit *edit) {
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
