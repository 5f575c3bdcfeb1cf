/* Scattering across a penumbra, in closed form. The light is a sum of two hinges, and a Gaussian
 * of deviation σ adds σ·rounding(distance / σ) to a hinge of slope 1. */
#include "conventions/tag.h"
#include "lut/profile.h"
#include "lut/table.h"

#define STEPS 32 /* for each deviation: cubics between them are good to 1e-9 */
#define KNOTS (TB_LOBE_REACH * STEPS)

tb_shadow_lut_options tb_shadow_lut_defaults(void) {
    return (tb_shadow_lut_options){tb_lut_format_defaults(TB_LUT_SHADOW), tb_profile_defaults(), 3};
}

typedef struct penumbra {
    const tb_shadow_lut_options *options;
    tb_lobes lobes;
    double cubics[KNOTS][4]; /* of rounding(z) = φ(z) − z·(1 − Φ(z)) */
} penumbra;

static void fit_cubics(penumbra *self) {
    double last_value = 0;
    double last_slope = 0;
    for (int i = 0; i <= KNOTS; i++) {
        double z = (double)i / STEPS;
        double tail = erfc(z / sqrt(2)) / 2;
        double value = exp(-z * z / 2) / sqrt(2 * TB_PI) - z * tail;
        double slope = -tail / STEPS;
        if (i > 0) {
            double *cubic = self->cubics[i - 1];
            cubic[0] = last_value;
            cubic[1] = last_slope;
            cubic[2] = 3 * (value - last_value) - 2 * last_slope - slope;
            cubic[3] = 2 * (last_value - value) + last_slope + slope;
        }
        last_value = value;
        last_slope = slope;
    }
}

static double rounding(const penumbra *self, double steps) {
    if (steps >= KNOTS) {
        return 0;
    }
    const double *cubic = self->cubics[(int)steps];
    double t = steps - (int)steps;
    return cubic[0] + t * (cubic[1] + t * (cubic[2] + t * cubic[3]));
}

/* A lobe as one row sees it, where the penumbra is 1 wide. */
typedef struct row_lobe {
    double steps;
    double weights[3];
} row_lobe;

static void scatter(const penumbra *self, const row_lobe *lobes, double shadow, double light[3]) {
    double sharpen = self->options->sharpen;
    double past_start = shadow - 0.5 + 0.5 / sharpen;
    double past_end = shadow - 0.5 - 0.5 / sharpen;
    light[0] = light[1] = light[2] = past_start > 0 ? past_start * sharpen : 0;
    for (int i = 0; i < self->lobes.count; i++) {
        double near = fabs(past_start) * lobes[i].steps;
        if (near < KNOTS) {
            double gain = rounding(self, near) - rounding(self, -past_end * lobes[i].steps);
            for (int c = 0; c < 3; c++) {
                light[c] += gain * lobes[i].weights[c];
            }
        }
    }
}

/* The lighter half is the darker half turned about the middle. */
static void make_row(const void *context, int row, float *values, float *scratch) {
    (void)scratch;
    const penumbra *self = context;
    const tb_lut_format *format = &self->options->format;
    int width = format->size[0];
    double millimetres = tb_lut_row_value(&format->axes, row, format->size[1]);
    row_lobe lobes[TB_MAX_LOBES];
    for (int i = 0; i < self->lobes.count; i++) {
        double spread = self->lobes.items[i].deviation / millimetres;
        lobes[i].steps = STEPS / spread;
        for (int c = 0; c < 3; c++) {
            lobes[i].weights[c] = self->lobes.items[i].weights[c] * spread * self->options->sharpen;
        }
    }
    double darkest[3];
    scatter(self, lobes, 0, darkest);
    double scale[3];
    for (int c = 0; c < 3; c++) {
        scale[c] = 1 / (1 - 2 * darkest[c]);
    }
    for (int x = 0; x < (width + 1) / 2; x++) {
        double light[3];
        scatter(self, lobes, (x + 0.5) / width, light);
        for (int c = 0; c < 3; c++) {
            values[3 * x + c] = tb_saturate((float)((light[c] - darkest[c]) * scale[c]));
            values[3 * (width - 1 - x) + c] = 1 - values[3 * x + c];
        }
    }
}

tb_status tb_shadow_lut_bake(const tb_shadow_lut_options *options, tb_image *lut, tb_log *log) {
    *lut = (tb_image){0};
    TB_TRY(tb_lut_format_check(&options->format, TB_LUT_SHADOW, log));
    if (!(options->sharpen >= 1 && isfinite(options->sharpen))) {
        return tb_fail(log, TB_BAD_USAGE, "the sharpening must be at least 1");
    }
    penumbra self = {.options = options};
    TB_TRY(tb_profile_lobes(&options->profile, &self.lobes, log));
    fit_cubics(&self);
    TB_TRY(tb_lut_fill(&options->format, &(tb_lut_rows){make_row, &self, 3}, lut, log));
    tb_profile_record(&options->profile, &lut->tag);
    tb_tag_set(&lut->tag, "sharpen", "%g", options->sharpen);
    return TB_OK;
}
