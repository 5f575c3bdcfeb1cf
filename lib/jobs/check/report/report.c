/* The page: which assets come first and get pictures, and what stands around their cards. */
#include "jobs/check/report/report.h"

#include "base/parallel.h"
#include "jobs/check/fix.h"
#include "jobs/check/report/card.h"
#include "jobs/job_output.h"

#include <stdlib.h>
#include <string.h>

/* Pictures are nearly all of a report's size and time, so a large cast gets no more than these. */
#define FULL_CARDS 10
#define PICTURED_CARDS 40

#define WAIVED (TB_NOTE + 1) /* a grade after the severities */
#define GRADES (WAIVED + 1)

extern const char theme_css[];
extern const char report_css[];
extern const char report_js[];

typedef struct page {
    job *work;
    const inspection *done;
    const asset **order;
    const char *folder;   /* what names are shown from */
    size_t pictured;      /* the assets that there is something to show of */
    card_detail *details; /* these two go by `order` */
    tb_buffer *cards;
    tb_buffer preview; /* the manifest's, or empty */
} page;

static int grade_of(const tb_finding *finding) {
    return finding->waived ? WAIVED : (int)tb_code_get(finding->code)->severity;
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

/* Hands over the card's HTML. */
static tb_status finish_card(card *made, tb_status status, tb_buffer *html, tb_log *log) {
    *html = made->html;
    if (status == TB_OUT_OF_MEMORY) {
        tb_set_out_of_memory(log);
    } else if (status != TB_OK) {
        tb_set_error(log, "%s", made->work.log.error);
    }
    job_free(&made->work);
    return status;
}

static tb_status draw_asset(void *context, tb_range range, tb_log *log) {
    const page *self = context;
    card made = start_card(self);
    made.number = range.first;
    made.item = self->order[made.number];
    made.detail = self->details[made.number];
    made.previewed = self->preview.size > 0;
    made.name = tb_path_relative(&made.work.arena, self->folder, made.item->path);
    return finish_card(&made, card_draw(&made), &self->cards[range.first], log);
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
    for (size_t i = 0; i < count; i++) {
        if (self->order[i]->kind != ASSET_OTHER && self->pictured++ < PICTURED_CARDS) {
            self->details[i] = self->pictured <= FULL_CARDS ? CARD_FULL : CARD_STILL;
        }
    }
    card made = start_card(self);
    made.number = count;
    tb_status status = has_preview(&made.work, self->done->manifest)
                           ? card_draw_preview(&made, self->done)
                           : TB_OK;
    TB_TRY(finish_card(&made, status, &self->preview, &self->work->log));
    return tb_parallel_tasks((uint32_t)count, 1, draw_asset, self, &self->work->log);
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
    tb_buffer_print(html, "<p class=\"summary\">%zu file%s", files, tb_plural(files));
    if (counts[TB_ERROR] + counts[TB_WARNING] == 0) {
        tb_buffer_print(html, " <span class=\"chip\">No errors or warnings</span>");
    }
    for (int grade = 0; grade < GRADES; grade++) {
        if (counts[grade] > 0) {
            tb_buffer_print(html, " <span class=\"chip %s\">%zu %s%s</span>", words[grade],
                            counts[grade], words[grade],
                            counts[grade] == 1 || grade == WAIVED ? "" : "s");
        }
    }
    tb_buffer_print(html, "</p>\n");
}

/* Leaves the bar at the top open. */
static void start_page(tb_buffer *html) {
    tb_buffer_print(
        html,
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
        "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<title>toonbake report</title><link rel=\"icon\" href=\"data:,\">\n"
        "<style>\n%s%s</style></head>\n<body><header class=\"bar\"><h1>toonbake report</h1>\n",
        theme_css, report_css);
}

static void print_controls(tb_buffer *html) {
    tb_buffer_print(
        html,
        "<p class=\"light\"><label for=\"light\">Light angle</label> <input id=\"light\" "
        "type=\"range\" min=\"-180\" max=\"180\" value=\"%d\"> "
        "<output for=\"light\">%d&deg;</output></p>\n"
        "<input id=\"filter\" type=\"search\" placeholder=\"Filter by any words\" "
        "aria-label=\"Filter by any words\">",
        FIRST_LIGHT_ANGLE, FIRST_LIGHT_ANGLE);
}

static bool has_commands(const inspection *done) {
    for (const asset *item = done->assets; item < done->assets + done->count; item++) {
        for (size_t i = 0; i < item->findings.count; i++) {
            if (item->fixes[i].command) {
                return true;
            }
        }
    }
    return false;
}

static void print_page(const page *self, tb_buffer *html) {
    start_page(html);
    print_summary(self, html);
    print_controls(html);
    tb_buffer_print(html, "</header>\n<main>\n");
    tb_buffer_append(html, self->preview.data, self->preview.size);
    tb_buffer_print(
        html, "<div class=\"assets\"><p id=\"no-match\" class=\"panel\" role=\"status\"></p>\n");
    for (size_t i = 0; i < self->done->count; i++) {
        tb_buffer_append(html, self->cards[i].data, self->cards[i].size);
    }
    tb_buffer_print(html, "</div></main>\n<footer class=\"faint\">");
    if (has_commands(self->done)) {
        tb_buffer_print(html, "Run a fix in the folder that the check was run in. ");
    }
    if (self->pictured > FULL_CARDS) {
        tb_buffer_print(html,
                        "The first %d assets have all their pictures, and the first %d have one. "
                        "Check a file alone to see all of its own. ",
                        FULL_CARDS, PICTURED_CARDS);
    }
    tb_buffer_print(html, "Made by toonbake %s.</footer>\n<script>\n%s</script></body></html>\n",
                    tb_version(), report_js);
}

/* Frees `html`. */
static tb_status write_page(job *work, const char *path, tb_buffer *html) {
    tb_status status =
        html->failed ? tb_out_of_memory(&work->log) : job_write(work, path, tb_buffer_span(html));
    tb_buffer_free(html);
    return status;
}

tb_status report_check_path(job *work, const char *path) {
    if (!tb_path_has_extension(path, "html") && !tb_path_has_extension(path, "htm")) {
        return tb_fail(&work->log, TB_BAD_USAGE, "%s: a report is a web page; name it FILE.html",
                       path);
    }
    return TB_OK;
}

tb_status report_write(job *work, const inspection *done, const char *path) {
    page self = {work, done, TB_NEW(&work->arena, const asset *, done->count)};
    self.folder = work->folder ? work->folder : ".";
    self.folder = done->manifest ? tb_path_folder(&work->arena, done->manifest) : self.folder;
    self.details = TB_NEW(&work->arena, card_detail, done->count);
    self.cards = TB_NEW(&work->arena, tb_buffer, done->count);
    if (!self.order || !self.folder || !self.details || !self.cards) {
        return tb_out_of_memory(&work->log);
    }
    for (size_t i = 0; i < done->count; i++) {
        self.order[i] = &done->assets[i];
    }
    qsort((void *)self.order, done->count, sizeof(const asset *), compare_assets);
    tb_status status = draw_cards(&self);
    tb_buffer html = {0};
    if (status == TB_OK) {
        print_page(&self, &html);
    }
    for (size_t i = 0; i < done->count; i++) {
        tb_buffer_free(&self.cards[i]);
    }
    tb_buffer_free(&self.preview);
    TB_TRY(status == TB_OK ? write_page(work, path, &html) : status);
    job_say(work, "Wrote %s; open it in a browser.", path);
    return TB_OK;
}

tb_status report_write_failure(job *work, const char *path, const char *headline,
                               tb_strings causes) {
    TB_TRY(report_check_path(work, path));
    tb_buffer html = {0};
    start_page(&html);
    tb_buffer_print(&html, "<p class=\"summary\"><span class=\"chip error\">");
    html_text(&html, headline);
    tb_buffer_print(
        &html,
        "</span></p></header>\n<main><section class=\"panel\">"
        "<p>Nothing was checked. Mend this, and run it again:</p>\n<ol class=\"findings\">\n");
    for (size_t i = 0; i < causes.count; i++) {
        tb_buffer_print(&html, "<li class=\"error\">");
        html_message(&html, causes.items[i]);
        tb_buffer_print(&html, "</li>\n");
    }
    tb_buffer_print(&html,
                    "</ol></section></main>\n<footer class=\"faint\">Made by toonbake "
                    "%s.</footer></body></html>\n",
                    tb_version());
    return write_page(work, path, &html);
}
