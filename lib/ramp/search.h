/* The search for the hypotheses that explain an image, on a sample of its columns. */
#ifndef TOONBAKE_RAMP_SEARCH_H
#define TOONBAKE_RAMP_SEARCH_H

#include "ramp/solve.h"

#define SAMPLE_BLOCKS 6
#define SAMPLE_COLUMNS (SAMPLE_BLOCKS * LANES)

typedef struct candidate {
    hypothesis account;
    float squares;
} candidate;

typedef struct search {
    const tb_image *image;
    int filter;
    int tagged_height; /* or 0 */
    int columns[SAMPLE_COLUMNS];
    int column_count;
    observed_row *rows[2]; /* block after block, in sRGB and in linear light */
    float variation;       /* the first block's squares about each column's mean */
    float slope;           /* its largest step from row to row */
    float bend;            /* and its largest change of step */
    solver solver;
    tb_buffer fits; /* of candidates, from the last count that was tried */
} search;

/* `image`, `filter` and `tagged_height` are set, and the rest is zero. False if memory runs out.
 * Free `fits` afterwards. */
bool tb_search_start(search *self, tb_arena *arena);

/* The tallest source that is ever tried. */
int tb_search_tallest(const search *self);

/* Tries every resize of so many bands, and returns how many fit. With `guess`, all count as fits.
 */
size_t tb_search_bands(search *self, int bands, bool guess);

/* The likeliest of the fits, of which there must be one. */
candidate tb_search_best(const search *self);

/* The RMS error for each degree of freedom. */
float tb_search_residual(const search *self, const candidate *fit);

/* The most that any fit's bands differ from `best`'s, in codes. */
float tb_search_spread(search *self, const hypothesis *best);

#endif
