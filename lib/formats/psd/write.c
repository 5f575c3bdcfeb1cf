/* The layout is that of Adobe's Photoshop File Formats Specification. All numbers are big-endian.
 */
#include "base/bytes.h"
#include "base/parallel.h"
#include "base/text.h"
#include "formats/psd/psd_write.h"
#include "image/grey.h"
#include "image/rearrange.h"

#include <stdlib.h>

#define CHANNELS 4 /* of a layer, and of the merged picture but for the last, its alpha */
#define RGB_MODE 3
#define RUN_LENGTH_CODED 1
#define LONGEST_RUN 128
#define NOTE_RESOURCE 4000 /* the first id for plug-ins */
#define HIDDEN_FLAG 0x02
#define GROUP_FLAGS 0x18 /* its pixels are no part of the picture */
#define ALL_LOCKED 0x80000000U

typedef enum section { NO_SECTION, OPEN_GROUP, GROUP_END = 3 } section;

/* A channel's rows: the sizes of all, and then their runs. */
typedef struct coded_channel {
    tb_buffer sizes;
    tb_buffer runs;
} coded_channel;

typedef struct writer {
    const tb_psd_new_layer *layers;
    int count;
    tb_image merged;
    coded_channel (*coded)[CHANNELS]; /* by layer, and then the merged picture's */
    tb_buffer *file;
} writer;

static void put(tb_buffer *buffer, uint64_t value, size_t size) {
    tb_append_uint(buffer, value, size, true);
}

static void put_text(tb_buffer *buffer, const char *text) {
    tb_buffer_append(buffer, text, strlen(text));
}

/* Returns where the block's contents start, for end_block. */
static size_t begin_block(tb_buffer *file) {
    put(file, 0, 4);
    return file->size;
}

/* Pads the block to a multiple of `unit`, and writes its length before it. */
static void end_block(tb_buffer *file, size_t start, size_t unit) {
    while (!file->failed && (file->size - start) % unit != 0) {
        put(file, 0, 1);
    }
    if (!file->failed) {
        tb_store_uint(file->data + start - 4, file->size - start, 4, true);
    }
}

static bool starts_run(const uint8_t *codes, int left) {
    return left >= 3 && codes[0] == codes[1] && codes[0] == codes[2];
}

/* PackBits: a count from 0 up stands before that many bytes and one more, and a count from -1 down
 * before one byte that repeats. */
static void pack_row(const uint8_t *codes, int width, tb_buffer *runs) {
    for (int x = 0, length = 1; x < width; x += length) {
        int most = tb_min_int(LONGEST_RUN, width - x);
        bool repeats = starts_run(codes + x, most);
        length = 1;
        while (length < most && (repeats ? codes[x + length] == codes[x]
                                         : !starts_run(codes + x + length, width - x - length))) {
            length++;
        }
        put(runs, (uint8_t)(repeats ? 1 - length : length - 1), 1);
        tb_buffer_append(runs, codes + x, repeats ? 1 : (size_t)length);
    }
}

/* A grey image's R stands for its G and B too. */
static int stored_channel(const tb_image *image, int channel) {
    return image->channels < 3 && channel != TB_ALPHA ? 0 : channel;
}

static tb_status code_channel(void *context, tb_range range, tb_log *log) {
    const writer *self = context;
    int layer = (int)range.first / CHANNELS;
    int channel = (int)range.first % CHANNELS;
    const tb_image *image = layer < self->count ? self->layers[layer].image : &self->merged;
    if (!image || stored_channel(image, channel) != channel) {
        return TB_OK;
    }
    coded_channel *coded = &self->coded[layer][channel];
    int offset = tb_image_channel_offset(image, channel);
    uint8_t codes[TB_MAX_SIDE];
    memset(codes, UINT8_MAX, (size_t)image->width);
    for (int y = 0; y < image->height; y++) {
        TB_TRY(tb_carry_on(log));
        const uint8_t *row = tb_image_row(image, y);
        for (int x = 0; offset >= 0 && image->channels > 1 && x < image->width; x++) {
            codes[x] = row[x * image->channels + offset];
        }
        size_t before = coded->runs.size;
        pack_row(offset >= 0 && image->channels == 1 ? row : codes, image->width, &coded->runs);
        put(&coded->sizes, coded->runs.size - before, 2);
    }
    return coded->runs.failed || coded->sizes.failed ? tb_out_of_memory(log) : TB_OK;
}

