/* One asset's part of the page, and the figures in it. */
#ifndef TOONBAKE_JOBS_CHECK_REPORT_CARD_H
#define TOONBAKE_JOBS_CHECK_REPORT_CARD_H

#include "jobs/check/inspection.h"
#include "jobs/check/report/html.h"

#define FIRST_LIGHT_ANGLE 45 /* where the slider starts, in degrees */

typedef enum card_detail { CARD_TEXT, CARD_STILL, CARD_FULL } card_detail;

typedef struct card {
    const asset *item; /* as it was checked, with its findings; NULL for a manifest's preview */
    const char *name;  /* to show */
    size_t number;     /* its place on the page */
    card_detail detail;
    bool previewed; /* the page has a manifest's preview, so a model needs no sweep of its own */
    job work;       /* its own, so that cards are drawn side by side */
    asset loaded;
    bool *marked;       /* by finding: a picture has a mark for it to lead to */
    bool has_sweep;     /* one was drawn */
    tb_strings missing; /* sentences on the textures that its pictures lack */
    tb_status stopped;  /* TB_OK, or a failure that stops the whole check */
    tb_buffer html;
} card;

/* Each fills `html`. A picture that cannot be drawn is replaced by the reason. */
tb_status card_draw(card *self);
tb_status card_draw_preview(card *self, const inspection *done);

/* Marks a finding on a picture, from `low` to `high` as shares of its width and height. The finding
 * leads to its first mark. */
void card_mark(card *self, size_t finding, tb_vec2 low, tb_vec2 high);

/* Ends a figure's picture, and then the figure. `caption` is markup. */
void card_end_figure(card *self, const char *caption);

/* The slider's stop just after the angle at which a finding shows. */
int sweep_stop_for(const tb_place *place);

/* Each appends figures. Those of a texture take `loaded`. */
tb_status figure_texture(card *self);
tb_status figure_careless_import(card *self);
tb_status figure_outline(card *self);
tb_status figure_sweep(card *self);
tb_status figure_manifest_sweep(card *self, const inspection *done);

#endif
