/* Loads a preview's model, pose and textures. */
#include "jobs/preview/styles.h"

#include "base/session.h"
#include "jobs/preview/channel_file.h"
#include "render/careless.h"

#define FOCUS_ZOOM 0.7F /* leaves room for what surrounds the part, as hair does a face */
#define FRAME_SIZE 1024
#define FEW_FRAMES 12 /* so many get half that size, and more a quarter */

static tb_status read_values(preview *self, json_t *object, const option *row, size_t item_size,
                             void **items, size_t *count) {
    tb_log *log = &self->work->log;
    if (object && !json_is_object(object)) {
        return tb_fail(log, TB_BAD_INPUT, "expected an object, {\"NAME\": %s, ...}", row->value);
    }
    char *item = *items = tb_arena_alloc(&self->model.arena, json_object_size(object), item_size);
    if (!item) {
        return tb_out_of_memory(log);
    }
    option_source source = {&self->model.arena, log, "."};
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

static tb_status open_model(preview *self) {
    const char *path = self->settings.input;
    if (!tb_is_model_path(path)) {
        return preview_open_stand_in(self);
    }
    tb_selection selection;
    TB_TRY(model_choice_read(self->work, path, &self->settings.choice, false, &self->model,
                             &selection));
    tb_log *log = &self->work->log;
    return tb_blame(log, tb_scene_parts(&self->model.scene, &self->model.arena, &self->parts, log),
                    path);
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
    if (settings->only && settings->choice.parts.count == 0) {
        return tb_fail(log, TB_BAD_USAGE, "`only` needs a part to draw; add `part` NAME");
    }
    settle_picture(self);
    TB_TRY(open_model(self));
    TB_TRY(tb_blame(log, preview_select(self, settings->choice.parts, &self->chosen),
                    settings->input));
    TB_TRY(tb_blame(log, preview_select(self, settings->focus, &self->focus), settings->input));
    TB_TRY(preview_apply_styles(self));
    tb_status status = tb_blame(log, read_pose(self), "\"pose\"");
    return settings->source ? tb_blame(log, status, settings->source) : status;
}

/* A model's own texture that cannot be had is no reason to show nothing. */
static tb_status load_own_picture(const preview *self, const tb_picture *picture, tb_image *image,
                                  tb_log *log) {
    if (!picture->bytes.data && !picture->path) {
        tb_warn(log,
                "%s: the texture '%s' is missing, so it is drawn as a flat colour; put it "
                "beside the model",
                self->settings.input, picture->name);
        return TB_OK;
    }
    tb_log failure = {0};
    tb_status status =
        picture->bytes.data
            ? tb_blame(&failure, tb_image_decode(picture->bytes, image, &failure), picture->name)
            : job_read_image(self->work, picture->path, image, &failure);
    if (status != TB_OK) {
        tb_image_free(image);
        if (failure.out_of_memory) {
            return tb_out_of_memory(log);
        }
        TB_TRY(tb_carry_on(log));
        tb_warn(log, "%s: a texture is drawn as a flat colour: %s", self->settings.input,
                failure.error);
    }
    return TB_OK;
}

static tb_status load_picture(void *context, int picture, int map, tb_image *image,
                              const char **name, tb_log *log) {
    const preview *self = context;
    const tb_scene *scene = &self->model.scene;
    if ((uint32_t)picture < scene->picture_count) {
        TB_TRY(load_own_picture(self, &scene->pictures[picture], image, log));
        /* Model formats say that a colour texture is sRGB, whatever its own file says. */
        image->transfer = TB_UNTAGGED;
        return TB_OK;
    }
    *name = self->files.items[(uint32_t)picture - scene->picture_count];
    TB_TRY(preview_read_map(self->work, *name, image, log));
    if (self->mistakes == 0 || map < TB_TEXTURE_ROLE_COUNT) {
        return TB_OK;
    }
    return tb_blame(log, tb_import_carelessly(image, map, self->mistakes, log), *name);
}

static tb_status repeat_tables(preview *self, tb_parts *parts) {
    parts->items = TB_NEW(&self->model.arena, tb_part, parts->count);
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

tb_status preview_stage(preview *self, unsigned mistakes) {
    const preview_settings *settings = &self->settings;
    tb_stage_free(self->stage);
    self->stage = NULL;
    self->mistakes = mistakes;
    tb_parts parts = self->parts;
    TB_TRY(mistakes >> TB_MISTAKE_REPEAT & 1 ? repeat_tables(self, &parts) : TB_OK);
    tb_stage_options options = {self->pose, load_picture, self,
                                .shapes_only = !tb_pass_is_light(settings->render.pass),
                                .name = settings->input};
    TB_TRY(tb_stage_create(&self->model.scene, &parts, &options, &self->stage, &self->work->log));
    tb_framing framing = settings->framing;
    framing.turns = settings->turntable;
    framing.focus = self->focus;
    framing.zoom *= self->focus && !settings->only ? FOCUS_ZOOM : 1;
    self->render.camera =
        tb_stage_frame(self->stage, &framing, self->render.width, self->render.height);
    return TB_OK;
}

void preview_close(preview *self) {
    tb_stage_free(self->stage);
    tb_model_free(&self->model);
    self->stage = NULL;
}
