#include "jobs/check/report/card.h"

const char *card_grade(const tb_finding *finding) {
    return finding->waived ? "waived" : tb_severity_name((int)tb_code_get(finding->code)->severity);
}

static bool same_place(const tb_place *a, const tb_place *b) {
    return a->kind == b->kind && a->x + a->width == b->x + b->width && a->y == b->y &&
           tb_length(tb_sub(a->point, b->point)) == 0;
}

void card_mark(card *self, size_t finding, tb_vec2 low, tb_vec2 high) {
    const tb_finding *marked = &self->item->findings.items[finding];
    int crowd = 0; /* numbers at one corner stand in a row */
    for (const tb_finding *other = self->item->findings.items; other < marked; other++) {
        crowd += same_place(&other->place, &marked->place);
    }
    low = (tb_vec2){100 * tb_saturate(low.x), 100 * tb_saturate(low.y)};
    high = (tb_vec2){100 * tb_saturate(high.x), 100 * tb_saturate(high.y)};
    tb_buffer_print(&self->html,
                    "<a class=\"mark %s\" href=\"#f%zu-%zu\" aria-label=\"Finding %zu: %s\" "
                    "style=\"left:%.2f%%;top:%.2f%%;width:%.2f%%;height:%.2f%%;--crowd:%d\">"
                    "<b>%zu</b></a>\n",
                    card_grade(marked), self->number, finding + 1, finding + 1,
                    tb_code_name((int)marked->code), (low.x + high.x) / 2, (low.y + high.y) / 2,
                    high.x - low.x, high.y - low.y, crowd, finding + 1);
}

/* Puts the reason in the place of figures that failed, which start at `start`. */
static void excuse(card *self, size_t start, tb_status status) {
    if (status != TB_OK) {
        self->html.size = start;
        tb_buffer_print(&self->html, "<p class=\"excuse\">No picture: ");
        html_text(&self->html, self->work.log.error);
        tb_buffer_print(&self->html, "</p>\n");
    }
}

static void try_figure(card *self, tb_status (*figure)(card *)) {
    size_t start = self->html.size;
    excuse(self, start, figure(self));
}

static tb_status load(card *self) {
    self->loaded.hints = self->item->hints;
    return asset_load(&self->work, &self->loaded);
}

static bool has_sweep(const card *self) {
    const asset *item = self->item;
    if (item->kind == ASSET_MODEL) {
        return !self->previewed;
    }
    return item->kind < ASSET_MODEL && (item->kind != ASSET_LUT || item->lut.kind <= TB_LUT_PAINT);
}

static void draw_figures(card *self) {
    const asset *item = self->item;
    bool full = self->detail == CARD_FULL;
    tb_buffer_print(&self->html, "<div class=\"figures\">\n");
    self->loaded = asset_of(item->path);
    tb_status status = item->kind == ASSET_MODEL ? TB_OK : load(self);
    excuse(self, self->html.size, status);
    if (status == TB_OK) {
        try_figure(self, item->kind == ASSET_MODEL ? figure_outline : figure_texture);
    }
    if (status == TB_OK && full && has_sweep(self)) {
        if (item->kind == ASSET_RAMP || item->kind == ASSET_LUT) {
            try_figure(self, figure_careless_import);
        }
        try_figure(self, figure_sweep);
    }
    asset_free(&self->loaded);
    tb_buffer_print(&self->html, "</div>\n");
}

static void describe(const asset *item, tb_buffer *html) {
    switch (item->kind) {
    case ASSET_FACE:
        tb_buffer_print(html, "Face map, target %s", tb_face_target_name((int)item->face.target));
        break;
    case ASSET_RAMP:
        if (item->ramp.axes == TB_RAMP_BANDS) {
            tb_buffer_print(html, "Ramp atlas, %d band%s, layout %s", item->ramp.bands,
                            item->ramp.bands == 1 ? "" : "s",
                            tb_ramp_layout_name((int)item->ramp.layout));
        } else {
            tb_buffer_print(html, "2-D %s ramp", tb_ramp_axes_name((int)item->ramp.axes));
        }
        break;
    case ASSET_LUT:
        tb_buffer_print(html, "LUT, %s, encoding %s", tb_lut_kind_name((int)item->lut.kind),
                        tb_lut_encoding_name((int)item->lut.encoding));
        break;
    case ASSET_LIGHTMAP:
        tb_buffer_print(html, "Lightmap, layout %s", tb_lightmap_layout_name((int)item->lightmap));
        break;
    case ASSET_MODEL:
        tb_buffer_print(html, item->has_outline ? "Model, outline in %s, %s space" : "Model",
                        tb_outline_store_name((int)item->outline.store),
                        tb_outline_space_name((int)item->outline.space));
        break;
    case ASSET_OTHER:
        tb_buffer_print(html, "Other file");
        break;
    default:
        tb_buffer_print(html, "Texture, %s", asset_kind_name((int)item->kind));
    }
}

static void list_findings(card *self) {
    const tb_findings *findings = &self->item->findings;
    tb_buffer *html = &self->html;
    tb_buffer_print(html, "<ol class=\"findings\">\n");
    for (size_t i = 0; i < findings->count; i++) {
        const tb_finding *finding = &findings->items[i];
        const tb_code_row *row = tb_code_get(finding->code);
        tb_buffer_print(html,
                        "<li id=\"f%zu-%zu\" class=\"%s\" tabindex=\"-1\"><b>%zu</b><div>"
                        "<p><span class=\"grade\">%s</span> <code>%s</code></p><p>",
                        self->number, i + 1, card_grade(finding), i + 1, card_grade(finding),
                        row->name);
        html_text(html, finding->message);
        tb_buffer_print(html, "</p><p class=\"fix\">%s: ", finding->waived ? "Waived" : "Fix");
        html_text(html, finding->waived ? finding->waived : row->fix);
        tb_buffer_print(html, "</p></div></li>\n");
    }
    tb_buffer_print(html, "</ol>\n");
}

void card_draw(card *self) {
    tb_buffer *html = &self->html;
    bool sound = self->item->findings.count == 0;
    tb_buffer_print(html, "<section class=\"asset%s%s\"><header><h2><bdi>", sound ? " sound" : "",
                    sound && self->detail == CARD_TEXT ? " brief" : "");
    html_text(html, self->name);
    tb_buffer_print(html, "</bdi></h2> <p>");
    describe(self->item, html);
    tb_buffer_print(html, "</p>%s</header>\n",
                    sound ? " <span class=\"chip\">No findings</span>" : "");
    if (self->detail != CARD_TEXT) {
        draw_figures(self);
    }
    if (!sound) {
        list_findings(self);
    }
    tb_buffer_print(html, "</section>\n");
}

void card_draw_preview(card *self, const char *manifest) {
    tb_buffer_print(&self->html, "<section class=\"preview\" aria-label=\"Preview\">\n");
    size_t start = self->html.size;
    excuse(self, start, figure_manifest_sweep(self, manifest));
    tb_buffer_print(&self->html, "</section>\n");
}
