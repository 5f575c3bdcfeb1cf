/* An image seen through a coarse grid of its texels, and what can be measured there. The grid makes
 * the cost the same at any size, and hides fine noise such as dither and block compression. */
#ifndef TOONBAKE_RECOGNISE_TEXTURE_PROBES_H
#define TOONBAKE_RECOGNISE_TEXTURE_PROBES_H

#include "image/image.h"

#define TB_PROBES 48   /* along each side */
#define TB_FAINT 0.02F /* a difference that compression and rounding can make */

/* Shares are of all probes. */
typedef struct tb_channel_survey {
    float low;
    float high;
    float mean;
    float varied; /* the share that is far from the channel's two commonest values */
    /* Steps to the next probe on the right, judged against the channel's own range. */
    float rises; /* the share that are gentle and upward */
    float falls;
    float jumps;  /* the share that are steep */
    float across; /* the share that differ clearly from the probe on their left */
    float down;   /* and from the probe above */
} tb_channel_survey;

typedef struct tb_probes {
    float values[4][TB_PROBES][TB_PROBES]; /* by channel, row and column */
    tb_channel_survey channels[4];
} tb_probes;

void tb_probes_take(const tb_image *image, tb_probes *probes);

/* The share of probes at which two channels differ by more than TB_FAINT. */
float tb_probes_difference(const tb_probes *probes, int first, int second);

/* 1 or -1 for a channel that is mostly one gradient across the image, and else 0. */
int tb_probes_slope(const tb_probes *probes, int channel);

/* Whether the colour changes only from left to right, or only from top to bottom. */
bool tb_probes_run_across(const tb_probes *probes);
bool tb_probes_run_down(const tb_probes *probes);

bool tb_probes_are_grey(const tb_probes *probes);

/* Whether nearly all colours are unit vectors that point out of the surface. */
bool tb_probes_are_normals(const tb_probes *probes);

/* Whether they show a disc that touches all four sides, on a plain ground. */
bool tb_probes_are_disc(const tb_probes *probes);

/* Whether red reaches further into the dark than green and blue do, as in a skin LUT. */
bool tb_probes_glow_red(const tb_probes *probes);

/* Whether R, G and B get brighter and darker together, as in a painting. Packed data does not. */
bool tb_probes_are_colours(const tb_probes *probes);

#endif
