/* Figures of a texture laid flat, between labelled axes. */
#include "jobs/check/report/card.h"

#include "image/image.h"
#include "image/rearrange.h"
#include "image/resample.h"
#include "render/careless.h"

#define LONGEST_SIDE 512 /* pixels */
#define MOST_BAND_LABELS 16
#define LABEL_SIZE 96

typedef struct axis {
    const char *title;
    float first; /* at the left or the top */
    float last;
} axis;

typedef struct plot {
    axis across;
    axis down;
    bool bands; /* they label the rows, and not `down`'s numbers */
    bool marked;
    const char *channels;
    const char *caption;
} plot;

static const axis half_lambert = {"N&middot;L", -1, 1};

static plot plot_of_lut(const tb_lut_axes *axes) {
    static const char *const titles[] = {"curvature, 1/mm", "N&middot;V", "penumbra width, mm",
                                         "roughness"};
    axis across = {axes->kind == TB_LUT_SHADOW ? "shadow value" : "N&middot;H", 0, 1};
    return (plot){axes->kind <= TB_LUT_PAINT ? half_lambert : across,
                  {titles[axes->kind], axes->v_range[!axes->flip_v], axes->v_range[axes->flip_v]}};
}

static plot plot_of(const asset *item) {
    plot made = {{"u", 0, 1}, {"v", 1, 0}};
    if (item->kind == ASSET_LUT) {
        made = plot_of_lut(&item->lut);
    } else if (item->kind == ASSET_RAMP && item->ramp_direction == TB_RAMP_ACROSS) {
        static const char *const titles[] = {"band", "softness", "N&middot;V"};
        made.across.title = "u, from unlit to lit";
        made.down.title = titles[item->ramp.axes];
        made.bands = item->ramp.axes == TB_RAMP_BANDS;
    }
    made.channels = item->image.channels >= 3 ? "rgb" : "r";
    made.caption = "As stored";
    made.marked = true;
    return made;
}

static void label_bands(tb_buffer *html, tb_ramp_shape shape) {
    const tb_ramp_layout_row *layout = tb_ramp_layout_get(shape.layout);
    int step = (shape.bands + MOST_BAND_LABELS - 1) / MOST_BAND_LABELS;
    for (int band = 0; band < shape.bands; band += step) {
        bool night = layout->night > 0 && band >= layout->night;
        tb_buffer_print(html, "<span style=\"top:%.2f%%\">", 100 * tb_ramp_band_v(shape, band));
        for (int i = 0; i < layout->material_count; i++) {
            if (layout->materials[i].band == band - (night ? layout->night : 0)) {
                tb_buffer_print(html, "%s%s ", night ? "night " : "", layout->materials[i].name);
            }
        }
        tb_buffer_print(html, "%d</span>", band);
    }
}

static void label_numbers(tb_buffer *html, const axis *along, const char *side) {
    for (int tick = 0; tick <= 2; tick++) {
        tb_buffer_print(html, "<span style=\"%s:%d%%\">%.3g</span>", side, 50 * tick,
                        tb_mix(along->first, along->last, 0.5F * (float)tick));
    }
}

static void mark_texels(card *self) {
    float width = (float)self->loaded.image.width;
    float height = (float)self->loaded.image.height;
    for (size_t i = 0; i < self->item->findings.count; i++) {
        const tb_place *at = &self->item->findings.items[i].place;
        if (at->kind == TB_AT_TEXELS) {
            card_mark(self, i, (tb_vec2){(float)at->x / width, (float)at->y / height},
                      (tb_vec2){(float)(at->x + at->width) / width,
                                (float)(at->y + at->height) / height});
        }
    }
}

