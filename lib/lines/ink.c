/* Tells strokes from paper, whatever their tones. */
#include "lines/ink.h"

#include "base/parallel.h"
#include "image/grey.h"

#include <string.h>

#define CODES 256
#define RUN 32            /* texels that are tested for one tone at a time */
#define LEAST_CONTRAST 16 /* codes */
#define SOLID_SHARE 0.9   /* of a stroke's texels are no stronger than the ink is taken to be */
#define DARK_SHARE 0.02   /* of what is painted on transparency: with more, the rest is a fill */

typedef struct histogram {
    size_t counts[CODES];
} histogram;

TB_INLINE void flatten_as(const uint8_t *texels, int count, int channels, uint8_t paper,
                          uint8_t *restrict tones) {
    for (int x = 0; x < count; x++) {
        const uint8_t *texel = texels + x * channels;
        uint8_t alpha = channels % 2 ? UINT8_MAX : texel[channels - 1];
        tones[x] = tb_grey_over(tb_luma(texel, channels), alpha, paper);
    }
}

TB_KERNEL static void flatten_row(const uint8_t *texels, int count, int channels, uint8_t paper,
                                  uint8_t *tones) {
    if (channels == 1) {
        flatten_as(texels, count, 1, paper, tones);
    } else if (channels == 2) {
        flatten_as(texels, count, 2, paper, tones);
    } else if (channels == 3) {
        flatten_as(texels, count, 3, paper, tones);
    } else {
        flatten_as(texels, count, 4, paper, tones);
    }
}

/* Line art is mostly runs of one tone, which are counted whole. */
static void count_row(const uint8_t *tones, int width, size_t *counts) {
    for (int x = 0; x < width; x += RUN) {
        int end = tb_min_int(x + RUN, width);
        if (memcmp(tones + x, tones + x + 1, (size_t)(end - x - 1)) == 0) {
            counts[tones[x]] += (size_t)(end - x);
            continue;
        }
        for (int i = x; i < end; i++) {
            counts[tones[i]]++;
        }
    }
}

/* Lays 8-bit art on paper of one tone, and counts the tones that come of it. */
typedef struct flattening {
    const tb_image *art;
    uint8_t paper;
    tb_image *tones;
    histogram all;
} flattening;

static tb_status flatten_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    flattening *self = context;
    const tb_image *art = self->art;
    histogram own = {0};
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        uint8_t *tones = tb_image_row(self->tones, y);
        flatten_row(tb_image_row(art, y), art->width, art->channels, self->paper, tones);
        count_row(tones, art->width, own.counts);
    }
#pragma omp critical(tb_lines_tones)
    for (int tone = 0; tone < CODES; tone++) {
        self->all.counts[tone] += own.counts[tone];
    }
    return TB_OK;
}

typedef struct paint_sums {
    size_t clear; /* texels */
    size_t painted;
    size_t dark;
} paint_sums;

TB_INLINE paint_sums sum_paint_as(const uint8_t *texels, size_t count, int channels) {
    uint32_t painted = 0;
    uint32_t dark = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *texel = texels + i * channels;
        bool shows = texel[channels - 1] >= LEAST_CONTRAST;
        painted += shows;
        dark += shows & (tb_luma(texel, channels) < CODES / 2);
    }
    return (paint_sums){count - painted, painted, dark};
}

TB_KERNEL static paint_sums sum_paint(const tb_image *art) {
    size_t count = (size_t)art->width * art->height;
    return art->channels == 2 ? sum_paint_as(art->pixels, count, 2)
                              : sum_paint_as(art->pixels, count, 4);
}

/* Art that is mostly transparent tells its strokes by its paint. */
static tb_strokes strokes_on_transparency(const tb_image *art) {
    paint_sums sums = tb_image_has_alpha(art) ? sum_paint(art) : (paint_sums){0};
    if (sums.clear <= sums.painted) {
        return TB_STROKES_AUTO;
    }
    return (double)sums.dark > DARK_SHARE * (double)sums.painted ? TB_STROKES_DARK
                                                                 : TB_STROKES_LIGHT;
}

