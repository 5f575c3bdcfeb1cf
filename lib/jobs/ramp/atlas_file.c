#include "jobs/ramp/atlas_file.h"

#include "image/color.h"
#include "jobs/job_output.h"
#include "recognise/ramp_shape.h"

static void curve_colors(tb_image *image, void (*curve)(float *, size_t), tb_transfer transfer) {
    size_t channels = (size_t)image->channels;
    size_t count = (size_t)image->width * (size_t)image->height;
    float *values = image->pixels;
    if (tb_image_has_alpha(image)) {
        for (size_t i = 0; i < count; i++) {
            curve(values + i * channels, channels - 1);
        }
    } else {
        curve(values, count * channels);
    }
    image->transfer = transfer;
}

tb_status ramp_read(job *work, const char *path, tb_image *image) {
    TB_TRY(job_read_image(work, path, image, &work->log));
    if (image->depth >= TB_HALF) {
        curve_colors(image, tb_linear_to_srgb_all, TB_SRGB);
    }
    return TB_OK;
}

tb_status ramp_turn_across(job *work, const char *path, tb_image *image, bool *turned) {
    tb_ramp_course direction = TB_RAMP_ACROSS;
    TB_TRY(tb_ramp_turn_across(image, &direction, &work->log));
    *turned = direction != TB_RAMP_ACROSS;
    if (*turned) {
        job_set(work, "direction",
                json_string(direction == TB_RAMP_LIT_AT_TOP ? "lit-at-top" : "lit-at-bottom"));
        job_say(work, "%s is one ramp that runs %s. It was turned to run across.", path,
                tb_ramp_course_words(direction));
    }
    return TB_OK;
}

tb_status ramp_read_atlas(job *work, const char *path, int bands, tb_image *image) {
    bool turned = false;
    TB_TRY(ramp_read(work, path, image));
    tb_status status = bands > 1 ? TB_OK : ramp_turn_across(work, path, image, &turned);
    if (status != TB_OK) {
        tb_image_free(image);
    }
    return status;
}

tb_status ramp_find_bands(job *work, const char *path, const tb_image *atlas, int bands,
                          tb_ramp_shape *shape) {
    tb_ramp_evidence evidence = tb_ramp_shape_of(atlas, shape);
    if (bands && (shape->bands != bands || shape->axes != TB_RAMP_BANDS)) {
        *shape = (tb_ramp_shape){TB_RAMP_BANDS, tb_ramp_layout_for(bands), bands};
    }
    if (shape->bands > atlas->height && (bands || evidence == TB_RAMP_TAGGED)) {
        return tb_fail(&work->log, TB_BAD_INPUT,
                       "%s: %d rows cannot hold %d bands; check `bands`, or find the original",
                       path, atlas->height, shape->bands);
    }
    if (shape->axes == TB_RAMP_BANDS && tb_ramp_rows_agree(atlas, *shape)) {
        return TB_OK;
    }
    if (!bands) {
        return tb_fail(&work->log, TB_BAD_INPUT,
                       "%s: its rows do not repeat as an atlas's do; if it was resized, run "
                       "'toonbake ramp restore' first, or pass `bands` N to take the middle row of "
                       "each of N bands",
                       path);
    }
    tb_warn(&work->log,
            "%s: rows differ within its %d bands, so only the middle row of each is kept; if it "
            "was resized, 'toonbake ramp restore' does better",
            path, bands);
    return TB_OK;
}

static tb_status write_linear(job *work, const char *path, const tb_image *ramp) {
    tb_image linear = {0};
    tb_depth depth = tb_image_format_depth(TB_EXR, ramp->depth);
    TB_TRY(tb_image_convert(ramp, ramp->channels, depth, &linear, &work->log));
    curve_colors(&linear, tb_srgb_to_linear_all, TB_LINEAR);
    tb_status status = job_write_image(work, path, &linear);
    tb_image_free(&linear);
    return status;
}

tb_status ramp_write(job *work, const char *path, tb_image *ramp) {
    tb_image_format format = TB_PNG;
    TB_TRY(tb_image_format_for(path, &format, &work->log));
    if (format == TB_JPEG) {
        return tb_fail(&work->log, TB_BAD_USAGE,
                       "%s: JPEG would bleed the bands together; write .png, .tga or .exr", path);
    }
    ramp->transfer = TB_SRGB;
    TB_TRY(format == TB_EXR ? write_linear(work, path, ramp) : job_write_image(work, path, ramp));

    tb_ramp_shape shape = {0};
    tb_ramp_tag_read(&ramp->tag, &shape);
    const char *layout = tb_ramp_layout_name((int)shape.layout);
    const char *axes = tb_ramp_axes_name((int)shape.axes);
    job_set(work, "width", json_integer(ramp->width));
    job_set(work, "height", json_integer(ramp->height));
    job_set(work, "axes", json_string(axes));
    job_set(work, "bands", json_integer(shape.bands));
    job_set(work, "layout", json_string(layout));
    char contents[64];
    if (shape.axes == TB_RAMP_BANDS) {
        tb_format(contents, sizeof contents, "%d band%s, layout %s", shape.bands,
                  tb_plural(shape.bands), layout);
    } else {
        tb_format(contents, sizeof contents, "a 2-D %s ramp", axes);
    }
    bool rescaled = !tb_is_power_of_two(ramp->width) || !tb_is_power_of_two(ramp->height);
    job_say(work, "Wrote %s: %dx%d, %s. Import as %s, clamped, uncompressed, with no mipmaps%s.",
            path, ramp->width, ramp->height, contents, format == TB_EXR ? "linear" : "sRGB",
            rescaled ? " and no rescaling to a power of two" : "");
    return TB_OK;
}
