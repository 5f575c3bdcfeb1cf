#include "conventions/lut_axes.h"

#include "base/approximate.h"
#include "base/text.h"
#include "conventions/tag.h"
#include "image/color.h"

#define BECKMANN_POWER 10.0F

/* Each codes one row in place. */
typedef void (*row_coder)(float *values, int width, int channels);

static void srgb_encode(float *values, int width, int channels) {
    tb_linear_to_srgb_all(values, (size_t)width * (size_t)channels);
}

static void srgb_decode(float *values, int width, int channels) {
    tb_srgb_to_linear_all(values, (size_t)width * (size_t)channels);
}

static float lambert(int x, int width) {
    return tb_max((float)(2 * x + 1 - width) / (float)width, 0);
}

static void faceworks_encode(float *values, int width, int channels) {
    for (int x = 0; x < width; x++) {
        for (int i = x * channels; i < (x + 1) * channels; i++) {
            values[i] = 2 * (values[i] - lambert(x, width)) + 0.5F;
        }
    }
}

static void faceworks_decode(float *values, int width, int channels) {
    for (int x = 0; x < width; x++) {
        for (int i = x * channels; i < (x + 1) * channels; i++) {
            values[i] = (values[i] - 0.5F) / 2 + lambert(x, width);
        }
    }
}

TB_KERNEL static void beckmann_encode(float *values, int width, int channels) {
    const float least = -100; /* below this a half would make a slow subnormal float */
    for (int i = 0; i < width * channels; i++) {
        values[i] = 0.5F * tb_exp2(tb_max(values[i] / BECKMANN_POWER, least));
    }
}

static void beckmann_decode(float *values, int width, int channels) {
    for (int i = 0; i < width * channels; i++) {
        values[i] = values[i] > 0 ? tb_pow(2 * values[i], BECKMANN_POWER) : 0;
    }
}

static const struct {
    const char *name;
    row_coder encode;
    row_coder decode;
    tb_transfer transfer;
} encodings[] = {
    [TB_LUT_LINEAR] = {"linear", NULL, NULL, TB_LINEAR},
    [TB_LUT_SRGB] = {"srgb", srgb_encode, srgb_decode, TB_SRGB},
    [TB_LUT_FACEWORKS] = {"faceworks", faceworks_encode, faceworks_decode, TB_UNTAGGED},
    [TB_LUT_BECKMANN] = {"beckmann", beckmann_encode, beckmann_decode, TB_UNTAGGED},
    {0},
};

#define LIGHT (1U << TB_LUT_LINEAR | 1U << TB_LUT_SRGB)

static const struct {
    const char *name;
    const char *v_name;
    float v_range[2];
    unsigned encodings;
} kinds[] = {
    [TB_LUT_SKIN] = {"skin", "curvature", {0, 1}, LIGHT | 1U << TB_LUT_FACEWORKS},
    [TB_LUT_PAINT] = {"paint", "N.V", {0, 1}, LIGHT},
    [TB_LUT_SHADOW] = {"shadow", "penumbra width", {8, 100}, LIGHT},
    [TB_LUT_SPECULAR] = {"specular", "roughness", {0, 1}, 1U << TB_LUT_BECKMANN},
    {0},
};

const char *tb_lut_kind_name(int kind) {
    return kinds[kind].name;
}

const char *tb_lut_encoding_name(int encoding) {
    return encodings[encoding].name;
}

static const char *direction_name(int flipped) {
    static const char *const names[] = {"up", "down", NULL};
    return names[flipped];
}

tb_lut_axes tb_lut_axes_defaults(tb_lut_kind kind, tb_depth depth) {
    tb_lut_encoding light = depth == TB_U8 ? TB_LUT_SRGB : TB_LUT_LINEAR;
    return (tb_lut_axes){.kind = kind,
                         .encoding = kind == TB_LUT_SPECULAR ? TB_LUT_BECKMANN : light,
                         .v_range = {kinds[kind].v_range[0], kinds[kind].v_range[1]},
                         .floor = TB_LUT_FLOOR};
}

tb_status tb_lut_axes_check(const tb_lut_axes *axes, tb_log *log) {
    if (!(kinds[axes->kind].encodings & 1U << axes->encoding)) {
        return tb_fail(log, TB_BAD_USAGE, "a %s LUT has no encoding '%s'; use %s",
                       kinds[axes->kind].name, encodings[axes->encoding].name,
                       axes->kind == TB_LUT_SPECULAR ? "beckmann" : "linear or srgb");
    }
    if (axes->ramped && axes->encoding == TB_LUT_FACEWORKS) {
        return tb_fail(log, TB_BAD_USAGE,
                       "the faceworks encoding has no room for a ramp; use linear or srgb");
    }
    if (!(axes->v_range[0] >= 0 && axes->v_range[0] < axes->v_range[1])) {
        return tb_fail(log, TB_BAD_USAGE,
                       "the %s runs from %g to %g; give MIN,MAX with MIN from 0 and below MAX",
                       kinds[axes->kind].v_name, axes->v_range[0], axes->v_range[1]);
    }
    return TB_OK;
}

