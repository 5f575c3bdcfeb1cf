/* A model's figures: the whole with a wide outline, what the bake changed, and each fault. */
#include "image/image.h"
#include "jobs/check/report/staging.h"
#include "jobs/preview/viewpoints.h"

#include <stdlib.h>
#include <string.h>

#define OUTLINE_SIDE 1088 /* pixels, as are the next three */
#define CLOSE_SIDE FIGURE_SIDE
#define OUTLINE_WIDTH 5 /* wider than a game's, so that tears show */
#define CELL 34         /* the step by which a close-up is placed */
#define CELLS (OUTLINE_SIDE / CELL)
#define CLOSE_CELLS (CLOSE_SIDE / CELL)
#define RGBA 4
#define FAULT_ZOOM 8 /* how many times larger a fault is shown than in the whole model */
#define FAULT_OUTLINE_WIDTH 10.0F /* pixels, in a picture of twice CLOSE_SIDE */
#define FAULT_BOX 0.15F           /* half of its mark's side, as a share of the picture */
#define LIGHT_BESIDE 30           /* degrees from the camera that a fault is lit from */

/* The corner, in cells, of the close-up in which two frames differ most. */
static void find_change(const tb_image *before, const tb_image *after, int corner[2]) {
    int change[CELLS][CELLS] = {{0}};
    for (int y = 0; y < OUTLINE_SIDE; y++) {
        const uint8_t *old = tb_image_row(before, y);
        const uint8_t *fresh = tb_image_row(after, y);
        for (int x = 0; x < OUTLINE_SIDE; x++) {
            change[y / CELL][x / CELL] +=
                abs(old[RGBA * x + TB_GREEN] - fresh[RGBA * x + TB_GREEN]);
        }
    }
    const int places = CELLS - CLOSE_CELLS + 1;
    int most = 0;
    corner[0] = corner[1] = places / 2;
    for (int place = 0; place < places * places; place++) {
        int sum = 0;
        for (int i = 0; i < CLOSE_CELLS * CLOSE_CELLS; i++) {
            sum += change[place / places + i / CLOSE_CELLS][place % places + i % CLOSE_CELLS];
        }
        if (sum > most) {
            most = sum;
            corner[0] = place % places;
            corner[1] = place / places;
        }
    }
}

static tb_status add_close_up(card *self, const tb_image *frame, const int corner[2],
                              const char *caption) {
    tb_image close = {0};
    TB_TRY(tb_image_create(&close, CLOSE_SIDE, CLOSE_SIDE, RGBA, TB_U8, &self->work.log));
    for (int y = 0; y < CLOSE_SIDE; y++) {
        const uint8_t *row = tb_image_row(frame, corner[1] * CELL + y);
        memcpy(tb_image_row(&close, y), row + RGBA * corner[0] * CELL, tb_image_row_size(&close));
    }
    tb_buffer_print(&self->html, "<figure><div class=\"picture\">\n");
    tb_status status =
        html_image(&self->html, &close, HTML_EXACT, "alt=\"A close-up\"", &self->work.log);
    card_end_figure(self, caption);
    tb_image_free(&close);
    return status;
}

/* A model while its figures are drawn. */
typedef struct sitting {
    card *card;
    preview shown;
    obstacles around; /* only where a finding is at a point */
    tb_image before;
    tb_image after;
} sitting;

static bool has_point(const card *self, size_t finding) {
    return self->item->findings.items[finding].place.kind == TB_AT_POINT;
}

static tb_vec3 point_of(const sitting *self, size_t finding) {
    return tb_scale(self->card->item->findings.items[finding].place.point,
                    staging_scale(self->card, &self->shown));
}

/* `corner` is that of a close-up to point out, or NULL. */
static tb_status add_overview(sitting *self, const int *corner) {
    card *owner = self->card;
    tb_buffer_print(&owner->html, "<figure class=\"model\"><div class=\"picture\">\n");
    TB_TRY(
        html_image(&owner->html, &self->after, HTML_SMALL, "alt=\"The model\"", &owner->work.log));
    if (corner) {
        tb_buffer_print(&owner->html, "<i style=\"left:%.2f%%;top:%.2f%%;width:%d%%\"></i>\n",
                        100.0 * corner[0] * CELL / OUTLINE_SIDE,
                        100.0 * corner[1] * CELL / OUTLINE_SIDE, 100 * CLOSE_SIDE / OUTLINE_SIDE);
    }
    for (size_t i = 0; i < owner->item->findings.count; i++) {
        tb_vec3 point = point_of(self, i);
        if (has_point(owner, i) && !obstacles_hide_from_front(&self->around, point)) {
            tb_vec2 at = tb_stage_locate(self->shown.stage, &self->shown.render.camera, point);
            card_mark(owner, i, at, at);
        }
    }
    card_end_figure(owner, corner ? "With a wide outline; the box is the close-up"
                                  : "With a wide outline");
    return TB_OK;
}

