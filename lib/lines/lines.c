#include "lines/lines.h"

#include "base/kernel.h"
#include "base/parallel.h"
#include "image/contour_parts.h"
#include "image/resample.h"
#include "lines/ink.h"

#include <stdlib.h>
#include <string.h>

#define FAINTEST 0.2F /* texels' worth of ink across the thinnest stroke that is kept */

const char *tb_strokes_name(int strokes) {
    static const char *const names[] = {"auto", "dark", "light", NULL};
    return names[strokes];
}

tb_lines_options tb_lines_defaults(void) {
    return (tb_lines_options){.spread = TB_LINES_SPREAD, .threshold = 0.5F, .depth = TB_U16};
}

typedef struct baker {
    float spread;
    bool may_drop_pale;
    tb_image ink; /* in the end, at the texture's size */
    tb_contours contours;
    tb_edges edges;
    float paper[TB_TILE_AREA]; /* room for a tile of white, at the texture's depth */
} baker;

/* Whether there is broad paint that stays under the threshold, and so would be lost. */
static bool has_pale_strokes(const tb_image *ink) {
    const int pale = TB_HALF_COVERED / 2;
    const int step = 2;
    const size_t noticed = 16;
    size_t lost = 0;
    size_t kept = 0;
    for (int y = step; y < ink->height - step; y += 2 * step) {
        const uint8_t *row = tb_image_row(ink, y);
        ptrdiff_t down = (ptrdiff_t)step * ink->width;
        for (int x = step; x < ink->width - step; x += step) {
            if (row[x] >= pale) {
                int most = tb_max_int(tb_max_int(row[x - step], row[x + step]),
                                      tb_max_int(row[x - down], row[x + down]));
                int least = tb_min_int(tb_min_int(row[x - 1], row[x + 1]),
                                       tb_min_int(row[x - ink->width], row[x + ink->width]));
                lost += least >= pale && tb_max_int(most, row[x]) < TB_HALF_COVERED;
                kept += row[x] >= TB_HALF_COVERED;
            }
        }
    }
    return lost > noticed + kept / noticed;
}

/* An area mean keeps edges to a small share of a texel, and leaves thin strokes pale. */
static tb_status shrink(tb_image *ink, int width, int height, tb_log *log) {
    float scale = (float)width / (float)ink->width;
    tb_image small = {0};
    TB_TRY(tb_image_resize(ink, width, height, &(tb_resampler){TB_FILTER_AREA}, &small, log));
    tb_image_free(ink);
    *ink = small;
    return tb_lines_widen(ink, tb_min(FAINTEST, scale), log);
}

static tb_status trace(baker *self, int width, int height, tb_log *log) {
    TB_TRY(tb_lines_widen(&self->ink, FAINTEST, log));
    if (!self->may_drop_pale && has_pale_strokes(&self->ink)) {
        return tb_fail(log, TB_BAD_INPUT,
                       "some paint is too pale to count as a stroke; pass `threshold` 0.2 to keep "
                       "it, or `threshold` 0.5 to leave it out");
    }
    if (width < self->ink.width || height < self->ink.height) {
        TB_TRY(shrink(&self->ink, width, height, log));
    }
    TB_TRY(tb_contours_trace(&self->ink, &self->contours, log));
    if (width > self->ink.width || height > self->ink.height) {
        tb_contours traced = self->contours;
        self->contours = (tb_contours){0};
        tb_status status = tb_contours_resize(&traced, width, height, &self->contours, log);
        tb_contours_free(&traced);
        TB_TRY(status);
        tb_image_free(&self->ink);
        TB_TRY(tb_contours_draw(&self->contours, &self->ink, log));
    }
    tb_edges_add(&self->edges, &self->contours, NULL, NULL, (tb_vec2){1, 1});
    return self->edges.failed ? tb_out_of_memory(log) : TB_OK;
}

/* A whole row has a constant size, which copies without a call. */
TB_INLINE void copy_tile_row(void *to, const void *from, size_t columns, size_t size) {
    for (size_t done = 0; columns == TB_TILE && done < size * TB_TILE; done += TB_TILE) {
        memcpy((uint8_t *)to + done, (const uint8_t *)from + done, TB_TILE);
    }
    if (columns < TB_TILE) {
        memcpy(to, from, columns * size);
    }
}

/* `samples` are at the texture's depth. */
static void store_tile(const void *samples, int left, int top, tb_image *texture) {
    size_t columns = (size_t)tb_min_int(TB_TILE, texture->width - left);
    size_t size = tb_sample_size(texture->depth);
    for (int y = 0; y < tb_min_int(TB_TILE, texture->height - top); y++) {
        copy_tile_row(tb_image_at(texture, left, top + y),
                      (const uint8_t *)samples + (size_t)y * TB_TILE * size, columns, size);
    }
}

