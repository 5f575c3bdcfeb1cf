#include "recognise/texture_probes.h"

#include "image/image.h"

#define ALL (TB_PROBES * TB_PROBES)
#define GENTLE 0.2F  /* of the range: the most that a gradient, even a banded one, steps by */
#define ONE_WAY 2.5F /* times as many steps one way as the other make a slope */
#define LEAST_STEP (0.5F / UINT8_MAX)
#define DITHER (2.5F / UINT8_MAX)
#define BINS 32

static float varied_share(const float *values, float low, float range) {
    int bins[BINS] = {0};
    for (int i = 0; i < ALL; i++) {
        bins[tb_clamp_int((int)((values[i] - low) / range * BINS), 0, BINS - 1)]++;
    }
    int first = 0;
    int second = 0;
    for (int i = 0; i < BINS; i++) {
        second = tb_max_int(second, tb_min_int(first, bins[i]));
        first = tb_max_int(first, bins[i]);
    }
    return (float)(ALL - first - second) / ALL;
}

static tb_channel_survey survey(const float *values) {
    const float share = 1.0F / ALL;
    tb_channel_survey seen = {.low = values[0], .high = values[0]};
    for (int i = 0; i < ALL; i++) {
        seen.low = tb_min(seen.low, values[i]);
        seen.high = tb_max(seen.high, values[i]);
        seen.mean += share * values[i];
    }
    float range = tb_max(seen.high - seen.low, LEAST_STEP);
    seen.varied = varied_share(values, seen.low, range);
    for (int i = 0; i < ALL; i++) {
        float step = i % TB_PROBES > 0 ? values[i] - values[i - 1] : 0;
        float drop = i >= TB_PROBES ? values[i] - values[i - TB_PROBES] : 0;
        bool steep = fabsf(step) > GENTLE * range;
        seen.rises += !steep && step > LEAST_STEP ? share : 0;
        seen.falls += !steep && step < -LEAST_STEP ? share : 0;
        seen.jumps += steep ? share : 0;
        seen.across += fabsf(step) > DITHER ? share : 0;
        seen.down += fabsf(drop) > DITHER ? share : 0;
    }
    return seen;
}

/* A float image may hold anything. */
static float usable(float value) {
    return isfinite(value) ? tb_saturate(value) : 0;
}

void tb_probes_take(const tb_image *image, tb_probes *probes) {
    for (int y = 0; y < TB_PROBES; y++) {
        for (int x = 0; x < TB_PROBES; x++) {
            tb_vec4 texel = tb_image_texel(image, (2 * x + 1) * image->width / (2 * TB_PROBES),
                                           (2 * y + 1) * image->height / (2 * TB_PROBES));
            probes->values[TB_RED][y][x] = usable(texel.x);
            probes->values[TB_GREEN][y][x] = usable(texel.y);
            probes->values[TB_BLUE][y][x] = usable(texel.z);
            probes->values[TB_ALPHA][y][x] = usable(texel.w);
        }
    }
    for (int channel = 0; channel < 4; channel++) {
        probes->channels[channel] = survey((const float *)probes->values[channel]);
    }
}

static tb_vec3 color_at(const tb_probes *probes, int index) {
    int x = index % TB_PROBES;
    int y = index / TB_PROBES;
    return (tb_vec3){probes->values[TB_RED][y][x], probes->values[TB_GREEN][y][x],
                     probes->values[TB_BLUE][y][x]};
}

float tb_probes_difference(const tb_probes *probes, int first, int second) {
    int differing = 0;
    for (int y = 0; y < TB_PROBES; y++) {
        for (int x = 0; x < TB_PROBES; x++) {
            differing +=
                fabsf(probes->values[first][y][x] - probes->values[second][y][x]) > TB_FAINT;
        }
    }
    return (float)differing / ALL;
}

int tb_probes_slope(const tb_probes *probes, int channel) {
    const float least_share = 0.02F; /* a face in one corner of an atlas still has more */
    const tb_channel_survey *seen = &probes->channels[channel];
    float most = tb_max(seen->rises, seen->falls);
    if (most < least_share || most < ONE_WAY * tb_min(seen->rises, seen->falls) ||
        most < seen->jumps) {
        return 0;
    }
    return seen->rises > seen->falls ? 1 : -1;
}

