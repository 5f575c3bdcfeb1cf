/* From a decoded image to a texture with mipmaps. */
#include "render/texture.h"

#include "base/bytes.h"
#include "base/parallel.h"
#include "image/color.h"

#include <stdlib.h>
#include <string.h>

#define WIDE_MAX 65535
#define STRIP_LEVELS 4
#define STRIP (1 << STRIP_LEVELS) /* rows of the full size */
#define RUN 8 /* halved texels that are copied at once where they repeat the last so many */

static int level_side(int side, int level) {
    return tb_max_int(side >> level, 1);
}

static size_t level_samples(const tb_image *image, int level) {
    return (size_t)4 * level_side(image->width, level) * level_side(image->height, level);
}

static tb_status make_linear(tb_image *image, tb_depth depth, bool srgb, tb_log *log) {
    tb_image copy = {0};
    TB_TRY(tb_image_convert(image, 4, depth, &copy, log));
    tb_image_free(image);
    *image = copy;
    float *row = tb_alloc((size_t)8 * image->width, sizeof *row);
    if (!row) {
        return tb_out_of_memory(log);
    }
    float *stored = row + (size_t)4 * image->width;
    for (int y = 0; srgb && y < image->height && !tb_cancelled(); y++) {
        tb_image_load_row(image, y, row);
        tb_image_load_row(image, y, stored);
        tb_srgb_to_linear_all(row, (size_t)4 * image->width);
        for (int x = 0; x < image->width; x++) {
            row[4 * x + 3] = stored[4 * x + 3];
        }
        tb_image_store_row(image, y, row);
    }
    free(row);
    return tb_carry_on(log);
}

/* The mean of four texels of bytes. `step` is 0 in an image that is one texel wide. */
TB_INLINE void halve_texels(const uint8_t *first, const uint8_t *second, int channels, int step,
                            const uint16_t *table, int count, uint16_t *restrict halved) {
#pragma omp simd if (simd : 0) /* table look-ups are slower in vectors */
    for (ptrdiff_t x = 0; x < count; x++) {
        const uint8_t *upper = first + 2 * channels * x;
        const uint8_t *lower = second + 2 * channels * x;
        uint16_t *out = halved + 4 * x;
        for (int c = 0; c < 3; c++) {
            int at = channels >= 3 ? c : 0;
            int sum = table[upper[at]] + table[upper[at + step]] + table[lower[at]] +
                      table[lower[at + step]];
            out[c] = (uint16_t)((sum + 2) >> 2);
        }
        int at = channels - 1;
        int alpha = upper[at] + upper[at + step] + lower[at] + lower[at + step];
        out[3] = (uint16_t)(channels % 2 ? WIDE_MAX : (alpha * (WIDE_MAX / 255) + 2) >> 2);
    }
}

/* Whether the bytes are the same as those before them. `size` is a multiple of 8. */
TB_INLINE bool repeats(const uint8_t *bytes, size_t size) {
    uint64_t differing = 0;
    for (size_t i = 0; i < size; i += sizeof differing) {
        differing |= tb_load_uint(bytes + i, sizeof differing, false) ^
                     tb_load_uint(bytes + i - size, sizeof differing, false);
    }
    return differing == 0;
}

/* Much of a toon texture is flat. */
TB_INLINE void halve_runs(const uint8_t *upper, const uint8_t *lower, int channels,
                          const uint16_t *table, int count, uint16_t *out) {
    size_t size = (size_t)2 * RUN * channels;
    for (int x = 0; x < count; x += RUN, upper += size, lower += size, out += (size_t)4 * RUN) {
        if (x > 0 && x + RUN <= count && repeats(upper, size) && repeats(lower, size)) {
            memcpy(out, out - (size_t)4 * RUN, sizeof *out * 4 * RUN);
        } else {
            halve_texels(upper, lower, channels, channels, table, tb_min_int(count - x, RUN), out);
        }
    }
}

static void halve_bytes(const tb_image *image, const uint16_t *table, int y, uint16_t *out) {
    const uint8_t *upper = tb_image_row(image, 2 * y);
    const uint8_t *lower = tb_image_row(image, tb_min_int(2 * y + 1, image->height - 1));
    int step = image->width > 1 ? image->channels : 0;
    int count = level_side(image->width, 1);
    if (step == 4) {
        halve_runs(upper, lower, 4, table, count, out);
    } else if (step == 3) {
        halve_runs(upper, lower, 3, table, count, out);
    } else {
        halve_texels(upper, lower, image->channels, step, table, count, out);
    }
}

/* A row of a level as 16-bit linear RGBA, in `scratch` if it is not that already. */
static const uint16_t *wide_row(const texture *self, int level, int y, uint16_t *scratch) {
    const tb_image *image = &self->image;
    if (level > 0) {
        return self->levels[level] + (size_t)4 * level_side(image->width, level) * y;
    }
    if (image->depth == TB_U16) {
        return tb_image_row(image, y);
    }
    tb_samples_store(scratch, TB_U16, tb_image_row(image, y), (size_t)4 * image->width);
    return scratch;
}

TB_KERNEL static void halve_rows(const uint16_t *upper, const uint16_t *lower, int width,
                                 uint16_t *restrict out) {
    if (width == 1) {
        for (int c = 0; c < 4; c++) {
            out[c] = (uint16_t)((upper[c] + lower[c] + 1) / 2);
        }
    }
    for (ptrdiff_t x = 0; x < width / 2; x++) {
        for (int c = 0; c < 4; c++) {
            ptrdiff_t left = 8 * x + c;
            int sum = upper[left] + upper[left + 4] + lower[left] + lower[left + 4];
            out[4 * x + c] = (uint16_t)((sum + 2) >> 2);
        }
    }
}

