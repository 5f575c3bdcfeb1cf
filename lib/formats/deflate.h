/* One zlib stream, exactly as libdeflate makes it. Streams that are spliced from pieces are valid,
 * but ufbx, the FBX reader of Godot and Blender, refuses them. So threads share whole streams. */
#ifndef TOONBAKE_FORMATS_DEFLATE_H
#define TOONBAKE_FORMATS_DEFLATE_H

#include "base/memory.h"

/* Appends the stream. Sets `packed->failed` if memory runs out. */
void tb_deflate(tb_span plain, int level, tb_buffer *packed);

#endif
