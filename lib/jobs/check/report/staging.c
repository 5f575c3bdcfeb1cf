#include "jobs/check/report/staging.h"

#include <string.h>

static const tb_vec4 backdrop = {0.72F, 0.75F, 0.82F, 1};

preview_settings staging_of(const asset *item) {
    static const int shown_as[] = {[ASSET_FACE] = PREVIEW_AS_FACE,
                                   [ASSET_RAMP] = PREVIEW_AS_RAMP,
                                   [ASSET_LUT] = PREVIEW_AS_LUT,
                                   [ASSET_LIGHTMAP] = PREVIEW_AS_LIGHTMAP};
    preview_settings settings;
    preview_defaults(&settings);
    settings.input = item->path;
    settings.assets = item->hints.assets;
    settings.choice.forward = item->hints.choice.forward;
    settings.look.outline_target = item->hints.outline_target;
    settings.look.face_target = item->kind == ASSET_FACE ? (int)item->face.target : PREVIEW_UNSET;
    if (item->kind == ASSET_FACE && item->hints.mesh) {
        settings.input = item->hints.mesh;
        settings.look.face_map = item->path;
        settings.choice = item->hints.choice;
    } else if (item->kind < ASSET_MODEL) {
        settings.as = shown_as[item->kind];
        settings.look.ramp = item->hints.ramp;
        settings.light = (tb_vec2){0, 0};
    }
    return settings;
}

static tb_status keep_missing(card *self, const char *sentence) {
    if (tb_strings_have(self->missing, sentence)) {
        return TB_OK;
    }
    tb_arena *arena = &self->work.arena;
    return tb_strings_add(&self->missing, arena, tb_arena_format(arena, "%s", sentence))
               ? TB_OK
               : tb_out_of_memory(&self->work.log);
}

tb_status staging_open(card *self, preview_settings *settings, int side, preview *shown) {
    int longer = tb_max_int(settings->size[0], settings->size[1]);
    for (int i = 0; i < 2; i++) {
        settings->size[i] = longer > 0 ? tb_max_int(settings->size[i] * side / longer, 1) : side;
    }
    settings->sweep = 0;
    settings->turntable = 0;
    settings->render.depth = TB_U8;
    if (settings->render.background.w < 1) {
        settings->render.background = backdrop;
    }
    TB_TRY(preview_open(&self->work, settings, shown));
    for (size_t i = 0; i < shown->subject.missing.count; i++) {
        TB_TRY(keep_missing(self, shown->subject.missing.items[i]));
    }
    return TB_OK;
}
