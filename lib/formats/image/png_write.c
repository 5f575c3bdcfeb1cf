/* PNG and animated PNG, at 8 and 16 bits, with tags. */
#include "base/bytes.h"
#include "base/kernel.h"
#include "base/parallel.h"
#include "conventions/tag.h"
#include "formats/image/codecs.h"
#include "formats/image/png_parts.h"

#include <libdeflate.h>
#include <stdlib.h>

#define STRIP 16                      /* rows that share a filter */
#define MARGIN 8                      /* zeros before a row, for the texel left of its first */
#define PART_SIZE ((size_t)240 << 10) /* what a thread filters and deflates within its cache */
#define LARGEST_CHUNK ((size_t)1 << 30)

TB_INLINE uint8_t paeth(int16_t left, int16_t up, int16_t corner) {
    int16_t to_left = (int16_t)abs(up - corner);
    int16_t to_up = (int16_t)abs(left - corner);
    int16_t to_corner = (int16_t)abs(left + up - 2 * corner);
    int16_t other = (int16_t)(to_up <= to_corner ? up : corner);
    return (uint8_t)(((to_left <= to_up) & (to_left <= to_corner)) ? left : other);
}

TB_KERNEL static void filter_row(int filter, const uint8_t *row, const uint8_t *above, size_t size,
                                 size_t texel, uint8_t *restrict out) {
    const uint8_t *left = row - texel;
    const uint8_t *corner = above - texel;
    if (filter == TB_PNG_PAETH) {
        for (size_t i = 0; i < size; i++) {
            out[i] = (uint8_t)(row[i] - paeth(left[i], above[i], corner[i]));
        }
        return;
    }
    const uint8_t *guess = filter == TB_PNG_SUB ? left : above;
    for (size_t i = 0; i < size; i++) {
        out[i] = (uint8_t)(row[i] - guess[i]);
    }
}

TB_KERNEL static uint32_t row_cost(const uint8_t *filtered, size_t size) {
    uint32_t cost = 0;
    for (size_t i = 0; i < size; i++) {
        cost += (uint32_t)abs((int8_t)filtered[i]);
    }
    return cost;
}

TB_KERNEL static void load_row(const tb_image *image, int y, uint8_t *restrict row) {
    size_t size = tb_image_row_size(image);
    if (y < 0) {
        memset(row, 0, size);
    } else if (image->depth == TB_U8) {
        memcpy(row, tb_image_row(image, y), size);
    } else {
        const uint8_t *samples = tb_image_row(image, y);
        for (size_t i = 0; i < size; i += 2) {
            row[i] = samples[i + 1];
            row[i + 1] = samples[i];
        }
    }
}

static int cheapest_filter(const uint8_t *row, const uint8_t *above, size_t size, size_t texel,
                           uint8_t *scratch) {
    static const int filters[] = {TB_PNG_UP, TB_PNG_SUB, TB_PNG_PAETH};
    int best = TB_PNG_UP;
    uint32_t least = UINT32_MAX;
    for (size_t i = 0; i < TB_COUNT(filters); i++) {
        filter_row(filters[i], row, above, size, texel, scratch);
        uint32_t cost = row_cost(scratch, size);
        best = cost < least ? filters[i] : best;
        least = cost < least ? cost : least;
    }
    return best;
}

static bool filter_strip(const tb_image *image, int top, uint8_t *out) {
    size_t size = tb_image_row_size(image);
    size_t texel = size / (size_t)image->width;
    uint8_t *pair = tb_alloc_zeroed(2, MARGIN + size);
    if (!pair) {
        return false;
    }
    uint8_t *lines[2] = {pair + MARGIN, pair + MARGIN + size + MARGIN};
    int bottom = tb_min_int(top + STRIP, image->height);
    load_row(image, (top + bottom) / 2, lines[0]);
    load_row(image, (top + bottom) / 2 - 1, lines[1]);
    int filter = cheapest_filter(lines[0], lines[1], size, texel, out);
    load_row(image, top - 1, lines[1]); /* `top` is even */
    for (int y = top; y < bottom; y++, out += size + 1) {
        load_row(image, y, lines[y % 2]);
        out[0] = (uint8_t)filter;
        filter_row(filter, lines[y % 2], lines[1 - y % 2], size, texel, out + 1);
    }
    free(pair);
    return true;
}

static int rows_in_part(const tb_image *image) {
    return STRIP * tb_max_int((int)(PART_SIZE / (STRIP * (tb_image_row_size(image) + 1))), 1);
}

static bool filter_part(const void *context, size_t part, uint8_t *bytes) {
    const tb_image *image = context;
    int top = (int)part * rows_in_part(image);
    int bottom = tb_min_int(top + rows_in_part(image), image->height);
    bool filtered = true;
    for (int y = top; filtered && y < bottom; y += STRIP) {
        filtered =
            filter_strip(image, y, bytes + (size_t)(y - top) * (tb_image_row_size(image) + 1));
    }
    return filtered;
}

