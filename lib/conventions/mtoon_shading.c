#include "conventions/mtoon_shading.h"

#include "image/color.h"

#define BACK 180.0F

/* Degrees. An arc that ended right at the front or the back would leave the texel half lit there,
 * inside MToon's fade. */
#define CLEARANCE 2.5F

#define FIT_STEP 3 /* degrees between the ranges that are tried */

const char *tb_mtoon_viewer_name(int viewer) {
    static const char *const names[] = {"any", "three-vrm", "univrm", NULL};
    return names[viewer];
}

static float clear_of_ends(float degrees) {
    return degrees > 0 ? tb_clamp(degrees, CLEARANCE, BACK - CLEARANCE) : -CLEARANCE;
}

tb_lit_arc tb_mtoon_arc(float right, float left) {
    right = clear_of_ends(right);
    left = clear_of_ends(left);
    return (tb_lit_arc){(right - left) / 2, tb_max((right + left) / 2, 0)};
}

/* The code whose linear and sRGB readings lie equally far from `share`, on either side of it. A
 * gamma of 2 stands for sRGB here, which makes that a quadratic. */
static float between_readings(float share) {
    return (sqrtf(1 + 8 * share) - 1) / 2;
}

float tb_mtoon_encode_edge(const tb_mtoon_edges *edges, float edge) {
    if (edges->old) { /* 0.x multiplies 1 + N·L by the grade */
        return edge > edges->last ? tb_linear_to_srgb((1 + edges->last) / (1 + edge)) : 1;
    }
    float range = edges->last - edges->first;
    float share = range != 0 ? tb_saturate((edge - edges->first) / range) : 0;
    if (edges->viewer == TB_ANY_VIEWER) {
        return between_readings(share);
    }
    return edges->viewer == TB_THREE_VRM ? tb_linear_to_srgb(share) : share;
}

float tb_mtoon_decode_edge(const tb_mtoon_edges *edges, tb_mtoon_viewer reader, float stored) {
    if (edges->old) {
        const float least_grade = 1e-3F;
        float grade = reader == TB_UNIVRM ? tb_srgb_to_linear(stored) : 1;
        return (1 + edges->last) / tb_max(grade, least_grade) - 1;
    }
    return tb_mix(edges->first, edges->last,
                  reader == TB_THREE_VRM ? tb_srgb_to_linear(stored) : stored);
}

float tb_mtoon_turn(const tb_mtoon_edges *edges, tb_lit_arc arc) {
    /* Degrees of an arc's middle: the ridge of the nose, the end of its side, and the cheek. */
    const float ridge = 3;
    const float beside_nose = 15;
    const float cheek = 40;
    float lost = tb_max(arc.half - tb_mtoon_half_arc(tb_min(edges->first, edges->last)), 0);
    return lost * tb_clamp(arc.middle / ridge, -1, 1) *
           (1 - tb_smoothstep(beside_nose, cheek, fabsf(arc.middle)));
}

static float edge_of(int half_arc) {
    return cosf(tb_radians((float)half_arc));
}

/* The squared error in degrees, over the face and the programs that count. Squaring keeps small
 * shapes, such as the nose's shadow, from being given up for the rest. */
static double cost_of(const tb_mtoon_edges *edges, const double *areas) {
    double cost = 0;
    for (int half = 0; half < TB_HALF_ARCS; half++) {
        float stored = areas[half] > 0 ? tb_mtoon_encode_edge(edges, edge_of(half)) : 0;
        for (tb_mtoon_viewer reader = TB_THREE_VRM; areas[half] > 0 && reader <= TB_UNIVRM;
             reader++) {
            if (edges->viewer == reader || edges->viewer == TB_ANY_VIEWER) {
                float shown = tb_mtoon_half_arc(tb_mtoon_decode_edge(edges, reader, stored));
                cost += areas[half] * (shown - (float)half) * (shown - (float)half);
            }
        }
    }
    return cost;
}

/* The half arc that as much of the face is under as over. */
static int median_of(const double *areas) {
    double left = 0;
    for (int half = 0; half < TB_HALF_ARCS; half++) {
        left += areas[half] / 2;
    }
    int half = 0;
    for (; half + 1 < TB_HALF_ARCS && left > areas[half]; half++) {
        left -= areas[half];
    }
    return half;
}

tb_mtoon_edges tb_mtoon_fit_edges(const double areas[TB_HALF_ARCS], tb_mtoon_viewer viewer,
                                  bool old) {
    if (old && viewer != TB_UNIVRM) { /* three-vrm has one edge for the whole face */
        return (tb_mtoon_edges){viewer, old, 1, edge_of(median_of(areas))};
    }
    const int widest_old = 150; /* nearer to an edge of −1, the grade runs out of codes */
    tb_mtoon_edges best = {viewer, old, 1, 0};
    double least = INFINITY;
    for (int first = 0; first < (old ? 1 : TB_HALF_ARCS); first += FIT_STEP) {
        for (int last = 0; last <= (old ? widest_old : TB_HALF_ARCS - 1); last += FIT_STEP) {
            tb_mtoon_edges tried = {viewer, old, edge_of(first), edge_of(last)};
            /* Of ranges that serve equally well, the narrowest has the finest steps. */
            double cost = cost_of(&tried, areas) + 1e-3 * fabsf(tried.last - tried.first);
            if (cost < least) {
                least = cost;
                best = tried;
            }
        }
    }
    return best;
}
