/* DDS: the largest level of one flat texture, in BC1 to BC5 or uncompressed. */
#include "base/bytes.h"
#include "base/parallel.h"
#include "formats/image/codecs.h"

#include <math.h>

/* squish::Decompress, of libsquish, whose header is C++. It gives the 16 RGBA texels of a block. */
#define AS_TEXT(word) #word
#define SYMBOL(prefix, name) AS_TEXT(prefix) name
void squish_decompress(uint8_t *rgba, const void *block,
                       int flags) __asm__(SYMBOL(__USER_LABEL_PREFIX__,
                                                 "_ZN6squish10DecompressEPhPKvi"));
enum { SQUISH_DXT1 = 1, SQUISH_DXT3 = 2, SQUISH_DXT5 = 4 };

#define HEADER_SIZE 128
#define DX10_HEADER_SIZE 20
#define BLOCK_SIDE 4
#define HALF_BLOCK 8 /* bytes */

/* Offsets in the file. */
enum { HEIGHT = 12, WIDTH = 16, PIXEL_FLAGS = 80, CODE = 84, BITS = 88, MASKS = 92, CAPS2 = 112 };
enum { DXGI_FORMAT = 128, DX10_DIMENSION = 132, DX10_FLAGS = 136, DX10_ARRAY_SIZE = 140 };

typedef enum coding { UNREAD, BC1, BC2, BC3, BC4, BC5, MASKED, HALVES, FLOATS } coding;

typedef struct layout {
    coding coding;
    int channels;
    size_t size;       /* of a block or a texel, in bytes */
    uint64_t masks[4]; /* by channel */
} layout;

/* Formats by their DXGI numbers, where the last of a range is the sRGB form, and by older codes. */
static const struct {
    uint32_t first;
    uint32_t last;
    const char *codes[2];
    layout is;
    bool last_is_srgb;
} formats[] = {
    {70, 72, {"DXT1"}, {BC1, 4, 8}, true},
    {73, 75, {"DXT3"}, {BC2, 4, 16}, true},
    {76, 78, {"DXT5"}, {BC3, 4, 16}, true},
    {79, 80, {"ATI1", "BC4U"}, {BC4, 1, 8}},
    {82, 83, {"ATI2", "BC5U"}, {BC5, 3, 16}},
    {27, 29, {0}, {MASKED, 4, 4, {0xFF, 0xFF00, 0xFF0000, 0xFF000000}}, true},
    {87, 87, {0}, {MASKED, 4, 4, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}}},
    {90, 91, {0}, {MASKED, 4, 4, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}}, true},
    {88, 88, {0}, {MASKED, 3, 4, {0xFF0000, 0xFF00, 0xFF}}},
    {92, 93, {0}, {MASKED, 3, 4, {0xFF0000, 0xFF00, 0xFF}}, true},
    {48, 49, {0}, {MASKED, 3, 2, {0xFF, 0xFF00}}},
    {60, 61, {0}, {MASKED, 1, 1, {0xFF}}},
    {56, 56, {0}, {MASKED, 1, 2, {0xFFFF}}},
    {11,
     11,
     {"\x24\0\0\0"},
     {MASKED, 4, 8, {0xFFFF, 0xFFFF0000, 0xFFFF00000000, 0xFFFF000000000000}}},
    {10, 10, {"\x71\0\0\0"}, {HALVES, 4, 8}},
    {54, 54, {"\x6F\0\0\0"}, {HALVES, 1, 2}},
    {2, 2, {"\x74\0\0\0"}, {FLOATS, 4, 16}},
    {41, 41, {"\x72\0\0\0"}, {FLOATS, 1, 4}},
};

typedef struct decoder {
    layout form;
    const uint8_t *data;
    tb_image *image;
} decoder;

static uint32_t field(tb_span bytes, size_t offset) {
    return (uint32_t)tb_load_uint(bytes.data + offset, 4, false);
}