/* The most that any colour channel differs between two probes `stride` apart, in lines of probes
 * that start `next` apart. */
static float spread_along(const tb_probes *probes, int stride, int next) {
    float spread = 0;
    for (int line = 0; line < TB_PROBES; line++) {
        tb_vec3 first = color_at(probes, line * next);
        for (int i = 1; i < TB_PROBES; i++) {
            tb_vec3 apart = tb_sub(color_at(probes, line * next + i * stride), first);
            spread = tb_max(tb_max(spread, fabsf(apart.x)), tb_max(fabsf(apart.y), fabsf(apart.z)));
        }
    }
    return spread;
}

bool tb_probes_run_across(const tb_probes *probes) {
    return spread_along(probes, TB_PROBES, 1) <= TB_FAINT &&
           spread_along(probes, 1, TB_PROBES) > TB_FAINT;
}

bool tb_probes_run_down(const tb_probes *probes) {
    return spread_along(probes, 1, TB_PROBES) <= TB_FAINT &&
           spread_along(probes, TB_PROBES, 1) > TB_FAINT;
}

bool tb_probes_are_grey(const tb_probes *probes) {
    const float few = 0.005F;
    return tb_probes_difference(probes, TB_RED, TB_GREEN) < few &&
           tb_probes_difference(probes, TB_GREEN, TB_BLUE) < few;
}

bool tb_probes_are_normals(const tb_probes *probes) {
    const float slack = 0.12F;
    const float most_lean = 0.08F; /* of the mean, since bumps lean every way alike */
    int units = 0;
    for (int i = 0; i < ALL; i++) {
        tb_vec3 normal = tb_add_scaled((tb_vec3){-1, -1, -1}, color_at(probes, i), 2);
        units += normal.z > 0 && fabsf(tb_length(normal) - 1) < slack;
    }
    return units > ALL * 4 / 5 && fabsf(probes->channels[TB_RED].mean - 0.5F) < most_lean &&
           fabsf(probes->channels[TB_GREEN].mean - 0.5F) < most_lean;
}

bool tb_probes_are_disc(const tb_probes *probes) {
    const float outside = 1.05F;
    const float rim[2] = {0.8F, 0.95F};
    int counts[2] = {0}; /* outside the disc, and on its rim */
    int grounded[2] = {0};
    for (int i = 0; i < ALL; i++) {
        int row = i / TB_PROBES;
        float radius = hypotf((float)(2 * (i % TB_PROBES) + 1) / TB_PROBES - 1,
                              (float)(2 * row + 1) / TB_PROBES - 1);
        bool on_rim = radius > rim[0] && radius < rim[1];
        if (on_rim || radius > outside) {
            counts[on_rim]++;
            grounded[on_rim] +=
                tb_length(tb_sub(color_at(probes, i), color_at(probes, 0))) < TB_FAINT;
        }
    }
    return grounded[0] > counts[0] * 9 / 10 && grounded[1] < counts[1] / 4;
}

bool tb_probes_glow_red(const tb_probes *probes) {
    const float dark = 0.15F;
    const float tint = 0.3F;
    int glowing = 0;
    for (int i = 0; i < ALL; i++) {
        tb_vec3 color = color_at(probes, i);
        if (fabsf(color.y - color.z) > tint) {
            return false;
        }
        glowing += color.x > color.y + TB_FAINT && color.y < dark;
    }
    return glowing > ALL / 50;
}

bool tb_probes_are_colours(const tb_probes *probes) {
    int steps = 0;
    int together = 0;
    for (int i = 1; i < ALL; i++) {
        tb_vec3 step = tb_sub(color_at(probes, i), color_at(probes, i - 1));
        if (tb_length(step) > 2 * TB_FAINT) {
            steps++;
            together += step.x * step.y > 0 && step.y * step.z > 0;
        }
    }
    return 2 * together > steps;
}
