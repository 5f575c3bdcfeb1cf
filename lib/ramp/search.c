#include "ramp/search.h"

#include "base/session.h"
#include "image/color.h"

#include <string.h>

#define MOST_CANDIDATE_COLUMNS 1024
#define MOST_COMPARED_ROWS 32
#define USUAL_ROWS 20
#define MOST_SHRINK 4 /* a source is at most so many times as tall as the image */
#define MOST_GROWTH 8 /* and the image at most so many times as tall as its source */

/* Rounding leaves 0.29 code RMS. Fixed-point resizers leave more, and so do the sampled columns,
 * since a column whose rounding is large looks unlike the others. */
#define NOISE 0.38F
#define WORST_ERROR 1.15F
/* The most of a column's variation that a wrong edge rule or colour space leaves unexplained. */
#define NEAR_MISS 0.03F
/* And the most that a middling kernel leaves, when the true one is another that overlaps rows. */
#define FAR_MISS 0.12F
/* How much better a rare kernel, or a source with over two rows for each band, must fit. */
#define UNUSUAL 1.5F

/* Widening matters only when shrinking. The rare ones are what no common resizer shrinks with. */
static const struct {
    tb_filter filter;
    bool widen;
    bool from_corner;
    bool rare;
} kernels[] = {
    {TB_FILTER_NEAREST},
    {TB_FILTER_NEAREST, .from_corner = true},
    {TB_FILTER_BOX, true},
    {TB_FILTER_AREA},
    {TB_FILTER_TRIANGLE},
    {TB_FILTER_TRIANGLE, true},
    {TB_FILTER_MITCHELL, .rare = true},
    {TB_FILTER_MITCHELL, true},
    {TB_FILTER_CATMULL_ROM, .rare = true},
    {TB_FILTER_CATMULL_ROM, true},
    {TB_FILTER_KEYS},
    {TB_FILTER_KEYS, true, .rare = true},
    {TB_FILTER_LANCZOS, .rare = true},
    {TB_FILTER_LANCZOS, true},
    {TB_FILTER_LANCZOS4},
    {TB_FILTER_HAMMING, .rare = true},
    {TB_FILTER_HAMMING, true},
    {TB_FILTER_LANCZOS4, true, .rare = true},
};

/* Values as [row][candidate], for a few rows and evenly spread columns. */
typedef struct column_pool {
    int count;
    int rows;
    int stride;
    float *values;
} column_pool;

static bool fill_pool(const tb_image *image, column_pool *pool, tb_arena *arena) {
    int all = image->width * image->channels;
    /* Whole texels are taken, so that every channel is seen. */
    pool->stride = (all + MOST_CANDIDATE_COLUMNS - 1) / MOST_CANDIDATE_COLUMNS;
    pool->count = (image->width + pool->stride - 1) / pool->stride * image->channels;
    pool->rows = tb_min_int(image->height, MOST_COMPARED_ROWS);
    pool->values = TB_NEW(arena, float, (size_t)pool->rows *(size_t)pool->count);
    float *row = TB_NEW(arena, float, (size_t)all);
    for (int y = 0; pool->values && row && y < pool->rows; y++) {
        tb_image_load_row(image, y * image->height / pool->rows, row);
        for (int i = 0; i < pool->count; i++) {
            int channel = i % image->channels;
            pool->values[y * pool->count + i] =
                tb_saturate(row[(i - channel) * pool->stride + channel]);
        }
    }
    return pool->values && row;
}

/* Each next column is the one least like any before it. Columns that repeat would repeat their
 * rounding too, and so look like evidence. */
static bool choose_columns(search *self, tb_arena *arena) {
    column_pool pool = {0};
    if (!fill_pool(self->image, &pool, arena)) {
        return false;
    }
    float *gaps = TB_NEW(arena, float, 2 * (size_t)pool.count);
    if (!gaps) {
        return false;
    }
    float *distances = gaps + pool.count;
    for (int chosen = -1; self->column_count < SAMPLE_COLUMNS;) {
        memset(distances, 0, (size_t)pool.count * sizeof *distances);
        for (int y = 1; y < pool.rows; y++) {
            const float *row = pool.values + y * pool.count;
            float step = chosen < 0 ? 0 : row[chosen] - pool.values[chosen];
            for (int i = 0; i < pool.count; i++) {
                float difference = row[i] - pool.values[i] - step;
                distances[i] += difference * difference;
            }
        }
        int farthest = 0;
        for (int i = 0; i < pool.count; i++) {
            gaps[i] = chosen < 0 ? distances[i] : tb_min(gaps[i], distances[i]);
            farthest = gaps[i] > gaps[farthest] ? i : farthest;
        }
        if (chosen >= 0 && gaps[farthest] < 1e-9F) {
            break;
        }
        chosen = farthest;
        int channel = chosen % self->image->channels;
        self->columns[self->column_count++] = (chosen - channel) * pool.stride + channel;
    }
    return true;
}