static size_t count_between(const histogram *tones, int low, int high) {
    size_t sum = 0;
    for (int tone = low; tone <= high; tone++) {
        sum += tones->counts[tone];
    }
    return sum;
}

static int quantile(const histogram *tones, int low, int high, double share) {
    double wanted = share * (double)count_between(tones, low, high);
    size_t passed = tones->counts[low];
    while (low < high && (passed == 0 || (double)passed < wanted)) {
        passed += tones->counts[++low];
    }
    return low;
}

/* Fills the coverage of each tone. On paper, the strokes are the rarer side of the middle tone. */
static tb_status find_levels(const histogram *tones, float threshold, tb_strokes *strokes,
                             uint8_t levels[CODES], tb_log *log) {
    int darkest = quantile(tones, 0, CODES - 1, 0);
    int lightest = quantile(tones, 0, CODES - 1, 1);
    int middle = (darkest + lightest) / 2;
    if (lightest - darkest < LEAST_CONTRAST) {
        return tb_fail(log, TB_BAD_INPUT,
                       "the image is blank: it has no strokes that differ from their paper; check "
                       "that the line layer is visible");
    }
    if (*strokes == TB_STROKES_AUTO) {
        bool mostly_light =
            count_between(tones, 0, middle) <= count_between(tones, middle + 1, lightest);
        *strokes = mostly_light ? TB_STROKES_DARK : TB_STROKES_LIGHT;
    }
    bool dark = *strokes == TB_STROKES_DARK;
    int low = quantile(tones, darkest, middle, dark ? 1 - SOLID_SHARE : 0.5);
    int high = quantile(tones, middle + 1, lightest, dark ? 0.5 : SOLID_SHARE);
    for (int tone = 0; tone < CODES; tone++) {
        float strength = (float)(dark ? high - tone : tone - low) / (float)(high - low);
        float rest = threshold > 0.5F && strength > threshold ? 1 - threshold : threshold;
        float coverage = 0.5F + (strength - threshold) / (2 * rest);
        levels[tone] = (uint8_t)(tb_saturate(coverage) * UINT8_MAX + 0.5F);
    }
    return TB_OK;
}

typedef struct levelling {
    tb_image *ink;
    uint8_t levels[CODES];
} levelling;

static tb_status level_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const levelling *self = context;
    uint8_t *end = tb_image_row(self->ink, (int)rows.end);
    for (uint8_t *texel = tb_image_row(self->ink, (int)rows.first); texel < end; texel++) {
        *texel = self->levels[*texel];
    }
    return TB_OK;
}

static tb_status find_ink(const tb_image *art, const tb_lines_options *options, tb_image *ink,
                          tb_strokes *strokes, tb_log *log) {
    TB_TRY(tb_image_create(ink, art->width, art->height, 1, TB_U8, log));
    *strokes =
        options->strokes != TB_STROKES_AUTO ? options->strokes : strokes_on_transparency(art);
    uint32_t grain = tb_rows_per_range((size_t)ink->width);
    flattening flat = {art, *strokes == TB_STROKES_LIGHT ? 0 : UINT8_MAX, ink};
    TB_TRY(tb_parallel_tasks((uint32_t)ink->height, grain, flatten_rows, &flat, log));
    levelling task = {ink};
    TB_TRY(find_levels(&flat.all, options->threshold, strokes, task.levels, log));
    return tb_parallel_tasks((uint32_t)ink->height, grain, level_rows, &task, log);
}

tb_status tb_lines_find_ink(const tb_image *art, const tb_lines_options *options, tb_image *ink,
                            tb_strokes *found, tb_log *log) {
    if (art->depth == TB_U8) {
        return find_ink(art, options, ink, found, log);
    }
    tb_image codes = {0};
    TB_TRY(tb_image_convert(art, art->channels, TB_U8, &codes, log));
    tb_status status = find_ink(&codes, options, ink, found, log);
    tb_image_free(&codes);
    return status;
}
