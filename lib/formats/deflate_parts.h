/* One zlib stream from many threads. */
#ifndef TOONBAKE_FORMATS_DEFLATE_PARTS_H
#define TOONBAKE_FORMATS_DEFLATE_PARTS_H

#include "base/memory.h"

/* A stream under this size is not worth sharing out, and is deflated whole. */
#define TB_SMALL_STREAM ((size_t)128 << 10)

/* Gives the bytes of one of a stream's parts. Threads call it at once. False if it fails. */
typedef bool (*tb_part_source)(const void *context, size_t part, uint8_t *bytes);

/* Appends one zlib stream of `size` bytes, made in parallel from parts of `part_size`, at level 1.
 * A small stream gets `small_level`. Sets `packed->failed` if memory runs out. */
void tb_deflate_parts(tb_part_source source, const void *context, size_t size, size_t part_size,
                      int small_level, tb_buffer *packed);

#endif