static int block_columns(const search *self, int block) {
    return tb_clamp_int(self->column_count - block * LANES, 0, LANES);
}

static const observed_row *block_rows(const search *self, const hypothesis *account, int block) {
    return self->rows[account->resampler.linear_light] + block * self->image->height;
}

int tb_search_tallest(const search *self) {
    int tallest = tb_max_int(MOST_SHRINK * self->image->height, self->tagged_height);
    return tb_max_int(tallest, 2 * TB_MAX_RESTORED_BANDS);
}

static void measure_columns(search *self) {
    const observed_row *rows = self->rows[0];
    int height = self->image->height;
    for (int lane = 0; lane < LANES; lane++) {
        double sum = 0;
        double squares = 0;
        float before = 0;
        for (int y = 0; y < height; y++) {
            double value = rows[y].value[lane];
            float step = y > 0 ? rows[y].value[lane] - rows[y - 1].value[lane] : 0;
            sum += value;
            squares += value * value;
            self->slope = tb_max(fabsf(step), self->slope);
            self->bend = tb_max(y > 1 ? fabsf(step - before) : 0, self->bend);
            before = step;
        }
        self->variation += (float)(squares - sum * sum / height);
    }
}

bool tb_search_start(search *self, tb_arena *arena) {
    int height = self->image->height;
    if (!choose_columns(self, arena) ||
        !tb_solver_start(&self->solver, height, tb_search_tallest(self), arena)) {
        return false;
    }
    for (int space = 0; space < 2; space++) {
        self->rows[space] = TB_NEW(arena, observed_row, (size_t)height * SAMPLE_BLOCKS);
        if (!self->rows[space]) {
            return false;
        }
        for (int block = 0; block_columns(self, block) > 0; block++) {
            tb_observe(self->image, self->columns + block * LANES, block_columns(self, block),
                       (reading){space, .sideways = true, .wary = true},
                       self->rows[space] + block * height);
        }
    }
    measure_columns(self);
    return true;
}

static float freedom(const search *self, int bands, int columns) {
    return (float)(tb_max_int(self->image->height - bands, 1) * columns);
}

/* What rounding can leave in so many columns, with three deviations to spare. */
static float allowance(const search *self, int bands, int columns) {
    float count = freedom(self, bands, columns);
    return NOISE * NOISE * (count + 3 * sqrtf(count));
}

/* Records the hypothesis if it fits. False if it misses by so much that its variants will too. */
static bool judge(search *self, const hypothesis *account, bool guess) {
    solver *work = &self->solver;
    float near = NEAR_MISS * self->variation;
    candidate fit = {*account};
    for (int block = 0, columns = 0; block_columns(self, block) > 0; block++) {
        columns += block_columns(self, block);
        float limit = guess ? INFINITY : allowance(self, account->shape.bands, columns);
        tb_solve(work, block_rows(self, account, block), limit + near);
        fit.squares += work->squares;
        if (!guess && (fit.squares > limit || work->worst > WORST_ERROR)) {
            return fit.squares < limit + near;
        }
    }
    tb_buffer_append(&self->fits, &fit, sizeof fit);
    return true;
}

static bool stays_inside(tb_filter filter) {
    return filter == TB_FILTER_NEAREST || filter == TB_FILTER_BOX || filter == TB_FILTER_AREA;
}

static void try_kernel(search *self, hypothesis account, bool guess) {
    tb_filter filter = account.resampler.filter;
    bool copies = filter == TB_FILTER_NEAREST;

    bool near = true;
    for (int edge = 0; near && tb_edge_name(edge) && (edge == 0 || !stays_inside(filter)); edge++) {
        account.resampler.edge = (tb_edge)edge;
        tb_solver_assume(&self->solver, &account);
        account.resampler.linear_light = false;
        near = judge(self, &account, guess);
        account.resampler.linear_light = true;
        near = (!copies && judge(self, &account, guess)) || near;
    }
}

static bool is_promising(search *self, tb_ramp_shape shape, int height) {
    hypothesis middling = {shape, height, tb_resample_defaults()};
    float limit = allowance(self, shape.bands, LANES) + FAR_MISS * self->variation;
    tb_solver_assume(&self->solver, &middling);
    tb_solve(&self->solver, block_rows(self, &middling, 0), limit);
    return self->solver.squares < limit;
}

