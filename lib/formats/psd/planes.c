/* Channel data: raw, PackBits, and deflate with or without prediction. */
#include "base/kernel.h"
#include "base/session.h"
#include "formats/deflate.h"
#include "formats/psd/document.h"

#define PACKBITS_RATIO 64 /* two bytes stand for at most 128 */
#define PACKBITS_REACH 128

static size_t row_size(const psd_plane *plane) {
    return (size_t)(plane->box.right - plane->box.left) * plane->sample_size;
}

static uint64_t sum_counts(tb_span counts, size_t count_size) {
    uint64_t sum = 0;
    for (size_t at = 0; at < counts.size; at += count_size) {
        sum += tb_load_uint(counts.data + at, count_size, true);
    }
    return sum;
}

bool tb_psd_locate_planes(tb_span bytes, const psd_file *file, psd_box box, size_t count,
                          psd_plane *planes, size_t kept) {
    if (psd_box_is_empty(box)) {
        return true;
    }
    tb_reader reader = psd_reader(bytes);
    uint64_t compression = tb_read_uint(&reader, 2);
    size_t rows = (size_t)(box.bottom - box.top);
    psd_plane plane = {.box = box,
                       .compression = (psd_compression)compression,
                       .sample_size = tb_sample_size(file->depth),
                       .count_size = file->length_size / 2,
                       .stream_rows = rows * count};
    size_t size = rows * row_size(&plane);
    size_t counts_size = compression == PSD_RLE ? rows * plane.count_size : 0;
    tb_reader counts = psd_reader(tb_read_span(&reader, counts_size * count));
    tb_span stream = {bytes.data + reader.at, tb_reader_left(&reader)};
    bool fits = compression <= PSD_ZIP_PREDICTED;
    for (size_t i = 0; i < count; i++) {
        plane.counts = tb_read_span(&counts, counts_size);
        if (compression == PSD_RAW) {
            plane.data = tb_read_span(&reader, size);
        } else if (compression == PSD_RLE) {
            plane.data = tb_read_span(&reader, sum_counts(plane.counts, plane.count_size));
            fits &= size <= plane.data.size * PACKBITS_RATIO;
        } else {
            plane.data = stream;
            plane.skipped_rows = i * rows;
            fits &= size * count <= stream.size * TB_MAX_DEFLATE_RATIO;
        }
        if (i < kept) {
            planes[i] = plane;
        }
    }
    return fits && !reader.overrun;
}

/* `row` has PACKBITS_REACH spare bytes, so that a run is written at a fixed, inlined size. */
TB_KERNEL static bool unpack_bits(tb_span packed, uint8_t *row, size_t size) {
    size_t filled = 0;
    for (size_t at = 0; filled < size && at + 1 < packed.size;) {
        size_t header = packed.data[at++];
        if (header > PACKBITS_REACH) {
            for (size_t i = 0, value = packed.data[at++]; i < PACKBITS_REACH; i++) {
                row[filled + i] = (uint8_t)value;
            }
            filled += 2 * PACKBITS_REACH + 1 - header;
        } else if (header < PACKBITS_REACH) {
            if (header >= packed.size - at) {
                return false;
            }
            memcpy(row + filled, packed.data + at, header + 1);
            filled += header + 1;
            at += header + 1;
        }
    }
    return filled >= size;
}

TB_INLINE void swap_as(const uint8_t *stored, uint8_t *row, size_t size, size_t sample_size) {
#pragma omp simd
    for (size_t at = 0; at < size; at += sample_size) {
        uint64_t bits = tb_load_uint(stored + at, sample_size, false);
        bits = sample_size == 2 ? __builtin_bswap16(bits) : __builtin_bswap32(bits);
        tb_store_uint(row + at, bits, sample_size, false);
    }
}

/* `row` may be `stored`. */
TB_KERNEL static void swap_samples(const uint8_t *stored, uint8_t *row, size_t size,
                                   size_t sample_size) {
    if (sample_size == 2) {
        swap_as(stored, row, size, 2);
    } else {
        swap_as(stored, row, size, 4);
    }
}

/* Each value is stored as its step from the last. Floats are stepped by the byte, after all of a
 * row's first bytes are put before its second ones. */
static void undo_prediction(const uint8_t *stored, uint8_t *row, size_t size, size_t sample_size) {
    uint64_t sum = 0;
    if (sample_size == 2) {
        for (size_t at = 0; at < size; at += 2) {
            sum += tb_load_uint(stored + at, 2, true);
            tb_store_uint(row + at, sum, 2, false);
        }
        return;
    }
    for (size_t byte = sample_size; byte-- > 0;) {
        for (size_t at = byte; at < size; at += sample_size) {
            sum += *stored++;
            row[at] = (uint8_t)sum;
        }
    }
}

