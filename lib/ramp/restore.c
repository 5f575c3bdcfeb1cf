/* From an image to a verdict: clean, blurred and by what, or beyond repair and why. */
#include "ramp/restore.h"

#include "base/session.h"
#include "conventions/tag.h"
#include "ramp/ramp.h"
#include "ramp/recover.h"
#include "recognise/ramp_shape.h"

#define MOST_BLIND_BANDS 16
#define USUAL_BANDS 10
/* A border between bands up to so many rows high bends a column sharply, under any kernel. */
#define GENTLE_ROWS 4
/* Rounding leaves no texel a code from the fit. Of any further error, most goes into the bands. */
#define MISFIT_GAIN 3
/* The jittered copy is one draw of the noise, and the true rounding was another. */
#define NOISE_MARGIN 1.15F
/* Noise above so many codes comes from a few values beside black, where a code of a bright row is
 * worth many of a dark one. One draw tells little of so few, so the excess counts again. */
#define USUAL_NOISE 2
#define EXCESS_GAIN 1.5F

tb_ramp_restore_options tb_ramp_restore_defaults(void) {
    return (tb_ramp_restore_options){.filter = TB_ANY_FILTER};
}

const char *tb_ramp_state_name(int state) {
    static const char *const names[] = {
        "clean", "blurred", "too-few-rows", "compressed", "smooth", "unexplained", NULL};
    return names[state];
}

/* Where each row is a band, rows agree whatever was done to them, so other signs decide. */
static bool is_clean(const search *self, const tb_ramp_restore_options *options,
                     tb_ramp_evidence evidence, tb_ramp_shape shape) {
    int height = self->image->height;
    if (shape.axes != TB_RAMP_BANDS || !tb_ramp_rows_agree(self->image, shape)) {
        return false;
    }
    if (shape.bands < height || height == 1) {
        return evidence != TB_RAMP_ASSUMED || options->bands || height == 1;
    }
    if (evidence == TB_RAMP_TAGGED) {
        return self->tagged_height == height || self->tagged_height == 0;
    }
    /* Importers resize to powers of two, and from ten bands never to two rows. */
    return options->filter == TB_ANY_FILTER &&
           (options->bands || height == 2 || !tb_is_power_of_two(height));
}

/* An atlas fits at its own count and its multiples. A smooth ramp fits at any, or by luck at one
 * while its columns run straight. */
static tb_ramp_state count_bands(search *self, int *bands) {
    int height = self->image->height;
    /* With fewer rows to spare, some hypothesis fits anything. */
    int most = tb_min_int(MOST_BLIND_BANDS, height * 3 / 4);
    for (int count = 2; count <= most; count++) {
        if (tb_search_bands(self, count, false) == 0) {
            continue;
        }
        tb_buffer fits = self->fits;
        self->fits = (tb_buffer){0};
        bool straight = height <= GENTLE_ROWS * count && GENTLE_ROWS * self->bend < self->slope;
        bool smooth =
            straight || (count + 2 < height && tb_search_bands(self, count + 1, false) > 0 &&
                         tb_search_bands(self, count + 2, false) > 0);
        tb_buffer_free(&self->fits);
        self->fits = fits;
        *bands = count;
        return smooth ? TB_RAMP_SMOOTH : TB_RAMP_BLURRED;
    }
    return height < USUAL_BANDS ? TB_RAMP_TOO_FEW_ROWS : TB_RAMP_UNEXPLAINED;
}

/* Leaves the fits in `self`, and their count of bands in `bands`, which starts as the known one. */
static tb_ramp_state find_fits(search *self, bool insisted, int *bands) {
    if (*bands > self->image->height) {
        return TB_RAMP_TOO_FEW_ROWS;
    }
    if (*bands && tb_search_bands(self, *bands, false) > 0) {
        return TB_RAMP_BLURRED;
    }
    /* A tag may have outlived an edit. */
    return insisted ? TB_RAMP_UNEXPLAINED : count_bands(self, bands);
}

