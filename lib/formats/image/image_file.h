/* What jobs need of image files, beyond the public calls. */
#ifndef TOONBAKE_FORMATS_IMAGE_IMAGE_FILE_H
#define TOONBAKE_FORMATS_IMAGE_IMAGE_FILE_H

#include "base/memory.h"
#include "image/image.h"
#include "toonbake/image_file.h"

/* The format's depth that is nearest to `wanted` and, where it can be, loses nothing. */
tb_depth tb_image_format_depth(tb_image_format format, tb_depth wanted);

/* Appends a looping animated PNG of frames that agree in size, channels and depth. */
tb_status tb_animation_encode(const tb_image *frames, size_t count, int frames_per_second,
                              tb_buffer *file, tb_log *log);

/* Appends a PNG that tb_image_decode has read, less every chunk but those of its pixels, which is
 * far quicker than encoding them again. False, with nothing appended, for any other file and for
 * all but plain 8-bit PNGs. */
bool tb_png_copy_bare(tb_span bytes, tb_buffer *file);

#endif
