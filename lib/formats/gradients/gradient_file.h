/* Gradient and palette files as bytes. */
#ifndef TOONBAKE_FORMATS_GRADIENTS_GRADIENT_FILE_H
#define TOONBAKE_FORMATS_GRADIENTS_GRADIENT_FILE_H

#include "image/gradient.h"

typedef struct tb_gradient_file {
    tb_gradient *gradients; /* one with no colours cannot be drawn: it is noise, or uses inks */
    size_t count;           /* at least 1, and more only from a .grd */
    bool palette;           /* its colours are evenly spread stops */
} tb_gradient_file;

/* Whether the extension is one of .ggr, .grd, .gpl, .pal, .hex and .txt. */
bool tb_is_gradient_path(const char *path);

/* Reads a GIMP gradient or palette, Photoshop gradients, a JASC or Paint.NET palette, or a list of
 * CSS colours. The contents decide the format. All of the result lives in `arena`. */
tb_status tb_gradient_file_decode(tb_span bytes, tb_arena *arena, tb_gradient_file *file,
                                  tb_log *log);

#endif
