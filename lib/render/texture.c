/* From a decoded image to a texture with mipmaps. */
#include "render/texture.h"

#include "toonbake/color.h"

#include <stdlib.h>

#define WIDE_MAX 65535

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
    for (int y = 0; srgb && y < image->height; y++) {
        tb_image_load_row(image, y, row);
        tb_image_load_row(image, y, stored);
        tb_srgb_to_linear_all(row, (size_t)4 * image->width);
        for (int x = 0; x < image->width; x++) {
            row[4 * x + 3] = stored[4 * x + 3];
        }
        tb_image_store_row(image, y, row);
    }
    free(row);
    return TB_OK;
}

TB_INLINE void widen_bytes(const uint8_t *bytes, int channels, const uint16_t *table, int width,
                           uint16_t *restrict wide) {
    int step = channels >= 3;
    for (int x = 0; x < width; x++, bytes += channels, wide += 4) {
        wide[0] = table[bytes[0]];
        wide[1] = table[bytes[step]];
        wide[2] = table[bytes[2 * step]];
        wide[3] = channels % 2 ? WIDE_MAX : bytes[channels - 1] * (WIDE_MAX / 255);
    }
}

/* A row of the full-size image as 16-bit linear RGBA, in `scratch` if it is not that already. */
static const uint16_t *wide_row(const tb_image *image, const uint16_t *table, int y,
                                uint16_t *scratch) {
    const void *row = tb_image_row(image, y);
    if (image->depth == TB_U16) {
        return row;
    }
    if (image->depth != TB_U8) {
        tb_samples_store(scratch, TB_U16, row, (size_t)4 * image->width);
    } else if (image->channels == 4) {
        widen_bytes(row, 4, table, image->width, scratch);
    } else if (image->channels == 3) {
        widen_bytes(row, 3, table, image->width, scratch);
    } else {
        widen_bytes(row, image->channels, table, image->width, scratch);
    }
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

static void fill_level(texture *self, int level, const uint16_t *table, uint16_t *scratch) {
    const tb_image *image = &self->image;
    int width = level_side(image->width, level - 1);
    int height = level_side(image->height, level - 1);
    for (int y = 0; y < level_side(image->height, level); y++) {
        const uint16_t *rows[2];
        for (int k = 0; k < 2; k++) {
            int from = tb_min_int(2 * y + k, height - 1);
            rows[k] = level == 1 ? wide_row(image, table, from, scratch + (size_t)k * 4 * width)
                                 : self->levels[level - 1] + (size_t)4 * width * from;
        }
        halve_rows(rows[0], rows[1], width,
                   self->levels[level] + (size_t)4 * level_side(width, 1) * y);
    }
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
        fill_level(self, level, table, self->levels[1] + total);
    }
    return TB_OK;
}

/* Only RGBA bytes are searched: any other image with alpha is taken to use it. */
TB_KERNEL static float least_alpha(const tb_image *image) {
    if (image->depth != TB_U8 || image->channels != 4) {
        return tb_image_has_alpha(image) ? 0 : 1;
    }
    const uint32_t *texels = image->pixels;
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

void tb_texture_free(texture *self) {
    tb_image_free(&self->image);
    free(self->levels[1]);
    self->levels[1] = NULL;
}