static layout masked_layout(tb_span bytes) {
    enum { HAS_ALPHA = 0x1, ONLY_ALPHA = 0x2, RGB = 0x40, GREY = 0x20000 };
    uint32_t flags = field(bytes, PIXEL_FLAGS);
    uint32_t bits = field(bytes, BITS);
    bool known = flags & (ONLY_ALPHA | RGB | GREY) && bits % 8 == 0 && bits >= 8 && bits <= 32;
    layout form = {known ? MASKED : UNREAD, flags & RGB ? 3 : 1, bits / 8};
    for (int c = 0; c < form.channels; c++) {
        form.masks[c] = field(bytes, MASKS + 4 * (size_t)c);
    }
    if (flags & (HAS_ALPHA | ONLY_ALPHA) && field(bytes, MASKS + 12) != 0) {
        form.masks[form.channels++] = field(bytes, MASKS + 12);
    }
    return form;
}

static tb_status choose_layout(tb_span bytes, bool is_dx10, layout *form, tb_image *image,
                               tb_log *log) {
    enum { HAS_CODE = 0x4, FIRST_BC6H = 94, FIRST_BC7 = 97, LAST_BC7 = 99 };
    uint32_t number = is_dx10 ? field(bytes, DXGI_FORMAT) : 0;
    bool has_code = field(bytes, PIXEL_FLAGS) & HAS_CODE;
    *form = has_code ? (layout){UNREAD} : masked_layout(bytes);
    for (size_t i = 0; has_code && i < TB_COUNT(formats); i++) {
        bool matches = number >= formats[i].first && number <= formats[i].last;
        for (size_t k = 0; k < 2 && formats[i].codes[k]; k++) {
            matches |= memcmp(bytes.data + CODE, formats[i].codes[k], 4) == 0;
        }
        if (matches) {
            *form = formats[i].is;
            bool is_srgb = formats[i].last_is_srgb && number == formats[i].last;
            image->transfer = form->coding >= HALVES ? TB_LINEAR : is_srgb ? TB_SRGB : TB_UNTAGGED;
        }
    }
    if (form->coding != UNREAD) {
        return TB_OK;
    }
    const char *name = number < FIRST_BC6H || number > LAST_BC7 ? "a pixel format that"
                       : number < FIRST_BC7                     ? "BC6H compression, which"
                                                                : "BC7 compression, which";
    return tb_fail(log, TB_UNSUPPORTED,
                   "the DDS has %s is not read; save it as PNG, as with: texconv -ft png FILE",
                   name);
}

/* libsquish does not decode BC4 and BC5, but each of their channels is coded as BC3's alpha. */
static void decode_block(const layout *form, const uint8_t *block, uint8_t rgba[16][4]) {
    if (form->coding <= BC3) {
        static const int flags[] = {[BC1] = SQUISH_DXT1, [BC2] = SQUISH_DXT3, [BC3] = SQUISH_DXT5};
        squish_decompress(*rgba, block, flags[form->coding]);
        return;
    }
    for (size_t c = 0; c * HALF_BLOCK < form->size; c++) {
        uint8_t as_bc3[2 * HALF_BLOCK] = {0};
        uint8_t texels[16][4];
        memcpy(as_bc3, block + c * HALF_BLOCK, HALF_BLOCK);
        squish_decompress(*texels, as_bc3, SQUISH_DXT5);
        for (size_t i = 0; i < TB_COUNT(texels); i++) {
            rgba[i][c] = texels[i][3];
        }
    }
}

static size_t blocks_in(int side) {
    return ((size_t)side + BLOCK_SIDE - 1) / BLOCK_SIDE;
}

static tb_status decode_blocks(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const decoder *self = context;
    const tb_image *image = self->image;
    const uint8_t *block = self->data + rows.first * blocks_in(image->width) * self->form.size;
    for (int top = (int)rows.first * BLOCK_SIDE; top < (int)rows.end * BLOCK_SIDE;
         top += BLOCK_SIDE) {
        for (int left = 0; left < image->width; left += BLOCK_SIDE, block += self->form.size) {
            uint8_t rgba[16][4] = {{0}};
            decode_block(&self->form, block, rgba);
            for (int i = 0; i < BLOCK_SIDE * BLOCK_SIDE; i++) {
                int x = left + i % BLOCK_SIDE;
                int y = top + i / BLOCK_SIDE;
                for (int c = 0; x < image->width && y < image->height && c < image->channels; c++) {
                    ((uint8_t *)tb_image_at(image, x, y))[c] = rgba[i][c];
                }
            }
        }
    }
    return TB_OK;
}

