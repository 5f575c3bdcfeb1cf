/* The page: which assets come first and get pictures, and what stands around their cards. */
#include "jobs/check/report/report.h"

#include "jobs/check/report/card.h"
#include "jobs/job_output.h"

#include <stdlib.h>
#include <string.h>

/* Pictures are nearly all of a report's size and time, so a large cast gets no more than these. */
#define FULL_CARDS 10
#define PICTURED_CARDS 40

#define GRADES 4 /* the severities, and waived */

extern const char report_css[];
extern const char report_js[];

typedef struct page {
    job *work;
    const inspection *done;
    const asset **order;
    const char *folder; /* what names are shown from */
    size_t pictured;    /* the assets that there is something to show of */
    tb_buffer *cards;   /* the HTML of each, and last of the manifest's preview */
} page;

static int grade_of(const tb_finding *finding) {
    return finding->waived ? GRADES - 1 : (int)tb_code_get(finding->code)->severity;
}

/* Faults first, then what is sound, then files that there is nothing to show of. */
static int rank_of(const asset *item) {
    int rank = TB_NOTE;
    for (size_t i = 0; i < item->findings.count; i++) {
        rank = tb_min_int(rank, grade_of(&item->findings.items[i]));
    }
    return rank + (rank == TB_NOTE && item->kind == ASSET_OTHER);
}

static int compare_assets(const void *first, const void *second) {
    const asset *a = *(const asset *const *)first;
    const asset *b = *(const asset *const *)second;
    int ranks = rank_of(a) - rank_of(b);
    return ranks != 0 ? ranks : (a > b) - (a < b);
}

static card start_card(const page *self) {
    card made = {0};
    job_start(&made.work, NULL, self->work->folder);
    made.work.observer = self->work->observer;
    return made;
}

static tb_buffer finish_card(card *made) {
    job_free(&made->work);
    return made->html;
}

static tb_buffer draw_asset(const page *self, size_t number, card_detail detail) {
    card made = start_card(self);
    made.item = self->order[number];
    made.number = number;
    made.detail = detail;
    made.previewed = self->cards[self->done->count].size > 0;
    made.name = tb_path_relative(&made.work.arena, self->folder, made.item->path);
    made.html.failed = !made.name;
    if (made.name) {
        card_draw(&made);
    }
    return finish_card(&made);
}

static bool has_preview(job *work, const char *path) {
    json_t *manifest = NULL;
    const char *key = NULL;
    json_t *value = NULL;
    if (path && job_read_json(work, path, &manifest) == TB_OK) {
        json_object_foreach(manifest, key, value) {
            if (option_key_is(key, "preview")) {
                return json_is_object(value);
            }
        }
    }
    return false;
}

static tb_status draw_cards(page *self) {
    size_t count = self->done->count;
    card_detail *details = TB_NEW(&self->work->arena, card_detail, count);
    if (!details) {
        return tb_out_of_memory(&self->work->log);
    }
    for (size_t i = 0; i < count; i++) {
        if (self->order[i]->kind != ASSET_OTHER && self->pictured++ < PICTURED_CARDS) {
            details[i] = self->pictured <= FULL_CARDS ? CARD_FULL : CARD_STILL;
        }
    }
    card made = start_card(self);
    if (has_preview(&made.work, self->done->manifest)) {
        card_draw_preview(&made, self->done->manifest);
    }
    self->cards[count] = finish_card(&made);
#pragma omp parallel for schedule(dynamic) if (self->pictured > 1)
    for (size_t i = 0; i < count; i++) {
        self->cards[i] = draw_asset(self, i, details[i]);
    }
    return TB_OK;
}

