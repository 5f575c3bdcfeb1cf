#include "conventions/lut_axes.h"
#include "conventions/tag.h"
#include "image/rearrange.h"
#include "image/resample.h"
#include "jobs/command.h"
#include "jobs/job_output.h"
#include "ramp/ramp.h"

#include <string.h>

typedef struct settings {
    const char *input;
    const char *output;
    tb_rearrangement how;
    int size[2];
    tb_resampler resampler;
    tb_transfer from;
    tb_transfer to;
    bool in_place;
} settings;

static const char *transfer_name(int transfer) {
    static const char *const names[] = {"auto", "srgb", "linear", NULL};
    return names[transfer];
}

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "IMAGE", "The image to convert",
     .positional = true, .required = true},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "IMAGE",
     "The image to write: .png, .tga, .exr or .jpg", .letter = 'o', .required = true},
    {"depth", OPTION_CHOICE, offsetof(settings, how.depth), "DEPTH", "Bits for each sample",
     "the input's, or the nearest that the format holds", .choices = tb_depth_name},
    {"size", OPTION_SIZE, offsetof(settings, size), "N|WxH", "Resize to this", "the input's"},
    {"filter", OPTION_CHOICE, offsetof(settings, resampler.filter), "NAME",
     "The kernel to resize with", "catmull-rom, and nearest for a lightmap",
     .choices = tb_filter_name},
    {"channels", OPTION_TEXT, offsetof(settings, how.channels), "LETTERS",
     "What fills each channel: one to four of r, g, b, a, 0 and 1, as in bgra or rrr1",
     "the input's"},
    {"flip", OPTION_CHOICE, offsetof(settings, how.flip), "WAY", "Mirror the image",
     .choices = tb_flip_name},
    {"to", OPTION_CHOICE, offsetof(settings, to), "CURVE",
     "Convert the colours to sRGB or to linear light; alpha stays", "no change",
     .choices = transfer_name},
    {"from", OPTION_CHOICE, offsetof(settings, from), "CURVE", "What the input's values are",
     "as the file says, or else the other curve than `to`", .choices = transfer_name},
    {"in-place", OPTION_FLAG, offsetof(settings, in_place), NULL,
     "Let the output replace the input"},
    {0},
};

static void defaults(void *memory) {
    ((settings *)memory)->resampler = tb_resample_defaults();
}

/* A LUT's tag outranks the file: TGA has no way to say sRGB, and EXR always says linear. */
static void settle_transfer(const settings *chosen, tb_image *image) {
    tb_lut_axes axes = {0};
    if (chosen->from != TB_UNTAGGED) {
        image->transfer = chosen->from;
    } else if (tb_tag_is(&image->tag, "kind", "lut") &&
               tb_lut_axes_read(image, TB_LUT_SKIN, &axes, NULL) == TB_OK) {
        tb_lut_axes_write(&axes, image);
    }
    if (image->transfer == TB_UNTAGGED && chosen->to != TB_UNTAGGED) {
        image->transfer = chosen->to == TB_SRGB ? TB_LINEAR : TB_SRGB;
    }
}

/* Whether a shader would read the same values as before. */
static bool keeps_channels(const tb_image *source, const char *letters) {
    static const char *const same[][6] = {{"r", "rgb", "rgba", "rgb1", "rrr", "rrr1"},
                                          {"ra", "rgba", "rrra"},
                                          {"rgb", "rgba", "rgb1"},
                                          {"rgba"}};
    bool kept = !letters;
    for (size_t i = 0; !kept && i < TB_COUNT(same[0]) && same[source->channels - 1][i]; i++) {
        kept = tb_equal_ignoring_case(letters, same[source->channels - 1][i]);
    }
    return kept;
}