static tb_status add_picture(card *self, const tb_image *image, const char *channels) {
    tb_log *log = &self->work.log;
    bool holds_light =
        self->loaded.kind == ASSET_RAMP ||
        (self->loaded.kind == ASSET_LUT && self->loaded.lut.encoding == TB_LUT_LINEAR);
    tb_rearrangement how = {channels, .depth = TB_U8};
    bool linear = image->transfer == TB_LINEAR || self->loaded.kind == ASSET_LUT;
    how.curve = holds_light && linear ? TB_SRGB : TB_UNTAGGED;
    tb_resampler shrink = {.filter = TB_FILTER_AREA};
    tb_image codes = {0};
    tb_image small = {0};
    tb_status status = tb_image_rearrange(image, &how, &codes, log);
    if (status == TB_OK) {
        status = tb_image_resize(&codes, tb_min_int(codes.width, LONGEST_SIDE),
                                 tb_min_int(codes.height, LONGEST_SIDE), &shrink, &small, log);
    }
    small.tag = (tb_tag){{0}};
    small.transfer = TB_UNTAGGED;
    if (status == TB_OK) {
        status = html_image(&self->html, &small, HTML_EXACT, "alt=\"The texture\"", log);
    }
    tb_image_free(&codes);
    tb_image_free(&small);
    return status;
}

static tb_status draw_plot(card *self, const tb_image *image, const plot *shown) {
    tb_buffer *html = &self->html;
    tb_buffer_print(html,
                    "<figure class=\"plot%s\"><div class=\"axes\"><p class=\"y-title\">%s</p>"
                    "<p class=\"y-ticks\">",
                    shown->bands ? " atlas" : "", shown->down.title);
    if (shown->bands) {
        label_bands(html, self->loaded.ramp);
    } else {
        label_numbers(html, &shown->down, "top");
    }
    tb_buffer_print(html, "</p><div class=\"picture\">\n");
    TB_TRY(add_picture(self, image, shown->channels));
    if (shown->marked) {
        mark_texels(self);
    }
    tb_buffer_print(html, "</div><p class=\"x-ticks\">");
    label_numbers(html, &shown->across, "left");
    tb_buffer_print(html,
                    "</p><p class=\"x-title\">%s</p></div>"
                    "<figcaption class=\"faint\">%s, %d&times;%d</figcaption></figure>\n",
                    shown->across.title, shown->caption, image->width, image->height);
    return TB_OK;
}

static tb_status draw_channel(card *self, int channel, const char *meaning, bool marked) {
    static const char *const letters[] = {"r", "g", "b", "a"};
    char caption[LABEL_SIZE];
    tb_format(caption, sizeof caption, "%c: %s", "RGBA"[channel], meaning);
    plot shown = plot_of(&self->loaded);
    shown.channels = letters[channel];
    shown.caption = caption;
    shown.marked = marked;
    return draw_plot(self, &self->loaded.image, &shown);
}

tb_status figure_texture(card *self) {
    const asset *item = &self->loaded;
    if (item->kind == ASSET_FACE && item->image.channels > 1) {
        TB_TRY(draw_channel(self, tb_face_channel_of(item->face, false), "thresholds", true));
        return tb_face_target_get(item->face.target)->other_channel < 0
                   ? TB_OK
                   : draw_channel(self, tb_face_channel_of(item->face, true), "the other side",
                                  false);
    }
    if (item->kind == ASSET_LIGHTMAP) {
        const tb_lightmap_channel *channels = tb_lightmap_channels(item->lightmap);
        for (int i = self->detail == CARD_FULL ? 0 : TB_ALPHA; i <= TB_ALPHA; i++) {
            TB_TRY(draw_channel(self, i, channels[i].meaning,
                                i == TB_ALPHA)); /* findings are about ids */
        }
        return TB_OK;
    }
    plot shown = plot_of(item);
    return draw_plot(self, &item->image, &shown);
}

/* It damages the loaded image, so it comes after figure_texture. */
tb_status figure_careless_import(card *self) {
    asset *item = &self->loaded;
    plot shown = plot_of(item);
    shown.caption = "After a careless import";
    shown.marked = false;
    int map = item->kind == ASSET_RAMP ? TB_RAMP : TB_SKIN_LUT;
    TB_TRY(tb_import_carelessly(&item->image, map, 1U << TB_MISTAKE_RESCALE | 1U << TB_MISTAKE_BC1,
                                &self->work.log));
    return draw_plot(self, &item->image, &shown);
}
