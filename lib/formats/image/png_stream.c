/* One zlib stream from many threads. libdeflate makes only whole streams, so pieces that are small
 * enough to be one block each are deflated apart, lose their "last block" bit, and are brought to a
 * byte's boundary by an empty stored block, as zlib's sync flush does (RFC 1951, 3.2.4).
 *
 * This is for PNG alone. ufbx, the FBX reader of Godot and Blender, refuses such a stream. */
#include "base/bytes.h"
#include "base/parallel.h"
#include "formats/deflate.h"
#include "formats/image/png_parts.h"

#include <libdeflate.h>
#include <stdlib.h>

#define PIECE 65535 /* the longest block of libdeflate's level 1 */
#define ADLER_BASE 65521
/* A stream under this size is deflated whole, at a level that takes a millisecond or two more. */
#define SMALL_STREAM ((size_t)128 << 10)
#define SMALL_LEVEL 4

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

static tb_status pack_whole(const tb_png_source *source, tb_buffer *packed, tb_log *log) {
    uint8_t *bytes = tb_alloc(source->size, 1);
    bool done = bytes != NULL;
    for (size_t part = 0; done && part * source->part_size < source->size; part++) {
        done = source->fill(source->context, part, bytes + part * source->part_size);
    }
    if (done) {
        tb_deflate((tb_span){bytes, source->size}, SMALL_LEVEL, packed);
    }
    free(bytes);
    return done && !packed->failed ? TB_OK : tb_out_of_memory(log);
}

typedef struct packing {
    const tb_png_source *source;
    packer *packers; /* by worker */
    packed_part *parts;
} packing;

static size_t size_of_part(const tb_png_source *source, size_t part) {
    size_t left = source->size - part * source->part_size;
    return left < source->part_size ? left : source->part_size;
}

static tb_status fill_and_pack(void *context, tb_range range, tb_log *log) {
    const packing *work = context;
    const tb_png_source *source = work->source;
    packer *self = &work->packers[range.worker];
    if (!self->deflater && !self->inflater && !self->bytes) {
        *self = (packer){libdeflate_alloc_compressor(1), libdeflate_alloc_decompressor(),
                         tb_alloc(source->part_size, 1)};
    }
    if (!self->deflater || !self->inflater || !self->bytes ||
        !source->fill(source->context, range.first, self->bytes)) {
        return tb_out_of_memory(log);
    }
    packed_part *part = &work->parts[range.first];
    pack_part(self, size_of_part(source, range.first), part);
    return part->blocks.failed ? tb_out_of_memory(log) : TB_OK;
}

static tb_status join_parts(const packing *work, uint32_t count, tb_buffer *packed, tb_log *log) {
    const uint16_t fastest_zlib_header = 0x7801;
    uint32_t adler = 1;
    tb_append_uint(packed, fastest_zlib_header, 2, true);
    for (uint32_t i = 0; i < count; i++) {
        TB_TRY(tb_carry_on(log));
        packed_part *part = &work->parts[i];
        tb_buffer_append(packed, part->blocks.data, part->blocks.size);
        tb_buffer_free(&part->blocks);
        adler = join_adlers(adler, part->adler, size_of_part(work->source, i));
    }
    tb_buffer_append(packed, last_block, sizeof last_block);
    tb_append_uint(packed, adler, 4, true);
    return packed->failed ? tb_out_of_memory(log) : TB_OK;
}

tb_status tb_png_pack_rows(const tb_png_source *source, tb_buffer *packed, tb_log *log) {
    if (source->size < SMALL_STREAM) {
        return pack_whole(source, packed, log);
    }
    uint32_t count = (uint32_t)((source->size + source->part_size - 1) / source->part_size);
    int workers = tb_worker_count();
    packing work = {source, tb_alloc_zeroed((size_t)workers, sizeof(packer)),
                    tb_alloc_zeroed(count, sizeof(packed_part))};
    if (!work.packers || !work.parts) {
        free(work.packers);
        free(work.parts);
        return tb_out_of_memory(log);
    }
    tb_status status = tb_parallel_tasks(count, 1, fill_and_pack, &work, log);
    status = status == TB_OK ? join_parts(&work, count, packed, log) : status;
    for (int i = 0; i < workers; i++) {
        libdeflate_free_compressor(work.packers[i].deflater);
        libdeflate_free_decompressor(work.packers[i].inflater);
        free(work.packers[i].bytes);
    }
    for (uint32_t i = 0; i < count; i++) {
        tb_buffer_free(&work.parts[i].blocks);
    }
    free(work.packers);
    free(work.parts);
    return status;
}
