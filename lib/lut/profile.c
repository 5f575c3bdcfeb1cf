#include "lut/profile.h"

#include "base/memory.h"
#include "conventions/tag.h"

#include <string.h>

#define LEAST_SCALE 1e-6 /* a channel that does not scatter still needs a width to divide by */
#define MOST_SCALE 1e6

/* d'Eon and Luebke, "Advanced Techniques for Realistic Real-Time Skin Rendering", GPU Gems 3. */
static const tb_gaussian human_skin[] = {
    {0.0064F, {0.233F, 0.455F, 0.649F}}, {0.0484F, {0.100F, 0.336F, 0.344F}},
    {0.187F, {0.118F, 0.198F, 0}},       {0.567F, {0.113F, 0.007F, 0.007F}},
    {1.99F, {0.358F, 0.004F, 0}},        {7.41F, {0.078F, 0, 0}},
};

const char *tb_profile_name(int kind) {
    static const char *const names[] = {"gaussians", "burley", NULL};
    return names[kind];
}

tb_profile tb_profile_defaults(void) {
    tb_profile profile = {.gaussian_count = TB_COUNT(human_skin),
                          .scatter_color = {1, 0.3F, 0.16F},
                          .scatter_distance = 0.7F,
                          .tint = {1, 1, 1}};
    memcpy(profile.gaussians, human_skin, sizeof human_skin);
    return profile;
}

void tb_profile_record(const tb_profile *profile, tb_tag *tag) {
    tb_tag_set(tag, "profile", "%s", tb_profile_name((int)profile->kind));
}

static double bounded(double scale) {
    return fmin(fmax(scale, LEAST_SCALE), MOST_SCALE);
}

/* Channels that agree on a deviation share a lobe, which is then evaluated once. */
static void add_lobe(tb_lobes *lobes, double deviation, int channel, double weight) {
    int i = 0;
    while (i < lobes->count && lobes->items[i].deviation != deviation) {
        i++;
    }
    lobes->count += i == lobes->count;
    lobes->items[i].deviation = deviation;
    lobes->items[i].weights[channel] += weight;
}

static tb_status add_gaussians(const tb_profile *profile, int channel, double tint, tb_lobes *lobes,
                               tb_log *log) {
    double total = 0;
    for (int i = 0; i < profile->gaussian_count; i++) {
        const tb_gaussian *gaussian = &profile->gaussians[i];
        double weight = gaussian->weights[channel];
        if (!(gaussian->variance > 0 && weight >= 0 && isfinite(weight))) {
            return tb_fail(log, TB_BAD_USAGE,
                           "Gaussian %d needs a variance above 0 and no negative weight", i + 1);
        }
        if (weight > 0) {
            add_lobe(lobes, bounded(sqrt((double)gaussian->variance) * tint), channel, weight);
        }
        total += weight;
    }
    if (total == 0) {
        return tb_fail(log, TB_BAD_USAGE, "no Gaussian has any weight in %c; give one some",
                       "RGB"[channel]);
    }
    return TB_OK;
}

/* e^(−d/s)/(2π s d) is the mean of Gaussians of deviation s·|z| over a standard normal z: both
 * have the Fourier transform (1 + k²s²)^−½. Burley's profile is a quarter of that at s and three
 * quarters at 3s, and on a line the same lobes give its K₀. The trapezoid rule in log deviation
 * converges exponentially: to 1e-7 at this step. */
static void add_burley(const double distances[3], tb_lobes *lobes) {
    const double step = 0.3;
    const double finest = 1e-5; /* of s: the light that scatters less goes to the last lobe */
    double left[3] = {1, 1, 1};
    double least = fmin(distances[0], fmin(distances[1], distances[2])) * finest;
    double most = fmax(distances[0], fmax(distances[1], distances[2])) * 3 * TB_LOBE_REACH;
    lobes->count = (int)fmin(log(most / least) / step, TB_MAX_LOBES);
    for (int i = 0; i < lobes->count; i++) {
        tb_lobe *lobe = &lobes->items[i];
        lobe->deviation = most * exp(-step * i);
        for (int c = 0; c < 3; c++) {
            double z = lobe->deviation / distances[c];
            double density = z * (exp(-z * z / 2) + exp(-z * z / 18)) / 4 * sqrt(2 / TB_PI);
            lobe->weights[c] = i + 1 < lobes->count ? density * step : fmax(left[c], 0);
            left[c] -= lobe->weights[c];
        }
    }
}

static void normalise(tb_lobes *lobes, int channel) {
    const double negligible = 1e-12; /* and its products would be slow subnormal floats */
    double total = 0;
    for (int i = 0; i < lobes->count; i++) {
        total += lobes->items[i].weights[channel];
    }
    for (int i = 0; i < lobes->count; i++) {
        double share = lobes->items[i].weights[channel] / total;
        lobes->items[i].weights[channel] = share > negligible ? share : 0;
    }
}

tb_status tb_profile_lobes(const tb_profile *profile, tb_lobes *lobes, tb_log *log) {
    *lobes = (tb_lobes){0};
    if (profile->gaussian_count > TB_MAX_GAUSSIANS) {
        return tb_fail(log, TB_UNSUPPORTED, "a profile holds at most %d Gaussians",
                       TB_MAX_GAUSSIANS);
    }
    if (profile->kind == TB_PROFILE_BURLEY) {
        tb_vec3 s =
            tb_scale(tb_mul(profile->scatter_color, profile->tint), profile->scatter_distance);
        add_burley((double[]){bounded(s.x), bounded(s.y), bounded(s.z)}, lobes);
    }
    const double tint[] = {profile->tint.x, profile->tint.y, profile->tint.z};
    for (int c = 0; c < 3; c++) {
        if (profile->kind == TB_PROFILE_GAUSSIANS) {
            TB_TRY(add_gaussians(profile, c, tint[c], lobes, log));
        }
        normalise(lobes, c);
    }
    return TB_OK;
}