static tb_status start(const psd_plane *plane, psd_cursor *cursor, tb_arena *arena, tb_log *log) {
    cursor->row = tb_arena_alloc(arena, row_size(plane) + PACKBITS_REACH, 1);
    cursor->packed = psd_reader(plane->data);
    if (plane->compression < PSD_ZIP) {
        return cursor->row ? TB_OK : tb_out_of_memory(log);
    }
    size_t size = row_size(plane) * plane->stream_rows;
    if (size > TB_MAX_BYTES) {
        return tb_fail(log, TB_UNSUPPORTED, "a channel is over the limit of 2 GiB; crop the PSD");
    }
    uint8_t *rows = tb_alloc(size, 1);
    tb_status status = rows ? tb_inflate(plane->data, &rows, 0, size) : TB_OUT_OF_MEMORY;
    cursor->inflated = tb_arena_adopt(arena, rows);
    TB_TRY(tb_carry_on(log));
    if (status == TB_BAD_INPUT) {
        return psd_damaged(log, "its pixels");
    }
    return status == TB_OK && cursor->row && cursor->inflated ? TB_OK : tb_out_of_memory(log);
}

tb_status tb_psd_plane_row(const psd_plane *plane, psd_cursor *cursor, int y, tb_arena *arena,
                           const uint8_t **samples, tb_log *log) {
    if (!cursor->row) {
        TB_TRY(start(plane, cursor, arena, log));
    }
    size_t size = row_size(plane);
    int row = y - plane->box.top;
    const uint8_t *stored = cursor->row;
    if (plane->compression == PSD_RLE) {
        tb_span packed = {0};
        for (; cursor->next_row <= row; cursor->next_row++) {
            const uint8_t *count = plane->counts.data + cursor->next_row * plane->count_size;
            packed = tb_read_span(&cursor->packed, tb_load_uint(count, plane->count_size, true));
        }
        if (!unpack_bits(packed, cursor->row, size)) {
            return psd_damaged(log, "its pixels");
        }
    } else {
        const uint8_t *rows = plane->compression == PSD_RAW ? plane->data.data : cursor->inflated;
        stored = rows + (plane->skipped_rows + row) * size;
    }
    *samples = cursor->row;
    if (plane->compression == PSD_ZIP_PREDICTED) {
        undo_prediction(stored, cursor->row, size, plane->sample_size);
    } else if (plane->sample_size > 1) {
        swap_samples(stored, cursor->row, size, plane->sample_size);
    } else {
        *samples = stored;
    }
    return TB_OK;
}

TB_INLINE void weave(const uint8_t *const planes[4], uint8_t *restrict texels, size_t count,
                     size_t channels, size_t size) {
    const uint8_t *const sources[4] = {planes[0], planes[1], planes[2], planes[3]};
    for (size_t x = 0; x < count; x++) {
        for (size_t c = 0; c < channels; c++) {
            memcpy(texels + (x * channels + c) * size, sources[c] + x * size, size);
        }
    }
}

TB_INLINE void weave_size(const uint8_t *const planes[4], uint8_t *texels, size_t count,
                          size_t channels, size_t size) {
    if (channels == 1) {
        weave(planes, texels, count, 1, size);
    } else if (channels == 2) {
        weave(planes, texels, count, 2, size);
    } else if (channels == 3) {
        weave(planes, texels, count, 3, size);
    } else {
        weave(planes, texels, count, 4, size);
    }
}

/* Spelling out each layout lets the compiler turn it into shuffles. */
TB_KERNEL static void interleave(const uint8_t *const planes[4], uint8_t *texels, size_t count,
                                 size_t channels, size_t size) {
    if (size == 1) {
        weave_size(planes, texels, count, channels, 1);
    } else if (size == 2) {
        weave_size(planes, texels, count, channels, 2);
    } else {
        weave_size(planes, texels, count, channels, 4);
    }
}

void tb_psd_interleave(const uint8_t *const rows[4], tb_image *image, int x, int y, int count) {
    size_t size = tb_sample_size(image->depth);
    size_t channels = (size_t)image->channels;
    interleave(rows, (uint8_t *)tb_image_row(image, y) + x * size * channels, (size_t)count,
               channels, size);
}

static tb_status copy_planes(const psd_plane *planes, psd_box box, tb_image *image, tb_arena *arena,
                             tb_log *log) {
    size_t size = tb_sample_size(image->depth);
    size_t count = (size_t)(box.right - box.left);
    uint8_t *opaque = tb_arena_alloc(arena, count, size);
    if (!opaque) {
        return tb_out_of_memory(log);
    }
    for (size_t x = 0; x < count; x++) {
        tb_samples_store(opaque + x * size, image->depth, &(float){1}, 1);
    }
    psd_cursor cursors[4] = {0};
    for (int y = box.top; y < box.bottom; y++) {
        TB_TRY(tb_carry_on(log));
        const uint8_t *rows[4] = {opaque, opaque, opaque, opaque};
        for (int c = 0; c < image->channels; c++) {
            bool is_alpha = tb_image_has_alpha(image) && c == image->channels - 1;
            const psd_plane *plane = &planes[is_alpha ? PSD_ALPHA : c];
            if (!psd_box_is_empty(plane->box)) {
                TB_TRY(tb_psd_plane_row(plane, &cursors[c], y, arena, &rows[c], log));
                rows[c] += (box.left - plane->box.left) * size;
            }
        }
        tb_psd_interleave(rows, image, box.left, y, (int)count);
    }
    return TB_OK;
}

tb_status tb_psd_copy_planes(const psd_plane *planes, psd_box box, tb_image *image, tb_log *log) {
    tb_arena arena = {0};
    tb_status status = psd_box_is_empty(box) ? TB_OK : copy_planes(planes, box, image, &arena, log);
    tb_arena_free(&arena);
    return status;
}
