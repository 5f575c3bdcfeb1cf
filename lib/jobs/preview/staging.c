/* Makes a preview's stage, or finds it in the context. A stage depends on the character, the styles
 * and the pose, but not on the camera or the lights, so moving those costs only the drawing. */
#include "jobs/preview/preview.h"

#include "base/hash.h"
#include "jobs/cache.h"
#include "jobs/preview/stage_maps.h"
#include "render/careless.h"
#include "render/pick.h"

#include <string.h>

#define FOCUS_ZOOM 0.7F /* leaves room for what surrounds the part, as hair does a face */
#define STAGES_KEPT 4   /* each step of a dragged slider makes one, which is seldom wanted again */

static tb_status repeat_tables(preview *self, tb_parts *parts) {
    parts->items = TB_NEW(&self->work->arena, tb_part, parts->count);
    if (!parts->items) {
        return tb_out_of_memory(&self->work->log);
    }
    for (size_t i = 0; i < parts->count; i++) {
        parts->items[i] = self->parts.items[i];
        for (int map = TB_TEXTURE_ROLE_COUNT; map < TB_MAP_COUNT; map++) {
            parts->items[i].style.maps[map].wrap_u = TB_REPEAT;
            parts->items[i].style.maps[map].wrap_v = TB_REPEAT;
        }
    }
    return TB_OK;
}

tb_status preview_depend_on_character(const preview *self) {
    const preview_settings *settings = &self->settings;
    character again;
    tb_status status = character_load(self->work, settings->input, &settings->choice,
                                      &settings->assets, CHARACTER_TEXTURES, &again);
    character_free(&again);
    return status;
}

static tb_status make_stage(job *maker, const void *recipe, void *value, size_t *bytes) {
    preview shown = *(const preview *)recipe;
    shown.work = maker;
    TB_TRY(shown.stands_in ? TB_OK : preview_depend_on_character(&shown));
    tb_parts parts = shown.parts;
    TB_TRY(shown.mistakes >> TB_MISTAKE_REPEAT & 1 ? repeat_tables(&shown, &parts) : TB_OK);
    tb_stage **stage = value;
    TB_TRY(preview_create_stage(&shown, &parts, stage));
    *bytes += tb_stage_size(*stage);
    return TB_OK;
}

static void release_stage(void *value) {
    tb_stage_free(*(tb_stage **)value);
}

static void print_text(tb_buffer *key, const char *text) {
    tb_buffer_print(key, "%zu:%s", text ? strlen(text) : 0, text ? text : "");
}

static void print_pose(tb_buffer *key, const tb_pose *pose) {
    for (size_t i = 0; i < pose->bone_count; i++) {
        tb_vec3 turn = pose->bones[i].degrees;
        print_text(key, pose->bones[i].name);
        tb_buffer_print(key, " %.9g %.9g %.9g;", turn.x, turn.y, turn.z);
    }
    for (size_t i = 0; i < pose->shape_count; i++) {
        print_text(key, pose->shapes[i].name);
        tb_buffer_print(key, " %.9g;", pose->shapes[i].weight);
    }
}

static uint64_t hash_style(const tb_style *style) {
    uint32_t words[sizeof *style / sizeof(uint32_t)];
    memcpy(words, style, sizeof words);
    uint64_t hash = 0;
    for (size_t i = 0; i < TB_COUNT(words); i++) {
        hash = tb_hash_add(hash, words[i]);
    }
    return hash;
}

static void print_key(tb_buffer *key, const preview *self) {
    const preview_settings *settings = &self->settings;
    const model_choice *choice = &settings->choice;
    const tb_strings lists[] = {choice->assignments, choice->hide, choice->show, choice->landmarks,
                                self->files};
    print_text(key, settings->input);
    print_text(key, settings->assets.source);
    for (size_t i = 0; i < TB_COUNT(lists); i++) {
        for (size_t k = 0; k < lists[i].count; k++) {
            print_text(key, lists[i].items[k]);
        }
        tb_buffer_print(key, ";");
    }
    tb_buffer_print(key, "%d %.9g %u %d;", choice->forward, settings->assets.scale, self->mistakes,
                    tb_pass_is_light(settings->render.pass));
    print_pose(key, &self->pose);
    for (size_t i = 0; i < self->parts.count; i++) {
        const tb_style *style = &self->parts.items[i].style;
        tb_buffer_print(key, "%llx ", (unsigned long long)hash_style(style));
    }
}

static tb_status find_stage(preview *self) {
    static const cache_kind kind = {sizeof(tb_stage *), make_stage, release_stage, STAGES_KEPT};
    tb_log *log = &self->work->log;
    tb_buffer key = {0};
    print_key(&key, self);
    const void *found = NULL;
    self->stage_key = key.failed ? NULL : tb_arena_text(&self->work->arena, key.data, key.size);
    tb_buffer_free(&key);
    tb_status status = job_cached(self->work, &kind, self->stage_key, self, &found, log);
    self->stage = status == TB_OK ? *(tb_stage *const *)found : NULL;
    return status;
}

static bool draws_its_focus(const preview *self) {
    for (size_t i = 0; i < self->parts.count; i++) {
        if (self->focus[i] && !self->parts.items[i].style.hidden) {
            return true;
        }
    }
    return false;
}

tb_status preview_stage(preview *self, unsigned mistakes) {
    const preview_settings *settings = &self->settings;
    if (settings->only && self->focus && !draws_its_focus(self)) {
        return tb_fail(&self->work->log, TB_BAD_USAGE,
                       "`only` leaves out all that `focus` names, so there is nothing to frame; "
                       "drop one of them");
    }
    self->mistakes = mistakes;
    TB_TRY(find_stage(self));
    tb_framing framing = settings->framing;
    framing.turns = settings->turntable;
    framing.focus = self->focus;
    framing.zoom *= self->focus && !settings->only ? FOCUS_ZOOM : 1;
    self->render.camera =
        tb_stage_frame(self->stage, &framing, self->render.width, self->render.height);
    self->render.camera.target =
        isnan(settings->target.x) ? self->render.camera.target : settings->target;
    tb_camera_pan(&self->render.camera, settings->pan);
    return TB_OK;
}