void tb_lut_axes_write(const tb_lut_axes *axes, tb_image *image) {
    tb_tag *tag = &image->tag;
    tb_tag_set(tag, "kind", "lut");
    tb_tag_set(tag, "lut", "%s", kinds[axes->kind].name);
    tb_tag_set(tag, "encoding", "%s", encodings[axes->encoding].name);
    tb_tag_set(tag, "v", "%s", direction_name(axes->flip_v));
    tb_tag_set(tag, "v-min", "%g", axes->v_range[0]);
    tb_tag_set(tag, "v-max", "%g", axes->v_range[1]);
    if (axes->ramped) {
        tb_tag_set(tag, "ramp-floor", "%g", axes->floor);
    }
    image->transfer = encodings[axes->encoding].transfer;
}

/* Leaves `index` alone where the tag lacks the key. */
static tb_status read_choice(const tb_tag *tag, const char *key, tb_names names, int *index,
                             tb_log *log) {
    char word[TB_TAG_SIZE];
    if (!tb_tag_get(tag, key, word)) {
        return TB_OK;
    }
    return tb_blame(log, tb_choose(names, word, index, TB_UNSUPPORTED, log), "in its tag");
}

static float read_number(const tb_tag *tag, const char *key, float otherwise) {
    const double most = 1e9;
    return (float)fmin(fmax(tb_tag_number(tag, key, otherwise), -most), most);
}

tb_status tb_lut_axes_read(const tb_image *image, tb_lut_kind assumed, tb_lut_axes *axes,
                           tb_log *log) {
    const tb_tag *tag = &image->tag;
    char word[TB_TAG_SIZE];
    if (tb_tag_get(tag, "kind", word) && !tb_tag_is(tag, "kind", "lut")) {
        return tb_fail(log, TB_BAD_INPUT, "its tag says it is a '%s' asset; give a LUT", word);
    }
    int kind = (int)assumed;
    TB_TRY(read_choice(tag, "lut", tb_lut_kind_name, &kind, log));
    *axes =
        tb_lut_axes_defaults((tb_lut_kind)kind, image->transfer == TB_LINEAR ? TB_FLOAT : TB_U8);
    int encoding = (int)axes->encoding;
    int flipped = 0;
    TB_TRY(read_choice(tag, "encoding", tb_lut_encoding_name, &encoding, log));
    TB_TRY(read_choice(tag, "v", direction_name, &flipped, log));
    axes->encoding = (tb_lut_encoding)encoding;
    axes->flip_v = flipped;
    axes->v_range[0] = read_number(tag, "v-min", axes->v_range[0]);
    axes->v_range[1] = read_number(tag, "v-max", axes->v_range[1]);
    axes->ramped = tb_tag_get(tag, "ramp-floor", word);
    axes->floor = read_number(tag, "ramp-floor", axes->floor);
    return tb_blame(log, tb_lut_axes_check(axes, log) == TB_OK ? TB_OK : TB_BAD_INPUT,
                    "in its tag");
}

const char *tb_lut_import_advice(const tb_lut_axes *axes) {
    return axes->encoding == TB_LUT_SRGB ? "sRGB on, Clamp, no compression, no mipmaps"
                                         : "sRGB off, Clamp, no compression, no mipmaps";
}

void tb_lut_store_row(const tb_lut_axes *axes, tb_image *image, int row, float *values) {
    if (encodings[axes->encoding].encode) {
        encodings[axes->encoding].encode(values, image->width, image->channels);
    }
    tb_image_store_row(image, axes->flip_v ? row : image->height - 1 - row, values);
}

tb_status tb_lut_decode(const tb_image *image, const tb_lut_axes *axes, tb_image *table,
                        tb_log *log) {
    TB_TRY(tb_image_convert(image, 3, TB_FLOAT, table, log));
    table->tag = (tb_tag){{0}};
    table->transfer = TB_LINEAR;
    for (int y = 0; encodings[axes->encoding].decode && y < table->height; y++) {
        encodings[axes->encoding].decode(tb_image_row(table, y), table->width, 3);
    }
    for (int y = 0; axes->flip_v && y < table->height / 2; y++) {
        float *upper = tb_image_row(table, y);
        float *lower = tb_image_row(table, table->height - 1 - y);
        for (int i = 0; i < 3 * table->width; i++) {
            float value = upper[i];
            upper[i] = lower[i];
            lower[i] = value;
        }
    }
    return TB_OK;
}
