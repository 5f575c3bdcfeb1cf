#include "face/easing.h"

#include "base/kernel.h"

#include <string.h>

#define TINY 1e-6F
/* Bounds on the edge's speed at a key, over its mean speed in the band. */
#define SLOWEST 0.1F
#define FASTEST 3.0F
#define IN_TIME 1.05F /* travel up to which an edge need not hurry */

/* The speed at a key is that of the parabola through it and the keys to each side, so both of its
 * bands agree on it. */
TB_INLINE void key_speeds(const tb_band_end *end, const float *per_width, float *restrict speeds) {
    float own = 1 / (1 + end->span_ratio);
    float gain = end->span_ratio * (1 - own);
    const float *beyond = end->beyond;
    const float *edge = end->edge;
    for (int i = 0; i < TB_TILE_AREA; i++) {
        float width_beyond = beyond ? tb_max(beyond[i] - edge[i], 0) : 0;
        speeds[i] = beyond ? tb_min(own + gain * width_beyond * per_width[i], FASTEST) : 1;
    }
}

/* The edge's place is Gregory and Delbourgo's rational quadratic of the angle, which is monotone
 * for any speeds at its ends. This solves it for the angle. */
TB_KERNEL static void between(const tb_band_end ends[2], float *restrict progress) {
    float per_width[TB_TILE_AREA];
    const float *from = ends[0].edge;
    const float *to = ends[1].edge;
    for (int i = 0; i < TB_TILE_AREA; i++) {
        per_width[i] = 1 / (from[i] + to[i] + TINY);
        progress[i] = from[i] * per_width[i];
    }
    if (!ends[0].beyond && !ends[1].beyond) {
        return;
    }
    float speeds[2][TB_TILE_AREA];
    key_speeds(&ends[0], per_width, speeds[0]);
    key_speeds(&ends[1], per_width, speeds[1]);
    for (int end = 0; end < 2; end++) {
        for (int i = 0; ends[end].outermost && i < TB_TILE_AREA; i++) {
            speeds[end][i] = tb_max(2 - speeds[1 - end][i], SLOWEST); /* the same parabola */
        }
    }
    for (int i = 0; i < TB_TILE_AREA; i++) {
        float place = progress[i];
        float b = speeds[0][i] - place * (speeds[0][i] + speeds[1][i] - 2);
        progress[i] = 2 * place / (b + sqrtf(tb_max(b * b + 4 * (1 - b) * place, 0)) + TINY);
    }
}

void tb_ease_between(const tb_band_end ends[2], float progress[TB_TILE_AREA]) {
    between(ends, progress);
}

void tb_ease_travel(const tb_band_end *end, const tb_open_band *band, float travel[TB_TILE_AREA]) {
    const float *beyond = end->beyond;
    const float *edge = end->edge;
    float span_ratio = end->span_ratio;
    float least_width = band->least_width;
    if (!beyond) {
        memcpy(travel, edge, sizeof(float[TB_TILE_AREA]));
        return;
    }
#pragma omp simd
    for (int i = 0; i < TB_TILE_AREA; i++) {
        travel[i] = edge[i] / (tb_max(beyond[i] - edge[i], least_width) * span_ratio);
    }
}

void tb_ease_plan(tb_open_band *band) {
    int first = (int)tb_travel_bin(band->knee);
    float area = 1;
    for (int bin = first; bin < TB_TRAVEL_BINS; bin++) {
        area += (float)band->areas[bin];
    }
    float swept = 0;
    for (int bin = 0; bin < TB_TRAVEL_BINS + 2; bin++) {
        band->limits[bin] = tb_mix(band->knee, 1, swept / area);
        swept += bin >= first && bin < TB_TRAVEL_BINS ? (float)band->areas[bin] : 0;
    }
}

TB_KERNEL static void hurry(const tb_band_end *end, const tb_open_band *band,
                            float *restrict travel) {
    const float *limits = band->limits;
    if (end->beyond && band->farthest > IN_TIME) {
#pragma omp simd
        for (int i = 0; i < TB_TILE_AREA; i++) {
            float place = tb_travel_bin(travel[i]);
            int bin = (int)place;
            travel[i] = tb_min(travel[i], tb_mix(limits[bin], limits[bin + 1], place - (float)bin));
        }
        return;
    }
    float scale = 1 / tb_max(band->farthest, end->beyond ? 1 : TINY);
    for (int i = 0; i < TB_TILE_AREA; i++) {
        travel[i] *= scale;
    }
}

void tb_ease_open(const tb_band_end *end, const tb_open_band *band, float travel[TB_TILE_AREA]) {
    hurry(end, band, travel);
}
