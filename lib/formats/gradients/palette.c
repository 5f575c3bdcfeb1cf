/* Palettes: GIMP's and JASC's lines of three codes, and lists of colours such as Lospec's .hex and
 * Paint.NET's .txt. */
#include "formats/gradients/readers.h"

#include "base/text.h"
#include "image/color.h"

#include <string.h>

static void add_color(tb_buffer *stops, tb_vec4 color) {
    tb_buffer_append(stops, &(tb_stop){.color = color}, sizeof(tb_stop));
}

static tb_status read_codes(tb_lines *lines, size_t channels, tb_buffer *stops, tb_log *log) {
    double codes[4] = {0, 0, 0, UINT8_MAX};
    bool valid = tb_line_numbers(lines, codes, channels) == channels;
    float values[4] = {0};
    for (size_t i = 0; valid && i < TB_COUNT(codes); i++) {
        valid = codes[i] >= 0 && codes[i] <= UINT8_MAX && codes[i] == floor(codes[i]);
        values[i] = valid ? (float)codes[i] / UINT8_MAX : 0;
    }
    if (!valid) {
        return tb_fail(log, TB_BAD_INPUT,
                       "line %d: a colour is %zu whole numbers from 0 to 255, parted by spaces",
                       lines->number, channels);
    }
    add_color(stops, (tb_vec4){values[0], values[1], values[2], values[3]});
    return TB_OK;
}

static tb_status read_gimp(tb_lines *lines, tb_buffer *stops, tb_log *log) {
    size_t channels = 3;
    while (tb_lines_next(lines)) {
        if (tb_line_starts(lines, "Channels: RGBA")) { /* Aseprite's */
            channels = 4;
        } else if (!tb_line_starts(lines, "#") && !tb_line_starts(lines, "Name:") &&
                   !tb_line_starts(lines, "Columns:")) {
            TB_TRY(read_codes(lines, channels, stops, log));
        }
    }
    return TB_OK;
}

static tb_status read_jasc(tb_lines *lines, tb_buffer *stops, tb_log *log) {
    double count = -1;
    tb_lines_next(lines); /* the version */
    tb_lines_next(lines);
    tb_line_numbers(lines, &count, 1);
    size_t found = 0;
    for (; tb_lines_next(lines); found++) {
        TB_TRY(read_codes(lines, 3, stops, log));
    }
    if ((double)found != count) {
        return tb_fail(log, TB_BAD_INPUT,
                       "line 3 should count the %zu colours; the file is cut off or damaged",
                       found);
    }
    return TB_OK;
}

static bool at_comment(const tb_lines *lines) {
    return tb_line_starts(lines, ";") || tb_line_starts(lines, "//") ||
           tb_line_starts(lines, "# ") || (lines->line.size == 1 && tb_line_starts(lines, "#"));
}

static tb_status read_listed(tb_lines *lines, bool alpha_first, tb_buffer *stops, tb_log *log) {
    const size_t with_alpha = 8;
    while (lines->line.size > 0 && !at_comment(lines)) {
        tb_span before = lines->line;
        tb_vec4 color = {0};
        char place[32];
        tb_format(place, sizeof place, "line %d", lines->number);
        TB_TRY(tb_blame(log, tb_color_parse(&lines->line, &color, log), place));
        bool bare = before.size - lines->line.size == with_alpha && before.data[0] != '#';
        if (bare && !alpha_first) {
            return tb_fail(log, TB_BAD_INPUT,
                           "%s: '%.8s' may have its alpha first or last; write #rrggbbaa, or start "
                           "the file with Paint.NET's line, '; paint.net Palette File'",
                           place, before.data);
        }
        add_color(stops, bare ? (tb_vec4){color.y, color.z, color.w, color.x} : color);
        lines->line = tb_trim(lines->line);
        if (tb_line_starts(lines, ",")) {
            lines->line = tb_trim((tb_span){lines->line.data + 1, lines->line.size - 1});
        }
    }
    return TB_OK;
}

tb_status tb_palette_read(tb_lines *lines, tb_buffer *stops, tb_log *log) {
    if (tb_line_starts(lines, "GIMP Palette")) {
        TB_TRY(read_gimp(lines, stops, log));
    } else if (tb_line_starts(lines, "JASC-PAL")) {
        TB_TRY(read_jasc(lines, stops, log));
    } else {
        bool alpha_first = tb_line_starts(lines, ";");
        do {
            TB_TRY(read_listed(lines, alpha_first, stops, log));
        } while (tb_lines_next(lines));
    }
    if (stops->size == 0 && !stops->failed) {
        return tb_fail(log, TB_BAD_INPUT, "the palette has no colours; add one on each line");
    }
    return TB_OK;
}