/* Marks this finding and the later ones at its point. */
static tb_status add_fault(sitting *self, size_t finding) {
    card *owner = self->card;
    tb_vec3 point = point_of(self, finding);
    const viewpoint *view = obstacles_best_view(&self->around, point);
    tb_render_options close = self->shown.render;
    close.width = close.height = 2 * CLOSE_SIDE;
    close.camera = (tb_camera){view ? view->yaw : 0,
                               view ? view->pitch : 0,
                               point,
                               close.camera.distance,
                               close.camera.half_height / FAULT_ZOOM,
                               .ortho = true};
    close.key.direction = (tb_vec2){close.camera.yaw + LIGHT_BESIDE, close.camera.pitch};
    tb_image frame = {0};
    TB_TRY(tb_render(self->shown.stage, &close, &frame, &owner->work.log));
    tb_buffer_print(&owner->html, "<figure><div class=\"picture\">\n");
    tb_status status =
        html_image(&owner->html, &frame, HTML_SMALL, "alt=\"The fault\"", &owner->work.log);
    tb_image_free(&frame);
    for (size_t i = finding; i < owner->item->findings.count; i++) {
        if (has_point(owner, i) && tb_length(tb_sub(point_of(self, i), point)) == 0) {
            card_mark(owner, i, (tb_vec2){0.5F - FAULT_BOX, 0.5F - FAULT_BOX},
                      (tb_vec2){0.5F + FAULT_BOX, 0.5F + FAULT_BOX});
        }
    }
    char caption[96];
    tb_format(caption, sizeof caption, "The fault, %s",
              view ? view->name : "which other parts cover on every side");
    card_end_figure(owner, caption);
    return status;
}

static void scale_outlines(preview *shown, float factor) {
    for (size_t i = 0; i < shown->parts.count; i++) {
        shown->parts.items[i].style.lines.width *= factor;
    }
}

static tb_status add_faults(sitting *self) {
    card *owner = self->card;
    preview *shown = &self->shown;
    bool any = false;
    for (size_t i = 0; i < owner->item->findings.count; i++) {
        any = any || has_point(owner, i);
    }
    if (!any) {
        return TB_OK;
    }
    TB_TRY(obstacles_create(&shown->subject.model.scene, &shown->parts, &owner->work.arena,
                            &self->around, &owner->work.log));
    float widening = FAULT_OUTLINE_WIDTH / shown->settings.look.outline_width;
    scale_outlines(shown, widening);
    TB_TRY(preview_stage(shown, 0));
    scale_outlines(shown, 1 / widening);
    for (size_t i = 0; i < owner->item->findings.count; i++) {
        TB_TRY(has_point(owner, i) && !owner->marked[i] ? add_fault(self, i) : TB_OK);
    }
    return TB_OK;
}

static tb_status render_outline(preview *shown, bool unbaked, tb_image *frame) {
    for (size_t i = 0; i < shown->parts.count; i++) {
        shown->parts.items[i].style.lines.unbaked = unbaked;
    }
    TB_TRY(preview_stage(shown, 0));
    return tb_render(shown->stage, &shown->render, frame, &shown->work->log);
}

static tb_status add_figures(sitting *self, bool compared) {
    TB_TRY(add_faults(self));
    TB_TRY(compared ? render_outline(&self->shown, true, &self->before) : TB_OK);
    TB_TRY(render_outline(&self->shown, false, &self->after));
    if (!compared) {
        return add_overview(self, NULL);
    }
    int corner[2];
    find_change(&self->before, &self->after, corner);
    TB_TRY(add_overview(self, corner));
    TB_TRY(add_close_up(self->card, &self->before, corner, "Before: along the shading normals"));
    return add_close_up(self->card, &self->after, corner, "After: along the baked normals");
}

tb_status figure_outline(card *self) {
    bool compared = self->detail == CARD_FULL && self->item->has_outline;
    int side = compared ? OUTLINE_SIDE : 2 * FIGURE_SIDE;
    preview_settings settings = staging_of(self->item);
    settings.look.outline_width = OUTLINE_WIDTH * (float)side / OUTLINE_SIDE;
    sitting model = {self};
    tb_status status = staging_open(self, &settings, side, &model.shown);
    status = status == TB_OK ? add_figures(&model, compared) : status;
    preview_close(&model.shown);
    tb_image_free(&model.before);
    tb_image_free(&model.after);
    return status;
}
