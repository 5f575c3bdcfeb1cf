/* Opens a preview: its character, its parts' styles and its pose. */
#include "jobs/preview/styles.h"

#include "render/parts.h"

#define FRAME_SIZE 1024 /* of a single frame; those of a series are half as large */
#define FEW_FRAMES 12   /* a sheet of more frames than this halves them again */

static tb_status read_values(preview *self, json_t *object, const option *row, size_t item_size,
                             void **items, size_t *count) {
    tb_log *log = &self->work->log;
    if (object && !json_is_object(object)) {
        return tb_fail(log, TB_BAD_INPUT, "expected an object, {\"NAME\": %s, ...}", row->value);
    }
    char *item = *items =
        tb_arena_alloc(&self->subject.model.arena, json_object_size(object), item_size);
    if (!item) {
        return tb_out_of_memory(log);
    }
    option_source source = {&self->subject.model.arena, log, "."};
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(object, name, value) {
        *(const char **)item = name;
        TB_TRY(tb_blame(log, option_apply(row, value, &source, item + row->offset), name));
        item += item_size;
    }
    *count = json_object_size(object);
    return TB_OK;
}

static tb_status read_pose(preview *self) {
    static const option turn = {"", OPTION_VECTOR, offsetof(tb_bone_turn, degrees), "[X, Y, Z]",
                                .count = 3};
    static const option weight = {"",       OPTION_FLOAT, offsetof(tb_shape_weight, weight),
                                  "WEIGHT", .low = -100,  .high = 100};
    void *bones = NULL;
    void *shapes = NULL;
    TB_TRY(read_values(self, self->settings.bones, &turn, sizeof(tb_bone_turn), &bones,
                       &self->pose.bone_count));
    TB_TRY(read_values(self, self->settings.shapes, &weight, sizeof(tb_shape_weight), &shapes,
                       &self->pose.shape_count));
    self->pose.bones = bones;
    self->pose.shapes = shapes;
    return TB_OK;
}

static tb_status open_subject(preview *self) {
    const preview_settings *settings = &self->settings;
    self->stands_in = !tb_is_model_path(settings->input) &&
                      job_stat(self->work, settings->input).kind != TB_FOLDER;
    if (self->stands_in) {
        return preview_open_stand_in(self);
    }
    TB_TRY(character_load(self->work, settings->input, &settings->choice, &settings->assets,
                          CHARACTER_TEXTURES, &self->subject));
    character_warn_of_missing(&self->subject, &self->work->log);
    return TB_OK;
}

static tb_status list_parts(preview *self) {
    tb_arena *arena = &self->work->arena;
    tb_log *log = &self->work->log;
    tb_model *model = &self->subject.model;
    TB_TRY(
        tb_anatomy_parts(&model->scene, self->subject.anatomy, &model->arena, &self->parts, log));
    self->features = TB_NEW(arena, tb_feature, self->parts.count);
    self->shells = TB_NEW(arena, bool, self->parts.count);
    if (!self->features || !self->shells) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < self->parts.count; i++) {
        self->features[i] = (tb_feature)self->parts.items[i].label;
        self->shells[i] = self->parts.items[i].style.hidden;
    }
    return TB_OK;
}

static tb_status resolve_styles(preview *self) {
    const preview_settings *settings = &self->settings;
    tb_log *log = &self->work->log;
    TB_TRY(tb_blame(log, list_parts(self), settings->input));
    TB_TRY(preview_apply_roles(self));
    TB_TRY(tb_blame(log, preview_choose_parts(self), settings->input));
    TB_TRY(
        tb_blame(log, preview_select(self, settings->focus, false, &self->focus), settings->input));
    preview_apply_assets(self);
    TB_TRY(self->stands_in ? preview_dress_stand_in(self) : TB_OK);
    TB_TRY(preview_apply_styles(self));
    return preview_require_sure_assets(self);
}

int preview_frame_count(const preview_settings *settings) {
    return tb_max_int(settings->sweep, 1) * tb_max_int(settings->turntable, 1);
}

static void settle_picture(preview *self) {
    const preview_settings *settings = &self->settings;
    tb_render_options *render = &self->render;
    int count = preview_frame_count(settings);
    int side = count == 1 ? FRAME_SIZE : FRAME_SIZE / 2;
    side = count > FEW_FRAMES && !settings->animate ? FRAME_SIZE / 4 : side;
    *render = settings->render;
    render->width = settings->size[0] > 0 ? settings->size[0] : side;
    render->height = settings->size[1] > 0 ? settings->size[1] : side;
    render->key.direction.x += settings->framing.yaw;
    if (!isnan(settings->light.x)) {
        render->key.direction = settings->light;
    } else if (settings->sweep > 0) {
        render->key.direction.x = 0;
    }
}

tb_status preview_open(job *work, const preview_settings *settings, preview *self) {
    *self = (preview){.work = work, .settings = *settings};
    tb_log *log = &work->log;
    if (settings->only && settings->choice.parts.count + settings->choice.roles.count == 0) {
        return tb_fail(log, TB_BAD_USAGE,
                       "`only` needs something to draw; add `part` NAME or `role` NAME");
    }
    settle_picture(self);
    TB_TRY(open_subject(self));
    if (self->render.edge_depth == 0) {
        self->render.edge_depth =
            tb_render_defaults().edge_depth * tb_default_metre(self->subject.anatomy);
    }
    TB_TRY(resolve_styles(self));
    tb_status status = tb_blame(log, read_pose(self), "\"pose\"");
    return settings->source ? tb_blame(log, status, settings->source) : status;
}

void preview_close(preview *self) {
    character_free(&self->subject);
    self->stage = NULL;
}
