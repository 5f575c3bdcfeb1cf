/* Whole zlib streams, exactly as libdeflate makes and reads them. */
#ifndef TOONBAKE_FORMATS_DEFLATE_H
#define TOONBAKE_FORMATS_DEFLATE_H

#include "base/memory.h"

/* Appends the stream, and sees no cancel. Sets `packed->failed` if memory runs out. */
void tb_deflate(tb_span plain, int level, tb_buffer *packed);

/* A cancel ends the calls below at once. libdeflate may go on using their block from malloc, so a
 * cancel takes it, and leaves NULL. The status comes with no message. */

/* Appends the stream of the first `size` bytes of `*block`. A cancel also empties `packed`. */
tb_status tb_deflate_block(uint8_t **block, size_t size, int level, tb_buffer *packed);

/* Fills `size` bytes of `*block`, from `offset`. TB_BAD_INPUT if the stream is not just those. */
tb_status tb_inflate(tb_span packed, uint8_t **block, size_t offset, size_t size);

#endif