static void print_summary(const page *self, tb_buffer *html) {
    static const char *const words[GRADES] = {"error", "warning", "note", "waived"};
    size_t counts[GRADES] = {0};
    size_t files = self->done->count;
    for (const asset *item = self->done->assets; item < self->done->assets + files; item++) {
        for (size_t i = 0; i < item->findings.count; i++) {
            counts[grade_of(&item->findings.items[i])]++;
        }
    }
    tb_buffer_print(html, "<p class=\"summary\">%zu file%s", files, files == 1 ? "" : "s");
    if (counts[TB_ERROR] + counts[TB_WARNING] == 0) {
        tb_buffer_print(html, " <span class=\"chip\">No errors or warnings</span>");
    }
    for (int grade = 0; grade < GRADES; grade++) {
        if (counts[grade] > 0) {
            tb_buffer_print(html, " <span class=\"chip %s\">%zu %s%s</span>", words[grade],
                            counts[grade], words[grade],
                            counts[grade] == 1 || grade == GRADES - 1 ? "" : "s");
        }
    }
    tb_buffer_print(html, "</p>\n");
}

static void print_top(const page *self, tb_buffer *html) {
    tb_buffer_print(
        html,
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
        "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<title>toonbake report</title><link rel=\"icon\" href=\"data:,\">\n"
        "<style>\n%s</style></head>\n<body><header class=\"bar\"><h1>toonbake report</h1>\n",
        report_css);
    print_summary(self, html);
    tb_buffer_print(
        html,
        "<p class=\"light\"><label for=\"light\">Light angle</label> <input id=\"light\" "
        "type=\"range\" min=\"-180\" max=\"180\" step=\"%d\" value=\"45\"> "
        "<output for=\"light\">45&deg;</output></p>\n"
        "<input id=\"filter\" type=\"search\" placeholder=\"Filter by name or code\" "
        "aria-label=\"Filter by name or code\"></header>\n<main>\n",
        360 / SWEEP_FRAMES);
}

static void print_page(const page *self, tb_buffer *html) {
    size_t count = self->done->count;
    print_top(self, html);
    for (size_t i = 0; i <= count; i++) {
        tb_buffer *part = &self->cards[i == 0 ? count : i - 1];
        if (i == 1) {
            tb_buffer_print(html, "<div class=\"assets\">\n");
        }
        html->failed = html->failed || part->failed;
        tb_buffer_append(html, part->data, part->size);
        tb_buffer_free(part);
    }
    tb_buffer_print(html, "%s</main>\n<footer>", count > 0 ? "</div>" : "");
    if (self->pictured > FULL_CARDS) {
        tb_buffer_print(html,
                        "The first %d assets have all their pictures, and the first %d have one. "
                        "Check a file alone to see all of its own. ",
                        FULL_CARDS, PICTURED_CARDS);
    }
    tb_buffer_print(html, "Made by toonbake %s.</footer>\n<script>\n%s</script></body></html>\n",
                    tb_version(), report_js);
}

tb_status report_write(job *work, const inspection *done, const char *path) {
    if (!path) {
        return TB_OK;
    }
    if (!tb_path_has_extension(path, "html") && !tb_path_has_extension(path, "htm")) {
        return tb_fail(&work->log, TB_BAD_USAGE, "%s: a report is a web page; name it FILE.html",
                       path);
    }
    page self = {work, done, TB_NEW(&work->arena, const asset *, done->count)};
    self.folder = work->folder ? work->folder : ".";
    self.folder = done->manifest ? tb_path_folder(&work->arena, done->manifest) : self.folder;
    self.cards = TB_NEW(&work->arena, tb_buffer, done->count + 1);
    if (!self.order || !self.folder || !self.cards) {
        return tb_out_of_memory(&work->log);
    }
    for (size_t i = 0; i < done->count; i++) {
        self.order[i] = &done->assets[i];
    }
    qsort((void *)self.order, done->count, sizeof(const asset *), compare_assets);
    TB_TRY(draw_cards(&self));
    tb_buffer html = {0};
    print_page(&self, &html);
    tb_status status =
        html.failed ? tb_out_of_memory(&work->log) : job_write(work, path, tb_buffer_span(&html));
    tb_buffer_free(&html);
    TB_TRY(status);
    job_say(work, "Wrote %s; open it in a browser.", path);
    return TB_OK;
}
