/* Reading OpenEXR through tinyexr's channel interface. */
#include "base/bytes.h"
#include "base/kernel.h"
#include "base/parallel.h"
#include "base/text.h"
#include "conventions/tag.h"
#include "formats/image/codecs.h"
#include "formats/image/exr_blocks.h"

#include <stdlib.h>

#define TILES_SIZE 9     /* of the attribute: two sides and a mode */
#define STRIPE_HEIGHT 64 /* lines that one thread decodes at a time: whole blocks of any kind */

static tb_status damaged(const char *reason, tb_log *log) {
    tb_span cause = tb_trim(tb_span_of(reason));
    return tb_fail(log, TB_BAD_INPUT, "the EXR is damaged or cut off (%.*s); save it again",
                   (int)strcspn((const char *)cause.data, "\n"), (const char *)cause.data);
}

/* tinyexr's messages for what it lacks do not say what it is, and it aborts on a bad tile mode or
 * on a type that is at odds with the tiles so far, so the header is read here first. */
static tb_status check_header(tb_span bytes, bool tiled, tb_log *log) {
    static const char *const lacking[] = {"PXR24", "B44", "B44A", "DWAA", "DWAB"};
    tb_reader reader = {.bytes = bytes, .at = EXR_VERSION_SIZE};
    const char *type = tiled ? "" : "scanlineimage";
    while (tb_reader_left(&reader) > 0 && bytes.data[reader.at] != 0) {
        const char *name = (const char *)bytes.data + reader.at;
        for (int text = 0; text < 2; text++) {
            const char *start = (const char *)bytes.data + reader.at;
            tb_read_span(&reader, strnlen(start, tb_reader_left(&reader)) + 1);
        }
        tb_span value = tb_read_span(&reader, tb_read_uint(&reader, 4));
        if (!reader.overrun && strcmp(name, "tiles") == 0) {
            if (value.size != TILES_SIZE || (value.data[8] & 3) > TINYEXR_TILE_RIPMAP_LEVELS) {
                return damaged("bad tiles", log);
            }
            type = tiled ? "tiledimage" : type;
        }
        if (value.size > 0 && strcmp(name, "type") == 0 &&
            (!tb_starts_with(value, type) ||
             strnlen((const char *)value.data, value.size) != strlen(type))) {
            return damaged("bad type", log);
        }
        if (value.size > 0 && strcmp(name, "compression") == 0 &&
            value.data[0] > TINYEXR_COMPRESSIONTYPE_PIZ) {
            size_t kind = value.data[0] - TINYEXR_COMPRESSIONTYPE_PIZ - 1U;
            return tb_fail(log, TB_UNSUPPORTED,
                           "the EXR's compression, %s, is not read; save it as ZIP or PIZ",
                           kind < TB_COUNT(lacking) ? lacking[kind] : "a new kind");
        }
    }
    return tb_reader_left(&reader) == 0 ? tb_cut_off(log, "EXR") : TB_OK;
}

/* The channel with this name, or else the first in a layer, as in "diffuse.R". */
static int find_channel(const EXRHeader *header, const char *name) {
    int found = -1;
    for (int i = header->num_channels - 1; i >= 0; i--) {
        const char *dot = strrchr(header->channels[i].name, '.');
        if (tb_equal_ignoring_case(header->channels[i].name, name)) {
            return i;
        }
        found = dot && tb_equal_ignoring_case(dot + 1, name) ? i : found;
    }
    return found;
}

/* Which of the file's channels fills each of ours; -1 leaves one at zero. */
static tb_status choose_channels(const EXRHeader *header, int sources[4], int *count, tb_log *log) {
    for (int i = 0; i < header->num_channels; i++) {
        if (header->channels[i].x_sampling != 1 || header->channels[i].y_sampling != 1) {
            return tb_fail(log, TB_UNSUPPORTED,
                           "an EXR with subsampled chroma is not read; save it as RGB");
        }
    }
    sources[0] = find_channel(header, "R");
    sources[1] = find_channel(header, "G");
    sources[2] = find_channel(header, "B");
    *count = 3;
    if (header->num_channels == 1 || (sources[0] < 0 && sources[1] < 0 && sources[2] < 0)) {
        sources[0] = header->num_channels == 1 ? 0 : find_channel(header, "Y");
        *count = 1;
    }
    if (*count == 1 && sources[0] < 0) {
        return tb_fail(log, TB_UNSUPPORTED, "the EXR has no R, G, B or Y channel; save it as RGB");
    }
    sources[*count] = header->num_channels > 1 ? find_channel(header, "A") : -1;
    *count += sources[*count] >= 0;
    int unread = header->num_channels;
    for (int c = 0; c < *count; c++) {
        unread -= sources[c] >= 0;
    }
    if (unread > 0) {
        tb_warn(log, "only an EXR's colour and alpha are read, which leaves out %d of its channels",
                unread);
    }
    return TB_OK;
}

