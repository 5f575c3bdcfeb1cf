/* Sweeps and turntables. A sweep's frames share one rasterisation; each turn needs its own. */
#include "jobs/preview/preview.h"

#include "jobs/preview/kept_frame.h"
#include "render/progress.h"
#include "render/sheet.h"

#include <stdlib.h>

#define LABEL_SIZE 128

/* From -180 to 180. */
static double signed_angle(float degrees) {
    double angle = remainder(degrees, 360);
    return angle == -180 ? 180 : angle + 0; /* adding 0 drops the sign of -0 */
}

static void label(const preview *self, const char *title, float yaw, float azimuth,
                  tb_image *frame) {
    char turn[LABEL_SIZE] = "";
    char light[LABEL_SIZE] = "";
    char text[3 * LABEL_SIZE];
    if (self->settings.turntable > 0) {
        tb_format(turn, sizeof turn, "  view %.4g", signed_angle(yaw));
    }
    if (self->settings.sweep > 0) {
        tb_format(light, sizeof light, "  light %.4g", signed_angle(azimuth));
    }
    tb_format(text, sizeof text, "%s%s%s", title, turn, light);
    tb_span trimmed = tb_trim(tb_span_of(text));
    if (trimmed.size > 0 && !self->settings.no_labels) {
        tb_label_frame(frame, (const char *)trimmed.data);
    }
}

/* The model turns under the lights, so they go round with the camera. */
static tb_status render_turn(const preview *self, const char *title, float turn, tb_light *lights,
                             tb_vec2 *directions, tb_image *frames) {
    int count = tb_max_int(self->settings.sweep, 1);
    tb_render_options options = self->render;
    options.camera.yaw += turn;
    options.lights = lights;
    for (size_t i = 0; i < options.light_count; i++) {
        lights[i] = self->render.lights[i];
        lights[i].direction.x += turn;
    }
    for (int i = 0; i < count; i++) {
        directions[i] = options.key.direction;
        directions[i].x += turn + 360 * (float)i / (float)count;
    }
    TB_TRY(preview_may_keep(self) ? preview_render_keeping(self, &options, frames)
                                  : tb_render_sweep(self->stage, &options, directions,
                                                    (size_t)count, frames, &self->work->log));
    for (int i = 0; i < count; i++) {
        label(self, title, options.camera.yaw, directions[i].x, &frames[i]);
    }
    return TB_OK;
}

tb_status preview_render(const preview *self, const char *title, tb_image *frames) {
    int turns = tb_max_int(self->settings.turntable, 1);
    size_t sweep = (size_t)tb_max_int(self->settings.sweep, 1);
    tb_light *lights = tb_alloc(self->render.light_count, sizeof *lights);
    tb_vec2 *directions = tb_alloc(sweep, sizeof *directions);
    tb_status status = lights && directions ? TB_OK : tb_out_of_memory(&self->work->log);
    for (int i = 0; status == TB_OK && i < turns; i++) {
        progress_share share;
        enter_share(&self->work->log, &share, (double)i / turns, 1.0 / turns);
        status = render_turn(self, title, 360 * (float)i / (float)turns, lights, directions,
                             frames + (size_t)i * sweep);
        leave_share(&self->work->log, &share);
    }
    free(lights);
    free(directions);
    return status;
}
