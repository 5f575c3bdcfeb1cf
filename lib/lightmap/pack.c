#include "lightmap/lightmap.h"

#include "base/kernel.h"
#include "base/parallel.h"
#include "base/text.h"
#include "conventions/tag.h"
#include "image/rearrange.h"
#include "image/resample.h"

#define STRETCH 256                   /* texels packed at a time, on the stack */
#define CONSTANT_SIDE 4               /* of a lightmap with no image: one compression block */
#define GREY_SLACK (2.5F / UINT8_MAX) /* what dithering and JPEG put between a grey's channels */

tb_lightmap_options tb_lightmap_defaults(tb_lightmap_layout layout) {
    tb_lightmap_options options = {.layout = layout};
    for (int c = 0; c < 4; c++) {
        const tb_lightmap_channel *channel = &tb_lightmap_channels(layout)[c];
        options.sources[c] = (tb_lightmap_source){tb_lightmap_role_name((int)channel->role), NULL,
                                                  TB_SOURCE_GREY, channel->neutral};
    }
    return options;
}

tb_ramp_layout tb_lightmap_materials(const tb_image *lightmap) {
    char word[TB_TAG_SIZE];
    tb_tag_get(&lightmap->tag, "materials", word);
    int found = tb_find_name(tb_ramp_layout_name, word);
    return found < 0 ? TB_RAMP_GENSHIN : (tb_ramp_layout)found;
}

static tb_status settle_size(tb_lightmap_options *options, tb_log *log) {
    const tb_lightmap_source *first = NULL;
    for (const tb_lightmap_source *at = options->sources; at < options->sources + 4; at++) {
        if (!at->image) {
            continue;
        }
        first = first ? first : at;
        if (at->image->width != first->image->width || at->image->height != first->image->height) {
            return tb_fail(log, TB_BAD_INPUT,
                           "%s is %dx%d and %s is %dx%d; save them at one size, or pass `size`",
                           first->name, first->image->width, first->image->height, at->name,
                           at->image->width, at->image->height);
        }
    }
    options->size[0] = first ? first->image->width : CONSTANT_SIDE;
    options->size[1] = first ? first->image->height : CONSTANT_SIDE;
    return TB_OK;
}

/* Fills `plane`, and returns whether a source that should be grey shows a colour there. Ids are
 * not blended at a soft edge, where a mix of two would be a third. */
TB_INLINE bool load_plane(const tb_lightmap_source *source, bool ids, int x, int y, int count,
                          float *restrict plane) {
    const tb_image *image = source->image;
    bool grey = source->channel == TB_SOURCE_GREY;
    int offset = image ? tb_image_channel_offset(image, grey ? 0 : source->channel) : -1;
    if (offset < 0) {
        for (int i = 0; i < count; i++) {
            plane[i] = image ? 1 : source->value;
        }
        return false;
    }
    int step = image->channels;
    float read[STRETCH * 4];
    tb_samples_load(tb_image_at(image, x, y), image->depth, step == 1 ? plane : read,
                    (size_t)count * (size_t)step);
    bool blends = grey && tb_image_has_alpha(image);
    bool coloured = false;
    for (int i = 0; step > 1 && i < count; i++) {
        const float *texel = read + i * step;
        float cover = blends ? texel[step - 1] : 1;
        cover = ids ? (float)(cover >= 0.5F) : cover;
        plane[i] = cover * texel[offset] + (1 - cover) * source->value;
        if (grey && step >= 3) {
            coloured |=
                cover * tb_max(fabsf(texel[1] - texel[0]), fabsf(texel[2] - texel[0])) > GREY_SLACK;
        }
    }
    return coloured;
}

/* Returns a bit for each source that is coloured. */
TB_KERNEL static unsigned pack_row(const tb_lightmap_options *options, int y, tb_image *lightmap) {
    int id_channel = tb_lightmap_find_role(options->layout, TB_ROLE_MATERIAL);
    unsigned coloured = 0;
    for (int x = 0; x < lightmap->width; x += STRETCH) {
        int count = tb_min_int(STRETCH, lightmap->width - x);
        float planes[4][STRETCH];
        float texels[STRETCH * 4];
        for (int c = 0; c < 4; c++) {
            coloured |=
                (unsigned)load_plane(&options->sources[c], c == id_channel, x, y, count, planes[c])
                << c;
        }
        for (int i = 0; i < count; i++) {
            for (int c = 0; c < 4; c++) {
                texels[4 * i + c] = planes[c][i];
            }
        }
        tb_samples_store(tb_image_at(lightmap, x, y), lightmap->depth, texels, 4 * (size_t)count);
    }
    return coloured;
}