/* Copies a tile, or a whole scan-line image, whose planes have rows of `stride` samples. */
static void copy_block(const EXRHeader *header, const EXRTile *block, int stride,
                       const int sources[4], tb_image *image) {
    int64_t left = (int64_t)block->offset_x * header->tile_size_x;
    int64_t top = (int64_t)block->offset_y * header->tile_size_y;
    for (int y = 0; y < block->height; y++) {
        float *row = (float *)tb_image_row(image, (int)top + y) + left * image->channels;
        for (int c = 0; c < image->channels; c++) {
            if (sources[c] < 0) {
                continue;
            }
            bool whole = header->requested_pixel_types[sources[c]] == TINYEXR_PIXELTYPE_UINT;
            const uint32_t *plane =
                (const uint32_t *)block->images[sources[c]] + (size_t)y * (size_t)stride;
            for (int x = 0; x < block->width; x++) {
                row[x * image->channels + c] =
                    whole ? (float)plane[x] : tb_float_from_bits(plane[x]);
            }
        }
    }
}

static tb_status make_image(EXRHeader *header, size_t file_size, int channels, tb_image *image,
                            tb_log *log) {
    int64_t width = (int64_t)header->data_window.max_x - header->data_window.min_x + 1;
    int64_t height = (int64_t)header->data_window.max_y - header->data_window.min_y + 1;
    TB_TRY(tb_image_check_size(width, height, header->num_channels, TB_FLOAT, log));
    if ((size_t)(width * height * header->num_channels) / TB_MAX_DEFLATE_RATIO > file_size) {
        return tb_cut_off(log, "EXR");
    }
    tb_depth depth = TB_HALF;
    for (int i = 0; i < header->num_channels; i++) {
        if (header->pixel_types[i] == TINYEXR_PIXELTYPE_HALF) {
            header->requested_pixel_types[i] = TINYEXR_PIXELTYPE_FLOAT;
        } else {
            depth = TB_FLOAT;
        }
    }
    TB_TRY(tb_image_create(image, (int)width, (int)height, channels, depth, log));
    image->transfer = TB_LINEAR;
    for (int i = 0; i < header->num_custom_attributes; i++) {
        const EXRAttribute *attribute = &header->custom_attributes[i];
        if (strcmp(attribute->name, TB_TAG_KEY) == 0) {
            image->tag = tb_tag_from((tb_span){attribute->value, (size_t)attribute->size});
        }
    }
    return TB_OK;
}

/* Describes the full-size level alone, whose offsets come first. A tile is cut to the image, since
 * tinyexr allocates it whole and then refuses a larger one. */
static void keep_first_level(EXRHeader *header, const tb_image *image) {
    header->tile_level_mode = TINYEXR_TILE_ONE_LEVEL;
    header->chunk_count = 0;
    header->tile_size_x = tb_min_int(header->tile_size_x, image->width);
    header->tile_size_y = tb_min_int(header->tile_size_y, image->height);
}

/* tinyexr ends the program when memory runs out, so the room is sought first. */
static bool has_room(size_t size) {
    const size_t for_tables = (size_t)2 << 20;
    void *room = tb_alloc(size + for_tables, 1);
    bool found = room != NULL;
    free(room);
    return found;
}

/* Whole tiles, or a stripe for each thread, and the two copies of a block that is being unpacked.
 */
static size_t room_to_load(const EXRHeader *header, const tb_image *image) {
    size_t width = (size_t)image->width;
    int stripes = tb_min_int(tb_worker_count(), image->height / STRIPE_HEIGHT + 1);
    size_t rows = (size_t)stripes * 2 * (size_t)tb_min_int(STRIPE_HEIGHT, 2 * image->height);
    if (header->tiled) {
        width += (size_t)header->tile_size_x;
        rows = (size_t)image->height + 2 * (size_t)header->tile_size_y;
    }
    return width * rows * (size_t)header->num_channels * sizeof(float);
}

