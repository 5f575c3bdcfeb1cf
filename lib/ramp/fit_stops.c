/* Fitting stops to a row. A shortest path joins texel centres by straight lines that stay within a
 * code. Then stops slide off the centres, to merge in pairs and to land on round positions. */
#include "base/session.h"
#include "ramp/ramp.h"

#include <string.h>

#define RGBA 4
#define BEAM 64         /* paths kept for each count of stops; it keeps the time linear */
#define MERGE_PLACES 40 /* tried for each pair of stops */

/* All in 8-bit codes. A line may pass between `low` and `high`. */
typedef struct target {
    float mean[RGBA];
    float low[RGBA];
    float high[RGBA];
} target;

typedef struct knot {
    float position;
    float codes[RGBA];
} knot;

typedef struct fit {
    int width;
    target *targets;
    knot *knots;
    int count;
} fit;

static float centre(const fit *self, int x) {
    return ((float)x + 0.5F) / (float)self->width;
}

/* Whether any two rows of the band are more than a code apart. */
static bool is_dithered(const tb_image *image, int top, int rows) {
    const float rounding = 1.5F / UINT8_MAX;
    for (int y = top + 1; y < top + rows; y++) {
        for (int x = 0; x < image->width; x++) {
            tb_vec3 gap =
                tb_sub(tb_xyz(tb_image_texel(image, x, y)), tb_xyz(tb_image_texel(image, x, top)));
            if (tb_max(tb_max(fabsf(gap.x), fabsf(gap.y)), fabsf(gap.z)) > rounding) {
                return true;
            }
        }
    }
    return false;
}

static target read_target(const tb_image *image, int x, int top, int rows, bool dithered) {
    /* Rounding allows half a code more, less what float positions lose in a wide row. */
    float slack = 0.49F - 1e-5F * (float)image->width;
    const float exact = 1e-3F;
    target goal = {.high = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX}};
    for (int y = top; y < top + rows; y++) {
        tb_vec4 texel = tb_image_texel(image, x, y);
        const float values[RGBA] = {texel.x, texel.y, texel.z, texel.w};
        for (int c = 0; c < RGBA; c++) {
            float code = tb_saturate(values[c]) * UINT8_MAX;
            goal.mean[c] += code / (float)rows;
            goal.low[c] = tb_max(goal.low[c], ceilf(code - 1 - exact));
            goal.high[c] = tb_min(goal.high[c], floorf(code + 1 + exact));
        }
    }
    for (int c = 0; c < RGBA; c++) {
        if (dithered) { /* then the rows' mean is the truth, and no one row is */
            goal.low[c] = tb_max(roundf(goal.mean[c]) - 1, 0);
            goal.high[c] = tb_min(roundf(goal.mean[c]) + 1, UINT8_MAX);
        }
        goal.high[c] = tb_max(goal.high[c], goal.low[c]);
        goal.mean[c] = tb_clamp(roundf(goal.mean[c]), goal.low[c], goal.high[c]);
        goal.low[c] -= slack;
        goal.high[c] += slack;
    }
    return goal;
}

/* Marks the texels that one line from `from` reaches first, and returns the farthest. */
static int reach_from(const fit *self, int from, int *previous) {
    const float *start = self->targets[from].mean;
    float least[RGBA] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    float most[RGBA] = {INFINITY, INFINITY, INFINITY, INFINITY};
    int farthest = from;
    bool open = true;
    for (int x = from + 1; open && x < self->width; x++) {
        const target *goal = &self->targets[x];
        float run = (float)(x - from);
        bool ends = true;
        for (int c = 0; c < RGBA; c++) {
            float slope = (goal->mean[c] - start[c]) / run;
            ends &= slope >= least[c] && slope <= most[c];
            least[c] = tb_max(least[c], (goal->low[c] - start[c]) / run);
            most[c] = tb_min(most[c], (goal->high[c] - start[c]) / run);
            open &= least[c] <= most[c];
        }
        if (ends && previous[x] < 0) {
            previous[x] = from;
            farthest = x;
        }
    }
    return farthest;
}

static void join_centres(fit *self, int *previous) {
    int last = self->width - 1;
    memset(previous, -1, (size_t)self->width * sizeof *previous);
    previous[0] = 0;
    for (int behind = -1, front = 0; previous[last] < 0;) {
        int starts[BEAM];
        int count = 0;
        for (int x = front; x > behind && count < BEAM; x--) {
            if (previous[x] >= 0) {
                starts[count++] = x;
            }
        }
        behind = front;
        for (int i = 0; i < count; i++) {
            front = tb_max_int(front, reach_from(self, starts[i], previous));
        }
    }
    self->count = 1;
    for (int x = last; x > 0; x = previous[x]) {
        self->count++;
    }
    for (int x = last, i = self->count - 1; i >= 0; x = previous[x], i--) {
        self->knots[i].position = centre(self, x);
        memcpy(self->knots[i].codes, self->targets[x].mean, sizeof self->knots[i].codes);
    }
}

/* Gives `middle` the best colour between its neighbours, either of which may be NULL. Returns the
 * squared error, or infinity if no colour keeps within a code. */