/* A tag that no longer describes the values would mislead the preview and check. */
static void settle_tag(job *work, const settings *chosen, bool same_channels, tb_image *image) {
    const tb_rearrangement *how = &chosen->how;
    char kind[TB_TAG_SIZE];
    tb_lut_axes axes = {0};
    if (!tb_tag_get(&image->tag, "kind", kind)) {
        return;
    }
    bool ramp = strcmp(kind, "ramp") == 0;
    bool lut = strcmp(kind, "lut") == 0;
    bool holds = same_channels;
    if (lut) {
        holds = holds && !(how->flip & TB_FLIP_HORIZONTAL) &&
                tb_lut_axes_read(image, TB_LUT_SKIN, &axes, NULL) == TB_OK &&
                (how->curve == TB_UNTAGGED || axes.encoding <= TB_LUT_SRGB);
    } else if (ramp) {
        holds = holds && how->flip == TB_FLIP_NONE;
    } else {
        bool sided = strcmp(kind, "face") == 0 && how->flip & TB_FLIP_HORIZONTAL;
        holds = holds && how->curve == TB_UNTAGGED && !sided;
        image->transfer = holds ? TB_UNTAGGED : image->transfer;
    }
    if (!holds) {
        tb_warn(&work->log,
                "the output is no longer the %s that its tag described, so it is untagged", kind);
        image->tag = (tb_tag){{0}};
    } else if (lut) {
        axes.flip_v ^= how->flip == TB_FLIP_VERTICAL;
        if (how->curve != TB_UNTAGGED) {
            axes.encoding = how->curve == TB_SRGB ? TB_LUT_SRGB : TB_LUT_LINEAR;
        }
        tb_lut_axes_write(&axes, image);
    }
}

static size_t count_out_of_range(const tb_image *image) {
    const float *values = image->pixels;
    const float slack = 0.5F / UINT16_MAX; /* this much is rounding */
    size_t count = (size_t)image->height * tb_image_row_size(image) / sizeof(float);
    size_t outside = 0;
    for (size_t i = 0; i < count; i++) {
        outside += !((values[i] >= -slack) & (values[i] <= 1 + slack));
    }
    return outside;
}

static bool is_opaque(const tb_image *image) {
    for (int y = 0; tb_image_has_alpha(image) && y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            if (tb_image_texel(image, x, y).w != 1) {
                return false;
            }
        }
    }
    return true;
}

/* Rounding to the format's depth comes with the format. Clipping and dropping do not. */
static tb_status check_losses(job *work, const settings *chosen, const tb_image *image) {
    tb_image_format format = TB_PNG;
    TB_TRY(tb_image_format_for(chosen->output, &format, &work->log));
    if (format == TB_JPEG && !chosen->how.channels && !is_opaque(image)) {
        return tb_fail(&work->log, TB_BAD_INPUT,
                       "%s: JPEG cannot hold its alpha; write .png, or drop it with `channels` rgb",
                       chosen->input);
    }
    if (job_given(work, "depth") || format == TB_EXR) {
        return TB_OK;
    }
    size_t outside = image->depth >= TB_HALF ? count_out_of_range(image) : 0;
    if (outside > 0) {
        return tb_fail(
            &work->log, TB_BAD_INPUT,
            "%s: %zu values lie outside 0 to 1; write .exr to keep them, or pass `depth` "
            "%s to clip them",
            chosen->input, outside, tb_depth_name((int)chosen->how.depth));
    }
    if (chosen->how.depth == TB_U8 && image->depth != TB_U8 &&
        tb_tag_is(&image->tag, "kind", "face")) {
        return tb_fail(&work->log, TB_BAD_INPUT,
                       "%s: 8 bits would give this face map a stepped edge; write .png or .exr, or "
                       "pass `depth` 8",
                       chosen->input);
    }
    if (chosen->how.depth < image->depth) {
        tb_warn(&work->log, "%s holds only %s bits, so the values are rounded", chosen->output,
                tb_depth_name((int)chosen->how.depth));
    }
    return TB_OK;
}

/* Frees `image` and puts `next` in its place, if the step that made it went well. */
static tb_status step(tb_status status, tb_image *image, const tb_image *next) {
    if (status == TB_OK) {
        tb_image_free(image);
        *image = *next;
    }
    return status;
}

/* A filter would mix a ramp atlas's bands, so they are laid out anew at the other height. */
static tb_status lay_bands_out(job *work, int height, tb_image *image) {
    tb_ramp_shape shape;
    if (!tb_ramp_tag_read(&image->tag, &shape) || shape.axes != TB_RAMP_BANDS) {
        return TB_OK;
    }
    tb_image next = {0};
    TB_TRY(step(tb_ramp_strip(image, shape, &next, &work->log), image, &next));
    return step(tb_ramp_lay_out(image, NULL, shape, height, &next, &work->log), image, &next);
}