static tb_status pack_pixels(const tb_image *image, tb_buffer *packed, tb_log *log) {
    size_t line = tb_image_row_size(image) + 1;
    tb_png_source source = {filter_part, image, line * (size_t)image->height,
                            line * (size_t)rows_in_part(image)};
    return tb_png_pack_rows(&source, packed, log);
}

static size_t begin_chunk(tb_buffer *file, const char *type) {
    tb_append_uint(file, 0, 4, true);
    tb_buffer_append(file, type, 4);
    return file->size;
}

static void end_chunk(tb_buffer *file, size_t start) {
    if (!file->failed) {
        size_t size = file->size - start;
        tb_store_uint(file->data + start - 8, size, 4, true);
        tb_append_uint(file, libdeflate_crc32(0, file->data + start - 4, size + 4), 4, true);
    }
}

static void write_header(const tb_image *image, tb_buffer *file) {
    static const uint8_t type_by_channels[] = {0, 0, 4, 2, 6};
    tb_buffer_print(file, "%s", TB_PNG_SIGNATURE);
    size_t chunk = begin_chunk(file, "IHDR");
    tb_append_uint(file, (uint64_t)image->width, 4, true);
    tb_append_uint(file, (uint64_t)image->height, 4, true);
    tb_append_uint(file, 8 * tb_sample_size(image->depth), 1, true);
    tb_append_uint(file, type_by_channels[image->channels], 1, true);
    tb_append_uint(file, 0, 3, true);
    end_chunk(file, chunk);
    if (image->transfer == TB_SRGB) {
        chunk = begin_chunk(file, "sRGB");
        tb_append_uint(file, 0, 1, true); /* the perceptual intent */
        end_chunk(file, chunk);
    }
    tb_tag tag = tb_tag_with_curve(image);
    if (tag.text[0]) {
        chunk = begin_chunk(file, "tEXt");
        tb_buffer_append(file, TB_TAG_KEY, sizeof TB_TAG_KEY);
        tb_buffer_print(file, "%s", tag.text);
        end_chunk(file, chunk);
    }
}

/* `sequence` numbers the chunks of an animation's later frames, and is NULL for a first image. */
static void write_pixels(const tb_buffer *packed, uint32_t *sequence, tb_buffer *file) {
    for (size_t done = 0; done < packed->size; done += LARGEST_CHUNK) {
        size_t left = packed->size - done;
        size_t chunk = begin_chunk(file, sequence ? "fdAT" : "IDAT");
        if (sequence) {
            tb_append_uint(file, (*sequence)++, 4, true);
        }
        tb_buffer_append(file, packed->data + done, left < LARGEST_CHUNK ? left : LARGEST_CHUNK);
        end_chunk(file, chunk);
    }
}

tb_status tb_png_encode(const tb_image *image, tb_buffer *file, tb_log *log) {
    tb_buffer packed = {0};
    tb_status status = pack_pixels(image, &packed, log);
    write_header(image, file);
    write_pixels(&packed, NULL, file);
    end_chunk(file, begin_chunk(file, "IEND"));
    tb_buffer_free(&packed);
    return status;
}

static void write_frame_control(const tb_image *frame, int frames_per_second, uint32_t sequence,
                                tb_buffer *file) {
    size_t chunk = begin_chunk(file, "fcTL");
    tb_append_uint(file, sequence, 4, true);
    tb_append_uint(file, (uint64_t)frame->width, 4, true);
    tb_append_uint(file, (uint64_t)frame->height, 4, true);
    tb_append_uint(file, 0, 8, true); /* the offsets */
    tb_append_uint(file, 1, 2, true);
    tb_append_uint(file, (uint64_t)frames_per_second, 2, true);
    tb_append_uint(file, 0, 2, true); /* each frame replaces the last */
    end_chunk(file, chunk);
}

typedef struct animation {
    const tb_image *frames;
    tb_buffer *packed;
} animation;

static tb_status pack_frame(void *context, tb_range range, tb_log *log) {
    const animation *self = context;
    return pack_pixels(&self->frames[range.first], &self->packed[range.first], log);
}

tb_status tb_animation_encode(const tb_image *frames, size_t count, int frames_per_second,
                              tb_buffer *file, tb_log *log) {
    animation work = {frames, tb_alloc_zeroed(count, sizeof(tb_buffer))};
    if (!work.packed) {
        return tb_out_of_memory(log);
    }
    tb_status status = tb_parallel_tasks((uint32_t)count, 1, pack_frame, &work, log);
    write_header(&frames[0], file);
    size_t chunk = begin_chunk(file, "acTL");
    tb_append_uint(file, count, 4, true);
    tb_append_uint(file, 0, 4, true); /* loops for ever */
    end_chunk(file, chunk);
    uint32_t sequence = 0;
    for (size_t i = 0; i < count; i++) {
        write_frame_control(&frames[i], frames_per_second, sequence++, file);
        write_pixels(&work.packed[i], i > 0 ? &sequence : NULL, file);
        tb_buffer_free(&work.packed[i]);
    }
    free(work.packed);
    end_chunk(file, begin_chunk(file, "IEND"));
    return status == TB_OK && file->failed ? tb_out_of_memory(log) : status;
}