static void fill_row(const texture *self, int level, int y, const uint16_t *table,
                     uint16_t *scratch) {
    const tb_image *image = &self->image;
    int width = level_side(image->width, level - 1);
    int height = level_side(image->height, level - 1);
    uint16_t *out = self->levels[level] + (size_t)4 * level_side(width, 1) * y;
    if (level == 1 && image->depth == TB_U8) {
        halve_bytes(image, table, y, out);
    } else {
        halve_rows(wide_row(self, level - 1, 2 * y, scratch),
                   wide_row(self, level - 1, tb_min_int(2 * y + 1, height - 1),
                            scratch + (size_t)4 * width),
                   width, out);
    }
}

typedef struct halving {
    const texture *made;
    uint16_t table[256];
    uint16_t *scratch; /* two full rows for each worker */
} halving;

/* A strip's rows of the first levels depend on no other strip, and follow each other through the
 * cache. */
static tb_status fill_strip(void *context, tb_range strip, tb_log *log) {
    (void)log;
    const halving *self = context;
    const tb_image *image = &self->made->image;
    uint16_t *scratch = self->scratch + (size_t)8 * image->width * strip.worker;
    for (int level = 1; level <= STRIP_LEVELS && level < self->made->level_count; level++) {
        int rows = STRIP >> level;
        int end = tb_min_int((int)strip.end * rows, level_side(image->height, level));
        for (int y = (int)strip.first * rows; y < end; y++) {
            fill_row(self->made, level, y, self->table, scratch);
        }
    }
    return TB_OK;
}

static tb_status make_levels(texture *self, tb_log *log) {
    const tb_image *image = &self->image;
    size_t total = 0;
    while (tb_max_int(image->width, image->height) >> self->level_count > 0) {
        total += level_samples(image, self->level_count++);
    }
    size_t scratch_size = (size_t)8 * image->width * tb_worker_count();
    self->levels[1] = tb_alloc(total + scratch_size, sizeof(uint16_t));
    if (!self->levels[1]) {
        return tb_out_of_memory(log);
    }
    for (int level = 2; level < self->level_count; level++) {
        self->levels[level] = self->levels[level - 1] + level_samples(image, level - 1);
    }
    halving work = {self, .scratch = self->levels[1] + total};
    tb_samples_store(work.table, TB_U16, self->decode, TB_COUNT(work.table));
    uint32_t strips = (uint32_t)(image->height + STRIP - 1) / STRIP;
    uint32_t grain = tb_rows_per_range((size_t)image->width * STRIP / 4);
    TB_TRY(tb_parallel_tasks(strips, grain, fill_strip, &work, log));
    for (int level = STRIP_LEVELS + 1; level < self->level_count; level++) {
        for (int y = 0; y < level_side(image->height, level); y++) {
            fill_row(self, level, y, work.table, work.scratch);
        }
    }
    return TB_OK;
}

/* Only RGBA bytes are searched: any other image with alpha is taken to use it. */
TB_KERNEL static float least_alpha(const tb_image *image) {
    if (image->depth != TB_U8 || image->channels != 4) {
        return tb_image_has_alpha(image) ? 0 : 1;
    }
    const uint32_t *texels = image->pixels; /* alpha is the highest byte, so it decides the order */
    uint32_t least = UINT32_MAX;
    for (int y = 0; y < image->height && least >> 24 > 0; y++, texels += image->width) {
        for (int x = 0; x < image->width; x++) {
            least = texels[x] < least ? texels[x] : least;
        }
    }
    return (float)(least >> 24) / 255;
}

tb_status tb_texture_create(texture *self, tb_image *image, texture_use use, tb_log *log) {
    *self = (texture){.image = *image, .level_count = 1, .least_alpha = least_alpha(image)};
    *image = (tb_image){0};
    image = &self->image;
    bool codes = image->depth == TB_U8 || image->depth == TB_U16;
    bool color = use == COLOR_TEXTURE || use == COLOR_TABLE;
    bool srgb = color && codes && image->transfer != TB_LINEAR;
    for (size_t code = 0; code < TB_COUNT(self->decode); code++) {
        self->decode[code] = (float)code / 255;
    }
    tb_srgb_to_linear_all(self->decode, srgb ? TB_COUNT(self->decode) : 0);
    if (image->depth != TB_U8 || use == COLOR_TABLE) {
        TB_TRY(make_linear(image, codes && use != COLOR_TABLE ? TB_U16 : TB_FLOAT, srgb, log));
    }
    return use == COLOR_TEXTURE || use == DATA_TEXTURE ? make_levels(self, log) : TB_OK;
}

tb_status tb_texture_borrow(texture *self, const tb_image *image, texture_use use, tb_log *log) {
    tb_image same_pixels = *image;
    same_pixels.transfer = TB_UNTAGGED;
    tb_status status = tb_texture_create(self, &same_pixels, use, log);
    self->lent = true;
    return status;
}

void tb_texture_free(texture *self) {
    if (!self->lent) {
        tb_image_free(&self->image);
    }
    free(self->levels[1]);
    self->levels[1] = NULL;
}
