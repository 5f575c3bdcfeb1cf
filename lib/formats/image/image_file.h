/* Image files as bytes: PNG, TGA, JPEG, BMP, EXR and PSD in; PNG, TGA, JPEG and EXR out. */
#ifndef TOONBAKE_FORMATS_IMAGE_IMAGE_FILE_H
#define TOONBAKE_FORMATS_IMAGE_IMAGE_FILE_H

#include "base/memory.h"
#include "image/image.h"

typedef enum tb_image_format { TB_PNG, TB_TGA, TB_JPEG, TB_EXR } tb_image_format;

/* The contents decide the format. Depth and channels are the file's; a palette becomes RGB(A). */
tb_status tb_image_decode(tb_span bytes, tb_image *image, tb_log *log);

/* The format to write, by the path's extension. */
tb_status tb_image_format_for(const char *path, tb_image_format *format, tb_log *log);

/* The format's depth that is nearest to `wanted` and, where it can be, loses nothing. */
tb_depth tb_image_format_depth(tb_image_format format, tb_depth wanted);

/* Appends the file, with its tags. The format must hold the image's depth. */
tb_status tb_image_encode(const tb_image *image, tb_image_format format, tb_buffer *file,
                          tb_log *log);

/* Appends a looping animated PNG of frames that agree in size, channels and depth. */
tb_status tb_animation_encode(const tb_image *frames, size_t count, int frames_per_second,
                              tb_buffer *file, tb_log *log);

#endif
