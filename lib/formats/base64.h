/* Bytes as text, by RFC 4648. Both ways append, and set the buffer's `failed` if memory runs out.
 */
#ifndef TOONBAKE_FORMATS_BASE64_H
#define TOONBAKE_FORMATS_BASE64_H

#include "base/memory.h"

/* Passes over white space, and stops at the padding. False at any other stray character. */
bool tb_base64_decode(tb_span text, tb_buffer *bytes);

/* The pieces count as one run of bytes. */
void tb_base64_encode(const tb_span *pieces, size_t count, tb_buffer *text);

#endif
