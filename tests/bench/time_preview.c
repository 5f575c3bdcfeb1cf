/* Times the renderer on a model that is already read: time_preview MODEL [SIDE [SWEEP]]. */
#include "jobs/preview/preview.h"
#include "stopwatch.h"

#define MOST_LIGHTS 64

typedef struct trial {
    preview shown;
    size_t lights;
} trial;

static tb_status stage(void *context, tb_log *log) {
    (void)log;
    return preview_stage(&((trial *)context)->shown, 0);
}

static tb_status sweep(void *context, tb_log *log) {
    const trial *self = context;
    tb_vec2 directions[MOST_LIGHTS];
    tb_image frames[MOST_LIGHTS];
    for (size_t i = 0; i < self->lights; i++) {
        directions[i] = (tb_vec2){45 + 360 * (float)i / (float)self->lights, 30};
    }
    TB_TRY(tb_render_sweep(self->shown.stage, &self->shown.render, directions, self->lights, frames,
                           log));
    for (size_t i = 0; i < self->lights; i++) {
        tb_image_free(&frames[i]);
    }
    return TB_OK;
}

static int number(int count, char **words, int index, int otherwise) {
    return index < count ? (int)strtol(words[index], NULL, 10) : otherwise;
}

int main(int count, char **words) {
    if (count < 2) {
        return EXIT_FAILURE;
    }
    job work;
    job_start(&work, NULL, NULL);
    preview_settings settings;
    preview_defaults(&settings);
    tb_status status = TB_OK;
    if (tb_path_has_extension(words[1], "json")) {
        status = preview_read_manifest(&work, words[1], &settings);
    } else {
        settings.input = words[1];
    }
    settings.size[0] = settings.size[1] = number(count, words, 2, 1024);
    trial self = {.lights = 1};
    if (status != TB_OK || preview_open(&work, &settings, &self.shown) != TB_OK) {
        fprintf(stderr, "%s\n", work.log.error);
        return EXIT_FAILURE;
    }
    time_call("stage", stage, &self);
    time_call("frame", sweep, &self);
    self.lights = (size_t)tb_clamp_int(number(count, words, 3, 0), 0, MOST_LIGHTS);
    if (self.lights > 0) {
        time_call("sweep", sweep, &self);
    }
    preview_close(&self.shown);
    job_free(&work);
    return EXIT_SUCCESS;
}
