/* Figures with a frame for each stop of the light slider. The light goes round in even steps, and
 * stops more often where a face map does something that those would pass over. */
#include "base/parallel.h"
#include "jobs/check/report/staging.h"

#define PREVIEW_SIDE 576 /* pixels */
#define HALF_TURN 180
#define TURN 360
#define STEP 15 /* degrees */
#define NARROW_STEP 5
#define MOST_FRAMES 64 /* they are most of a report's size */
#define HEAD_ROOM 2.2F /* half of a picture's height, in radii of the head that it shows */

typedef struct stops {
    int angles[MOST_FRAMES]; /* from -180 up to 180 */
    size_t count;
} stops;

static int wrapped(int degrees) {
    return (degrees + TURN + HALF_TURN) % TURN - HALF_TURN;
}

static void add_stop(stops *self, int degrees) {
    for (size_t i = 0; i < self->count; i++) {
        if (self->angles[i] == wrapped(degrees)) {
            return;
        }
    }
    if (self->count < MOST_FRAMES) {
        self->angles[self->count++] = wrapped(degrees);
    }
}

int sweep_stop_for(const tb_place *place) {
    return wrapped((int)lroundf(place->angle) + 1);
}

/* A pop shows only between a frame just before it and one just after. */
static void add_stops_of(stops *self, const asset *item) {
    for (size_t i = 0; i < item->findings.count; i++) {
        const tb_place *place = &item->findings.items[i].place;
        if (place->has_angle) {
            add_stop(self, sweep_stop_for(place));
            add_stop(self, sweep_stop_for(place) - 2);
        }
    }
    const tb_face_target *target = tb_face_target_get(item->face.target);
    bool is_narrow =
        item->kind == ASSET_FACE && target->last_angle - target->first_angle < HALF_TURN;
    for (int angle = (int)target->first_angle; is_narrow && angle <= (int)target->last_angle;
         angle += NARROW_STEP) {
        add_stop(self, angle);
        add_stop(self, -angle);
    }
}

static stops stops_for(const asset *assets, size_t count) {
    stops made = {.count = 0};
    for (int angle = -HALF_TURN; angle < HALF_TURN; angle += STEP) {
        add_stop(&made, angle);
    }
    for (size_t i = 0; i < count; i++) {
        add_stops_of(&made, &assets[i]);
    }
    return made;
}

typedef struct film {
    const stops *lights;
    tb_image frames[MOST_FRAMES];
    tb_buffer markup[MOST_FRAMES];
} film;

static tb_status encode_frame(void *context, tb_range range, tb_log *log) {
    film *self = context;
    int angle = self->lights->angles[range.first];
    char attributes[80];
    tb_format(attributes, sizeof attributes, "alt=\"Lit from %d degrees\" data-angle=\"%d\"%s",
              angle, angle, angle == FIRST_LIGHT_ANGLE ? "" : " hidden");
    return html_image(&self->markup[range.first], &self->frames[range.first], HTML_SMALL,
                      attributes, log);
}

/* Starts a figure, and leaves its picture open for marks. */
static tb_status add_frames(card *self, const preview *shown, const stops *lights) {
    tb_log *log = &self->work.log;
    tb_vec2 directions[MOST_FRAMES];
    for (size_t i = 0; i < lights->count; i++) {
        directions[i] = (tb_vec2){(float)lights->angles[i], shown->render.key.direction.y};
    }
    film shot = {lights};
    TB_TRY(
        tb_render_sweep(shown->stage, &shown->render, directions, lights->count, shot.frames, log));
    tb_status status = tb_parallel_tasks((uint32_t)lights->count, 1, encode_frame, &shot, log);
    tb_buffer_print(&self->html, "<figure><div class=\"picture sweep\" id=\"s%zu\">\n",
                    self->number);
    for (size_t i = 0; i < lights->count; i++) {
        self->html.failed |= shot.markup[i].failed;
        tb_buffer_append(&self->html, shot.markup[i].data, shot.markup[i].size);
        tb_buffer_free(&shot.markup[i]);
        tb_image_free(&shot.frames[i]);
    }
    self->has_sweep = status == TB_OK;
    return status;
}

static void aim_at_head(const tb_head *head, float scale, tb_camera *camera) {
    float half_height = HEAD_ROOM * head->radius * scale;
    camera->distance *= half_height / camera->half_height;
    camera->half_height = half_height;
    camera->target = tb_scale(head->frame.origin, scale);
}

/* A face map's findings about UVs are on the face, which this view shows. */
static void mark_face(card *self, const preview *shown) {
    const tb_findings *findings = &self->item->findings;
    for (size_t i = 0; i < findings->count; i++) {
        if (findings->items[i].place.kind == TB_AT_POINT) {
            tb_vec2 at = tb_stage_locate(
                shown->stage, &shown->render.camera,
                tb_scale(findings->items[i].place.point, staging_scale(self, shown)));
            card_mark(self, i, at, at);
        }
    }
}

static tb_status sweep_asset(card *self, preview *shown) {
    const asset *item = self->item;
    TB_TRY(preview_stage(shown, 0));
    if (item->head.radius > 0) {
        aim_at_head(&item->head, staging_scale(self, shown), &shown->render.camera);
    }
    stops lights = stops_for(item, 1);
    TB_TRY(add_frames(self, shown, &lights));
    if (item->kind == ASSET_FACE) {
        mark_face(self, shown);
    }
    card_end_figure(self, tb_is_model_path(shown->settings.input)
                              ? "Under the light"
                              : "On a stand-in, under the light");
    return TB_OK;
}

tb_status figure_sweep(card *self) {
    preview_settings settings = staging_of(self->item);
    preview shown;
    tb_status status = staging_open(self, &settings, FIGURE_SIDE, &shown);
    status = status == TB_OK ? sweep_asset(self, &shown) : status;
    preview_close(&shown);
    return status;
}

tb_status figure_manifest_sweep(card *self, const inspection *done) {
    preview_settings settings;
    TB_TRY(preview_read_manifest(&self->work, done->manifest, &settings));
    stops lights = stops_for(done->assets, done->count);
    preview shown;
    tb_status status = staging_open(self, &settings, PREVIEW_SIDE, &shown);
    status = status == TB_OK ? preview_stage(&shown, 0) : status;
    status = status == TB_OK ? add_frames(self, &shown, &lights) : status;
    card_end_figure(self, "The manifest's preview, under the light");
    preview_close(&shown);
    return status;
}
