/* From contours back to texels. */
#include "base/session.h"
#include "image/contour_parts.h"

#include <stdlib.h>
#include <string.h>

#define POINTS_BETWEEN_CANCELS 1024

/* The first texel whose centre is at or after `coordinate`. */
static int first_centre(float coordinate, int size) {
    float place = tb_clamp(coordinate - 0.5F, 0, (float)size);
    int whole = (int)place;
    return whole + ((float)whole < place);
}

typedef struct crossing {
    uint16_t x; /* the first texel after it */
    uint16_t y;
    uint16_t set;
} crossing;

static void cross_rows(const tb_contours *set, uint16_t number, int width, int height,
                       tb_buffer *found) {
    tb_vec2 scale = {(float)width / (float)set->width, (float)height / (float)set->height};
    for (size_t loop = 0; loop < set->loop_count && found->size < TB_MAX_BYTES; loop++) {
        tb_vec2 from = set->points[set->loop_ends[loop] - 1];
        from = (tb_vec2){from.x * scale.x, from.y * scale.y};
        int from_row = first_centre(from.y, height);
        for (size_t i = tb_loop_start(set, loop); i < set->loop_ends[loop]; i++) {
            tb_vec2 to = {set->points[i].x * scale.x, set->points[i].y * scale.y};
            int to_row = first_centre(to.y, height);
            for (int y = tb_min_int(from_row, to_row); y < tb_max_int(from_row, to_row); y++) {
                float x = tb_mix(from.x, to.x, ((float)y + 0.5F - from.y) / (to.y - from.y));
                crossing *next = tb_buffer_extend(found, sizeof *next);
                if (!next) {
                    return;
                }
                *next = (crossing){(uint16_t)first_centre(x, width), (uint16_t)y, number};
            }
            from = to;
            from_row = to_row;
        }
    }
}

/* Two counting sorts: by column, and then by row. Counted two places on and filled one place on,
 * each row ends up with its own start. */
static bool sort_crossings(const crossing *found, size_t count, int width, int height,
                           tb_crossings *sorted) {
    uint32_t *columns = tb_alloc_zeroed((size_t)width + 2, sizeof *columns);
    crossing *by_column = tb_alloc_zeroed(count, sizeof *by_column);
    uint32_t *rows = sorted->row_starts = tb_alloc_zeroed((size_t)height + 2, sizeof *rows);
    uint32_t *items = sorted->items = tb_alloc(count, sizeof *items);
    bool ready = columns && by_column && rows && items;
    if (ready) {
        for (size_t i = 0; i < count; i++) {
            columns[found[i].x + 1]++;
            rows[found[i].y + 2]++;
        }
        tb_running_sums(columns, (size_t)width + 2);
        tb_running_sums(rows, (size_t)height + 2);
        for (size_t i = 0; i < count; i++) {
            by_column[columns[found[i].x]++] = found[i];
        }
        for (size_t i = 0; i < count; i++) {
            items[rows[by_column[i].y + 1]++] = (uint32_t)by_column[i].x << 16 | by_column[i].set;
        }
    }
    free(columns);
    free(by_column);
    return ready;
}

bool tb_crossings_find(const tb_contours *sets, size_t count, int width, int height,
                       tb_crossings *crossings) {
    *crossings = (tb_crossings){0};
    tb_buffer found = {0};
    for (size_t i = 0; i < count; i++) {
        cross_rows(&sets[i], (uint16_t)i, width, height, &found);
    }
    bool done = !found.failed && found.size < TB_MAX_BYTES &&
                sort_crossings((const crossing *)found.data, found.size / sizeof(crossing), width,
                               height, crossings);
    tb_buffer_free(&found);
    if (!done) {
        tb_crossings_free(crossings);
    }
    return done;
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

static void draw_ramps(const tb_contours *contours, tb_image *coverage) {
    for (size_t loop = 0; loop < contours->loop_count; loop++) {
        tb_vec2 from = contours->points[contours->loop_ends[loop] - 1];
        for (size_t i = tb_loop_start(contours, loop); i < contours->loop_ends[loop]; i++) {
            if (i % POINTS_BETWEEN_CANCELS == 0 && tb_cancelled()) {
                return;
            }
            tb_vec2 to = contours->points[i];
            if (!tb_is_past_frame(contours, from) && !tb_is_past_frame(contours, to)) {
                draw_ramp(coverage, from, to);
            }
            from = to;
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
    for (int y = 0; y < contours->height && !tb_cancelled(); y++) {
        uint8_t *row = tb_image_row(coverage, y);
        for (uint32_t i = crossings.row_starts[y]; i < crossings.row_starts[y + 1]; i += 2) {
            int x = tb_crossing_x(crossings.items[i]);
            memset(row + x, UINT8_MAX, (size_t)(tb_crossing_x(crossings.items[i + 1]) - x));
        }
    }
    tb_crossings_free(&crossings);
    draw_ramps(contours, coverage);
    tb_status status = tb_carry_on(log);
    if (status != TB_OK) {
        tb_image_free(coverage);
    }
    return status;
}
