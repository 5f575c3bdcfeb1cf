/* From a decoded image to a texture with mipmaps. */
#include "render/texture.h"

#include "base/session.h"
#include "image/color.h"

#include <stdlib.h>

#define WIDE_MAX 65535
#define ROWS_BETWEEN_CANCELS 32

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

static void halve_bytes(const tb_image *image, const uint16_t *table, int y, uint16_t *out) {
    const uint8_t *upper = tb_image_row(image, 2 * y);
    const uint8_t *lower = tb_image_row(image, tb_min_int(2 * y + 1, image->height - 1));
    int step = image->width > 1 ? image->channels : 0;
    int count = level_side(image->width, 1);
    if (step == 4) {
        halve_texels(upper, lower, 4, 4, table, count, out);
    } else if (step == 3) {
        halve_texels(upper, lower, 3, 3, table, count, out);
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

static tb_status fill_level(texture *self, int level, const uint16_t *table, uint16_t *scratch,
                            tb_log *log) {
    const tb_image *image = &self->image;
    int width = level_side(image->width, level - 1);
    int height = level_side(image->height, level - 1);
    for (int y = 0; y < level_side(image->height, level); y++) {
        TB_TRY(y % ROWS_BETWEEN_CANCELS == 0 ? tb_carry_on(log) : TB_OK);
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
    return TB_OK;
}

static tb_status make_levels(texture *self, tb_log *log) {
    const tb_image *image = &self->image;
    size_t total = 0;
    while (tb_max_int(image->width, image->height) >> self->level_count > 0) {
        total += level_samples(image, self->level_count++);
    }
    self->levels[1] = tb_alloc(total + (size_t)8 * image->width, sizeof(uint16_t));
    if (!self->levels[1]) {
        return tb_out_of_memory(log);
    }
    uint16_t table[256];
    tb_samples_store(table, TB_U16, self->decode, TB_COUNT(table));
    for (int level = 1; level < self->level_count; level++) {
        if (level > 1) {
            self->levels[level] = self->levels[level - 1] + level_samples(image, level - 1);
        }
        TB_TRY(fill_level(self, level, table, self->levels[1] + total, log));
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
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        least = texels[i] < least ? texels[i] : least;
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
