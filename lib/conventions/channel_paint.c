/* Whether the channels that a bake wants hold something else: paint, UVs or another bake. */
#include "conventions/channel_merger.h"

/* What a trip through 8-bit colours can change, by rounding or by truncating. */
#define SAME_WITHIN (1.3F / 255)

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

tb_status tb_merger_claim_channels(merger *self, tb_log *log) {
    self->taken_by_force = painted_channels(self);
    bool refused = self->taken_by_force && !self->bake->replace;
    return refused ? refuse_paint(self, self->taken_by_force, log) : TB_OK;
}
