/* Edge lines are a 3×3 filter over depths and normals. Bloom is three box blurs each way, each a
 * running sum, so its cost does not grow with its radius. */
#include "render/post.h"

#include "base/parallel.h"

#include <stdlib.h>

#define BOX_PASSES 3 /* three boxes are nearly a Gaussian */

/* Each is scaled so that a clean step of 1 gives 1. */
static const float sobel[3][3] = {{-0.25F, 0, 0.25F}, {-0.5F, 0, 0.5F}, {-0.25F, 0, 0.25F}};
static const float laplace[3][3] = {{0, 1, 0}, {1, -4, 1}, {0, 1, 0}};

/* The squared response of the filter. */
static float respond(tb_edge_filter filter, float values[3][3]) {
    float across = 0;
    float down = 0;
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            across += values[y][x] * (filter == TB_SOBEL ? sobel : laplace)[y][x];
            down += filter == TB_SOBEL ? values[y][x] * sobel[x][y] : 0;
        }
    }
    return across * across + down * down;
}

static float edge_at(const tb_image *normals, const depth_map *depths,
                     const tb_render_options *options, int x, int y) {
    const uint8_t *texels[3][3];
    int covered = 0;
    for (int k = 0; k < 9; k++) {
        const uint8_t *row =
            tb_image_row(normals, tb_clamp_int(y + k / 3 - 1, 0, normals->height - 1));
        texels[k / 3][k % 3] = row + 4 * tb_clamp_int(x + k % 3 - 1, 0, normals->width - 1);
        covered |= texels[k / 3][k % 3][3];
    }
    if (!covered) {
        return 0;
    }
    float values[4][3][3];
    float behind = depths->lens.farthest + 4 * options->edge_depth;
    for (int k = 0; k < 9; k++) {
        const uint8_t *texel = texels[k / 3][k % 3];
        for (int c = 0; c < 3; c++) {
            values[c][k / 3][k % 3] = ((float)texel[c] * (2.0F / 255) - 1) * (float)texel[3] / 255;
        }
        values[3][k / 3][k % 3] = tb_depth_map_at(depths, x + k % 3 - 1, y + k / 3 - 1, behind);
    }
    float turn = 0;
    for (int c = 0; c < 3; c++) {
        turn += respond(options->edges, values[c]);
    }
    float chord = 2 * sinf(tb_radians(options->edge_normal) / 2);
    float strength = tb_max(sqrtf(turn) / chord,
                            sqrtf(respond(options->edges, values[3])) / options->edge_depth);
    return tb_smoothstep(0.5F, 1.5F, strength);
}

typedef struct edge_search {
    const tb_image *normals;
    const depth_map *depths;
    const tb_render_options *options;
    tb_image *edges;
} edge_search;

static tb_status find_edge_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const edge_search *search = context;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        uint8_t *row = tb_image_row(search->edges, y);
        for (int x = 0; x < search->edges->width; x++) {
            float share = edge_at(search->normals, search->depths, search->options, x, y);
            row[x] = (uint8_t)(share * UINT8_MAX + 0.5F);
        }
    }
    return TB_OK;
}

tb_status tb_find_edges(const tb_image *normals, const depth_map *depths,
                        const tb_render_options *options, tb_image *edges, tb_log *log) {
    const uint32_t rows_per_task = 8;
    TB_TRY(tb_image_create(edges, normals->width, normals->height, 1, TB_U8, log));
    edge_search search = {normals, depths, options, edges};
    return tb_parallel_tasks((uint32_t)edges->height, rows_per_task, find_edge_rows, &search, log);
}

/* A box along each row of RGBA floats, written out as a column, so that two such blur both ways. */
typedef struct box_blur {
    const float *from;
    int width;
    int height;
    int reach;
    float *to;
} box_blur;

static void blur_rows(const void *context, uint32_t first, uint32_t end) {
    const box_blur *blur = context;
    int reach = blur->reach;
    for (size_t y = first; y < end; y++) {
        const float *row = blur->from + 4 * y * blur->width;
        double sums[4] = {0};
        for (int x = -reach; x < blur->width; x++) {
            for (int c = 0; c < 4; c++) {
                sums[c] += x + reach < blur->width ? row[4 * (x + reach) + c] : 0;
                sums[c] -= x > reach ? row[4 * (x - reach - 1) + c] : 0;
                if (x >= 0) {
                    blur->to[4 * ((size_t)x * blur->height + y) + c] =
                        (float)(sums[c] / (2 * reach + 1));
                }
            }
        }
    }
}

static void blur_across(box_blur blur) {
    tb_parallel_ranges((uint32_t)blur.height, tb_rows_per_range((size_t)blur.width), blur_rows,
                       &blur);
}

tb_status tb_spread_bloom(tb_image *glow, float radius, tb_log *log) {
    size_t count = (size_t)4 * glow->width * glow->height;
    float *values = glow->pixels;
    float *turned = tb_alloc(count, sizeof *turned);
    if (!turned) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < count; i++) { /* weighs each colour by its pixel's alpha */
        values[i] *= i % 4 < 3 ? values[i | 3] : 1;
    }
    int reach = (int)tb_clamp(radius / BOX_PASSES + 0.5F, 1, TB_MAX_SIDE);
    for (int pass = 0; pass < BOX_PASSES; pass++) {
        blur_across((box_blur){values, glow->width, glow->height, reach, turned});
        blur_across((box_blur){turned, glow->height, glow->width, reach, values});
    }
    free(turned);
    return TB_OK;
}