static int tap_damage(const tb_image *image, const tb_image *strip, tb_ramp_shape shape) {
    float most = 0;
    for (int band = 0; band < shape.bands; band++) {
        for (int x = 0; x < image->width; x++) {
            float u = ((float)x + 0.5F) / (float)image->width;
            tb_vec3 tap = tb_xyz(tb_image_sample(image, u, tb_ramp_band_v(shape, band)));
            tb_vec3 gap = tb_sub(tap, tb_xyz(tb_image_texel(strip, x, band)));
            most = tb_max(tb_max(fabsf(gap.x), fabsf(gap.y)), tb_max(fabsf(gap.z), most));
        }
    }
    return (int)(tb_saturate(most) * UINT8_MAX + 0.5F);
}

static tb_status recover(search *self, tb_arena *arena, tb_ramp_analysis *analysis, tb_image *strip,
                         tb_log *log) {
    candidate best = tb_search_best(self);
    recovery result = {0};
    TB_TRY(tb_ramp_recover(self, &best.account, arena, strip, &result, log));
    if (best.account.shape.layout == TB_RAMP_ORDERED) {
        analysis->shape = best.account.shape;
    }

    analysis->source_height = best.account.source_height;
    analysis->resampler = best.account.resampler;
    analysis->sideways = result.sideways;
    analysis->residual = tb_search_residual(self, &best);

    if (analysis->state == TB_RAMP_BLURRED) {
        float bound = NOISE_MARGIN * result.noise + tb_search_spread(self, &best.account);
        bound += EXCESS_GAIN * tb_max(result.noise - USUAL_NOISE, 0);
        bound += MISFIT_GAIN * tb_max(result.worst - 1, 0);
        analysis->fits = (int)(self->fits.size / sizeof best);
        analysis->uncertainty = tb_max_int((int)(tb_min(bound, UINT8_MAX) + 0.5F), 1);
        /* A resize that only dropped or repeated rows left the bands whole. */
        if (best.account.resampler.filter == TB_FILTER_NEAREST && result.worst < 1 &&
            tb_ramp_rows_agree(self->image, analysis->shape)) {
            analysis->state = TB_RAMP_CLEAN;
            analysis->uncertainty = 0;
        }
    }
    return TB_OK;
}

/* Seeks how the atlas was resized. `bands` is 0 unless the user or the tag has said. */
static tb_status undo_resizing(search *self, const tb_ramp_restore_options *options, int bands,
                               tb_arena *arena, tb_ramp_analysis *analysis, tb_image *strip,
                               tb_log *log) {
    tb_ramp_shape *shape = &analysis->shape;
    if (bands > TB_MAX_RESTORED_BANDS) {
        return tb_fail(log, TB_UNSUPPORTED, "%d bands are over the limit of %d for restoring",
                       bands, TB_MAX_RESTORED_BANDS);
    }
    if (!tb_search_start(self, arena)) {
        return tb_out_of_memory(log);
    }
    analysis->state = tb_ramp_is_compressed(self->image) ? TB_RAMP_COMPRESSED
                                                         : find_fits(self, options->bands, &bands);
    bands = bands ? bands : USUAL_BANDS;
    if (bands != shape->bands || shape->axes != TB_RAMP_BANDS) {
        *shape = (tb_ramp_shape){TB_RAMP_BANDS, tb_ramp_layout_for(bands), bands};
    }
    if (self->fits.size == 0 && options->estimate) {
        /* With no rows to spare every kernel fits, so the commonest is assumed. */
        if (bands >= self->image->height && self->filter == TB_ANY_FILTER) {
            self->filter = TB_FILTER_TRIANGLE;
        }
        tb_search_bands(self, bands, true);
    }
    if (self->fits.failed) {
        return tb_out_of_memory(log);
    }
    TB_TRY(tb_carry_on(log)); /* a cancel cuts the search short */
    bool wanted = analysis->state == TB_RAMP_BLURRED || options->estimate;
    return wanted ? recover(self, arena, analysis, strip, log) : TB_OK;
}

