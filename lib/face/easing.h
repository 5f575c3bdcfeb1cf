/* How far through its band's angles a texel is, from its distances to the edges near it. */
#ifndef TOONBAKE_FACE_EASING_H
#define TOONBAKE_FACE_EASING_H

#include "image/contour_parts.h"

/* One end of a band, for one tile. */
typedef struct tb_band_end {
    const float *edge;   /* distances to the band's own edge there */
    const float *beyond; /* to the far edge of the next band that way, or NULL */
    float span_ratio;    /* this band's angles over that band's */
    bool outermost;      /* there is no next band */
} tb_band_end;

/* Between two edges. With `beyond` at neither end, it is the plain ratio of the distances. */
void tb_ease_between(const tb_band_end ends[2], float progress[TB_TILE_AREA]);

#define TB_TRAVEL_BINS 64

/* A band with an edge at only one end. The edge goes on at the speed of the band beyond. If that
 * would not clear the band in time, it later hurries, and sweeps what is left at an even rate. */
typedef struct tb_open_band {
    float least_width; /* that the band beyond counts as having anywhere */
    float knee;        /* the share of the angles for which the speed is kept in any case */
    float farthest;    /* travel of any of its texels */
    uint32_t areas[TB_TRAVEL_BINS];
    float limits[TB_TRAVEL_BINS + 2]; /* of the progress, at each bin's start */
} tb_open_band;

/* 1 is as far as the edge gets in this band's angles. With no band beyond, it is the distance. */
void tb_ease_travel(const tb_band_end *end, const tb_open_band *band, float travel[TB_TILE_AREA]);

/* The bin is its whole part. */
static inline float tb_travel_bin(float travel) {
    return tb_min(travel / (1 + travel) * TB_TRAVEL_BINS, TB_TRAVEL_BINS - 0.5F);
}

/* Sets `limits`, once `farthest` and `areas` are known. */
void tb_ease_plan(tb_open_band *band);

/* Turns travel into progress. */
void tb_ease_open(const tb_band_end *end, const tb_open_band *band, float travel[TB_TILE_AREA]);

#endif
