/* Least squares for `observed = K · bands`, on many columns at once. A column is one channel at
 * one u. Values run from 0 to 255, in sRGB or in linear light, and errors are in sRGB codes. */
#ifndef TOONBAKE_RAMP_SOLVE_H
#define TOONBAKE_RAMP_SOLVE_H

#include "base/memory.h"
#include "ramp/restore.h"

#define LANES 16 /* columns solved side by side */
#define WHITE 255.0F

/* At an unchanged width, Mitchell's kernel still takes this much from each neighbour. */
#define MITCHELL_SIDE (1.0F / 18)

/* One account of how the image came to be. */
typedef struct hypothesis {
    tb_ramp_shape shape;
    int source_height;
    tb_resampler resampler;
    bool from_corner; /* nearest, but from each texel's corner, as in OpenCV */
    bool rare;
} hypothesis;

/* K, by bands. Band b weighs on the rows from first[b] up to end[b]. */
typedef struct mixing {
    int height;
    int bands;
    int span; /* no row holds bands so far apart */
    int first[TB_MAX_RESTORED_BANDS];
    int end[TB_MAX_RESTORED_BANDS];
    float *weights; /* bands × height */
    float *taps;    /* room for one row's resampling weights */
} mixing;

/* A clipped value tells only that the truth lay at it or beyond, so its error counts on one side:
 * each error is clamped from `least` to `most`. */
typedef struct observed_row {
    float value[LANES];
    float weight[LANES];
    float least[LANES];
    float most[LANES];
} observed_row;

typedef struct solver {
    mixing matrix;
    float (*errors)[LANES]; /* a row for each of the image's */
    float (*normal)[LANES]; /* bands × span */
    float bands[TB_MAX_RESTORED_BANDS][LANES];
    float squares; /* the sum of the squared errors */
    float worst;   /* the largest of them */
} solver;

/* False if memory runs out. */
bool tb_solver_start(solver *self, int height, int most_source_rows, tb_arena *arena);

void tb_solver_assume(solver *self, const hypothesis *account);

typedef struct reading {
    bool linear_light;
    bool sideways; /* a blur along u may have followed the clipping, and hidden it */
    bool wary;     /* and it may have spread the clipping to the texels beside */
    bool jitter;   /* adds fresh rounding noise, the same for the same column */
} reading;

/* Fills `height` rows from `count` columns, given by their index in a row. A lane beyond them
 * weighs nothing. */
void tb_observe(const tb_image *image, const int *columns, int count, reading how,
                observed_row *rows);

/* Fills `bands`, `squares` and `worst`. It stops early once `squares` will stay over `hopeless`. */
void tb_solve(solver *self, const observed_row *rows, float hopeless);

/* The same channel so many texels along, or the column itself at the ends. */
static inline int tb_column_beside(const tb_image *image, int column, int texels) {
    int other = column + texels * image->channels;
    return other >= 0 && other < image->width * image->channels ? other : column;
}

/* Whether a column's values go through the sRGB curve: alpha's never do. */
static inline bool tb_column_is_light(const tb_image *image, int column, bool linear_light) {
    return linear_light && !(tb_image_has_alpha(image) && (column + 1) % image->channels == 0);
}

#endif
