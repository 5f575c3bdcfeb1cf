/* One asset's part of the page, and the figures in it. */
#ifndef TOONBAKE_JOBS_CHECK_REPORT_CARD_H
#define TOONBAKE_JOBS_CHECK_REPORT_CARD_H

#include "jobs/check/asset.h"
#include "jobs/check/report/html.h"

/* Light angles go once round in so many frames. */
#define SWEEP_FRAMES 24

typedef enum card_detail { CARD_TEXT, CARD_STILL, CARD_FULL } card_detail;

typedef struct card {
    const asset *item; /* as it was checked, with its findings; NULL for a manifest's preview */
    const char *name;  /* to show */
    size_t number;     /* its place on the page */
    card_detail detail;
    bool previewed; /* the page has a manifest's preview, so a model needs no sweep of its own */
    job work;       /* its own, so that cards are drawn side by side */
    asset loaded;
    tb_buffer html;
} card;

/* "error", "warning", "note" or "waived". */
const char *card_grade(const tb_finding *finding);

/* Fills `html`. */
void card_draw(card *self);
void card_draw_preview(card *self, const char *manifest);

/* Marks a finding on a picture, from `low` to `high` as shares of its width and height. */
void card_mark(card *self, size_t finding, tb_vec2 low, tb_vec2 high);

/* Each appends figures. Those of a texture take `loaded`. */
tb_status figure_texture(card *self);
tb_status figure_careless_import(card *self);
tb_status figure_outline(card *self);
tb_status figure_sweep(card *self);
tb_status figure_manifest_sweep(card *self, const char *manifest);

#endif
