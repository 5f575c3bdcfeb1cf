/* What the PNG reader's and writer's files share. */
#ifndef TOONBAKE_FORMATS_IMAGE_PNG_PARTS_H
#define TOONBAKE_FORMATS_IMAGE_PNG_PARTS_H

#include "base/memory.h"

enum { TB_PNG_NONE, TB_PNG_SUB, TB_PNG_UP, TB_PNG_AVERAGE, TB_PNG_PAETH };

/* Inflates and unfilters rows that are not interlaced, with `texel` bytes to a texel. Returns them
 * without gaps, to release with free(); NULL if the data is not just those rows, or
 * after a cancel. */
uint8_t *tb_png_unpack_rows(tb_span packed, size_t row_size, int height, size_t texel);

/* An image's filtered rows, which come in parts. */
typedef struct tb_png_source {
    bool (*fill)(const void *context, size_t part, uint8_t *bytes); /* false: out of memory */
    const void *context;
    size_t size;
    size_t part_size;
} tb_png_source;

/* Appends their zlib stream. */
tb_status tb_png_pack_rows(const tb_png_source *source, tb_buffer *packed, tb_log *log);

#endif