/* Decodes all that `header` describes into `image`, which is as large. */
static bool load(const EXRHeader *header, tb_span bytes, const int sources[4], tb_image *image) {
    EXRImage planes;
    InitEXRImage(&planes);
    planes.num_channels = header->num_channels; /* or a failure would free none of them */
    if (LoadEXRImageFromMemory(&planes, header, bytes.data, bytes.size, NULL) != 0) {
        return false;
    }
    if (planes.images) {
        EXRTile whole = {.width = planes.width, .height = planes.height, .images = planes.images};
        copy_block(header, &whole, planes.width, sources, image);
    }
    for (int i = 0; planes.tiles && i < planes.num_tiles; i++) {
        copy_block(header, &planes.tiles[i], header->tile_size_x, sources, image);
    }
    FreeEXRImage(&planes);
    return true;
}

typedef struct loading {
    const EXRHeader *header;
    tb_span bytes;
    const int *sources;
    const tb_image *image;
} loading;

/* A stripe of lines is an image of its own to tinyexr, given a header with a smaller window that
 * ends where the stripe's offsets begin. So threads share the work, and it stays in the cache. */
static tb_status load_stripe(void *context, tb_range range, tb_log *log) {
    const loading *self = context;
    const EXRHeader *header = self->header;
    const tb_image *image = self->image;
    int top = (int)range.first * STRIPE_HEIGHT;
    tb_image stripe = *image;
    stripe.height = tb_min_int(STRIPE_HEIGHT, image->height - top);
    stripe.pixels = tb_image_row(image, top);
    EXRHeader own = *header;
    own.data_window.min_y += top;
    own.data_window.max_y = own.data_window.min_y + (stripe.height - 1);
    own.header_len += (unsigned)(top / tb_exr_block_height(header)) * sizeof(uint64_t);
    own.chunk_count = 0;
    own.pixel_types = tb_alloc((size_t)own.num_channels, sizeof(int)); /* tinyexr writes to it */
    if (!own.pixel_types) {
        return tb_out_of_memory(log);
    }
    memcpy(own.pixel_types, header->pixel_types, (size_t)own.num_channels * sizeof(int));
    bool loaded = load(&own, self->bytes, self->sources, &stripe);
    free(own.pixel_types);
    return loaded ? TB_OK : damaged("bad lines", log);
}

static tb_status read_pixels(EXRHeader *header, tb_span bytes, tb_image *image, tb_log *log) {
    int sources[4] = {0};
    int channels = 0;
    TB_TRY(choose_channels(header, sources, &channels, log));
    TB_TRY(make_image(header, bytes.size, channels, image, log));
    header->line_order = 0; /* it is only the order in the file, but tinyexr would flip by it */
    if (header->tiled) {
        keep_first_level(header, image);
    }
    if (!tb_exr_blocks_are_sound(header, bytes, image)) {
        return damaged(header->tiled ? "bad tiles" : "missing lines", log);
    }
    if (!has_room(room_to_load(header, image))) {
        return tb_out_of_memory(log);
    }
    if (header->tiled) {
        return load(header, bytes, sources, image) ? TB_OK : damaged("bad tiles", log);
    }
    uint32_t stripes = (uint32_t)(image->height + STRIPE_HEIGHT - 1) / STRIPE_HEIGHT;
    return tb_parallel_tasks(stripes, 1, load_stripe, &(loading){header, bytes, sources, image},
                             log);
}

tb_status tb_exr_decode(tb_span bytes, tb_image *image, tb_log *log) {
    EXRVersion version;
    if (ParseEXRVersionFromMemory(&version, bytes.data, bytes.size) != 0) {
        return damaged("bad version", log);
    }
    if (version.multipart || version.non_image) {
        return tb_fail(log, TB_UNSUPPORTED, "a %s EXR is not read; save one flat part",
                       version.non_image ? "deep" : "multi-part");
    }
    TB_TRY(check_header(bytes, version.tiled, log));
    if (!has_room(0)) {
        return tb_out_of_memory(log);
    }
    EXRHeader header;
    InitEXRHeader(&header);
    const char *reason = NULL;
    tb_status status =
        ParseEXRHeaderFromMemory(&header, &version, bytes.data, bytes.size, &reason) == 0
            ? read_pixels(&header, bytes, image, log)
            : damaged(reason ? reason : "bad header", log);
    FreeEXRErrorMessage(reason);
    FreeEXRHeader(&header);
    return status;
}
