/* Padding by the exact Euclidean feature transform: Meijster, Roerdink and Hesselink, "A general
 * algorithm for computing distance transforms in linear time", 2000. */
#include "base/kernel.h"
#include "base/parallel.h"
#include "mesh/uv_raster.h"

#include <stdlib.h>
#include <string.h>

/* The row that stands for an empty column: farther from any texel than a real one can be. */
#define NO_ROW (-2 * TB_MAX_SIDE)

/* For each texel, the nearest covered row of its own column. A cancel leaves them unfinished. */
TB_KERNEL static void find_rows(const uint8_t *restrict covered, int width, int height,
                                int16_t *restrict rows) {
    for (int x = 0; x < width; x++) {
        rows[x] = covered[x] ? 0 : NO_ROW;
    }
    for (int y = 1; y < height && !tb_cancelled(); y++) {
        int16_t *row = rows + (size_t)y * width;
        const uint8_t *flags = covered + (size_t)y * width;
#pragma omp simd
        for (int x = 0; x < width; x++) {
            int16_t above = row[x - width];
            row[x] = (int16_t)(flags[x] ? y : above);
        }
    }
    for (int y = height - 2; y >= 0 && !tb_cancelled(); y--) {
        int16_t *row = rows + (size_t)y * width;
#pragma omp simd
        for (int x = 0; x < width; x++) {
            int16_t below = row[x + width];
            row[x] = (int16_t)(abs(below - y) < y - row[x] ? below : row[x]);
        }
    }
}

/* A column's squared distance from (x, y) is x² − 2·x·column + lift, so the nearest columns along
 * a row are the lower convex hull of the points (column, lift). */
typedef struct candidate {
    int column;
    int lift;
} candidate;

static int find_hull(const int16_t *rows, int y, int from, int to, candidate *hull) {
    int count = 0;
    for (int x = from; x < to; x++) {
        if (rows[x] == NO_ROW) {
            continue;
        }
        candidate next = {x, x * x + (rows[x] - y) * (rows[x] - y)};
        for (; count >= 2; count--) {
            candidate a = hull[count - 2];
            candidate b = hull[count - 1];
            if ((int64_t)(b.lift - a.lift) * (next.column - b.column) <
                (int64_t)(next.lift - b.lift) * (b.column - a.column)) {
                break;
            }
        }
        hull[count++] = next;
    }
    return count;
}

/* Nothing beyond the covered texels at a gap's ends can be nearer than they are. */
TB_INLINE void pad_gap(tb_image *image, const int16_t *rows, int y, int from, int to,
                       candidate *hull, size_t size) {
    int count = find_hull(rows, y, tb_max_int(from - 1, 0), tb_min_int(to + 1, image->width), hull);
    uint8_t *pixels = image->pixels;
    size_t width = (size_t)image->width;
    for (int x = from, i = 0; count > 0 && x < to; x++) {
        while (i + 1 < count &&
               hull[i + 1].lift - hull[i].lift < 2 * x * (hull[i + 1].column - hull[i].column)) {
            i++;
        }
        size_t nearest = (size_t)rows[hull[i].column] * width + hull[i].column;
        memcpy(pixels + (y * width + x) * size, pixels + nearest * size, size);
    }
}

TB_INLINE void pad_row(tb_image *image, const int16_t *rows, int y, candidate *hull, size_t size) {
    for (int x = 0; x < image->width; x++) {
        int from = x;
        while (x < image->width && rows[x] != y) {
            x++;
        }
        if (x > from) {
            pad_gap(image, rows, y, from, x, hull, size);
        }
    }
}

/* The usual sizes are spelled out so that each copy is one instruction. */
static void pad_any_row(tb_image *image, const int16_t *rows, int y, candidate *hull) {
    size_t size = (size_t)image->channels * tb_sample_size(image->depth);
    switch (size) {
    case 1:
        pad_row(image, rows, y, hull, 1);
        break;
    case 2:
        pad_row(image, rows, y, hull, 2);
        break;
    case 4:
        pad_row(image, rows, y, hull, 4);
        break;
    default:
        pad_row(image, rows, y, hull, size);
    }
}

typedef struct padding {
    tb_image *image;
    const int16_t *rows;
    candidate *hulls; /* a row's worth for each worker */
} padding;

static tb_status pad_rows(void *context, tb_range range, tb_log *log) {
    (void)log;
    const padding *self = context;
    size_t width = (size_t)self->image->width;
    for (uint32_t y = range.first; y < range.end; y++) {
        pad_any_row(self->image, self->rows + y * width, (int)y,
                    self->hulls + range.worker * width);
    }
    return TB_OK;
}

tb_status tb_pad_islands(tb_image *image, const uint8_t *covered, tb_log *log) {
    size_t width = (size_t)image->width;
    int16_t *rows = tb_alloc(width * image->height, sizeof *rows);
    candidate *hulls = tb_alloc(width * tb_worker_count(), sizeof *hulls);
    tb_status status = rows && hulls ? TB_OK : tb_out_of_memory(log);
    if (status == TB_OK) {
        find_rows(covered, image->width, image->height, rows);
        status = tb_parallel_tasks((uint32_t)image->height, tb_rows_per_range(width), pad_rows,
                                   &(padding){image, rows, hulls}, log);
    }
    free(rows);
    free(hulls);
    return status;
}
