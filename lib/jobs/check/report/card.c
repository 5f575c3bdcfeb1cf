#include "jobs/check/report/card.h"

#include "jobs/check/fix.h"

/* "error", "warning", "note" or "waived". */
static const char *card_grade(const tb_finding *finding) {
    return finding->waived ? "waived" : tb_severity_name((int)tb_code_get(finding->code)->severity);
}

/* Whether two marks have their numbers at the same corner. */
static bool same_place(const tb_place *a, const tb_place *b) {
    return a->kind == b->kind && a->x == b->x && a->y == b->y &&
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
    tb_buffer_print(&self->html, "<a");
    if (!self->marked[finding]) {
        tb_buffer_print(&self->html, " id=\"m%zu-%zu\"", self->number, finding + 1);
    }
    self->marked[finding] = true;
    tb_buffer_print(&self->html,
                    " class=\"mark %s\" href=\"#f%zu-%zu\" aria-label=\"Finding %zu: %s\" "
                    "style=\"left:%.2f%%;top:%.2f%%;width:%.2f%%;height:%.2f%%;--crowd:%d\">"
                    "<b class=\"badge\">%zu</b></a>\n",
                    card_grade(marked), self->number, finding + 1, finding + 1,
                    tb_code_name((int)marked->code), (low.x + high.x) / 2, (low.y + high.y) / 2,
                    high.x - low.x, high.y - low.y, crowd, finding + 1);
}

void card_end_figure(card *self, const char *caption) {
    tb_buffer_print(&self->html, "</div><figcaption class=\"faint\">%s</figcaption></figure>\n",
                    caption);
}

/* Puts the reason in the place of figures that failed, which start at `start`. */
static void excuse(card *self, size_t start, tb_status status) {
    if (tb_ends_the_run(status)) {
        self->stopped = status;
    } else if (status != TB_OK) {
        self->html.size = start;
        tb_buffer_print(&self->html, "<p class=\"excuse faint\">No picture: ");
        html_message(&self->html, self->work.log.error);
        tb_buffer_print(&self->html, "</p>\n");
    }
}

static bool try_figure(card *self, tb_status (*figure)(card *)) {
    size_t start = self->html.size;
    tb_status status = self->stopped == TB_OK ? figure(self) : self->stopped;
    excuse(self, start, status);
    return status == TB_OK;
}

static void list_missing(card *self) {
    for (size_t i = 0; i < self->missing.count; i++) {
        tb_buffer_print(&self->html, "<p class=\"caveat\">Missing: ");
        html_message(&self->html, self->missing.items[i]);
        tb_buffer_print(&self->html, "</p>\n");
    }
}

static tb_status load(card *self) {
    self->loaded.hints = self->item->hints;
    return asset_load(&self->work, &self->loaded);
}

static bool wants_sweep(const card *self) {
    const asset *item = self->item;
    switch (item->kind) {
    case ASSET_MODEL:
        return !self->previewed;
    case ASSET_LUT:
        return item->lut.kind == TB_LUT_SKIN || item->lut.kind == TB_LUT_PAINT;
    default:
        return item->kind < ASSET_MODEL;
    }
}

static void draw_figures(card *self) {
    const asset *item = self->item;
    tb_buffer_print(&self->html, "<div class=\"figures\">\n");
    self->loaded = asset_of(item->path);
    bool drawn = item->kind == ASSET_MODEL
                     ? try_figure(self, figure_outline)
                     : try_figure(self, load) && try_figure(self, figure_texture);
    if (drawn && self->detail == CARD_FULL && wants_sweep(self)) {
        if (item->kind == ASSET_RAMP || item->kind == ASSET_LUT) {
            try_figure(self, figure_careless_import);
        }
        try_figure(self, figure_sweep);
    }
    asset_free(&self->loaded);
    tb_buffer_print(&self->html, "</div>\n");
    list_missing(self);
}

