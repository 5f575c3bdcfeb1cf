/* Contact sheets of RGBA frames that agree in size and depth. */
#ifndef TOONBAKE_RENDER_SHEET_H
#define TOONBAKE_RENDER_SHEET_H

#include "image/image.h"

/* Writes a line of ASCII on a plate in the frame's top left corner, as far as it fits. */
void tb_label_frame(tb_image *frame, const char *text);

/* The number of columns that leaves the fewest empty cells in a sheet a little wider than high. */
int tb_sheet_columns(int count);

/* Lays the frames out in rows, with no gaps. */
tb_status tb_contact_sheet(const tb_image *frames, int count, int columns, tb_image *sheet,
                           tb_log *log);

#endif
