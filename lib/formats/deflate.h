/* Whole zlib streams, exactly as libdeflate makes and reads them, in calls that a cancel ends at
 * once. Such a call may go on using its block from malloc, so a cancel takes that block and sets
 * the caller's pointer to NULL. The status comes with no message. */
#ifndef TOONBAKE_FORMATS_DEFLATE_H
#define TOONBAKE_FORMATS_DEFLATE_H

#include "base/memory.h"

/* Appends the stream of the first `size` bytes of `*block`. */
tb_status tb_deflate(uint8_t **block, size_t size, int level, tb_buffer *packed);

/* Fills `size` bytes of `*block`, from `offset`. TB_BAD_INPUT if the stream is not just those. */
tb_status tb_inflate(tb_span packed, uint8_t **block, size_t offset, size_t size);

#endif
