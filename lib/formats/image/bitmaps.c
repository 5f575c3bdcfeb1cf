/* TGA, BMP and JPEG through stb, with the checks that it leaves out. */
#include "base/bytes.h"
#include "base/session.h"
#include "conventions/tag.h"
#include "formats/image/codecs.h"

#include <limits.h>
#include <setjmp.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <stdlib.h>

#define TGA_HEADER_SIZE 18
#define TGA_RUN_LENGTH 8 /* the bit of the image type */
#define JPEG_QUALITY 95
/* The most pixels that a byte of JPEG stands for: one bit for each 8×8 block of a subsampled
 * image. */
#define JPEG_MAX_EXPANSION 1024
#define JPEG_MAX_SCANS 100 /* each is a pass over the whole image, for as little as ten bytes */
#define JPEG_HUFFMAN_TABLES 0xC4
#define JPEG_SCAN 0xDA

static uint64_t field(tb_span bytes, size_t offset, size_t size) {
    return tb_load_uint(bytes.data + offset, size, false);
}

bool tb_looks_like_tga(tb_span bytes) {
    if (bytes.size < TGA_HEADER_SIZE) {
        return false;
    }
    int kind = bytes.data[2] & ~TGA_RUN_LENGTH;
    int bits = bytes.data[16];
    return bytes.data[1] <= 1 && kind >= 1 && kind <= 3 &&
           (bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32);
}

static bool tga_is_whole(tb_span bytes, uint64_t pixels) {
    tb_reader reader = {.bytes = bytes};
    uint64_t palette = bytes.data[1] * field(bytes, 5, 2) * ((bytes.data[7] + 7U) / 8);
    uint64_t pixel_size = (bytes.data[16] + 7U) / 8;
    tb_read_span(&reader, TGA_HEADER_SIZE + bytes.data[0] + palette);
    if (!(bytes.data[2] & TGA_RUN_LENGTH)) {
        tb_read_span(&reader, pixels * pixel_size);
        return !reader.overrun;
    }
    for (uint64_t done = 0; done < pixels && !reader.overrun;) {
        uint64_t packet = tb_read_uint(&reader, 1);
        uint64_t count = (packet & 0x7F) + 1;
        tb_read_span(&reader, packet & 0x80 ? pixel_size : count * pixel_size);
        done += count;
    }
    return !reader.overrun;
}

static void mirror(tb_image *image) {
    size_t size = (size_t)image->channels;
    for (int y = 0; y < image->height; y++) {
        uint8_t *left = tb_image_row(image, y);
        uint8_t *right = left + tb_image_row_size(image) - size;
        for (; left < right; left += size, right -= size) {
            uint64_t texel = tb_load_uint(left, size, false);
            memcpy(left, right, size);
            tb_store_uint(right, texel, size, false);
        }
    }
}

tb_status tb_tga_decode(tb_span bytes, tb_image *image, tb_log *log) {
    const int right_to_left = 0x10;
    uint64_t width = field(bytes, 12, 2);
    uint64_t height = field(bytes, 14, 2);
    TB_TRY(tb_image_check_size((int64_t)width, (int64_t)height, 4, TB_U8, log));
    if (!tga_is_whole(bytes, width * height)) {
        return tb_cut_off(log, "TGA");
    }
    TB_TRY(tb_decode_with_stb(bytes, "TGA", image, log));
    if (bytes.data[17] & right_to_left) {
        mirror(image);
    }
    tb_tag id = tb_tag_from((tb_span){bytes.data + TGA_HEADER_SIZE, bytes.data[0]});
    char kind[TB_TAG_SIZE];
    if (tb_tag_get(&id, "kind", kind) || tb_tag_is(&id, "curve", "linear")) {
        image->tag = id;
        tb_tag_take_curve(image);
    }
    return TB_OK;
}

tb_status tb_bmp_decode(tb_span bytes, tb_image *image, tb_log *log) {
    const uint64_t old_header_size = 12;
    tb_reader reader = {.bytes = bytes};
    tb_read_span(&reader, 10);
    uint64_t start = tb_read_uint(&reader, 4);
    size_t side_size = tb_read_uint(&reader, 4) == old_header_size ? 2 : 4;
    int64_t width = tb_read_int(&reader, side_size);
    int64_t height = llabs(tb_read_int(&reader, side_size));
    tb_read_span(&reader, 2);
    uint64_t bits = tb_read_uint(&reader, 2);
    uint64_t compression = side_size == 4 ? tb_read_uint(&reader, 4) : 0;
    if (reader.overrun) {
        return tb_cut_off(log, "BMP");
    }
    TB_TRY(tb_image_check_size(width, height, 4, TB_U8, log));
    if (compression != 0 && compression != 3) {
        return tb_fail(log, TB_UNSUPPORTED, "compressed BMP is not read; save it as PNG");
    }
    uint64_t row = ((uint64_t)width * bits + 7) / 8;
    if (bits == 0 || start + (row + 3) / 4 * 4 * (uint64_t)(height - 1) + row > bytes.size) {
        return tb_cut_off(log, "BMP");
    }
    return tb_decode_with_stb(bytes, "BMP", image, log);
}

