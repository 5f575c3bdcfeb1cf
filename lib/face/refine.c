/* Takes the bands out of a map with an à-trous filter. Its taps come in opposite pairs, so a slope
 * stays as it is, and a pair that straddles a jump or a crease is left out. The taps spread only
 * until they span a band, and no value leaves the range that rounds to its own. */
#include "base/kernel.h"
#include "base/parallel.h"
#include "face/planes.h"

#include <stdlib.h>
#include <string.h>

#define WIDEST_STRIDE 64
#define CREASE 1.5F  /* bands by which a pair may bend */
#define SPANNED 3.5F /* bands across the taps, beyond which they spread no further */
#define BLUE 2
#define CODES (UINT16_MAX + 1)
#define CURVE_STEPS UINT16_MAX

static int compare_gaps(const void *a, const void *b) {
    return *(const uint16_t *)a - *(const uint16_t *)b;
}

/* The median gap between the values in use: 1/255 for an 8-bit map, whatever file it is in now. */
static tb_status find_band_height(const tb_image *plane, float *height, tb_log *log) {
    const size_t fewest_gaps = 8; /* fewer are a mask's jumps, and no bands */
    uint16_t *table = tb_alloc_zeroed(CODES, sizeof *table);
    if (!table) {
        return tb_out_of_memory(log);
    }
    const float *values = plane->pixels;
    for (size_t i = 0; i < (size_t)plane->width * (size_t)plane->height; i++) {
        table[(int)(values[i] * UINT16_MAX + 0.5F)] = 1;
    }
    size_t gaps = 0;
    for (int code = 0, last = -1; code < CODES; code++) {
        if (table[code] && last >= 0) {
            table[gaps++] = (uint16_t)(code - last);
        }
        last = table[code] ? code : last;
    }
    qsort(table, gaps, sizeof *table, compare_gaps);
    uint16_t median = table[gaps / 2];
    *height = gaps < fewest_gaps ? 1.0F / UINT8_MAX : (float)median / UINT16_MAX;
    free(table);
    return TB_OK;
}

typedef struct pass {
    const tb_image *banded;
    const tb_image *source;
    float band;
    int stride;
    float spanned;
    tb_image *filtered;
} pass;

TB_INLINE float pull(float centre, float a, float b, float crease) {
    float bend = a + b - 2 * centre;
    return fabsf(bend) < crease ? bend : 0;
}

/* `across` is the stride, or less at the image's side. */
TB_INLINE float filter_texel(const pass *self, const float *above, const float *row,
                             const float *below, int x, int across, float banded) {
    float centre = row[x];
    float crease = CREASE * self->band;
    float straight = pull(centre, row[x - across], row[x + across], crease) +
                     pull(centre, above[x], below[x], crease);
    float slanted = pull(centre, above[x - across], below[x + across], crease) +
                    pull(centre, above[x + across], below[x - across], crease);
    float span = fabsf(row[x + across] - row[x - across]) + fabsf(below[x] - above[x]);
    float value = span < self->spanned ? centre + straight / 8 + slanted / 16 : centre;
    float slack = banded > 0 && banded < 1 ? self->band / 2 : 0; /* never and always lit stay so */
    return tb_clamp(value, banded - slack, banded + slack);
}

TB_KERNEL static void filter_row(pass self, int y, float *restrict out) {
    int width = self.source->width;
    int down = tb_min_int(self.stride, tb_min_int(y, self.source->height - 1 - y));
    const float *above = tb_image_row(self.source, y - down);
    const float *row = tb_image_row(self.source, y);
    const float *below = tb_image_row(self.source, y + down);
    const float *banded = tb_image_row(self.banded, y);
    int margin = tb_min_int(self.stride, (width + 1) / 2);
    for (int x = 0; x < margin; x++) {
        int far = width - 1 - x;
        out[x] = filter_texel(&self, above, row, below, x, x, banded[x]);
        out[far] = filter_texel(&self, above, row, below, far, x, banded[far]);
    }
#pragma omp simd
    for (int x = margin; x < width - margin; x++) {
        out[x] = filter_texel(&self, above, row, below, x, self.stride, banded[x]);
    }
}

static tb_status filter_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const pass *self = context;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        filter_row(*self, y, tb_image_row(self->filtered, y));
    }
    return TB_OK;
}

static tb_status remove_bands(tb_image *plane, tb_log *log) {
    static const int strides[] = {1, 1, 2, 4, 8, 16, 32, WIDEST_STRIDE, 8, 4, 2, 1};
    pass self = {plane, plane};
    TB_TRY(find_band_height(plane, &self.band, log));
    tb_image turns[2] = {{0}, {0}};
    TB_TRY(tb_image_create(&turns[0], plane->width, plane->height, 1, TB_FLOAT, log));
    tb_status status = tb_image_create(&turns[1], plane->width, plane->height, 1, TB_FLOAT, log);
    for (size_t i = 0; status == TB_OK && i < TB_COUNT(strides); i++) {
        self.stride = strides[i];
        self.spanned = self.stride > 2 ? SPANNED * self.band : INFINITY;
        self.filtered = &turns[i % 2];
        status = tb_each_row(plane, filter_rows, &self, log);
        self.source = &turns[i % 2];
    }
    size_t last = (TB_COUNT(strides) - 1) % 2;
    tb_image_free(&turns[1 - last]);
    tb_image_free(plane);
    *plane = turns[last];
    return status;
}

