/* Figures that the preview renderer draws. */
#include "jobs/check/report/card.h"

#include "jobs/preview/preview.h"

#include <stdlib.h>
#include <string.h>

#define PREVIEW_SIDE 576 /* pixels, as are the next four */
#define SWEEP_SIDE 272
#define OUTLINE_SIDE 1088
#define CLOSE_SIDE 272
#define OUTLINE_WIDTH 5 /* wider than a game's, so that tears show */
#define CELL 34         /* the step by which a close-up is placed */
#define CELLS (OUTLINE_SIDE / CELL)
#define CLOSE_CELLS (CLOSE_SIDE / CELL)
#define FIRST_SHOWN 15 /* the frame for 45 degrees, where the slider starts */

static const tb_vec4 backdrop = {0.72F, 0.75F, 0.82F, 1};

/* Whatever a manifest asks of `preview`, a figure is one opaque 8-bit view. */
static void fit(preview_settings *settings, int side) {
    int longer = tb_max_int(settings->size[0], settings->size[1]);
    for (int i = 0; i < 2; i++) {
        settings->size[i] = longer > 0 ? tb_max_int(settings->size[i] * side / longer, 1) : side;
    }
    settings->sweep = 0;
    settings->turntable = 0;
    settings->render.depth = TB_U8;
    settings->render.background =
        settings->render.background.w < 1 ? backdrop : settings->render.background;
}

static preview_settings settings_of(const asset *item) {
    static const int shown_as[] = {PREVIEW_AS_FACE, PREVIEW_AS_RAMP, PREVIEW_AS_LUT,
                                   PREVIEW_AS_LIGHTMAP};
    preview_settings settings;
    preview_defaults(&settings);
    settings.input = item->path;
    settings.choice.forward = item->hints.choice.forward;
    settings.look.outline_target = item->hints.outline_target;
    settings.look.face_target = item->kind == ASSET_FACE ? (int)item->face.target : PREVIEW_UNSET;
    if (item->kind == ASSET_FACE && item->hints.mesh) {
        settings.input = item->hints.mesh;
        settings.look.face_map = item->path;
        settings.choice = item->hints.choice;
        settings.focus = item->hints.choice.parts;
    } else if (item->kind < ASSET_MODEL) {
        settings.as = shown_as[item->kind];
        settings.look.ramp = item->hints.ramp;
        settings.light = (tb_vec2){0, 0};
    }
    return settings;
}

static tb_status add_frames(card *self, const tb_image *frames) {
    tb_buffer parts[SWEEP_FRAMES] = {{0}};
    bool failed = false;
#pragma omp parallel for schedule(dynamic) reduction(| : failed)
    for (int i = 0; i < SWEEP_FRAMES; i++) {
        char attributes[64];
        tb_format(attributes, sizeof attributes, "alt=\"Lit from %d degrees\"%s",
                  360 * i / SWEEP_FRAMES - 180, i == FIRST_SHOWN ? "" : " hidden");
        failed |= html_image(&parts[i], &frames[i], HTML_SMALL, attributes, NULL) != TB_OK;
    }
    for (int i = 0; i < SWEEP_FRAMES; i++) {
        failed |= parts[i].failed;
        tb_buffer_append(&self->html, parts[i].data, parts[i].size);
        tb_buffer_free(&parts[i]);
    }
    return failed ? tb_out_of_memory(&self->work.log) : TB_OK;
}

static tb_status draw_sweep(card *self, preview *shown, const char *caption) {
    TB_TRY(preview_stage(shown, 0));
    tb_vec2 lights[SWEEP_FRAMES];
    for (int i = 0; i < SWEEP_FRAMES; i++) {
        lights[i] = (tb_vec2){360 * (float)i / SWEEP_FRAMES - 180, shown->render.key.direction.y};
    }
    tb_image frames[SWEEP_FRAMES] = {{0}};
    TB_TRY(tb_render_sweep(shown->stage, &shown->render, lights, SWEEP_FRAMES, frames,
                           &self->work.log));
    tb_buffer_print(&self->html, "<figure><div class=\"picture sweep\">\n");
    tb_status status = add_frames(self, frames);
    tb_buffer_print(&self->html, "</div><figcaption>%s</figcaption></figure>\n", caption);
    for (int i = 0; i < SWEEP_FRAMES; i++) {
        tb_image_free(&frames[i]);
    }
    return status;
}

static tb_status sweep(card *self, preview_settings *settings, int side, const char *caption) {
    preview shown;
    fit(settings, side);
    tb_status status = preview_open(&self->work, settings, &shown);
    status = status == TB_OK ? draw_sweep(self, &shown, caption) : status;
    preview_close(&shown);
    return status;
}

