/* Labels are stb_easy_font's strokes, drawn as boxes. A sheet is its frames' rows, copied. */
#include "render/sheet.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <stb_easy_font.h>
#include <string.h>

#define LONGEST_LABEL 80
#define MOST_STROKES 8 /* in one letter */
#define TEXT_HEIGHT 9  /* in the font's dots */
#define PADDING 2
#define PIXELS_FOR_DOT 256 /* letters grow by a pixel for each so many of the frame's height */

/* As stb_easy_font_print writes them: four for each stroke. */
typedef struct stroke_corner {
    float x, y, z;
    unsigned char color[4];
} stroke_corner;

static void fill_box(tb_image *frame, int left, int top, int right, int bottom, float value) {
    const float color[] = {value, value, value, 1};
    size_t texel = 4 * tb_sample_size(frame->depth);
    for (int y = top; y < tb_min_int(bottom, frame->height); y++) {
        for (int x = left; x < tb_min_int(right, frame->width); x++) {
            tb_samples_store((uint8_t *)tb_image_row(frame, y) + (size_t)x * texel, frame->depth,
                             color, 4);
        }
    }
}

void tb_label_frame(tb_image *frame, const char *text) {
    char line[LONGEST_LABEL + 1] = {0};
    for (size_t i = 0; i < LONGEST_LABEL && text[i]; i++) {
        line[i] = (char)(text[i] >= ' ' && text[i] <= '~' ? text[i] : '?');
    }
    stroke_corner corners[LONGEST_LABEL * MOST_STROKES][4];
    int count = stb_easy_font_print(PADDING, PADDING, line, NULL, corners, sizeof corners);
    int width = stb_easy_font_width(line) + 2 * PADDING - 1;
    int dot = tb_max_int(tb_min_int(frame->height / PIXELS_FOR_DOT, frame->width / width), 1);
    fill_box(frame, 0, 0, width * dot, (TEXT_HEIGHT + 2 * PADDING - 1) * dot, 0.15F);
    for (int i = 0; i < count; i++) {
        fill_box(frame, (int)corners[i][0].x * dot, (int)corners[i][0].y * dot,
                 (int)corners[i][2].x * dot, (int)corners[i][2].y * dot, 1);
    }
}

int tb_sheet_columns(int count) {
    int least = (int)ceil(sqrt(count));
    int best = least;
    for (int columns = least; columns <= tb_min_int(least + least / 2, count); columns++) {
        int empty = (columns - count % columns) % columns;
        best = empty < (best - count % best) % best ? columns : best;
    }
    return best;
}

typedef struct pasting {
    const tb_image *frames;
    int count;
    int columns;
    tb_image *sheet;
} pasting;

static tb_status paste_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const pasting *self = context;
    size_t size = tb_image_row_size(self->frames);
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        uint8_t *row = tb_image_row(self->sheet, y);
        int first = y / self->frames->height * self->columns;
        for (int i = first; i < tb_min_int(first + self->columns, self->count); i++, row += size) {
            memcpy(row, tb_image_row(&self->frames[i], y % self->frames->height), size);
        }
    }
    return TB_OK;
}

tb_status tb_contact_sheet(const tb_image *frames, int count, int columns, tb_image *sheet,
                           tb_log *log) {
    int rows = (count + columns - 1) / columns;
    TB_TRY(tb_image_check_size((int64_t)columns * frames->width, (int64_t)rows * frames->height, 4,
                               frames->depth, log));
    TB_TRY(tb_image_create(sheet, columns * frames->width, rows * frames->height, 4, frames->depth,
                           log));
    sheet->transfer = frames->transfer;
    pasting task = {frames, count, columns, sheet};
    tb_status status = tb_parallel_tasks(
        (uint32_t)sheet->height, tb_rows_per_range((size_t)sheet->width), paste_rows, &task, log);
    if (status != TB_OK) {
        tb_image_free(sheet);
    }
    return status;
}