static tb_status analyze(search *self, const tb_ramp_restore_options *options, tb_arena *arena,
                         tb_ramp_analysis *analysis, tb_image *strip, tb_log *log) {
    const tb_image *image = self->image;
    tb_ramp_shape *shape = &analysis->shape;
    tb_ramp_evidence evidence = tb_ramp_shape_of(image, shape);
    if (options->bands && (options->bands != shape->bands || shape->axes != TB_RAMP_BANDS)) {
        *shape = (tb_ramp_shape){TB_RAMP_BANDS, tb_ramp_layout_for(options->bands), options->bands};
        evidence = TB_RAMP_ASSUMED;
    }
    bool tagged = evidence == TB_RAMP_TAGGED;
    double rows = tagged ? tb_tag_number(&image->tag, "rows", 0) : 0;
    self->tagged_height = rows >= 1 && rows <= TB_MAX_SIDE ? (int)rows : 0;
    bool flat = tagged && shape->axes != TB_RAMP_BANDS;
    if (flat || is_clean(self, options, evidence, *shape)) {
        analysis->state = flat ? TB_RAMP_SMOOTH : TB_RAMP_CLEAN;
        analysis->state =
            !tagged && tb_ramp_is_compressed(image) ? TB_RAMP_COMPRESSED : analysis->state;
        analysis->uncertainty = analysis->state == TB_RAMP_CLEAN ? 0 : -1;
        shape->axes = TB_RAMP_BANDS;
        return tb_ramp_strip(image, *shape, strip, log);
    }
    int bands = options->bands || tagged ? shape->bands : 0;
    return undo_resizing(self, options, bands, arena, analysis, strip, log);
}

tb_status tb_ramp_analyze(const tb_image *image, const tb_ramp_restore_options *options,
                          tb_ramp_analysis *analysis, tb_image *strip, tb_log *log) {
    *analysis = (tb_ramp_analysis){.source_height = image->height, .uncertainty = -1};
    search self = {image, options->filter};
    tb_arena arena = {0};
    tb_image bands = {0};
    tb_status status = analyze(&self, options, &arena, analysis, &bands, log);
    if (analysis->uncertainty < 0 && !options->estimate) {
        tb_image_free(&bands);
    }
    if (status == TB_OK && bands.pixels) {
        analysis->damage = tap_damage(image, &bands, analysis->shape);
    }
    if (strip) {
        *strip = bands;
    } else {
        tb_image_free(&bands);
    }
    tb_buffer_free(&self.fits);
    tb_arena_free(&arena);
    return status;
}

tb_status tb_ramp_explain(const tb_ramp_analysis *analysis, int height, tb_log *log) {
    switch (analysis->state) {
    case TB_RAMP_TOO_FEW_ROWS:
        return tb_fail(log, TB_BAD_INPUT,
                       "%d rows are too few to recover %d bands: a resize to fewer rows than bands "
                       "cannot be inverted; find the original, or pass `bands` %d if each row is a "
                       "band",
                       height, analysis->shape.bands, height);
    case TB_RAMP_COMPRESSED:
        return tb_fail(log, TB_BAD_INPUT,
                       "its 4x4 blocks show BC1 (DXT1) compression, which cannot be inverted; find "
                       "an uncompressed copy");
    case TB_RAMP_SMOOTH:
        return tb_fail(log, TB_BAD_INPUT,
                       "this is a smooth 2-D ramp, not an atlas of bands, so there is nothing to "
                       "restore; if it is an atlas, pass `bands` N");
    case TB_RAMP_UNEXPLAINED:
        return tb_fail(log, TB_BAD_INPUT,
                       "no resized atlas explains it down to its rounding: it is a 2-D ramp or no "
                       "atlas, or was compressed, painted over or resized twice; check `bands` and "
                       "`kernel`, or find the original");
    default:
        return analysis->uncertainty <= TB_MOST_RAMP_UNCERTAINTY
                   ? TB_OK
                   : tb_fail(log, TB_BAD_INPUT,
                             "its %d bands were resized, and restored they could be %d codes off, "
                             "as happens when several kernels fit or dark bands lie beside bright "
                             "ones; pass `kernel` if you know it, or find the original",
                             analysis->shape.bands, analysis->uncertainty);
    }
}