/* stb writes as many codes as a table claims into room for 256. */
static bool huffman_tables_fit(tb_span segment) {
    const int longest_code = 16;
    tb_reader reader = {.bytes = segment};
    while (tb_reader_left(&reader) > 0) {
        uint64_t codes = 0;
        tb_read_span(&reader, 1);
        for (int length = 1; length <= longest_code; length++) {
            codes += tb_read_uint(&reader, 1);
        }
        tb_read_span(&reader, codes <= UINT8_MAX + 1 ? codes : UINT64_MAX);
    }
    return !reader.overrun;
}

/* Walks the segments and scans to the end marker. A thumbnail's own lies inside a segment. */
static tb_status check_jpeg(tb_span bytes, tb_log *log) {
    tb_reader reader = {.bytes = bytes, .big_endian = true};
    int scans = 0;
    while (tb_reader_left(&reader) > 1) {
        const uint8_t *mark = memchr(bytes.data + reader.at, 0xFF, tb_reader_left(&reader) - 1);
        if (!mark || mark[1] == 0xD9) {
            return mark ? TB_OK : tb_cut_off(log, "JPEG");
        }
        reader.at = (size_t)(mark - bytes.data) + (mark[1] == 0xFF ? 1 : 2);
        bool has_length = mark[1] >= 0xC0 && mark[1] != 0xFF && (mark[1] < 0xD0 || mark[1] > 0xD8);
        tb_span segment = tb_read_span(&reader, has_length ? tb_read_uint(&reader, 2) - 2 : 0);
        if (mark[1] == JPEG_HUFFMAN_TABLES && !huffman_tables_fit(segment)) {
            return tb_fail(log, TB_BAD_INPUT,
                           "the JPEG is damaged (bad code table); save it again");
        }
        scans += mark[1] == JPEG_SCAN;
        if (scans > JPEG_MAX_SCANS) {
            return tb_fail(log, TB_UNSUPPORTED, "the JPEG has over %d scans; save it as PNG",
                           JPEG_MAX_SCANS);
        }
    }
    return tb_cut_off(log, "JPEG");
}

tb_status tb_jpeg_decode(tb_span bytes, tb_image *image, tb_log *log) {
    int width = 0;
    int height = 0;
    TB_TRY(check_jpeg(bytes, log));
    if (bytes.size <= INT_MAX &&
        stbi_info_from_memory(bytes.data, (int)bytes.size, &width, &height, NULL)) {
        TB_TRY(tb_image_check_size(width, height, 3, TB_U8, log));
    }
    if ((size_t)width * (size_t)height / JPEG_MAX_EXPANSION > bytes.size) {
        return tb_cut_off(log, "JPEG");
    }
    return tb_decode_with_stb(bytes, "JPEG", image, log);
}

typedef struct stb_output {
    tb_buffer *file;
    jmp_buf cancelled;
} stb_output;

static void append(void *context, void *data, int size) {
    const size_t bytes_between_cancels = 4096;
    stb_output *output = context;
    size_t before = output->file->size / bytes_between_cancels;
    tb_buffer_append(output->file, data, (size_t)size);
    if (output->file->size / bytes_between_cancels > before && tb_cancelled()) {
        longjmp(output->cancelled, 1);
    }
}

/* stb's TGA and JPEG writers allocate nothing, so a cancel may jump out of them. */
static tb_status encode_with_stb(const tb_image *image, bool as_jpeg, tb_buffer *file,
                                 tb_log *log) {
    stb_output output = {file};
    if (setjmp(output.cancelled) != 0) {
        return tb_carry_on(log);
    }
    if (as_jpeg) {
        stbi_write_jpg_to_func(append, &output, image->width, image->height, image->channels,
                               image->pixels, JPEG_QUALITY);
    } else {
        stbi_write_tga_to_func(append, &output, image->width, image->height, image->channels,
                               image->pixels);
    }
    return TB_OK;
}

tb_status tb_tga_encode(const tb_image *image, tb_buffer *file, tb_log *log) {
    tb_image widened = {0};
    if (image->channels == 2) { /* few programs read TGA's grey with alpha */
        TB_TRY(tb_image_convert(image, 4, TB_U8, &widened, log));
        image = &widened;
    }
    size_t start = file->size;
    tb_status status = encode_with_stb(image, false, file, log);
    tb_tag tag = tb_tag_with_curve(image);
    size_t id_size = strlen(tag.text);
    size_t pixels_size = file->size - start - TGA_HEADER_SIZE;
    if (status == TB_OK && tb_buffer_extend(file, id_size) && !file->failed) {
        uint8_t *id = file->data + start + TGA_HEADER_SIZE;
        memmove(id + id_size, id, pixels_size);
        memcpy(id, tag.text, id_size);
        file->data[start] = (uint8_t)id_size;
    }
    tb_image_free(&widened);
    return status;
}

tb_status tb_jpeg_encode(const tb_image *image, tb_buffer *file, tb_log *log) {
    char kind[TB_TAG_SIZE];
    if (tb_tag_get(&image->tag, "kind", kind)) {
        return tb_fail(log, TB_BAD_USAGE, "JPEG would damage this %s data; use .png, .tga or .exr",
                       kind);
    }
    return encode_with_stb(image, true, file, log);
}
