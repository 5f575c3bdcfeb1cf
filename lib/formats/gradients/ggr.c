/* GIMP gradients: a title, perhaps a name, a count, and a line for each segment. */
#include "formats/gradients/readers.h"

/* A segment's numbers. The last two say if an end follows the painter's foreground or background
 * colour. There are none here, so the stored colours stand. */
enum { LEFT, MIDDLE, RIGHT, LEFT_COLOR, RIGHT_COLOR = 7, CURVE = 11, HUE, NEEDED, MOST = 15 };

#define SLACK 1e-4 /* files hold six decimals, and editors leave gaps of a few of the last */

static tb_vec4 color_at(const double *values) {
    float channels[4];
    for (size_t i = 0; i < TB_COUNT(channels); i++) {
        channels[i] = (float)fmin(fmax(values[i], 0), 1);
    }
    return (tb_vec4){channels[0], channels[1], channels[2], channels[3]};
}

static tb_status read_segment(tb_lines *lines, double *reached, tb_buffer *stops, tb_log *log) {
    double field[MOST];
    if (tb_line_numbers(lines, field, MOST) < NEEDED || lines->line.size > 0) {
        return tb_fail(log, TB_BAD_INPUT,
                       "line %d: a segment is 13 or 15 numbers, with points for decimals and "
                       "spaces between; save the gradient again from GIMP",
                       lines->number);
    }
    if (field[CURVE] < 0 || field[CURVE] > TB_STOP_STEP || field[HUE] < 0 ||
        field[HUE] > TB_HUE_FALLING) {
        return tb_fail(log, TB_BAD_INPUT,
                       "line %d: the blend type must be 0 to 5, and the colouring 0 to 2",
                       lines->number);
    }
    if (fabs(field[LEFT] - *reached) > SLACK || field[RIGHT] < field[LEFT] - SLACK ||
        field[RIGHT] > 1 + SLACK) {
        return tb_fail(log, TB_BAD_INPUT,
                       "line %d: this segment runs from %g to %g, but should start at %g and end "
                       "by 1",
                       lines->number, field[LEFT], field[RIGHT], *reached);
    }
    double length = fmax(field[RIGHT] - *reached, 0);
    double middle = length > 0 ? fmin(fmax((field[MIDDLE] - *reached) / length, 0), 1) : 0.5;
    tb_stop ends[] = {{(float)*reached, color_at(field + LEFT_COLOR), (float)(middle - 0.5),
                       (tb_stop_curve)field[CURVE], (tb_hue_turn)field[HUE]},
                      {(float)(*reached + length), color_at(field + RIGHT_COLOR)}};
    *reached += length;
    tb_buffer_append(stops, ends, sizeof ends);
    return TB_OK;
}

static bool next_entry(tb_lines *lines) {
    while (tb_lines_next(lines)) {
        if (!tb_line_starts(lines, "Name:") && !tb_line_starts(lines, "#")) {
            return true;
        }
    }
    return false;
}

tb_status tb_ggr_read(tb_lines *lines, tb_buffer *stops, tb_log *log) {
    double count = 0;
    if (!next_entry(lines) || !tb_line_numbers(lines, &count, 1) || lines->line.size > 0 ||
        count < 1) {
        return tb_fail(log, TB_BAD_INPUT,
                       "line %d: the number of segments should stand here; the file is cut off or "
                       "damaged",
                       lines->number);
    }
    double reached = 0;
    size_t found = 0;
    for (; next_entry(lines); found++) {
        TB_TRY(read_segment(lines, &reached, stops, log));
    }
    if ((double)found != count) {
        return tb_fail(log, TB_BAD_INPUT,
                       "it promises %g segments and holds %zu; the file is cut off or damaged",
                       count, found);
    }
    return TB_OK;
}