static float color_knot(const fit *self, const knot *left, knot *middle, const knot *right) {
    float from = left ? left->position : 0;
    float to = right ? right->position : 1;
    if (middle->position < from || middle->position > to) {
        return INFINITY;
    }
    float error = 0;
    for (int c = 0; c < RGBA; c++) {
        float least = 0;
        float most = UINT8_MAX;
        double moments[3] = {0};
        for (int x = tb_max_int((int)(from * (float)self->width) - 1, 0); centre(self, x) < to;
             x++) {
            float u = centre(self, x);
            if (u < from) {
                continue;
            }
            const knot *other = u < middle->position ? left : right;
            float share = other ? (u - other->position) / (middle->position - other->position) : 1;
            float rest = other ? (1 - share) * other->codes[c] : 0;
            const target *goal = &self->targets[x];
            share = tb_max(share, 1e-9F);
            least = tb_max(least, (goal->low[c] - rest) / share);
            most = tb_min(most, (goal->high[c] - rest) / share);
            moments[0] += share * share;
            moments[1] += share * (goal->mean[c] - rest);
            moments[2] += (goal->mean[c] - rest) * (goal->mean[c] - rest);
        }
        if (ceilf(least) > floorf(most)) {
            return INFINITY;
        }
        float best = moments[0] > 0 ? (float)round(moments[1] / moments[0]) : middle->codes[c];
        double code = middle->codes[c] = tb_clamp(best, ceilf(least), floorf(most));
        error += (float)(code * code * moments[0] - 2 * code * moments[1] + moments[2]);
    }
    return error;
}

/* Puts one knot in place of the knots `first` to `last`, at the best of `count` positions
 * `(start + i) · step`. False, with no change, if none will do. */
static bool replace(fit *self, int first, int last, double start, double step, int count) {
    const knot *left = first > 0 ? &self->knots[first - 1] : NULL;
    const knot *right = last + 1 < self->count ? &self->knots[last + 1] : NULL;
    knot best = {0};
    float least = INFINITY;
    for (int i = 0; i < count; i++) {
        knot tried = self->knots[first];
        tried.position = (float)((start + i) * step);
        float error = color_knot(self, left, &tried, right);
        best = error < least ? tried : best;
        least = tb_min(error, least);
    }
    if (least == INFINITY) {
        return false;
    }
    self->knots[first] = best;
    memmove(&self->knots[first + 1], &self->knots[last + 1],
            (size_t)(self->count - last - 1) * sizeof best);
    self->count -= last - first;
    return true;
}

static void merge_pairs(fit *self) {
    for (int i = 0; i + 1 < self->count;) {
        double texel = 1.0 / self->width;
        double from = self->knots[i].position - texel;
        double step = (self->knots[i + 1].position + texel - from) / MERGE_PLACES;
        bool merged = replace(self, i, i + 1, 1, self->knots[i].position, 1) ||
                      replace(self, i, i + 1, 1, self->knots[i + 1].position, 1) ||
                      replace(self, i, i + 1, from / step, step, MERGE_PLACES + 1);
        i += !merged;
    }
}

static void round_positions(fit *self) {
    static const double steps[] = {1, 0.05, 0.01, 0.005, 0.001, 0.0001};
    for (int i = 0; i < self->count; i++) {
        for (size_t size = 0; size < TB_COUNT(steps); size++) {
            double below = floor(self->knots[i].position / steps[size]);
            if (replace(self, i, i, below - 1, steps[size], 4)) {
                break;
            }
        }
    }
}

tb_status tb_ramp_fit_stops(const tb_image *image, int top, int rows, tb_arena *arena,
                            tb_stops *stops, tb_log *log) {
    TB_TRY(tb_carry_on(log));
    size_t width = (size_t)image->width;
    tb_arena scratch = {0};
    fit self = {image->width, TB_NEW(&scratch, target, width), TB_NEW(&scratch, knot, width)};
    int *previous = TB_NEW(&scratch, int, width);
    *stops = (tb_stops){0};
    if (self.targets && self.knots && previous) {
        bool dithered = is_dithered(image, top, rows);
        for (int x = 0; x < self.width; x++) {
            self.targets[x] = read_target(image, x, top, rows, dithered);
        }
        join_centres(&self, previous);
        /* Each pass moves the neighbours that held the other back. */
        for (int pass = 0; pass < 2; pass++) {
            merge_pairs(&self);
            round_positions(&self);
        }
        *stops = (tb_stops){TB_NEW(arena, tb_stop, (size_t)self.count), (size_t)self.count};
    }
    for (int i = 0; stops->items && i < self.count; i++) {
        const float *codes = self.knots[i].codes;
        stops->items[i] = (tb_stop){self.knots[i].position,
                                    {codes[0] / UINT8_MAX, codes[1] / UINT8_MAX,
                                     codes[2] / UINT8_MAX, codes[3] / UINT8_MAX}};
    }
    tb_arena_free(&scratch);
    return stops->items ? TB_OK : tb_out_of_memory(log);
}
