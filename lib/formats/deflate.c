#include "formats/deflate.h"

#include <libdeflate.h>

void tb_deflate(tb_span plain, int level, tb_buffer *packed) {
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(level);
    size_t room = deflater ? libdeflate_zlib_compress_bound(deflater, plain.size) : 0;
    if (deflater && tb_buffer_reserve(packed, room)) {
        packed->size += libdeflate_zlib_compress(deflater, plain.data, plain.size,
                                                 packed->data + packed->size, room);
    }
    packed->failed |= !deflater;
    libdeflate_free_compressor(deflater);
}