TB_KERNEL static void encode_tile(const baker *self, int left, int top, float *restrict values,
                                  tb_image *texture) {
    size_t columns = (size_t)tb_min_int(TB_TILE, texture->width - left);
    int rows = tb_min_int(TB_TILE, texture->height - top);
    uint8_t ink[TB_TILE_AREA] = {0};
    for (int y = 0; y < rows; y++) {
        copy_tile_row(ink + y * TB_TILE, tb_image_at(&self->ink, left, top + y), columns, 1);
    }
    float spread = self->spread;
    for (int i = 0; i < TB_TILE_AREA; i++) {
        float distance = tb_max(values[i], TB_CENTRE_CLEARANCE);
        values[i] = tb_lines_encode(ink[i] >= TB_HALF_COVERED ? -distance : distance, spread);
    }
    float samples[TB_TILE_AREA];
    tb_samples_store(samples, texture->depth, values, TB_TILE_AREA);
    store_tile(samples, left, top, texture);
}

/* A tile with no edge near is all paper, or else all ink, which the new texture's zeros are. */
static void fill_far_tile(const baker *self, int left, int top, tb_image *texture) {
    if (*(const uint8_t *)tb_image_at(&self->ink, left, top) < TB_HALF_COVERED) {
        store_tile(self->paper, left, top, texture);
    }
}

static bool fill_block(const baker *self, tb_edge_cursor *cursor, int block, tb_image *texture) {
    for (int tile = 0; tile < TB_BLOCK_TILES; tile++) {
        int left = 0;
        int top = 0;
        tb_tile_place(block, tile, &left, &top);
        if (left >= texture->width || top >= texture->height) {
            continue;
        }
        float distances[TB_TILE_AREA];
        const tb_edges *near = tb_edges_near(cursor, left, top);
        if (near && near->count == 0) {
            fill_far_tile(self, left, top, texture);
        } else if (near && tb_edge_distances(cursor, left, top, distances)) {
            encode_tile(self, left, top, distances, texture);
        } else {
            return false;
        }
    }
    return true;
}

typedef struct block_filling {
    const baker *from;
    tb_image *texture;
    tb_edge_cursor *cursors; /* by worker */
} block_filling;

static tb_status fill_blocks(void *context, tb_range blocks, tb_log *log) {
    const block_filling *self = context;
    for (uint32_t block = blocks.first; block < blocks.end; block++) {
        if (!fill_block(self->from, &self->cursors[blocks.worker], (int)block, self->texture)) {
            return tb_out_of_memory(log);
        }
    }
    return TB_OK;
}

static tb_status fill_texture(const baker *self, int side, tb_image *texture, tb_log *log) {
    int workers = tb_worker_count();
    block_filling task = {self, texture, tb_alloc((size_t)workers, sizeof(tb_edge_cursor))};
    if (!task.cursors) {
        return tb_out_of_memory(log);
    }
    for (int i = 0; i < workers; i++) {
        task.cursors[i] = (tb_edge_cursor){&self->edges, side, self->spread};
    }
    tb_status status =
        tb_parallel_with_progress((uint32_t)tb_block_count(side), 1, fill_blocks, &task, log);
    for (int i = 0; i < workers; i++) {
        tb_edge_cursor_free(&task.cursors[i]);
    }
    free(task.cursors);
    return status;
}

static tb_status bake(baker *self, const tb_image *art, const tb_lines_options *options,
                      tb_image *texture, tb_strokes *found, tb_log *log) {
    int longer = tb_max_int(art->width, art->height);
    int side = options->size > 0 ? options->size : longer;
    double scale = (double)side / longer;
    TB_TRY(tb_image_create(texture, (int)fmax(art->width * scale + 0.5, 1),
                           (int)fmax(art->height * scale + 0.5, 1), 1, options->depth, log));
    tb_lines_tag(&texture->tag, options->spread);
    TB_TRY(tb_lines_find_ink(art, options, &self->ink, found, log));
    TB_TRY(trace(self, texture->width, texture->height, log));
    for (size_t i = 0; i < TB_TILE_AREA; i++) {
        tb_samples_store((uint8_t *)self->paper + i * tb_sample_size(texture->depth),
                         texture->depth, &(float){1}, 1);
    }
    return fill_texture(self, side, texture, log);
}

tb_status tb_lines_bake(const tb_image *art, const tb_lines_options *options, tb_image *texture,
                        tb_strokes *found, tb_log *log) {
    *texture = (tb_image){0};
    if (!(options->spread >= 1 && options->threshold > 0 && options->threshold < 1)) {
        return tb_fail(log, TB_BAD_USAGE,
                       "the spread must be 1 or more, and the threshold between 0 and 1");
    }
    baker self = {options->spread, options->may_drop_pale};
    tb_status status = bake(&self, art, options, texture, found, log);
    tb_image_free(&self.ink);
    tb_contours_free(&self.contours);
    tb_edges_free(&self.edges);
    if (status != TB_OK) {
        tb_image_free(texture);
    }
    return status;
}