static tb_status resize(job *work, const settings *chosen, tb_image *image) {
    tb_resampler resampler = chosen->resampler;
    resampler.linear_light = image->transfer == TB_SRGB;
    if (!job_given(work, "filter") && tb_tag_is(&image->tag, "kind", "lightmap")) {
        resampler.filter = TB_FILTER_NEAREST; /* a mix of two ids is a third material */
    }
    if (!job_given(work, "filter") && chosen->size[1] != image->height) {
        TB_TRY(tb_blame(&work->log, lay_bands_out(work, chosen->size[1], image), chosen->input));
    }
    tb_image next = {0};
    if (image->depth == TB_U8 && chosen->how.depth != TB_U8) {
        TB_TRY(step(tb_image_convert(image, image->channels, TB_U16, &next, &work->log), image,
                    &next));
    }
    return step(
        tb_image_resize(image, chosen->size[0], chosen->size[1], &resampler, &next, &work->log),
        image, &next);
}

/* Programs read an EXR as linear light. A ramp holds colours, and any other tag says how its values
 * are read. Without a tag, sRGB may mean colours, or only that a paint program saved the data. */
static tb_status settle_curve_for_exr(job *work, settings *chosen, const tb_image *image) {
    bool open = image->transfer == TB_SRGB && chosen->to == TB_UNTAGGED &&
                tb_path_has_extension(chosen->output, "exr");
    char kind[TB_TAG_SIZE];
    if (open && !tb_tag_get(&image->tag, "kind", kind)) {
        return tb_fail(&work->log, TB_BAD_INPUT,
                       "%s is marked sRGB, and programs read EXR as linear; pass `to` linear for "
                       "colours, or `to` srgb to keep the values",
                       chosen->input);
    }
    chosen->to = open && strcmp(kind, "ramp") == 0 ? TB_LINEAR : chosen->to;
    return TB_OK;
}

static tb_status convert(job *work, settings *chosen, tb_image *image) {
    tb_rearrangement *how = &chosen->how;
    settle_transfer(chosen, image);
    TB_TRY(settle_curve_for_exr(work, chosen, image));
    how->curve = chosen->to == image->transfer ? TB_UNTAGGED : chosen->to;
    if (!job_given(work, "depth")) {
        /* Eight bits of linear light would merge the dark codes. */
        how->depth = how->curve == TB_LINEAR && image->depth == TB_U8 ? TB_U16 : image->depth;
    }
    TB_TRY(job_image_depth(work, chosen->output, &how->depth));
    TB_TRY(check_losses(work, chosen, image));
    if (chosen->size[0] > 0) {
        TB_TRY(resize(work, chosen, image));
    }
    bool same_channels = keeps_channels(image, how->channels);
    tb_image next = {0};
    if (how->channels || how->flip != TB_FLIP_NONE || how->curve != TB_UNTAGGED) {
        TB_TRY(step(tb_image_rearrange(image, how, &next, &work->log), image, &next));
    } else if (image->depth >= TB_HALF && how->depth >= TB_HALF) {
        image->depth = how->depth;
    } else if (image->depth != how->depth) {
        TB_TRY(step(tb_image_convert(image, image->channels, how->depth, &next, &work->log), image,
                    &next));
    }
    settle_tag(work, chosen, same_channels, image);
    work->in_place = chosen->in_place;
    TB_TRY(job_write_image(work, chosen->output, image));
    job_set(work, "width", json_integer(image->width));
    job_set(work, "height", json_integer(image->height));
    job_set(work, "channels", json_integer(image->channels));
    job_set(work, "depth", json_string(tb_depth_name((int)image->depth)));
    static const char *const curves[] = {"no change of curve", "encoded as sRGB",
                                         "decoded to linear"};
    job_say(work, "Wrote %s: %dx%d, depth %s, %s.", chosen->output, image->width, image->height,
            tb_depth_name((int)image->depth), curves[how->curve]);
    return TB_OK;
}

static tb_status run(job *work, const void *given) {
    settings chosen = *(const settings *)given;
    tb_image image = {0};
    TB_TRY(job_read_image(work, chosen.input, &image, &work->log));
    tb_status status = convert(work, &chosen, &image);
    tb_image_free(&image);
    return status;
}

const command convert_command = {
    .name = "convert",
    .summary = "Change an image's format, depth, size, channels, direction or curve",
    .details = "Values stay as they are stored unless an option asks otherwise: no gamma is "
               "applied, and colour under zero alpha is kept.",
    .example = "convert masks/01.png --size 256 -o try/mask.tga",
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = defaults,
    .run = run,
};
