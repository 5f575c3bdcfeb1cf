/* Image files as bytes: PNG, TGA, JPEG, BMP, EXR, DDS and PSD in; PNG, TGA, JPEG and EXR out. */
#ifndef TOONBAKE_IMAGE_FILE_H
#define TOONBAKE_IMAGE_FILE_H

#include "toonbake/image.h"

TB_BEGIN_C

typedef enum tb_image_format { TB_PNG, TB_TGA, TB_JPEG, TB_EXR } tb_image_format;

/* The contents decide the format. Depth and channels are the file's; a palette becomes RGB(A). */
TB_API tb_status tb_image_decode(tb_span bytes, tb_image *image, tb_log *log);

/* The format to write, by the path's extension. */
TB_API tb_status tb_image_format_for(const char *path, tb_image_format *format, tb_log *log);

/* Appends the file, with its tags. The format must hold the image's depth. */
TB_API tb_status tb_image_encode(const tb_image *image, tb_image_format format, tb_buffer *file,
                                 tb_log *log);

TB_END_C

#endif
