/* The image codecs behind toonbake/image_file.h. */
#ifndef TOONBAKE_FORMATS_IMAGE_CODECS_H
#define TOONBAKE_FORMATS_IMAGE_CODECS_H

#include "formats/image/image_file.h"

#define TB_PNG_SIGNATURE "\x89PNG\r\n\x1A\n"

tb_status tb_png_decode(tb_span bytes, tb_image *image, tb_log *log);
tb_status tb_exr_decode(tb_span bytes, tb_image *image, tb_log *log);
tb_status tb_jpeg_decode(tb_span bytes, tb_image *image, tb_log *log);
tb_status tb_psd_decode(tb_span bytes, tb_image *image, tb_log *log);
tb_status tb_dds_decode(tb_span bytes, tb_image *image, tb_log *log);
tb_status tb_bmp_decode(tb_span bytes, tb_image *image, tb_log *log);

/* TGA has no signature, so this judges by the header's values. */
bool tb_looks_like_tga(tb_span bytes);
tb_status tb_tga_decode(tb_span bytes, tb_image *image, tb_log *log);

tb_status tb_png_encode(const tb_image *image, tb_buffer *file, tb_log *log);
tb_status tb_tga_encode(const tb_image *image, tb_buffer *file, tb_log *log);
tb_status tb_jpeg_encode(const tb_image *image, tb_buffer *file, tb_log *log);
tb_status tb_exr_encode(const tb_image *image, tb_buffer *file, tb_log *log);

/* Decodes with stb_image, once the caller has checked the header's size. `name` is the format's. */
tb_status tb_decode_with_stb(tb_span bytes, const char *name, tb_image *image, tb_log *log);

#define tb_cut_off(log, name)                                                                      \
    tb_fail(log, TB_BAD_INPUT, "the %s is cut off; copy or save it again", name)

#endif