static bool has_only_grey_bytes(const tb_lightmap_options *options) {
    bool plain = options->depth == TB_U8;
    for (const tb_lightmap_source *at = options->sources; at < options->sources + 4; at++) {
        plain = plain && (!at->image || (at->image->depth == TB_U8 && at->image->channels == 1 &&
                                         at->channel == TB_SOURCE_GREY));
    }
    return plain;
}

/* As pack_row, for sources whose bytes go in as they are. */
TB_KERNEL static void weave_row(const tb_lightmap_options *options, int y, tb_image *lightmap) {
    uint32_t *restrict texels = tb_image_row(lightmap, y);
    const int width = lightmap->width;
    uint32_t constants = 0;
    for (int c = 0; c < 4; c++) {
        uint8_t code = 0;
        tb_samples_store(&code, TB_U8, &options->sources[c].value, 1);
        constants |= options->sources[c].image ? 0 : (uint32_t)code << 8 * c;
    }
    for (int x = 0; x < width; x++) {
        texels[x] = constants;
    }
    for (int c = 0; c < 4; c++) {
        const tb_image *image = options->sources[c].image;
        const uint8_t *codes = image ? tb_image_row(image, y) : NULL;
        for (int x = 0; codes && x < width; x++) {
            texels[x] |= (uint32_t)codes[x] << 8 * c;
        }
    }
}

typedef struct packing {
    const tb_lightmap_options *options;
    tb_image *lightmap;
    atomic_uint coloured; /* a bit for each source */
} packing;

static tb_status pack_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    packing *self = context;
    unsigned coloured = 0;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        if (has_only_grey_bytes(self->options)) {
            weave_row(self->options, y, self->lightmap);
        } else {
            coloured |= pack_row(self->options, y, self->lightmap);
        }
    }
    self->coloured |= coloured;
    return TB_OK;
}

static tb_status fit_sources(tb_lightmap_options *options, tb_image resized[4], tb_log *log) {
    for (int c = 0; c < 4; c++) {
        const tb_image *image = options->sources[c].image;
        if (!image || (image->width == options->size[0] && image->height == options->size[1])) {
            continue;
        }
        bool steps = tb_lightmap_channels(options->layout)[c].steps;
        tb_resampler how = {.filter = steps ? TB_FILTER_NEAREST : TB_FILTER_TRIANGLE,
                            .widen = true};
        TB_TRY(tb_image_resize(image, options->size[0], options->size[1], &how, &resized[c], log));
        options->sources[c].image = &resized[c];
    }
    return TB_OK;
}

static tb_status pack(tb_lightmap_options *options, tb_image resized[4], tb_image *lightmap,
                      tb_log *log) {
    if (options->size[0] == 0) {
        TB_TRY(settle_size(options, log));
    }
    TB_TRY(tb_image_create(lightmap, options->size[0], options->size[1], 4, options->depth, log));
    TB_TRY(fit_sources(options, resized, log));
    packing work = {options, lightmap};
    TB_TRY(tb_parallel_with_progress((uint32_t)lightmap->height,
                                     tb_rows_per_range((size_t)lightmap->width), pack_rows, &work,
                                     log));
    unsigned coloured = work.coloured;
    if (coloured) {
        return tb_fail(log, TB_BAD_INPUT,
                       "%s is in colour, so its value is not clear; paint it in grey, or take one "
                       "channel by adding :r, :g, :b or :a to its name",
                       options->sources[__builtin_ctz(coloured)].name);
    }
    tb_lightmap_layout_write(options->layout, lightmap);
    return TB_OK;
}

tb_status tb_lightmap_pack(const tb_lightmap_options *options, tb_image *lightmap, tb_log *log) {
    *lightmap = (tb_image){0};
    tb_lightmap_options settled = *options;
    tb_image resized[4] = {{0}};
    tb_status status = pack(&settled, resized, lightmap, log);
    for (int c = 0; c < 4; c++) {
        tb_image_free(&resized[c]);
    }
    if (status != TB_OK) {
        tb_image_free(lightmap);
    }
    return status;
}