static void try_source(search *self, tb_ramp_shape shape, int height, bool guess) {
    bool promising = guess || is_promising(self, shape, height);
    bool shrinks = height > self->image->height;
    for (size_t i = 0; i < TB_COUNT(kernels); i++) {
        tb_filter filter = kernels[i].filter;
        bool repeated = kernels[i].widen && !shrinks && filter != TB_FILTER_BOX;
        bool wanted = self->filter == TB_ANY_FILTER ? promising || stays_inside(filter)
                                                    : self->filter == (int)filter;
        if (wanted && !repeated) {
            tb_resampler how = {filter, .widen = kernels[i].widen};
            try_kernel(self,
                       (hypothesis){shape, height, how, kernels[i].from_corner,
                                    shrinks && kernels[i].rare},
                       guess);
        }
    }
}

size_t tb_search_bands(search *self, int bands, bool guess) {
    int heights[] = {
        self->tagged_height, 2 * bands, bands,      tb_ramp_default_height(bands),      3 * bands,
        4 * bands,           8 * bands, 16 * bands, USUAL_ROWS % bands ? 0 : USUAL_ROWS};
    int rows = self->image->height;
    self->fits.size = 0;
    for (size_t i = 0; i < TB_COUNT(heights) && !tb_cancelled(); i++) {
        int height = heights[i];
        bool likely = height * MOST_GROWTH >= rows && height <= MOST_SHRINK * rows;
        bool wanted = height >= bands && (i == 0 || (guess ? height <= 2 * bands : likely));
        for (size_t earlier = 0; earlier < i; earlier++) {
            wanted = wanted && heights[earlier] != height;
        }
        tb_ramp_shape shape = {TB_RAMP_BANDS, tb_ramp_layout_for(bands), bands};
        if (wanted) {
            try_source(self, shape, height, guess);
        }
        shape.layout = TB_RAMP_ORDERED;
        if (wanted && bands == tb_ramp_layout_get(shape.layout)->bands && height % bands != 0) {
            try_source(self, shape, height, guess);
        }
    }
    return self->fits.size / sizeof(candidate);
}

static float doubt(const search *self, const candidate *fit) {
    const hypothesis *account = &fit->account;
    int height = account->source_height;
    bool usual =
        self->tagged_height ? height == self->tagged_height : height <= 2 * account->shape.bands;
    return fit->squares * (usual ? 1 : UNUSUAL) * (account->rare ? UNUSUAL : 1);
}

candidate tb_search_best(const search *self) {
    const candidate *fits = (const candidate *)self->fits.data;
    const candidate *best = fits;
    for (size_t i = 1; i < self->fits.size / sizeof *fits; i++) {
        /* A tie goes to the earlier, plainer one. */
        if (doubt(self, &fits[i]) + NOISE * NOISE < doubt(self, best)) {
            best = &fits[i];
        }
    }
    return *best;
}

float tb_search_residual(const search *self, const candidate *fit) {
    return sqrtf(fit->squares / freedom(self, fit->account.shape.bands, self->column_count));
}

/* One block's bands, as sRGB values from 0 to 1. */
static void solve_block(search *self, const hypothesis *account, int block, float (*bands)[LANES]) {
    tb_solve(&self->solver, block_rows(self, account, block), INFINITY);
    for (int lane = 0; lane < block_columns(self, block); lane++) {
        bool light = tb_column_is_light(self->image, self->columns[block * LANES + lane],
                                        account->resampler.linear_light);
        for (int band = 0; band < account->shape.bands; band++) {
            float value = self->solver.bands[band][lane] / UINT8_MAX;
            bands[band][lane] = light ? tb_linear_to_srgb(value) : value;
        }
    }
}

float tb_search_spread(search *self, const hypothesis *best) {
    /* The first block holds the extreme columns, where the fits differ most. */
    float chosen[TB_MAX_RESTORED_BANDS][LANES] = {{0}};
    float other[TB_MAX_RESTORED_BANDS][LANES] = {{0}};
    tb_solver_assume(&self->solver, best);
    solve_block(self, best, 0, chosen);
    float spread = 0;
    const candidate *fits = (const candidate *)self->fits.data;
    for (size_t i = 0; i < self->fits.size / sizeof *fits; i++) {
        tb_solver_assume(&self->solver, &fits[i].account);
        solve_block(self, &fits[i].account, 0, other);
        for (int at = 0; at < best->shape.bands * LANES; at++) {
            spread = tb_max(fabsf(other[at / LANES][at % LANES] - chosen[at / LANES][at % LANES]),
                            spread);
        }
    }
    return spread * UINT8_MAX;
}