tb_status figure_sweep(card *self) {
    preview_settings settings = settings_of(self->item);
    return sweep(self, &settings, SWEEP_SIDE,
                 tb_is_model_path(settings.input) ? "Under the light"
                                                  : "On a stand-in, under the light");
}

tb_status figure_manifest_sweep(card *self, const char *manifest) {
    preview_settings settings;
    TB_TRY(preview_read_manifest(&self->work, manifest, &settings));
    return sweep(self, &settings, PREVIEW_SIDE, "The manifest's preview, under the light");
}

/* The corner, in cells, of the close-up in which two frames differ most. */
static void find_change(const tb_image *before, const tb_image *after, int corner[2]) {
    int change[CELLS][CELLS] = {{0}};
    for (int y = 0; y < OUTLINE_SIDE; y++) {
        const uint8_t *old = tb_image_row(before, y);
        const uint8_t *fresh = tb_image_row(after, y);
        for (int x = 0; x < OUTLINE_SIDE; x++) {
            change[y / CELL][x / CELL] += abs(old[4 * x + 1] - fresh[4 * x + 1]);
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
    TB_TRY(tb_image_create(&close, CLOSE_SIDE, CLOSE_SIDE, 4, TB_U8, &self->work.log));
    for (int y = 0; y < CLOSE_SIDE; y++) {
        const uint8_t *row = tb_image_row(frame, corner[1] * CELL + y);
        memcpy(tb_image_row(&close, y), row + 4 * corner[0] * CELL, tb_image_row_size(&close));
    }
    tb_buffer_print(&self->html, "<figure><div class=\"picture\">\n");
    tb_status status =
        html_image(&self->html, &close, HTML_EXACT, "alt=\"A close-up\"", &self->work.log);
    tb_buffer_print(&self->html, "</div><figcaption>%s</figcaption></figure>\n", caption);
    tb_image_free(&close);
    return status;
}

/* `corner` is that of a close-up to point out, or NULL. */
static tb_status add_overview(card *self, const preview *shown, const tb_image *frame,
                              const int *corner) {
    tb_buffer *html = &self->html;
    tb_buffer_print(html, "<figure class=\"model\"><div class=\"picture\">\n");
    TB_TRY(html_image(html, frame, HTML_SMALL, "alt=\"The model\"", &self->work.log));
    if (corner) {
        tb_buffer_print(html, "<i style=\"left:%.2f%%;top:%.2f%%;width:%d%%\"></i>\n",
                        100.0 * corner[0] * CELL / OUTLINE_SIDE,
                        100.0 * corner[1] * CELL / OUTLINE_SIDE, 100 * CLOSE_SIDE / OUTLINE_SIDE);
    }
    for (size_t i = 0; i < self->item->findings.count; i++) {
        const tb_place *place = &self->item->findings.items[i].place;
        if (place->kind == TB_AT_POINT) {
            tb_vec2 at = tb_stage_locate(shown->stage, &shown->render.camera, place->point);
            card_mark(self, i, at, at);
        }
    }
    tb_buffer_print(html, "</div><figcaption>With a wide outline%s</figcaption></figure>\n",
                    corner ? "; the box is the close-up" : "");
    return TB_OK;
}

static tb_status render_outline(preview *shown, bool unbaked, tb_image *frame) {
    for (size_t i = 0; i < shown->parts.count; i++) {
        shown->parts.items[i].style.lines.unbaked = unbaked;
    }
    TB_TRY(preview_stage(shown, 0));
    return tb_render(shown->stage, &shown->render, frame, &shown->work->log);
}

static tb_status compare_outlines(card *self, preview *shown, tb_image *before, tb_image *after) {
    TB_TRY(render_outline(shown, true, before));
    TB_TRY(render_outline(shown, false, after));
    int corner[2];
    find_change(before, after, corner);
    TB_TRY(add_overview(self, shown, after, corner));
    TB_TRY(add_close_up(self, before, corner, "Before: along the shading normals"));
    return add_close_up(self, after, corner, "After: along the baked normals");
}

tb_status figure_outline(card *self) {
    bool compared = self->detail == CARD_FULL && self->item->has_outline;
    preview_settings settings = settings_of(self->item);
    int side = compared ? OUTLINE_SIDE : 2 * SWEEP_SIDE;
    fit(&settings, side);
    settings.look.outline_width = OUTLINE_WIDTH * (float)side / OUTLINE_SIDE;
    preview shown;
    tb_image before = {0};
    tb_image after = {0};
    tb_status status = preview_open(&self->work, &settings, &shown);
    if (status == TB_OK && compared) {
        status = compare_outlines(self, &shown, &before, &after);
    } else if (status == TB_OK) {
        status = render_outline(&shown, false, &after);
        status = status == TB_OK ? add_overview(self, &shown, &after, NULL) : status;
    }
    preview_close(&shown);
    tb_image_free(&before);
    tb_image_free(&after);
    return status;
}