static void describe(const asset *item, tb_buffer *html) {
    switch (item->kind) {
    case ASSET_FACE:
        tb_buffer_print(html, "Face map, target %s", tb_face_target_name((int)item->face.target));
        break;
    case ASSET_RAMP:
        if (item->ramp_direction != TB_RAMP_ACROSS) {
            tb_buffer_print(html, "Ramp, running %s",
                            tb_ramp_direction_name((int)item->ramp_direction));
        } else if (item->ramp.axes == TB_RAMP_BANDS) {
            tb_buffer_print(html, "Ramp atlas, %d band%s, layout %s", item->ramp.bands,
                            tb_plural(item->ramp.bands),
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
        tb_buffer_print(html, item->looks.kind ? "Texture, %s, not checked" : "Other file",
                        tb_texture_kind_name((int)item->looks.kind));
        break;
    default:
        tb_buffer_print(html, "Texture, %s", asset_kind_name((int)item->kind));
    }
}

/* The way back from a finding to its mark, and to the light that it shows in. */
static void link_to_picture(card *self, size_t finding) {
    const tb_place *place = &self->item->findings.items[finding].place;
    tb_buffer *html = &self->html;
    bool lit = place->has_angle && self->has_sweep;
    if (self->marked[finding]) {
        tb_buffer_print(html, " <a class=\"show\" href=\"#m%zu-%zu\"", self->number, finding + 1);
    } else if (lit) {
        tb_buffer_print(html, " <a class=\"show\" href=\"#s%zu\"", self->number);
    } else {
        return;
    }
    if (lit) {
        tb_buffer_print(html, " data-angle=\"%d\"", sweep_stop_for(place));
    }
    tb_buffer_print(html, ">Show</a>");
}

static void print_fix(tb_buffer *html, const tb_finding *finding, const fix *made) {
    if (finding->waived) {
        tb_buffer_print(html, "<p class=\"fix\">Waived: ");
        html_text(html, finding->waived);
    } else if (made->command) {
        tb_buffer_print(html, "<p class=\"fix command\">Fix: <code>");
        html_text(html, made->text);
        tb_buffer_print(html, "</code><button type=\"button\">Copy</button>");
    } else {
        tb_buffer_print(html, "<p class=\"fix\">Fix: ");
        html_message(html, made->text);
    }
    tb_buffer_print(html, "</p>");
}

static void list_findings(card *self) {
    const tb_findings *findings = &self->item->findings;
    tb_buffer *html = &self->html;
    tb_buffer_print(html, "<ol class=\"findings\">\n");
    for (size_t i = 0; i < findings->count; i++) {
        const tb_finding *finding = &findings->items[i];
        tb_buffer_print(
            html,
            "<li id=\"f%zu-%zu\" class=\"%s\" tabindex=\"-1\"><b class=\"badge\">%zu</b><div>"
            "<p><span class=\"grade\">%s</span> <code class=\"code\">%s</code>",
            self->number, i + 1, card_grade(finding), i + 1, card_grade(finding),
            tb_code_name((int)finding->code));
        link_to_picture(self, i);
        tb_buffer_print(html, "</p><p>");
        html_message(html, finding->message);
        tb_buffer_print(html, "</p>");
        print_fix(html, finding, &self->item->fixes[i]);
        tb_buffer_print(html, "</div></li>\n");
    }
    tb_buffer_print(html, "</ol>\n");
}

static tb_status finish(card *self) {
    tb_buffer_print(&self->html, "</section>\n");
    return self->html.failed ? tb_out_of_memory(&self->work.log) : self->stopped;
}

tb_status card_draw(card *self) {
    tb_buffer *html = &self->html;
    self->marked = TB_NEW(&self->work.arena, bool, self->item->findings.count);
    if (!self->marked || !self->name) {
        return tb_out_of_memory(&self->work.log);
    }
    bool sound = self->item->findings.count == 0;
    tb_buffer_print(html, "<section class=\"panel asset%s%s\"><header><h2><bdi>",
                    sound ? " sound" : "", sound && self->detail == CARD_TEXT ? " brief" : "");
    html_text(html, self->name);
    tb_buffer_print(html, "</bdi></h2> <p>");
    describe(self->item, html);
    tb_buffer_print(
        html, "</p>%s</header>\n",
        sound && self->item->kind != ASSET_OTHER ? " <span class=\"chip\">No findings</span>" : "");
    if (self->detail != CARD_TEXT) {
        draw_figures(self);
    }
    if (!sound) {
        list_findings(self);
    }
    return finish(self);
}

tb_status card_draw_preview(card *self, const inspection *done) {
    tb_buffer_print(&self->html, "<section class=\"panel preview\" aria-label=\"Preview\">\n");
    size_t start = self->html.size;
    excuse(self, start, figure_manifest_sweep(self, done));
    list_missing(self);
    return finish(self);
}
