/* libdeflate makes only whole streams, so pieces that are small
 * enough to be one block each are deflated apart, lose their "last block" bit, and are brought to a
 * byte's boundary by an empty stored block, as zlib's sync flush does (RFC 1951, 3.2.4). */
#include "formats/deflate_parts.h"

#include "base/bytes.h"

#include <libdeflate.h>
#include <stdlib.h>

#define PIECE 65535 /* the longest block of libdeflate's level 1 */
#define ADLER_BASE 65521

static const uint8_t empty_lengths[] = {0x00, 0x00, 0xFF, 0xFF};
static const uint8_t last_block[] = {0x01, 0x00, 0x00, 0xFF, 0xFF};

typedef struct packer {
    struct libdeflate_compressor *deflater;
    struct libdeflate_decompressor *inflater;
    uint8_t *bytes;
} packer;

typedef struct packed_part {
    tb_buffer blocks;
    uint32_t adler;
} packed_part;

/* The stored block's three header bits are zeros. Whether the padding of the piece's last byte has
 * room for them shows only by inflating it, which writes the same bytes over `bytes`. */
static void end_piece(packer *self, size_t start, uint8_t *bytes, size_t size, tb_buffer *out) {
    const uint8_t header_bits = 0xE0;
    size_t end = out->size;
    bool fits = !(out->data[end - 1] & header_bits);
    tb_buffer_append(out, empty_lengths, sizeof empty_lengths);
    tb_buffer_append(out, last_block, sizeof last_block);
    fits = fits && !out->failed &&
           libdeflate_deflate_decompress(self->inflater, out->data + start, out->size - start,
                                         bytes, size, NULL) == LIBDEFLATE_SUCCESS;
    if (!out->failed) {
        out->size = end;
        tb_buffer_append(out, "", fits ? 0 : 1);
        tb_buffer_append(out, empty_lengths, sizeof empty_lengths);
    }
}

static void pack_part(packer *self, size_t size, packed_part *part) {
    tb_buffer *out = &part->blocks;
    part->adler = libdeflate_adler32(1, self->bytes, size);
    size_t longest = PIECE;
    for (size_t done = 0; done < size;) {
        size_t pieces = (size - done + longest - 1) / longest;
        size_t piece = (size - done + pieces - 1) / pieces;
        size_t room = libdeflate_deflate_compress_bound(self->deflater, piece);
        if (out->failed || !tb_buffer_reserve(out, room)) {
            return;
        }
        size_t start = out->size;
        size_t packed = libdeflate_deflate_compress(self->deflater, self->bytes + done, piece,
                                                    out->data + start, room);
        if (!(out->data[start] & 1)) { /* it took several blocks */
            longest = (piece + 1) / 2;
            continue;
        }
        out->data[start] &= (uint8_t)~1U;
        out->size += packed;
        end_piece(self, start, self->bytes + done, piece, out);
        done += piece;
    }
}

/* The checksum of two runs of bytes, from their own. */
static uint32_t join_adlers(uint32_t first, uint32_t second, size_t second_size) {
    uint64_t carried = (first & UINT16_MAX) + ADLER_BASE - 1;
    uint64_t sum = (carried + (second & UINT16_MAX)) % ADLER_BASE;
    uint64_t sums = (first >> 16) + (second >> 16) + carried * (second_size % ADLER_BASE);
    return (uint32_t)(sums % ADLER_BASE << 16 | sum);
}

static void deflate_small(tb_part_source source, const void *context, size_t size, size_t part_size,
                          int level, tb_buffer *packed) {
    uint8_t *bytes = tb_alloc(size, 1);
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(level);
    bool ready = bytes && deflater;
    for (size_t part = 0; ready && part * part_size < size; part++) {
        ready = source(context, part, bytes + part * part_size);
    }
    size_t room = ready ? libdeflate_zlib_compress_bound(deflater, size) : 0;
    if (ready && tb_buffer_reserve(packed, room)) {
        packed->size +=
            libdeflate_zlib_compress(deflater, bytes, size, packed->data + packed->size, room);
    }
    packed->failed |= !ready;
    libdeflate_free_compressor(deflater);
    free(bytes);
}

void tb_deflate_parts(tb_part_source source, const void *context, size_t size, size_t part_size,
                      int small_level, tb_buffer *packed) {
    if (size < TB_SMALL_STREAM) {
        deflate_small(source, context, size, part_size, small_level, packed);
        return;
    }
    size_t count = (size + part_size - 1) / part_size;
    size_t last_size = size - (count - 1) * part_size;
    packed_part *parts = tb_alloc_zeroed(count, sizeof *parts);
    bool done = parts != NULL;
    count = parts ? count : 0;
#pragma omp parallel reduction(&& : done) if (count > 2)
    {
        packer self = {libdeflate_alloc_compressor(1), libdeflate_alloc_decompressor(),
                       tb_alloc(part_size, 1)};
#pragma omp for schedule(dynamic)
        for (size_t i = 0; i < count; i++) {
            done = done && self.deflater && self.inflater && self.bytes &&
                   source(context, i, self.bytes);
            if (done) {
                pack_part(&self, i + 1 < count ? part_size : last_size, &parts[i]);
            }
        }
        libdeflate_free_compressor(self.deflater);
        libdeflate_free_decompressor(self.inflater);
        free(self.bytes);
    }
    const uint16_t fastest_zlib_header = 0x7801;
    uint32_t adler = 1;
    tb_append_uint(packed, fastest_zlib_header, 2, true);
    for (size_t i = 0; i < count; i++) {
        done = done && !parts[i].blocks.failed;
        tb_buffer_append(packed, parts[i].blocks.data, parts[i].blocks.size);
        adler = join_adlers(adler, parts[i].adler, i + 1 < count ? part_size : last_size);
        tb_buffer_free(&parts[i].blocks);
    }
    tb_buffer_append(packed, last_block, sizeof last_block);
    tb_append_uint(packed, adler, 4, true);
    packed->failed |= !done;
    free(parts);
}