static float from_half(uint32_t bits) {
    const int fraction_bits = 10;
    int exponent = (int)(bits >> fraction_bits & 0x1F);
    uint32_t fraction = bits & 0x3FF;
    float size = exponent == 0x1F ? (fraction ? NAN : INFINITY)
                 : exponent == 0  ? ldexpf((float)fraction, -24)
                                  : ldexpf((float)(fraction | 1U << fraction_bits), exponent - 25);
    return bits & 0x8000 ? -size : size;
}

static float sample_of(const layout *form, const uint8_t *texel, size_t c) {
    if (form->coding == MASKED) {
        uint64_t mask = form->masks[c];
        return mask
                   ? (float)((double)(tb_load_uint(texel, form->size, false) & mask) / (double)mask)
                   : 0;
    }
    return form->coding == HALVES
               ? from_half((uint32_t)tb_load_uint(texel + 2 * c, 2, false))
               : tb_float_from_bits((uint32_t)tb_load_uint(texel + 4 * c, 4, false));
}

static tb_status decode_texels(void *context, tb_range rows, tb_log *log) {
    const decoder *self = context;
    tb_image *image = self->image;
    size_t channels = (size_t)image->channels;
    tb_arena scratch = {0};
    float *row = TB_NEW(&scratch, float, (size_t)image->width *channels);
    const uint8_t *texel = self->data + rows.first * (size_t)image->width * self->form.size;
    for (int y = (int)rows.first; row && y < (int)rows.end; y++) {
        for (size_t x = 0; x < (size_t)image->width; x++, texel += self->form.size) {
            for (size_t c = 0; c < channels; c++) {
                row[x * channels + c] = sample_of(&self->form, texel, c);
            }
        }
        tb_image_store_row(image, y, row);
    }
    tb_arena_free(&scratch);
    return row ? TB_OK : tb_out_of_memory(log);
}

static tb_depth depth_of(const layout *form) {
    if (form->coding >= HALVES) {
        return form->coding == HALVES ? TB_HALF : TB_FLOAT;
    }
    return __builtin_popcountll(form->masks[0]) > 8 ? TB_U16 : TB_U8;
}

static bool is_flat(tb_span bytes, bool is_dx10) {
    enum { CUBE = 0x200, VOLUME = 0x200000, DX10_CUBE = 0x4, DX10_VOLUME = 4 };
    return !(field(bytes, CAPS2) & (CUBE | VOLUME)) &&
           !(is_dx10 &&
             (field(bytes, DX10_FLAGS) & DX10_CUBE || field(bytes, DX10_ARRAY_SIZE) > 1 ||
              field(bytes, DX10_DIMENSION) == DX10_VOLUME));
}

tb_status tb_dds_decode(tb_span bytes, tb_image *image, tb_log *log) {
    bool is_dx10 = bytes.size >= HEADER_SIZE && memcmp(bytes.data + CODE, "DX10", 4) == 0;
    size_t start = HEADER_SIZE + (is_dx10 ? DX10_HEADER_SIZE : 0);
    if (bytes.size < start) {
        return tb_cut_off(log, "DDS");
    }
    if (!is_flat(bytes, is_dx10)) {
        return tb_fail(log, TB_UNSUPPORTED,
                       "the DDS is a cube map, a volume or an array; save one picture of it");
    }
    decoder self = {.data = bytes.data + start, .image = image};
    TB_TRY(choose_layout(bytes, is_dx10, &self.form, image, log));
    tb_depth depth = depth_of(&self.form);
    TB_TRY(tb_image_check_size(field(bytes, WIDTH), field(bytes, HEIGHT), self.form.channels, depth,
                               log));
    int width = (int)field(bytes, WIDTH);
    int height = (int)field(bytes, HEIGHT);
    bool in_blocks = self.form.coding <= BC5;
    size_t rows = in_blocks ? blocks_in(height) : (size_t)height;
    size_t row_size = (in_blocks ? blocks_in(width) : (size_t)width) * self.form.size;
    if (rows > (bytes.size - start) / row_size) {
        return tb_cut_off(log, "DDS");
    }
    tb_transfer transfer = image->transfer;
    TB_TRY(tb_image_create(image, width, height, self.form.channels, depth, log));
    image->transfer = transfer;
    return tb_parallel_tasks((uint32_t)rows, tb_rows_per_range(row_size),
                             in_blocks ? decode_blocks : decode_texels, &self, log);
}
