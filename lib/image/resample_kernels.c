/* The kernels, and the weights that they give along one side of an image. */
#include "image/resample.h"

#include "base/memory.h"

#include <string.h>

/* Cubics are from the B and C family of Mitchell and Netravali, 1988. */
static const struct {
    const char *name;
    double radius;
    double b;
    double c;
} filters[] = {
    [TB_FILTER_NEAREST] = {"nearest", 0.5},
    [TB_FILTER_BOX] = {"box", 0.5},
    [TB_FILTER_TRIANGLE] = {"triangle", 1},
    [TB_FILTER_MITCHELL] = {"mitchell", 2, 1.0 / 3, 1.0 / 3},
    [TB_FILTER_CATMULL_ROM] = {"catmull-rom", 2, 0, 0.5},
    [TB_FILTER_KEYS] = {"keys", 2, 0, 0.75},
    [TB_FILTER_LANCZOS] = {"lanczos", 3},
    [TB_FILTER_LANCZOS4] = {"lanczos4", 4},
    [TB_FILTER_HAMMING] = {"hamming", 1},
    [TB_FILTER_AREA] = {"area", 0.5},
};

const char *tb_filter_name(int filter) {
    return (size_t)filter < TB_COUNT(filters) ? filters[filter].name : NULL;
}

const char *tb_edge_name(int edge) {
    static const char *const names[] = {"trim", "clamp", "mirror", NULL};
    return names[edge];
}

tb_resampler tb_resample_defaults(void) {
    return (tb_resampler){TB_FILTER_CATMULL_ROM, TB_EDGE_TRIM, .widen = true};
}

static double cubic(double x, double b, double c) {
    if (x < 1) {
        return (((12 - 9 * b - 6 * c) * x + (-18 + 12 * b + 6 * c)) * x * x + (6 - 2 * b)) / 6;
    }
    double slope = ((-b - 6 * c) * x + (6 * b + 30 * c)) * x - (12 * b + 48 * c);
    return (slope * x + (8 * b + 24 * c)) / 6;
}

static double sinc(double x) {
    if (x == floor(x)) {
        return x == 0;
    }
    return sin(TB_PI * x) / (TB_PI * x);
}

/* The kernel's unit, in old texels. */
static double stretch(const tb_resampler *how, int from, int to) {
    double ratio = (double)from / to;
    if (how->filter == TB_FILTER_AREA) {
        return ratio;
    }
    return how->widen && ratio > 1 && how->filter != TB_FILTER_NEAREST ? ratio : 1;
}

/* For the old texel whose centre lies `offset` after the new one's. */
static double weigh(tb_filter filter, double offset, double unit) {
    double radius = filters[filter].radius;
    double x = fabs(offset / unit);
    switch (filter) {
    case TB_FILTER_NEAREST:
    case TB_FILTER_BOX:
        return offset > -radius * unit && offset <= radius * unit;
    case TB_FILTER_AREA:
        return fmax(fmin(offset + 0.5, radius * unit) - fmax(offset - 0.5, -radius * unit), 0);
    case TB_FILTER_TRIANGLE:
        return fmax(1 - x, 0);
    case TB_FILTER_HAMMING:
        return x < radius ? sinc(x) * (0.54 + 0.46 * cos(TB_PI * x)) : 0;
    case TB_FILTER_LANCZOS:
    case TB_FILTER_LANCZOS4:
        return x < radius ? sinc(x) * sinc(x / radius) : 0;
    default:
        return x < radius ? cubic(x, filters[filter].b, filters[filter].c) : 0;
    }
}

static double support(const tb_resampler *how, int from, int to) {
    double texel = how->filter == TB_FILTER_AREA ? 0.5 : 0;
    return filters[how->filter].radius * stretch(how, from, to) + texel;
}

int tb_resample_reach(const tb_resampler *how, int from, int to) {
    return tb_min_int((int)ceil(2 * support(how, from, to)), from);
}

static int mirror(int texel, int size) {
    int folded = (texel % (2 * size) + 2 * size) % (2 * size);
    return folded < size ? folded : 2 * size - 1 - folded;
}

int tb_resample_weights(const tb_resampler *how, int from, int to, int index, float *weights) {
    int reach = tb_resample_reach(how, from, to);
    double unit = stretch(how, from, to);
    double half = support(how, from, to);
    double centre = (index + 0.5) * from / to - 0.5;
    int low = (int)floor(centre - half) + 1;
    int first = tb_clamp_int(low, 0, from - reach);
    memset(weights, 0, (size_t)reach * sizeof *weights);
    double total = 0;
    for (int texel = low; texel < low + (int)ceil(2 * half); texel++) {
        if (how->edge == TB_EDGE_TRIM && (texel < 0 || texel >= from)) {
            continue;
        }
        double weight = weigh(how->filter, texel - centre, unit);
        int read = how->edge == TB_EDGE_MIRROR ? mirror(texel, from) : texel;
        weights[tb_clamp_int(read - first, 0, reach - 1)] += (float)weight;
        total += weight;
    }
    for (int i = 0; i < reach; i++) {
        weights[i] = (float)(weights[i] / total);
    }
    return first;
}
