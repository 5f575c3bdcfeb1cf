/* Telling what happened to a ramp atlas, and undoing a resize. Each column of a resized atlas is a
 * matrix times its bands. The search tries the matrices of common resizers, for the fewest bands
 * that explain the image down to its rounding. Errors are in 8-bit codes at any depth. */
#ifndef TOONBAKE_RAMP_RESTORE_H
#define TOONBAKE_RAMP_RESTORE_H

#include "conventions/ramp_layout.h"
#include "image/resample.h"

#define TB_ANY_FILTER (-1)
#define TB_MAX_RESTORED_BANDS 64
#define TB_MOST_RAMP_UNCERTAINTY 16 /* codes: with more, the bands are only an estimate */

typedef struct tb_ramp_restore_options {
    int bands;     /* or 0: the tag's count, or the fewest that fit, up to 16 */
    int filter;    /* a tb_filter, or TB_ANY_FILTER */
    bool estimate; /* guess the bands, and the damage, where they cannot be recovered */
} tb_ramp_restore_options;

tb_ramp_restore_options tb_ramp_restore_defaults(void);

typedef enum tb_ramp_state {
    TB_RAMP_CLEAN,   /* every row holds one band */
    TB_RAMP_BLURRED, /* resized, and the bands can be recovered */
    /* These cannot be inverted. */
    TB_RAMP_TOO_FEW_ROWS, /* fewer rows than bands, or too few to show what the bands were */
    TB_RAMP_COMPRESSED,   /* it has the marks of BC1 (DXT1) */
    TB_RAMP_SMOOTH,       /* a 2-D ramp, and no atlas */
    TB_RAMP_UNEXPLAINED   /* no atlas, or one damaged in some other way */
} tb_ramp_state;

const char *tb_ramp_state_name(int state); /* NULL past the last */

typedef struct tb_ramp_analysis {
    tb_ramp_state state;
    tb_ramp_shape shape;
    /* The best explanation. Others may fit as well: it does not tell which program was used. */
    int source_height;
    tb_resampler resampler;
    bool sideways;   /* the rows were also blurred along u */
    int fits;        /* how many explanations fit */
    float residual;  /* RMS of what the best leaves; rounding alone leaves about 0.29 */
    int uncertainty; /* the likely bound on the error of any recovered value; -1 for a guess */
    int damage;      /* the most that a bilinear tap at a band's centre is off from that band */
} tb_ramp_analysis;

/* Any image gets an analysis: this fails only on memory, or on options over the limit. If `strip`
 * is not NULL it receives one row for each band, for tb_ramp_lay_out, or stays empty where
 * there is neither an answer nor an estimate. */
tb_status tb_ramp_analyze(const tb_image *image, const tb_ramp_restore_options *options,
                          tb_ramp_analysis *analysis, tb_image *strip, tb_log *log);

/* TB_OK for a clean atlas, or a blurred one that is sure enough. Otherwise TB_BAD_INPUT, with the
 * cause and the fix. */
tb_status tb_ramp_explain(const tb_ramp_analysis *analysis, int height, tb_log *log);

#endif
