#include "recognise/ramp_shape.h"

#include <string.h>

#define CODE (1.0F / UINT8_MAX)
#define ROUNDING (1.01F * CODE)
#define DITHER (2.01F * CODE)     /* between two texels that are each a code off */
#define DITHER_BIAS (0.5F * CODE) /* dither cancels along a row, and a real difference does not */
#define STRIP_ASPECT 4 /* atlases are at least this much wider than high, and 2-D ramps are not */
#define STARRAIL_ROWS 16
#define MOST_USUAL_BANDS 16

static tb_vec4 difference(tb_vec4 a, tb_vec4 b) {
    return (tb_vec4){a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
}

static float largest(tb_vec4 v) {
    return tb_max(tb_max(fabsf(v.x), fabsf(v.y)), tb_max(fabsf(v.z), fabsf(v.w)));
}

static bool rows_match(const tb_image *image, int first, int second) {
    size_t size = tb_image_row_size(image);
    if (memcmp(tb_image_row(image, first), tb_image_row(image, second), size) == 0) {
        return true;
    }
    float widest = 0;
    tb_vec4 bias = {0};
    for (int x = 0; x < image->width && widest <= DITHER; x++) {
        tb_vec4 gap = difference(tb_image_texel(image, x, first), tb_image_texel(image, x, second));
        widest = tb_max(largest(gap), widest);
        bias = difference(bias, gap);
    }
    bool dithered = widest <= DITHER && largest(bias) < DITHER_BIAS * (float)image->width;
    return widest <= ROUNDING || dithered;
}

bool tb_ramp_rows_agree(const tb_image *atlas, tb_ramp_shape shape) {
    int first = 0;
    int band = -1;
    for (int y = 0; y < atlas->height; y++) {
        int held = tb_ramp_row_band(shape, atlas->height, y);
        if (held != band) {
            band = held;
            first = y;
        } else if (!rows_match(atlas, first, y)) {
            return false;
        }
    }
    return shape.bands <= atlas->height;
}

/* Toon textures are often painted by hand, or have been through JPEG. */
static bool row_is_flat(const tb_image *image, int y) {
    tb_vec4 first = tb_image_texel(image, 0, y);
    for (int x = 1; x < image->width; x++) {
        if (largest(difference(tb_image_texel(image, x, y), first)) > 2 * DITHER) {
            return false;
        }
    }
    return true;
}

static float row_brightness(const tb_image *image, int y) {
    tb_vec4 texel = tb_image_texel(image, image->width / 2, y);
    return (texel.x + texel.y + texel.z) / 3;
}

tb_ramp_course tb_ramp_course_of(const tb_image *image) {
    const float steady_share = 0.8F; /* of all change from row to row, that goes one way */
    tb_ramp_shape tagged;
    if (tb_ramp_tag_read(&image->tag, &tagged)) {
        return TB_RAMP_ACROSS;
    }
    float travel = 0;
    float level = row_brightness(image, 0);
    int steps = 0;
    for (int y = 0; y < image->height; y++) {
        if (!row_is_flat(image, y)) {
            return TB_RAMP_ACROSS;
        }
        float step = fabsf(row_brightness(image, y) - level);
        if (step > DITHER) {
            travel += step;
            level = row_brightness(image, y);
            steps++;
        }
    }
    float fall = row_brightness(image, 0) - level;
    bool flat_bands = image->width >= STRIP_ASPECT * image->height && steps < MOST_USUAL_BANDS;
    if (steps == 0 || flat_bands || fabsf(fall) < steady_share * travel) {
        return TB_RAMP_ACROSS;
    }
    return fall > 0 ? TB_RAMP_LIT_AT_TOP : TB_RAMP_LIT_AT_BOTTOM;
}

const char *tb_ramp_course_words(tb_ramp_course direction) {
    static const char *const words[] = {"across, from unlit on the left",
                                        "downward, from lit at the top",
                                        "downward, from unlit at the top"};
    return words[direction];
}

tb_status tb_ramp_turn_across(tb_image *image, tb_ramp_course *direction, tb_log *log) {
    *direction = tb_ramp_course_of(image);
    if (*direction == TB_RAMP_ACROSS) {
        return TB_OK;
    }
    tb_image band = {0};
    TB_TRY(tb_image_create(&band, image->height, 1, image->channels, image->depth, log));
    band.transfer = image->transfer;
    for (int x = 0; x < band.width; x++) {
        int y = *direction == TB_RAMP_LIT_AT_TOP ? image->height - 1 - x : x;
        memcpy(tb_image_at(&band, x, 0), tb_image_at(image, image->width / 2, y),
               (size_t)image->channels * tb_sample_size(image->depth));
    }
    tb_image_free(image);
    *image = band;
    return TB_OK;
}

static bool holds_bands(const tb_image *image, int bands, tb_ramp_shape *shape) {
    *shape = (tb_ramp_shape){TB_RAMP_BANDS, tb_ramp_layout_for(bands), bands};
    if (bands == tb_ramp_layout_get(TB_RAMP_STARRAIL)->bands && image->height == STARRAIL_ROWS) {
        shape->layout = TB_RAMP_STARRAIL;
    }
    if (tb_ramp_rows_agree(image, *shape)) {
        return true;
    }
    shape->layout = TB_RAMP_ORDERED;
    return bands == tb_ramp_layout_get(TB_RAMP_ORDERED)->bands && tb_ramp_rows_agree(image, *shape);
}

/* An atlas with repeated or unused bands may also pass for fewer bands of uneven heights, so the
 * counts that people make are tried first: those of even heights, and ten. */
static bool is_usual_count(int bands, int height) {
    return bands <= MOST_USUAL_BANDS &&
           (height % bands == 0 || tb_ramp_layout_for(bands) == TB_RAMP_GENSHIN);
}

static bool measure(const tb_image *image, tb_ramp_shape *shape) {
    /* With no step between rows, any thin slices of a smooth 2-D ramp would pass for bands. */
    int most = 1;
    for (int y = 1; most == 1 && y < image->height; y++) {
        most = rows_match(image, y - 1, y) ? 1 : tb_clamp_int(image->height / 2, 1, TB_MAX_BANDS);
    }
    for (int usual = 1; usual >= 0; usual--) {
        for (int bands = 1; bands <= most; bands++) {
            if (is_usual_count(bands, image->height) == usual && holds_bands(image, bands, shape)) {
                return true;
            }
        }
    }
    return false;
}

tb_ramp_evidence tb_ramp_shape_of(const tb_image *image, tb_ramp_shape *shape) {
    if (tb_ramp_tag_read(&image->tag, shape)) {
        return TB_RAMP_TAGGED;
    }
    if (tb_ramp_course_of(image) != TB_RAMP_ACROSS) {
        *shape = (tb_ramp_shape){TB_RAMP_BANDS, TB_RAMP_PLAIN, 1};
        return TB_RAMP_MEASURED;
    }
    if (measure(image, shape)) {
        return TB_RAMP_MEASURED;
    }
    int bands = tb_min_int(image->height, tb_ramp_layout_get(TB_RAMP_GENSHIN)->bands);
    *shape = (tb_ramp_shape){TB_RAMP_BANDS, tb_ramp_layout_for(bands), bands};
    if (image->height > bands && image->width < STRIP_ASPECT * image->height) {
        *shape = (tb_ramp_shape){TB_RAMP_SOFTNESS, TB_RAMP_PLAIN, 1};
    }
    return TB_RAMP_ASSUMED;
}