static void lay_over(const tb_psd_new_layer *layer, int y, uint8_t *merged) {
    const tb_image *image = layer->image;
    const uint8_t *texel = tb_image_row(image, y);
    int alpha = tb_image_channel_offset(image, TB_ALPHA);
    for (int x = 0; x < image->width; x++, texel += image->channels, merged += TB_ALPHA) {
        uint8_t cover = alpha < 0 ? layer->opacity : tb_grey_over(layer->opacity, texel[alpha], 0);
        for (int c = 0; c < TB_ALPHA; c++) {
            merged[c] = tb_grey_over(texel[stored_channel(image, c)], cover, merged[c]);
        }
    }
}

/* The picture that viewers without layers show. */
static tb_status merge_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const writer *self = context;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        memset(tb_image_row(&self->merged, y), UINT8_MAX, tb_image_row_size(&self->merged));
        for (const tb_psd_new_layer *at = self->layers; at < self->layers + self->count; at++) {
            if (at->image && !at->hidden) {
                lay_over(at, y, tb_image_row(&self->merged, y));
            }
        }
    }
    return TB_OK;
}

/* Twice: in ASCII for old readers, and whole in UTF-16. */
static void put_name(tb_buffer *file, const char *name) {
    size_t length = 0;
    uint8_t ascii[UINT8_MAX + 1] = {0};
    for (const char *at = name; *at && length < UINT8_MAX; at++) {
        if ((uint8_t)*at < 0x80) {
            ascii[++length] = (uint8_t)*at;
        }
    }
    ascii[0] = (uint8_t)length;
    tb_buffer_append(file, ascii, (length + 4) / 4 * 4);
    put_text(file, "8BIMluni");
    size_t block = begin_block(file);
    tb_buffer units = {0};
    tb_append_utf16(&units, tb_span_of(name));
    put(file, units.size / 2, 4);
    for (size_t i = 0; i < units.size; i += 2) {
        put(file, tb_load_uint(units.data + i, 2, false), 2);
    }
    file->failed |= units.failed;
    tb_buffer_free(&units);
    end_block(file, block, 4);
}

static void put_property(tb_buffer *file, const char *key, uint32_t value) {
    put_text(file, "8BIM");
    put_text(file, key);
    put(file, 4, 4);
    put(file, value, 4);
}

/* Appends a layer's record, and its channels to `pixels`. `coded` is NULL for a group's two ends.
 */
static void put_layer(const writer *self, const tb_psd_new_layer *layer, section kind,
                      const coded_channel *coded, tb_buffer *pixels) {
    tb_buffer *file = self->file;
    put(file, 0, 8);
    put(file, coded ? (uint64_t)self->merged.height : 0, 4);
    put(file, coded ? (uint64_t)self->merged.width : 0, 4);
    put(file, CHANNELS, 2);
    for (int id = -1; id < TB_ALPHA; id++) {
        size_t before = pixels->size;
        put(pixels, coded ? RUN_LENGTH_CODED : 0, 2);
        if (coded) {
            const coded_channel *own = &coded[stored_channel(layer->image, id < 0 ? TB_ALPHA : id)];
            tb_buffer_append(pixels, own->sizes.data, own->sizes.size);
            tb_buffer_append(pixels, own->runs.data, own->runs.size);
        }
        put(file, (uint16_t)id, 2);
        put(file, pixels->size - before, 4);
    }
    put_text(file, "8BIMnorm");
    uint8_t flags = (layer->hidden ? HIDDEN_FLAG : 0) | (coded ? 0 : GROUP_FLAGS);
    const uint8_t look[] = {layer->opacity, 0, flags, 0}; /* it is not clipped */
    tb_buffer_append(file, look, sizeof look);
    size_t extras = begin_block(file);
    put(file, 0, 8); /* no mask and no blending ranges */
    put_name(file, layer->name);
    if (kind != NO_SECTION) {
        put_property(file, "lsct", kind);
    }
    if (layer->locked) {
        put_property(file, "lspf", ALL_LOCKED);
    }
    end_block(file, extras, 2);
}

