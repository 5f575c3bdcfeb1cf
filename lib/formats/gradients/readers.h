/* The readers behind tb_gradient_file_decode, and the lines that the text formats are made of. */
#ifndef TOONBAKE_FORMATS_GRADIENT_READERS_H
#define TOONBAKE_FORMATS_GRADIENT_READERS_H

#include "formats/gradients/gradient_file.h"

typedef struct tb_lines {
    tb_span rest;
    tb_span line; /* without the spaces around it */
    int number;
} tb_lines;

/* Moves to the next line that is not blank. False at the end. */
bool tb_lines_next(tb_lines *lines);

/* Whether the line starts with `word`, in any letter case. */
bool tb_line_starts(const tb_lines *lines, const char *word);

/* Takes up to `most` numbers, parted by spaces, off the start of the line, and returns how many. */
size_t tb_line_numbers(tb_lines *lines, double *numbers, size_t most);

/* These append tb_stop items, and start with `lines` on the file's first. */
tb_status tb_ggr_read(tb_lines *lines, tb_buffer *stops, tb_log *log);
tb_status tb_palette_read(tb_lines *lines, tb_buffer *stops, tb_log *log);

tb_status tb_grd_read(tb_span bytes, tb_arena *arena, tb_gradient_file *file, tb_log *log);

#endif