typedef struct recoding {
    const tb_face_target *from;
    const tb_face_target *to;
    tb_image *plane;
    float *curve;
} recoding;

static void fill_curve(const void *context, uint32_t first, uint32_t end) {
    const recoding *self = context;
    for (uint32_t step = first; step < end; step++) {
        double angle = tb_face_decode(self->from, (double)step / CURVE_STEPS);
        self->curve[step] = (float)tb_face_encode(self->to, angle);
    }
}

static tb_status recode_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const recoding *self = context;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        float *row = tb_image_row(self->plane, y);
        for (int x = 0; x < self->plane->width; x++) {
            float place = tb_saturate(row[x]) * CURVE_STEPS;
            int step = (int)place;
            row[x] = tb_mix(self->curve[step], self->curve[step + 1], place - (float)step);
        }
    }
    return TB_OK;
}

static tb_status encode_anew(tb_image *plane, const tb_face_target *from, const tb_face_target *to,
                             tb_log *log) {
    if (from->threshold == to->threshold) {
        return TB_OK;
    }
    recoding self = {from, to, plane, tb_alloc(CURVE_STEPS + 2, sizeof(float))};
    if (!self.curve) {
        return tb_out_of_memory(log);
    }
    tb_parallel_ranges(CURVE_STEPS + 2, TB_ITEMS_PER_RANGE, fill_curve, &self);
    tb_status status = tb_each_row(plane, recode_rows, &self, log);
    free(self.curve);
    return status;
}

typedef struct refiner {
    const tb_image *source;
    tb_face_convention from;
    const tb_face_output *output;
    int sides;
    tb_image planes[2];
    tb_image kept; /* the channels that are not the target's */
    tb_image island;
} refiner;

static tb_status refine_planes(refiner *self, tb_plane_size *size, tb_log *log) {
    int longer = self->output->size;
    for (int side = 0; side < self->sides; side++) {
        tb_image *plane = &self->planes[side];
        TB_TRY(tb_plane_extract(self->source, self->from, side, plane, log));
        TB_TRY(remove_bands(plane, log));
        TB_TRY(encode_anew(plane, tb_face_target_get(self->from.target),
                           tb_face_target_get(self->output->target), log));
        int least = 0;
        if (self->output->size == TB_FACE_SIZE_AUTO) {
            TB_TRY(tb_plane_least_side(plane, &least, log));
        }
        longer = tb_max_int(longer, least);
    }
    *size = tb_plane_size_for((tb_plane_size){self->source->width, self->source->height}, longer);
    return TB_OK;
}

static tb_status to_depth(tb_image *plane, tb_depth depth, tb_log *log) {
    tb_image copy = {0};
    TB_TRY(tb_image_convert(plane, 1, depth, &copy, log));
    tb_image_free(plane);
    *plane = copy;
    return TB_OK;
}

static tb_status refine(refiner *self, tb_image *map, tb_log *log) {
    const tb_image *source = self->source;
    const tb_face_output *output = self->output;
    const tb_face_target *from = tb_face_target_get(self->from.target);
    const tb_face_target *to = tb_face_target_get(output->target);
    if (from->other_channel >= 0 && to->other_channel < 0) {
        tb_warn(log, "%s holds one side, so the map's other side is left out", to->name);
    }
    self->sides = to->other_channel >= 0 ? 2 : 1;
    tb_plane_size size = {0, 0};
    TB_TRY(refine_planes(self, &size, log));
    const tb_image *into = output->into;
    size = into ? (tb_plane_size){into->width, into->height} : size;
    for (int side = 0; side < self->sides; side++) {
        TB_TRY(tb_plane_resize(&self->planes[side], size, log));
        TB_TRY(to_depth(&self->planes[side], output->depth, log));
    }
    if (from == to && (to->channels > 1 || tb_image_has_alpha(source))) {
        TB_TRY(tb_image_convert(source, source->channels, source->depth, &self->kept, log));
        TB_TRY(tb_plane_resize(&self->kept, size, log));
        into = into ? into : &self->kept;
    }
    if (from == to && to->use[BLUE] == TB_FACE_ISLAND) {
        TB_TRY(tb_plane_from_channel(source, BLUE, &self->island, log));
        TB_TRY(tb_plane_resize(&self->island, size, log));
    }
    return tb_planes_compose(self->planes, self->island.pixels ? &self->island : NULL, into,
                             (tb_face_convention){output->target, self->from.mirror_u}, map, log);
}

tb_status tb_face_refine(const tb_image *source, tb_face_convention from,
                         const tb_face_output *output, tb_image *map, tb_log *log) {
    *map = (tb_image){0};
    refiner self = {source, from, output};
    tb_status status = refine(&self, map, log);
    tb_image_free(&self.planes[0]);
    tb_image_free(&self.planes[1]);
    tb_image_free(&self.kept);
    tb_image_free(&self.island);
    return status;
}