static void put_layers(const writer *self) {
    static const tb_psd_new_layer group_end = {"</Layer group>", .opacity = UINT8_MAX};
    tb_buffer *file = self->file;
    int records = self->count;
    for (int i = 0; i < self->count; i++) {
        records += !self->layers[i].image;
    }
    size_t all = begin_block(file);
    size_t info = begin_block(file);
    put(file, (uint64_t)records, 2);
    tb_buffer pixels = {0};
    for (int i = 0; i < self->count; i++) {
        for (int group = i; group < self->count; group++) {
            if (!self->layers[group].image && group - self->layers[group].members == i) {
                put_layer(self, &group_end, GROUP_END, NULL, &pixels);
            }
        }
        bool is_group = !self->layers[i].image;
        put_layer(self, &self->layers[i], is_group ? OPEN_GROUP : NO_SECTION,
                  is_group ? NULL : self->coded[i], &pixels);
    }
    tb_buffer_append(file, pixels.data, pixels.size);
    file->failed |= pixels.failed;
    tb_buffer_free(&pixels);
    end_block(file, info, 4);
    put(file, 0, 4); /* no global mask */
    end_block(file, all, 2);
}

static void put_document(const writer *self, const char *note) {
    tb_buffer *file = self->file;
    put_text(file, "8BPS");
    put(file, 1, 2); /* the version */
    put(file, 0, 6);
    put(file, (uint64_t)self->merged.channels, 2);
    put(file, (uint64_t)self->merged.height, 4);
    put(file, (uint64_t)self->merged.width, 4);
    put(file, 8, 2); /* bits */
    put(file, RGB_MODE, 2);
    put(file, 0, 4); /* no palette */
    size_t resources = begin_block(file);
    put_text(file, "8BIM");
    put(file, NOTE_RESOURCE, 2);
    put(file, 0, 2); /* it has no name */
    size_t resource = begin_block(file);
    put_text(file, note);
    end_block(file, resource, 2);
    end_block(file, resources, 2);
    put_layers(self);
    put(file, RUN_LENGTH_CODED, 2);
    const coded_channel *merged = self->coded[self->count];
    for (int c = 0; c < TB_ALPHA; c++) {
        tb_buffer_append(file, merged[c].sizes.data, merged[c].sizes.size);
    }
    for (int c = 0; c < TB_ALPHA; c++) {
        tb_buffer_append(file, merged[c].runs.data, merged[c].runs.size);
    }
}

static tb_status encode(writer *self, const char *note, tb_log *log) {
    const tb_image *first = self->layers[0].image;
    TB_TRY(tb_image_create(&self->merged, first->width, first->height, TB_ALPHA, TB_U8, log));
    TB_TRY(tb_parallel_tasks((uint32_t)first->height, tb_rows_per_range((size_t)first->width),
                             merge_rows, self, log));
    TB_TRY(tb_parallel_tasks((uint32_t)(self->count + 1) * CHANNELS, 1, code_channel, self, log));
    put_document(self, note);
    if (self->file->failed) {
        return tb_out_of_memory(log);
    }
    return self->file->size < TB_MAX_BYTES
               ? TB_OK
               : tb_fail(log, TB_UNSUPPORTED, "a PSD holds at most 2 GiB; use a smaller `size`");
}

tb_status tb_psd_encode(const tb_psd_new_layer *layers, int count, const char *note,
                        tb_buffer *file, tb_log *log) {
    writer self = {layers, count, .file = file};
    self.coded = tb_alloc_zeroed((size_t)count + 1, sizeof *self.coded);
    if (!self.coded) {
        return tb_out_of_memory(log);
    }
    tb_status status = encode(&self, note, log);
    for (int i = 0; i < (count + 1) * CHANNELS; i++) {
        tb_buffer_free(&self.coded[i / CHANNELS][i % CHANNELS].sizes);
        tb_buffer_free(&self.coded[i / CHANNELS][i % CHANNELS].runs);
    }
    free(self.coded);
    tb_image_free(&self.merged);
    return status;
}
