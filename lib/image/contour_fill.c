/* From contours back to texels. */
#include "image/contour_parts.h"

#include <stdlib.h>
#include <string.h>

#define SHORT_ROW 64 /* crossings, up to which insertion sorts fastest */

/* The first texel whose centre is at or after `coordinate`. */
static int first_centre(float coordinate, int size) {
    float place = tb_clamp(coordinate - 0.5F, 0, (float)size);
    int whole = (int)place;
    return whole + ((float)whole < place);
}

/* Advances `ends[y]` for each crossing of row y, and stores the crossing unless `items` is NULL. */
static void cross_rows(const tb_contours *set, uint32_t number, int width, int height,
                       uint32_t *ends, uint32_t *items) {
    tb_vec2 scale = {(float)width / (float)set->width, (float)height / (float)set->height};
    for (size_t loop = 0; loop < set->loop_count; loop++) {
        tb_vec2 from = set->points[set->loop_ends[loop] - 1];
        from = (tb_vec2){from.x * scale.x, from.y * scale.y};
        int from_row = first_centre(from.y, height);
        for (size_t i = tb_loop_start(set, loop); i < set->loop_ends[loop]; i++) {
            tb_vec2 to = {set->points[i].x * scale.x, set->points[i].y * scale.y};
            int to_row = first_centre(to.y, height);
            for (int y = tb_min_int(from_row, to_row); y < tb_max_int(from_row, to_row); y++) {
                if (items) {
                    float x = tb_mix(from.x, to.x, ((float)y + 0.5F - from.y) / (to.y - from.y));
                    items[ends[y]] = (uint32_t)first_centre(x, width) << 16 | number;
                }
                ends[y]++;
            }
            from = to;
            from_row = to_row;
        }
    }
}

static int compare_items(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void sort_row(uint32_t *items, size_t count) {
    if (count > SHORT_ROW) {
        qsort(items, count, sizeof *items, compare_items);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        uint32_t item = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1] > item; at--) {
            items[at] = items[at - 1];
        }
        items[at] = item;
    }
}

bool tb_crossings_find(const tb_contours *sets, size_t count, int width, int height,
                       tb_crossings *crossings) {
    uint32_t *starts = tb_alloc_zeroed((size_t)height + 2, sizeof *starts);
    *crossings = (tb_crossings){starts, NULL};
    if (!starts) {
        return false;
    }
    /* Counted two places on and filled one place on, each row ends up with its own start. */
    for (size_t i = 0; i < count; i++) {
        cross_rows(&sets[i], (uint32_t)i, width, height, starts + 2, NULL);
    }
    size_t total = 0;
    for (int y = 0; y < height; y++) {
        total += starts[y + 2];
        starts[y + 2] = (uint32_t)total;
    }
    uint32_t *items = total < TB_MAX_BYTES / sizeof *items ? tb_alloc(total, sizeof *items) : NULL;
    crossings->items = items;
    if (!items) {
        tb_crossings_free(crossings);
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        cross_rows(&sets[i], (uint32_t)i, width, height, starts + 1, items);
    }
#pragma omp parallel for if (total > (size_t)SHORT_ROW * (size_t)height)
    for (int y = 0; y < height; y++) {
        sort_row(items + starts[y], starts[y + 1] - starts[y]);
    }
    return true;
}

void tb_crossings_free(tb_crossings *crossings) {
    free(crossings->row_starts);
    free(crossings->items);
    *crossings = (tb_crossings){0};
}

static void draw_ramp(tb_image *coverage, tb_vec2 from, tb_vec2 to) {
    const float half = UINT8_MAX / 2.0F;
    int left = first_centre(tb_min(from.x, to.x) - 1, coverage->width);
    int right = first_centre(tb_max(from.x, to.x) + 1, coverage->width);
    int bottom = first_centre(tb_max(from.y, to.y) + 1, coverage->height);
    for (int y = first_centre(tb_min(from.y, to.y) - 1, coverage->height); y < bottom; y++) {
        uint8_t *row = tb_image_row(coverage, y);
        for (int x = left; x < right; x++) {
            tb_vec2 centre = {(float)x + 0.5F, (float)y + 0.5F};
            int steps = (int)(sqrtf(tb_segment_distance_squared(centre, from, to)) * half);
            row[x] = (uint8_t)(row[x] >= TB_HALF_COVERED
                                   ? tb_min_int(row[x], TB_HALF_COVERED + steps)
                                   : tb_max_int(row[x], TB_HALF_COVERED - 1 - steps));
        }
    }
}

tb_status tb_contours_draw(const tb_contours *contours, tb_image *coverage, tb_log *log) {
    TB_TRY(tb_image_create(coverage, contours->width, contours->height, 1, TB_U8, log));
    tb_crossings crossings = {0};
    if (!tb_crossings_find(contours, 1, contours->width, contours->height, &crossings)) {
        tb_image_free(coverage);
        return tb_out_of_memory(log);
    }
    for (int y = 0; y < contours->height; y++) {
        uint8_t *row = tb_image_row(coverage, y);
        for (uint32_t i = crossings.row_starts[y]; i < crossings.row_starts[y + 1]; i += 2) {
            int x = tb_crossing_x(crossings.items[i]);
            memset(row + x, UINT8_MAX, (size_t)(tb_crossing_x(crossings.items[i + 1]) - x));
        }
    }
    tb_crossings_free(&crossings);
    for (size_t loop = 0; loop < contours->loop_count; loop++) {
        tb_vec2 from = contours->points[contours->loop_ends[loop] - 1];
        for (size_t i = tb_loop_start(contours, loop); i < contours->loop_ends[loop]; i++) {
            tb_vec2 to = contours->points[i];
            if (!tb_is_past_frame(contours, from) && !tb_is_past_frame(contours, to)) {
                draw_ramp(coverage, from, to);
            }
            from = to;
        }
    }
    return TB_OK;
}
