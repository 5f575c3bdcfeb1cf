#include "jobs/lut/lut_options.h"

#include "jobs/job_output.h"

#define GAUSSIAN_NUMBERS 4

const option lut_shape_options[] = {
    {"size", OPTION_SIZE, offsetof(tb_lut_format, size), "N|WxH", "The LUT's size"},
    {"depth", OPTION_CHOICE, offsetof(tb_lut_format, depth), "DEPTH", "Bits for each sample",
     "8, and float for .exr", .choices = tb_depth_name},
    {"flip-v", OPTION_FLAG, offsetof(tb_lut_format, axes.flip_v), NULL,
     "Let v rise from the image's top, as Direct3D counts it"},
    {0},
};

/* Beckmann's is the last, and the specular LUT's only one. */
static const char *light_encoding_name(int encoding) {
    return encoding < TB_LUT_BECKMANN ? tb_lut_encoding_name(encoding) : NULL;
}

const option lut_format_options[] = {
    {"shape", OPTION_INCLUDE, 0, .members = lut_shape_options},
    {"encoding", OPTION_CHOICE, offsetof(tb_lut_format, axes.encoding), "NAME",
     "How light is stored; faceworks is for skin only", "srgb in 8 bits, otherwise linear",
     .choices = light_encoding_name},
    {0},
};

tb_status lut_format_settle(job *work, const char *output, tb_lut_format *format) {
    format->depth = job_given(work, "depth") ? format->depth : TB_U8;
    TB_TRY(job_image_depth(work, output, &format->depth));
    if (!job_given(work, "encoding")) {
        format->axes.encoding = tb_lut_axes_defaults(format->axes.kind, format->depth).encoding;
    }
    if (format->axes.encoding == TB_LUT_SRGB && format->depth >= TB_HALF) {
        return tb_fail(&work->log, TB_BAD_USAGE,
                       "%s: engines read EXR as linear; use .png for `encoding` srgb", output);
    }
    return TB_OK;
}

static bool reaches_an_end(const tb_image *lut) {
    for (int y = 0; y < lut->height; y++) {
        for (int x = 0; x < lut->width; x++) {
            tb_vec3 texel = tb_xyz(tb_image_texel(lut, x, y));
            if (tb_min(texel.x, tb_min(texel.y, texel.z)) == 0 ||
                tb_max(texel.x, tb_max(texel.y, texel.z)) == 1) {
                return true;
            }
        }
    }
    return false;
}

tb_status lut_write(job *work, const char *output, tb_image *lut) {
    tb_lut_axes axes = {0};
    tb_status status = tb_lut_axes_read(lut, TB_LUT_SKIN, &axes, &work->log);
    if (status == TB_OK) {
        status = job_write_image(work, output, lut);
    }
    if (status == TB_OK) {
        if (axes.encoding == TB_LUT_FACEWORKS && lut->depth < TB_HALF && reaches_an_end(lut)) {
            tb_warn(&work->log, "the faceworks encoding holds only 0.25 to each side of N.L, and "
                                "clips here; lower `curvature`'s MAX or write .exr");
        }
        const char *kind = tb_lut_kind_name((int)axes.kind);
        const char *encoding = tb_lut_encoding_name((int)axes.encoding);
        job_set(work, "lut", json_string(kind));
        job_set(work, "encoding", json_string(encoding));
        job_set(work, "width", json_integer(lut->width));
        job_set(work, "height", json_integer(lut->height));
        job_say(work, "Wrote %s: a %dx%d %s LUT, %s, depth %s. Import with %s.", output, lut->width,
                lut->height, kind, encoding, tb_depth_name((int)lut->depth),
                tb_lut_import_advice(&axes));
    }
    tb_image_free(lut);
    return status;
}

const option lut_profile_options[] = {
    {"profile", OPTION_CHOICE, offsetof(lut_profile_choice, profile.kind), "NAME",
     "How light spreads under the skin", .choices = tb_profile_name},
    {"gaussian", OPTION_TEXTS, offsetof(lut_profile_choice, gaussians), "V,R,G,B",
     "One of your own Gaussians: its variance in mm^2 and its weights; repeat for each",
     "d'Eon and Luebke's six"},
    {"scatter-color", OPTION_COLOR, offsetof(lut_profile_choice, profile.scatter_color), "COLOR",
     "For burley: how far each channel goes, as a share of the distance", .count = 3,
     .linear = true},
    {"scatter-distance", OPTION_FLOAT, offsetof(lut_profile_choice, profile.scatter_distance), "MM",
     "For burley: the distance s of a white channel", .low = 0.001, .high = 100},
    {"tint", OPTION_COLOR, offsetof(lut_profile_choice, profile.tint), "COLOR",
     "Multiplies how far each channel scatters, for other skin", .count = 3, .linear = true},
    {0},
};

static tb_status add_gaussians(job *work, const char *text, tb_profile *profile) {
    double *numbers = NULL;
    size_t count = 0;
    if (!options_parse_numbers(text, &work->arena, &numbers, &count) ||
        count % GAUSSIAN_NUMBERS != 0) {
        return tb_fail(&work->log, TB_BAD_USAGE,
                       "`gaussian`: '%s' is not a variance and three weights; write V,R,G,B", text);
    }
    for (const double *at = numbers; at < numbers + count; at += GAUSSIAN_NUMBERS) {
        if (profile->gaussian_count == TB_MAX_GAUSSIANS) {
            return tb_fail(&work->log, TB_UNSUPPORTED, "`gaussian`: the limit is %d Gaussians",
                           TB_MAX_GAUSSIANS);
        }
        profile->gaussians[profile->gaussian_count++] =
            (tb_gaussian){(float)at[0], {(float)at[1], (float)at[2], (float)at[3]}};
    }
    return TB_OK;
}

tb_status lut_profile_settle(job *work, const lut_profile_choice *choice, tb_profile *profile) {
    *profile = choice->profile;
    bool scatters = job_given(work, "scatter-color") || job_given(work, "scatter-distance");
    if (scatters && !job_given(work, "profile")) {
        profile->kind = TB_PROFILE_BURLEY;
    }
    if (profile->kind == TB_PROFILE_BURLEY ? choice->gaussians.count > 0 : scatters) {
        return tb_fail(&work->log, TB_BAD_USAGE,
                       "`gaussian` is for `profile` gaussians, and `scatter-color` and "
                       "`scatter-distance` are for burley; use one profile's options");
    }
    if (choice->gaussians.count > 0) {
        profile->gaussian_count = 0;
    }
    for (size_t i = 0; i < choice->gaussians.count; i++) {
        TB_TRY(add_gaussians(work, choice->gaussians.items[i], profile));
    }
    return TB_OK;
}
